// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The IP packets of a shared fabric, for stats and top. */
#include <stdlib.h>

#include <libomega_hosts.h>

#include "hosts/traffic.h"
#include "output/output.h"

/* Text lists no more queues than this. */
#define QUEUES_IN_TEXT	8

struct traffic traffic_read(const struct target *target, const char *action)
{
	struct traffic traffic = {
		.ports = xcalloc(target->wiring->network.ports, sizeof(*traffic.ports)),
		.queues = xcalloc(target->wiring->links, sizeof(*traffic.queues)),
	};

	if (omega_traffic(target->session, &traffic.totals, traffic.ports, traffic.queues))
		session_die(action);
	return traffic;
}

void traffic_free(struct traffic *traffic)
{
	free(traffic->ports);
	free(traffic->queues);
}

bool traffic_shows(const struct traffic *traffic, uint32_t port)
{
	const struct omega_port_traffic *of = &traffic->ports[port];

	return of->flags & OMEGA_PORT_HOST || of->from.sent || of->received;
}

static struct field field_loss(const char *key, const char *label, uint64_t count)
{
	return F_UINT(key, count ? label : NULL, count);
}

void out_packets(const struct traffic *traffic)
{
	const struct omega_traffic *totals = &traffic->totals;
	const __u64 *losses = totals->losses;

	if (out_format == FORMAT_TEXT && !totals->hosts && !totals->packets.sent)
		return;
	out_text("\n");
	OUT_FIELDS(F_UINT("sent_packets", "IP packets sent", totals->packets.sent),
		   F_UINT("packets", "  delivered", totals->packets.delivered),
		   F_UINT("inside_packets", "  inside", totals->packets.inside),
		   F_UINT("dropped_packets", "  dropped", totals->packets.dropped),
		   field_loss("losses.unroutable", "    unroutable", losses[OMEGA_LOSS_UNROUTABLE]),
		   field_loss("losses.overflow", "    overflow", losses[OMEGA_LOSS_OVERFLOW]),
		   field_loss("losses.conflict", "    conflict", losses[OMEGA_LOSS_CONFLICT]),
		   field_loss("losses.fault", "    fault", losses[OMEGA_LOSS_FAULT]),
		   field_loss("losses.no_host", "    no host", losses[OMEGA_LOSS_NO_HOST]),
		   F_UINT("cycles", NULL, totals->cycles),
		   F_UINT("max_lag_ns", NULL, totals->max_lag_ns),
		   F_REAL(NULL, "Greatest lag", totals->max_lag_ns / 1e6, .unit = "ms",
			  .decimals = 1));
}

/* Of equals, the one nearest the destinations is the root of the tree, and comes first. */
static int compare_queues(const void *a, const void *b, void *cells_of)
{
	const uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
	const uint32_t *cells = cells_of;

	return (int)(cells[second] - cells[first]) ?: (int)(second - first);
}

void out_queues(const struct target *target, const struct traffic *traffic, uint32_t most)
{
	const struct omega_rules *rules = &traffic->totals.rules;
	const uint32_t slots = rules->buffer * (rules->lanes ?: 1) * rules->planes;
	uint32_t *links = xcalloc(target->wiring->links, sizeof(*links)), count = 0;

	for (uint32_t link = 0; link < target->wiring->links; link++)
		if (traffic->queues[link])
			links[count++] = link;
	qsort_r(links, count, sizeof(*links), compare_queues, traffic->queues);

	out_titled_table("queues", "\nFullest queues\n");
	for (uint32_t i = 0; i < count && i < most; i++)
		OUT_ROW(F_STRING("link", "Link", name_link(target->wiring, links[i]).text,
				 .width = 8),
			F_UINT("cells", "Cells", traffic->queues[links[i]]),
			F_UINT("slots", "Slots", slots));
	out_close();
	free(links);
}

void out_hosts(const struct target *target)
{
	struct traffic traffic __cleanup(traffic_free) = traffic_read(target, "read the traffic");

	out_packets(&traffic);
	if (traffic.totals.hosts)
		out_text("\n");
	out_table("hosts");
	for (uint32_t port = 0; port < target->wiring->network.ports; port++) {
		const struct omega_port_traffic *of = &traffic.ports[port];

		if (!traffic_shows(&traffic, port))
			continue;
		OUT_ROW(F_UINT("port", "Host", port),
			F_UINT("sent", "Sent", of->from.sent, .width = 10),
			F_UINT("delivered", "Delivered", of->from.delivered, .width = 10),
			F_UINT("inside", "Inside", of->from.inside),
			F_UINT("dropped", "Dropped", of->from.dropped),
			F_UINT("delivered_bytes", NULL, of->from.bytes),
			F_UINT("delivered_cells", NULL, of->from.cells),
			F_UINT("received", "Received", of->received, .width = 10),
			F_UINT("received_bytes", NULL, of->received_bytes));
	}
	out_close();
	out_queues(target, &traffic, out_format == FORMAT_TEXT ? QUEUES_IN_TEXT : UINT32_MAX);
}
