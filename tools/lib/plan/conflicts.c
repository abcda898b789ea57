// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Lists the resources that several jobs cannot do without: a counting sort of their needs. */
#include <stdlib.h>

#include "planner.h"

/*
 * Counts each need in @tally, by link in the wiring's own numbers. Given @found,
 * @tally has each conflict's place there instead, and the needs are listed.
 */
static void deal_needs(const struct planner *planner, u32 *tally, struct omega_conflict *found)
{
	for (u32 job = 0; job < planner->count; job++) {
		u32 path;
		const u32 choice = omega_planner_choice(planner, job, &path);

		for (struct cursor group = groups_of(planner, job); advance(&group);) {
			struct omega_conflict *conflict;
			u32 link;

			if (choice & group_path_mask(planner, group.id))
				continue;
			link = omega_relabel_link(planner->wiring, OMEGA_FROM_FABRIC,
						  group_resource(planner, group.id, path));
			if (!found) {
				tally[link]++;
			} else if (tally[link] != OMEGA_NONE) {
				conflict = &found[tally[link]];
				conflict->origins[conflict->count++] = planner->jobs[job].entry;
			}
		}
	}
}

static struct omega_conflict *list_conflicts(const struct planner *planner, u32 *tally, u32 *count)
{
	const u32 links = planner->geo->links;
	struct omega_conflict *found;
	size_t needs = 0;
	u32 *origins;

	deal_needs(planner, tally, NULL);
	*count = 0;
	for (u32 link = 0; link < links; link++) {
		if (tally[link] > 1) {
			needs += tally[link];
			++*count;
		}
	}
	found = malloc(*count * sizeof(*found) + (needs + 1) * sizeof(*origins));
	if (!found)
		return NULL;

	origins = (u32 *)&found[*count];
	for (u32 link = 0, place = 0; link < links; link++) {
		if (tally[link] < 2) {
			tally[link] = OMEGA_NONE;
			continue;
		}
		found[place] = (struct omega_conflict) {
			.index = resource_index(planner, link),
			.origins = origins,
		};
		origins += tally[link];
		tally[link] = place++;
	}
	deal_needs(planner, tally, found);
	return found;
}

struct omega_conflict *omega_conflicts(const struct omega_wiring *wiring,
				       const struct omega_request *requests, uint32_t count,
				       const struct omega_fault *faults, uint32_t fault_count,
				       uint32_t flags, uint32_t *conflicts)
{
	struct planner planner = { .wiring = wiring, .entries = count };
	u32 *tally = calloc(wiring->links, sizeof(*tally));
	struct omega_conflict *found = NULL;

	if (tally && !omega_planner_init(&planner, requests, faults, fault_count, flags))
		found = list_conflicts(&planner, tally, conflicts);
	omega_planner_destroy(&planner);
	free(tally);
	return found;
}
