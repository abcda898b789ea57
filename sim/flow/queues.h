/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The queues of the buffered network, and the small steps that change them.
 *
 * What random traffic decides is never a branch, which would be a coin toss. The
 * tricks that see to that are all here: OPTIMIZER_HIDE_VAR() keeps the compiler
 * from turning a conditional move back into one.
 */
#ifndef OMEGA_SIM_QUEUES_H
#define OMEGA_SIM_QUEUES_H

#include "sim/flow/flow.h"

/*
 * A queue's state is one word, so that one comparison tells whether it can move.
 * From the top: two flags, the slots in use, and a bit for each input of the
 * switch before it whose first packet wants to come here.
 */
#define SIM_SLOT	0x00010000U
#define SIM_LEAVING	0x20000000U	/* a slot holds the tail of an unlisted packet */
#define SIM_BUSY	0x40000000U	/* a long packet is coming in, and no other can */
#define SIM_FLAGS	(SIM_LEAVING | SIM_BUSY)

/**
 * struct sim_queue - a queue, and the switch output that feeds it
 * @head: first packet of its list, if it has any
 * @tail: the last, likewise
 * @after: bits of the inputs after the one that came last
 * @bit: its own bit, as an input of the switch after it
 * @state: see above
 */
struct sim_queue {
	u32 head;
	u32 tail;
	u16 after;
	u16 bit;
	u32 state;
};

#define SIM_QUEUE_SHIFT	4
static_assert(sizeof(struct sim_queue) == BIT(SIM_QUEUE_SHIFT), "the wiring works on offsets");

/**
 * struct sim_hop - a move that has been decided
 * @in: the queue whose first packet won
 * @out: the queue that it goes to
 */
struct sim_hop {
	struct sim_queue *in;
	struct sim_queue *out;
};

/**
 * struct sim_transfer - a long packet on its way between two queues
 * @due: when its tail leaves
 * @in: the place of the queue that it leaves
 * @out: and of the one that it enters
 */
struct sim_transfer {
	u32 due;
	u32 in;
	u32 out;
};

/**
 * struct sim_rank - the queues of one level
 * @queues: one a line. The planes' queues on the same line are next to each other: a
 *	plane apart, they would fight for the same places in the cache.
 * @ready: list of the queues that can take a packet that wants them
 * @ready_end: end of that list
 * @heads: list of the queues that have a new first packet
 * @heads_end: end of that list
 * @level: its counters
 * @stage: the switches after it, with a queue's offset for each line
 * @index: the level's number
 * @capacity: of each queue
 * @transfers: with long packets, a ring of those that are crossing to this level
 * @transfer_mask: its size, less one
 * @transfers_begun: entries ever put in that ring
 * @transfers_ended: entries ever taken from it
 */
struct sim_rank {
	struct sim_queue *queues;
	unsigned long ready;
	unsigned long ready_end;
	unsigned long heads;
	unsigned long heads_end;
	struct sim_level *level;
	struct omega_exchange stage;
	u32 index;
	u32 capacity;
	struct sim_transfer *transfers;
	u32 transfer_mask;
	u32 transfers_begun;
	u32 transfers_ended;
};

/**
 * enum sim_loops - which copy of the loops a network needs: see sweep.h
 * @SIM_SHORT: the commonest
 * @SIM_EXTRAS: for long packets, output queues, memory or counters for links
 * @SIM_PLANES: for those, and planes
 */
enum sim_loops { SIM_SHORT, SIM_EXTRAS, SIM_PLANES };

/**
 * struct sim_buffered - the state of a buffered network
 * @lists: holds the lists of all ranks, so that one register finds them
 * @hops: one for each ready queue of a rank
 * @arrivals: packets that reach their destinations in this cycle
 * @passed_over: with planes, ready queues whose destination picked another
 * @stalled_on: in a mirror with planes, for each module, 1 + the line of the full queue
 *	that its next reply waits for, or 0
 * @loops: those that it needs
 * @plane_bits: of a queue's place in its rank, those that are its plane
 * @injected: packets that the sources sent in the latest cycle
 * @last: the destinations
 * @ranks: from the sources to @last
 */
struct sim_buffered {
	struct sim_queue **lists;
	struct sim_hop *hops;
	u32 *arrivals;
	struct sim_queue **passed_over;
	u32 *stalled_on;
	enum sim_loops loops;
	u32 plane_bits;
	u32 injected;
	struct sim_rank *last;
	struct sim_rank ranks[SIM_MAX_LEVELS];
};

bool omega_sim_buffered_cycle(struct sim *sim, struct sim_net *net);
bool omega_sim_inject_short(struct sim *sim);
bool omega_sim_inject_extras(struct sim *sim, struct sim_net *net);
bool omega_sim_inject_planes(struct sim *sim, struct sim_net *net);

/* Where in its rank the queue on @line is. */
static __always_inline u32 sim_queue_place(const struct sim *sim, u32 plane_bits, u32 line)
{
	return (line & (sim_ports(sim) - 1)) << plane_bits | sim_plane(sim, line);
}

static __always_inline u32 sim_queue_line(const struct sim *sim, u32 plane_bits, u32 place)
{
	return omega_low_bits(place, plane_bits) << sim_geo(sim)->port_bits | place >> plane_bits;
}

static inline struct sim_transfer *sim_transfer(const struct sim_rank *rank, u32 number)
{
	return &rank->transfers[number & rank->transfer_mask];
}

/* When the next tail reaches @rank, or SIM_NEVER. */
static __always_inline u32 sim_next_tail(const struct sim_rank *rank)
{
	return rank->transfers_ended == rank->transfers_begun ?
	       SIM_NEVER : sim_transfer(rank, rank->transfers_ended)->due;
}

/* The wiring is worked out on offsets in bytes, which saves scaling to lines and back. */
static __always_inline unsigned long sim_queue_offset(const struct sim_queue *first,
						      const struct sim_queue *queue)
{
	return (const u8 *)queue - (const u8 *)first;
}

/* The queue at @early + @late, added in that order, since @late is slow to load. */
static __always_inline struct sim_queue *sim_queue_at(struct sim_queue *first, unsigned long early,
						      unsigned long late)
{
	void *queue = first;

	OPTIMIZER_HIDE_VAR(queue);
	queue += early;
	OPTIMIZER_HIDE_VAR(queue);
	return queue + late;
}

/* Writes the entry, and steps over it if @a < @b: a compare and an add with carry. */
static __always_inline void sim_list_if_less(struct sim_queue **lists, unsigned long *end,
					     struct sim_queue *queue, u32 a, u32 b)
{
	OPTIMIZER_HIDE_VAR(a);
	OPTIMIZER_HIDE_VAR(b);
	lists[*end] = queue;
	*end += a < b;
}

/* The bids in @state if @used is less than @full, and otherwise none. */
static __always_inline u16 sim_bids_if_room(u32 state, u32 used, u32 full)
{
	u32 bids = 0;

	OPTIMIZER_HIDE_VAR(bids);
	bids = used < full ? state : bids;
	OPTIMIZER_HIDE_VAR(bids);
	return bids;
}

/* The slots in use if @state has no bids and is not busy, and otherwise more than any queue has. */
static __always_inline u32 sim_slots_if_unwanted(u32 state)
{
	return rol32(state, 16);
}

/* Round robin: the first bidder after the last winner, or else the first of all. */
static __always_inline u32 sim_queue_winner(const struct sim_queue *out)
{
	const unsigned long state = out->state;

	return __ffs((state & out->after) ?: state);
}

/* Takes the bid of @in out of @state, and moves the round robin of @out past it. */
static __always_inline u32 sim_queue_honour_bid(const struct sim_queue *in, struct sim_queue *out,
						u32 state)
{
	u32 from_winner = -(u32)in->bit;

	OPTIMIZER_HIDE_VAR(from_winner);
	out->after = from_winner << 1;
	return state + from_winner;
}

/* Puts packet @id at the end of the list of @queue, which may be @empty. */
static __always_inline void sim_queue_append(struct sim_queue *queue, struct sim_packet *pool,
					     u32 id, bool empty)
{
	u32 *link = &pool[queue->tail].next;

	OPTIMIZER_HIDE_VAR(link);
	link = empty ? &queue->head : link;
	OPTIMIZER_HIDE_VAR(link);
	*link = id;
	queue->tail = id;
}

/*
 * A big network outgrows the cache. If @visits of the @count items of an array are
 * about to be used in no order, it is quicker to read it through first. Prefetch
 * instructions, in their place, gain next to nothing.
 */
static __always_inline void sim_preload(const void *array, u32 count, size_t item_size, u32 visits)
{
	if (likely(visits < 2048) || visits < count / 16)
		return;
	for (size_t byte = 0; byte < count * item_size; byte += 64)
		(void)READ_ONCE(((const u8 *)array)[byte]);
}

/* Whether @visits are too few to preload for, among @lines that outgrow the cache. */
static __always_inline bool sim_few_of_many(u32 lines, u32 visits)
{
	return unlikely(lines > 4096) && visits < lines / 16;
}

/* For fewer arrivals than this, a loop of their own costs more than it saves. */
#define SIM_FEW			8

/* With more packets than this in use, each is prefetched so many steps before its turn. */
#define SIM_CACHED_PACKETS	4096
#define SIM_LOOKAHEAD		8

/* Of a list of @count, how many should prefetch for the one that is SIM_LOOKAHEAD after them. */
static __always_inline unsigned long sim_prefetchers(const struct sim *sim, unsigned long count)
{
	return sim->used > SIM_CACHED_PACKETS && count > SIM_LOOKAHEAD ? count - SIM_LOOKAHEAD : 0;
}

#endif /* OMEGA_SIM_QUEUES_H */
