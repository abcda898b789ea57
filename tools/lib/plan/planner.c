// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Runs the parts of the planner, and writes their result as passes of requests. */
#include <stdlib.h>
#include <string.h>

#include "planner.h"

/* One allocation, in which the requests and then the origins follow the passes. */
struct plan {
	struct omega_plan public;
	struct omega_request *requests;
	u32 *origins;
	struct omega_pass passes[];
};

/* Numbers the passes in the order of their first jobs, and closes any gaps. */
static int renumber_passes(struct planner *planner)
{
	u32 *numbers = calloc(planner->passes + 1, sizeof(*numbers));

	if (!numbers)
		return -1;
	planner->passes = 0;
	for (struct slot *slot = planner->slots; slot < planner->slots + planner->count; slot++) {
		if (!numbers[slot->pass])
			numbers[slot->pass] = ++planner->passes;
		slot->pass = numbers[slot->pass] - 1;
	}
	free(numbers);
	return 0;
}

/*
 * Adds each entry to the count of its pass, and with @write, to the pass itself.
 * The unreachable ones make a pass after the last.
 */
static void deal_entries(const struct planner *planner, struct plan *plan, bool write)
{
	for (u32 entry = 0, job = 0; entry < planner->entries;) {
		const bool served = job < planner->count && planner->jobs[job].entry == entry;
		const struct slot *slot = served ? &planner->slots[job++] : NULL;
		struct omega_pass *pass = &plan->passes[slot ? slot->pass : planner->passes];

		for (const u32 end = request_end(planner, entry); entry < end;
		     entry++, pass->count++) {
			struct omega_request request = planner->requests[entry];
			size_t place;

			if (!write)
				continue;
			if (slot && request.flags != OMEGA_REQUEST_BRANCH) {
				request.path = slot->path;
				request.flags = OMEGA_REQUEST_PATH;
			}
			place = pass->origins - plan->origins + pass->count;
			plan->requests[place] =
				omega_relabel_request(planner->wiring, OMEGA_FROM_FABRIC, request);
			plan->origins[place] = entry;
		}
	}
}

static const struct omega_plan *write_plan(const struct planner *planner)
{
	const size_t passes_size = (planner->passes + 1) * sizeof(struct omega_pass);
	const size_t entries_size = planner->entries * (sizeof(struct omega_request) + sizeof(u32));
	struct plan *plan = calloc(1, sizeof(*plan) + passes_size + entries_size);

	if (!plan)
		return NULL;
	plan->requests = (struct omega_request *)&plan->passes[planner->passes + 1];
	plan->origins = (u32 *)&plan->requests[planner->entries];

	deal_entries(planner, plan, false);
	for (u32 pass = 0, first = 0; pass <= planner->passes; pass++) {
		const u32 count = plan->passes[pass].count;

		plan->passes[pass] = (struct omega_pass) {
			.requests = &plan->requests[first],
			.origins = &plan->origins[first],
		};
		first += count;
	}
	deal_entries(planner, plan, true);

	plan->public = (struct omega_plan) {
		.passes = planner->passes,
		.optimal = planner->passes == planner->bound.passes,
		.bound = planner->bound,
		.schedule = plan->passes,
		.unreachable = plan->passes[planner->passes],
	};
	return &plan->public;
}

const struct omega_plan *omega_plan_new(const struct omega_wiring *wiring,
					const struct omega_request *requests, uint32_t count,
					const struct omega_fault *faults, uint32_t fault_count,
					uint32_t flags)
{
	struct planner planner = { .wiring = wiring, .entries = count };
	const struct omega_plan *plan = NULL;

	if (!omega_planner_init(&planner, requests, faults, fault_count, flags) &&
	    !omega_planner_bound(&planner) && !omega_planner_fit(&planner) &&
	    !omega_planner_search(&planner) && !renumber_passes(&planner))
		plan = write_plan(&planner);
	omega_planner_destroy(&planner);
	return plan;
}

void omega_plan_free(const struct omega_plan *plan)
{
	free((void *)plan);
}

static int compare_hops(const void *left, const void *right)
{
	const struct omega_hop *a = left, *b = right;

	return (a->link > b->link) - (a->link < b->link);
}

struct omega_hop *omega_pass_settings(const struct omega_wiring *wiring,
				      const struct omega_pass *pass, uint32_t *count)
{
	const size_t all = (size_t)pass->count * wiring->stages;
	struct omega_hop *hops = calloc(all + 1, sizeof(*hops));

	if (!hops)
		return NULL;
	for (u32 i = 0, path = 0; i < pass->count; i++) {
		const struct omega_request *request = &pass->requests[i];
		struct omega_path way;

		if (request->flags != OMEGA_REQUEST_BRANCH)
			path = request->path;
		omega_wiring_follow(wiring, request->src, path, request->dst, &way);
		memcpy(&hops[i * wiring->stages], way.hops, wiring->stages * sizeof(*hops));
	}
	qsort(hops, all, sizeof(*hops), compare_hops);

	/* The branches of a multicast share their first hops. */
	*count = 0;
	for (size_t i = 0; i < all; i++)
		if (!i || hops[i].link != hops[i - 1].link)
			hops[(*count)++] = hops[i];
	return hops;
}
