/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Planes are networks side by side. A level has &sim.lines lines: line l of plane p
 * is number p * ports + l. Each source feeds one plane, and a packet stays in it.
 * Each destination is fed by all. In the mirror it is the other way round: a memory
 * module feeds all, and each processor is fed by its own.
 */
#ifndef OMEGA_SIM_PLANES_H
#define OMEGA_SIM_PLANES_H

#include "sim/state.h"

/**
 * struct sim_merge - the round robin by which a destination picks a plane
 * @free_at: when it can take another packet
 * @turn: the plane that comes first
 * @best: the highest priority offered in this cycle, or 0
 */
struct sim_merge {
	u32 free_at;
	u16 turn;
	u16 best;
};

static __always_inline u32 sim_plane(const struct sim *sim, u32 line)
{
	return line >> sim_geo(sim)->port_bits;
}

/* The line at level 0 that source @port feeds. */
static __always_inline u32 sim_entry_line(const struct sim *sim, u32 port)
{
	return sim->entries ? sim->entries[port] : port;
}

/* The source that feeds @line of level 0, if any does. */
static __always_inline u32 sim_entry_port(const struct sim *sim, u32 line)
{
	return (line & (sim_ports(sim) - 1)) * sim->planes + sim_plane(sim, line);
}

static __always_inline u32 sim_merge_priority(const struct sim *sim, const struct sim_merge *merge,
					      u32 line)
{
	const u32 plane = sim_plane(sim, line);

	return merge->turn - plane + sim_select(plane >= merge->turn, sim->planes, 0);
}

/* With planes: @line of the last level has something for its destination. */
static __always_inline void sim_merge_offer(struct sim *sim, u32 line)
{
	struct sim_merge *merge = &sim->merges[line & (sim_ports(sim) - 1)];
	const u32 priority = sim_merge_priority(sim, merge, line);

	merge->best = max_t(u32, merge->best, sim_select(merge->free_at <= sim->now, priority, 0));
}

/*
 * Once all offers are in, each is asked for its answer. Returns whether @line won; it
 * then has its destination for @cycles.
 */
static __always_inline bool sim_merge_wins(struct sim *sim, u32 line, u32 cycles)
{
	struct sim_merge *merge = &sim->merges[line & (sim_ports(sim) - 1)];
	const bool wins = merge->best == sim_merge_priority(sim, merge, line);

	merge->free_at = sim_select(wins, sim->now + cycles, merge->free_at);
	merge->turn = sim_select(wins, sim_plane(sim, line) + 1, merge->turn);
	merge->best = sim_select(wins, 0, merge->best);
	return wins;
}

#endif /* OMEGA_SIM_PLANES_H */
