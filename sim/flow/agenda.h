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

/* Lists @number if it is @asleep and @needed. A branch on that would be a coin toss. */
static __always_inline void sim_agenda_wake(struct sim_agenda *agenda, u32 number, bool *asleep,
					    bool needed)
{
	const bool wakes = *asleep & needed;

	*asleep ^= wakes;
	*agenda->end = number;
	agenda->end += wakes;
}

/* A source whose line has no room stays out of the calendar until this gives it some. */
static __always_inline void sim_recall_source(struct sim *sim, u32 line)
{
	const u32 port = sim_entry_port(sim, line);
	const u32 credit = sim->now + !sim_has(sim, OMEGA_SIM_INSTANT_CREDIT);

	sim_source_schedule(&sim->forward, port, max(sim->forward.sources[port].due, credit));
}

#endif /* OMEGA_SIM_AGENDA_H */
