/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Judges plans by walking their paths. */
#ifndef OMEGA_TESTING_PLAN_CHECK_H
#define OMEGA_TESTING_PLAN_CHECK_H

#include <libomega_plan.h>

#include "models/walk.h"

#define PLAN_BRUTE_FORCE_MAX 16

/* The arguments of omega_plan_new(), without XOR tags. */
struct plan_case {
	const struct omega_wiring *wiring;
	const struct omega_request *requests;
	uint32_t count;
	const struct omega_fault *faults;
	uint32_t fault_count;
	uint32_t flags;
};

/*
 * Plans, and checks that each request is served once or else is cut off, and that
 * no pass has a conflict or a fault. Returns the plan's figures, without its arrays.
 */
struct omega_plan plan_checked(const struct plan_case *problem);

/* The fewest passes, by trying everything; for at most PLAN_BRUTE_FORCE_MAX requests. */
uint32_t plan_brute_force(const struct plan_case *problem);

#endif
