/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Times the simulator and its peers. */
#ifndef OMEGA_BENCH_SIM_TIMING_H
#define OMEGA_BENCH_SIM_TIMING_H

#include "bench.h"
#include "sim_call.h"

/* About as many cycles as make @hops hops. */
static inline unsigned int cycles_for(const struct omega_sim *cell, double hops)
{
	const double accepted = fmin(from_billionths(cell->load), 0.5);

	return hops / (cell->network.ports * sim_stages(cell) * accepted);
}

/* Runs @sim, and returns how long that took by @clock. */
static inline double seconds_on(enum omega_engine engine, double (*clock)(void),
				struct omega_sim sim, struct omega_sim_result *result)
{
	const double start = clock();
	const int error = sim_call(engine, &sim, result);

	if (error)
		errx(1, "cannot simulate: %s", strerror(-error));
	return clock() - start;
}

/* Millions of hops in a second of @clock. Under wormhole, those of each flit count. */
static inline double rate_on(enum omega_engine engine, double (*clock)(void), struct omega_sim sim)
{
	struct omega_sim_result result;
	const double seconds = seconds_on(engine, clock, sim, &result);

	return result.hops * (sim.lanes ? sim.length : 1) / seconds / 1e6;
}

static inline double rate_of(struct omega_sim sim)
{
	return rate_on(OMEGA_ENGINE_EMBEDDED, bench_cpu, sim);
}

/* The same for a run with no warm-up, of about @hops hops. */
static inline double rate_over(struct omega_sim sim, double hops)
{
	sim.warmup = 0;
	sim.cycles = cycles_for(&sim, hops);
	return rate_of(sim);
}

/*
 * Feeds @input to the program that @variable names. Returns the number that it
 * prints after @label, and adds its CPU time, times @sign, to @seconds.
 */
static inline double ask_peer(const char *variable, const char *input, const char *label, int sign,
			      double *seconds)
{
	const double start = bench_cpu();
	char command[1024], line[1024];
	double number = NAN;
	FILE *output;

	/* BookSim reads the file that it is given; deltaNetworks takes no arguments. */
	snprintf(command, sizeof(command), "echo '%s' | \"$%s\" /dev/stdin", input, variable);
	output = popen(command, "r");
	if (!output)
		err(1, "cannot run $%s", variable);
	while (fgets(line, sizeof(line), output))
		if (strstr(line, label))
			number = atof(strstr(line, label) + strlen(label));
	pclose(output);

	if (isnan(number))
		errx(1, "$%s did not print \"%s\"", variable, label);
	*seconds += sign * (bench_cpu() - start);
	return number;
}

/*
 * BookSim's millions of hops a second on the network of @sim, with @settings; @label comes
 * before its throughput. Both of its runs have @fill cycles, and the rest of the longer is timed.
 */
static inline double booksim_rate(const struct omega_sim *sim, const char *settings,
				  const char *label, unsigned int fill)
{
	static const char common[] =
		"topology=fly; routing_function=dest_tag; routing_delay=0; credit_delay=0; "
		"sim_type=throughput; latency_thres=-1.0; warmup_periods=0; max_samples=1;";
	double seconds = 0, carried = 0;
	char input[600];

	for (int sign = -1; sign <= 1; sign += 2) {
		const unsigned int cycles = fill + (sign > 0) * cycles_for(sim, 1e6);

		snprintf(input, sizeof(input),
			 "%s %s k=%u; n=%u; injection_rate=%f; packet_size=%u; num_vcs=%u; "
			 "vc_buf_size=%u; sample_period=%u;",
			 common, settings, sim->network.radix, sim_stages(sim),
			 from_billionths(sim->load), sim->length, sim->lanes ?: 1, sim->buffer,
			 cycles);
		carried += (double)sign * cycles * sim->network.ports *
			   ask_peer("BENCH_BOOKSIM", input, label, sign, &seconds);
	}
	return carried * sim_stages(sim) / seconds / 1e6;
}

#endif
