// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * What each option of the simulator costs a hop, against plain buffered runs of
 * the same network, and how speed holds up at the extremes of size and load.
 */
#include "bench.h"
#include "sim_timing.h"

#define PORTS	256
#define LINKS	(9 * PORTS)
#define LINES	2000000

static struct omega_sim base(enum omega_sim_flow flow)
{
	return sim_request(flow, PORTS, 2, 0.3);
}

static void compare(const char *what, struct omega_sim sim, double target)
{
	double plain = 0, rate = 0;
	char name[100];

	if (sim.length > 1) {
		sim.warmup *= sim.length;
		sim.cycles *= sim.length;
	}
	for (int round = 0; round < 3; round++) {
		plain = fmax(plain, rate_of(base(OMEGA_SIM_BUFFERED)));
		rate = fmax(rate, rate_of(sim));
	}
	snprintf(name, sizeof(name), "sim %s, against plain", what);
	bench_row(name, rate, "Mhops/s", plain, rate / plain, target);
}

/* A hop with this option may cost as much as @most plain ones. */
#define OPTION_WITHIN(most, what, flow, ...)			\
	do {							\
		struct omega_sim sim = base(OMEGA_SIM_##flow);	\
								\
		__VA_ARGS__;					\
		compare(what, sim, 1.0 / (most));		\
	} while (0)

#define OPTION(...) OPTION_WITHIN(3, __VA_ARGS__)

static void flow_options(void)
{
	static struct omega_sim_link links[LINKS];

	OPTION("drop", DROP, (void)0);
	OPTION("drop, length 8", DROP, sim.length = 8);
	OPTION("retry", RETRY, (void)0);
	OPTION("retry, backoff 8", RETRY, sim.backoff = 8);
	OPTION("retry, length 8", RETRY, sim.length = 8);
	OPTION("output queues", BUFFERED, sim.flags = OMEGA_SIM_OUTPUT_QUEUES);
	OPTION("credit delay 0", BUFFERED, sim.flags = OMEGA_SIM_INSTANT_CREDIT);
	OPTION("buffer 1", BUFFERED, sim.buffer = 1);
	OPTION("buffer 1024", BUFFERED, sim.buffer = 1024);
	OPTION("length 8", BUFFERED, sim.length = 8);
	OPTION("radix 16", BUFFERED, sim.network.radix = 16);
	OPTION("traffic per link", BUFFERED, sim.links = SIM_ARRAY(links, LINKS));
	OPTION_WITHIN(2.5, "4 planes", BUFFERED, sim.planes = 4);
	OPTION_WITHIN(2.5, "4 planes, full load", BUFFERED, sim.planes = 4,
		      sim.load = OMEGA_SIM_ONE);
	OPTION_WITHIN(2.5, "4 planes under retry", RETRY, sim.planes = 4);
	OPTION_WITHIN(2.5, "a plane for each source", BUFFERED, sim.planes = PORTS);
}

static void traffic_options(struct omega_sim_packet *trace)
{
	const struct omega_fault fault = { OMEGA_FAULT_LINK, 3 * PORTS };
	uint32_t dests[PORTS];

	for (uint32_t port = 0; port < PORTS; port++)
		dests[port] = port * 37 % PORTS;
	for (uint32_t i = 0; i < LINES; i++)
		trace[i] = (struct omega_sim_packet) {
			.cycle = i / 77, .src = lrand48() % PORTS, .dst = lrand48() % PORTS
		};

	OPTION("an extra stage", BUFFERED, sim.network.extra_stages = 1);
	OPTION("an extra stage and a fault", BUFFERED, sim.network.extra_stages = 1,
	       sim.faults = SIM_ARRAY(&fault, 1));
	OPTION("hot spot", BUFFERED, sim.hot_fraction = to_billionths(0.05));
	OPTION("hot spot with bystanders", BUFFERED, sim.hot_fraction = to_billionths(0.32),
	       sim.bystanders = 80);
	OPTION_WITHIN(2.5, "32% hot on 1,024 ports", BUFFERED,
		      sim.hot_fraction = to_billionths(0.32), sim.network.ports = 1024);
	OPTION("permutation", BUFFERED, sim.dests = SIM_ARRAY(dests, PORTS));
	OPTION("a quarter of the sources", BUFFERED, sim.sources = PORTS / 4);
	OPTION("trace", BUFFERED, sim_use_trace(&sim, trace, LINES));
	for (uint32_t i = 0; i < LINES / 4; i++) {
		trace[i].cycle = i / 19;
		trace[i].length = 1 + lrand48() % 7;
	}
	OPTION("trace with lengths", BUFFERED, sim_use_trace(&sim, trace, LINES / 4));
}

static void shape_options(void)
{
	static struct omega_sim_rate matrix[PORTS * PORTS];
	static struct omega_sim_interval intervals[1000];

	for (uint32_t i = 0; i < PORTS * PORTS; i++)
		matrix[i] = (struct omega_sim_rate) {
			i / PORTS, i % PORTS, to_billionths(drand48() * 0.6 / PORTS), 0
		};

	OPTION("bursts of 4", BUFFERED, sim.burst = 4ULL * OMEGA_SIM_ONE);
	OPTION("a matrix of flows", BUFFERED, sim.load = 0,
	       sim.flows = SIM_ARRAY(matrix, PORTS * PORTS));
	OPTION("a hot spot for a while, in intervals of 10", BUFFERED, sim.interval = 10,
	       sim.intervals = SIM_ARRAY(intervals, 1000), sim.hot_fraction = to_billionths(0.05),
	       sim.hot_from = 4000, sim.hot_until = 5000);
}

static void memory_options(void)
{
	OPTION("memory", BUFFERED, sim_use_memory(&sim, 0));
	OPTION("memory, 4 outstanding", BUFFERED, sim_use_memory(&sim, 0), sim.outstanding = 4);
	OPTION_WITHIN(2.5, "memory on 4 planes", BUFFERED, sim_use_memory(&sim, 0), sim.planes = 4);
	OPTION("memory under retry", RETRY, sim_use_memory(&sim, 0));
	OPTION("combining, 8% hot", BUFFERED, sim.flags = OMEGA_SIM_OUTPUT_QUEUES,
	       sim_use_memory(&sim, 8), sim.hot_fraction = to_billionths(0.08));
	OPTION("combining, 32% hot", BUFFERED, sim.flags = OMEGA_SIM_OUTPUT_QUEUES,
	       sim_use_memory(&sim, 8), sim.hot_fraction = to_billionths(0.32));
}

static void extreme(uint32_t ports, double load, uint64_t cycles)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, ports, 2, load);
	char what[100];

	sim.warmup = 0;
	sim.cycles = cycles;
	snprintf(what, sizeof(what), "%u ports, load %g", ports, load);
	compare(what, sim, BENCH_NONE);
}

int main(void)
{
	struct omega_sim_packet *trace = calloc(LINES, sizeof(*trace));
	struct omega_sim sim = base(OMEGA_SIM_BUFFERED);

	flow_options();
	traffic_options(trace);
	shape_options();
	memory_options();

	extreme(8, 0.3, 500000);
	extreme(65536, 0.3, 100);
	extreme(65536, 0.001, 10000);
	for (uint32_t i = 0; i < LINES; i++) {
		trace[i].cycle = i * 1000000000ULL;
		trace[i].length = 0;
	}
	sim_use_trace(&sim, trace, LINES / 4);
	compare("trace with gaps of 10^9 cycles", sim, BENCH_NONE);
	free(trace);
	return 0;
}
