// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * One cycle of the buffered network. Read it from the end: cycle() lets the sources
 * inject(), and at each stage has packets cross() and the next ones bid().
 *
 * A packet bids for its output once, when it becomes first in its queue. An
 * output joins its rank's ready list when it has both a bid and room, and each
 * entry of that list is then one hop. So a blocked packet costs nothing while it
 * waits.
 *
 * The credit delay is the direction of the sweep. From the first stage to the
 * last, a slot is freed after the stage before has moved, so it is filled a
 * cycle later; from the last to the first, in the same cycle.
 *
 * Most networks have none of the extras, so each loop is compiled twice. In the
 * short copy, sweep_of() and open_rank() fill in constants, and the compiler leaves
 * out all that depends on them.
 */
#include "sim/flow/queues.h"

/**
 * struct sweep - what the loops need of a network
 * @sim: the run
 * @net: the network, or its mirror
 * @buffered: its state
 * @extras: as in @buffered; without it, all that follows is constant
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

static __always_inline struct sweep sweep_of(struct sim *sim, struct sim_net *net, bool extras)
{
	if (!extras)
		return (struct sweep) { sim, &sim->forward, (void *)sim->flow_states, .length = 1 };
	return (struct sweep) {
		sim, net, net->state, true,
		.length = sim->options.length,
		.output_queues = sim_has(sim, OMEGA_SIM_OUTPUT_QUEUES),
		.planes = sim->planes > 1,
		.to_modules = net == &sim->forward && sim_has(sim, OMEGA_SIM_MEMORY) &&
			      sim->planes == 1,
		.from_modules = net == &sim->mirror,
	};
}

/**
 * struct open_rank - a rank that a loop is changing, copied so that it can live in registers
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
		rank, sweep->buffered->lists, rank->ready_end, rank->heads_end,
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
	return queue - at->rank->queues;
}

/* Lists an output that has just granted, if it has another bid and more room. */
static __always_inline void offer_again(struct open_rank *to, struct sim_queue *queue, u32 state)
{
	const u16 bids = sim_bids_if_room(state, state & ~(to->flags & SIM_LEAVING), to->full);

	to->lists[to->ready] = queue;
	to->ready += bids != 0;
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
		struct sim_queue *out = *next;
		const unsigned long line = sim_queue_offset(outputs, out);
		const unsigned long plane = sweep->extras ? omega_exchange_plane(&stage, line) : 0;

		hop->in = sim_queue_at(inputs, plane + omega_exchange_first_input(&stage, line - plane),
				       omega_exchange_to_input(&stage, sim_queue_winner(out)));
		hop->out = out;
		hop++;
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

/* Gives each ready output of the rank after @rank one packet. Returns how many. */
static __always_inline u32 grant(const struct sweep *sweep, struct sim_rank *rank, const bool last)
{
	struct sim *const sim = sweep->sim;
	const u32 count = rank[1].ready_end - rank[1].ready, tail_due = sim->now + sweep->length - 1;
	const bool one_at_a_time = sweep->length > 1 && !sweep->output_queues;
	const struct sim_hop *hop = sweep->buffered->hops, *end;
	const struct sim_hop *const prefetch_end = hop + sim_prefetchers(sim, count);
	struct sim_packet *const pool = sim->pool;
	u32 *arrival = sweep->buffered->arrivals;
	struct open_rank from, to;

	sim_preload(rank[1].queues, sim->lines, sizeof(struct sim_queue), count);
	end = arbitrate(sweep, rank);

	from = open_rank(sweep, rank);
	to = open_rank(sweep, rank + 1);
	to.ready = to.rank->ready;
	do {
		struct sim_queue *in = hop->in, *out;
		const u32 id = in->head;
		bool frees_slot;
		u32 state;

		if (unlikely(hop < prefetch_end))
			prefetch_hop(sim, hop + SIM_LOOKAHEAD, last);
		in->head = pool[id].next;
		frees_slot = head_leaves(sweep, &from, in, id);
		out = hop->out;
		if (sweep->length == 1) {
			tail_leaves(sim, &from, in, frees_slot);
		} else {
			in->state |= frees_slot ? SIM_LEAVING : 0;
			*sim_transfer(to.rank, to.rank->transfers_begun++) = (struct sim_transfer) {
				tail_due, line_of(&from, in), line_of(&to, out)
			};
		}

		if (to.links)
			to.links[line_of(&to, out)].packets++;
		if (last) {
			*arrival++ = id;
			state = out->state + (sweep->to_modules ? SIM_SLOT : 0);
		} else {
			state = enqueue(sim, pool, &to, out, id);
		}
		state = sim_queue_honour_bid(in, out, state);
		out->state = one_at_a_time ? state | SIM_BUSY : state;
		if (!one_at_a_time)
			offer_again(&to, out, state);
	} while (++hop != end);
	close_rank(&from);
	close_rank(&to);
	if (last)
		omega_sim_deliver(sim, sweep->net, sweep->buffered->arrivals, count, tail_due);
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
		const u32 line = ready[i] - last->queues;

		if (!sim_has(sim, OMEGA_SIM_MEMORY) ||
		    !sim_module_is_full(sim, line & (sim_ports(sim) - 1)))
			sim_merge_offer(sim, line);
	}
	for (u32 i = 0; i < count; i++) {
		struct sim_queue *queue = ready[i];

		ready[picked] = queue;
		buffered->passed_over[i - picked] = queue;
		picked += sim_merge_wins(sim, queue - last->queues, sim->options.length);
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
	const u32 moved = last->ready_end != last->ready ? grant(sweep, last - 1, true) : 0;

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

/* Moves packets from @rank to the next. Returns whether a head or a tail moved. */
static __always_inline bool cross(const struct sweep *sweep, struct sim_rank *rank)
{
	struct sim *sim = sweep->sim;
	struct sim_rank *to = rank + 1;
	u32 heads = 0, tails;

	if (to == sweep->buffered->last) {
		heads = grant_last(sweep);
	} else {
		/* An output queue takes from all its inputs at once, while it has room. */
		while (to->ready_end != to->ready && (!heads || sweep->output_queues))
			heads += grant(sweep, rank, false);
	}
	tails = sweep->length == 1 ? heads : end_transfers(sweep, rank);

	to->level->packets += heads;
	to->level->occupancy -= (u64)heads * sim->now;
	rank->level->occupancy += (u64)tails * sim->now;
	sim_spend(sim, max(heads, tails));
	return heads || tails;
}

/* bid(), if there are any. */
static __always_inline void bid_all(const struct sweep *sweep, struct sim_rank *rank)
{
	struct sim_queue *const *next = &sweep->buffered->lists[rank->heads];
	struct sim_queue *const *const end = &sweep->buffered->lists[rank->heads_end];
	struct sim_queue *const *const prefetch_end = next + sim_prefetchers(sweep->sim, end - next);
	struct sim_queue *const inputs = rank->queues, *const outputs = rank[1].queues;
	const struct sim_packet *const pool = sweep->sim->pool;
	const struct omega_exchange stage = rank->stage;
	struct open_rank to = open_rank(sweep, rank + 1);
	const u32 capacity = to.rank->capacity;

	do {
		const struct sim_queue *in = *next;
		const u32 line = sim_queue_offset(inputs, in);
		const u32 plane = sweep->extras ? omega_exchange_plane(&stage, line) : 0;
		struct sim_queue *out =
			sim_queue_at(outputs, plane + omega_exchange_first_output(&stage, line),
				     omega_exchange_to_output(&stage, pool[in->head].tag));
		const u32 state = out->state;

		if (unlikely(next < prefetch_end))
			__builtin_prefetch(&pool[next[SIM_LOOKAHEAD]->head]);
		out->state = state | in->bit;
		sim_list_if_less(to.lists, &to.ready, out,
				 sim_slots_if_unwanted(state & ~(to.flags & SIM_LEAVING)), capacity);
	} while (++next != end);
	rank->heads_end = rank->heads;
	to.rank->ready_end = to.ready;
}

/* The packets that have become first in the queues of @rank ask for their outputs. */
static __always_inline void bid(const struct sweep *sweep, struct sim_rank *rank)
{
	if (rank->heads_end != rank->heads)
		bid_all(sweep, rank);
}

/* A reply has left the module at @port of the mirror, which can now take a request. */
static void free_module_slot(struct sim *sim, u32 port)
{
	const struct sweep forward = sweep_of(sim, &sim->forward, true);
	struct open_rank modules = open_rank(&forward, forward.buffered->last);

	free_slot(&modules, &modules.rank->queues[sim->memory.mirrored[port]]);
	close_rank(&modules);
}

/* Puts packet @id in the first queue on @line. Returns whether that has room for more. */
static __always_inline bool enter(struct sim *sim, struct open_rank *to, u32 line, u32 id)
{
	struct sim_queue *queue = &to->rank->queues[line];
	const u32 state = enqueue(sim, sim->pool, to, queue, id);

	queue->state = state;
	if (to->links)
		to->links[line].packets++;
	return (state & ~to->flags) < to->full;
}

/* Puts the next packet of source @port in its queue. Returns whether there was one. */
static __always_inline bool send(const struct sweep *sweep, struct open_rank *to, u32 port)
{
	struct sim *sim = sweep->sim;
	const u32 link_free = sim->now + sweep->length;
	const u32 id = sim_take(sim, sweep->net, port);

	if (unlikely(!id))
		return false;
	if (sweep->from_modules)
		free_module_slot(sim, port);
	if (enter(sim, to, sweep->planes ? sim_entry_line(sim, port) : port, id))
		sim_source_schedule(sweep->net, port, link_free);
	else
		sweep->net->sources[port].due = link_free;
	return true;
}

/*
 * A source whose queue is full stays out of the calendar until a slot is freed.
 * Returns whether any source was looked at.
 */
static __always_inline bool inject(const struct sweep *sweep)
{
	struct sim *const sim = sweep->sim;
	struct sim_net *const net = sweep->net;
	struct sim_rank *const rank = sweep->buffered->ranks;
	struct open_rank to = open_rank(sweep, rank);
	const u32 now = sim->now;
	u32 cursor, port, sent = 0;
	bool any;

	sim_preload(net->sources, sim_ports(sim), sizeof(*net->sources), sweep->buffered->injected);
	sim_preload(rank->queues, sim->lines, sizeof(*rank->queues), sweep->buffered->injected);
	for (unsigned long i = rank->ready; i < to.ready; i++) {
		const u32 line = line_of(&to, to.lists[i]);
		const struct sim_source *source;

		port = sweep->planes ? sim_entry_port(sim, line) : line;
		source = &net->sources[port];
		if (max(source->due, source->birth) <= now)
			sent += send(sweep, &to, port);
		else
			sim_source_schedule(net, port, max(source->due, now));
	}
	to.ready = rank->ready;

	cursor = sim_calendar_open(net, now);
	any = sent || cursor;
	while (sim_calendar_next(sim, net, now, &cursor, &port))
		sent += send(sweep, &to, port);
	close_rank(&to);
	rank->level->occupancy -= (u64)sent * now;
	sweep->buffered->injected = sent;
	sim->work += sent;
	return any;
}

/*
 * inject() for a mirror with planes. A module has a queue in each, so whether it
 * must wait is known only when its next reply is due.
 */
static noinline bool inject_replies(struct sim *sim, struct sim_net *net)
{
	const struct sweep sweep = sweep_of(sim, net, true);
	struct open_rank to = open_rank(&sweep, sweep.buffered->ranks);
	u32 *const stalled_on = sweep.buffered->stalled_on;
	u32 cursor, port, sent = 0;

	while (to.ready != to.rank->ready) {
		const u32 line = line_of(&to, to.lists[--to.ready]);

		port = line & (sim_ports(sim) - 1);
		if (stalled_on[port] == line + 1) {
			stalled_on[port] = 0;
			sim_calendar_add(net, port, sim->now);
		}
	}

	cursor = sim_calendar_open(net, sim->now);
	while (sim_calendar_next(sim, net, sim->now, &cursor, &port)) {
		const u32 line = sim_reply_line(sim, port, net->sources[port].backlog.head);

		if ((to.rank->queues[line].state & ~to.flags) >= to.full) {
			stalled_on[port] = line + 1;
			continue;
		}
		enter(sim, &to, line, sim_take(sim, net, port));
		sim_source_schedule(net, port, sim->now + sweep.length);
		sent++;
	}
	close_rank(&to);
	to.rank->level->occupancy -= (u64)sent * sim->now;
	sim->work += sent;
	return sent;
}

/* As functions of their own, the long loops have the registers to themselves. */
static noinline bool inject_short(struct sim *sim, struct sim_net *net)
{
	const struct sweep sweep = sweep_of(sim, net, false);

	return inject(&sweep);
}

static noinline bool inject_extras(struct sim *sim, struct sim_net *net)
{
	const struct sweep sweep = sweep_of(sim, net, true);

	return sweep.planes && sweep.from_modules ? inject_replies(sim, net) : inject(&sweep);
}

static noinline bool cross_short(struct sim *sim, struct sim_net *net, struct sim_rank *rank)
{
	const struct sweep sweep = sweep_of(sim, net, false);

	return cross(&sweep, rank);
}

static noinline bool cross_extras(struct sim *sim, struct sim_net *net, struct sim_rank *rank)
{
	const struct sweep sweep = sweep_of(sim, net, true);

	return cross(&sweep, rank);
}

/*
 * A packet crosses one stage a cycle because a rank bids only after it has
 * moved. The sources bid before, if the first queue lies beyond the first switch.
 */
static __always_inline bool cycle(struct sim *sim, struct sim_net *net, const bool extras)
{
	const struct sweep sweep = sweep_of(sim, net, extras);
	const bool backwards = sim_has(sim, OMEGA_SIM_INSTANT_CREDIT);
	struct sim_rank *const first = sweep.buffered->ranks, *const final = sweep.buffered->last - 1;
	struct sim_rank *rank = backwards ? final : first;
	bool moved = false;

	if (!backwards || sweep.output_queues)
		moved = (extras ? inject_extras : inject_short)(sim, net);
	if (sweep.output_queues)
		bid(&sweep, first);

	for (u32 left = sweep.buffered->last->index; left; left--) {
		const struct sim_rank *to = rank + 1;

		if (to->ready_end != to->ready || (sweep.length > 1 && sim_next_tail(to) == sim->now))
			moved |= (extras ? cross_extras : cross_short)(sim, net, rank);
		if (!backwards)
			bid(&sweep, rank++);
		else if (rank-- != final)
			bid(&sweep, rank + 2);
	}

	if (backwards && !sweep.output_queues) {
		moved |= (extras ? inject_extras : inject_short)(sim, net);
		bid(&sweep, first);
	}
	return moved;
}

bool omega_sim_buffered_cycle(struct sim *sim, struct sim_net *net)
{
	const struct sim_buffered *buffered = net->state;

	return buffered->extras ? cycle(sim, net, true) : cycle(sim, net, false);
}
