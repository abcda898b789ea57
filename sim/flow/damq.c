// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * One cycle of a network with DAMQ buffers. Read it from the end: in cycle(), the sources
 * inject(), and at each stage the switches choose() packets and move() them.
 *
 * A stage chooses before the packets of this cycle reach it, so a packet crosses one stage
 * a cycle. The credit delay is whether it also chooses before the next stage frees slots.
 */
#include <linux/string.h>

#include "sim/flow/damq.h"

/**
 * struct sweep - what the loops need of a network, copied so that it can live in registers
 * @sim: the run
 * @damq: its state
 * @pool: the run's packets
 * @arrived: as in @damq
 * @extras: likewise. Each loop is compiled with and without, and then @length is 1.
 * @length: of a packet
 * @buffer: slots of an input
 * @cycle: the low bits of the owner's
 */
struct sweep {
	struct sim *sim;
	struct sim_damq *damq;
	struct sim_packet *pool;
	u32 *arrived;
	bool extras;
	u32 length;
	u32 buffer;
	u32 cycle;
};

static __always_inline struct sweep sweep_of(struct sim *sim, bool extras)
{
	struct sim_damq *damq = sim->forward.state;

	return (struct sweep) {
		sim, damq, sim->pool, damq->arrived, extras, extras ? sim->options.length : 1,
		sim->options.buffer, sim_cycle(sim)
	};
}

/* The switch of @column that has input, or output line, @number. */
static __always_inline u32 row_of(const struct sim_column *column, u32 number)
{
	return number >> column->stage.digit_bits;
}

static __always_inline struct sim_switch *switch_of(const struct sim_column *column, u32 number)
{
	return &column->switches[row_of(column, number)];
}

/* Its bit in that switch, if @condition holds. */
static __always_inline u32 bit_if(bool condition, const struct sim_column *column, u32 number)
{
	return (u32)condition << (number & column->stage.outputs);
}

static __always_inline struct sim_fifo *queues_of(const struct sim_column *column, u32 input)
{
	return &column->queues[input << column->stage.digit_bits];
}

static __always_inline void wake(struct sim_column *column, u32 row, bool needed)
{
	sim_agenda_wake(&column->agenda, row, &column->switches[row].awake, needed);
}

/* Puts packet @id in the pool that @line feeds. Returns whether that is now full. */
static __always_inline bool enqueue(const struct sweep *sweep, struct sim_column *column, u32 line,
				    u32 id)
{
	const u32 number = sim_shuffle(&column->stage, line);
	const u32 output = omega_exchange_to_output(&column->stage, sweep->pool[id].tag);
	struct sim_fifo *queue = &queues_of(column, number)[output];
	struct sim_input *input = &column->inputs[number];

	sweep->pool[id].next = 0;
	sweep->arrived[id] = sweep->cycle;
	sim_fifo_push(queue, &sweep->pool[queue->tail].next, id);
	input->wants |= BIT(output);
	switch_of(column, number)->holding |= bit_if(true, column, number);
	wake(column, row_of(column, number), true);
	if (sweep->extras && column->level->links) {
		column->level->links[line].packets++;
		column->level->links[line].occupancy -= sweep->sim->now;
	}
	return ++input->used == sweep->buffer;
}

static __always_inline u32 dequeue(const struct sweep *sweep, const struct sim_column *column,
				   struct sim_choice choice)
{
	struct sim_fifo *queue = &queues_of(column, choice.input)[choice.line & column->stage.outputs];
	struct sim_input *input = &column->inputs[choice.input];
	const u32 id = queue->head, next = sweep->pool[id].next;
	const u32 wants = input->wants ^ bit_if(!next, column, choice.line);

	sim_fifo_pop(queue, next);
	input->wants = wants;
	switch_of(column, choice.input)->holding ^= bit_if(!wants, column, choice.input);
	return id;
}

/* A source whose pool is full stays out of the calendar until a slot is freed. */
static __always_inline void recall_source(struct sim *sim, u32 line)
{
	const u32 port = sim_entry_port(sim, line);
	const u32 credit = sim->now + !sim_has(sim, OMEGA_SIM_INSTANT_CREDIT);

	sim_source_schedule(&sim->forward, port, max(sim->forward.sources[port].due, credit));
}

/* A tail leaves @column, and frees its slot, its input and its output. @before may be NULL. */
static __always_inline void tail_leaves(const struct sweep *sweep, struct sim_column *before,
					struct sim_column *column, struct sim_choice choice)
{
	const u32 row = row_of(column, choice.input);
	struct sim_input *input = &column->inputs[choice.input];
	const bool was_full = input->used-- == sweep->buffer;
	const u32 line = input->line;

	if (sweep->extras) {
		column->switches[row].sending &= ~bit_if(true, column, choice.input);
		column->switches[row & column->shared].busy &= ~bit_if(true, column, choice.line);
		if (column->level->links)
			column->level->links[line].occupancy += sweep->sim->now;
	}
	wake(column, row, column->switches[row].holding);

	if (before) {
		switch_of(before, line)->full &= ~bit_if(true, before, line);
		wake(before, row_of(before, line), was_full);
	} else if (was_full) {
		recall_source(sweep->sim, line);
	}
}

/* Moves the packets that @column has chosen. Returns how many tails left it. */
static __always_inline u32 move_packets(const struct sweep *sweep, struct sim_column *before,
					struct sim_column *column, struct sim_column *after)
{
	struct sim *sim = sweep->sim;
	const u32 due = sim->now + sweep->length - 1, ended = column->tails_ended;
	struct sim_damq *damq = sweep->damq;

	for (u32 i = 0; i < column->chosen; i++) {
		const struct sim_choice choice = column->choices[i];
		const u32 id = dequeue(sweep, column, choice);

		if (after)
			switch_of(column, choice.line)->full |=
				bit_if(enqueue(sweep, after, choice.line, id), column, choice.line);
		else
			damq->arrivals[i] = id;
		if (!after && sweep->extras && column->level[1].links)
			column->level[1].links[choice.line].packets++;

		if (sweep->length == 1)
			tail_leaves(sweep, before, column, choice);
		else
			*sim_tail(damq, column, column->tails_begun++) =
				(struct sim_tail) { choice, due };
	}
	if (!after && column->chosen)
		omega_sim_deliver(sim, &sim->forward, damq->arrivals, column->chosen, due);
	if (sweep->length == 1)
		return column->chosen;

	while (sim_tail_due(damq, column) == sim->now)
		tail_leaves(sweep, before, column,
			    sim_tail(damq, column, column->tails_ended++)->choice);
	return column->tails_ended - ended;
}

/* Returns whether a head or a tail moved. */
static __always_inline bool move(const struct sweep *sweep, struct sim_column *column)
{
	struct sim_column *before = column != sweep->damq->columns ? column - 1 : NULL;
	struct sim_column *after = column != sweep->damq->last ? column + 1 : NULL;
	const u32 heads = column->chosen, tails = move_packets(sweep, before, column, after);
	struct sim *sim = sweep->sim;

	column->level[1].packets += heads;
	column->level[1].occupancy -= (u64)heads * sim->now;
	column->level->occupancy += (u64)tails * sim->now;
	sim_spend(sim, 2 * max(heads, tails));
	return heads || tails;
}

/* Of outputs @a and @b, the one whose queue has the older first packet. */
static __always_inline u32 older(const struct sweep *sweep, const struct sim_fifo *queues, u32 a,
				 u32 b)
{
	return sim_select(sweep->cycle - sweep->arrived[queues[a].head] >
			  sweep->cycle - sweep->arrived[queues[b].head], a, b);
}

/* The same for any set of @outputs. There are seldom more than two, which take no branch. */
static __always_inline u32 oldest(const struct sweep *sweep, const struct sim_fifo *queues,
				  u32 outputs)
{
	u32 best = older(sweep, queues, __ffs(outputs), __fls(outputs));

	for (outputs &= outputs - 1; unlikely(outputs & (outputs - 1)); outputs &= outputs - 1)
		best = older(sweep, queues, best, __ffs(outputs));
	return best;
}

/* The inputs of switch @row choose in turn. Returns the new end of the choices. */
static __always_inline struct sim_choice *take_turns(const struct sweep *sweep,
						     const struct sim_column *column, u32 row,
						     struct sim_choice *choice)
{
	struct sim_switch *own = &column->switches[row];
	struct sim_switch *shared = &column->switches[row & column->shared];
	const u32 first = row << column->stage.digit_bits, turn = sweep->cycle & column->stage.outputs;
	const u32 idle = own->holding & ~(sweep->extras ? own->sending : 0);
	u32 taken = own->full | (sweep->extras ? shared->busy : 0);

	own->awake = false;
	for (u32 inputs = ror32(idle, turn); inputs; inputs &= inputs - 1) {
		const u32 input = first + (__ffs(inputs) + turn) % 32;
		const u32 outputs = column->inputs[input].wants & ~taken;
		u32 output;

		if (!outputs)
			continue;
		output = oldest(sweep, queues_of(column, input), outputs);
		taken |= BIT(output);
		*choice++ = (struct sim_choice) { input, first + output };
		if (sweep->extras) {
			own->sending |= bit_if(true, column, input);
			shared->busy |= BIT(output);
		}
	}
	return choice;
}

/* The turn of the plane that switch @row of the last stage is in, if plane @first has turn 0. */
static u32 plane_turn(const struct sim *sim, const struct sim_column *last, u32 first, u32 row)
{
	const u32 plane = sim_plane(sim, row << last->stage.digit_bits);

	return plane - first + sim_select(plane < first, sim->planes, 0);
}

/*
 * The planes share the destinations, and so they too take turns to choose first. They move
 * on once each input has been first. Sorts the last stage's agenda by that, by counting.
 */
static const u32 *sort_planes(struct sim *sim, struct sim_damq *damq)
{
	const struct sim_column *last = damq->last;
	u32 *starts = damq->starts;
	u64 first;

	div64_u64_rem(sim_cycle(sim) >> last->stage.digit_bits, sim->planes, &first);
	memset(starts, 0, sim->planes * sizeof(*starts));
	for (const u32 *row = last->agenda.first; row != last->agenda.end; row++)
		starts[plane_turn(sim, last, first, *row)]++;
	for (u32 turn = 1; turn < sim->planes; turn++)
		starts[turn] += starts[turn - 1];
	for (const u32 *row = last->agenda.first; row != last->agenda.end; row++)
		damq->in_turn[--starts[plane_turn(sim, last, first, *row)]] = *row;
	sim->work += sim->planes / 8;
	return damq->in_turn;
}

/*
 * The switches of @column that are awake choose, and go to sleep. Those that share their
 * outputs cannot know when another plane frees one, and stay awake while they hold a packet.
 */
static __always_inline void choose(const struct sweep *sweep, struct sim_column *column)
{
	const u32 awake = column->agenda.end - column->agenda.first;
	const bool shares = sweep->extras && awake && sweep->sim->planes > 1 &&
			    column == sweep->damq->last;
	const u32 *rows = shares ? sort_planes(sweep->sim, sweep->damq) : column->agenda.first;
	const struct sim_column copy = *column;
	struct sim_choice *choice = copy.choices;

	for (u32 i = 0; i < awake; i++)
		choice = take_turns(sweep, &copy, rows[i], choice);
	column->chosen = choice - copy.choices;
	column->agenda.end = column->agenda.first;
	for (u32 i = 0; shares && i < awake; i++)
		wake(column, rows[i], column->switches[rows[i]].holding);
	sweep->sim->work += shares ? awake : 0;
}

/* The sources that are due send a packet each. Returns whether there were any. */
static __always_inline bool inject(const struct sweep *sweep)
{
	struct sim_column *column = sweep->damq->columns;
	struct sim *sim = sweep->sim;
	struct sim_net *net = &sim->forward;
	const u32 now = sim->now, link_free = now + sweep->length;
	u32 cursor = sim_calendar_open(net, now), port, sent = 0;
	const bool any = cursor;

	while (sim_calendar_next(sim, net, now, &cursor, &port)) {
		const u32 id = sim_source_take(sim, port);

		if (unlikely(!id))
			continue;
		sent++;
		if (enqueue(sweep, column, sweep->extras ? sim_entry_line(sim, port) : port, id))
			net->sources[port].due = link_free;
		else
			sim_source_schedule(net, port, link_free);
	}
	column->level->occupancy -= (u64)sent * now;
	sim->work += sent;
	return any;
}

static __always_inline bool cycle(struct sim *sim, const bool extras)
{
	const struct sweep sweep = sweep_of(sim, extras);
	struct sim_column *const first = sweep.damq->columns, *const last = sweep.damq->last;
	bool moved = false;

	if (sim_has(sim, OMEGA_SIM_INSTANT_CREDIT)) {
		for (struct sim_column *column = last + 1; column-- != first;) {
			choose(&sweep, column);
			moved |= move(&sweep, column);
		}
		return inject(&sweep) || moved;
	}

	choose(&sweep, first);
	moved = inject(&sweep);
	for (struct sim_column *column = first; column <= last; column++) {
		if (column != last)
			choose(&sweep, column + 1);
		moved |= move(&sweep, column);
	}
	return moved;
}

bool omega_sim_damq_cycle(struct sim *sim, struct sim_net *net)
{
	const struct sim_damq *damq = net->state;

	return damq->extras ? cycle(sim, true) : cycle(sim, false);
}
