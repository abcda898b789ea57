// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Local search: shortens a plan by one pass at a time.
 *
 * The jobs of the last pass join a queue. Each in turn takes the slot where it
 * displaces the least weight, and those that it displaces join the queue. A job
 * gains weight whenever it is placed, so those that are hard to place come to
 * stay put. If the queue does not empty, the heaviest jobs are the ones to blame,
 * and exhaustive search looks at them.
 */
#include <stdlib.h>
#include <string.h>

#include <linux/minmax.h>

#include "planner.h"

/* All the work that a plan may take: so many steps, and so many more for each shared group. */
#define WORK_BASE	40000000
#define WORK_PER_GROUP	16
/* Local and exhaustive search take turns, which start this short and double. */
#define TURN_BASE	4096
#define TURN_PER_GROUP	4
/* With more slots than this to weigh for each job, the work would buy nothing. */
#define MAX_CELLS	1000000

/* What it would cost to take one slot, and the last job, plus one, counted in that. */
struct cell {
	u32 cost;
	u32 last;
};

/**
 * struct search - an attempt to fit the jobs in one pass fewer
 * @planner: the problem
 * @starts: for each group, where its part of @members starts
 * @members: the jobs that cross each shared group
 * @slots: the plan, free of conflict but not complete
 * @weights: for each job, the cost of displacing it
 * @queue: a ring of the jobs that have no slot
 * @head: its first entry
 * @waiting: its length
 * @cells: one for each pass and path
 * @random: the state of the generator that breaks ties
 */
struct search {
	struct planner *planner;
	u32 *starts;
	u32 *members;
	struct slot *slots;
	u32 *weights;
	u32 *queue;
	u32 head;
	u32 waiting;
	struct cell *cells;
	u64 random;
};

static struct cursor members_of(const struct search *search, u32 group)
{
	const u32 *first = &search->members[search->starts[group]];

	return (struct cursor) { .next = first, .end = first + search->planner->load[group] };
}

static void list_members(struct search *search)
{
	const struct planner *planner = search->planner;

	for (u32 group = 0, end = 0; group < planner->geo->links; group++) {
		end += planner->load[group] > 1 ? planner->load[group] : 0;
		search->starts[group] = end;
	}
	for (u32 job = 0; job < planner->count; job++)
		for (struct cursor group = groups_of(planner, job); advance(&group);)
			search->members[--search->starts[group.id]] = job;
}

/* The high bits of a linear congruential generator. */
static u32 next_random(struct search *search)
{
	search->random = search->random * 6364136223846793005ULL + 1;
	return search->random >> 32;
}

static void displace(struct search *search, u32 job)
{
	search->slots[job].pass = OMEGA_NONE;
	search->queue[(search->head + search->waiting++) % search->planner->count] = job;
}

/* Adds @rival to the cost of each slot in which it is in the way at a level with @mask. */
static void charge(struct search *search, u32 rival, u32 mask)
{
	struct planner *planner = search->planner;
	const struct slot slot = search->slots[rival];
	const u32 paths = planner->geo->paths, hidden = ~mask & (paths - 1);
	u32 bits = 0;

	if (slot.pass == OMEGA_NONE)
		return;
	do {
		struct cell *cell = &search->cells[slot.pass * paths + (slot.path ^ bits)];

		/* Paths that meet often stay together for some stages. Count that once. */
		if (cell->last != rival + 1)
			cell->cost += search->weights[rival];
		cell->last = rival + 1;
		planner->work--;
	} while ((bits = next_subset(bits, hidden)));
}

static struct slot cheapest_slot(struct search *search, u32 job)
{
	struct planner *planner = search->planner;
	const u32 passes = planner->passes - 1, paths = planner->geo->paths;
	struct slot best = {};
	u64 least = ~0ULL;

	memset(search->cells, 0, passes * paths * sizeof(*search->cells));
	for (struct cursor group = groups_of(planner, job); advance(&group);) {
		for (struct cursor rival = members_of(search, group.id); advance(&rival);)
			charge(search, rival.id, group_path_mask(planner, group.id));
		planner->work -= planner->load[group.id];
	}

	for (u32 path = 0; seek_path(planner, job, &path); path++) {
		for (u32 pass = 0; pass < passes; pass++) {
			const u64 cost = (u64)search->cells[pass * paths + path].cost << 32 |
					 next_random(search);

			if (cost < least) {
				least = cost;
				best = (struct slot) { pass, path };
			}
		}
	}
	planner->work -= passes * paths;
	return best;
}

static void place_next(struct search *search)
{
	const struct planner *planner = search->planner;
	const u32 job = search->queue[search->head];
	const struct slot slot = cheapest_slot(search, job);

	search->head = (search->head + 1) % planner->count;
	search->waiting--;
	for (struct cursor group = groups_of(planner, job); advance(&group);) {
		const u32 mask = group_path_mask(planner, group.id);

		for (struct cursor rival = members_of(search, group.id); advance(&rival);)
			if (search->slots[rival.id].pass == slot.pass &&
			    !((search->slots[rival.id].path ^ slot.path) & mask))
				displace(search, rival.id);
	}
	search->slots[job] = slot;
	search->weights[job]++;
}

static void start_attempt(struct search *search)
{
	struct planner *planner = search->planner;

	search->waiting = 0;
	for (u32 job = 0; job < planner->count; job++) {
		search->slots[job] = planner->slots[job];
		search->weights[job] = 1;
		if (search->slots[job].pass == planner->passes - 1)
			displace(search, job);
	}
	planner->work -= planner->count;
}

/* Goes on until the plan is shorter, the bound has met it, or the work is spent. */
static int attempt(struct search *search, s64 turn)
{
	struct planner *planner = search->planner;
	const u32 passes = planner->passes;

	start_attempt(search);
	for (; planner->work > 0; turn *= 2) {
		const s64 stop = max(planner->work - turn, 0);

		while (search->waiting && planner->work > stop)
			place_next(search);
		if (!search->waiting) {
			memcpy(planner->slots, search->slots,
			       planner->count * sizeof(*search->slots));
			planner->passes--;
			break;
		}
		if (omega_planner_exact(planner, search->weights, min(turn / 2, planner->work)))
			return -1;
		if (planner->passes < passes || planner->bound.passes == passes)
			break;
	}
	return 0;
}

int omega_planner_search(struct planner *planner)
{
	const u64 cells = (u64)planner->passes * planner->geo->paths;
	const s64 shared = planner->jobs[planner->count].first;
	struct search search = { .planner = planner };
	int err = -1;

	if (planner->passes == planner->bound.passes || cells > MAX_CELLS)
		return 0;

	search.starts = calloc(planner->geo->links, sizeof(*search.starts));
	search.members = calloc(shared, sizeof(*search.members));
	search.slots = calloc(planner->count, sizeof(*search.slots));
	search.weights = calloc(planner->count, sizeof(*search.weights));
	search.queue = calloc(planner->count, sizeof(*search.queue));
	search.cells = calloc(cells, sizeof(*search.cells));
	if (search.starts && search.members && search.slots && search.weights && search.queue &&
	    search.cells) {
		list_members(&search);
		planner->work = WORK_BASE + WORK_PER_GROUP * shared;
		do
			err = attempt(&search, TURN_BASE + TURN_PER_GROUP * shared);
		while (!err && planner->passes > planner->bound.passes && planner->work > 0);
	}
	free(search.starts);
	free(search.members);
	free(search.slots);
	free(search.weights);
	free(search.queue);
	free(search.cells);
	return err;
}
