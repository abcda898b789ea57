/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * libomega: the planner, which splits requests into the fewest passes that are
 * each free of conflict. No session is needed.
 */
#ifndef LIBOMEGA_PLAN_H
#define LIBOMEGA_PLAN_H

#include "libomega.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Allow one circuit in a switch, not one on each of its links. */
#define OMEGA_PLAN_CROSSTALK_FREE	0x1U

/**
 * enum omega_bound_reason - why no plan has fewer passes than the lower bound
 * @OMEGA_BOUND_TRIVIAL: the bound is 1, or 0 if no request can be served
 * @OMEGA_BOUND_LINK: &omega_bound.requests must cross one link, or one of a few
 * @OMEGA_BOUND_SWITCH: likewise for switches, in a crosstalk-free plan
 * @OMEGA_BOUND_SEARCH: an exhaustive search showed that &omega_bound.requests
 *	of the requests do not fit in one pass fewer
 */
enum omega_bound_reason {
	OMEGA_BOUND_TRIVIAL = 0,
	OMEGA_BOUND_LINK = 1,
	OMEGA_BOUND_SWITCH = 2,
	OMEGA_BOUND_SEARCH = 3,
};

/**
 * struct omega_bound - a lower bound on the number of passes
 * @passes: the bound
 * @reason: an &enum omega_bound_reason
 * @requests: how many requests the reason is about
 * @choices: the links or switches, all of one stage, that those have to share
 * @index: the number of the first of them, or %OMEGA_NONE
 */
struct omega_bound {
	uint32_t passes;
	uint32_t reason;
	uint32_t requests;
	uint32_t choices;
	uint32_t index;
};

/**
 * struct omega_pass - some of the entries that were planned, in the order given
 * @requests: the entries, with XOR tags turned into destinations
 * @origins: for each, its index in the caller's array
 * @count: how many there are, branches included
 */
struct omega_pass {
	const struct omega_request *requests;
	const uint32_t *origins;
	uint32_t count;
};

/**
 * struct omega_plan - a plan; only the library makes one
 * @passes: entries in @schedule
 * @optimal: @passes equals the lower bound, so no plan is shorter
 * @bound: the lower bound
 * @schedule: the passes, in the order of their first requests. Each request
 *	names its path, and a pass can go to omega_connect_set() as it is.
 * @unreachable: the requests that faults cut off, which are in no pass
 */
struct omega_plan {
	uint32_t passes;
	bool optimal;
	struct omega_bound bound;
	const struct omega_pass *schedule;
	struct omega_pass unreachable;
};

/**
 * omega_plan_new() - split requests into passes
 * @wiring: the network
 * @requests: as for omega_connect_batch(); a path that is named is kept
 * @count: entries in @requests, at most %OMEGA_MAX_BATCH
 * @faults: what is broken
 * @fault_count: entries in @faults
 * @flags: OMEGA_PLAN_* bits
 *
 * The work is bounded by counting steps, not time, so the same arguments always
 * give the same plan.
 *
 * Return: the plan, or NULL with EINVAL, ERANGE, E2BIG or ENOMEM.
 */
const struct omega_plan *omega_plan_new(const struct omega_wiring *wiring,
					const struct omega_request *requests, uint32_t count,
					const struct omega_fault *faults, uint32_t fault_count,
					uint32_t flags);

/* NULL is ignored. */
void omega_plan_free(const struct omega_plan *plan);

/**
 * omega_pass_settings() - find how the switches are set in a pass
 * @wiring: the network
 * @pass: from &omega_plan.schedule
 * @count: set to the number of switch outputs in use
 *
 * Return: a hop for each of those outputs, in the order of their links, in an
 * array for the caller to free(); or NULL with ENOMEM.
 */
struct omega_hop *omega_pass_settings(const struct omega_wiring *wiring,
				      const struct omega_pass *pass, uint32_t *count);

/**
 * struct omega_conflict - a link that several requests need
 * @index: its number; with %OMEGA_PLAN_CROSSTALK_FREE, that of a switch
 * @count: how many requests need it
 * @origins: the index of each in the caller's array, in rising order
 */
struct omega_conflict {
	uint32_t index;
	uint32_t count;
	uint32_t *origins;
};

/*
 * Finds every link that several requests need, with the arguments and errors of
 * omega_plan_new(). A request needs a link if all the healthy paths that it may
 * take cross it; one that faults cut off needs none. Returns @conflicts of them,
 * in the order of their links, in one allocation for the caller to free().
 */
struct omega_conflict *omega_conflicts(const struct omega_wiring *wiring,
				       const struct omega_request *requests, uint32_t count,
				       const struct omega_fault *faults, uint32_t fault_count,
				       uint32_t flags, uint32_t *conflicts);

/* How many of @count @entries, from @first on, make one request: 1, or more for a multicast. */
static inline uint32_t omega_request_length(const struct omega_request *entries, uint32_t count,
					    uint32_t first)
{
	uint32_t end = first + 1;

	while (end < count && entries[end].flags & OMEGA_REQUEST_BRANCH)
		end++;
	return end - first;
}

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* LIBOMEGA_PLAN_H */
