// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Throughput and delay against theory and other simulators; docs/simulator.md
 * gives the sources. A figure may be outside the range expected by a fixed amount,
 * for the error of sampling.
 */
#include "simulator_checks.h"

#define LOAD_TOLERANCE		0.002
/* Of the delay expected. */
#define DELAY_TOLERANCE		0.025
/* The throughputs expected of these are those of plain models, which are good to this. */
#define LANES_TOLERANCE		0.01
#define DAMQ_TOLERANCE		0.004

static void check_figure(const char *name, double value, double low, double high, double tolerance)
{
	test_note("%s: %.4f, expected %.4f to %.4f", name, value, low, high);
	CHECK_NEAR(value, (low + high) / 2, (high - low) / 2 + tolerance);
}

static void check_load(const char *name, uint64_t load, double low, double high)
{
	check_figure(name, from_billionths(load), low, high, LOAD_TOLERANCE);
}

static void check_accepted(struct omega_sim sim, double low, double high)
{
	sim.cycles = 4000000 / sim.network.ports;
	check_load("accepted", run_embedded(sim).all.accepted, low, high);
}

static void check_latency(const struct omega_sim_result *result, double low, double high)
{
	check_figure("latency above idle",
		     from_billionths(result->all.latency.mean) - result->idle_latency, low, high,
		     DELAY_TOLERANCE * low);
}

static double patel(uint32_t ports, uint32_t radix, double load)
{
	for (; ports > 1; ports /= radix) {
		radix = ports < radix ? ports : radix;
		load = 1 - pow(1 - load / radix, radix);
	}
	return load;
}

TEST(drop_follows_patel)
{
	static const struct { uint32_t ports, radix; double load; } cases[] = {
		{ 16, 2, 1 }, { 1024, 2, 1 }, { 256, 4, 1 }, { 64, 2, 0.3 }, { 512, 16, 0.6 },
	};

	CHECK_NEAR(patel(16, 2, 1), 0.4498, 0.00005);
	CHECK_NEAR(patel(1024, 2, 1), 0.2585, 0.00005);
	CHECK_NEAR(patel(256, 4, 1), 0.3669, 0.00005);
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		const double expected = patel(cases[i].ports, cases[i].radix, cases[i].load);

		check_accepted(sim_request(OMEGA_SIM_DROP, cases[i].ports, cases[i].radix,
					   cases[i].load), expected, expected);
	}
}

TEST(retry_at_full_load)
{
	check_accepted(sim_request(OMEGA_SIM_RETRY, 16, 2, 1), 0.416, 0.421);
}

/*
 * From the RTL results in tb/tb_tcdm_interconnect/plots/stats.mat of the PULP platform's
 * cluster_interconnect. A plain model of our rules is within 0.003 of them.
 */
TEST(sources_and_planes_match_pulps_rtl)
{
	static const struct { uint32_t sources, ports, planes; double accepted; } cases[] = {
		{ 64, 64, 1, 0.394 }, { 64, 64, 2, 0.503 }, { 64, 64, 4, 0.565 },
		{ 64, 64, 64, 0.590 },
		{ 64, 256, 1, 0.753 }, { 64, 256, 2, 0.826 }, { 64, 256, 4, 0.864 },
		{ 64, 256, 64, 0.879 },
		{ 256, 256, 1, 0.332 }, { 256, 256, 2, 0.452 }, { 256, 256, 4, 0.535 },
		{ 256, 256, 256, 0.587 },
		{ 256, 1024, 1, 0.694 }, { 256, 1024, 2, 0.790 }, { 256, 1024, 4, 0.845 },
	};

	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		struct omega_sim sim = sim_request(OMEGA_SIM_RETRY, cases[i].ports, 4, 1);

		sim.sources = cases[i].sources;
		sim.planes = cases[i].planes;
		sim.warmup = 200;
		sim.cycles = 1000000 / sim.sources;
		check_load("accepted", run_embedded(sim).all.accepted, cases[i].accepted - 0.003,
			   cases[i].accepted + 0.003);
	}
}

/* Each destination gets what at least one of the sources sends it. */
TEST(as_many_planes_as_sources_are_a_crossbar)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_DROP, 16, 2, 1);
	const double dropping = 16 / 12.0 * (1 - pow(1 - 1.0 / 16, 12));

	sim.sources = 12;
	sim.planes = 12;
	check_accepted(sim, dropping, dropping);

	/* With one queue in each, they are one input-queued switch. */
	sim = sim_request(OMEGA_SIM_BUFFERED, 8, 8, 1);
	sim.planes = 8;
	check_accepted(sim, 0.61835, 0.61845);
}

TEST(buffers_of_two_at_full_load)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 16, 2, 1);

	sim.buffer = 2;
	check_accepted(sim, 0.494, 0.500);
}

TEST(one_input_queued_switch)
{
	check_accepted(sim_request(OMEGA_SIM_BUFFERED, 2, 2, 1), 0.75, 0.75);
	check_accepted(sim_request(OMEGA_SIM_BUFFERED, 4, 4, 1), 0.65515, 0.65525);
	check_accepted(sim_request(OMEGA_SIM_BUFFERED, 8, 8, 1), 0.61835, 0.61845);
}

TEST(credit_delay)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 64, 4, 1);

	check_accepted(sim, 0.5095, 0.5105);
	sim.flags = OMEGA_SIM_INSTANT_CREDIT;
	check_accepted(sim, 0.5235, 0.5245);
}

TEST(single_buffers_fall_short_of_jenqs_estimate)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 1024, 2, 1);

	sim.buffer = 1;
	sim.flags = OMEGA_SIM_INSTANT_CREDIT;
	check_accepted(sim, 0.315, 0.325);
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
		check_figure("accepted", from_billionths(run_embedded(sim).all.accepted),
			     cases[i].accepted, cases[i].accepted, LANES_TOLERANCE);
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
		check_figure("accepted", from_billionths(run_embedded(sim).all.accepted),
			     accepted[i], accepted[i], DAMQ_TOLERANCE);
	}
}

TEST(latency_above_idle_matches_booksim)
{
	static const double above_idle[] = { 0.19, 0.47, 0.95, 1.75 };

	for (int i = 0; i < 4; i++) {
		struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 64, 2, 0.1 * (i + 1));
		struct omega_sim_result result;

		sim.buffer = 8;
		sim.cycles = 50000;
		result = run_embedded(sim);
		CHECK_EQ(result.idle_latency, 6);
		CHECK_EQ(result.all.latency.min, 6);
		check_latency(&result, above_idle[i] - 0.02, above_idle[i] + 0.02);
	}
}

TEST(deep_output_queues_wait_as_kruskal_and_snir_say)
{
	for (uint32_t k = 2; k <= 8; k *= 2) {
		for (double p = 0.2; p < 0.9; p += 0.3) {
			struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, k, k, p);
			const double wait = p * (1 - 1.0 / k) / (2 * (1 - p));
			struct omega_sim_result result;

			sim.flags = OMEGA_SIM_OUTPUT_QUEUES;
			sim.buffer = OMEGA_SIM_MAX_BUFFER;
			sim.cycles = 6000000 / k;
			result = run_embedded(sim);
			check_latency(&result, wait, wait);
		}
	}
}

TEST(hot_spot_is_held_to_pfister_and_nortons_bound)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 64, 2, 0.4);

	sim.buffer = 8;
	sim.hot_fraction = to_billionths(0.05);
	check_accepted(sim, 0.232, 1 / (1 + 0.05 * 63));
}

static struct omega_sim_class bystanders(enum omega_sim_flow flow, uint64_t seed)
{
	struct omega_sim sim = sim_request(flow, 64, 4, 0.3);

	sim.seed = seed;
	sim.cycles = 30000;
	sim.hot_fraction = to_billionths(0.32);
	sim.bystanders = 20;
	return run_embedded(sim).bystanders;
}

TEST(bystanders_keep_their_throughput_only_under_retry)
{
	const struct omega_sim_class retry = bystanders(OMEGA_SIM_RETRY, 1);
	const struct omega_sim_class buffered = bystanders(OMEGA_SIM_BUFFERED, 1);

	CHECK_EQ(retry.sources, 20);
	check_load("retry", retry.accepted, 0.295, 0.305);
	check_load("buffered", buffered.accepted, 0.15, 0.22);
}

static struct omega_sim_result pfister_norton(double hot, uint32_t wait_buffer)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 64, 2, 0.4);

	sim.flags = OMEGA_SIM_OUTPUT_QUEUES;
	sim.cycles = 50000;
	sim.hot_fraction = to_billionths(hot);
	sim_use_memory(&sim, wait_buffer);
	return run_embedded(sim);
}

TEST(combining_cures_tree_saturation)
{
	const double bound = 1 / (1 + 0.08 * 63);
	struct omega_sim_result result = pfister_norton(0.08, 0);

	check_load("without", result.all.accepted, bound, bound);
	CHECK(result.flags & OMEGA_SIM_SATURATED);
	CHECK_NEAR(from_billionths(result.memory_use_max), 1, 0.001);

	for (double hot = 0.08; hot < 0.33; hot *= 4) {
		result = pfister_norton(hot, 6);
		check_load("with", result.all.accepted, 0.395, 0.405);
		CHECK(!(result.flags & OMEGA_SIM_SATURATED));
	}
}
