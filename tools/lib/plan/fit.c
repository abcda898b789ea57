// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * First fit: each job in turn takes the earliest pass that has room for it.
 *
 * A table of resources by passes would be quadratic, so passes are filled in
 * rounds of 64, with one word for each resource. A job that finds no room waits
 * for the next round.
 */
#include <stdlib.h>
#include <string.h>

#include <linux/minmax.h>

#include "planner.h"

#define ROUND		64
/* Jobs are dealt into piles that need about this many rounds, to bound the waiting. */
#define PILE_ROUNDS	64

/**
 * struct fit - a plan in the making
 * @planner: the problem
 * @order: the jobs, in the order in which they choose
 * @taken: for each resource, a bit for each pass of this round
 * @pile: the jobs that wait
 * @placed: those that were placed in this round
 * @slots: the plan
 * @passes: its length so far
 */
struct fit {
	const struct planner *planner;
	struct ranked *order;
	u64 *taken;
	u32 *pile;
	u32 *placed;
	struct slot *slots;
	u32 passes;
};

/* The earliest slot of this round that is free; its pass is ROUND if none is. */
static struct slot find_slot(const struct fit *fit, u32 job)
{
	const struct planner *planner = fit->planner;
	struct slot best = { .pass = ROUND };
	u64 wanted = ~0ULL;

	for (struct cursor group = groups_of(planner, job); advance(&group);)
		if (!group_path_mask(planner, group.id))
			wanted &= ~fit->taken[group.id];

	for (u32 path = 0; seek_path(planner, job, &path); path++) {
		u64 room = wanted;

		if (!wanted)
			break;
		for (struct cursor group = groups_of(planner, job); advance(&group);) {
			if (!room || planner->geo->paths == 1)
				break;
			room &= ~fit->taken[group_resource(planner, group.id, path)];
		}
		if (room) {
			best = (struct slot) { __builtin_ctzll(room), path };
			wanted &= omega_ones(best.pass);
		}
	}
	return best;
}

/* Takes a slot of this round, or gives it back. */
static void toggle_slot(struct fit *fit, u32 job, struct slot slot)
{
	for (struct cursor group = groups_of(fit->planner, job); advance(&group);)
		fit->taken[group_resource(fit->planner, group.id, slot.path)] ^= 1ULL << slot.pass;
}

/* Fills the next passes from the @count jobs of the pile, and returns how many are left. */
static u32 fill_round(struct fit *fit, u32 count)
{
	const struct planner *planner = fit->planner;
	const u32 base = fit->passes;
	u32 left = 0, placed = 0;

	for (u32 i = 0; i < count; i++) {
		const u32 job = fit->pile[i];
		const struct slot slot = find_slot(fit, job);

		if (slot.pass == ROUND) {
			fit->pile[left++] = job;
			continue;
		}
		toggle_slot(fit, job, slot);
		fit->slots[job] = (struct slot) { base + slot.pass, slot.path };
		fit->passes = max(fit->passes, base + slot.pass + 1);
		fit->placed[placed++] = job;
	}

	/* Clear the table by whichever way is shorter. */
	if (placed >= planner->geo->network.ports / 8) {
		memset(fit->taken, 0, planner->geo->links * sizeof(*fit->taken));
		return left;
	}
	while (placed--) {
		const u32 job = fit->placed[placed];
		const struct slot slot = { fit->slots[job].pass - base, fit->slots[job].path };

		toggle_slot(fit, job, slot);
	}
	return left;
}

static void fill_in_order(struct fit *fit)
{
	const struct planner *planner = fit->planner;
	const u32 pile_passes = ROUND * max(PILE_ROUNDS / planner->geo->paths, 1);
	const u32 piles = (planner->bound.passes + pile_passes - 1) / pile_passes;

	omega_planner_sort(fit->order, planner->count);
	fit->passes = 0;
	for (u32 pile = 0; pile < piles; pile++) {
		u32 count = 0;

		for (u32 i = pile; i < planner->count; i += piles)
			fit->pile[count++] = fit->order[i].job;
		while (count)
			count = fill_round(fit, count);
	}
}

/* The jobs of the most crowded group first, and side by side so that piles share them evenly. */
static u64 rank_by_crowd(const struct planner *planner, u32 job)
{
	u64 rank = ~0ULL;

	for (struct cursor group = groups_of(planner, job); advance(&group);) {
		const u32 mask = group_path_mask(planner, group.id);
		const u32 choices = mask ? 1U << __builtin_popcount(mask) : 1;
		const u32 crowd = planner->load[group.id] * OMEGA_MAX_PATHS / choices;

		rank = min(rank, (u64)~crowd << 32 | group.id);
	}
	return rank;
}

/* Different sources with one XOR tag never meet, which settles all-to-all exchanges. */
static u64 rank_by_tag(const struct planner *planner, u32 job)
{
	const struct omega_request *request = &planner->requests[planner->jobs[job].entry];

	return request->src ^ request->dst;
}

static void try_order(struct planner *planner, struct fit *fit,
		      u64 (*rank)(const struct planner *planner, u32 job))
{
	for (u32 job = 0; job < planner->count; job++) {
		const struct omega_request *request = &planner->requests[planner->jobs[job].entry];

		fit->order[job] = (struct ranked) {
			.rank = rank(planner, job),
			.tie = request->src << planner->geo->port_bits | request->dst,
			.job = job,
		};
	}
	fill_in_order(fit);
	if (fit->passes < planner->passes) {
		planner->passes = fit->passes;
		memcpy(planner->slots, fit->slots, planner->count * sizeof(*fit->slots));
	}
}

int omega_planner_fit(struct planner *planner)
{
	const size_t room = planner->count + 1;
	struct fit fit = {
		.planner = planner,
		.order = calloc(room, sizeof(*fit.order)),
		.taken = calloc(planner->geo->links, sizeof(*fit.taken)),
		.pile = calloc(room, sizeof(*fit.pile)),
		.placed = calloc(room, sizeof(*fit.placed)),
		.slots = calloc(room, sizeof(*fit.slots)),
	};
	const bool allocated = fit.order && fit.taken && fit.pile && fit.placed && fit.slots;

	planner->passes = OMEGA_NONE;
	if (allocated) {
		try_order(planner, &fit, rank_by_crowd);
		if (planner->passes > planner->bound.passes &&
		    planner->count > planner->geo->network.ports)
			try_order(planner, &fit, rank_by_tag);
	}
	free(fit.order);
	free(fit.taken);
	free(fit.pile);
	free(fit.placed);
	free(fit.slots);
	return allocated ? 0 : -1;
}
