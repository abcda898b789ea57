// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What the simulator refuses, and the memory that it takes. */
#include <sys/resource.h>

#include "simulator_checks.h"

TEST(items_may_be_shorter_or_longer)
{
	check_item_sizes(OMEGA_ENGINE_EMBEDDED);
}

TEST(bad_requests_are_refused)
{
	check_refusals(OMEGA_ENGINE_EMBEDDED);
}

TEST(memory_does_not_grow_with_the_cycles_past_saturation)
{
	for (uint32_t flow = OMEGA_SIM_BUFFERED; flow <= OMEGA_SIM_RETRY; flow += 2) {
		struct omega_sim sim = sim_request(flow, 16, 2, 0.9);
		struct omega_sim_result result;
		uint64_t bytes;

		CHECK_EQ(sim_call(OMEGA_ENGINE_EMBEDDED, &sim, &result), 0);
		bytes = sim.bytes_needed;
		sim.cycles *= 50;
		CHECK_EQ(sim_call(OMEGA_ENGINE_EMBEDDED, &sim, &result), 0);
		CHECK_EQ(sim.bytes_needed, bytes);
		CHECK(result.queued > bytes);
	}
}

/* A hot spot fills the queues as nothing else does. */
TEST(the_largest_network_runs_in_128_mib)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, OMEGA_MAX_PORTS, 2, 1);
	struct omega_sim_result result;
	struct rusage usage;

	sim.warmup = 0;
	sim.cycles = 60;
	sim.hot_fraction = to_billionths(0.001);
	CHECK_EQ(sim_call(OMEGA_ENGINE_EMBEDDED, &sim, &result), 0);
	CHECK_EQ(getrusage(RUSAGE_SELF, &usage), 0);
	test_note("%llu MiB charged, %ld MiB resident", sim.bytes_needed >> 20,
		  usage.ru_maxrss >> 10);
	CHECK(result.delivered > OMEGA_MAX_PORTS);
	CHECK(sim.bytes_needed < 128 << 20);
	CHECK(usage.ru_maxrss < 128 << 10);
}
