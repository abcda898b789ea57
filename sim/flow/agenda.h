/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What wormhole and DAMQ share. In both, the things of a level that decide, links or
 * switches, sleep until something happens that may let them move a packet. Those that
 * are awake are on the level's agenda, so a cycle costs only what goes on in it.
 */
#ifndef OMEGA_SIM_AGENDA_H
#define OMEGA_SIM_AGENDA_H

#include "sim/flow/flow.h"

/**
 * struct sim_agenda - the numbers of those that are awake, each once
 * @first: the list
 * @end: just past it
 */
struct sim_agenda {
	u32 *first;
	u32 *end;
};

static inline void sim_agenda_layout(struct sim_agenda *agenda, struct sim_arena *arena, u32 most)
{
	/* It is written one past its end. */
	sim_arena_array(arena, agenda->first, most + 1);
	agenda->end = agenda->first;
}

static __always_inline bool sim_agenda_empty(const struct sim_agenda *agenda)
{
	return agenda->end == agenda->first;
}

/* Lists @number if it is @needed and not yet @awake. A branch on that would be a coin toss. */
static __always_inline void sim_agenda_wake(struct sim_agenda *agenda, u32 number, bool *awake,
					    bool needed)
{
	const bool was_awake = *awake;

	*awake = was_awake | needed;
	*agenda->end = number;
	agenda->end += needed > was_awake;
}

/*
 * Where the shuffle before @stage takes @line, of any plane. The inputs of a switch are
 * then in a row, and have the same numbers as its outputs.
 */
static __always_inline u32 sim_shuffle(const struct omega_exchange *stage, u32 line)
{
	return omega_exchange_plane(stage, line) + omega_exchange_first_output(stage, line) +
	       omega_exchange_input(stage, line);
}

#endif /* OMEGA_SIM_AGENDA_H */
