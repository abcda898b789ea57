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

static u32 switch_bytes(const struct sim_column *column)
{
	return column->inputs + column->stage.size * column->input_bytes;
}

static void layout(struct sim *sim, struct sim_net *net, struct sim_arena *arena)
{
	const u32 lines = sim->lines, planes = sim->planes > 1 ? sim->planes : 0;
	u64 bytes = (1 + capacity(sim)) * sizeof(struct sim_node);
	struct sim_damq *damq = net->state;

	for (u32 stage = 0; stage < net->geo.stages; stage++) {
		struct sim_column *column = &damq->columns[stage];
		const u32 switches = lines >> net->geo.digit_bits[stage];
		const bool shared = planes && stage == net->geo.stages - 1;
		const bool tails = sim->options.length > 1 || shared;

		column->stage = omega_exchange(&net->geo, stage, 0);
		column->words = DIV_ROUND_UP(column->stage.size, SIM_WANTS_PER_WORD);
		column->inputs = sizeof(struct sim_switch) +
				 (tails ? 2 : 1) * column->words * sizeof(u64);
		column->input_bytes = sizeof(struct sim_input) +
				      column->stage.size * sizeof(struct sim_lineup);
		column->switches = bytes;
		bytes += (u64)switches * switch_bytes(column);
		column->tail_mask = BIT(fls(lines - 1)) - 1;
		sim_arena_array(arena, column->tails, tails ? column->tail_mask + 1 : 0);
		sim_agenda_layout(&column->agenda, arena, switches);
	}
	sim_arena_array(arena, damq->block, bytes);
	sim_arena_array(arena, damq->entries, sim_ports(sim));
	/* These two are written one past their ends. */
	sim_arena_array(arena, damq->choosers, lines + 1);
	sim_arena_array(arena, damq->relieved, lines + 1);
	sim_arena_array(arena, damq->arrivals, sim_ports(sim));
	sim_arena_array(arena, damq->by_plane, planes ? lines / 2 : 0);
	sim_arena_array(arena, damq->plane_ends, planes);
}

/* The switch of @column that output @line leaves. */
static u32 switch_before(const struct sim_column *column, u32 line)
{
	return column->switches + (line >> column->stage.digit_bits) * switch_bytes(column);
}

/* The line that leaves output 0 of the switch of @stage that @line feeds. */
static u32 first_output(const struct sim *sim, u32 stage, u32 line)
{
	const struct omega_exchange wiring = omega_exchange(sim_geo(sim), stage, 0);

	return omega_exchange_plane(&wiring, line) + omega_exchange_first_output(&wiring, line);
}

/* The input of @stage that @line feeds. */
static u32 input_on(const struct sim *sim, u32 stage, u32 line)
{
	const struct sim_damq *damq = sim->forward.state;
	const struct sim_column *column = &damq->columns[stage];

	return switch_before(column, first_output(sim, stage, line)) + column->inputs +
	       omega_exchange_input(&column->stage, line) * column->input_bytes;
}

static void wire(const struct sim *sim, struct sim_damq *damq, u32 stage, u32 line)
{
	const u32 offset = input_on(sim, stage, line), outputs = first_output(sim, stage, line);
	const struct sim_column *column = &damq->columns[stage];
	struct sim_input *input = sim_damq_at(damq, input, offset);
	const bool last = column == damq->last;

	input->line = line;
	input->own = switch_before(column, outputs);
	input->room = sim->options.buffer;
	input->number = omega_exchange_input(&column->stage, line);
	if (stage) {
		input->feeder = switch_before(column - 1, line);
		input->feeder_output = line & column[-1].stage.outputs;
	}
	*sim_damq_at(damq, switch, input->own) = (struct sim_switch) {
		.keeper = last ? switch_before(column, outputs & (sim_ports(sim) - 1)) : input->own,
		.plane = sim_plane(sim, line),
		.asleep = true,
	};

	for (u32 output = 0; output < column->stage.size; output++) {
		struct sim_lineup *queue = &input->queues[output];

		queue->end = (u8 *)queue - damq->block;
		queue->beyond = last ? outputs + output :
				       input_on(sim, stage + 1, outputs + output);
	}
}

static void init(struct sim *sim, struct sim_net *net)
{
	struct sim_damq *damq = net->state;

	damq->last = &damq->columns[net->geo.stages - 1];
	for (u32 port = 0; port < sim_ports(sim) && !sim_spend(sim, 1); port++)
		damq->entries[port] = input_on(sim, 0, sim_entry_line(sim, port));
	for (u32 stage = 0; stage < net->geo.stages; stage++) {
		struct sim_column *column = &damq->columns[stage];

		column->level = &net->levels[stage];
		for (u32 line = 0; line < sim->lines && !sim_spend(sim, column->stage.size); line++)
			wire(sim, damq, stage, line);
	}
}

static u32 next_event(const struct sim *sim, const struct sim_net *net)
{
	const struct sim_damq *damq = net->state;
	u32 next = SIM_NEVER;

	for (const struct sim_column *column = damq->columns; column <= damq->last; column++)
		next = min(next, sim_tail_due(column));
	return next;
}

static u32 slots_used(const struct sim *sim, const struct sim_net *net, u32 level, u32 line)
{
	const struct sim_damq *damq = net->state;

	return sim->options.buffer - sim_damq_at(damq, input, input_on(sim, level, line))->room;
}

/* A packet whose tail still has a slot here counts where its head is. */
static u64 count(const struct sim *sim, const struct sim_net *net, u32 level)
{
	const struct sim_damq *damq = net->state;
	u64 slots = 0;

	if (level == net->geo.stages)
		return 0;
	for (u32 line = 0; line < sim->lines; line++)
		slots += slots_used(sim, net, level, line);
	return slots - (damq->columns[level].tails_begun - damq->columns[level].tails_ended);
}

static void rewind_tails(struct sim *sim, struct sim_net *net, u32 cycles)
{
	const struct sim_damq *damq = net->state;

	for (const struct sim_column *column = damq->columns; column <= damq->last; column++)
		for (u32 i = column->tails_ended; i != column->tails_begun; i++)
			sim_rewind(&sim_tail(column, i)->due, cycles);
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
