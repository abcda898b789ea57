// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The DAMQ flow control, but for its cycle: where the pools are, and what is in them. */
#include "sim/flow/damq.h"

static u32 idle_latency(const struct sim *sim)
{
	return sim_geo(sim)->stages + sim->options.length - 1;
}

static u64 capacity(const struct sim *sim)
{
	return (u64)sim->lines * sim_geo(sim)->stages * sim->options.buffer;
}

static void layout(struct sim *sim, struct sim_net *net, struct sim_arena *arena)
{
	const u32 lines = sim->lines, planes = sim->planes > 1 ? sim->planes : 0;
	struct sim_damq *damq = net->state;

	damq->tail_mask = BIT(fls(lines - 1)) - 1;
	sim_arena_array(arena, damq->arrived, 1 + capacity(sim));
	sim_arena_array(arena, damq->arrivals, sim_ports(sim));
	sim_arena_array(arena, damq->in_turn, planes ? lines / 2 : 0);
	sim_arena_array(arena, damq->starts, planes);
	for (u32 stage = 0; stage < net->geo.stages; stage++) {
		struct sim_column *column = &damq->columns[stage];
		const u32 bits = net->geo.digit_bits[stage];

		sim_arena_array(arena, column->switches, lines >> bits);
		sim_arena_array(arena, column->inputs, lines);
		sim_arena_array(arena, column->queues, (u64)lines << bits);
		sim_arena_array(arena, column->choices, lines + 1);
		sim_arena_array(arena, column->tails,
				sim->options.length > 1 ? damq->tail_mask + 1 : 0);
		sim_agenda_layout(&column->agenda, arena, lines >> bits);
	}
}

static void init(struct sim *sim, struct sim_net *net)
{
	struct sim_damq *damq = net->state;

	damq->last = &damq->columns[net->geo.stages - 1];
	damq->extras = sim->options.length > 1 || sim->planes > 1 || sim->options.links.count;
	for (u32 stage = 0; stage < net->geo.stages && !sim_spend(sim, sim->lines); stage++) {
		struct sim_column *column = &damq->columns[stage];

		column->stage = omega_exchange(&net->geo, stage, 0);
		column->level = &net->levels[stage];
		column->shared = column == damq->last ? column->stage.stride - 1 : U32_MAX;
		for (u32 line = 0; line < sim->lines; line++)
			column->inputs[sim_shuffle(&column->stage, line)].line = line;
	}
}

static u32 next_event(const struct sim *sim, const struct sim_net *net)
{
	const struct sim_damq *damq = net->state;
	u32 next = SIM_NEVER;

	for (const struct sim_column *column = damq->columns; column <= damq->last; column++)
		next = min(next, sim_tail_due(damq, column));
	return next;
}

static u32 slots_used(const struct sim *sim, const struct sim_net *net, u32 level, u32 line)
{
	const struct sim_damq *damq = net->state;
	const struct sim_column *column = &damq->columns[level];

	return column->inputs[sim_shuffle(&column->stage, line)].used;
}

/* A packet whose tail still has a slot here counts where its head is. */
static u64 count(const struct sim *sim, const struct sim_net *net, u32 level)
{
	const struct sim_damq *damq = net->state;
	u64 slots = 0;

	if (level == net->geo.stages)
		return 0;
	for (u32 input = 0; input < sim->lines; input++)
		slots += damq->columns[level].inputs[input].used;
	return slots - (damq->columns[level].tails_begun - damq->columns[level].tails_ended);
}

static void rewind_tails(struct sim *sim, struct sim_net *net, u32 cycles)
{
	const struct sim_damq *damq = net->state;

	for (const struct sim_column *column = damq->columns; column <= damq->last; column++)
		for (u32 i = column->tails_ended; i != column->tails_begun; i++)
			sim_rewind(&sim_tail(damq, column, i)->due, cycles);
}

const struct sim_flow omega_sim_damq = {
	.state_size = sizeof(struct sim_damq),
	.idle_latency = idle_latency,
	.capacity = capacity,
	.layout = layout,
	.init = init,
	.cycle = omega_sim_damq_cycle,
	.next_event = next_event,
	.slots_used = slots_used,
	.count = count,
	.rewind = rewind_tails,
};
