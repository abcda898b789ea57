// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * One cycle of a network with DAMQ buffers. Read it from the end: packets cross() each
 * stage, as its switches choose them (damq_choose.h), and then the sources inject().
 *
 * The stages go from the last to the first, so a packet crosses one a cycle. The credit
 * delay is whether a stage lists its choosers before it hears of the slots freed beyond.
 */
#include <linux/string.h>

#include "sim/flow/damq_choose.h"

static __always_inline u32 offset_of(const struct sweep *sweep, const void *item)
{
	return (const u8 *)item - sweep->block;
}

/* The counters of the link on @line of @level, or NULL. */
static __always_inline struct omega_sim_link *counters(const struct sweep *sweep,
						       const struct sim_level *level, u32 line)
{
	return sweep->links && level->links ? &level->links[line] : NULL;
}

/* Puts the packet of @node in the pool of @input, of @column. Returns whether that is now full. */
static __always_inline bool enqueue(const struct sweep *sweep, struct sim_column *column,
				    struct sim_input *input, u32 node)
{
	const u32 tag = sweep->pool[node / sizeof(struct sim_node)].tag, offset = input->own;
	const u32 output = omega_exchange_to_output(&column->stage, tag);
	struct omega_sim_link *counts = counters(sweep, column->level, input->line);
	struct sim_switch *own = sim_damq_at(sweep, switch, offset);
	struct sim_lineup *queue = &input->queues[output];

	*sim_damq_at(sweep, node, queue->end) = (struct sim_node) { node, sweep->cycle };
	queue->end = node;
	own->wants[sim_wants_index(input->number)] |= BIT(output);
	own->held++;
	sim_agenda_wake(&column->agenda, offset, &own->asleep, true);
	if (counts) {
		counts->packets++;
		counts->occupancy -= sweep->sim->now;
	}
	return !--input->room;
}

/* Takes the packet of @choice out of its queue, and returns its node. */
static __always_inline u32 dequeue(const struct sweep *sweep, struct choice choice)
{
	struct sim_lineup *queue = &choice.input->queues[choice.output];
	const u32 node = queue->first.next, end = queue->end;

	queue->first = *sim_damq_at(sweep, node, node);
	queue->end = sim_select(node == end, offset_of(sweep, queue), end);
	choice.own->wants[sim_wants_index(choice.number)] ^=
		sim_select(node == end, BIT(choice.output), 0);
	choice.own->held--;
	return node;
}

/* Frees a slot of @input, of @column. Returns the new end of the list of the @relieved. */
static __always_inline u32 *free_slot(const struct sweep *sweep, const struct sim_column *column,
				      struct sim_input *input, u32 *relieved)
{
	struct omega_sim_link *counts = counters(sweep, column->level, input->line);

	if (counts)
		counts->occupancy += sweep->sim->now;
	*relieved = offset_of(sweep, input);
	return relieved + !input->room++;
}

/* The packet of @choice keeps its slot, its input and its output until its tail is @due. */
static __always_inline void begin_tail(const struct sweep *sweep, struct sim_column *column,
				       struct choice choice, u32 due)
{
	sending(choice.own, words_of(sweep, column))[sim_wants_index(choice.number)] = U16_MAX;
	keeper_of(sweep, choice.own)->busy |= BIT(choice.output);
	*sim_tail(column, column->tails_begun++) =
		(struct sim_tail) { due, offset_of(sweep, choice.input), BIT(choice.output) };
}

/* The tails that are due leave @column. Returns how many. */
static __always_inline u32 end_tails(const struct sweep *sweep, struct sim_column *column)
{
	const u32 first = column->tails_ended, now = sweep->sim->now;
	u32 *relieved = sweep->damq->relieved_end;

	for (; column->tails_ended != column->tails_begun; column->tails_ended++) {
		const struct sim_tail *tail = sim_tail(column, column->tails_ended);
		struct sim_input *input = sim_damq_at(sweep, input, tail->input);
		struct sim_switch *own;

		if (tail->due != now)
			break;
		own = sim_damq_at(sweep, switch, input->own);
		sending(own, words_of(sweep, column))[sim_wants_index(input->number)] = 0;
		keeper_of(sweep, own)->busy ^= tail->output_bit;
		sim_agenda_wake(&column->agenda, input->own, &own->asleep, own->held);
		relieved = free_slot(sweep, column, input, relieved);
	}
	sweep->damq->relieved_end = relieved;
	return column->tails_ended - first;
}

/* When the tail follows a head that moves now. */
static __always_inline u32 tail_due(const struct sim *sim)
{
	return sim->now + sim->options.length - 1;
}

/*
 * The choosers of @column, up to @end, send packets to the stage @after, or if there is none
 * to the @arrival list. Returns how many.
 */
static __always_inline u32 move_heads(const struct sweep *sweep, struct sim_column *column,
				      struct sim_column *after, struct sim_chooser *end,
				      u32 *arrival)
{
	const struct sim_chooser *const first = sweep->damq->choosers;
	u32 *relieved = sweep->damq->relieved_end;
	const u32 due = tail_due(sweep->sim);

	for (const struct sim_chooser *chooser = first; chooser != end; chooser++) {
		const struct choice choice = choose(sweep, column, chooser);
		const u32 beyond = choice.input->queues[choice.output].beyond;
		u32 node;

		end = choose_again(sweep, column, chooser, choice, end);
		if (sweep->tails)
			begin_tail(sweep, column, choice, due);
		else
			relieved = free_slot(sweep, column, choice.input, relieved);

		node = dequeue(sweep, choice);
		if (sweep->last) {
			struct omega_sim_link *counts = counters(sweep, column->level + 1, beyond);

			*arrival++ = node / sizeof(struct sim_node);
			if (counts)
				counts->packets++;
		} else {
			struct sim_input *input = sim_damq_at(sweep, input, beyond);

			choice.own->full |= sim_select(enqueue(sweep, after, input, node),
						       BIT(choice.output), 0);
		}
	}
	sweep->damq->relieved_end = relieved;
	return end - first;
}

/* Sorts the last stage's @agenda by plane, by counting. */
static void sort_planes(struct sim *sim, struct sim_damq *damq, const struct sim_agenda agenda)
{
	u32 *ends = damq->plane_ends, sum = 0;

	memset(ends, 0, sim->planes * sizeof(*ends));
	for (const u32 *offset = agenda.first; offset != agenda.end; offset++)
		ends[sim_damq_at(damq, switch, *offset)->plane]++;
	for (u32 plane = 0; plane < sim->planes; plane++) {
		const u32 count = ends[plane];

		ends[plane] = sum;
		sum += count;
	}
	for (const u32 *offset = agenda.first; offset != agenda.end; offset++)
		damq->by_plane[ends[sim_damq_at(damq, switch, *offset)->plane]++] = *offset;
	sim->work += sum + sim->planes / 8;
}

/*
 * The planes share the destinations, and so at the last @column they too take turns to choose
 * first. They move on once each input has been first. Returns how many packets arrive.
 */
static __always_inline u32 move_planes(const struct sweep *sweep, struct sim_column *column,
				       const struct sim_agenda agenda)
{
	struct sim_damq *damq = sweep->damq;
	struct sim *sim = sweep->sim;
	u32 heads = 0;
	u64 plane;

	sort_planes(sim, damq, agenda);
	div64_u64_rem(sim_cycle(sim) >> column->stage.digit_bits, sim->planes, &plane);
	for (u32 left = sim->planes; left; left--) {
		const struct sim_agenda part = {
			damq->by_plane + (plane ? damq->plane_ends[plane - 1] : 0),
			damq->by_plane + damq->plane_ends[plane]
		};

		if (part.first != part.end)
			heads += move_heads(sweep, column, NULL, list_choosers(sweep, column, part),
					    damq->arrivals + heads);
		plane = plane + 1 < sim->planes ? plane + 1 : 0;
	}
	return heads;
}

/* The switches of @column hear of the relieved inputs that they feed. */
static __always_inline void take_credits(const struct sweep *sweep, struct sim_column *column)
{
	u32 *const first = sweep->damq->relieved, *const end = sweep->damq->relieved_end;

	for (const u32 *relieved = first; relieved != end; relieved++) {
		const struct sim_input *input = sim_damq_at(sweep, input, *relieved);
		struct sim_switch *feeder = sim_damq_at(sweep, switch, input->feeder);

		feeder->full &= ~BIT(input->feeder_output);
		sim_agenda_wake(&column->agenda, input->feeder, &feeder->asleep, true);
	}
	sweep->damq->relieved_end = first;
}

/* The switches of @column that are awake send packets to the stage @after. Returns how many. */
static __always_inline u32 move(const struct sweep *sweep, struct sim_column *column,
				struct sim_column *after)
{
	const bool instant = sim_has(sweep->sim, OMEGA_SIM_INSTANT_CREDIT);
	struct sim_chooser *choosers;
	struct sim_agenda agenda;

	if (!sweep->last && instant)
		take_credits(sweep, column);
	agenda = column->agenda;
	column->agenda.end = agenda.first;
	if (sweep->shared)
		return move_planes(sweep, column, agenda);

	choosers = list_choosers(sweep, column, agenda);
	if (!sweep->last && !instant)
		take_credits(sweep, column);
	return move_heads(sweep, column, after, choosers, sweep->damq->arrivals);
}

/* cross() once all of @sweep is known. It works on copies of the columns, for registers. */
static __always_inline bool cross_with(const struct sweep *sweep, struct sim_column *column)
{
	struct sim_column own = *column, after = column[!sweep->last];
	const u32 heads = move(sweep, &own, &after);
	const u32 tails = sweep->tails ? end_tails(sweep, &own) : heads;
	struct sim *sim = sweep->sim;

	column->agenda.end = own.agenda.end;
	if (sweep->tails) {
		column->tails_begun = own.tails_begun;
		column->tails_ended = own.tails_ended;
	}
	if (!sweep->last)
		column[1].agenda.end = after.agenda.end;
	else if (heads)
		omega_sim_deliver(sim, &sim->forward, sweep->damq->arrivals, heads, tail_due(sim));

	own.level[1].packets += heads;
	own.level[1].occupancy -= (u64)heads * sim->now;
	own.level->occupancy += (u64)tails * sim->now;
	sim_spend(sim, heads + tails);
	return heads || tails;
}

/* Picks the copy of the loops for a @column that may be the @last, and @wide. */
static __always_inline bool cross_as(struct sim *sim, struct sim_column *column, const bool last,
				     const bool wide)
{
	struct sweep sweep = sweep_of(sim);

	sweep.last = last;
	sweep.wide = wide;
	if (column->level->links) {
		sweep.links = true;
		sweep.tails = column->tails;
		return cross_with(&sweep, column);
	}
	if (column->tails) {
		sweep.tails = true;
		return cross_with(&sweep, column);
	}
	return cross_with(&sweep, column);
}

/* In one function, all the copies together would take too much of the kernel's stack. */
static noinline bool cross_narrow(struct sim *sim, struct sim_column *column)
{
	return cross_as(sim, column, false, false);
}

static noinline bool cross_wide(struct sim *sim, struct sim_column *column)
{
	return cross_as(sim, column, false, true);
}

static noinline bool cross_last_narrow(struct sim *sim, struct sim_column *column)
{
	return cross_as(sim, column, true, false);
}

static noinline bool cross_last_wide(struct sim *sim, struct sim_column *column)
{
	return cross_as(sim, column, true, true);
}

static noinline bool cross_planes(struct sim *sim, struct sim_column *column)
{
	struct sweep sweep = sweep_of(sim);

	sweep.last = true;
	sweep.tails = true;
	sweep.links = true;
	sweep.shared = true;
	if (column->words == 1)
		return cross_with(&sweep, column);
	sweep.wide = true;
	return cross_with(&sweep, column);
}

/* Moves packets across @column, which may be the @last. Returns whether a head or a tail moved. */
static bool cross(struct sim *sim, struct sim_column *column, bool last)
{
	if (last && sim->planes > 1)
		return cross_planes(sim, column);
	if (column->words > 1)
		return last ? cross_last_wide(sim, column) : cross_wide(sim, column);
	return last ? cross_last_narrow(sim, column) : cross_narrow(sim, column);
}

/* The sources that are due send a packet each. Returns whether there were any. */
static bool inject(struct sim *sim)
{
	struct sweep sweep = sweep_of(sim);
	struct sim_damq *damq = sweep.damq;
	struct sim_column *column = damq->columns;
	struct sim_net *net = &sim->forward;
	const u32 now = sim->now, link_free = now + sim->options.length;
	u32 cursor, port, sent = 0;
	bool any;

	for (const u32 *relieved = damq->relieved; relieved != damq->relieved_end; relieved++)
		sim_recall_source(sim, sim_damq_at(damq, input, *relieved)->line);

	sweep.links = true;
	cursor = sim_calendar_open(net, now);
	any = cursor;
	while (sim_calendar_next(sim, net, now, &cursor, &port)) {
		struct sim_input *input = sim_damq_at(&sweep, input, damq->entries[port]);
		const u32 id = sim_source_take(sim, port);

		if (unlikely(!id))
			continue;
		sent++;
		if (enqueue(&sweep, column, input, id * sizeof(struct sim_node)))
			net->sources[port].due = link_free;
		else
			sim_source_schedule(net, port, link_free);
	}
	column->level->occupancy -= (u64)sent * now;
	sim->work += sent;
	return any;
}

bool omega_sim_damq_cycle(struct sim *sim, struct sim_net *net)
{
	struct sim_damq *damq = net->state;
	bool moved = false;

	damq->relieved_end = damq->relieved;
	for (u32 stage = net->geo.stages; stage--;)
		moved |= cross(sim, &damq->columns[stage], &damq->columns[stage] == damq->last);
	return inject(sim) || moved;
}
