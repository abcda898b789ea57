// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The whole result of a run, as text, JSON or CSV. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fabric/target.h"
#include "measures.h"
#include "output/explain.h"
#include "tables.h"

#define TEXT_WIDTH 80

/* In text the network has its own line, and options that do nothing are left out. */
static void report_options(const struct run *run)
{
	const struct settings *settings = &run->settings;
	uint64_t shown = ~GEOMETRY_BITS;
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

	for (enum option_id id = 0; id < OPTIONS; id++)
		if (sim_options[id].quiet && !settings->of[id].chosen)
			shown &= ~OPTION_BIT(id);
	text = settings_describe(settings, shown, TEXT_WIDTH);
	printf("%s\n%s\n", text, run->read_cycles ? CYCLES_NOTICE "\n" : "");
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

static void report_headlines(const struct omega_sim_result *result, const struct measures *measures)
{
	for (unsigned int i = 0; i < measures->count; i++) {
		const struct measure *measure = &measures->items[i];
		struct field field = measure->field;
		struct phrase unit;

		if (isfinite(measure->ci95)) {
			unit = phrase("± %.*f %s", field.decimals, measure->ci95, field.unit);
			field.unit = unit.text;
		}
		if (measure->headline)
			out_fields(&field, 1);
	}
	OUT_FIELDS(F_UINT(NULL, "Packets", result->generated,
			  .unit = phrase("made: %llu delivered, %llu dropped, %llu unreachable",
					 result->delivered, result->dropped,
					 result->unreachable).text),
		   F_UINT(NULL, "Left at the end", result->queued,
			  .unit = phrase("at their source, %llu in flight",
					 result->in_flight).text),
		   F_UINT(NULL, "Cost", result->switches,
			  .unit = phrase("switch%s, %llu crosspoints, %llu buffer slots",
					 result->switches == 1 ? "" : "es", result->crosspoints,
					 result->buffer_slots).text));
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
	if (run_is_withheld(run)) {
		puts("The network did not settle in the work allowed, so no figure is steady.\n"
		     "Give a larger --cycles to run longer, or --interval to follow it in time.");
		return;
	}
	out_table("classes");
	report_class(run, "all", &result->all);
	if (sim->hot_fraction)
		report_class(run, "hot", &result->hot);
	if (run_has_cold(run))
		report_class(run, "cold", &result->cold);
	if (sim->bystanders)
		report_class(run, "bystanders", &result->bystanders);
	out_close();
	if (result->flags & OMEGA_SIM_SATURATED)
		puts("The backlog keeps growing, so the wait at the source has no steady value.");
	if (sim->cycles && !run->settled)
		puts("The network has not settled: these figures hold only for these cycles.");
}

static void report_table(const struct run *run, const struct run_table *table)
{
	const uint32_t rows = run_table_rows(table, run);
	struct row row;

	out_titled_table(table->key, "\n");
	for (uint32_t i = 0; i < rows; i++) {
		table->fill(&row, run, i);
		out_row(row.cells, row.count);
	}
	out_close();
}

void report_run(const struct run *run, unsigned int details, const struct field *lead,
		unsigned int count)
{
	const struct run_table *table = NULL;
	struct measures measures;

	out_begin();
	out_fields(lead, count);
	out_target(&(struct target){ .session = run->session, .wiring = run->settings.wiring });
	report_options(run);
	measures_collect(&measures, run);
	if (out_format == FORMAT_TEXT) {
		report_headlines(&run->result, &measures);
		report_classes(run);
	} else if (out_format == FORMAT_JSON || !(details & INTERVALS)) {
		/* In CSV, an interval's figures take the place of those that share their names. */
		report_data(&measures);
	}

	if (out_format != FORMAT_CSV)
		details |= PER_STAGE;
	while ((table = run_table_next(table, details)))
		report_table(run, table);
	out_end();
}
