// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The DAMQ rules of docs/simulator.md, word for word: a pool is one list, oldest first.
 * Each cycle runs from the destinations back, so a packet that has moved is not seen again.
 */
#include <stdlib.h>
#include <string.h>

#include "models/replay.h"

struct link {
	struct replay_packet **pool;
	uint32_t count;
	long long free_at;	/* when the link can take another packet */
	long long tail_leaves;	/* of the last packet that its pool sent */
};

struct network {
	struct replay replay;
	struct link *links;
};

/* The planes share the destinations' links. */
static struct link *link_at(const struct network *net, uint32_t plane, uint32_t id)
{
	const bool to_destination = id / net->replay.ports == net->replay.stages;

	return &net->links[(to_destination ? 0 : plane * net->replay.wiring->links) + id];
}

static bool can_take(const struct network *net, const struct link *link)
{
	const struct replay *replay = &net->replay;
	const bool leaving = replay->now < link->tail_leaves + replay->credit_delay;

	return link->free_at <= replay->now && link->count + leaving < replay->sim->buffer;
}

static void enter(struct network *net, uint32_t plane, uint32_t level, struct replay_packet *packet)
{
	struct link *link = link_at(net, plane, packet->walk.links[level]);

	net->replay.counts[packet->walk.links[level]].packets++;
	link->free_at = net->replay.now + packet->length;
	if (level == net->replay.stages)
		replay_deliver(&net->replay, packet, link->free_at - 1);
	else
		link->pool[link->count++] = packet;
}

static void run_input(struct network *net, uint32_t plane, uint32_t stage, struct link *input)
{
	for (uint32_t i = 0; i < input->count && input->tail_leaves < net->replay.now; i++) {
		struct replay_packet *packet = input->pool[i];

		if (!can_take(net, link_at(net, plane, packet->walk.links[stage + 1])))
			continue;
		input->count--;
		memmove(&input->pool[i], &input->pool[i + 1], (input->count - i) * sizeof(packet));
		input->tail_leaves = net->replay.now + packet->length - 1;
		enter(net, plane, stage + 1, packet);
	}
}

static void run_stage(struct network *net, uint32_t stage)
{
	const struct replay *replay = &net->replay;
	const uint32_t size = replay->wiring->switch_size[stage];

	for (uint32_t turn = 0; turn < replay->planes * size; turn++) {
		const uint32_t plane = (replay->now / size + turn / size) % replay->planes;
		const uint32_t input = (replay->now + turn) % size;

		for (uint32_t row = 0; row < replay->ports / size; row++)
			run_input(net, plane, stage,
				  link_at(net, plane, replay_feeder(replay, stage, row, input)));
	}
}

/* Returns whether a tail has yet to leave. */
static bool run_cycle(struct network *net)
{
	struct replay *replay = &net->replay;
	bool tails = false;

	for (uint32_t stage = replay->stages; stage--;)
		run_stage(net, stage);
	for (uint32_t port = 0; port < replay->ports; port++) {
		const uint32_t plane = port % replay->planes;
		const bool ready = can_take(net, link_at(net, plane, port / replay->planes));
		struct replay_packet *packet = ready ? replay_take(replay, port) : NULL;

		if (packet)
			enter(net, plane, 0, packet);
	}

	for (uint32_t i = 0; i < replay->planes * replay->wiring->links; i++) {
		const bool leaving = replay->now < net->links[i].tail_leaves;

		replay->counts[i % replay->wiring->links].occupancy +=
			net->links[i].count + leaving;
		tails |= leaving;
	}
	return tails;
}

bool naive_damq(const struct omega_sim *sim, struct omega_sim_delivery *deliveries,
		struct omega_sim_link *links)
{
	struct network net = { .replay = replay_begin(sim, deliveries, links) };
	const uint32_t count = net.replay.planes * net.replay.wiring->links;
	struct replay_packet **slots = calloc(count * sim->buffer, sizeof(*slots));

	net.links = calloc(count, sizeof(*net.links));
	for (uint32_t i = 0; i < count; i++)
		net.links[i] = (struct link) { .pool = &slots[i * sim->buffer], .tail_leaves = -1 };
	while (run_cycle(&net) || net.replay.left)
		net.replay.now++;
	free(net.links);
	free(slots);
	return replay_end(&net.replay);
}
