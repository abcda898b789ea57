// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Options at their limits, alone and together. */
#include "simulator_checks.h"

#define RUNS	600

/* As often as not the limit itself; otherwise of any size up to it. */
static uint32_t up_to(uint32_t limit)
{
	return test_random_below(2) ? limit : pow(limit, test_random_below(1000) / 1000.0);
}

/* Stretches a small random request, and keeps its work small. */
static void stretch(struct random_run *run)
{
	struct omega_sim *sim = &run->sim;
	uint64_t span;

	if (sim->buffer && test_random_below(2))
		sim->buffer = up_to(OMEGA_SIM_MAX_BUFFER);
	if (sim->wait_buffer)
		sim->wait_buffer = up_to(OMEGA_SIM_MAX_BUFFER);
	if (sim->outstanding && test_random_below(2))
		sim->outstanding = up_to(OMEGA_SIM_MAX_OUTSTANDING);
	if (sim->memory_cycles)
		sim->memory_cycles = up_to(OMEGA_SIM_MAX_MEMORY_CYCLES);
	/* Every flit is work. */
	sim->length = up_to(sim->lanes ? 64 : OMEGA_SIM_MAX_LENGTH);
	if (sim->flow == OMEGA_SIM_RETRY)
		sim->backoff = fmin(OMEGA_SIM_MAX_BACKOFF, fmax(sim->length, sim->memory_cycles));

	if (sim->trace.count) {
		const uint64_t last = run->trace[sim->trace.count - 1].cycle + 1;

		span = test_random_below(2) ? sim->length : OMEGA_SIM_MAX_TRACE_CYCLE / last;
		for (uint32_t i = 0; i < sim->trace.count; i++)
			run->trace[i].cycle *= span;
		/* No packet is to be quicker than the idle one. */
		for (uint32_t i = 0; sim->lanes && i < sim->trace.count; i++)
			run->trace[i].length += sim->length;
	} else if (sim->cycles) {
		if (sim->load && test_random_below(4))
			sim->load = fmax(1, sim->load / up_to(300));
		span = (uint64_t)OMEGA_SIM_ONE * sim->length / (sim->load ?: OMEGA_SIM_ONE / 4);
		sim->warmup = fmin(sim->warmup * span, OMEGA_SIM_MAX_CYCLES / 2);
		sim->cycles = fmin(sim->cycles * span / 8 + 1, OMEGA_SIM_MAX_CYCLES - sim->warmup);
	}
}

static void check_latency(const struct omega_sim_latency *latency, uint32_t idle)
{
	if (!latency->count)
		return;
	CHECK(idle <= latency->min && latency->min <= latency->p50);
	CHECK(latency->p50 <= latency->p90 && latency->p90 <= latency->p99);
	CHECK(latency->p99 <= latency->p999 && latency->p999 <= latency->max);
	CHECK(latency->mean >= (uint64_t)latency->min * OMEGA_SIM_ONE);
	CHECK(latency->mean <= (uint64_t)latency->max * OMEGA_SIM_ONE);
}

/* What holds of any run. */
static struct omega_sim_result run_checked(struct omega_sim sim)
{
	struct omega_sim_stage stages[OMEGA_MAX_STAGES];
	struct omega_sim_result result;

	sim.stages = SIM_ARRAY(stages, sim_stages(&sim));
	result = run_embedded(sim);

	check_latency(&result.all.latency, result.idle_latency);
	check_latency(&result.all.network_latency, result.idle_latency);
	check_latency(&result.hot.network_latency, result.idle_latency);
	CHECK_EQ(result.all.network_latency.count,
		 result.hot.network_latency.count + result.cold.network_latency.count +
		 result.bystanders.network_latency.count);
	CHECK(result.all.network_latency.count || result.all.accepted_ci95 == OMEGA_SIM_NO_CI);
	CHECK(sim.cycles || !(result.queued + result.in_flight));
	CHECK(result.memory_use <= result.memory_use_max && result.memory_use_max <= OMEGA_SIM_ONE);
	CHECK(!result.slowdown || result.slowdown >= OMEGA_SIM_ONE);
	for (uint32_t i = 0; i < sim.stages.count; i++) {
		CHECK(stages[i].occupancy <=
		      (uint64_t)sim.buffer * (sim.lanes ?: 1) * OMEGA_SIM_ONE);
		CHECK(stages[i].reply_occupancy <= (uint64_t)sim.buffer * OMEGA_SIM_ONE);
	}
	return result;
}

TEST(limits_in_any_combination_give_sound_results)
{
	struct random_run run;

	for (int i = 0; i < RUNS; i++) {
		random_anything(&run);
		stretch(&run);
		run_checked(run.sim);
	}
}

TEST(the_greatest_values_overflow_nothing)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 4, 2, 0.001);
	struct omega_sim_result result;

	sim_use_memory(&sim, OMEGA_SIM_MAX_BUFFER);
	sim.buffer = OMEGA_SIM_MAX_BUFFER;
	sim.length = OMEGA_SIM_MAX_LENGTH;
	sim.memory_cycles = OMEGA_SIM_MAX_MEMORY_CYCLES;
	sim.outstanding = OMEGA_SIM_MAX_OUTSTANDING;
	sim.warmup = 0;
	sim.cycles = OMEGA_SIM_MAX_CYCLES;
	result = run_checked(sim);
	CHECK_NEAR(result.delivered, 244, 63);
	CHECK_EQ(result.all.latency.min, 3 * 65536 + 2);
	CHECK_NEAR(result.all.latency.p50, 3 * 65536 + 2, 3 * 256);
	CHECK_NEAR(from_billionths(result.slowdown), 1, 0.0001);
}

/* Two sources and one module, which is never idle: the last cycles are as good as the first. */
TEST(a_run_stays_saturated_up_to_the_last_cycle)
{
	for (uint32_t flow = OMEGA_SIM_BUFFERED; flow <= OMEGA_SIM_RETRY; flow += 2) {
		struct omega_sim sim = sim_request(flow, 2, 2, 0.9);
		struct omega_sim_result result;

		sim_use_memory(&sim, 0);
		sim.hot_fraction = OMEGA_SIM_ONE;
		sim.length = OMEGA_SIM_MAX_LENGTH / 4;
		sim.memory_cycles = OMEGA_SIM_MAX_MEMORY_CYCLES;
		sim.backoff = flow == OMEGA_SIM_RETRY ? OMEGA_SIM_MAX_BACKOFF : 0;
		sim.cycles = OMEGA_SIM_MAX_CYCLES / 100;
		sim.warmup = OMEGA_SIM_MAX_CYCLES - sim.cycles;
		result = run_checked(sim);
		CHECK(result.flags & OMEGA_SIM_SATURATED);
		CHECK_NEAR(from_billionths(result.all.accepted), 0.125, 0.001);
		CHECK_NEAR(result.hot_word, OMEGA_SIM_MAX_CYCLES / 65536.0, 5);
	}
}

TEST(a_quota_that_outlasts_the_clock_is_refused)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 2, 2, 1);
	struct omega_sim_result result;

	sim_use_quota(&sim, 40000);
	sim.length = OMEGA_SIM_MAX_LENGTH;
	sim.hot_fraction = OMEGA_SIM_ONE;
	CHECK_EQ(sim_call(OMEGA_ENGINE_EMBEDDED, &sim, &result), -E2BIG);
	CHECK_EQ(sim.bytes_needed, 0);
}

TEST(the_deepest_and_the_widest_networks_have_their_idle_latency)
{
	static const struct omega_network networks[] = {
		{ OMEGA_MAX_PORTS, 2, 8, 0 }, { OMEGA_MAX_PORTS, 16, 2, 0 }, { 32768, 16, 2, 0 },
	};

	for (uint32_t i = 0; i < 3 * 2; i++) {
		struct omega_sim sim = sim_request(i % 2 ? OMEGA_SIM_RETRY : OMEGA_SIM_BUFFERED, 2,
						   2, 0.001);
		struct omega_sim_result result;

		sim.network = networks[i / 2];
		sim_use_quota(&sim, 1);
		sim_use_memory(&sim, i % 2 ? 0 : 1);
		sim.sources = 4096;
		sim.hot_port = sim.network.ports - 1;
		sim.hot_fraction = to_billionths(0.1);
		result = run_checked(sim);
		CHECK_EQ(result.delivered, 4096);
		CHECK_EQ(result.all.latency.min, 2 * (i % 2 ? 1 : sim_stages(&sim)) + 1);
		CHECK_EQ(result.hot_word, result.hot.latency.count);
	}
}

TEST(a_run_ends_when_nothing_is_reachable)
{
	struct omega_fault faults[RANDOM_MAX_PORTS];
	struct random_run run;

	for (int i = 0; i < RUNS / 3; i++) {
		struct omega_sim_result result;
		uint32_t ports, first;

		random_anything(&run);
		ports = run.sim.network.ports;
		first = test_random_below(sim_stages(&run.sim) + 1) * ports;
		for (uint32_t line = 0; line < ports; line++)
			faults[line] = (struct omega_fault) { OMEGA_FAULT_LINK, first + line };
		run.sim.faults = SIM_ARRAY(faults, ports);
		result = run_checked(run.sim);
		CHECK_EQ(result.unreachable, result.generated - result.queued);
		CHECK_EQ(result.hops, 0);
	}
}
