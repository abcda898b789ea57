// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Processors, memory modules and combining. */
#include "simulator_checks.h"

TEST(fetch_and_adds_of_one_return_every_value_once)
{
	check_counting(OMEGA_ENGINE_EMBEDDED, 100);
}

TEST(random_addends_fit_a_serial_order)
{
	check_random_addends(OMEGA_ENGINE_EMBEDDED, 3000);
}

/* Sends to as many random destinations as can be reached without sharing a link. */
static void pick_disjoint_paths(struct random_run *run)
{
	const struct omega_wiring *wiring = walk_network(&run->sim.network);
	const uint32_t ports = run->sim.network.ports;
	bool used[RANDOM_MAX_LINKS] = {};

	for (uint32_t src = 0; src < ports; src++) {
		const uint32_t dst = test_random_below(ports);
		const struct walk walk = walk_path(wiring, src, 0, dst);
		bool clash = false;

		for (uint32_t level = 1; level <= wiring->stages; level++)
			clash |= used[walk.links[level]];
		for (uint32_t level = 1; !clash && level <= wiring->stages; level++)
			used[walk.links[level]] = true;
		run->dests[src] = clash ? OMEGA_SIM_SILENT : dst;
	}
	run->sim.dests = SIM_ARRAY(run->dests, ports);
}

/* A second forward network, or a miswired mirror, would make these replies meet. */
TEST(requests_that_share_no_link_have_replies_that_share_none)
{
	struct random_run run;

	for (int i = 0; i < 300; i++) {
		struct omega_sim *sim = &run.sim;
		struct omega_sim_result result;
		uint32_t one_way;

		random_network(&run, i % 3 ? OMEGA_SIM_BUFFERED : OMEGA_SIM_RETRY);
		sim->network.extra_stages = 0;
		sim->buffer += !!sim->buffer;
		pick_disjoint_paths(&run);
		sim_use_quota(sim, 50);
		sim_use_memory(sim, 0);
		sim->memory_cycles = 1 + test_random_below(sim->length);
		sim->outstanding = test_random_below(5);
		result = run_embedded(*sim);

		one_way = sim->length + (sim->buffer ? sim_stages(sim) - 1 : 0);
		CHECK_EQ(result.idle_latency, 2 * one_way + sim->memory_cycles);
		CHECK_EQ(result.all.network_latency.min, result.idle_latency);
		CHECK_EQ(result.all.network_latency.max, result.idle_latency);
		CHECK_EQ(result.slowdown, OMEGA_SIM_ONE);
		CHECK_EQ(result.hops, result.delivered * 2 * sim_stages(sim));
	}
}

TEST(a_processor_at_its_limit_waits_for_an_answer)
{
	for (uint32_t limit = 1; limit <= 3; limit++) {
		struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 8, 2, 1);
		struct omega_sim_result result;

		sim_use_memory(&sim, 0);
		sim.sources = 1;
		sim.outstanding = limit;
		sim.cycles = 7000;
		result = run_embedded(sim);
		CHECK_EQ(result.all.latency.count, 1000 * limit);
		CHECK_EQ(result.all.latency.max, 7);
		CHECK_EQ(result.in_flight + result.queued, limit);
		CHECK(!(result.flags & OMEGA_SIM_SATURATED));
	}
}

/* Eight processors take turns at one module, which is never idle. */
TEST(a_slow_module_sets_the_slowdown)
{
	for (uint32_t flow = OMEGA_SIM_BUFFERED; flow <= OMEGA_SIM_RETRY; flow += 2) {
		struct omega_sim sim = sim_request(flow, 8, 2, 1);
		struct omega_sim_result result;

		sim_use_memory(&sim, 0);
		sim.hot_fraction = OMEGA_SIM_ONE;
		sim.memory_cycles = 10;
		sim.outstanding = 1;
		sim.cycles = 100000;
		result = run_embedded(sim);
		CHECK_EQ(result.memory_use_max, OMEGA_SIM_ONE);
		CHECK_EQ(result.memory_use, OMEGA_SIM_ONE / 8);
		CHECK_EQ(result.all.latency.count, 10000);
		CHECK_NEAR(from_billionths(result.slowdown), 80.0 / result.idle_latency, 0.02);
	}
}

TEST(a_burst_from_all_processors_combines_into_one_request)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 16, 2, 1);
	struct omega_sim_stage stages[4];
	struct omega_sim_port ports[16];

	sim.flags = OMEGA_SIM_OUTPUT_QUEUES;
	sim_use_memory(&sim, 1);
	sim_use_quota(&sim, 1);
	sim.hot_fraction = OMEGA_SIM_ONE;
	sim.stages = SIM_ARRAY(stages, 4);
	sim.ports = SIM_ARRAY(ports, 16);
	CHECK_EQ(run_embedded(sim).combined, 15);
	CHECK_EQ(ports[0].received, 1);
	for (int stage = 0; stage < 4; stage++)
		CHECK_EQ(stages[stage].combined, 8 >> stage);
}

/*
 * Processors 0 and 1 alone, on a plane each, with modules of their own, cannot meet.
 * Each must fare as processor 0 does alone in a network of one plane.
 */
TEST(a_reply_goes_back_through_the_plane_of_its_request)
{
	struct random_run run;

	for (int i = 0; i < 500; i++) {
		struct omega_sim_result alone, both;
		struct omega_sim *sim = &run.sim;

		random_network(&run, i % 3 ? OMEGA_SIM_BUFFERED : OMEGA_SIM_RETRY);
		sim->flags &= OMEGA_SIM_OUTPUT_QUEUES | OMEGA_SIM_INSTANT_CREDIT;
		sim->network.extra_stages = 0;
		sim->backoff = 0;
		random_memory(&run);
		sim->load = to_billionths(sim->length > 1 ? 0.9 : 1);
		sim_use_quota(sim, 60);
		for (uint32_t port = 0; port < sim->network.ports; port++)
			run.dests[port] = port ? OMEGA_SIM_SILENT : 1;
		sim->dests = SIM_ARRAY(run.dests, sim->network.ports);
		alone = run_embedded(*sim);

		sim->planes = 2;
		both = run_embedded(*sim);
		CHECK_EQ(both.cycles, alone.cycles);
		CHECK_EQ(both.all.latency.mean, alone.all.latency.mean);
		if (sim->length > 1)
			continue;

		run.dests[1] = 0;
		both = run_embedded(*sim);
		CHECK_EQ(both.delivered, 2 * alone.delivered);
		CHECK_EQ(both.all.latency.mean, alone.all.latency.mean);
	}
}

/* Four planes could bring a module four requests a cycle, and take four replies. */
TEST(planes_share_a_modules_link_and_slots)
{
	for (uint32_t flow = OMEGA_SIM_BUFFERED; flow <= OMEGA_SIM_RETRY; flow += 2) {
		struct omega_sim sim = sim_request(flow, 16, 4, 1);
		struct omega_sim_result result;

		sim_use_memory(&sim, 0);
		sim.planes = 4;
		sim.hot_fraction = OMEGA_SIM_ONE;
		for (sim.memory_cycles = 1; sim.memory_cycles <= 5; sim.memory_cycles += 4) {
			result = run_embedded(sim);
			CHECK_NEAR(from_billionths(result.all.accepted),
				   1.0 / 16 / sim.memory_cycles, 0.00001);
			CHECK(result.in_flight <= 4 + result.buffer_slots + 16);
		}
	}
}
