// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The simulator in the kernel against the embedded one, turn and turn about,
 * and how long its biggest runs take to answer a signal.
 * Runs on: uml
 */
#include <signal.h>
#include <sys/time.h>

#include "bench.h"
#include "sim_timing.h"

static void compare(const char *flow, struct omega_sim sim)
{
	double kernel = 0, embedded = 0;
	char name[100];

	sim.warmup = 0;
	sim.cycles = 1e8 / (sim.network.ports * sim_stages(&sim));
	for (int round = 0; round < 5; round++) {
		kernel = fmax(kernel, rate_on(OMEGA_ENGINE_KERNEL, bench_wall, sim));
		embedded = fmax(embedded, rate_on(OMEGA_ENGINE_EMBEDDED, bench_wall, sim));
	}
	snprintf(name, sizeof(name), "sim in the kernel, %s, %u ports, against embedded", flow,
		 sim.network.ports);
	bench_row(name, kernel, "Mhops/s", embedded, kernel / embedded, 0.85);
}

static void ignore(int)
{
}

/* The worst over signals that come during set-up and after; freeing memory counts too. */
static void interrupt(uint32_t buffer)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, OMEGA_MAX_PORTS, 2, 1);
	const struct sigaction action = { .sa_handler = ignore };
	struct omega_sim_result result;
	double worst = 0;
	char name[100];

	sim.buffer = buffer;
	sigaction(SIGALRM, &action, NULL);
	for (long us = 4000; us < 1000000; us *= 2) {
		const struct itimerval timer = { { 0, us }, { 0, us } };
		double best = INFINITY;

		for (int round = 0; round < 3; round++) {
			const double due = bench_wall() + us / 1e6;

			setitimer(ITIMER_REAL, &timer, NULL);
			if (sim_call(OMEGA_ENGINE_KERNEL, &sim, &result) != -EINTR)
				errx(1, "a signal did not end the run");
			best = fmin(best, bench_wall() - due);
			setitimer(ITIMER_REAL, &(struct itimerval) {}, NULL);
		}
		worst = fmax(worst, best);
	}
	snprintf(name, sizeof(name), "sim of %llu MiB answers a signal", sim.bytes_needed >> 20);
	bench_row(name, worst * 1000, "ms", 100, 0.1 / worst, 1);
}

int main(void)
{
	struct omega_sim combining = sim_request(OMEGA_SIM_BUFFERED, 256, 2, 0.3);

	compare("buffered", sim_request(OMEGA_SIM_BUFFERED, 64, 2, 0.3));
	compare("buffered", sim_request(OMEGA_SIM_BUFFERED, 1024, 2, 0.3));
	compare("buffered", sim_request(OMEGA_SIM_BUFFERED, 4096, 4, 0.3));
	compare("drop", sim_request(OMEGA_SIM_DROP, 1024, 2, 0.3));

	combining.flags = OMEGA_SIM_OUTPUT_QUEUES;
	combining.hot_fraction = to_billionths(0.08);
	sim_use_memory(&combining, 8);
	compare("combining", combining);

	interrupt(4);
	interrupt(10);
	return 0;
}
