/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What the loops of the buffered network hold while they run.
 *
 * Each loop is written once, and compiled for each &enum sim_loops. For what a copy
 * need not do, sweep_of() and open_rank() fill in constants, and the compiler leaves
 * out all that depends on them.
 */
#ifndef OMEGA_SIM_SWEEP_H
#define OMEGA_SIM_SWEEP_H

#include "sim/flow/queues.h"

/**
 * struct sweep - what the loops need of a network
 * @sim: the run
 * @net: the network, or its mirror
 * @buffered: its state
 * @extras: the loops are not the short ones, in which all that follows is constant
 * @length: of a packet
 * @output_queues: the option
 * @planes: there are several
 * @to_modules: its last queues are the slots of memory modules
 * @from_modules: its sources are memory modules
 */
struct sweep {
	struct sim *sim;
	struct sim_net *net;
	struct sim_buffered *buffered;
	bool extras;
	u32 length;
	bool output_queues;
	bool planes;
	bool to_modules;
	bool from_modules;
};

static __always_inline struct sweep sweep_of(struct sim *sim, struct sim_net *net,
					     const enum sim_loops loops)
{
	if (loops == SIM_SHORT)
		return (struct sweep) { sim, &sim->forward, (void *)sim->flow_states, .length = 1 };
	return (struct sweep) {
		sim, net, net->state, true,
		.length = sim->options.length,
		.output_queues = sim_has(sim, OMEGA_SIM_OUTPUT_QUEUES),
		.planes = loops == SIM_PLANES,
		.to_modules = loops == SIM_EXTRAS && net == &sim->forward &&
			      sim_has(sim, OMEGA_SIM_MEMORY),
		.from_modules = net == &sim->mirror,
	};
}

/**
 * struct open_rank - a rank that a loop is changing, copied so that it can live in registers
 * @sweep: what it is part of
 * @rank: where close_rank() puts it back
 * @lists: the network's
 * @ready: end of its ready list
 * @heads: end of its list of new first packets
 * @full: the state of a full queue that nobody wants
 * @flags: those that a queue's state can have
 * @links: NULL, or its counters
 * @combiners: NULL, or its combiners
 */
struct open_rank {
	const struct sweep *sweep;
	struct sim_rank *rank;
	struct sim_queue **lists;
	unsigned long ready;
	unsigned long heads;
	u32 full;
	u32 flags;
	struct omega_sim_link *links;
	struct sim_combiner *combiners;
};

static __always_inline struct open_rank open_rank(const struct sweep *sweep, struct sim_rank *rank)
{
	return (struct open_rank) {
		sweep, rank, sweep->buffered->lists, rank->ready_end, rank->heads_end,
		.full = rank->capacity * SIM_SLOT,
		.flags = sweep->extras ? SIM_FLAGS : 0,
		.links = sweep->extras ? rank->level->links : NULL,
		.combiners = sweep->extras ? rank->level->combiners : NULL,
	};
}

static __always_inline void close_rank(const struct open_rank *open)
{
	open->rank->ready_end = open->ready;
	open->rank->heads_end = open->heads;
}

static __always_inline u32 line_of(const struct open_rank *at, const struct sim_queue *queue)
{
	const struct sweep *sweep = at->sweep;
	const u32 place = queue - at->rank->queues;

	if (sweep->planes)
		return sim_queue_line(sweep->sim, sweep->buffered->plane_bits, place);
	return place;
}

static __always_inline struct sim_queue *queue_on(const struct open_rank *at, u32 line)
{
	const struct sweep *sweep = at->sweep;

	if (sweep->planes)
		line = sim_queue_place(sweep->sim, sweep->buffered->plane_bits, line);
	return &at->rank->queues[line];
}

/* Puts a packet in a queue that has room, unless it combines. Returns the state to store. */
static __always_inline u32 enqueue(struct sim *sim, struct sim_packet *pool, struct open_rank *to,
				   struct sim_queue *queue, u32 id)
{
	const u32 state = queue->state, used = state & ~to->flags;
	const u32 unlisted = state & to->flags & SIM_LEAVING ? SIM_SLOT : 0;

	if (to->combiners && sim_class(&pool[id]) == SIM_HOT &&
	    omega_sim_combine_enter(sim, to->rank->index, line_of(to, queue), id)) {
		to->rank->level->occupancy += sim->now;
		return state;
	}
	if (to->links)
		to->links[line_of(to, queue)].occupancy -= sim->now;

	sim_queue_append(queue, pool, id, used - unlisted < SIM_SLOT);
	sim_list_if_less(to->lists, &to->heads, queue, used, SIM_SLOT);
	return state + SIM_SLOT;
}

/* Lists the output that feeds @queue if the lack of this slot was all that held it up. */
static __always_inline u32 free_slot(struct open_rank *at, struct sim_queue *queue)
{
	const u32 state = queue->state & ~(at->flags & SIM_LEAVING);

	queue->state = state - SIM_SLOT;
	sim_list_if_less(at->lists, &at->ready, queue, at->full,
			 state & at->flags & SIM_BUSY ? 0 : state);
	return state - SIM_SLOT;
}

#endif /* OMEGA_SIM_SWEEP_H */
