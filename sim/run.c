// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The three kinds of run: timed, a quota and a trace. */
#include <linux/err.h>
#include <linux/errno.h>
#include <linux/string.h>

#include "core/budget.h"
#include "sim/run.h"
#include "sim/sim.h"

/* Forgets what was counted in the warm-up. */
static int start_measuring(struct sim *sim)
{
	memset(sim->stats.histograms, 0, sizeof(sim->stats.histograms));
	for (u32 port = 0; port < sim_ports(sim); port++) {
		sim->sinks[port].packets = 0;
		sim->unsent[port] = sim->forward.sources[port].made;
	}

	for (struct sim_net *net = sim->nets; net; net = net->next) {
		for (u32 index = 0; index <= sim_last_level(sim); index++) {
			struct sim_level *level = &net->levels[index];

			if (index && index <= net->geo.stages)
				sim->early_hops += level->packets;
			sim->early_combined += level->combined;
			level->packets = 0;
			level->blocked = 0;
			level->combined = 0;
			level->occupancy = 0;
			if (level->links)
				omega_sim_clear(sim, level->links,
						sim->lines * sizeof(*level->links));
		}
	}
	return omega_sim_book_slots(sim, -1);
}

/**
 * struct intervals - how far the caller's intervals have got
 * @done: how many have been reported
 * @start: how things stood at the end of the last
 */
struct intervals {
	u32 done;
	struct sim_mark start;
};

/* Runs the measured cycles before @stop, and reports the intervals that end by then. */
static int measure_until(struct sim *sim, u64 stop, struct intervals *intervals)
{
	const struct omega_sim *options = &sim->options;

	while (intervals->done < options->intervals.count) {
		const u64 start = intervals->start.cycle;
		const u64 end = start + min(options->interval, options->cycles - start);
		struct sim_mark mark;
		int err;

		if (end > stop)
			break;
		err = omega_sim_advance(sim, sim->warmup + end);
		if (err)
			return err;
		omega_sim_stats_tally(sim, &mark);
		err = omega_sim_report_interval(sim, intervals->done++, &intervals->start, &mark);
		if (err)
			return err;
		intervals->start = mark;
	}
	return omega_sim_advance(sim, sim->warmup + stop);
}

static noinline int run_timed(struct sim *sim)
{
	struct intervals intervals = {};
	int err;

	err = omega_sim_advance(sim, sim->warmup) ?: start_measuring(sim);
	for (u32 period = 0; !err && period <= SIM_PERIODS; period++) {
		err = measure_until(sim, div_u64(sim->options.cycles * period, SIM_PERIODS),
				    &intervals) ?: sim_spend(sim, sim_ports(sim));
		omega_sim_stats_mark(sim, period);
	}
	return err;
}

/* Runs until @packets have ended, and their tails have left the queues. */
static int drain(struct sim *sim, u64 packets)
{
	int err = 0;

	while (!err && sim_ended(sim) < packets)
		err = sim->wake == SIM_NEVER ? -E2BIG :
					       omega_sim_advance(sim, sim->skipped + sim->wake + 1);
	err = err ?: omega_sim_advance(sim, sim->skipped + sim->last_fate + 1);
	omega_sim_stats_mark(sim, SIM_PERIODS);
	return err;
}

/* The most packets that random sources can have made and not yet seen the end of. */
static u64 most_packets(const struct sim *sim)
{
	const struct omega_sim *options = &sim->options;

	return (u64)(options->sources ?: sim_ports(sim)) *
	       min(options->quota ?: sim->end, options->outstanding ?: U32_MAX);
}

static int run(struct sim *sim, u64 *bytes_needed)
{
	const struct omega_sim *options = &sim->options;
	const bool dry = sim_has(sim, OMEGA_SIM_DRY_RUN);
	u64 packets = options->trace.count ?: most_packets(sim);
	int err;

	err = options->trace.count && !dry ? omega_sim_trace_survey(sim, &packets) : 0;
	if (err)
		return err;
	*bytes_needed = omega_sim_size(sim, packets);
	if (*bytes_needed > OMEGA_FILE_BYTES)
		return -E2BIG;
	if (dry)
		return 0;

	err = omega_sim_build(sim);
	if (options->cycles)
		err = err ?: run_timed(sim);
	else if (options->quota)
		err = err ?: drain(sim, sim->traffic.sources * options->quota);
	else
		err = err ?: omega_sim_trace_inject(sim, packets) ?: drain(sim, packets) ?:
		      omega_sim_trace_take(sim);
	if (err == -E2BIG)
		*bytes_needed = 0;
	return err ?: omega_sim_report(sim);
}

/**
 * omega_sim_run() - carry out OMEGA_IOC_SIMULATE
 * @options: the caller's request, copied in; only @options->bytes_needed changes
 * @budget: to charge the run's memory to
 *
 * Return: 0, or a negative errno as &struct omega_sim lists them.
 */
int omega_sim_run(struct omega_sim *options, struct omega_budget *budget)
{
	struct sim *sim = omega_sim_new(options, NULL, budget);
	int err;

	options->bytes_needed = PTR_ERR(sim) == -ENOMEM ? sizeof(*sim) : 0;
	if (IS_ERR(sim))
		return PTR_ERR(sim);
	err = run(sim, &options->bytes_needed);
	omega_sim_destroy(sim);
	return err;
}
