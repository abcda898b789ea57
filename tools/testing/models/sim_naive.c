// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The rules of docs/simulator.md, word for word. This shares nothing with the
 * engine, not even the wiring, and looks at every switch in every cycle.
 */
#include <stdlib.h>
#include <sys/queue.h>

#include "models/sim_naive.h"

struct packet {
	STAILQ_ENTRY(packet) entry;
	const struct omega_sim_packet *line;
	struct omega_sim_delivery *delivery;
	long long arrived;	/* in its present queue */
	long long entered;
	bool reachable;
	unsigned char outputs[OMEGA_MAX_STAGES];
};

struct queue {
	STAILQ_HEAD(, packet) packets;
	unsigned int count;
	long long tail_leaves;	/* of the last packet that it sent */
};

struct link {
	struct queue queue;
	long long busy_until;
	unsigned int next_input;
	bool broken;
};

struct destination {
	long long busy_until;
	unsigned int next_plane;
};

struct network {
	const struct omega_sim *sim;
	unsigned int ports, planes, stages, sizes[OMEGA_MAX_STAGES];
	bool output_queues;
	struct queue *sources;
	struct link *links;
	struct destination *destinations;
	struct omega_sim_link *counts;
	unsigned int left;
	long long now;
};

static struct link *link_at(const struct network *net, unsigned int plane, unsigned int level,
			    unsigned int line)
{
	return &net->links[(plane * (net->stages + 1) + level) * net->ports + line];
}

static struct omega_sim_link *counts_of(const struct network *net, const struct link *link)
{
	return &net->counts[(link - net->links) % ((net->stages + 1) * net->ports)];
}

static struct link *link_of_source(const struct network *net, unsigned int port)
{
	return link_at(net, port % net->planes, 0, port / net->planes);
}

/* Cut the deck into as many piles as a switch has inputs, and deal one from each. */
static unsigned int line_at_input(const struct network *net, unsigned int stage, unsigned int row,
				  unsigned int input)
{
	return input * (net->ports / net->sizes[stage]) + row;
}

static void set_outputs(const struct network *net, struct packet *packet, unsigned int path)
{
	unsigned int digits = path * net->ports + packet->line->dst;

	for (int stage = net->stages - 1; stage >= 0; stage--) {
		packet->outputs[stage] = digits % net->sizes[stage];
		digits /= net->sizes[stage];
	}
}

static bool is_healthy(const struct network *net, const struct packet *packet)
{
	unsigned int line = packet->line->src / net->planes;

	for (unsigned int stage = 0; !link_at(net, 0, stage, line)->broken; stage++) {
		if (stage == net->stages)
			return true;
		line = line % (net->ports / net->sizes[stage]) * net->sizes[stage] +
		       packet->outputs[stage];
	}
	return false;
}

static bool route(const struct network *net, struct packet *packet)
{
	unsigned int paths = 1;

	for (unsigned int i = 0; i < net->sim->network.extra_stages; i++)
		paths *= net->sim->network.radix;
	for (unsigned int path = 0; path < paths && !packet->reachable; path++) {
		set_outputs(net, packet, path);
		packet->reachable = is_healthy(net, packet);
	}
	set_outputs(net, packet, packet->delivery->path);
	return packet->reachable == is_healthy(net, packet);
}

/* All planes have the same faults, so only the first is marked. */
static void break_links(struct network *net)
{
	const struct omega_fault *faults = (void *)(uintptr_t)net->sim->faults.addr;

	for (unsigned int i = 0; i < net->sim->faults.count; i++) {
		const unsigned int stage = faults[i].index / net->ports;
		const unsigned int row = faults[i].index % net->ports;

		if (faults[i].kind == OMEGA_FAULT_LINK) {
			net->links[faults[i].index].broken = true;
			continue;
		}
		for (unsigned int out = 0; out < net->sizes[stage]; out++)
			link_at(net, 0, stage + 1, row * net->sizes[stage] + out)->broken = true;
	}
}

/* The first packet of a queue, if it may leave in this cycle. */
static struct packet *head(const struct network *net, const struct queue *queue)
{
	struct packet *packet = STAILQ_FIRST(&queue->packets);

	if (!packet || packet->arrived >= net->now || queue->tail_leaves >= net->now)
		return NULL;
	return packet;
}

static bool has_room(const struct network *net, const struct queue *queue)
{
	const int credit_delay = !(net->sim->flags & OMEGA_SIM_INSTANT_CREDIT);

	return queue->count + (net->now < queue->tail_leaves + credit_delay) < net->sim->buffer;
}

static void put(struct queue *queue, struct packet *packet, long long arrived)
{
	STAILQ_INSERT_TAIL(&queue->packets, packet, entry);
	queue->count++;
	packet->arrived = arrived;
}

static struct packet *take(const struct network *net, struct queue *queue)
{
	struct packet *packet = STAILQ_FIRST(&queue->packets);

	STAILQ_REMOVE_HEAD(&queue->packets, entry);
	queue->count--;
	queue->tail_leaves = net->now + net->sim->length - 1;
	return packet;
}

static void deliver(struct network *net, struct packet *packet)
{
	const long long when = net->now + net->sim->length - 1;

	packet->delivery->fate = OMEGA_SIM_DELIVERED;
	packet->delivery->latency = when - packet->line->cycle;
	packet->delivery->network_latency = when - packet->entered;
	net->destinations[packet->line->dst] = (struct destination) {
		when + 1, packet->line->src % net->planes + 1
	};
	net->left--;
}

static struct packet *leave_source(struct network *net, unsigned int port)
{
	struct packet *packet = take(net, &net->sources[port]);

	packet->entered = net->now;
	counts_of(net, link_of_source(net, port))->packets++;
	return packet;
}

static void run_output(struct network *net, unsigned int plane, unsigned int stage,
		       unsigned int output)
{
	const unsigned int size = net->sizes[stage], row = output / size, out = output % size;
	const bool from_source = net->output_queues && stage == 0;
	const bool to_destination = !net->output_queues && stage == net->stages - 1;
	struct link *link = link_at(net, plane, stage + 1, output);
	const unsigned int first = link->next_input;

	for (unsigned int i = first; i < first + size; i++) {
		const unsigned int line = line_at_input(net, stage, row, i % size);
		const unsigned int port = line * net->planes + plane;
		struct queue *from = from_source && port < net->ports ?
				     &net->sources[port] : &link_at(net, plane, stage, line)->queue;
		struct packet *packet = head(net, from);

		if (!packet || packet->outputs[stage] != out)
			continue;
		if (link->busy_until > net->now || !has_room(net, &link->queue))
			return;

		packet = from_source ? leave_source(net, port) : take(net, from);
		if (to_destination)
			deliver(net, packet);
		else
			put(&link->queue, packet, net->now);
		counts_of(net, link)->packets++;
		link->next_input = (i + 1) % size;
		if (!net->output_queues)
			link->busy_until = net->now + net->sim->length;
	}
}

/* A source that could send, but has a packet with nowhere to go, spends the cycle on it. */
static void run_source(struct network *net, unsigned int port)
{
	struct queue *source = &net->sources[port], *first = &link_of_source(net, port)->queue;
	struct packet *packet = head(net, source);

	if (!packet || !has_room(net, first))
		return;
	if (!packet->reachable) {
		take(net, source);
		source->tail_leaves = net->now;
		packet->delivery->fate = OMEGA_SIM_UNREACHABLE;
		net->left--;
	} else if (!net->output_queues) {
		put(first, leave_source(net, port), net->now);
	}
}

/* The planes are asked in turn, until one has something. */
static void run_destination(struct network *net, unsigned int port)
{
	const struct destination *destination = &net->destinations[port];

	for (unsigned int i = 0; i < net->planes && destination->busy_until <= net->now; i++) {
		const unsigned int plane = (destination->next_plane + i) % net->planes;
		struct queue *last = &link_at(net, plane, net->stages, port)->queue;

		if (!net->output_queues)
			run_output(net, plane, net->stages - 1, port);
		else if (head(net, last))
			deliver(net, take(net, last));
	}
}

static unsigned int count_links(const struct network *net)
{
	return net->planes * (net->stages + 1) * net->ports;
}

static void run_cycle(struct network *net)
{
	for (unsigned int port = 0; port < net->ports; port++)
		run_destination(net, port);
	for (unsigned int port = 0; net->output_queues && port < net->ports; port++)
		run_source(net, port);

	for (int stage = net->stages - 1 - !net->output_queues; stage >= 0; stage--)
		for (unsigned int plane = 0; plane < net->planes; plane++)
			for (unsigned int output = 0; output < net->ports; output++)
				run_output(net, plane, stage, output);

	for (unsigned int port = 0; !net->output_queues && port < net->ports; port++)
		run_source(net, port);

	for (const struct link *link = net->links; link < net->links + count_links(net); link++)
		if (link->queue.count || net->now < link->queue.tail_leaves)
			counts_of(net, link)->occupancy += link->queue.count +
							   (net->now < link->queue.tail_leaves);
}

static void queue_init(struct queue *queue)
{
	STAILQ_INIT(&queue->packets);
	queue->tail_leaves = -1;
}

static void build(struct network *net)
{
	const struct omega_network *network = &net->sim->network;

	net->ports = network->ports;
	net->planes = net->sim->planes ?: 1;
	net->output_queues = net->sim->flags & OMEGA_SIM_OUTPUT_QUEUES;
	while (net->stages < network->extra_stages)
		net->sizes[net->stages++] = network->radix;
	for (unsigned int left = net->ports; left > 1; left /= net->sizes[net->stages++])
		net->sizes[net->stages] = left < network->radix ? left : network->radix;

	net->sources = calloc(net->ports, sizeof(*net->sources));
	net->links = calloc(count_links(net), sizeof(*net->links));
	net->destinations = calloc(net->ports, sizeof(*net->destinations));
	for (unsigned int port = 0; port < net->ports; port++)
		queue_init(&net->sources[port]);
	for (unsigned int i = 0; i < count_links(net); i++)
		queue_init(&net->links[i].queue);
	break_links(net);
}

static unsigned int packets_in(const struct omega_sim *sim, const struct omega_sim_packet *line)
{
	return line->length ? (line->length + sim->length - 1) / sim->length : 1;
}

bool naive_simulate(const struct omega_sim *sim, struct omega_sim_delivery *deliveries,
		    struct omega_sim_link *links)
{
	const struct omega_sim_packet *trace = (void *)(uintptr_t)sim->trace.addr;
	struct network net = { .sim = sim, .counts = links };
	struct packet *packets, *packet;
	bool healthy = true;

	build(&net);
	for (unsigned int i = 0; i < sim->trace.count; i++)
		net.left += packets_in(sim, &trace[i]);
	packets = calloc(net.left, sizeof(*packets));
	packet = packets;

	/* A line's packets share its record, and the last to end writes it last. */
	for (unsigned int i = 0; i < sim->trace.count; i++) {
		for (unsigned int left = packets_in(sim, &trace[i]); left; left--, packet++) {
			packet->line = &trace[i];
			packet->delivery = &deliveries[i];
			healthy &= route(&net, packet);
			put(&net.sources[trace[i].src], packet, (long long)trace[i].cycle - 1);
		}
	}

	for (; net.left; net.now++)
		run_cycle(&net);
	for (unsigned int tail = 1; tail < sim->length; tail++, net.now++)
		run_cycle(&net);

	free(packets);
	free(net.sources);
	free(net.links);
	free(net.destinations);
	return healthy;
}
