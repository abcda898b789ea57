/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The switches of a network with dynamically allocated multi-queues. Each input has a
 * queue for each output, and one pool of slots for them all.
 *
 * Switch s of a stage has the inputs, and the output lines, from s * size on.
 */
#ifndef OMEGA_SIM_DAMQ_H
#define OMEGA_SIM_DAMQ_H

#include "sim/flow/agenda.h"

/**
 * struct sim_input - an input of a switch
 * @line: that feeds it
 * @used: slots of its pool
 * @wants: a bit for each output whose queue has a packet
 */
struct sim_input {
	u32 line;
	u16 used;
	u16 wants;
};

/**
 * struct sim_switch - a bit for each of its inputs or outputs
 * @holding: inputs with a packet in some queue
 * @sending: inputs whose latest packet's tail has yet to leave
 * @full: outputs with no free slot beyond
 * @busy: outputs that such a packet has. Plane 0 keeps this for the destinations.
 * @awake: it is on the agenda
 */
struct sim_switch {
	u16 holding;
	u16 sending;
	u16 full;
	u16 busy;
	bool awake;
};

/**
 * struct sim_choice - an input sends the first packet of one of its queues
 * @input: which
 * @line: the output
 */
struct sim_choice {
	u32 input;
	u32 line;
};

/**
 * struct sim_tail - a long packet that is crossing a switch
 * @choice: from where to where
 * @due: when its tail leaves
 */
struct sim_tail {
	struct sim_choice choice;
	u32 due;
};

/**
 * struct sim_column - the switches of one stage
 * @stage: their wiring
 * @switches: in all planes
 * @inputs: likewise
 * @queues: for each input, one for each output. The last packet of each names 0 next.
 * @agenda: the switches that may be able to move a packet
 * @choices: what they move in this cycle
 * @chosen: how many those are
 * @shared: masks a switch's number to that of the one that keeps its &sim_switch.busy
 * @level: the counters of the lines that feed them
 * @tails: with long packets, a ring in order of time
 * @tails_begun: entries ever put in that ring
 * @tails_ended: entries ever taken from it
 */
struct sim_column {
	struct omega_exchange stage;
	struct sim_switch *switches;
	struct sim_input *inputs;
	struct sim_fifo *queues;
	struct sim_agenda agenda;
	struct sim_choice *choices;
	u32 chosen;
	u32 shared;
	struct sim_level *level;
	struct sim_tail *tails;
	u32 tails_begun;
	u32 tails_ended;
};

/**
 * struct sim_damq - the state of such a network
 * @arrived: for each packet, the low bits of the owner's cycle in which it got its slot
 * @arrivals: packets that reach their destinations in this cycle
 * @in_turn: with planes, the last stage's agenda, in the order of the planes' turns
 * @starts: for each turn, where it starts in @in_turn
 * @tail_mask: the size of a ring of tails, less one
 * @extras: it has long packets, planes or counters for links
 * @last: the last stage
 * @columns: one a stage
 */
struct sim_damq {
	u32 *arrived;
	u32 *arrivals;
	u32 *in_turn;
	u32 *starts;
	u32 tail_mask;
	bool extras;
	struct sim_column *last;
	struct sim_column columns[OMEGA_MAX_STAGES];
};

static __always_inline struct sim_tail *sim_tail(const struct sim_damq *damq,
						 const struct sim_column *column, u32 number)
{
	return &column->tails[number & damq->tail_mask];
}

/* When the next tail leaves @column, or SIM_NEVER. */
static __always_inline u32 sim_tail_due(const struct sim_damq *damq,
					const struct sim_column *column)
{
	return column->tails_ended == column->tails_begun ?
	       SIM_NEVER : sim_tail(damq, column, column->tails_ended)->due;
}

bool omega_sim_damq_cycle(struct sim *sim, struct sim_net *net);

#endif /* OMEGA_SIM_DAMQ_H */
