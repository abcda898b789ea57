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
 * @block: as in @damq
 * @extras: likewise. Each loop is compiled with and without, and then @length is 1.
 * @length: of a packet
 * @buffer: slots of an input
 * @cycle: the low bits of the owner's
 */
struct sweep {
	struct sim *sim;
	struct sim_damq *damq;
	const struct sim_packet *pool;
	u8 *block;
	bool extras;
	u32 length;
	u16 buffer;
	u32 cycle;
};

static __always_inline struct sweep sweep_of(struct sim *sim, bool extras)
{
	struct sim_damq *damq = sim->forward.state;

	return (struct sweep) {
		sim, damq, sim->pool, damq->block, extras, extras ? sim->options.length : 1,
		sim->options.buffer, sim_cycle(sim)
	};
}

static __always_inline u32 offset_of(const struct sweep *sweep, const void *item)
{
	return (const u8 *)item - sweep->block;
}

static __always_inline struct sim_input *input_of(struct sim_lineup *queue)
{
	return (void *)queue - queue->back;
}

/* The counters of the link on @line of @level, or NULL. */
static __always_inline struct omega_sim_link *counters(const struct sweep *sweep,
						       const struct sim_level *level, u32 line)
{
	return sweep->extras && level->links ? &level->links[line] : NULL;
}

/* Puts packet @id in the pool of @input, of @column. Returns whether that is now full. */
static __always_inline bool enqueue(const struct sweep *sweep, struct sim_column *column,
				    struct sim_input *input, u32 id)
{
	struct sim_lineup *queue = (void *)input->queues +
				   omega_exchange_to_output(&column->stage, sweep->pool[id].tag);
	struct omega_sim_link *counts = counters(sweep, column->level, input->line);
	const u32 node = id * sizeof(struct sim_node), offset = input->own;
	struct sim_switch *own = sim_damq_at(sweep, switch, offset);

	sim_damq_at(sweep, node, node)->arrived = sweep->cycle;
	sim_damq_at(sweep, node, queue->end)->next = node;
	queue->end = node;
	input->wants |= queue->bit;
	own->holding |= input->bit;
	sim_agenda_wake(&column->agenda, offset, &own->asleep, true);
	if (counts) {
		counts->packets++;
		counts->occupancy -= sweep->sim->now;
	}
	return ++input->used == sweep->buffer;
}

/* Returns the first packet of the queue at @offset, which is of @input, of switch @own. */
static __always_inline u32 dequeue(const struct sweep *sweep, struct sim_switch *own,
				   struct sim_input *input, u32 offset)
{
	struct sim_lineup *queue = sim_damq_at(sweep, lineup, offset);
	const u32 node = queue->first, end = queue->end;
	const u16 wants = input->wants ^ sim_select(node == end, queue->bit, 0);

	queue->first = sim_damq_at(sweep, node, node)->next;
	queue->end = sim_select(node == end, offset, end);
	input->wants = wants;
	own->holding ^= sim_select(!wants, input->bit, 0);
	return node / sizeof(struct sim_node);
}

/*
 * The tail of a packet from @queue leaves @column, and frees its slot, its input and its
 * output. @before is the agenda of the stage before, unless there is none.
 */
static __always_inline void tail_leaves(const struct sweep *sweep, struct sim_agenda *before,
					struct sim_column *column, struct sim_switch *own,
					struct sim_input *input, const struct sim_lineup *queue)
{
	struct omega_sim_link *counts = counters(sweep, column->level, input->line);
	const bool was_full = input->used-- == sweep->buffer;

	if (sweep->extras) {
		own->sending &= ~input->bit;
		sim_damq_at(sweep, switch, own->keeper)->busy ^= queue->bit;
	}
	if (counts)
		counts->occupancy += sweep->sim->now;
	sim_agenda_wake(&column->agenda, input->own, &own->asleep, own->holding);

	if (before) {
		const u32 offset = input->feeder;
		struct sim_switch *feeder = sim_damq_at(sweep, switch, offset);

		feeder->full &= ~input->feeder_bit;
		sim_agenda_wake(before, offset, &feeder->asleep, was_full);
	} else if (was_full) {
		sim_recall_source(sweep->sim, input->line);
	}
}

/* Moves the packets that @column has chosen to the stage @after, or to the destinations. */
static __always_inline void move_heads(const struct sweep *sweep, struct sim_agenda *before,
				       struct sim_column *column, struct sim_column *after)
{
	const u32 *const end = column->choices + column->chosen;
	const u32 due = sweep->sim->now + sweep->length - 1;
	u32 *arrival = sweep->damq->arrivals;

	for (const u32 *choice = column->choices; choice != end; choice++) {
		struct sim_lineup *queue = sim_damq_at(sweep, lineup, *choice);
		struct sim_input *input = input_of(queue);
		struct sim_switch *own = sim_damq_at(sweep, switch, input->own);
		const u32 id = dequeue(sweep, own, input, *choice);

		if (after) {
			struct sim_input *beyond = sim_damq_at(sweep, input, queue->beyond);

			own->full |= sim_select(enqueue(sweep, after, beyond, id), queue->bit, 0);
		} else {
			struct omega_sim_link *counts = counters(sweep, column->level + 1,
								 queue->beyond);

			*arrival++ = id;
			if (counts)
				counts->packets++;
		}

		if (sweep->length == 1)
			tail_leaves(sweep, before, column, own, input, queue);
		else
			*sim_tail(sweep->damq, column, column->tails_begun++) =
				(struct sim_tail) { due, *choice };
	}
	if (!after && column->chosen)
		omega_sim_deliver(sweep->sim, &sweep->sim->forward, sweep->damq->arrivals,
				  column->chosen, due);
}

/* The tails of long packets that are due leave @column. Returns how many. */
static __always_inline u32 move_tails(const struct sweep *sweep, struct sim_agenda *before,
				      struct sim_column *column)
{
	u32 tails;

	for (tails = 0; sim_tail_due(sweep->damq, column) == sweep->sim->now; tails++) {
		const struct sim_tail *tail = sim_tail(sweep->damq, column, column->tails_ended++);
		struct sim_lineup *queue = sim_damq_at(sweep, lineup, tail->queue);
		struct sim_input *input = input_of(queue);

		tail_leaves(sweep, before, column, sim_damq_at(sweep, switch, input->own), input,
			    queue);
	}
	return tails;
}

/* move() for a @column that may be the @first or the @last. It works on copies, for registers. */
static __always_inline bool move_at(const struct sweep *sweep, struct sim_column *column,
				    const bool first, const bool last)
{
	struct sim_column own = *column, after = column[!last];
	struct sim_agenda before = column[-!first].agenda;
	struct sim *sim = sweep->sim;
	u32 tails = own.chosen;

	move_heads(sweep, first ? NULL : &before, &own, last ? NULL : &after);
	if (sweep->length > 1) {
		tails = move_tails(sweep, first ? NULL : &before, &own);
		column->tails_begun = own.tails_begun;
		column->tails_ended = own.tails_ended;
	}
	column->agenda.end = own.agenda.end;
	if (!first)
		column[-1].agenda.end = before.end;
	if (!last)
		column[1].agenda.end = after.agenda.end;

	own.level[1].packets += own.chosen;
	own.level[1].occupancy -= (u64)own.chosen * sim->now;
	own.level->occupancy += (u64)tails * sim->now;
	sim_spend(sim, own.chosen + tails);
	return own.chosen || tails;
}

/* Returns whether a head or a tail moved. */
static __always_inline bool move(const struct sweep *sweep, struct sim_column *column)
{
	const bool first = column == sweep->damq->columns;

	if (column == sweep->damq->last)
		return move_at(sweep, column, first, true);
	return first ? move_at(sweep, column, true, false) : move_at(sweep, column, false, false);
}

static __always_inline u32 age(const struct sweep *sweep, const struct sim_input *input, u32 output)
{
	return sweep->cycle - sim_damq_at(sweep, node, input->queues[output].first)->arrived;
}

/* Of outputs @a and @b, the one whose queue has the older first packet. */
static __always_inline u32 older(const struct sweep *sweep, const struct sim_input *input, u32 a,
				 u32 b)
{
	return sim_select(age(sweep, input, a) > age(sweep, input, b), a, b);
}

/*
 * The same for any set of @outputs. There are seldom more than two, which take no branch.
 * If there is none, the answer is output 0.
 */
static __always_inline u32 oldest(const struct sweep *sweep, const struct sim_input *input,
				  u32 outputs)
{
	const u32 some = outputs | !outputs;
	u32 best = older(sweep, input, __ffs(some), __fls(some));

	for (outputs &= outputs - 1; unlikely(outputs & (outputs - 1)); outputs &= outputs - 1)
		best = older(sweep, input, best, __ffs(outputs));
	return best;
}

/**
 * struct turns - how far the switches of a stage have got with choosing
 * @first: the input that comes first in this cycle
 * @input_bytes: as in their column
 * @choice: the end of their choices
 */
struct turns {
	u32 first;
	u32 input_bytes;
	u32 *choice;
};

/*
 * The next of the @waiting inputs of switch @own chooses among the @open outputs. Returns
 * whether others have yet to.
 */
static __always_inline bool take_turn(const struct sweep *sweep, struct turns *turns,
				      struct sim_switch *own, u32 waiting, u32 open)
{
	const u32 number = (__ffs(waiting) + turns->first) % 32;
	const struct sim_input *input = (void *)(own + 1) + number * turns->input_bytes;
	const u32 outputs = input->wants & open;
	const struct sim_lineup *queue = &input->queues[oldest(sweep, input, outputs)];
	const u32 taken = queue->bit & outputs;

	*turns->choice = offset_of(sweep, queue);
	turns->choice += !!outputs;
	if (sweep->extras) {
		own->sending |= sim_select(outputs, input->bit, 0);
		sim_damq_at(sweep, switch, own->keeper)->busy |= taken;
	}
	own->open = open ^ taken;
	own->waiting = waiting & (waiting - 1);
	return waiting & (waiting - 1);
}

/* The same for the first input of @own that can send, after which @own is asleep. */
static __always_inline bool take_first_turn(const struct sweep *sweep, struct turns *turns,
					    struct sim_switch *own)
{
	const u32 idle = own->holding & ~(sweep->extras ? own->sending : 0);
	const u32 busy = sweep->extras ? sim_damq_at(sweep, switch, own->keeper)->busy : 0;

	own->asleep = true;
	return idle && take_turn(sweep, turns, own, ror32(idle, turns->first), ~(own->full | busy));
}

/*
 * One input of every switch on @agenda chooses, then the next of every switch, and so on.
 * A loop over the inputs of one switch would end by a coin toss.
 */
static __always_inline void take_rounds(const struct sweep *sweep, struct turns *turns,
					const struct sim_agenda agenda)
{
	u32 *end = agenda.first;

	for (const u32 *offset = agenda.first; offset != agenda.end; offset++) {
		*end = *offset;
		end += take_first_turn(sweep, turns, sim_damq_at(sweep, switch, *offset));
	}
	while (end != agenda.first) {
		const u32 *offset = agenda.first, *const last = end;

		for (end = agenda.first; offset != last; offset++) {
			struct sim_switch *own = sim_damq_at(sweep, switch, *offset);

			*end = *offset;
			end += take_turn(sweep, turns, own, own->waiting, own->open);
		}
	}
}

/*
 * The planes share the destinations, and so they too take turns to choose first. They move
 * on once each input has been first. Sorts the last stage's agenda by that, by counting,
 * and returns its length.
 */
static u32 sort_planes(struct sim *sim, struct sim_damq *damq)
{
	const struct sim_agenda *agenda = &damq->last->agenda;
	u32 *starts = damq->starts, sum = 0;
	u64 plane;

	div64_u64_rem(sim_cycle(sim) >> damq->last->stage.digit_bits, sim->planes, &plane);
	memset(starts, 0, sim->planes * sizeof(*starts));
	for (const u32 *offset = agenda->first; offset != agenda->end; offset++)
		starts[sim_damq_at(damq, switch, *offset)->plane]++;
	for (u32 left = sim->planes; left; left--) {
		sum += starts[plane];
		starts[plane] = sum;
		plane = plane + 1 < sim->planes ? plane + 1 : 0;
	}
	for (const u32 *offset = agenda->first; offset != agenda->end; offset++)
		damq->in_turn[--starts[sim_damq_at(damq, switch, *offset)->plane]] = *offset;
	sim->work += sum + sim->planes / 8;
	return sum;
}

/* A switch cannot know when another plane frees an output, so it stays awake while it holds any. */
static __always_inline void take_planes(const struct sweep *sweep, struct turns *turns,
					struct sim_agenda *agenda)
{
	const u32 awake = sort_planes(sweep->sim, sweep->damq);

	agenda->end = agenda->first;
	for (u32 i = 0; i < awake; i++) {
		const u32 offset = sweep->damq->in_turn[i];
		struct sim_switch *own = sim_damq_at(sweep, switch, offset);
		bool more = take_first_turn(sweep, turns, own);

		while (more)
			more = take_turn(sweep, turns, own, own->waiting, own->open);
		sim_agenda_wake(agenda, offset, &own->asleep, own->holding);
	}
}

/* The switches of @column that are awake choose, and go to sleep. */
static __always_inline void choose(const struct sweep *sweep, struct sim_column *column)
{
	struct turns turns = {
		sweep->cycle & (column->stage.size - 1), column->input_bytes, column->choices
	};

	if (sweep->extras && sweep->sim->planes > 1 && column == sweep->damq->last) {
		take_planes(sweep, &turns, &column->agenda);
	} else {
		take_rounds(sweep, &turns, column->agenda);
		column->agenda.end = column->agenda.first;
	}
	column->chosen = turns.choice - column->choices;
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
		struct sim_input *input = sim_damq_at(sweep, input, sweep->damq->entries[port]);
		const u32 id = sim_source_take(sim, port);

		if (unlikely(!id))
			continue;
		sent++;
		if (enqueue(sweep, column, input, id))
			net->sources[port].due = link_free;
		else
			sim_source_schedule(net, port, link_free);
	}
	column->level->occupancy -= (u64)sent * now;
	sim->work += sent;
	return any;
}

/* As functions of their own, the long loops have the registers to themselves. */
static noinline void choose_short(struct sim *sim, struct sim_column *column)
{
	const struct sweep sweep = sweep_of(sim, false);

	choose(&sweep, column);
}

static noinline void choose_extras(struct sim *sim, struct sim_column *column)
{
	const struct sweep sweep = sweep_of(sim, true);

	choose(&sweep, column);
}

static noinline bool move_short(struct sim *sim, struct sim_column *column)
{
	const struct sweep sweep = sweep_of(sim, false);

	return move(&sweep, column);
}

static noinline bool move_extras(struct sim *sim, struct sim_column *column)
{
	const struct sweep sweep = sweep_of(sim, true);

	return move(&sweep, column);
}

static __always_inline bool cycle(struct sim *sim, const bool extras)
{
	const struct sweep sweep = sweep_of(sim, extras);
	struct sim_column *const first = sweep.damq->columns, *const last = sweep.damq->last;
	bool moved = false;

	if (sim_has(sim, OMEGA_SIM_INSTANT_CREDIT)) {
		for (u32 stage = sim_geo(sim)->stages; stage--;) {
			(extras ? choose_extras : choose_short)(sim, first + stage);
			moved |= (extras ? move_extras : move_short)(sim, first + stage);
		}
		return inject(&sweep) || moved;
	}

	(extras ? choose_extras : choose_short)(sim, first);
	moved = inject(&sweep);
	for (struct sim_column *column = first; column <= last; column++) {
		if (column != last)
			(extras ? choose_extras : choose_short)(sim, column + 1);
		moved |= (extras ? move_extras : move_short)(sim, column);
	}
	return moved;
}

bool omega_sim_damq_cycle(struct sim *sim, struct sim_net *net)
{
	const struct sim_damq *damq = net->state;

	return damq->extras ? cycle(sim, true) : cycle(sim, false);
}
