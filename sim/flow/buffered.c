// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * One cycle of the buffered network. Read it from the end: cycle() lets the sources
 * send (inject.c), and at each stage has packets cross() and the next ones bid().
 *
 * A packet bids for its output once, when it becomes first in its queue. An
 * output joins its rank's ready list when it has both a bid and room, and each
 * entry of that list is then one hop. So a blocked packet costs nothing while it
 * waits.
 *
 * The credit delay is the direction of the sweep. From the first stage to the
 * last, a slot is freed after the stage before has moved, so it is filled a
 * cycle later; from the last to the first, in the same cycle.
 */
#include "sim/flow/sweep.h"

/* The part of a queue's @offset that is its plane, which no stage changes. */
static __always_inline u32 plane_of(const struct sweep *sweep, const struct omega_exchange *stage,
				    u32 offset)
{
	return sweep->planes ? offset & (stage->unit - 1) : 0;
}

/* Lists an output that has just granted, if it has another bid and more room. */
static __always_inline void offer_again(struct open_rank *to, struct sim_queue *queue, u32 state)
{
	const u16 bids = sim_bids_if_room(state, state & ~(to->flags & SIM_LEAVING), to->full);

	to->lists[to->ready] = queue;
	to->ready += bids != 0;
}

/* The tail of a packet has left its queue, so the next one is first. */
static __always_inline void tail_leaves(struct sim *sim, struct open_rank *from,
					struct sim_queue *queue, bool frees_slot)
{
	const u32 state = likely(frees_slot) ? free_slot(from, queue) : queue->state;

	if (!frees_slot)
		from->rank->level->occupancy -= sim->now;
	else if (from->links)
		from->links[line_of(from, queue)].occupancy += sim->now;
	sim_list_if_less(from->lists, &from->heads, queue, SIM_SLOT - 1, state & ~from->flags);
}

/* A reply that leaves its queue splits, and its twin takes its slot. */
static void split_reply(struct sim *sim, struct sim_queue *queue, u32 id)
{
	const u32 twin = omega_sim_combine_split(sim, id);

	sim->pool[twin].next = queue->head;
	queue->head = twin;
	if (queue->tail == id)
		queue->tail = twin;
}

/* The head of packet @id has left its queue. Returns whether its tail will free a slot. */
static __always_inline bool head_leaves(const struct sweep *sweep, const struct open_rank *from,
					struct sim_queue *queue, u32 id)
{
	struct sim *sim = sweep->sim;

	if (sweep->from_modules) {
		if (sim_split_level(&sim->pool[id]) != from->rank->index + 1)
			return true;
		split_reply(sim, queue, id);
		return false;
	}

	if (from->combiners)
		sim_combine_leave(from->rank->level, line_of(from, queue), &sim->pool[id]);
	else if (sweep->output_queues && !from->rank->index)
		sim->times[id].entered = sim->now;
	return true;
}

/* The queue, among the @inputs of @stage, that ready queue @out of its @outputs picks. */
static __always_inline struct sim_queue *winner(const struct sweep *sweep,
						const struct omega_exchange *stage,
						struct sim_queue *inputs, struct sim_queue *outputs,
						const struct sim_queue *out)
{
	const unsigned long line = sim_queue_offset(outputs, out);
	const unsigned long top = omega_exchange_first_input(stage, line);

	return sim_queue_at(inputs, top + plane_of(sweep, stage, line),
			    omega_exchange_to_input(stage, sim_queue_winner(out)));
}

/* Each ready output of the rank after @rank picks an input. Returns the end of the hops. */
static __always_inline struct sim_hop *arbitrate(const struct sweep *sweep,
						 const struct sim_rank *rank)
{
	struct sim_queue *const *next = &sweep->buffered->lists[rank[1].ready];
	struct sim_queue *const *const end = &sweep->buffered->lists[rank[1].ready_end];
	struct sim_queue *const inputs = rank->queues, *const outputs = rank[1].queues;
	const struct omega_exchange stage = rank->stage;
	struct sim_hop *hop = sweep->buffered->hops;

	do {
		*hop++ = (struct sim_hop) { winner(sweep, &stage, inputs, outputs, *next), *next };
	} while (++next != end);
	return hop;
}

/* Starts to load the packets that a hop will touch. */
static __always_inline void prefetch_hop(const struct sim *sim, const struct sim_hop *hop,
					 const bool last)
{
	__builtin_prefetch(&sim->pool[hop->in->head]);
	if (last)
		__builtin_prefetch(&sim->times[hop->in->head]);
	else
		__builtin_prefetch(&sim->pool[hop->out->tail]);
}

/* When the tail follows a head that moves now. */
static __always_inline u32 tail_due(const struct sweep *sweep)
{
	return sweep->sim->now + sweep->length - 1;
}

/* Makes one hop, which may be the @last. Returns its packet. */
static __always_inline u32 move(const struct sweep *sweep, struct sim_packet *pool,
				struct open_rank *from, struct open_rank *to,
				const struct sim_hop *hop, const bool last)
{
	const bool one_at_a_time = sweep->length > 1 && !sweep->output_queues;
	struct sim_queue *in = hop->in, *out;
	struct sim *sim = sweep->sim;
	const u32 id = in->head;
	bool frees_slot;
	u32 state;

	in->head = pool[id].next;
	frees_slot = head_leaves(sweep, from, in, id);
	out = hop->out;
	if (sweep->length == 1) {
		tail_leaves(sim, from, in, frees_slot);
	} else {
		in->state |= frees_slot ? SIM_LEAVING : 0;
		*sim_transfer(to->rank, to->rank->transfers_begun++) = (struct sim_transfer) {
			tail_due(sweep), in - from->rank->queues, out - to->rank->queues
		};
	}

	if (to->links)
		to->links[line_of(to, out)].packets++;
	if (last)
		state = out->state + (sweep->to_modules ? SIM_SLOT : 0);
	else
		state = enqueue(sim, pool, to, out, id);
	state = sim_queue_honour_bid(in, out, state);
	out->state = one_at_a_time ? state | SIM_BUSY : state;
	if (!one_at_a_time)
		offer_again(to, out, state);
	return id;
}

/* Gives each ready output of the rank after @rank one packet. Returns how many. */
static __always_inline u32 grant(const struct sweep *sweep, struct sim_rank *rank, const bool last)
{
	struct sim *const sim = sweep->sim;
	const u32 count = rank[1].ready_end - rank[1].ready;
	const struct sim_hop *hop = sweep->buffered->hops, *end;
	const struct sim_hop *const prefetch_end = hop + sim_prefetchers(sim, count);
	struct sim_packet *const pool = sim->pool;
	const bool at_once = last && !sweep->extras && sim->busy_is_count && count < SIM_FEW;
	u32 *arrival = sweep->buffered->arrivals;
	struct open_rank from, to;

	sim_preload(rank[1].queues, sim->lines, sizeof(struct sim_queue), count);
	end = arbitrate(sweep, rank);

	from = open_rank(sweep, rank);
	to = open_rank(sweep, rank + 1);
	to.ready = to.rank->ready;
	do {
		u32 id;

		if (unlikely(hop < prefetch_end))
			prefetch_hop(sim, hop + SIM_LOOKAHEAD, last);
		id = move(sweep, pool, &from, &to, hop, last);
		if (at_once)
			sim_deliver_now(sim, id);
		else if (last)
			*arrival++ = id;
	} while (++hop != end);
	close_rank(&from);
	close_rank(&to);
	if (last && !at_once)
		omega_sim_deliver(sim, sweep->net, sweep->buffered->arrivals, count,
				  tail_due(sweep));
	return count;
}

/* Takes the planes that their destination does not pick off the ready list. Returns how many. */
static u32 pick_planes(struct sim *sim, struct sim_buffered *buffered)
{
	struct sim_rank *last = buffered->last;
	struct sim_queue **ready = &buffered->lists[last->ready];
	const u32 count = last->ready_end - last->ready;
	u32 picked = 0;

	for (u32 i = 0; i < count; i++) {
		const u32 line = sim_queue_line(sim, buffered->plane_bits, ready[i] - last->queues);

		if (!sim_has(sim, OMEGA_SIM_MEMORY) ||
		    !sim_module_is_full(sim, line & (sim_ports(sim) - 1)))
			sim_merge_offer(sim, line);
	}
	for (u32 i = 0; i < count; i++) {
		struct sim_queue *queue = ready[i];
		const u32 line = sim_queue_line(sim, buffered->plane_bits, queue - last->queues);

		ready[picked] = queue;
		buffered->passed_over[i - picked] = queue;
		picked += sim_merge_wins(sim, line, sim->options.length);
	}
	last->ready_end = last->ready + picked;
	sim->work += count;
	return count - picked;
}

/* grant() for the destinations. A plane that is passed over stays ready. */
static __always_inline u32 grant_last(const struct sweep *sweep)
{
	struct sim_buffered *buffered = sweep->buffered;
	struct sim_rank *last = buffered->last;
	const bool merges = sweep->planes && !sweep->from_modules;
	const u32 passed_over = merges ? pick_planes(sweep->sim, buffered) : 0;
	const bool any = !sweep->extras || last->ready_end != last->ready;
	const u32 moved = any ? grant(sweep, last - 1, true) : 0;

	for (u32 i = 0; i < passed_over; i++)
		buffered->lists[last->ready_end++] = buffered->passed_over[i];
	return moved;
}

/* Ends the transfers out of @rank that are due. Returns how many. */
static __always_inline u32 end_transfers(const struct sweep *sweep, struct sim_rank *rank)
{
	struct open_rank from = open_rank(sweep, rank), to = open_rank(sweep, rank + 1);
	const u32 first = to.rank->transfers_ended, now = sweep->sim->now;
	u32 next;

	for (next = first; next != to.rank->transfers_begun; next++) {
		const struct sim_transfer *transfer = sim_transfer(to.rank, next);
		struct sim_queue *in, *out;

		if (transfer->due != now)
			break;
		in = &rank->queues[transfer->in];
		out = &to.rank->queues[transfer->out];
		tail_leaves(sweep->sim, &from, in, in->state & SIM_LEAVING);
		if (out->state & SIM_BUSY) {
			out->state &= ~SIM_BUSY;
			offer_again(&to, out, out->state);
		}
	}
	to.rank->transfers_ended = next;
	close_rank(&from);
	close_rank(&to);
	return next - first;
}

/* Counts the @heads that have reached the rank after @rank, and the @tails that have left it. */
static __always_inline void count_crossing(struct sim *sim, const struct sim_rank *rank, u32 heads,
					   u32 tails)
{
	struct sim_level *level = rank->level;
	const u64 now = sim->now;

	level[0].occupancy += tails * now;
	level[1].occupancy -= heads * now;
	level[1].packets += heads;
}

/*
 * Moves packets from @rank to the next, which has a ready queue or, with extras, perhaps
 * only a tail that is due. Returns whether a head or a tail moved.
 */
static __always_inline bool cross(const struct sweep *sweep, struct sim_rank *rank)
{
	struct sim *sim = sweep->sim;
	struct sim_rank *to = rank + 1;
	u32 heads = 0, tails;

	if (to == sweep->buffered->last) {
		heads = grant_last(sweep);
	} else if (!sweep->extras) {
		heads = grant(sweep, rank, false);
	} else {
		/* An output queue takes from all its inputs at once, while it has room. */
		while (to->ready_end != to->ready && (!heads || sweep->output_queues))
			heads += grant(sweep, rank, false);
	}
	tails = sweep->length == 1 ? heads : end_transfers(sweep, rank);

	count_crossing(sim, rank, heads, tails);
	sim_spend(sim, max(heads, tails));
	return heads || tails;
}

/* The queue of the next rank that the first packet of @in wants. */
static __always_inline struct sim_queue *wanted_by(const struct sweep *sweep,
						   const struct omega_exchange *stage,
						   struct sim_queue *inputs,
						   struct sim_queue *outputs,
						   const struct sim_queue *in, u32 tag)
{
	const u32 line = sim_queue_offset(inputs, in), plane = plane_of(sweep, stage, line);

	return sim_queue_at(outputs, omega_exchange_first_output(stage, line - plane) + plane,
			    omega_exchange_to_output(stage, tag));
}

/* Queue @in asks for @out, which is listed if it has room and was not wanted before. */
static __always_inline void ask(struct open_rank *to, u32 capacity, const struct sim_queue *in,
				struct sim_queue *out)
{
	const u32 state = out->state;

	out->state = state | in->bit;
	sim_list_if_less(to->lists, &to->ready, out,
			 sim_slots_if_unwanted(state & ~(to->flags & SIM_LEAVING)), capacity);
}

/* bid() for one queue. */
static __always_inline void bid_alone(const struct sweep *sweep, struct sim_rank *rank)
{
	struct open_rank to = open_rank(sweep, rank + 1);
	const struct sim_queue *in = to.lists[--rank->heads_end];

	ask(&to, to.rank->capacity, in,
	    wanted_by(sweep, &rank->stage, rank->queues, to.rank->queues, in,
		      sweep->sim->pool[in->head].tag));
	to.rank->ready_end = to.ready;
}

/* bid() for several. */
static __always_inline void bid_all(const struct sweep *sweep, struct sim_rank *rank)
{
	struct sim_queue *const *next = &sweep->buffered->lists[rank->heads];
	struct sim_queue *const *const end = &sweep->buffered->lists[rank->heads_end];
	struct sim_queue *const *prefetch_end = next + sim_prefetchers(sweep->sim, end - next);
	struct sim_queue *const inputs = rank->queues, *const outputs = rank[1].queues;
	const struct sim_packet *const pool = sweep->sim->pool;
	const struct omega_exchange stage = rank->stage;
	struct open_rank to = open_rank(sweep, rank + 1);
	const u32 capacity = to.rank->capacity;

	if (sim_few_of_many(sweep->sim->lines, end - next))
		for (struct sim_queue *const *in = next; in != end; in++)
			__builtin_prefetch(wanted_by(sweep, &stage, inputs, outputs, *in,
						     pool[(*in)->head].tag));
	do {
		const struct sim_queue *in = *next;

		if (unlikely(next < prefetch_end))
			__builtin_prefetch(&pool[next[SIM_LOOKAHEAD]->head]);
		ask(&to, capacity, in,
		    wanted_by(sweep, &stage, inputs, outputs, in, pool[in->head].tag));
	} while (++next != end);
	rank->heads_end = rank->heads;
	to.rank->ready_end = to.ready;
}

static noinline void bid_short(struct sim *sim, struct sim_rank *rank)
{
	const struct sweep sweep = sweep_of(sim, &sim->forward, SIM_SHORT);

	bid_all(&sweep, rank);
}

/* The packets that have become first in the queues of @rank ask for their outputs. */
static __always_inline void bid(const struct sweep *sweep, struct sim_rank *rank)
{
	if (rank->heads_end == rank->heads)
		return;
	if (sweep->extras)
		bid_all(sweep, rank);
	else if (rank->heads_end == rank->heads + 1)
		bid_alone(sweep, rank);
	else
		bid_short(sweep->sim, rank);
}

/* cross() for the short loops and one ready queue, for which a loop is mostly set-up. */
static __always_inline void cross_alone(struct sim *sim, struct sim_rank *rank)
{
	const struct sweep sweep = sweep_of(sim, &sim->forward, SIM_SHORT);
	struct open_rank from = open_rank(&sweep, rank), to = open_rank(&sweep, rank + 1);
	struct sim_queue *out = to.lists[--to.ready];
	const struct sim_hop hop = {
		winner(&sweep, &rank->stage, rank->queues, rank[1].queues, out), out
	};
	const bool last = to.rank == sweep.buffered->last;
	const u32 id = move(&sweep, sim->pool, &from, &to, &hop, last);

	close_rank(&from);
	close_rank(&to);
	count_crossing(sim, rank, 1, 1);
	sim->work++;
	if (last) {
		*sweep.buffered->arrivals = id;
		omega_sim_deliver(sim, sweep.net, sweep.buffered->arrivals, 1, sim->now);
	}
}

/* As functions of their own, the long loops have the registers to themselves. */
static noinline void cross_short(struct sim *sim, struct sim_rank *rank)
{
	const struct sweep sweep = sweep_of(sim, &sim->forward, SIM_SHORT);

	cross(&sweep, rank);
}

static noinline bool cross_extras(struct sim *sim, struct sim_net *net, struct sim_rank *rank)
{
	const struct sweep sweep = sweep_of(sim, net, SIM_EXTRAS);

	return cross(&sweep, rank);
}

static noinline bool cross_planes(struct sim *sim, struct sim_net *net, struct sim_rank *rank)
{
	const struct sweep sweep = sweep_of(sim, net, SIM_PLANES);

	return cross(&sweep, rank);
}

static __always_inline bool call_cross(const struct sweep *sweep, struct sim_rank *rank)
{
	if (sweep->extras)
		return (sweep->planes ? cross_planes : cross_extras)(sweep->sim, sweep->net, rank);

	if (rank[1].ready_end == rank[1].ready + 1)
		cross_alone(sweep->sim, rank);
	else
		cross_short(sweep->sim, rank);
	return true;
}

static __always_inline bool call_inject(const struct sweep *sweep)
{
	const struct sim_rank *first = sweep->buffered->ranks;

	if (first->ready_end == first->ready && !*sim_calendar_page(sweep->net, sweep->sim->now))
		return false;
	return sweep->planes ? omega_sim_inject_planes(sweep->sim, sweep->net) :
	       sweep->extras ? omega_sim_inject_extras(sweep->sim, sweep->net) :
			       omega_sim_inject_short(sweep->sim);
}

/*
 * A packet crosses one stage a cycle because a rank bids only after it has
 * moved. The sources bid before, if the first queue lies beyond the first switch.
 */
static __always_inline bool cycle(struct sim *sim, struct sim_net *net, const enum sim_loops loops,
				  const bool backwards)
{
	const struct sweep sweep = sweep_of(sim, net, loops);
	struct sim_rank *const first = sweep.buffered->ranks;
	struct sim_rank *const final = sweep.buffered->last - 1;
	struct sim_rank *rank = backwards ? final : first;
	bool moved = false;

	if (!backwards || sweep.output_queues)
		moved = call_inject(&sweep);
	if (sweep.output_queues)
		bid(&sweep, first);

	for (u32 left = sweep.buffered->last->index; left; left--) {
		const struct sim_rank *to = rank + 1;

		if (to->ready_end != to->ready ||
		    (sweep.length > 1 && sim_next_tail(to) == sim->now))
			moved |= call_cross(&sweep, rank);
		if (!backwards)
			bid(&sweep, rank++);
		else if (rank-- != final)
			bid(&sweep, rank + 2);
	}

	if (backwards && !sweep.output_queues) {
		moved |= call_inject(&sweep);
		bid(&sweep, first);
	}
	return moved;
}

/* All but the commonest. */
static noinline bool cycle_any(struct sim *sim, struct sim_net *net)
{
	const struct sim_buffered *buffered = net->state;
	const bool backwards = sim_has(sim, OMEGA_SIM_INSTANT_CREDIT);

	if (buffered->loops == SIM_SHORT)
		return cycle(sim, net, SIM_SHORT, true);
	return buffered->loops == SIM_PLANES ? cycle(sim, net, SIM_PLANES, backwards) :
					       cycle(sim, net, SIM_EXTRAS, backwards);
}

bool omega_sim_buffered_cycle(struct sim *sim, struct sim_net *net)
{
	const struct sim_buffered *buffered = net->state;

	if (buffered->loops != SIM_SHORT || sim_has(sim, OMEGA_SIM_INSTANT_CREDIT))
		return cycle_any(sim, net);
	return cycle(sim, net, SIM_SHORT, false);
}
