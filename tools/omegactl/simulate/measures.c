// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The figures of a run, in one list for text, JSON, CSV and plots. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "measures.h"
#include "theory.h"

/* Returns @first and @second joined, in the list's own store. */
static const char *join(struct measures *list, const char *first, const char *second)
{
	char *text = list->store + list->stored;

	list->stored += strlen(first) + strlen(second) + 1;
	assert(list->stored <= sizeof(list->store));
	stpcpy(stpcpy(text, first), second);
	return text;
}

static struct measure *add(struct measures *list, bool applies, struct field field)
{
	struct measure *measure = &list->items[list->count++];

	assert(list->count <= MAX_MEASURES);
	field.absent = !applies;
	*measure = (struct measure){ .field = field, .ci95 = NAN };
	return measure;
}

static void add_headline(struct measures *list, bool applies, struct field field)
{
	add(list, applies, field)->headline = true;
}

/* A mean and, under @ci95_key, its confidence interval. */
static struct measure *add_estimate(struct measures *list, bool applies, struct field mean,
				    const char *ci95_key, double ci95)
{
	struct measure *measure;

	if (list->withheld) {
		mean.real = NAN;
		ci95 = NAN;
	}
	measure = add(list, applies, mean);
	measure->ci95 = ci95;
	mean.key = ci95_key;
	mean.label = "Half the 95% confidence interval";
	mean.real = ci95;
	add(list, applies, mean);
	return measure;
}

static double interval(uint64_t ci95)
{
	return ci95 == OMEGA_SIM_NO_CI ? NAN : from_billionths(ci95);
}

/* Unless @whole, the last three points of the distribution are left out. */
static void add_latency(struct measures *list, const char *key, const char *label,
			const struct omega_sim_latency *latency, bool applies, bool whole)
{
	const struct field points[] = {
		F_UINT(".p50", ", median", latency->p50),
		F_UINT(".p99", ", 99th percentile", latency->p99),
		F_UINT(".max", ", greatest", latency->max),
		F_UINT(".min", ", least", latency->min),
		F_UINT(".p90", ", 90th percentile", latency->p90),
		F_UINT(".p999", ", 99.9th percentile", latency->p999),
	};

	applies = applies && latency->count && !list->withheld;
	add_estimate(list, applies,
		     F_REAL(join(list, key, ".mean"), label, from_billionths(latency->mean),
			    .unit = "cycles", .decimals = 2),
		     join(list, key, ".ci95"), interval(latency->ci95));
	for (size_t i = 0; i < ARRAY_SIZE(points) - (whole ? 0 : 3); i++)
		add(list, applies,
		    F_UINT(join(list, key, points[i].key), join(list, label, points[i].label),
			   points[i].uint, .unit = "cycles"));
}

static struct measure *add_accepted(struct measures *list, const char *key, const char *label,
				    const struct omega_sim_class *class, bool applies)
{
	return add_estimate(list, applies,
			    F_REAL(key, label, from_billionths(class->accepted), .unit = LOAD_UNIT,
				   .decimals = 4),
			    join(list, key, "_ci95"), interval(class->accepted_ci95));
}

/* A load or a latency in another unit, of which one of its own makes @scale. */
static void add_scaled(struct measures *list, bool applies, struct field field, double scale,
		       uint64_t value, uint64_t ci95)
{
	field.real = from_billionths(value) * scale;
	add_estimate(list, applies, field, join(list, field.key, "_ci95"),
		     interval(ci95) * scale)->headline = true;
}

static void add_totals(struct measures *list, const struct run *run)
{
	const struct omega_sim_result *result = &run->result;
	const struct omega_sim_class *all = &result->all;
	const double patel = theory_patel(run), bound = theory_hot_spot_bound(run);

	add_headline(list, true, F_REAL("offered", "Offered load", from_billionths(result->offered),
					.unit = LOAD_UNIT, .decimals = 4));
	add_accepted(list, "accepted", "Accepted load", all, true)->headline = true;
	add_headline(list, !isnan(patel),
		     F_REAL("theory.patel", "By Patel's formula", patel, .unit = LOAD_UNIT,
			    .decimals = 4));
	add_headline(list, !isnan(bound),
		     F_REAL("theory.hot_spot_bound", "Hot-spot bound", bound, .unit = LOAD_UNIT,
			    .decimals = 4));
	add_scaled(list, true,
		   F_REAL("bandwidth", "Total bandwidth", 0, .unit = "links", .decimals = 2),
		   all->sources, all->accepted, all->accepted_ci95);
	add_headline(list, true,
		     F_BOOL("saturated", "Saturated", result->flags & OMEGA_SIM_SATURATED));
	add_headline(list, run->sim.cycles, F_BOOL("settled", "Settled", run->settled));
	add_headline(list, !run->sim.cycles, F_UINT("last_cycle", "Last cycle", result->cycles));
	add_headline(list, true,
		     F_UINT("idle_latency", run->sim.flags & OMEGA_SIM_MEMORY ? "Idle round trip" :
			    "Idle latency", result->idle_latency,
			    .unit = result->idle_latency == 1 ? "cycle" : "cycles"));
	add_latency(list, "latency", "Latency", &all->latency, true, true);
	add_latency(list, "network_latency", "Network latency", &all->network_latency, true, true);
}

static void add_class(struct measures *list, const char *key, const char *whose,
		      const struct omega_sim_class *class, bool applies)
{
	add_accepted(list, join(list, key, ".accepted"), join(list, whose, " load"), class,
		     applies);
	add_latency(list, join(list, key, ".latency"), join(list, whose, " latency"),
		    &class->latency, applies, false);
	add_latency(list, join(list, key, ".network_latency"),
		    join(list, whose, " network latency"), &class->network_latency, applies, false);
}

static void add_classes(struct measures *list, const struct run *run)
{
	const struct omega_sim_result *result = &run->result;
	const struct omega_sim *sim = &run->sim;

	add_class(list, "hot", "Hot", &result->hot, sim->hot_fraction);
	add_class(list, "cold", "Cold", &result->cold, run_has_cold(run));
	add_class(list, "bystanders", "Bystanders'", &result->bystanders, sim->bystanders);
}

static void add_memory(struct measures *list, const struct run *run)
{
	const struct omega_sim_result *result = &run->result;
	const bool memory = run->sim.flags & OMEGA_SIM_MEMORY;

	add_headline(list, memory,
		     F_REAL("memory.slowdown", "Slowdown",
			    result->slowdown ? run_mean(run, result->slowdown) : NAN,
			    .unit = "times the uncontended time", .decimals = 3));
	add_headline(list, memory,
		     F_REAL("memory.use", "Memory use", run_mean(run, result->memory_use),
			    .unit = "share of the time", .decimals = 4));
	add_headline(list, memory,
		     F_REAL("memory.use_max", "Busiest module",
			    run_mean(run, result->memory_use_max), .unit = "share of the time",
			    .decimals = 4));
	add_headline(list, memory && run->sim.hot_fraction,
		     F_UINT("memory.hot_word", "Hot word", result->hot_word));
	add_headline(list, run->sim.flags & OMEGA_SIM_COMBINING,
		     F_UINT("memory.combined", "Combinations", result->combined));
}

static void add_physical(struct measures *list, const struct run *run)
{
	const struct setting *of = run->settings.of;
	const struct omega_sim_class *all = &run->result.all;
	const bool clock = of[OPT_CYCLE_NS].set, width = of[OPT_LINK_BITS].set;
	const double us = from_billionths(of[OPT_CYCLE_NS].number) / 1000;
	const double mbps = of[OPT_LINK_BITS].number / us;
	const double payload = 1 - (double)of[OPT_OVERHEAD].number / run->sim.length;

	add_scaled(list, clock && all->latency.count,
		   F_REAL("latency_us", "Latency", 0, .unit = "µs", .decimals = 3),
		   us, all->latency.mean, all->latency.ci95);
	add_scaled(list, clock && all->network_latency.count,
		   F_REAL("network_latency_us", "Network latency", 0, .unit = "µs", .decimals = 3),
		   us, all->network_latency.mean, all->network_latency.ci95);
	add_scaled(list, clock,
		   F_REAL("packets_per_ms", "Source rate", 0, .unit = "packets/ms",
			  .decimals = 1),
		   1000 / us / run->sim.length, all->accepted, all->accepted_ci95);
	add_scaled(list, width,
		   F_REAL("mbps", "Source throughput", 0, .unit = "Mbit/s", .decimals = 2),
		   mbps, all->accepted, all->accepted_ci95);
	add_scaled(list, of[OPT_OVERHEAD].set,
		   F_REAL("payload_mbps", "Source payload", 0, .unit = "Mbit/s", .decimals = 2),
		   mbps * payload, all->accepted, all->accepted_ci95);
	add_scaled(list, width,
		   F_REAL("total_mbps", "Total throughput", 0, .unit = "Mbit/s", .decimals = 1),
		   mbps * all->sources, all->accepted, all->accepted_ci95);
}

static void add_counts(struct measures *list, const struct run *run)
{
	const struct omega_sim_result *result = &run->result;

	add(list, true, F_UINT("packets.generated", "Packets made", result->generated));
	add(list, true, F_UINT("packets.delivered", "Packets delivered", result->delivered));
	add(list, true, F_UINT("packets.dropped", "Packets dropped", result->dropped));
	add(list, true, F_UINT("packets.unreachable", "Packets unreachable", result->unreachable));
	add(list, true, F_UINT("packets.queued", "Packets at their source", result->queued));
	add(list, true, F_UINT("packets.in_flight", "Packets in flight", result->in_flight));
	add_headline(list, run->sim.flow == OMEGA_SIM_RETRY,
		     F_UINT("retries", "Retries", result->retries));
	add(list, true, F_UINT("hops", "Hops", result->hops));
	add(list, true, F_UINT("cost.switches", "Switches", result->switches));
	add(list, true, F_UINT("cost.crosspoints", "Crosspoints", result->crosspoints));
	add(list, true, F_UINT("cost.buffer_slots", "Buffer slots", result->buffer_slots));
	add(list, true, F_REAL("cpu_seconds", "CPU time", run->cpu_seconds, .unit = "s",
			       .decimals = 3));
}

void measures_collect(struct measures *measures, const struct run *run)
{
	measures->count = 0;
	measures->stored = 0;
	measures->withheld = run_is_withheld(run);
	add_totals(measures, run);
	add_classes(measures, run);
	add_physical(measures, run);
	add_memory(measures, run);
	add_counts(measures, run);
}
