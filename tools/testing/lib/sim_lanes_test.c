// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What follows from the rules of wormhole and DAMQ. sim_trace_test has their naive models. */
#include "simulator_checks.h"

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
