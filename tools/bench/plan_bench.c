// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The planner: its time by size, how often it meets the lower bound on
 * permutations that it has never seen, and its worst cases. Also the count of
 * pairs that faults cut off.
 */
#include <sys/resource.h>
#include <sys/wait.h>

#include <libomega_pattern.h>
#include <libomega_plan.h>
#include <libomega_reach.h>

#include "bench.h"

#define LARGEST OMEGA_MAX_PORTS

static uint32_t dests[LARGEST];
static struct omega_request requests[LARGEST];

static const struct omega_wiring *wiring_of(uint32_t ports, uint32_t extra_stages)
{
	const struct omega_network network = { ports, 2, extra_stages, 0 };
	const struct omega_wiring *wiring = omega_wiring_new(&network);

	bench_check(wiring, "wiring");
	return wiring;
}

/* A NULL @pattern sends every source to port 0. Adds the CPU time to @seconds. */
static bool plan_is_optimal(const struct omega_wiring *wiring, const char *pattern, double *seconds)
{
	const uint32_t ports = wiring->network.ports;
	const struct omega_plan *plan;
	bool optimal;

	if (pattern && omega_pattern(pattern, ports, random(), dests))
		err(1, "%s", pattern);
	for (uint32_t src = 0; src < ports; src++)
		requests[src] = (struct omega_request) {
			.src = src, .dst = pattern ? dests[src] : 0
		};

	*seconds -= bench_cpu();
	plan = omega_plan_new(wiring, requests, ports, NULL, 0, 0);
	*seconds += bench_cpu();
	bench_check(plan, "plan");
	optimal = plan->optimal;
	omega_plan_free(plan);
	return optimal;
}

/* Returns the seconds for each link of each request. */
static double bench_random(uint32_t ports, uint32_t plans)
{
	const struct omega_wiring *wiring = wiring_of(ports, 0);
	const double limit = ports == LARGEST ? 250 : BENCH_NONE;
	const uint32_t links = wiring->links;
	double seconds = 0, share = 0;
	char name[80];

	for (uint32_t i = 0; i < plans; i++)
		share += plan_is_optimal(wiring, "randperm", &seconds);
	seconds /= plans;
	share *= 100.0 / plans;

	snprintf(name, sizeof(name), "plan, random permutation, %u ports", ports);
	bench_row(name, seconds * 1e3, "ms", limit, limit / (seconds * 1e3),
		  ports == LARGEST ? 1 : BENCH_NONE);
	snprintf(name, sizeof(name), "plans that meet the lower bound, %u ports", ports);
	bench_row(name, share, "%", 100, share / 100, 0.99);
	omega_wiring_free(wiring);
	return seconds / links;
}

/* In a child, to have its memory alone. The baseline is a bit for each link in each pass. */
static void bench_worst_case(const char *what, const char *pattern, double passes)
{
	const struct omega_wiring *wiring = wiring_of(LARGEST, 0);
	const double table = wiring->links * passes / 8 / (1 << 20);
	struct rusage usage;
	double seconds = 0;
	char name[80];
	int status;
	pid_t child;

	child = bench_fork();
	if (!child)
		_exit(!plan_is_optimal(wiring, pattern, &seconds));
	if (wait4(child, &status, 0, &usage) < 0 || status)
		errx(1, "%s: no optimal plan", what);

	seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
		  (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
	snprintf(name, sizeof(name), "plan, %s, %u ports", what, LARGEST);
	bench_row(name, seconds * 1e3, "ms", 2000, 2 / seconds, 1);
	snprintf(name, sizeof(name), "plan, %s, peak memory", what);
	bench_row(name, usage.ru_maxrss / 1024.0, "MiB", table, table / (usage.ru_maxrss / 1024.0),
		  BENCH_NONE);
	omega_wiring_free(wiring);
}

static void bench_reach(uint32_t extra_stages, uint32_t count)
{
	const struct omega_wiring *wiring = wiring_of(LARGEST, extra_stages);
	static struct omega_fault faults[OMEGA_MAX_FAULTS];
	double start;
	uint64_t pairs;
	char name[80];

	for (uint32_t i = 0; i < count; i++)
		faults[i] = (struct omega_fault) { OMEGA_FAULT_LINK, random() % wiring->links };
	start = bench_cpu();
	bench_check(!omega_cut_count(wiring, faults, count, &pairs), "count");
	snprintf(name, sizeof(name), "pairs cut off, %u ports, %u paths, %u faults", LARGEST,
		 wiring->paths, count);
	bench_row(name, (bench_cpu() - start) * 1e3, "ms", BENCH_NONE, BENCH_NONE, BENCH_NONE);
	omega_wiring_free(wiring);
}

int main(void)
{
	double small, large;

	srandom(time(NULL));
	bench_worst_case("bit reversal", "bitrev", 256);
	bench_worst_case("all to one", NULL, LARGEST);

	bench_random(64, 4000);
	bench_random(256, 2000);
	small = bench_random(1024, 1000);
	bench_random(4096, 200);
	bench_random(16384, 100);
	large = bench_random(LARGEST, 100);
	bench_row("plan, time per link, 65536 ports against 1024", large * 1e9, "ns", small * 1e9,
		  small / large, 0.33);

	bench_reach(0, 1000);
	bench_reach(8, 1000);
	bench_reach(8, OMEGA_MAX_FAULTS);
	return 0;
}
