/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A flow control moves packets from the sources to the destinations, and knows
 * nothing of where they come from. In each cycle it
 *
 * - opens the calendar, and gets the sources that are due from sim_calendar_next();
 * - gets a packet from each with sim_take(), and gives the source back with
 *   sim_source_schedule(), at once or when it could send again;
 * - moves packets along their tags, by &struct omega_exchange or omega_route_line(),
 *   in each plane (planes.h), and counts what it does in &struct sim_level;
 * - hands those that arrive to omega_sim_deliver(), and any that it loses to
 *   omega_sim_lose();
 * - tells sim_spend() how many steps all that took.
 *
 * A new one is a table below, a case in setup.c, and its options in options.c.
 */
#ifndef OMEGA_SIM_FLOW_H
#define OMEGA_SIM_FLOW_H

#include "sim/flow/planes.h"
#include "sim/memory/memory.h"
#include "sim/traffic/messages.h"

/**
 * struct sim_flow - the operations of a flow control
 * @state_size: of what &sim_net.state points to, which starts zeroed
 * @flits: it moves flits. A message is then one packet, of sim_packet_length(), and
 *	it reports each flit that arrives to sim_count_busy().
 * @idle_latency: of a packet of the usual length in an empty network
 * @capacity: the most packets that it can have taken and not yet handed back
 * @layout: deals out its arrays. It is called twice: first to find their size,
 *	when every array is NULL, and perhaps far too big to make.
 * @init: optional: sets up what does not start as zero
 * @cycle: runs cycle &sim.now to its end. Returns whether anything moved; if not,
 *	nothing may until a source is due or @next_event comes.
 * @next_event: optional: after a cycle in which nothing moved, the next in which
 *	something will by itself, or %SIM_NEVER
 * @slots_used: in the queue or lanes on a line. Asked only if sim_has_queues().
 * @count: the packets at a level, up to sim_last_level(), found by looking. Each
 *	that is inside counts at one level. A run fails if any is missing.
 * @rewind: optional: calls sim_rewind() on every time that it has stored
 */
struct sim_flow {
	size_t state_size;
	bool flits;
	u32 (*idle_latency)(const struct sim *sim);
	u64 (*capacity)(const struct sim *sim);
	void (*layout)(struct sim *sim, struct sim_net *net, struct sim_arena *arena);
	void (*init)(struct sim *sim, struct sim_net *net);
	bool (*cycle)(struct sim *sim, struct sim_net *net);
	u32 (*next_event)(const struct sim *sim, const struct sim_net *net);
	u32 (*slots_used)(const struct sim *sim, const struct sim_net *net, u32 level, u32 line);
	u64 (*count)(const struct sim *sim, const struct sim_net *net, u32 level);
	void (*rewind)(struct sim *sim, struct sim_net *net, u32 cycles);
};

extern const struct sim_flow omega_sim_buffered;
extern const struct sim_flow omega_sim_contest;
extern const struct sim_flow omega_sim_damq;
extern const struct sim_flow omega_sim_wormhole;

/*
 * Takes the next packet of a source that is due. Returns 0 if it had no path to take;
 * the source has then been given back already.
 */
static __always_inline u32 sim_take(struct sim *sim, struct sim_net *net, u32 port)
{
	return net == &sim->forward ? sim_source_take(sim, port) : omega_sim_memory_take(sim, port);
}

/* Checks a message. Returns how many packets it makes, or a negative errno. */
static inline int sim_message_packets(const struct sim *sim, u32 src, u32 dst, u32 length)
{
	if (src >= sim_ports(sim) || dst >= sim_ports(sim))
		return -ERANGE;
	if (length > (sim->flow->flits ? OMEGA_SIM_MAX_LENGTH : OMEGA_SIM_MAX_TRACE_LENGTH))
		return -E2BIG;
	if (length <= sim->options.length || sim->flow->flits)
		return 1;
	return DIV_ROUND_UP(length, sim->options.length);
}

/* The cycles that packet @id takes to cross a link. */
static __always_inline u32 sim_packet_length(const struct sim *sim, u32 id)
{
	return sim_has_messages(sim) && sim->flow->flits ? sim_message_of(sim, id)->length :
							   sim->options.length;
}

/* Packet @id fills its destination's link for @cycles of the measured ones. */
static __always_inline void sim_count_busy(struct sim *sim, u32 id, u32 cycles)
{
	sim->sinks[sim_dst(sim, &sim->pool[id])].busy += cycles;
	sim->stats.busy[sim_class(&sim->pool[id])] += cycles;
}

/* How many of the @cycles from now on are measured. */
static __always_inline u32 sim_measured(const struct sim *sim, u32 cycles)
{
	return clamp(sim->now + cycles, sim->warmup, sim->end) -
	       clamp(sim->now, sim->warmup, sim->end);
}

/* omega_sim_deliver() for one packet, if &sim.busy_is_count. It spares a call and a loop. */
static __always_inline void sim_deliver_now(struct sim *sim, u32 id)
{
	const struct sim_packet packet = sim->pool[id];

	sim->sinks[sim_dst(sim, &packet)].packets++;
	sim_measure(sim, sim_class(&packet), sim->times[id], sim->now);
	sim_packet_free(sim, id);
	sim->delivered++;
	sim->last_fate = sim->now;
}

void omega_sim_deliver(struct sim *sim, struct sim_net *net, const u32 *ids, u32 count, u32 when);
void omega_sim_lose(struct sim *sim, u32 port, u32 id, enum omega_sim_fate fate, u32 when);

#endif /* OMEGA_SIM_FLOW_H */
