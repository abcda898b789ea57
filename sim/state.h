/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The state of one run. It has one owner, so nothing here is locked.
 *
 * A packet stays at one place in a pool for its whole life, and queues are
 * lists through that pool. All work is driven by lists of what can move, so a
 * cycle costs what happens in it, and one look at each source for every lap of
 * the calendar.
 *
 *	options.c	checks the request
 *	run.c		lays out memory and turns the clock
 *	traffic.c	who sends what, by which path
 *	trace.c		the same, from a trace
 *	queues.c	where the queues are
 *	buffered.c	moves packets between them
 *	contest.c	drop and retry
 *	memory.c	processors and memory modules
 *	combine.c	combining and splitting fetch-and-adds
 *	stats.c		means, intervals, percentiles and the verdict on saturation
 *	report.c	what goes back to the caller
 */
#ifndef OMEGA_SIM_STATE_H
#define OMEGA_SIM_STATE_H

#include <linux/kernel.h>
#include <linux/math64.h>

#include "core/geometry.h"
#include "sim/random.h"
#include "sim/stats.h"

#define SIM_NEVER		U32_MAX
#define SIM_CALENDAR_CYCLES	4096
#define SIM_MODULE_SLOTS	4
/* Steps of work, each about one hop, between chances for other tasks to run. */
#define SIM_WORK_PER_YIELD	16384

/* A packet's tag is class:2, unused:1, split:5, then its outputs at all stages. */
#define SIM_TAG_CLASS_SHIFT	30
#define SIM_TAG_SPLIT_SHIFT	24
#define SIM_TAG_SPLIT		(0x1fU << SIM_TAG_SPLIT_SHIFT)
#define SIM_TAG_OUTPUTS		((1U << SIM_TAG_SPLIT_SHIFT) - 1)

/**
 * struct sim_packet - known by its place in the pool; 0 is none, and a scratch pad
 * @next: in its queue
 * @tag: see above
 */
struct sim_packet {
	u32 next;
	u32 tag;
};

/**
 * struct sim_times - what a packet needs only at its ends
 * @born: when it was made
 * @entered: when it left its source
 */
struct sim_times {
	u32 born;
	u32 entered;
};

/**
 * struct sim_fifo - a list of packets
 * @head: the oldest; means nothing if @tail is 0
 * @tail: the newest, or 0
 */
struct sim_fifo {
	u32 head;
	u32 tail;
};

/**
 * struct sim_source - where packets enter a network
 * @random: random traffic: its own stream, so that its packets do not depend
 *	on when the network takes them
 * @backlog: a trace or a memory module: packets that wait
 * @birth: when the next packet is or was made, or %SIM_NEVER if that is not
 *	known. Later ones do not exist yet, so an endless queue takes no memory.
 * @bits: random traffic: what picks the next packet's destination
 * @due: when to look at it again; it sends nothing sooner
 * @next: 1 + the next line on its page of the calendar, 0, or %SIM_SOURCE_IDLE
 * @made: packets before the next one
 * @early: those of them that were made in the warm-up
 */
struct sim_source {
	union {
		u64 random;
		struct sim_fifo backlog;
	};
	u32 birth;
	u32 bits;
	u32 due;
	u32 next;
	u32 made;
	u32 early;
};

/**
 * struct sim_level - the lines that leave one stage; level 0 leaves the sources
 * @queues: buffered: one a line
 * @ready: buffered: list of the queues that can take a packet that wants them
 * @ready_end: end of that list
 * @heads: buffered: list of the queues that have a new first packet
 * @heads_end: end of that list
 * @index: the level's number
 * @digit_bits: log2 of the size of the switches before this level
 * @shift: where their output is in a tag
 * @capacity: of each queue
 * @split: combining: the level of the mirror that a pair made here splits to reach
 * @transfers: buffered, long packets: ring of those crossing to this level
 * @transfers_begun: entries ever put in that ring
 * @transfers_ended: entries ever taken from it
 * @held_until: drop and retry, long packets: when each line is free
 * @combiners: combining: one a queue
 * @links: counters for each line, if the caller wants them
 * @packets: that reached this level
 * @blocked: drop and retry: tries that failed to
 * @combined: pairs combined here
 * @occupancy: times when slots were freed, less times when they were filled
 */
struct sim_level {
	struct sim_queue *queues;
	unsigned long ready;
	unsigned long ready_end;
	unsigned long heads;
	unsigned long heads_end;
	u32 index;
	u32 digit_bits;
	u32 shift;
	u32 capacity;
	u32 split;
	struct sim_transfer *transfers;
	u32 transfers_begun;
	u32 transfers_ended;
	u32 *held_until;
	struct sim_combiner *combiners;
	struct omega_sim_link *links;
	u64 packets;
	u64 blocked;
	u64 combined;
	u64 occupancy;
};

/**
 * struct sim_net - the network, or its mirror
 * @next: the network that runs after it in each cycle, or NULL
 * @sources: one a line
 * @lists: buffered: holds the lists of all levels, so that one register finds them
 * @trying: retry: for each source, the packet that it has failed to send, or 0
 * @injected: buffered: packets that the sources sent in the latest cycle
 * @last: the level of the destinations. With output queues it is one past the
 *	last stage's, and reached through switches of one input and one output.
 * @levels: from the sources to @last
 * @calendar: for each cycle, modulo its size, 1 + the first source due, or 0
 *
 * Read from right to left with every line's number written backwards, an Omega
 * network is an Omega network again. So the mirror runs on the same code.
 */
struct sim_net {
	struct sim_net *next;
	struct sim_source *sources;
	struct sim_queue **lists;
	u32 *trying;
	u32 injected;
	struct sim_level *last;
	struct sim_level levels[OMEGA_MAX_STAGES + 2];
	u32 calendar[SIM_CALENDAR_CYCLES];
};

/**
 * struct sim_traffic - who sends what
 * @sources: how many ports send
 * @uniform: a timed run with nothing to decide but a uniform destination
 * @hot_below: a packet is hot if its 32 random bits are less
 * @roles: OMEGA_SIM_PORT_* for each port
 * @dests: NULL, or one a port
 * @broken: NULL, or a flag for each link
 * @gaps: between births
 */
struct sim_traffic {
	u32 sources;
	bool uniform;
	u64 hot_below;
	u8 *roles;
	u32 *dests;
	bool *broken;
	struct sim_gaps gaps;
};

/**
 * struct sim_memory - processors and memory modules
 * @requests: one for each packet of the pool
 * @processors: one a port
 * @modules: one a port
 * @answer_times: for each processor, a ring of when its latest answers came
 * @ring_bits: log2 of the size of each ring
 * @reversed: each port's number, written backwards
 * @addends: NULL, or the caller's
 * @accesses: NULL, or for the caller
 * @hot_word: its value
 */
struct sim_memory {
	struct sim_request *requests;
	struct sim_processor *processors;
	struct sim_module *modules;
	u32 *answer_times;
	u32 ring_bits;
	u16 *reversed;
	u64 *addends;
	struct omega_sim_access *accesses;
	u64 hot_word;
};

/**
 * struct sim - a run
 * @now: the cycle. In a trace it stands still while the network is empty.
 * @err: once set, every loop gives up
 * @work: steps done
 * @next_yield: value of @work at which to let other tasks run
 * @pool: packets
 * @times: one for each packet of @pool
 * @spares: a stack of packets that were used and are free. A list through @pool
 *	would be read one cache miss at a time.
 * @free: its height
 * @used: packets ever used
 * @warmup: first measured cycle
 * @end: first cycle not run, or %SIM_NEVER for a trace or a quota
 * @idle_latency: in an empty network
 * @plain: nothing is on but what most runs need, so the short loops will do
 * @random: the stream for contests, paths and back-off
 * @delivered: packets, in the whole run
 * @dropped: likewise
 * @unreachable: likewise
 * @retries: likewise
 * @early_hops: hops in the warm-up
 * @early_combined: pairs combined in the warm-up
 * @last_fate: unless @plain, the latest cycle in which a packet ended
 * @trace_made: lines of the trace whose time has come
 * @trace_skipped: cycles of the trace in which @now stood still
 * @unsent: for each source, packets taken from it in the warm-up or lost
 * @received: for each destination, packets in the measured cycles
 * @hops: buffered: one for each ready output of a level
 * @routes: drop and retry: those still in this cycle's contest
 * @keys: drop and retry: their lots
 * @claims: drop and retry: for each line, the best lot; all 0 between stages
 * @geo: the wiring
 * @options: the caller's request, checked
 * @traffic: who sends what
 * @memory: with OMEGA_SIM_MEMORY
 * @nets: the mirror, if any, runs first: an answer frees its processor at once
 * @forward: the network
 * @mirror: with OMEGA_SIM_MEMORY, the network for replies
 * @stats: what was measured
 * @result: for the caller
 */
struct sim {
	u32 now;
	int err;
	u64 work;
	u64 next_yield;
	struct sim_packet *pool;
	struct sim_times *times;
	u32 *spares;
	u32 free;
	u32 used;
	u32 warmup;
	u32 end;
	u32 idle_latency;
	bool plain;
	u64 random;
	u64 delivered;
	u64 dropped;
	u64 unreachable;
	u64 retries;
	u64 early_hops;
	u64 early_combined;
	u32 last_fate;
	u32 trace_made;
	u64 trace_skipped;
	u32 *unsent;
	u32 *received;
	struct sim_hop *hops;
	u64 *routes;
	u32 *keys;
	u32 *claims;
	struct omega_geometry geo;
	struct omega_sim options;
	struct sim_traffic traffic;
	struct sim_memory memory;
	struct sim_net *nets;
	struct sim_net forward;
	struct sim_net mirror;
	struct sim_stats stats;
	struct omega_sim_result result;
};

/**
 * struct sim_arena - deals out one block of memory
 * @base: the block, or NULL to find how big it must be
 * @used: bytes dealt
 */
struct sim_arena {
	u8 *base;
	u64 used;
};

static inline void *sim_arena_take(struct sim_arena *arena, u64 count, size_t size)
{
	const u64 offset = arena->used;

	arena->used += ALIGN(count * size, 64);
	return arena->base && count ? arena->base + offset : NULL;
}

/* Points @array at @count items, or at nothing if there are none. */
#define sim_arena_array(arena, array, count) \
	((array) = sim_arena_take(arena, count, sizeof(*(typeof(array))NULL)))

int omega_sim_options_check(const struct omega_sim *options, const struct omega_geometry *geo);
int omega_sim_yield(struct sim *sim);
int omega_sim_read(struct sim *sim, void *to, const struct omega_sim_array *array, u32 first,
		   u32 count);
int omega_sim_report(struct sim *sim);

/* Counts work done. Returns an errno if the run must stop. */
static __always_inline int sim_spend(struct sim *sim, u32 work)
{
	sim->work += work;
	return unlikely(sim->work >= sim->next_yield) ? omega_sim_yield(sim) : 0;
}

static inline u32 sim_ports(const struct sim *sim)
{
	return sim->geo.network.ports;
}

static inline bool sim_has(const struct sim *sim, enum omega_sim_flags flag)
{
	return sim->options.flags & flag;
}

static inline bool sim_is_buffered(const struct sim *sim)
{
	return sim->options.flow == OMEGA_SIM_BUFFERED;
}

static inline bool sim_is_trace(const struct sim *sim)
{
	return sim->options.trace.count;
}

static inline u64 sim_ended(const struct sim *sim)
{
	return sim->delivered + sim->dropped + sim->unreachable;
}

static inline enum sim_class sim_class(const struct sim_packet *packet)
{
	return packet->tag >> SIM_TAG_CLASS_SHIFT;
}

/* The pool has room for as many packets as the network can hold. */
static __always_inline u32 sim_packet_alloc(struct sim *sim)
{
	return likely(sim->free) ? sim->spares[--sim->free] : ++sim->used;
}

static __always_inline void sim_packet_free(struct sim *sim, u32 id)
{
	sim->spares[sim->free++] = id;
}

/* @condition ? @a : @b, by a mask: a branch on random traffic would be a coin toss. */
static __always_inline u32 sim_select(bool condition, u32 a, u32 b)
{
	return b ^ ((a ^ b) & -(u32)condition);
}

static __always_inline void sim_fifo_push(struct sim_fifo *fifo, struct sim_packet *pool, u32 id)
{
	const u32 tail = fifo->tail;

	pool[tail].next = id;
	fifo->head = sim_select(tail, fifo->head, id);
	fifo->tail = id;
}

static __always_inline u32 sim_fifo_pop(struct sim_fifo *fifo, const struct sim_packet *pool)
{
	const u32 id = fifo->head;

	fifo->head = pool[id].next;
	fifo->tail = sim_select(fifo->tail != id, fifo->tail, 0);
	return id;
}

#endif /* OMEGA_SIM_STATE_H */
