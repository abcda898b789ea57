/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Shared memory. A request's packet becomes its reply. */
#ifndef OMEGA_SIM_MEMORY_H
#define OMEGA_SIM_MEMORY_H

#include "sim/flow/planes.h"
#include "sim/traffic/source.h"

/**
 * struct sim_request - the rest of a packet
 * @value: a request's addend; a reply's value; or for a request that waits in a
 *	switch, what to add to its partner's reply
 * @number: of requests that its processor made before it
 * @served: when its module is done with it
 * @partner: if its tag says that it will split, the last request that it took in
 * @older: the lone hot request before it in its queue
 * @waits_at: the line whose wait buffer holds it
 * @waits_level: and that line's level
 * @src: its processor
 * @dst: its module
 */
struct sim_request {
	u64 value;
	u32 number;
	u32 served;
	u32 partner;
	u32 older;
	u32 waits_at:27;
	u32 waits_level:5;
	u16 src;
	u16 dst;
};

/**
 * struct sim_processor - a source that waits for answers
 * @answered: requests
 * @last_answer: when the latest answer came
 * @stalled_from: 0, or the first cycle in which it could have made a request,
 *	had it not too many unanswered
 */
struct sim_processor {
	u32 answered;
	u32 last_answer;
	u32 stalled_from;
};

/**
 * struct sim_module - a memory module
 * @word: its ordinary word
 * @free_at: when it is done with all that it holds
 * @busy: measured cycles spent serving
 * @held: requests, and replies not yet sent: at most %SIM_MODULE_SLOTS
 */
struct sim_module {
	u64 word;
	u32 free_at;
	u32 busy;
	u32 held;
};

/**
 * struct sim_combiner - what a queue knows of its hot requests
 * @newest: top of a stack of those that have not been combined here
 * @lone: height of that stack
 * @waiting: requests in the wait buffer
 */
struct sim_combiner {
	u32 newest;
	u16 lone;
	u16 waiting;
};

void omega_sim_memory_layout(struct sim *sim, struct sim_arena *arena);
int omega_sim_memory_init(struct sim *sim);
void omega_sim_memory_draw(struct sim *sim, u32 port, u32 from);
void omega_sim_memory_turn_round(struct sim *sim, u32 id);
void omega_sim_memory_serve(struct sim *sim, u32 id, u32 when);
u32 omega_sim_memory_take(struct sim *sim, u32 port);
void omega_sim_memory_answer(struct sim *sim, u32 id, enum omega_sim_fate fate, u32 when);
u64 omega_sim_memory_count(const struct sim *sim);
int omega_sim_memory_report(struct sim *sim);

bool omega_sim_combine_enter(struct sim *sim, u32 index, u32 line, u32 id);
u32 omega_sim_combine_split(struct sim *sim, u32 id);

/* The level of the mirror that a reply must split to reach, or 0. */
static inline u32 sim_split_level(const struct sim_packet *packet)
{
	return (packet->tag & SIM_TAG_SPLIT) >> SIM_TAG_SPLIT_SHIFT;
}

/* A lone request that leaves its queue is the oldest, at the bottom of the stack. */
static __always_inline void sim_combine_leave(struct sim_level *level, u32 line,
					      const struct sim_packet *packet)
{
	const bool hot = sim_class(packet) == SIM_HOT;
	const bool lone = sim_split_level(packet) != level->split;

	level->combiners[line].lone -= hot & lone;
}

static inline void sim_memory_request(struct sim *sim, u32 id, u32 port, u32 number)
{
	struct sim_request *request = &sim->memory.requests[id];
	const u64 *addends = sim->memory.addends;

	request->value = addends ? addends[port * sim->options.quota + number] : 1;
	request->number = number;
	request->src = port;
	request->dst = sim_dst(sim, &sim->pool[id]);
}

static __always_inline bool sim_module_is_full(const struct sim *sim, u32 port)
{
	return sim->memory.modules[port].held == SIM_MODULE_SLOTS;
}

/* The line by which reply @id enters the mirror from @port: it is in its request's plane. */
static __always_inline u32 sim_reply_line(const struct sim *sim, u32 port, u32 id)
{
	return (sim_entry_line(sim, sim->memory.requests[id].src) & -sim_ports(sim)) | port;
}

#endif /* OMEGA_SIM_MEMORY_H */
