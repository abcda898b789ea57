/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The state of one simulated network. It has one owner, so nothing here is locked.
 *
 * A packet stays at one place in a pool for its whole life, and queues are
 * lists through that pool. All work is driven by lists of what can move, so a
 * cycle costs what happens in it, and one look at each source for every lap of
 * the calendar.
 *
 *	options.c	checks a request
 *	setup.c		lays out its memory
 *	step.c		turns the clock
 *	run.c		a timed run, a quota or a trace, made of those steps
 *	stats.c		means, intervals, percentiles and the verdict on saturation
 *	report.c	what goes back to the caller
 *	arrays.c	copies the caller's arrays
 *	flow/		the flow controls, which move packets: start at flow.h
 *	traffic/	where packets come from, and what becomes of them
 *	memory/		processors, memory modules and combining
 */
#ifndef OMEGA_SIM_STATE_H
#define OMEGA_SIM_STATE_H

#include <linux/kernel.h>
#include <linux/math64.h>

#include "core/geometry.h"
#include "sim/random.h"
#include "sim/stats.h"
#include "sim/step.h"

#define SIM_NEVER		U32_MAX
#define SIM_CALENDAR_CYCLES	4096
#define SIM_MODULE_SLOTS	4
/* Output queues add a level for the destinations. */
#define SIM_MAX_LEVELS		(OMEGA_MAX_STAGES + 2)
/* Steps of work, each about one hop, between chances for other tasks to run. */
#define SIM_WORK_PER_YIELD	16384

/* A packet's tag is class:2, unused:1, split:5, then its outputs at all stages. */
#define SIM_TAG_CLASS_SHIFT	30
#define SIM_TAG_SPLIT_SHIFT	24
#define SIM_TAG_SPLIT		(0x1fU << SIM_TAG_SPLIT_SHIFT)
#define SIM_TAG_OUTPUTS		((1U << SIM_TAG_SPLIT_SHIFT) - 1)

/**
 * struct sim_packet - known by its place in the pool; 0 is none, and a scratch pad
 * @next: in its queue; the flow control's to use, while the packet is inside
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
 * struct sim_fifo - a list of packets, or of messages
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
 * @backlog: messages, or a memory module's replies, that wait
 * @birth: when the next packet is or was made, or %SIM_NEVER if that is not
 *	known. Later ones do not exist yet, so an endless queue takes no memory.
 * @bits: random traffic: what picks the next packet's destination
 * @uncut: messages: cycles of the first that are in no packet yet; 0 until it is begun
 * @due: when to look at it again; it sends nothing sooner
 * @next: 1 + the next port on its page of the calendar or among the parked, 0,
 *	or %SIM_SOURCE_IDLE
 * @made: packets before the next one
 * @early: those of them that were made in the warm-up
 */
struct sim_source {
	union {
		u64 random;
		struct sim_fifo backlog;
	};
	u32 birth;
	union {
		u32 bits;
		u32 uncut;
	};
	u32 due;
	u32 next;
	u32 made;
	u32 early;
};

/**
 * struct sim_level - what is counted of the lines that leave one stage, or the sources
 * @packets: that reached this level
 * @blocked: tries that failed to
 * @combined: pairs combined here
 * @occupancy: times when slots were freed, less times when they were filled
 * @links: NULL, or the same for each line. Flits are counted in their load.
 * @combiners: NULL, or one for each queue that combines
 * @split: combining: the level of the mirror that a pair made here splits to reach
 */
struct sim_level {
	u64 packets;
	u64 blocked;
	u64 combined;
	u64 occupancy;
	struct omega_sim_link *links;
	struct sim_combiner *combiners;
	u32 split;
};

/**
 * struct sim_net - the network, or its mirror
 * @next: the network that runs after it in each cycle, or NULL
 * @state: the flow control's own
 * @sources: one a port
 * @geo: its wiring
 * @levels: level 0 leaves the sources, and level s + 1 leaves stage s
 * @calendar: for each cycle, modulo its size, 1 + the first source due, or 0
 */
struct sim_net {
	struct sim_net *next;
	void *state;
	struct sim_source *sources;
	struct omega_geometry geo;
	struct sim_level levels[SIM_MAX_LEVELS];
	u32 calendar[SIM_CALENDAR_CYCLES];
};

/**
 * struct sim_traffic - who sends what
 * @sources: how many ports send
 * @uniform: a timed run with nothing to decide but a uniform destination
 * @shaped: there are bursts, or each source has a load of its own
 * @choice_of_path: there are several paths, or some may be closed
 * @overloaded: more is asked of some link than it can carry
 * @hot_from: the first cycle in which hot packets are made
 * @hot_cycles: for how many they are
 * @hot_below: a packet is then hot if its 32 random bits are less
 * @burst_below: a burst goes on if 32 random bits are less
 * @parked: 1 + the first source that waits for a path, or 0
 * @roles: OMEGA_SIM_PORT_* for each port
 * @dests: NULL, or one a port
 * @senders: NULL, or for each port its part of @rates
 * @rates: the caller's flows
 * @demand: for each port, the load that is addressed to it in particular
 * @broken: NULL, or a flag for each link
 * @gaps: between births
 */
struct sim_traffic {
	u32 sources;
	bool uniform;
	bool shaped;
	bool choice_of_path;
	bool overloaded;
	u32 hot_from;
	u32 hot_cycles;
	u64 hot_below;
	u32 burst_below;
	u32 parked;
	u8 *roles;
	u32 *dests;
	struct sim_sender *senders;
	struct sim_rate *rates;
	u64 *demand;
	bool *broken;
	struct sim_gaps gaps;
};

/**
 * struct sim_messages - traffic that is injected
 * @slots: &omega_sim_owner.slots of them, from 1 on; NULL for random traffic
 * @tickets: one a slot; NULL for a trace, whose line i is in slot i + 1
 * @slot_of: for each packet of the pool, the message that it was cut from
 * @accounts: one a port
 * @used: slots ever used
 * @spare: the first of a list of those that are free again, or 0
 * @inside: messages that have not ended
 * @ended: those that have, and are not yet taken, in order of time. One that is
 *	given up ends at once, before others whose fate is known already, so
 *	those have the second list to themselves.
 */
struct sim_messages {
	struct sim_message *slots;
	struct sim_ticket *tickets;
	u32 *slot_of;
	struct sim_account *accounts;
	u32 used;
	u32 spare;
	u32 inside;
	struct sim_fifo ended[2];
};

/**
 * struct sim_memory - processors and memory modules
 * @requests: one for each packet of the pool
 * @processors: one a port
 * @modules: one a port
 * @answer_times: for each processor, a ring of when its latest answers came
 * @ring_bits: log2 of the size of each ring
 * @mirrored: each port's number in the mirror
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
	u16 *mirrored;
	u64 *addends;
	struct omega_sim_access *accesses;
	u64 hot_word;
};

/**
 * struct sim_sink - what reached a destination in the measured cycles
 * @packets: how many
 * @busy: cycles for which they filled its link
 */
struct sim_sink {
	u32 packets;
	u32 busy;
};

/* A big allocation cannot be interrupted, so the memory comes in parts. */
enum sim_block {
	SIM_ARENA, SIM_POOL, SIM_TIMES, SIM_SPARES, SIM_REQUESTS, SIM_SLOT_OF, SIM_SLOTS,
	SIM_TICKETS, SIM_BLOCKS
};

/**
 * struct sim - a network, its traffic and what is measured
 * @now: the clock, which stands still while the network is at rest
 * @wake: the next cycle that must be run, or %SIM_NEVER
 * @horizon: the furthest that @now may go
 * @err: once set, every long loop gives up; a cycle is always finished
 * @skipped: the owner's cycle, less @now
 * @work: steps done
 * @next_yield: value of @work at which to let other tasks run
 * @flow: the flow control
 * @pool: packets
 * @times: one for each packet of @pool
 * @spares: a stack of packets that were used and are free. A list through @pool
 *	would be read one cache miss at a time.
 * @free: its height
 * @used: packets ever used
 * @planes: at least 1
 * @lines: of a level, in all planes: see flow/planes.h
 * @warmup: first measured cycle
 * @end: first cycle not run, or %SIM_NEVER unless the run is timed
 * @idle_latency: in an empty network
 * @busy_is_count: a packet that arrives is one latency and one busy cycle, so that
 *	those cycles need not be counted
 * @last_fate: the latest cycle in which a packet ended
 * @random: the stream for contests, paths and back-off
 * @delivered: packets, in the whole run
 * @dropped: likewise
 * @unreachable: likewise
 * @retries: likewise
 * @early_hops: hops in the warm-up
 * @early_combined: pairs combined in the warm-up
 * @unsent: for each source, packets taken from it in the warm-up or lost
 * @sinks: one a port
 * @entries: with planes, each source's line
 * @merges: with planes, one for each destination
 * @options: the caller's request, checked
 * @owner: no slots for random traffic
 * @traffic: who sends what
 * @messages: for a trace, or a network that is stepped
 * @memory: with OMEGA_SIM_MEMORY
 * @nets: the mirror, if any, runs first: an answer frees its processor at once
 * @forward: the network
 * @mirror: with OMEGA_SIM_MEMORY, the network for replies
 * @stats: what was measured
 * @result: for the caller
 * @budget: pays for all this
 * @blocks: the memory
 * @block_bytes: its sizes
 * @flow_states: what &sim_net.state points to
 */
struct sim {
	u32 now;
	u32 wake;
	u32 horizon;
	int err;
	u64 skipped;
	u64 work;
	u64 next_yield;
	const struct sim_flow *flow;
	struct sim_packet *pool;
	struct sim_times *times;
	u32 *spares;
	u32 free;
	u32 used;
	u32 planes;
	u32 lines;
	u32 warmup;
	u32 end;
	u32 idle_latency;
	bool busy_is_count;
	u32 last_fate;
	u64 random;
	u64 delivered;
	u64 dropped;
	u64 unreachable;
	u64 retries;
	u64 early_hops;
	u64 early_combined;
	u32 *unsent;
	struct sim_sink *sinks;
	u32 *entries;
	struct sim_merge *merges;
	struct omega_sim options;
	struct omega_sim_owner owner;
	struct sim_traffic traffic;
	struct sim_messages messages;
	struct sim_memory memory;
	struct sim_net *nets;
	struct sim_net forward;
	struct sim_net mirror;
	struct sim_stats stats;
	struct omega_sim_result result;
	struct omega_budget *budget;
	void *blocks[SIM_BLOCKS];
	u64 block_bytes[SIM_BLOCKS];
	u64 flow_states[];
};

/**
 * struct sim_arena - deals out one block of zeroed memory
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

int omega_sim_yield(struct sim *sim);

/* Counts work done, and lets other tasks run. Returns an errno if the run must stop. */
static __always_inline int sim_spend(struct sim *sim, u32 work)
{
	sim->work += work;
	return unlikely(sim->work >= sim->next_yield) ? omega_sim_yield(sim) : sim->err;
}

static inline const struct omega_geometry *sim_geo(const struct sim *sim)
{
	return &sim->forward.geo;
}

static inline u32 sim_ports(const struct sim *sim)
{
	return sim_geo(sim)->network.ports;
}

static inline bool sim_has(const struct sim *sim, enum omega_sim_flags flag)
{
	return sim->options.flags & flag;
}

static inline bool sim_has_messages(const struct sim *sim)
{
	return sim->owner.slots;
}

/* The owner's number for the present cycle. A rule that counts cycles must use this. */
static inline u64 sim_cycle(const struct sim *sim)
{
	return sim->skipped + sim->now;
}

/* The destinations' level. With output queues it is one past the last stage's. */
static inline u32 sim_last_level(const struct sim *sim)
{
	return sim_geo(sim)->stages + sim_has(sim, OMEGA_SIM_OUTPUT_QUEUES);
}

/* Whether the lines of @level have the queues, or the lanes, of a stage. */
static inline bool sim_has_queues(const struct sim *sim, u32 level)
{
	return sim->options.buffer &&
	       level - sim_has(sim, OMEGA_SIM_OUTPUT_QUEUES) < sim_geo(sim)->stages;
}

static inline u64 sim_ended(const struct sim *sim)
{
	return sim->delivered + sim->dropped + sim->unreachable;
}

static inline enum sim_class sim_class(const struct sim_packet *packet)
{
	return packet->tag >> SIM_TAG_CLASS_SHIFT;
}

static inline u32 sim_dst(const struct sim *sim, const struct sim_packet *packet)
{
	return packet->tag & (sim_ports(sim) - 1);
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

/* @tail_next is where the item that is now @fifo->tail, even if 0, names its successor. */
static __always_inline void sim_fifo_push(struct sim_fifo *fifo, u32 *tail_next, u32 id)
{
	*tail_next = id;
	fifo->head = sim_select(fifo->tail, fifo->head, id);
	fifo->tail = id;
}

/* Takes the first item out. @next is what it names as its successor. */
static __always_inline void sim_fifo_pop(struct sim_fifo *fifo, u32 next)
{
	fifo->tail = sim_select(fifo->tail != fifo->head, fifo->tail, 0);
	fifo->head = next;
}

/* Moves a stored @time back with the clock. One that is long past stays past. */
static inline void sim_rewind(u32 *time, u32 cycles)
{
	if (*time != SIM_NEVER)
		*time -= min(*time, cycles);
}

#endif /* OMEGA_SIM_STATE_H */
