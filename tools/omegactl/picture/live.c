// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The shades of a fabric that carries its hosts' packets. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include <libomega_hosts.h>

#include "picture/picture.h"

/* Queues fill and empty within a packet's time, so a picture shows their mean over a while. */
#define READINGS	20
#define READING_GAP_US	10000

struct reading {
	struct omega_traffic traffic;
	struct omega_port_traffic *ports;
};

static void take_reading(const struct target *target, struct reading *reading, uint32_t *queues)
{
	if (omega_traffic(target->session, &reading->traffic, reading->ports, queues))
		session_die("read the fabric's queues");
}

/* The share of the cycles between two readings in which @port was receiving. */
static double busy_share(const struct reading *first, const struct reading *last, uint32_t port)
{
	const double bytes = last->ports[port].received_bytes - first->ports[port].received_bytes;
	const double cycles = last->traffic.cycles - first->traffic.cycles;

	return bytes / fmax(1, cycles * first->traffic.rules.cell);
}

static void watch(const struct target *target, struct picture_shades *shades, uint32_t planes)
{
	const uint32_t ports = target->wiring->network.ports, links = target->wiring->links;
	struct reading first = { .ports = xcalloc(ports, sizeof(*first.ports)) };
	struct reading last = { .ports = xcalloc(ports, sizeof(*last.ports)) };
	uint32_t *queues = xcalloc(links, sizeof(*queues));

	take_reading(target, &first, NULL);
	for (int i = 0; i < READINGS; i++) {
		usleep(READING_GAP_US);
		take_reading(target, &last, queues);
		for (uint32_t link = 0; link < links; link++)
			shades->amounts[link] +=
				(double)queues[link] / planes / shades->capacity / READINGS;
	}
	for (uint32_t port = 0; shades->at_inputs && port < ports; port++)
		shades->amounts[links - ports + port] = busy_share(&first, &last, port);
	free(queues);
	free(last.ports);
	free(first.ports);
}

struct picture_shades picture_watch_queues(const struct target *target)
{
	struct reading now = {};
	const struct omega_rules *rules = &now.traffic.rules;
	struct picture_shades shades;

	if (target->shared)
		take_reading(target, &now, NULL);
	if (!rules->buffer)
		return (struct picture_shades) {};

	shades = (struct picture_shades) {
		.amounts = xcalloc(target->wiring->links, sizeof(*shades.amounts)),
		.meaning = rules->lanes ? "Mean cells in a link's lanes" :
					  "Mean cells in a link's queue",
		.capacity = rules->buffer * (rules->lanes ?: 1),
		.at_inputs = !(rules->flags & OMEGA_SIM_OUTPUT_QUEUES),
		.hot_port = OMEGA_NONE,
	};
	watch(target, &shades, rules->planes ?: 1);
	return shades;
}
