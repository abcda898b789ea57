// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The sources and destinations of the naive models of wormhole and DAMQ. */
#include <stdlib.h>

#include "models/replay.h"

static bool try_path(const struct replay *replay, struct replay_packet *packet, uint32_t path)
{
	const struct omega_sim_array *faults = &replay->sim->faults;

	packet->walk = walk_path(replay->wiring, packet->line->src / replay->planes, path,
				 packet->line->dst);
	return walk_is_healthy(replay->wiring, &packet->walk, (void *)(uintptr_t)faults->addr,
			       faults->count);
}

static uint32_t packets_in(const struct omega_sim *sim, const struct omega_sim_packet *line)
{
	if (!line->length || sim->flow == OMEGA_SIM_WORMHOLE)
		return 1;
	return (line->length + sim->length - 1) / sim->length;
}

struct replay replay_begin(const struct omega_sim *sim, struct omega_sim_delivery *deliveries,
			   struct omega_sim_link *links)
{
	const struct omega_sim_packet *trace = (void *)(uintptr_t)sim->trace.addr;
	const struct omega_wiring *wiring = omega_wiring_new(&sim->network);
	struct replay replay = {
		.sim = sim,
		.wiring = wiring,
		.ports = sim->network.ports,
		.planes = sim->planes ?: 1,
		.stages = wiring->stages,
		.credit_delay = !(sim->flags & OMEGA_SIM_INSTANT_CREDIT),
		.sources = calloc(sim->network.ports, sizeof(*replay.sources)),
		.counts = links,
		.healthy = true,
	};
	struct replay_packet *packet;

	for (uint32_t i = 0; i < sim->trace.count; i++)
		replay.left += packets_in(sim, &trace[i]);
	replay.packets = calloc(replay.left, sizeof(*packet));
	packet = replay.packets;

	/* A line's packets share its record, and the last to end writes it last. */
	for (uint32_t i = sim->trace.count; i--;) {
		for (uint32_t left = packets_in(sim, &trace[i]); left; left--, packet++) {
			packet->line = &trace[i];
			packet->delivery = &deliveries[i];
			packet->length = sim->flow == OMEGA_SIM_WORMHOLE && trace[i].length ?
					 trace[i].length : sim->length;
			for (uint32_t path = 0; path < wiring->paths; path++)
				packet->reachable |= try_path(&replay, packet, path);
			replay.healthy &= try_path(&replay, packet, deliveries[i].path) ==
					  packet->reachable;
			packet->next = replay.sources[trace[i].src];
			replay.sources[trace[i].src] = packet;
		}
	}
	return replay;
}

bool replay_end(struct replay *replay)
{
	omega_wiring_free(replay->wiring);
	free(replay->packets);
	free(replay->sources);
	return replay->healthy;
}

struct replay_packet *replay_take(struct replay *replay, uint32_t port)
{
	struct replay_packet *packet = replay->sources[port];

	if (!packet || (long long)packet->line->cycle > replay->now)
		return NULL;
	replay->sources[port] = packet->next;
	packet->entered = replay->now;
	if (packet->reachable)
		return packet;
	packet->delivery->fate = OMEGA_SIM_UNREACHABLE;
	replay->left--;
	return NULL;
}

void replay_deliver(struct replay *replay, const struct replay_packet *packet, long long when)
{
	packet->delivery->fate = OMEGA_SIM_DELIVERED;
	packet->delivery->latency = when - packet->line->cycle;
	packet->delivery->network_latency = when - packet->entered;
	replay->left--;
}

uint32_t replay_feeder(const struct replay *replay, uint32_t stage, uint32_t row, uint32_t input)
{
	const uint32_t pile = replay->ports / replay->wiring->switch_size[stage];

	return stage * replay->ports + input * pile + row;
}
