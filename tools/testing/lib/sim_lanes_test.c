// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Wormhole and DAMQ: their throughput, and what follows from their rules. sim_trace_test
 * compares them with naive models.
 */
#include "simulator_checks.h"

/* The expected throughputs are those of plain models, which are good to this. */
#define LANES_TOLERANCE	0.01
#define DAMQ_TOLERANCE	0.004

static void check_accepted(struct omega_sim sim, double expected, double tolerance)
{
	const double accepted = from_billionths(run_embedded(sim).all.accepted);

	test_note("%u x %u: %.4f, expected %.3f", sim.lanes ?: 1, sim.buffer, accepted, expected);
	CHECK_NEAR(accepted, expected, tolerance);
}

TEST(lanes_raise_the_throughput_of_the_same_storage)
{
	static const struct { uint32_t lanes, flits; double accepted; } cases[] = {
		{ 1, 16, 0.317 }, { 2, 8, 0.478 }, { 4, 4, 0.628 }, { 8, 2, 0.744 },
		{ 16, 1, 0.828 }, { 4, 8, 0.665 },
	};
	struct omega_sim sim = sim_request(OMEGA_SIM_WORMHOLE, 256, 2, 1);

	sim.length = 20;
	sim.warmup = 5000;
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		sim.lanes = cases[i].lanes;
		sim.buffer = cases[i].flits;
		check_accepted(sim, cases[i].accepted, LANES_TOLERANCE);
	}
}

TEST(damq_at_full_load)
{
	static const double accepted[] = { 0.499, 0.706, 0.845 };
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 64, 4, 1);

	sim.flags = OMEGA_SIM_DAMQ;
	sim.cycles = 30000;
	for (int i = 0; i < 3; i++) {
		sim.buffer = 2 << i;
		check_accepted(sim, accepted[i], DAMQ_TOLERANCE);
	}
}

TEST(a_lone_packet_stutters_only_in_single_slots_that_come_back_late)
{
	static const uint32_t lengths[] = { 1, 20, OMEGA_SIM_MAX_LENGTH };
	const struct omega_sim_packet line = { .cycle = 3, .src = 5, .dst = 9 };

	for (uint32_t i = 0; i < 12; i++) {
		struct omega_sim sim = sim_request(OMEGA_SIM_WORMHOLE, 16, 2, 1);
		const uint32_t pace = i % 4 ? 1 : 2;
		struct omega_sim_result result;

		sim_use_trace(&sim, &line, 1);
		sim.lanes = 16;
		sim.buffer = 1 + i % 2;
		sim.flags = i / 2 % 2 ? OMEGA_SIM_INSTANT_CREDIT : 0;
		sim.length = lengths[i / 4];
		result = run_embedded(sim);
		CHECK_EQ(result.all.latency.max, 4 + pace * (sim.length - 1));
		CHECK_EQ(result.idle_latency, result.all.latency.max);
	}
}

/* The flits that a link carried in the measured cycles, in all planes. */
static uint64_t flits_of(const struct omega_sim *sim, const struct omega_sim_result *result,
			 uint64_t load)
{
	return from_billionths(load) * result->cycles * (sim->planes ?: 1) + 0.5;
}

TEST(every_flit_of_a_trace_crosses_every_level_once)
{
	struct omega_sim_link links[RANDOM_MAX_LINKS];
	struct random_run run;

	for (int i = 0; i < 500; i++) {
		uint64_t flits[OMEGA_MAX_STAGES + 1] = {}, received[RANDOM_MAX_PORTS] = {};
		uint64_t sent = 0;
		struct omega_sim_result result;
		uint32_t ports, stages;

		random_network(&run, OMEGA_SIM_WORMHOLE);
		random_trace(&run);
		random_lengths(&run);
		if (i % 3 == 0)
			random_planes(&run);
		ports = run.sim.network.ports;
		stages = sim_stages(&run.sim);
		run.sim.links = SIM_ARRAY(links, (stages + 1) * ports);
		result = run_embedded(run.sim);

		for (uint32_t line = 0; line < run.sim.trace.count; line++) {
			sent += run.trace[line].length ?: run.sim.length;
			received[run.trace[line].dst] += run.trace[line].length ?: run.sim.length;
		}
		for (uint32_t link = 0; link < run.sim.links.count; link++)
			flits[link / ports] += flits_of(&run.sim, &result, links[link].load);
		for (uint32_t level = 0; level <= stages; level++)
			CHECK_EQ(flits[level], sent);
		for (uint32_t port = 0; port < ports; port++)
			CHECK_EQ(flits_of(&run.sim, &result, links[stages * ports + port].load),
				 received[port]);
	}
}

/* A stage's own count is kept apart from those of its links. */
TEST(a_stage_holds_what_its_links_do)
{
	struct omega_sim_stage stages[OMEGA_MAX_STAGES];
	struct omega_sim_link links[RANDOM_MAX_LINKS];
	struct random_run run;

	for (int i = 0; i < 400; i++) {
		struct omega_sim *sim = &run.sim;
		uint32_t ports;

		if (i % 2)
			random_damq(&run);
		else
			random_network(&run, OMEGA_SIM_WORMHOLE);
		random_traffic(&run);
		if (i % 3 == 0)
			random_planes(&run);
		ports = sim->network.ports;
		sim->stages = SIM_ARRAY(stages, sim_stages(sim));
		run_embedded(*sim);
		sim->stages = (struct omega_sim_array) {};
		sim->links = SIM_ARRAY(links, (sim_stages(sim) + 1) * ports);
		run_embedded(*sim);

		for (uint32_t stage = 0; stage < sim_stages(sim); stage++) {
			uint64_t occupancy = 0, packets = 0;

			for (uint32_t link = stage * ports; link < (stage + 1) * ports; link++) {
				occupancy += links[link].occupancy;
				packets += links[link + ports].packets;
			}
			CHECK_NEAR(stages[stage].occupancy, occupancy / ports, 2);
			CHECK_EQ(stages[stage].packets, packets);
		}
	}
}
