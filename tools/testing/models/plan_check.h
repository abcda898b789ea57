/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Judges plans, conflicts and the pairs that are cut off, by walking paths. */
#ifndef OMEGA_TESTING_PLAN_CHECK_H
#define OMEGA_TESTING_PLAN_CHECK_H

#include <libomega_plan.h>

#include "models/wires.h"

#define PLAN_BRUTE_FORCE_MAX	16
#define CUT_PORTS		256

/* The arguments of omega_plan_new(), without XOR tags. */
struct plan_case {
	const struct omega_wiring *wiring;
	const struct omega_request *requests;
	uint32_t count;
	const struct omega_fault *faults;
	uint32_t fault_count;
	uint32_t flags;
	const struct wires *wires;	/* NULL will do for the Omega network */
};

struct cut_pairs {
	uint64_t count;
	bool cut[CUT_PORTS][CUT_PORTS];
};

const struct omega_plan *plan_of(const struct plan_case *problem);

/*
 * Plans, and checks that each request is served once or else is cut off, and that
 * no pass has a conflict or a fault. Returns the plan's figures, without its arrays.
 */
struct omega_plan plan_checked(const struct plan_case *problem);

/* The fewest passes, by trying everything; for at most PLAN_BRUTE_FORCE_MAX requests. */
uint32_t plan_brute_force(const struct plan_case *problem);

/* For at most 64 entries: a link or switch is contested if no usable path avoids it. */
void check_conflicts(const struct plan_case *problem);

/* Lists and counts what the faults cut off, and checks every pair. The next call overwrites it. */
const struct cut_pairs *cut_checked(const struct plan_case *problem);

#endif
