// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Turns requests and faults into jobs, with the paths and groups of each. */
#include <stdlib.h>

#include "planner.h"

static int resolve_requests(struct planner *planner, const struct omega_request *requests)
{
	for (u32 i = 0; i < planner->entries; i++) {
		struct omega_request *request = &planner->requests[i];

		*request = omega_relabel_request(planner->wiring, OMEGA_TO_FABRIC, requests[i]);
		if (omega_result(omega_geometry_resolve(planner->geo, request)))
			return -1;
		if (request->flags != OMEGA_REQUEST_BRANCH)
			continue;
		if (!i || request->src != request[-1].src)
			return omega_result(-EINVAL);
	}
	return 0;
}

/* The bits of a link at @level that come from the path number. */
static u32 path_window(const struct omega_geometry *geo, u32 level, u32 path)
{
	return omega_route_line(geo, omega_route(geo, 0, path, 0), level);
}

static void find_masks(struct planner *planner)
{
	const struct omega_geometry *geo = planner->geo;

	for (u32 level = 0; level <= geo->stages; level++) {
		planner->resource_mask[level] = ~0U;
		if (planner->crosstalk_free && level)
			planner->resource_mask[level] <<= geo->digit_bits[level - 1];
		for (u32 bit = 1; bit < geo->paths; bit *= 2)
			if (path_window(geo, level, bit) & planner->resource_mask[level])
				planner->path_mask[level] |= bit;
	}
}

/* Marks each link of path 0 that is broken, or has a broken twin on another path. */
static u64 *find_damage(const struct omega_geometry *geo, const u64 *broken)
{
	u64 *damaged = calloc(geo->links / 64 + 1, sizeof(*damaged));

	if (!damaged)
		return NULL;
	for (u32 link = 0; omega_seek_bit(broken, true, &link, geo->links); link++) {
		const u32 level = omega_link_level(geo, link);

		omega_set_bit(damaged, link & ~path_window(geo, level, geo->paths - 1));
	}
	return damaged;
}

static void forbid_broken_paths(const struct omega_geometry *geo, const u64 *broken,
				const u64 *damaged, const struct omega_request *entry, u64 *allowed)
{
	const u64 route = omega_route(geo, entry->src, 0, entry->dst);

	for (u32 level = 0; level <= geo->stages; level++) {
		const u32 link = omega_route_link(geo, route, level);

		if (!omega_test_bit(damaged, link))
			continue;
		for (u32 path = 0; path < geo->paths; path++)
			if (omega_test_bit(broken, link | path_window(geo, level, path)))
				allowed[path / 64] &= ~(1ULL << (path % 64));
	}
}

static int find_jobs(struct planner *planner, const struct omega_fault *faults, u32 fault_count)
{
	const struct omega_geometry *geo = planner->geo;
	u64 *broken = omega_broken_links(planner->wiring, faults, fault_count);
	u64 *damaged = broken ? find_damage(geo, broken) : NULL;

	if (!damaged) {
		free(broken);
		return -1;
	}
	for (u32 entry = 0, end; entry < planner->entries; entry = end) {
		const struct omega_request *request = &planner->requests[entry];
		u64 *allowed = &planner->allowed[planner->count * planner->path_words];
		u32 path = 0;

		/* An unreachable request leaves its words zero for the next. */
		if (request->flags == OMEGA_REQUEST_PATH)
			omega_set_bit(allowed, request->path);
		else
			for (u32 word = 0; word < planner->path_words; word++)
				allowed[word] = omega_ones(geo->paths);

		end = request_end(planner, entry);
		for (u32 i = entry; fault_count && i < end; i++)
			forbid_broken_paths(geo, broken, damaged, &planner->requests[i], allowed);
		if (seek_path(planner, planner->count, &path))
			planner->jobs[planner->count++].entry = entry;
	}
	free(damaged);
	free(broken);
	return 0;
}

/*
 * Lists at @out the groups that @job crosses, and returns the end of the list.
 * Branches of a multicast may share one, so @seen has the last job, plus one,
 * that listed each.
 */
static u32 *list_groups(const struct planner *planner, u32 job, u32 *seen, u32 *out)
{
	const struct omega_geometry *geo = planner->geo;
	const u32 first = planner->jobs[job].entry, end = request_end(planner, first);

	/* A source's line leads to one switch, which says all there is to say. */
	for (u32 level = planner->crosstalk_free; level <= geo->stages; level++) {
		for (u32 i = first; i < end; i++) {
			const struct omega_request *entry = &planner->requests[i];
			const u64 route = omega_route(geo, entry->src, 0, entry->dst);
			const u32 group = omega_route_link(geo, route, level) &
					  planner->resource_mask[level];

			if (end - first > 1) {
				if (seen[group] == job + 1)
					continue;
				seen[group] = job + 1;
			}
			*out++ = group;
		}
	}
	return out;
}

static int find_groups(struct planner *planner)
{
	u32 *seen = calloc(planner->geo->links, sizeof(*seen));
	u32 *end = planner->groups;

	if (!seen)
		return -1;
	for (u32 job = 0; job < planner->count; job++) {
		end = list_groups(planner, job, seen, end);
		planner->jobs[job + 1].first = end - planner->groups;
	}
	for (const u32 *group = planner->groups; group < end; group++)
		planner->load[*group]++;
	free(seen);
	return 0;
}

/* Nothing can go wrong in a group that one job has to itself. */
static void drop_private_groups(struct planner *planner)
{
	u32 from = 0, to = 0;

	for (u32 job = 0; job < planner->count; job++) {
		for (; from < planner->jobs[job + 1].first; from++) {
			const u32 group = planner->groups[from];

			planner->groups[to] = group;
			to += planner->load[group] > 1;
		}
		planner->jobs[job + 1].first = to;
	}
}

/* The caller has set @wiring and @entries, and cleared the rest. */
int omega_planner_init(struct planner *planner, const struct omega_request *requests,
		       const struct omega_fault *faults, u32 fault_count, u32 flags)
{
	const struct omega_geometry *geo = omega_wiring_geometry(planner->wiring);
	const size_t room = planner->entries + 1;

	if (flags & ~OMEGA_PLAN_CROSSTALK_FREE)
		return omega_result(-EINVAL);
	if (planner->entries > OMEGA_MAX_BATCH)
		return omega_result(-E2BIG);

	planner->geo = geo;
	planner->crosstalk_free = flags & OMEGA_PLAN_CROSSTALK_FREE;
	planner->path_words = (geo->paths + 63) / 64;
	planner->requests = calloc(room, sizeof(*planner->requests));
	planner->jobs = calloc(room, sizeof(*planner->jobs));
	planner->slots = calloc(room, sizeof(*planner->slots));
	planner->allowed = calloc(room * planner->path_words, sizeof(*planner->allowed));
	planner->groups = calloc(room * (geo->stages + 1), sizeof(*planner->groups));
	planner->load = calloc(geo->links, sizeof(*planner->load));
	if (!planner->requests || !planner->jobs || !planner->slots || !planner->allowed ||
	    !planner->groups || !planner->load)
		return -1;

	find_masks(planner);
	if (resolve_requests(planner, requests) || find_jobs(planner, faults, fault_count) ||
	    find_groups(planner))
		return -1;
	drop_private_groups(planner);
	return 0;
}

void omega_planner_destroy(struct planner *planner)
{
	free(planner->requests);
	free(planner->jobs);
	free(planner->slots);
	free(planner->allowed);
	free(planner->groups);
	free(planner->load);
}

static int compare_ranked(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;

	if (a->rank != b->rank)
		return a->rank < b->rank ? -1 : 1;
	if (a->tie != b->tie)
		return a->tie < b->tie ? -1 : 1;
	return a->job < b->job ? -1 : 1;
}

/* No two jobs compare equal, so the order is the same with every C library. */
void omega_planner_sort(struct ranked *order, u32 count)
{
	qsort(order, count, sizeof(*order), compare_ranked);
}
