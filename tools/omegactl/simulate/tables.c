// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The tables of a run: its stages, ports, links, packets and intervals. */
#include <math.h>
#include <string.h>

#include "measures.h"
#include "parse/requests.h"
#include "tables.h"

#define SET_CELLS(row, ...) \
	set_cells(row, FIELD_ARRAY(__VA_ARGS__), ARRAY_SIZE(FIELD_ARRAY(__VA_ARGS__)))

static void set_cells(struct row *row, const struct field *cells, unsigned int count)
{
	memcpy(row->cells, cells, count * sizeof(*cells));
	row->count = count;
}

/* A column that does not apply is left out of text, and stays empty in CSV. */
static const char *label_if(bool applies, const char *label)
{
	return applies ? label : NULL;
}

static void fill_stage(struct row *row, const struct run *run, uint32_t index)
{
	const bool queues = run->sim.buffer, replies = queues && run->sim.flags & OMEGA_SIM_MEMORY;
	const bool combining = run->sim.flags & OMEGA_SIM_COMBINING;
	const struct omega_sim_stage *stage = &run->stages[index];

	row->name = (struct name){ { name_stage(index) } };
	SET_CELLS(row, F_STRING("stage", "Stage", row->name.text),
		  F_UINT("packets", "Packets", stage->packets, .width = 10),
		  F_UINT("blocked", label_if(!queues, "Blocked"), stage->blocked, .width = 10,
			 .absent = queues),
		  F_REAL("occupancy", label_if(queues, "Mean queue"),
			 run_mean(run, stage->occupancy), .decimals = 3, .absent = !queues),
		  F_REAL("reply_occupancy", label_if(replies, "Mean reply queue"),
			 run_mean(run, stage->reply_occupancy), .decimals = 3, .absent = !replies),
		  F_UINT("combined", label_if(combining, "Combined"), stage->combined, .width = 10,
			 .absent = !combining));
}

static void fill_port(struct row *row, const struct run *run, uint32_t index)
{
	const bool memory = run->sim.flags & OMEGA_SIM_MEMORY;
	const struct omega_sim_port *port = &run->ports[index];

	SET_CELLS(row, F_UINT("port", "Port", index, .width = 5),
		  F_REAL("offered_load", "Offered", from_billionths(port->offered_load),
			 .decimals = 4),
		  F_REAL("accepted_load", "Accepted", run_mean(run, port->sent_load),
			 .decimals = 4),
		  F_REAL("received_load", "Received", run_mean(run, port->received_load),
			 .decimals = 4),
		  F_UINT("word", label_if(memory, "Word"), port->word, .width = 10,
			 .absent = !memory),
		  F_BOOL("bystander", label_if(run->sim.bystanders, "Bystander"),
			 port->flags & OMEGA_SIM_PORT_BYSTANDER));
}

static void fill_link(struct row *row, const struct run *run, uint32_t index)
{
	const struct omega_sim_link *link = &run->links[index];
	const bool queues = run->sim.buffer;

	row->name = name_link(run->settings.wiring, index);
	SET_CELLS(row, F_STRING("link", "Link", row->name.text, .width = 8),
		  F_UINT("packets", "Packets", link->packets, .width = 10),
		  F_REAL("use", "Use", run_mean(run, link->load), .decimals = 4, .width = 6),
		  F_REAL("occupancy", label_if(queues, "Mean queue"),
			 run_mean(run, link->occupancy), .decimals = 3, .absent = !queues));
}

static void fill_packet(struct row *row, const struct run *run, uint32_t index)
{
	static const char *const fates[] = {
		[OMEGA_SIM_DELIVERED] = "delivered",
		[OMEGA_SIM_DROPPED] = "dropped",
		[OMEGA_SIM_UNREACHABLE] = "unreachable",
	};
	const struct omega_sim_delivery *delivery = &run->deliveries[index];
	const struct omega_sim_packet packet = trace_packet(&run->sim.trace, index);
	const bool lost = delivery->fate != OMEGA_SIM_DELIVERED;

	SET_CELLS(row, F_UINT("cycle", "Cycle", packet.cycle, .width = 8),
		  F_UINT("src", "From", packet.src, .width = 5),
		  F_UINT("dst", "To", packet.dst, .width = 5),
		  F_STRING("fate", "Fate", fates[delivery->fate], .width = 11),
		  F_UINT("path", "Path", delivery->path, .absent = lost),
		  F_UINT("latency", "Latency", delivery->latency, .absent = lost),
		  F_UINT("network_latency", "In network", delivery->network_latency,
			 .absent = lost),
		  F_UINT("duration", "Length", packet.length ?: run->sim.length));
}

/* @names has the key and the label of the class's load, and then those of its latency. */
static void add_sample(struct row *row, const char *const names[4], bool applies,
		       const struct omega_sim_sample *sample)
{
	row->cells[row->count++] =
		F_REAL(names[0], label_if(applies, names[1]), from_billionths(sample->accepted),
		       .unit = LOAD_UNIT, .decimals = 4, .absent = !applies);
	row->cells[row->count++] =
		F_REAL(names[2], label_if(applies, names[3]),
		       sample->count ? from_billionths(sample->network_latency) : NAN,
		       .unit = "cycles", .decimals = 2, .absent = !applies);
}

static void fill_interval(struct row *row, const struct run *run, uint32_t index)
{
	static const char *const names[][4] = {
		{ "accepted", "Accepted load", "network_latency", "Network latency" },
		{ "hot.accepted", "Hot load", "hot.network_latency", "Hot latency" },
		{ "cold.accepted", "Cold load", "cold.network_latency", "Cold latency" },
		{ "bystanders.accepted", "Bystanders' load", "bystanders.network_latency",
		  "Bystanders' latency" },
	};
	const struct omega_sim_interval *interval = &run->intervals[index];

	SET_CELLS(row, F_UINT("cycle", "Cycle", interval->cycle, .width = 8));
	add_sample(row, names[0], true, &interval->all);
	add_sample(row, names[1], run->sim.hot_fraction, &interval->hot);
	add_sample(row, names[2], run_has_cold(run), &interval->cold);
	add_sample(row, names[3], run->sim.bystanders, &interval->bystanders);
}

const struct run_table *run_table_next(const struct run_table *after, unsigned int details)
{
	static const struct run_table tables[] = {
		{ PER_STAGE, "stages", offsetof(struct omega_sim, stages), fill_stage },
		{ PER_PORT, "ports", offsetof(struct omega_sim, ports), fill_port },
		{ PER_LINK, "links", offsetof(struct omega_sim, links), fill_link },
		{ PER_PACKET, "deliveries", offsetof(struct omega_sim, deliveries), fill_packet },
		{ INTERVALS, "intervals", offsetof(struct omega_sim, intervals), fill_interval },
	};

	for (size_t i = after ? after - tables + 1 : 0; i < ARRAY_SIZE(tables); i++)
		if (details & tables[i].detail)
			return &tables[i];
	return NULL;
}
