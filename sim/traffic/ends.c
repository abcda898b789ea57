// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What becomes of the packets that a flow control hands back. */
#include "sim/flow/flow.h"

/* A packet, or with memory a reply, meets its fate in cycle @when. */
static __always_inline void end(struct sim *sim, u32 id, enum omega_sim_fate fate, u32 when,
				const bool messages, const bool memory)
{
	if (messages)
		omega_sim_message_end(sim, id, fate, when);
	else if (fate == OMEGA_SIM_DELIVERED)
		sim_measure(sim, sim_class(&sim->pool[id]), sim->times[id], when);
	if (memory)
		omega_sim_memory_answer(sim, id, fate, when);
	sim_packet_free(sim, id);
}

static __always_inline void count_delivered(struct sim *sim, u32 count, u32 when)
{
	sim->delivered += count;
	sim->last_fate = when;
}

/* The arrays are copied, since any store to a counter might be one to @sim. */
static __always_inline void receive(struct sim *sim, const u32 *ids, u32 count, u32 when,
				    u32 busy, const bool messages)
{
	const struct sim_packet *const pool = sim->pool;
	const struct sim_times *const times = sim->times;
	struct sim_sink *const sinks = sim->sinks;
	const u32 dst_mask = sim_ports(sim) - 1;
	u32 *spare = &sim->spares[sim->free];

	count_delivered(sim, count, when);
	sim->free += count;
	for (const u32 *const last = ids + count; ids != last; ids++) {
		const u32 id = *ids;
		const struct sim_packet packet = pool[id];
		struct sim_sink *sink = &sinks[packet.tag & dst_mask];

		sink->packets++;
		if (busy) {
			sink->busy += busy;
			sim->stats.busy[sim_class(&packet)] += busy;
		}
		if (messages)
			omega_sim_message_end(sim, id, OMEGA_SIM_DELIVERED, when);
		else
			sim_measure(sim, sim_class(&packet), times[id], when);
		*spare++ = id;
	}
}

/* A network that is stepped measures nothing. */
static noinline void hand_over(struct sim *sim, const u32 *ids, u32 count, u32 when)
{
	count_delivered(sim, count, when);
	for (u32 i = 0; i < count; i++)
		end(sim, ids[i], OMEGA_SIM_DELIVERED, when, true, false);
}

/* A request counts at its module, and as accepted only once it is answered. */
static noinline void serve(struct sim *sim, const u32 *ids, u32 count, u32 when)
{
	const u32 busy = sim_measured(sim, sim->options.length);

	for (u32 i = 0; i < count; i++) {
		struct sim_sink *sink = &sim->sinks[sim_dst(sim, &sim->pool[ids[i]])];

		sink->packets++;
		sink->busy += busy;
		omega_sim_memory_serve(sim, ids[i], when);
	}
}

static noinline void answer(struct sim *sim, const u32 *ids, u32 count, u32 when)
{
	const u32 busy = sim_measured(sim, sim->options.length);

	count_delivered(sim, count, when);
	for (u32 i = 0; i < count; i++) {
		sim->stats.busy[sim_class(&sim->pool[ids[i]])] += busy;
		end(sim, ids[i], OMEGA_SIM_DELIVERED, when, false, true);
	}
}

/* receive() for all but the commonest packets. */
static noinline void receive_any(struct sim *sim, const u32 *ids, u32 count, u32 when)
{
	const u32 busy = sim->flow->flits ? 0 : sim_measured(sim, sim->options.length);

	if (sim_has_messages(sim))
		receive(sim, ids, count, when, busy, true);
	else
		receive(sim, ids, count, when, busy, false);
}

/**
 * omega_sim_deliver() - take packets that have reached their destinations
 * @sim: the run
 * @net: the network that they crossed
 * @ids: the packets. Their heads arrive in this cycle, or with flits their tails.
 * @count: how many, at least 1
 * @when: the cycle in which their tails do. It is equally far off in every call.
 */
void omega_sim_deliver(struct sim *sim, struct sim_net *net, const u32 *ids, u32 count, u32 when)
{
	if (sim->busy_is_count)
		receive(sim, ids, count, when, 0, false);
	else if (sim->messages.tickets)
		hand_over(sim, ids, count, when);
	else if (net == &sim->mirror)
		answer(sim, ids, count, when);
	else if (sim_has(sim, OMEGA_SIM_MEMORY))
		serve(sim, ids, count, when);
	else
		receive_any(sim, ids, count, when);
}

/* For a message's packet or a request. It is kept apart, so that other losses make no call. */
static noinline void end_lost(struct sim *sim, u32 port, u32 id, enum omega_sim_fate fate, u32 when)
{
	if (sim_has_messages(sim))
		sim->messages.accounts[port].lost += sim_packet_length(sim, id);
	end(sim, id, fate, when, sim_has_messages(sim), !sim_has_messages(sim));
}

/* Packet @id of source @port is dropped or unreachable in cycle @when, which is not past. */
void omega_sim_lose(struct sim *sim, u32 port, u32 id, enum omega_sim_fate fate, u32 when)
{
	if (fate == OMEGA_SIM_DROPPED)
		sim->dropped++;
	else
		sim->unreachable++;
	sim->last_fate = max(sim->last_fate, when);
	sim->unsent[port]++;
	if (sim_has_messages(sim) || sim_has(sim, OMEGA_SIM_MEMORY))
		end_lost(sim, port, id, fate, when);
	else
		sim_packet_free(sim, id);
}

/*
 * Ends a packet that has no path, and gives its source back. A processor waits as if
 * it had sent it. Returns 0, for no packet.
 */
u32 omega_sim_give_up(struct sim *sim, u32 port, u32 id)
{
	omega_sim_lose(sim, port, id, OMEGA_SIM_UNREACHABLE, sim->now);
	sim_source_schedule(&sim->forward, port,
			    sim->now + (sim_has(sim, OMEGA_SIM_MEMORY) ? sim->options.length : 1));
	sim->work++;
	return 0;
}
