/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Times the simulator and its peers. */
#ifndef OMEGA_BENCH_SIM_TIMING_H
#define OMEGA_BENCH_SIM_TIMING_H

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "sim_call.h"

/* About as many cycles as make @hops hops. */
static inline unsigned int cycles_for(const struct omega_sim *cell, double hops)
{
	const double accepted = fmin(from_billionths(cell->load), 0.5);

	return hops / (cell->network.ports * sim_stages(cell) * accepted);
}

static inline double seconds_of(struct omega_sim sim, struct omega_sim_result *result)
{
	const double start = bench_cpu();
	const int error = sim_call(OMEGA_ENGINE_EMBEDDED, &sim, result);

	if (error)
		errx(1, "cannot simulate: %s", strerror(-error));
	return bench_cpu() - start;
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

#endif
