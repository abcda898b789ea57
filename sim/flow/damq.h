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
 * struct sim_node - names the next packet of a queue. Each packet has one, for its successor.
 * @next: that packet's node
 * @arrived: the low bits of the owner's cycle in which that packet got its slot
 */
struct sim_node {
	u32 next;
	u32 arrived;
};

/**
 * struct sim_lineup - the queue of one input for one output
 * @first: names its oldest packet, if it has any
 * @end: where the next to come is to be named: the last packet's node, or else @first
 * @beyond: the input that the output feeds; after the last stage, its line
 */
struct sim_lineup {
	struct sim_node first;
	u32 end;
	u32 beyond;
};

/**
 * struct sim_input - an input of a switch
 * @own: the switch
 * @line: that feeds it
 * @feeder: the switch of the stage before that @line leaves
 * @room: free slots of its pool
 * @number: its own, among the inputs of @own
 * @feeder_output: that of @line, among the outputs of @feeder
 * @queues: one for each output
 */
struct sim_input {
	u32 own;
	u32 line;
	u32 feeder;
	u16 room;
	u8 number;
	u8 feeder_output;
	struct sim_lineup queues[];
};

/* A switch's wants are also read a word at a time, with the first input in the low bits. */
#define SIM_WANTS_PER_WORD	4

/* Where among them those of input @number are, in either byte order. */
static __always_inline u32 sim_wants_index(u32 number)
{
	const union { u64 word; u16 parts[SIM_WANTS_PER_WORD]; } places = { 0x0003000200010000ULL };

	return number ^ places.parts[0];
}

/**
 * struct sim_switch - a bit for each of its inputs or outputs
 * @full: outputs with no free slot beyond
 * @busy: outputs that a packet has whose tail has yet to leave
 * @held: packets in its queues
 * @plane: that it is in
 * @keeper: the switch whose @busy counts: itself, or before the destinations that of plane 0
 * @asleep: it is not on the agenda
 * @wants: for each input, the outputs whose queues have a packet; in whole words. With tails,
 *	as many words follow for the inputs that are sending.
 */
struct sim_switch {
	u16 full;
	u16 busy;
	u16 held;
	u16 plane;
	u32 keeper;
	bool asleep;
	u16 wants[] __aligned(sizeof(u64));
};

/**
 * struct sim_chooser - a switch that has yet to choose a packet in this cycle
 * @bids: of its inputs that can send, of which there are some
 * @own: the switch
 * @open: if it is wide, the outputs that they may take
 */
struct sim_chooser {
	u64 bids;
	u32 own;
	u16 open;
};

/**
 * struct sim_tail - a packet that is crossing a switch
 * @due: when its tail leaves
 * @input: where it has a slot until then
 * @output_bit: that of its output
 */
struct sim_tail {
	u32 due;
	u32 input;
	u32 output_bit;
};

/**
 * struct sim_column - the switches of one stage
 * @stage: their wiring
 * @switches: the first of them
 * @words: of a switch's wants
 * @inputs: bytes from a switch to its first input
 * @input_bytes: of an input and its queues
 * @agenda: the switches that may be able to move a packet
 * @level: the counters of the lines that feed them
 * @tails: a ring in order of time; NULL unless packets are long or planes share its outputs
 * @tail_mask: its size, less one
 * @tails_begun: entries ever put in that ring
 * @tails_ended: entries ever taken from it
 */
struct sim_column {
	struct omega_exchange stage;
	u32 switches;
	u32 words;
	u32 inputs;
	u32 input_bytes;
	struct sim_agenda agenda;
	struct sim_level *level;
	struct sim_tail *tails;
	u32 tail_mask;
	u32 tails_begun;
	u32 tails_ended;
};

/**
 * struct sim_damq - the state of such a network
 * @block: see above
 * @entries: for each source, the input that it feeds
 * @choosers: of the stage that is choosing
 * @relieved: inputs that were full and have freed a slot, of which their feeders have yet to hear
 * @relieved_end: end of that list
 * @arrivals: packets that reach their destinations in this cycle
 * @by_plane: with planes, the last stage's agenda, sorted
 * @plane_ends: for each plane, where its switches end in @by_plane
 * @last: the last stage
 * @columns: one a stage
 */
struct sim_damq {
	u8 *block;
	u32 *entries;
	struct sim_chooser *choosers;
	u32 *relieved;
	u32 *relieved_end;
	u32 *arrivals;
	u32 *by_plane;
	u32 *plane_ends;
	struct sim_column *last;
	struct sim_column columns[OMEGA_MAX_STAGES];
};

/* The struct sim_@type at @offset in the block that @owner names. */
#define sim_damq_at(owner, type, offset) ((struct sim_##type *)&(owner)->block[offset])

static __always_inline struct sim_tail *sim_tail(const struct sim_column *column, u32 number)
{
	return &column->tails[number & column->tail_mask];
}

/* When the next tail leaves @column, or SIM_NEVER. */
static __always_inline u32 sim_tail_due(const struct sim_column *column)
{
	return column->tails_ended == column->tails_begun ?
	       SIM_NEVER : sim_tail(column, column->tails_ended)->due;
}

bool omega_sim_damq_cycle(struct sim *sim, struct sim_net *net);

#endif /* OMEGA_SIM_DAMQ_H */
