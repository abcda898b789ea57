// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The wormhole rules of docs/simulator.md, word for word. Each cycle runs from the
 * destinations back, so a flit that has moved is not seen again.
 */
#include <stdlib.h>

#include "models/replay.h"

struct lane {
	struct replay_packet *packet;
	uint32_t came, went;	/* flits of the packet */
	long long credit;	/* when the slot that was emptied last, or the lane, comes back */
};

struct link {
	struct lane lanes[OMEGA_SIM_MAX_LANES];
	uint32_t turn;
	uint32_t wanted;	/* by so many packets that have yet to cross it */
};

struct network {
	struct replay replay;
	struct link *links;
	uint32_t *plane_turns;
};

static struct link *link_at(const struct network *net, uint32_t plane, uint32_t id)
{
	return &net->links[plane * net->replay.wiring->links + id];
}

/* The lane of @link that @packet has; for NULL, the first that is free. */
static struct lane *lane_of(const struct network *net, struct link *link,
			    const struct replay_packet *packet)
{
	for (struct lane *lane = link->lanes; lane < link->lanes + net->replay.sim->lanes; lane++)
		if (lane->packet == packet && (packet || lane->credit <= net->replay.now))
			return lane;
	return NULL;
}

static bool has_room(const struct network *net, const struct lane *lane)
{
	return lane->came - lane->went + (lane->credit > net->replay.now) < net->replay.sim->buffer;
}

static void take_lane(struct network *net, struct lane *lane, uint32_t id,
		      struct replay_packet *packet)
{
	*lane = (struct lane) { .packet = packet };
	net->replay.counts[id].packets++;
}

static void take_flit(struct lane *lane, long long credit)
{
	lane->credit = credit;
	if (++lane->went == lane->packet->length)
		lane->packet = NULL;
}

/* Returns whether output @line of @stage moved a flit. */
static bool run_link(struct network *net, uint32_t plane, uint32_t stage, uint32_t line)
{
	struct replay *replay = &net->replay;
	const uint32_t size = replay->wiring->switch_size[stage], lanes = replay->sim->lanes;
	const uint32_t id = (stage + 1) * replay->ports + line;
	struct link *link = link_at(net, plane, id);

	for (uint32_t i = link->turn; link->wanted && i < link->turn + size * lanes; i++) {
		const uint32_t feeder = replay_feeder(replay, stage, line / size, i / lanes % size);
		struct lane *from = &link_at(net, plane, feeder)->lanes[i % lanes], *to;
		struct replay_packet *packet = from->packet;

		if (from->came == from->went || packet->walk.links[stage + 1] != id)
			continue;
		to = lane_of(net, link, from->went ? packet : NULL);
		if (!to || !has_room(net, to))
			continue;

		if (!from->went)
			take_lane(net, to, id, packet);
		take_flit(from, replay->now + replay->credit_delay);
		link->wanted -= !from->packet;
		to->came++;
		if (stage + 1 == replay->stages) {
			take_flit(to, replay->now);
			if (!to->packet)
				replay_deliver(replay, packet, replay->now);
		}
		link->turn = (i + 1) % (size * lanes);
		return true;
	}
	return false;
}

static void run_destination(struct network *net, uint32_t port)
{
	const uint32_t first = net->plane_turns[port], planes = net->replay.planes;

	for (uint32_t i = first; i < first + planes; i++) {
		if (run_link(net, i % planes, net->replay.stages - 1, port)) {
			net->plane_turns[port] = (i + 1) % planes;
			return;
		}
	}
}

static void run_source(struct network *net, uint32_t port)
{
	const uint32_t lanes = net->replay.sim->lanes, id = port / net->replay.planes;
	struct link *link = link_at(net, port % net->replay.planes, id);
	struct lane *lane = lane_of(net, link, NULL);
	struct replay_packet *packet = lane ? replay_take(&net->replay, port) : NULL;

	if (packet)
		take_lane(net, lane, id, packet);
	for (uint32_t level = 1; packet && level <= net->replay.stages; level++)
		link_at(net, port % net->replay.planes, packet->walk.links[level])->wanted++;
	for (uint32_t i = link->turn; i < link->turn + lanes; i++) {
		lane = &link->lanes[i % lanes];
		if (lane->packet && lane->came < lane->packet->length && has_room(net, lane)) {
			lane->came++;
			link->turn = (i + 1) % lanes;
			return;
		}
	}
}

static void run_cycle(struct network *net)
{
	const struct replay *replay = &net->replay;

	for (uint32_t port = 0; port < replay->ports; port++)
		run_destination(net, port);
	for (uint32_t stage = replay->stages - 1; stage--;)
		for (uint32_t i = 0; i < replay->planes * replay->ports; i++)
			run_link(net, i / replay->ports, stage, i % replay->ports);
	for (uint32_t port = 0; port < replay->ports; port++)
		run_source(net, port);

	for (uint32_t i = 0; i < replay->planes * replay->wiring->links; i++)
		for (uint32_t lane = 0; lane < replay->sim->lanes; lane++)
			replay->counts[i % replay->wiring->links].occupancy +=
				net->links[i].lanes[lane].came - net->links[i].lanes[lane].went;
}

bool naive_wormhole(const struct omega_sim *sim, struct omega_sim_delivery *deliveries,
		    struct omega_sim_link *links)
{
	struct network net = { .replay = replay_begin(sim, deliveries, links) };

	net.links = calloc(net.replay.planes * net.replay.wiring->links, sizeof(*net.links));
	net.plane_turns = calloc(net.replay.ports, sizeof(*net.plane_turns));
	for (; net.replay.left; net.replay.now++)
		run_cycle(&net);
	free(net.links);
	free(net.plane_turns);
	return replay_end(&net.replay);
}
