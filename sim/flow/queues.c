// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The buffered flow control, but for its cycle: where the queues are, and what is
 * in them.
 *
 * Every level has a queue on each line. With input queues, levels 0 to
 * stages - 1 are the switches' own. With output queues, levels 1 to stages are,
 * and level 0 holds the one packet that each source is offering. The last level
 * is the destinations: it keeps no packets, and runs out of room only where it
 * stands for a memory module's slots, which it does if there is one plane.
 */
#include "sim/flow/queues.h"

static u32 idle_latency(const struct sim *sim)
{
	return sim_geo(sim)->stages + sim->options.length - 1;
}

static u64 capacity(const struct sim *sim)
{
	return (u64)sim->lines * sim_geo(sim)->stages * sim->options.buffer + sim_ports(sim);
}

/* Of queues in a rank: the planes are rounded up to a power of two. */
static u32 places(const struct sim *sim, const struct sim_buffered *buffered)
{
	return sim_ports(sim) << buffered->plane_bits;
}

static void layout(struct sim *sim, struct sim_net *net, struct sim_arena *arena)
{
	struct sim_buffered *buffered = net->state;
	const u32 lines = sim->lines;
	u64 entries = 0;

	buffered->plane_bits = fls(sim->planes - 1);
	for (u32 index = 0; index <= sim_last_level(sim); index++) {
		struct sim_rank *rank = &buffered->ranks[index];

		/* Each list is written one past its end. */
		rank->ready = entries;
		rank->heads = entries + lines + 1;
		entries += 2 * (lines + 1);

		sim_arena_array(arena, rank->queues, places(sim, buffered));
		rank->transfer_mask = places(sim, buffered) - 1;
		if (index && sim->options.length > 1)
			sim_arena_array(arena, rank->transfers, rank->transfer_mask + 1);
	}
	sim_arena_array(arena, buffered->lists, entries);
	sim_arena_array(arena, buffered->hops, lines);
	sim_arena_array(arena, buffered->arrivals, sim_ports(sim));
	if (sim->planes > 1 && net == &sim->forward)
		sim_arena_array(arena, buffered->passed_over, lines + 1);
	if (sim->planes > 1 && net == &sim->mirror)
		sim_arena_array(arena, buffered->stalled_on, sim_ports(sim));
}

static void wire(struct sim *sim, const struct sim_net *net, struct sim_rank *rank)
{
	const struct sim_buffered *buffered = net->state;

	rank->stage = omega_exchange(&net->geo, rank->index,
				     SIM_QUEUE_SHIFT + buffered->plane_bits);
	for (u32 place = 0; place < places(sim, buffered); place++)
		rank->queues[place].bit =
			BIT(omega_exchange_input(&rank->stage, place << SIM_QUEUE_SHIFT));
	sim_spend(sim, sim->lines);
}

static void init(struct sim *sim, struct sim_net *net)
{
	struct sim_buffered *buffered = net->state;

	buffered->last = &buffered->ranks[sim_last_level(sim)];
	if (sim->planes > 1)
		buffered->loops = SIM_PLANES;
	else if (sim->options.length > 1 || sim->options.links.count ||
		 sim_has(sim, OMEGA_SIM_OUTPUT_QUEUES | OMEGA_SIM_MEMORY))
		buffered->loops = SIM_EXTRAS;

	/* A source always wants to hear that its full queue has room. */
	for (u32 place = 0; place < places(sim, buffered); place++)
		buffered->ranks->queues[place].state = 1;

	for (u32 index = 0; index <= sim_last_level(sim) && !sim->err; index++) {
		struct sim_rank *rank = &buffered->ranks[index];

		rank->index = index;
		rank->level = &net->levels[index];
		rank->ready_end = rank->ready;
		rank->heads_end = rank->heads;
		rank->capacity = sim_has_queues(sim, index) ? sim->options.buffer :
				 index ? SIM_MODULE_SLOTS : 1;
		if (rank != buffered->last)
			wire(sim, net, rank);
	}
}

static u32 next_event(const struct sim *sim, const struct sim_net *net)
{
	const struct sim_buffered *buffered = net->state;
	u32 next = SIM_NEVER;

	for (const struct sim_rank *rank = buffered->ranks; rank <= buffered->last; rank++)
		next = min(next, sim_next_tail(rank));
	return next;
}

static const struct sim_queue *queue_on(const struct sim *sim, const struct sim_net *net, u32 level,
					u32 line)
{
	const struct sim_buffered *buffered = net->state;

	return &buffered->ranks[level].queues[sim_queue_place(sim, buffered->plane_bits, line)];
}

static u32 slots_used(const struct sim *sim, const struct sim_net *net, u32 level, u32 line)
{
	return (queue_on(sim, net, level, line)->state & ~SIM_FLAGS) / SIM_SLOT;
}

static u64 count(const struct sim *sim, const struct sim_net *net, u32 level)
{
	const u32 lines = level == sim_last_level(sim) ? 0 : sim->lines;
	u64 packets = 0;

	for (u32 line = 0; line < lines; line++)
		packets += slots_used(sim, net, level, line) -
			   !!(queue_on(sim, net, level, line)->state & SIM_LEAVING);
	return packets;
}

static void rewind_tails(struct sim *sim, struct sim_net *net, u32 cycles)
{
	struct sim_buffered *buffered = net->state;

	for (struct sim_rank *rank = buffered->ranks; rank <= buffered->last; rank++)
		for (u32 i = rank->transfers_ended; i != rank->transfers_begun; i++)
			sim_rewind(&sim_transfer(rank, i)->due, cycles);
}

const struct sim_flow omega_sim_buffered = {
	.state_size = sizeof(struct sim_buffered),
	.idle_latency = idle_latency,
	.capacity = capacity,
	.layout = layout,
	.init = init,
	.cycle = omega_sim_buffered_cycle,
	.next_event = next_event,
	.slots_used = slots_used,
	.count = count,
	.rewind = rewind_tails,
};
