// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Exhaustive search: do the heaviest jobs fit in one pass fewer than the plan?
 *
 * If they do not, the plan is optimal. If they do, and they are all the jobs,
 * there is a shorter plan. The search backtracks, always on the job with the
 * fewest free slots for its weight. Empty passes are alike, so it tries only one.
 */
#include <stdlib.h>

#include <linux/minmax.h>

#include "planner.h"

#define MAX_PIECES 128

enum verdict { FITS, DOES_NOT_FIT, OUT_OF_WORK };

/**
 * struct piece - a job that takes part
 * @job: which
 * @weight: how much trouble it has been
 * @free: slots that it could still take
 * @slot: the one that it took
 * @obstacles: for each pass and path, how many things rule that slot out
 * @meets: for each piece, a bit for each level at which the two share a group
 */
struct piece {
	u32 job;
	u32 weight;
	u32 free;
	struct slot slot;
	u8 *obstacles;
	u32 meets[MAX_PIECES];
};

struct exact {
	const struct planner *planner;
	u32 passes;
	s64 work;
	u32 count;
	struct piece *pieces;
};

/* Keeps the heaviest jobs, in order of weight. Most are turned away at the first test. */
static u32 choose_jobs(const struct planner *planner, const u32 *weights, u32 *jobs)
{
	u32 count = 0;

	for (u32 job = 0; job < planner->count; job++) {
		u32 i = count;

		for (; i && weights[jobs[i - 1]] < weights[job]; i--)
			jobs[i] = jobs[i - 1];
		jobs[i] = job;
		count = min(count + 1, MAX_PIECES);
	}
	return count;
}

/* Sorts the groups of all pieces, so that those which share one lie side by side. */
static int find_meetings(struct exact *exact)
{
	const struct planner *planner = exact->planner;
	struct ranked *uses;
	u32 count = 0;

	for (u32 i = 0; i < exact->count; i++) {
		const struct cursor groups = groups_of(planner, exact->pieces[i].job);

		count += groups.end - groups.next;
	}
	uses = calloc(count + 1, sizeof(*uses));
	if (!uses)
		return -1;

	count = 0;
	for (u32 i = 0; i < exact->count; i++) {
		struct cursor group = groups_of(planner, exact->pieces[i].job);

		while (advance(&group))
			uses[count++] = (struct ranked) { .rank = group.id, .job = i };
	}
	omega_planner_sort(uses, count);

	for (const struct ranked *a = uses; a < uses + count; a++) {
		const u32 level_bit = 1U << omega_link_level(planner->geo, a->rank);

		for (const struct ranked *b = a + 1; b < uses + count && b->rank == a->rank; b++) {
			exact->pieces[a->job].meets[b->job] |= level_bit;
			exact->pieces[b->job].meets[a->job] |= level_bit;
			exact->work--;
		}
	}
	exact->work -= count;
	free(uses);
	return 0;
}

static bool paths_conflict(const struct planner *planner, u32 levels, u32 a, u32 b)
{
	for (; levels; levels &= levels - 1)
		if (!((a ^ b) & planner->path_mask[__builtin_ctz(levels)]))
			return true;
	return false;
}

/* Puts @piece in the way of those not yet placed if @step is 1, and undoes that if it is -1. */
static void obstruct(struct exact *exact, const struct piece *piece, int step)
{
	const struct planner *planner = exact->planner;
	const u32 paths = planner->geo->paths;

	for (u32 i = 0; i < exact->count; i++) {
		struct piece *other = &exact->pieces[i];

		if (!piece->meets[i] || other->slot.pass != OMEGA_NONE)
			continue;
		for (u32 path = 0; seek_path(planner, other->job, &path); path++) {
			u8 *obstacles = &other->obstacles[piece->slot.pass * paths + path];

			if (!paths_conflict(planner, piece->meets[i], piece->slot.path, path))
				continue;
			other->free -= !*obstacles;
			*obstacles += step;
			other->free += !*obstacles;
		}
		exact->work -= paths;
	}
	exact->work -= exact->count / 4 + 1;
}

static struct piece *hardest_piece(struct exact *exact)
{
	struct piece *best = NULL;

	for (struct piece *piece = exact->pieces; piece < exact->pieces + exact->count; piece++)
		if (piece->slot.pass == OMEGA_NONE &&
		    (!best || (u64)piece->free * best->weight < (u64)best->free * piece->weight))
			best = piece;
	return best;
}

/* Places the remaining pieces, when the others fill the first @used passes. */
static enum verdict place_rest(struct exact *exact, u32 used)
{
	const struct planner *planner = exact->planner;
	struct piece *piece = hardest_piece(exact);

	if (!piece)
		return FITS;
	if (exact->work <= 0)
		return OUT_OF_WORK;

	piece->weight += !piece->free;
	for (u32 pass = 0; pass <= used && pass < exact->passes; pass++) {
		for (u32 path = 0; seek_path(planner, piece->job, &path); path++) {
			enum verdict verdict;

			if (piece->obstacles[pass * planner->geo->paths + path])
				continue;
			piece->slot = (struct slot) { pass, path };
			obstruct(exact, piece, 1);
			verdict = place_rest(exact, max(used, pass + 1));
			if (verdict != DOES_NOT_FIT)
				return verdict;
			obstruct(exact, piece, -1);
		}
	}
	piece->slot.pass = OMEGA_NONE;
	return DOES_NOT_FIT;
}

static void apply_verdict(struct planner *planner, const struct exact *exact, enum verdict verdict)
{
	if (verdict == DOES_NOT_FIT) {
		planner->bound = (struct omega_bound) {
			.passes = planner->passes,
			.reason = OMEGA_BOUND_SEARCH,
			.requests = exact->count,
			.index = OMEGA_NONE,
		};
	} else if (verdict == FITS && exact->count == planner->count) {
		planner->passes = 0;
		for (u32 i = 0; i < exact->count; i++) {
			planner->slots[exact->pieces[i].job] = exact->pieces[i].slot;
			planner->passes = max(planner->passes, exact->pieces[i].slot.pass + 1);
		}
	}
}

/* Spends up to @work of the planner's steps. */
int omega_planner_exact(struct planner *planner, const u32 *weights, s64 work)
{
	struct exact exact = { .planner = planner, .passes = planner->passes - 1, .work = work };
	const size_t cells = exact.passes * planner->geo->paths;
	u32 jobs[MAX_PIECES + 1];
	u8 *obstacles;
	int err = -1;

	if (exact.passes >= MAX_PIECES)
		return 0;

	exact.count = choose_jobs(planner, weights, jobs);
	exact.pieces = calloc(exact.count, sizeof(*exact.pieces));
	obstacles = calloc(exact.count, cells);
	if (exact.pieces && obstacles) {
		for (u32 i = 0; i < exact.count; i++) {
			struct piece *piece = &exact.pieces[i];

			piece->job = jobs[i];
			piece->weight = weights[jobs[i]];
			piece->slot.pass = OMEGA_NONE;
			piece->obstacles = &obstacles[i * cells];
			for (u32 path = 0; seek_path(planner, piece->job, &path); path++)
				piece->free += exact.passes;
		}
		err = find_meetings(&exact);
	}
	if (!err)
		apply_verdict(planner, &exact, place_rest(&exact, 0));
	planner->work -= work - exact.work;
	free(exact.pieces);
	free(obstacles);
	return err;
}
