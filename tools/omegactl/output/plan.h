/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What omegactl plan found, and how it is reported. */
#ifndef OMEGACTL_PLAN_H
#define OMEGACTL_PLAN_H

#include <libomega_plan.h>

#include "fabric/target.h"
#include "output/output.h"
#include "parse/requests.h"

/* Above this size the settings would drown the passes. */
#define SETTINGS_PORTS 64

struct plan_result {
	struct target target;
	struct request_list list;
	uint32_t *numbers;	/* for each entry of @list, which request it is part of */
	const struct omega_plan *plan;
	struct omega_conflict *conflicts;	/* NULL unless they were asked for */
	uint32_t conflict_count;
	bool crosstalk_free;
	bool settings;		/* report how the switches are set */
};

void plan_report(const struct plan_result *result);
/* "8 requests in 2 passes: optimal". */
struct phrase plan_summary(const struct plan_result *result);
/* Prints the requests as they are typed, and ends the line. */
void print_pass(const struct omega_wiring *wiring, const struct omega_pass *pass,
		const char *separator);
/* The settings as --switches takes them: a line of text after @label, or an element in JSON. */
void report_switches(const struct omega_wiring *wiring, const struct omega_pass *pass,
		     const char *label);

static inline uint32_t pass_request_length(const struct omega_pass *pass, uint32_t first)
{
	return omega_request_length(pass->requests, pass->count, first);
}

/* A plan names every path. People need not see that where there is only one. */
static inline struct omega_request plain_entry(const struct omega_wiring *wiring,
					       const struct omega_request *entry)
{
	struct omega_request plain = *entry;

	if (wiring->paths == 1)
		plain.flags &= ~OMEGA_REQUEST_PATH;
	return plain;
}

#endif /* OMEGACTL_PLAN_H */
