/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The switches of a network with dynamically allocated multi-queues. Each input has a
 * queue for each output, and one pool of slots for them all.
 *
 * All is in one block, and is known by its offset there: first a node for each packet of
 * the pool, then the switches. Each is followed by its inputs, and they by their queues.
 * The wiring is worked out once, and kept where a hop needs it.
 */
#ifndef OMEGA_SIM_DAMQ_H
#define OMEGA_SIM_DAMQ_H

#include "sim/flow/agenda.h"

/**
 * struct sim_node - a packet in a queue
 * @next: the one after it, unless it is the last
 * @arrived: the low bits of the owner's cycle in which it got its slot
 */
struct sim_node {
	u32 next;
	u32 arrived;
};

/**
 * struct sim_lineup - the queue of one input for one output
 * @first: its oldest packet, if it has any
 * @end: where the next to come is to be named: the last packet, or else @first
 * @beyond: the input that the output feeds; after the last stage, its line
 * @bit: the output's
 * @back: bytes from its input to here
 */
struct sim_lineup {
	u32 first;
	u32 end;
	u32 beyond;
	u16 bit;
	u16 back;
};

#define SIM_LINEUP_SHIFT	4
static_assert(sizeof(struct sim_lineup) == BIT(SIM_LINEUP_SHIFT), "tags are turned into offsets");

/**
 * struct sim_input - an input of a switch
 * @line: that feeds it
 * @own: the switch
 * @feeder: the switch of the stage before that @line leaves
 * @bit: its own, among the inputs of @own
 * @feeder_bit: that of the output of @feeder
 * @used: slots of its pool
 * @wants: a bit for each output whose queue has a packet
 * @queues: one for each output
 */
struct sim_input {
	u32 line;
	u32 own;
	u32 feeder;
	u16 bit;
	u16 feeder_bit;
	u16 used;
	u16 wants;
	struct sim_lineup queues[];
};

/**
 * struct sim_switch - a bit for each of its inputs or outputs
 * @holding: inputs with a packet in some queue
 * @sending: inputs whose latest packet's tail has yet to leave
 * @full: outputs with no free slot beyond
 * @busy: outputs that such a packet has
 * @keeper: the switch whose @busy counts: itself, or before the destinations that of plane 0
 * @waiting: while it chooses, the inputs that have yet to, rotated into the order of their turns
 * @open: and the outputs that they may still take
 * @plane: that it is in
 * @asleep: it is not on the agenda
 */
struct sim_switch {
	u16 holding;
	u16 sending;
	u16 full;
	u16 busy;
	u32 keeper;
	u32 waiting;
	u16 open;
	u16 plane;
	bool asleep;
};

/**
 * struct sim_tail - a long packet that is crossing a switch
 * @due: when its tail leaves
 * @queue: that it was in
 */
struct sim_tail {
	u32 due;
	u32 queue;
};

/**
 * struct sim_column - the switches of one stage
 * @stage: their wiring, with a queue's offset for each line
 * @switches: the first of them
 * @input_bytes: of an input and its queues
 * @agenda: the switches that may be able to move a packet
 * @choices: the queues whose first packets move in this cycle
 * @chosen: how many those are
 * @level: the counters of the lines that feed them
 * @tails: with long packets, a ring in order of time
 * @tails_begun: entries ever put in that ring
 * @tails_ended: entries ever taken from it
 */
struct sim_column {
	struct omega_exchange stage;
	u32 switches;
	u32 input_bytes;
	struct sim_agenda agenda;
	u32 *choices;
	u32 chosen;
	struct sim_level *level;
	struct sim_tail *tails;
	u32 tails_begun;
	u32 tails_ended;
};

/**
 * struct sim_damq - the state of such a network
 * @block: see above
 * @entries: for each source, the input that it feeds
 * @arrivals: packets that reach their destinations in this cycle
 * @in_turn: with planes, the last stage's agenda, in the order of the planes' turns
 * @starts: for each plane, where it starts in @in_turn
 * @tail_mask: the size of a ring of tails, less one
 * @extras: it has long packets, planes or counters for links
 * @last: the last stage
 * @columns: one a stage
 */
struct sim_damq {
	u8 *block;
	u32 *entries;
	u32 *arrivals;
	u32 *in_turn;
	u32 *starts;
	u32 tail_mask;
	bool extras;
	struct sim_column *last;
	struct sim_column columns[OMEGA_MAX_STAGES];
};

/* The struct sim_@type at @offset in the block that @owner names. */
#define sim_damq_at(owner, type, offset) ((struct sim_##type *)&(owner)->block[offset])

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
