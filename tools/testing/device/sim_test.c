// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The simulator in the kernel. */
#include "simulator_checks.h"
#include "system.h"

struct outputs {
	struct omega_sim_result result;
	struct omega_sim_port ports[RANDOM_MAX_PORTS];
	struct omega_sim_stage stages[OMEGA_MAX_STAGES];
	struct omega_sim_link links[RANDOM_MAX_LINKS];
	struct omega_sim_delivery deliveries[RANDOM_MAX_LINES];
	struct omega_sim_interval intervals[3];
	struct omega_sim_mark marks[OMEGA_SIM_PERIODS + 1];
};

/* Each engine finds other bytes there, so one that it fails to write shows. */
static void run_into(enum omega_engine engine, struct omega_sim sim, bool links,
		     struct outputs *out)
{
	const uint32_t ports = sim.network.ports, stages = sim_stages(&sim);

	memset(out, 0, sizeof(*out));
	memset(&out->result, engine, sizeof(out->result));
	memset(out->ports, engine, ports * sizeof(*out->ports));
	sim.ports = SIM_ARRAY(out->ports, ports);
	sim.stages = SIM_ARRAY(out->stages, stages);
	if (links)
		sim.links = SIM_ARRAY(out->links, (stages + 1) * ports);
	if (sim.trace.count)
		sim.deliveries = SIM_ARRAY(out->deliveries, sim.trace.count);
	if (sim.cycles > 4) {
		sim.interval = (sim.cycles + 2) / 3;
		sim.intervals = SIM_ARRAY(out->intervals, 3);
		sim.marks = SIM_ARRAY(out->marks, OMEGA_SIM_PERIODS + 1);
	}
	CHECK_EQ(sim_call(engine, &sim, &out->result), 0);
}

TEST(kernel_and_embedded_results_are_identical)
{
	static struct outputs kernel, embedded;
	struct random_run run;

	for (int i = 0; i < 200; i++) {
		random_anything(&run);
		run_into(OMEGA_ENGINE_KERNEL, run.sim, i % 2, &kernel);
		run_into(OMEGA_ENGINE_EMBEDDED, run.sim, i % 2, &embedded);
		CHECK(!memcmp(&kernel, &embedded, sizeof(kernel)));
	}
}

TEST(fetch_and_adds_of_one_return_every_value_once)
{
	check_counting(OMEGA_ENGINE_KERNEL, 8);
}

TEST(random_addends_fit_a_serial_order)
{
	check_random_addends(OMEGA_ENGINE_KERNEL, 30);
}

TEST(items_may_be_shorter_or_longer)
{
	check_item_sizes(OMEGA_ENGINE_KERNEL);
}

TEST(bad_requests_are_refused)
{
	check_refusals(OMEGA_ENGINE_KERNEL);
}

TEST(an_array_that_runs_off_its_mapping_is_a_fault)
{
	struct omega_sim_packet *trace = edge_memory(100 * sizeof(*trace), PROT_READ | PROT_WRITE);
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 8, 2, 1);
	struct omega_sim_result result;

	sim_use_trace(&sim, trace, 101);
	CHECK_EQ(sim_call(OMEGA_ENGINE_KERNEL, &sim, &result), -EFAULT);

	sim_use_trace(&sim, trace, 100);
	CHECK_EQ(sim_call(OMEGA_ENGINE_KERNEL, &sim, &result), 0);
	sim.deliveries = SIM_ARRAY((struct omega_sim_delivery *)(trace + 100) - 99, 100);
	CHECK_EQ(sim_call(OMEGA_ENGINE_KERNEL, &sim, &result), -EFAULT);
}

/* Each of these would take far longer than the timer. */
TEST(a_signal_ends_a_long_run)
{
	interrupt_every(30000, 0);
	for (uint32_t flow = 0; flow <= OMEGA_SIM_RETRY; flow++) {
		for (double load = 1; load > 0.0000001; load /= 1000000) {
			struct omega_sim sim = sim_request(flow, 1024, 2, load);
			struct omega_sim_result result;

			sim.cycles = OMEGA_SIM_MAX_CYCLES - sim.warmup;
			CHECK_EQ(sim_call(OMEGA_ENGINE_KERNEL, &sim, &result), -EINTR);
		}
	}
}
