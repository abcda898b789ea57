// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The simulator beside its peers, in packet-hops a CPU second, on uniform
 * traffic with buffers of 8. The environment names their programs:
 *
 *	BENCH_DELTA		deltaNetworks, buffered
 *	BENCH_DELTA_UNBUFFERED	deltaNetworks, unbuffered
 *	BENCH_BOOKSIM		BookSim 2
 *
 * Without the first, the baseline is the naive simulator of the tests. Our
 * times include set-up and statistics; a peer's set-up is timed and taken off.
 */
#include "bench.h"
#include "models/sim_naive.h"
#include "sim_timing.h"

#define BUFFER	8
#define ROUNDS	3

static double naive_rate(const struct omega_sim *cell)
{
	const uint32_t ports = cell->network.ports, cycles = cycles_for(cell, 1e6);
	struct omega_sim_packet *trace = calloc(ports * cycles, sizeof(*trace));
	struct omega_sim_delivery *deliveries = calloc(ports * cycles, sizeof(*deliveries));
	struct omega_sim_link *links = calloc((sim_stages(cell) + 1) * ports, sizeof(*links));
	struct omega_sim sim = *cell;
	uint32_t count = 0;
	double seconds;

	for (uint32_t i = 0; i < ports * cycles; i++)
		if (drand48() < from_billionths(cell->load))
			trace[count++] = (struct omega_sim_packet) {
				.cycle = i / ports, .src = i % ports, .dst = lrand48() % ports
			};
	sim_use_trace(&sim, trace, count);
	seconds = -bench_cpu();
	naive_simulate(&sim, deliveries, links);
	seconds += bench_cpu();

	free(trace);
	free(deliveries);
	free(links);
	return count * sim_stages(cell) / seconds / 1e6;
}

/* Long enough for packets to get through, and the rest of a peer's start-up to show. */
static unsigned int short_run(const struct omega_sim *cell)
{
	return 5 * sim_stages(cell);
}

static double delta_rate(const struct omega_sim *cell)
{
	double seconds = 0, packets = 0;
	char input[100];

	for (int sign = -1; sign <= 1; sign += 2) {
		snprintf(input, sizeof(input), "%u %u %u %f %u %u", cell->network.radix,
			 cell->network.radix, sim_stages(cell), from_billionths(cell->load), BUFFER,
			 short_run(cell) + (sign > 0 ? cycles_for(cell, 4e6) : 0));
		packets += sign * ask_peer("BENCH_DELTA", input, "BW=", sign, &seconds);
	}
	return packets * sim_stages(cell) / seconds / 1e6;
}

static double booksim_packet_rate(const struct omega_sim *cell)
{
	static const char settings[] =
		"speculative=1; vc_allocator=piggyback; sw_allocator=wavefront; "
		"wait_for_tail_credit=0;";

	return booksim_rate(cell, settings, "Accepted packet rate average =", short_run(cell));
}

static void row(const char *name, double ours, double theirs, const char *unit, double target)
{
	bench_row(name, ours, unit, theirs, ours / theirs, target);
}

static void twelve_cells(void)
{
	static const struct omega_network networks[] = {
		{ 64, 2, 0, 0 }, { 256, 4, 0, 0 }, { 1024, 2, 0, 0 }, { 4096, 4, 0, 0 },
	};
	static const double loads[] = { 0.05, 0.3, 1 };
	const bool delta = getenv("BENCH_DELTA"), booksim = getenv("BENCH_BOOKSIM");
	const char *const peer = delta ? "deltaNetworks" : "naive";
	double (*const peer_rate)(const struct omega_sim *) = delta ? delta_rate : naive_rate;
	double our_logs = 0, peer_logs = 0, booksim_logs = 0;
	char name[100];

	for (int i = 0; i < 12; i++) {
		struct omega_sim cell = sim_request(OMEGA_SIM_BUFFERED, networks[i / 3].ports,
						    networks[i / 3].radix, loads[i % 3]);
		double ours = 0, theirs = 0;

		cell.buffer = BUFFER;
		cell.warmup = 0;
		for (int round = 0; round < ROUNDS; round++) {
			ours = fmax(ours, rate_over(cell, 2e7));
			theirs = fmax(theirs, peer_rate(&cell));
		}
		our_logs += log(ours);
		peer_logs += log(theirs);
		booksim_logs += booksim ? log(booksim_packet_rate(&cell)) : 0;

		snprintf(name, sizeof(name), "sim %u ports, radix %u, load %g, against %s",
			 cell.network.ports, cell.network.radix, loads[i % 3], peer);
		row(name, ours, theirs, "Mhops/s", delta ? 7 : BENCH_NONE);
	}

	snprintf(name, sizeof(name), "sim geometric mean, against %s", peer);
	row(name, exp(our_logs / 12), exp(peer_logs / 12), "Mhops/s", delta ? 10 : BENCH_NONE);
	if (booksim)
		row("sim geometric mean, against BookSim", exp(our_logs / 12),
		    exp(booksim_logs / 12), "Mhops/s", 100);
}

/* Millions of requests a second. */
static double delta_unbuffered_rate(const struct omega_sim *cell, unsigned int cycles)
{
	const double load = from_billionths(cell->load);
	double seconds = 0;
	char input[100];

	for (int sign = -1; sign <= 1; sign += 2) {
		snprintf(input, sizeof(input), "%u %u %u %f %u", cell->network.radix,
			 cell->network.radix, sim_stages(cell), load, 1 + (sign > 0) * cycles);
		ask_peer("BENCH_DELTA_UNBUFFERED", input, "Simulation Bandwidth =", sign, &seconds);
	}
	return cycles * cell->network.ports * load / seconds / 1e6;
}

static void unbuffered(uint32_t ports, uint32_t radix, double load)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_DROP, ports, radix, load);
	const bool delta = getenv("BENCH_DELTA_UNBUFFERED");
	const unsigned int cycles = 1e6 / (ports * load);
	double ours = 0, theirs = BENCH_NONE;
	char name[100];

	sim.warmup = 0;
	sim.cycles = 5 * cycles;
	for (int round = 0; round < ROUNDS; round++) {
		struct omega_sim_result result;
		const double seconds = seconds_on(OMEGA_ENGINE_EMBEDDED, bench_cpu, sim, &result);

		ours = fmax(ours, result.generated / seconds / 1e6);
		if (delta)
			theirs = fmax(theirs, delta_unbuffered_rate(&sim, cycles));
	}
	snprintf(name, sizeof(name), "sim drop, %u ports, radix %u, load %g%s", ports, radix, load,
		 delta ? ", against deltaNetworks" : "");
	row(name, ours, theirs, "Mrequests/s", delta ? 5 : BENCH_NONE);
}

int main(void)
{
	twelve_cells();
	unbuffered(64, 2, 1);
	unbuffered(256, 4, 1);
	unbuffered(1024, 2, 0.3);
	unbuffered(1024, 2, 1);
	unbuffered(4096, 4, 1);
	return 0;
}
