// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The whole result of a run, as text, JSON or CSV. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fabric/target.h"
#include "measures.h"
#include "output/names.h"
#include "report.h"

#define TEXT_WIDTH 80

/* In text the network has its own line, and options that do nothing are left out. */
static void report_options(const struct run *run)
{
	const struct settings *settings = &run->settings;
	uint64_t shown = ~(OPTION_BIT(OPT_PORTS) | OPTION_BIT(OPT_RADIX) |
			   OPTION_BIT(OPT_EXTRA_STAGES));
	char *text;

	if (out_format != FORMAT_TEXT) {
		struct field fields[OPTIONS];

		for (enum option_id id = 0; id < OPTIONS; id++)
			fields[id] = settings_field(settings, id);
		out_object("options");
		out_fields(fields, OPTIONS);
		out_close();
		return;
	}

	for (enum option_id id = OPT_HOT_FRACTION; id < OPT_OUTSTANDING; id++)
		if (!settings->of[id].given && (id == OPT_SOURCES || !settings->of[id].number))
			shown &= ~OPTION_BIT(id);
	text = settings_describe(settings, shown, TEXT_WIDTH);
	printf("%s\n\n", text);
	free(text);
}

/* JSON has null in place of a latency that was not measured, or has no steady value. */
static void report_data(const struct measures *measures)
{
	struct field fields[MAX_MEASURES];
	char objects[MAX_MEASURES][32];
	bool class_applies = true;

	for (unsigned int i = 0; i < measures->count; i++) {
		const struct field *field = &measures->items[i].field;
		const char *member = strrchr(field->key, '.') ?: "";

		fields[i] = *field;
		if (!strcmp(member, ".accepted"))
			class_applies = !field->absent;
		if (out_format == FORMAT_JSON && field->absent && class_applies &&
		    !strcmp(member, ".mean")) {
			snprintf(objects[i], sizeof(objects[i]), "%.*s", (int)(member - field->key),
				 field->key);
			fields[i] = F_NULL(objects[i], NULL);
		}
	}
	out_fields(fields, measures->count);
}

static void report_headlines(const struct run *run, const struct measures *measures)
{
	const struct omega_sim_result *result = &run->result;
	struct field fields[MAX_MEASURES + 3];
	char units[MAX_MEASURES][64];
	char *packets, *left, *cost;
	unsigned int count = 0;

	for (unsigned int i = 0; i < measures->count; i++) {
		const struct measure *measure = &measures->items[i];
		struct field *field = &fields[count];

		if (!measure->headline)
			continue;
		*field = measure->field;
		if (isfinite(measure->ci95)) {
			snprintf(units[count], sizeof(units[count]), "± %.*f %s", field->decimals,
				 measure->ci95, field->unit);
			field->unit = units[count];
		}
		count++;
	}

	packets = xasprintf("%llu made: %llu delivered, %llu dropped, %llu unreachable",
			    result->generated, result->delivered, result->dropped,
			    result->unreachable);
	left = xasprintf("%llu at their source, %llu in flight", result->queued, result->in_flight);
	cost = xasprintf("%llu switch%s, %llu crosspoints, %llu buffer slots", result->switches,
			 result->switches == 1 ? "" : "es", result->crosspoints,
			 result->buffer_slots);
	fields[count++] = F_STRING(NULL, "Packets", packets);
	fields[count++] = F_STRING(NULL, "Left at the end", left);
	fields[count++] = F_STRING(NULL, "Cost", cost);
	out_fields(fields, count);
	free(packets);
	free(left);
	free(cost);
}

static void report_latency_row(const char *traffic, const struct omega_sim_class *class,
			       const char *kind, const struct omega_sim_latency *latency)
{
	const bool none = !latency->count;

	OUT_ROW(F_STRING(NULL, "Traffic", traffic, .width = 10),
		F_REAL(NULL, "Accepted", from_billionths(class->accepted), .decimals = 4),
		F_STRING(NULL, "Cycles of", kind, .width = 18),
		F_REAL(NULL, "Mean", from_billionths(latency->mean), .decimals = 2, .width = 9,
		       .absent = none),
		F_REAL(NULL, "+/-", from_billionths(latency->ci95), .decimals = 2, .width = 7,
		       .absent = none || latency->ci95 == OMEGA_SIM_NO_CI),
		F_UINT(NULL, "p50", latency->p50, .width = 6, .absent = none),
		F_UINT(NULL, "p99", latency->p99, .width = 6, .absent = none),
		F_UINT(NULL, "Max", latency->max, .width = 6, .absent = none));
}

static void report_class(const struct run *run, const char *traffic,
			 const struct omega_sim_class *class)
{
	const bool memory = run->sim.flags & OMEGA_SIM_MEMORY;

	if (!(run->result.flags & OMEGA_SIM_SATURATED))
		report_latency_row(traffic, class, memory ? "round trip" : "latency",
				   &class->latency);
	report_latency_row(traffic, class, memory ? "network round trip" : "network latency",
			   &class->network_latency);
}

static void report_classes(const struct run *run)
{
	const struct omega_sim_result *result = &run->result;
	const struct omega_sim *sim = &run->sim;

	putchar('\n');
	out_table("classes");
	report_class(run, "all", &result->all);
	if (sim->hot_fraction)
		report_class(run, "hot", &result->hot);
	if (sim->hot_fraction || sim->bystanders)
		report_class(run, "cold", &result->cold);
	if (sim->bystanders)
		report_class(run, "bystanders", &result->bystanders);
	out_close();
	if (result->flags & OMEGA_SIM_SATURATED)
		puts("The backlog keeps growing, so the wait at the source has no steady value.");
}

/* A column that does not apply is left out of text, and stays empty in CSV. */
static const char *label_if(bool applies, const char *label)
{
	return applies ? label : NULL;
}

static void report_stages(const struct run *run)
{
	const bool queues = run->sim.flow == OMEGA_SIM_BUFFERED;
	const bool replies = queues && run->sim.flags & OMEGA_SIM_MEMORY;
	const bool combining = run->sim.flags & OMEGA_SIM_COMBINING;

	for (uint32_t i = 0; i < run->settings.wiring->stages; i++) {
		const struct omega_sim_stage *stage = &run->stages[i];
		const char name[] = { name_stage(i), '\0' };

		OUT_ROW(F_STRING("stage", "Stage", name),
			F_UINT("packets", "Packets", stage->packets, .width = 10),
			F_UINT("blocked", label_if(!queues, "Blocked"), stage->blocked, .width = 10,
			       .absent = queues),
			F_REAL("occupancy", label_if(queues, "Mean queue"),
			       from_billionths(stage->occupancy), .decimals = 3, .absent = !queues),
			F_REAL("reply_occupancy", label_if(replies, "Mean reply queue"),
			       from_billionths(stage->reply_occupancy), .decimals = 3,
			       .absent = !replies),
			F_UINT("combined", label_if(combining, "Combined"), stage->combined,
			       .width = 10, .absent = !combining));
	}
}

static void report_ports(const struct run *run)
{
	const bool memory = run->sim.flags & OMEGA_SIM_MEMORY;

	for (uint32_t i = 0; i < run->sim.network.ports; i++) {
		const struct omega_sim_port *port = &run->ports[i];

		OUT_ROW(F_UINT("port", "Port", i, .width = 5),
			F_REAL("offered_load", "Offered", run_load(run, port->offered),
			       .decimals = 4),
			F_REAL("accepted_load", "Accepted", run_load(run, port->sent),
			       .decimals = 4),
			F_REAL("received_load", "Received", run_load(run, port->received),
			       .decimals = 4),
			F_UINT("word", label_if(memory, "Word"), port->word, .width = 10,
			       .absent = !memory),
			F_BOOL("bystander", label_if(run->sim.bystanders, "Bystander"),
			       port->flags & OMEGA_SIM_PORT_BYSTANDER));
	}
}

static void report_links(const struct run *run)
{
	const struct omega_wiring *wiring = run->settings.wiring;
	const bool queues = run->sim.flow == OMEGA_SIM_BUFFERED;

	for (uint32_t i = 0; i < wiring->links; i++) {
		const struct omega_sim_link *link = &run->links[i];

		OUT_ROW(F_STRING("link", "Link", name_link(wiring, i).text, .width = 8),
			F_UINT("packets", "Packets", link->packets, .width = 10),
			F_REAL("use", "Use", run_load(run, link->packets), .decimals = 4,
			       .width = 6),
			F_REAL("occupancy", label_if(queues, "Mean queue"),
			       from_billionths(link->occupancy), .decimals = 3, .absent = !queues));
	}
}

static void report_packets(const struct run *run)
{
	static const char *const fates[] = {
		[OMEGA_SIM_DELIVERED] = "delivered",
		[OMEGA_SIM_DROPPED] = "dropped",
		[OMEGA_SIM_UNREACHABLE] = "unreachable",
	};

	for (uint32_t i = 0; i < run->sim.trace.count; i++) {
		const struct omega_sim_delivery *delivery = &run->deliveries[i];
		const struct omega_sim_packet *packet = &run->trace[i];
		const bool lost = delivery->fate != OMEGA_SIM_DELIVERED;

		OUT_ROW(F_UINT("cycle", "Cycle", packet->cycle, .width = 8),
			F_UINT("src", "From", packet->src, .width = 5),
			F_UINT("dst", "To", packet->dst, .width = 5),
			F_STRING("fate", "Fate", fates[delivery->fate], .width = 11),
			F_UINT("path", "Path", delivery->path, .absent = lost),
			F_UINT("latency", "Latency", delivery->latency, .absent = lost),
			F_UINT("network_latency", "In network", delivery->network_latency,
			       .absent = lost));
	}
}

void report_run(const struct run *run, struct omega *session, unsigned int details)
{
	static const struct {
		enum detail detail;
		const char *key;
		void (*rows)(const struct run *run);
	} tables[] = {
		{ PER_STAGE, "stages", report_stages },
		{ PER_PORT, "ports", report_ports },
		{ PER_LINK, "links", report_links },
		{ PER_PACKET, "deliveries", report_packets },
	};
	struct measures measures;

	out_target(&(struct target){ .session = session, .wiring = run->settings.wiring });
	report_options(run);
	measures_collect(&measures, run);
	if (out_format == FORMAT_TEXT) {
		report_headlines(run, &measures);
		report_classes(run);
	} else {
		report_data(&measures);
	}

	if (out_format != FORMAT_CSV)
		details |= PER_STAGE;
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		if (!(details & tables[i].detail))
			continue;
		out_text("\n");
		out_table(tables[i].key);
		tables[i].rows(run);
		out_close();
	}
}
