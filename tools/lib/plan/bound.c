// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The lower bound that comes from counting: n jobs on c resources need n / c passes. */
#include <stdlib.h>

#include "planner.h"

static void offer_bound(struct planner *planner, u32 jobs, u32 choices, u32 resource)
{
	const struct omega_bound *best = &planner->bound;
	const u32 passes = (jobs + choices - 1) / choices;

	/* Of equal bounds, the one with the fewest choices is easiest to check. */
	if (passes < best->passes || (passes == best->passes && choices >= best->choices))
		return;

	planner->bound = (struct omega_bound) {
		.passes = passes,
		.reason = planner->crosstalk_free ? OMEGA_BOUND_SWITCH : OMEGA_BOUND_LINK,
		.requests = jobs,
		.choices = choices,
		.index = resource_index(planner, omega_relabel_link(planner->wiring,
								    OMEGA_FROM_FABRIC, resource)),
	};
}

static bool has_every_path(const struct planner *planner, u32 job)
{
	u32 path = 0;

	return !omega_seek_bit(&planner->allowed[job * planner->path_words], false, &path,
			       planner->geo->paths);
}

u32 omega_planner_choice(const struct planner *planner, u32 job, u32 *first)
{
	u32 choice = 0;

	*first = 0;
	if (has_every_path(planner, job))
		return planner->geo->paths - 1;
	seek_path(planner, job, first);
	for (u32 path = *first; seek_path(planner, job, &path); path++)
		choice |= path ^ *first;
	return choice;
}

/**
 * struct narrowing - what faults and named paths take away at one link
 * @open: as a group: a job that crosses it may take any path
 * @usable: as a resource: one of the other jobs may take it
 * @forced: how many of those have to
 */
struct narrowing {
	bool open;
	bool usable;
	u32 forced;
};

static void narrow(const struct planner *planner, struct narrowing *narrowing, u32 job)
{
	u32 first, choice;

	if (has_every_path(planner, job)) {
		for (struct cursor group = groups_of(planner, job); advance(&group);)
			narrowing[group.id].open = true;
		return;
	}
	choice = omega_planner_choice(planner, job, &first);
	for (struct cursor group = groups_of(planner, job); advance(&group);) {
		if (!(choice & group_path_mask(planner, group.id)))
			narrowing[group_resource(planner, group.id, first)].forced++;
		if (narrowing[group.id].open)
			continue;
		for (u32 path = 0; seek_path(planner, job, &path); path++)
			narrowing[group_resource(planner, group.id, path)].usable = true;
	}
}

static void bound_group(struct planner *planner, const struct narrowing *narrowing, u32 group)
{
	const u32 mask = group_path_mask(planner, group);
	u32 path = 0, choices = 0, first = group;

	do {
		const u32 resource = group_resource(planner, group, path);

		if ((narrowing[group].open || narrowing[resource].usable) && !choices++)
			first = resource;
		if (narrowing[resource].forced > 1)
			offer_bound(planner, narrowing[resource].forced, 1, resource);
	} while ((path = next_subset(path, mask)));
	offer_bound(planner, planner->load[group], choices, first);
}

static int bound_many_paths(struct planner *planner)
{
	const u32 links = planner->geo->links;
	struct narrowing *narrowing = calloc(links, sizeof(*narrowing));

	if (!narrowing)
		return -1;
	for (u32 job = 0; job < planner->count; job++)
		narrow(planner, narrowing, job);
	for (u32 group = 0; group < links; group++)
		if (planner->load[group] > 1 && planner->load[group] >= planner->bound.passes)
			bound_group(planner, narrowing, group);
	free(narrowing);
	return 0;
}

int omega_planner_bound(struct planner *planner)
{
	planner->bound = (struct omega_bound) { .passes = !!planner->count, .index = OMEGA_NONE };
	if (planner->geo->paths > 1)
		return bound_many_paths(planner);

	for (u32 group = 0; group < planner->geo->links; group++)
		if (planner->load[group] > planner->bound.passes)
			offer_bound(planner, planner->load[group], 1, group);
	return 0;
}
