// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Wormhole and DAMQ against plain buffered runs of the same network and load, in
 * flit-hops or hops a CPU second. If BENCH_BOOKSIM names BookSim 2, wormhole runs beside
 * that too. Traffic is uniform, and a link has 16 flits, shared out among its lanes.
 *
 * Our times include set-up and statistics; BookSim's set-up is timed and taken off.
 */
#include "bench.h"
#include "sim_timing.h"

#define FLITS		20
#define STORAGE		16
#define ROUNDS		3
/* A hop of either may cost as much as this many plain ones. */
#define MOST_COST	2.5

static const double loads[] = { 0.05, 0.3, 1 };

/* Returns our rate. */
static double against_plain(const char *what, struct omega_sim sim)
{
	const struct omega_sim plain = sim_request(OMEGA_SIM_BUFFERED, sim.network.ports,
						   sim.network.radix, from_billionths(sim.load));
	double ours = 0, theirs = 0;
	char name[120];

	for (int round = 0; round < ROUNDS; round++) {
		ours = fmax(ours, rate_over(sim, 1e7));
		theirs = fmax(theirs, rate_over(plain, 1e7));
	}
	snprintf(name, sizeof(name), "%s, %u ports, radix %u, load %g, against plain", what,
		 sim.network.ports, sim.network.radix, from_billionths(sim.load));
	bench_row(name, ours, "Mhops/s", theirs, ours / theirs, 1 / MOST_COST);
	return ours;
}

static double peer_rate(const struct omega_sim *sim)
{
	char settings[100];

	snprintf(settings, sizeof(settings),
		 "wait_for_tail_credit=1; injection_rate_uses_flits=1; input_speedup=%u;",
		 sim->lanes);
	return booksim_rate(sim, settings, "Accepted flit rate average=", 10 * FLITS);
}

static struct omega_sim wormhole(uint32_t ports, uint32_t radix, double load, uint32_t lanes)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_WORMHOLE, ports, radix, load);

	sim.length = FLITS;
	sim.lanes = lanes;
	sim.buffer = STORAGE / lanes;
	return sim;
}

static struct omega_sim damq(uint32_t ports, uint32_t radix, double load)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, ports, radix, load);

	sim.flags = OMEGA_SIM_DAMQ;
	return sim;
}

static void wormhole_cells(void)
{
	const bool booksim = getenv("BENCH_BOOKSIM");
	double our_logs = 0, peer_logs = 0, cells = 0, ours, theirs;
	char what[40];

	for (uint32_t lanes = 1; lanes <= 16; lanes *= 4) {
		snprintf(what, sizeof(what), "wormhole %u x %u", lanes, STORAGE / lanes);
		for (uint32_t ports = 64; ports <= 1024; ports *= 4) {
			for (int i = 0; i < 3; i++, cells++) {
				const struct omega_sim sim = wormhole(ports, 2, loads[i], lanes);

				our_logs += log(against_plain(what, sim));
				peer_logs += booksim ? log(peer_rate(&sim)) : BENCH_NONE;
			}
		}
	}
	ours = exp(our_logs / cells);
	theirs = exp(peer_logs / cells);
	bench_row(booksim ? "wormhole geometric mean, against BookSim" : "wormhole geometric mean",
		  ours, "Mhops/s", theirs, ours / theirs, booksim ? 200 : BENCH_NONE);
}

static void damq_cells(void)
{
	static const uint32_t networks[][2] = { { 64, 4 }, { 256, 2 }, { 256, 16 }, { 1024, 4 } };

	for (int i = 0; i < 12; i++)
		against_plain("DAMQ", damq(networks[i / 3][0], networks[i / 3][1], loads[i % 3]));
}

#define OPTION(what, request, ...)			\
	do {						\
		struct omega_sim sim = request;		\
							\
		__VA_ARGS__;				\
		against_plain(what, sim);		\
	} while (0)

static void options(void)
{
	static struct omega_sim_link links[5 * 256];
	const struct omega_sim lanes = wormhole(256, 4, 0.5, 4), pools = damq(256, 4, 0.5);

	OPTION("wormhole, 1 flit", lanes, sim.length = 1);
	OPTION("wormhole, 4 flits", lanes, sim.length = 4);
	OPTION("wormhole, credit delay 0", lanes, sim.flags = OMEGA_SIM_INSTANT_CREDIT);
	OPTION("wormhole, 4 planes", lanes, sim.planes = 4);
	OPTION("wormhole, traffic per link", lanes, sim.links = SIM_ARRAY(links, 5 * 256));
	OPTION("wormhole, 5% hot", lanes, sim.hot_fraction = to_billionths(0.05));
	against_plain("wormhole 16 x 1", wormhole(256, 16, 0.5, 16));
	OPTION("DAMQ, length 4", pools, sim.length = 4);
	OPTION("DAMQ, buffer 64", pools, sim.buffer = 64);
	OPTION("DAMQ, credit delay 0", pools, sim.flags |= OMEGA_SIM_INSTANT_CREDIT);
	OPTION("DAMQ, 4 planes", pools, sim.planes = 4);
	OPTION("DAMQ, traffic per link", pools, sim.links = SIM_ARRAY(links, 5 * 256));
	OPTION("DAMQ, 5% hot", pools, sim.hot_fraction = to_billionths(0.05));
}

int main(void)
{
	wormhole_cells();
	damq_cells();
	options();
	return 0;
}
