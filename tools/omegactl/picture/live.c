// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The shades of a fabric that carries its hosts' packets. */
#include <math.h>
#include <unistd.h>

#include "hosts/traffic.h"
#include "picture/picture.h"

/* Queues fill and empty within a packet's time, so a picture shows their mean over a while. */
#define READINGS	20
#define READING_GAP_US	10000

static struct traffic take_reading(const struct target *target)
{
	return traffic_read(target, "read the fabric's queues");
}

/* The share of the cycles between two readings in which @port was receiving. */
static double busy_share(const struct traffic *first, const struct traffic *last, uint32_t port)
{
	const double bytes = last->ports[port].received_bytes - first->ports[port].received_bytes;
	const double cycles = last->totals.cycles - first->totals.cycles;

	return bytes / fmax(1, cycles * first->totals.rules.cell);
}

static void watch(const struct target *target, const struct traffic *first,
		  struct picture_shades *shades)
{
	const uint32_t ports = target->wiring->network.ports, links = target->wiring->links;
	const uint32_t planes = first->totals.rules.planes ?: 1;
	struct traffic last __cleanup(traffic_free) = {};

	for (int i = 0; i < READINGS; i++) {
		usleep(READING_GAP_US);
		traffic_free(&last);
		last = take_reading(target);
		for (uint32_t link = 0; link < links; link++)
			shades->amounts[link] +=
				(double)last.queues[link] / planes / shades->capacity / READINGS;
	}
	for (uint32_t port = 0; shades->at_inputs && port < ports; port++)
		shades->amounts[links - ports + port] = busy_share(first, &last, port);
}

struct picture_shades picture_watch_queues(const struct target *target)
{
	struct traffic now __cleanup(traffic_free) = {};
	const struct omega_rules *rules = &now.totals.rules;
	struct picture_shades shades;

	if (target->shared)
		now = take_reading(target);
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
	watch(target, &now, &shades);
	return shades;
}
