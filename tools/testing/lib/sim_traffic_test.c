// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Random traffic, and whether the statistics on it can be trusted. */
#include "simulator_checks.h"

/* @count successes in @trials is within four standard deviations of chance @p. */
static void check_binomial(uint64_t count, double trials, double p)
{
	CHECK_NEAR(count, trials * p, 4 * sqrt(trials * p * (1 - p)));
}

static bool is_saturated(struct omega_sim sim)
{
	const struct omega_sim_result result = run_embedded(sim);
	const bool saturated = result.flags & OMEGA_SIM_SATURATED;

	CHECK_EQ(result.all.latency.count == 0, saturated);
	return saturated;
}

TEST(the_load_made_is_the_load_asked_for)
{
	static const double loads[] = { 0.00001, 0.001, 0.003, 0.01, 0.1, 0.5, 0.9, 0.999, 1 };

	for (size_t i = 0; i < ARRAY_LENGTH(loads); i++) {
		for (uint32_t length = 1; length <= 7; length += 6) {
			struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 256, 16, loads[i]);
			struct omega_sim_result result;

			sim.length = length;
			sim.warmup = 0;
			sim.cycles = fmin(4000 * length / loads[i], 2e7);
			result = run_embedded(sim);
			check_binomial(result.generated, 256.0 * sim.cycles, loads[i] / length);
			CHECK_NEAR(result.offered,
				   fmin(1e9, 1e9 * result.generated * length / 256 / sim.cycles),
				   1);
		}
	}
}

TEST(flow_controls_are_offered_the_same_traffic)
{
	struct omega_sim_port ports[3][16];

	for (uint32_t flow = 0; flow <= OMEGA_SIM_RETRY; flow++) {
		struct omega_sim sim = sim_request(flow, 16, 2, 0.7);

		/* Drop makes every packet. The others end with a backlog from the warm-up on. */
		sim.hot_fraction = to_billionths(0.9);
		sim.cycles = 100000;
		sim.warmup = 20000;
		sim.ports = SIM_ARRAY(ports[flow], 16);
		run_embedded(sim);
		for (int port = 0; port < 16; port++)
			CHECK_EQ(ports[flow][port].offered, ports[0][port].offered);
	}
}

/* Nearly all of these packets are still at their sources, and are counted in bulk. */
TEST(a_vast_backlog_has_the_mean_and_variance_of_the_load)
{
	static struct omega_sim_port ports[4096];

	for (double load = 0.1; load < 1.01; load += 0.45) {
		struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 4096, 16, load);
		const double mean = load * 100000, variance = mean * (1 - load);
		struct omega_sim_result result;
		double sum = 0, squares = 0;

		sim.hot_fraction = OMEGA_SIM_ONE;
		sim.warmup = 30000;
		sim.cycles = 100000;
		sim.ports = SIM_ARRAY(ports, 4096);
		result = run_embedded(sim);
		CHECK(result.work < result.generated / 20);
		for (int port = 0; port < 4096; port++) {
			sum += ports[port].offered;
			squares += pow(ports[port].offered - mean, 2);
		}
		check_binomial(sum, 4096 * 100000, load);
		check_binomial(result.generated, 4096 * 130000, load);
		CHECK_NEAR(squares / 4096, variance, 4 * sqrt(2.0 / 4096) * variance);
	}
}

TEST(hot_spot_sources_and_bystanders_go_where_they_should)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 16, 2, 0.1);
	struct omega_sim_port ports[16];
	struct omega_sim_result result;
	uint64_t hot, cold, bystanders;

	sim.cycles = 400000;
	sim.sources = 5;
	sim.bystanders = 2;
	sim.hot_fraction = to_billionths(0.2);
	sim.hot_port = 9;
	sim.ports = SIM_ARRAY(ports, 16);
	result = run_embedded(sim);

	hot = result.hot.latency.count;
	cold = result.cold.latency.count;
	bystanders = result.bystanders.latency.count;
	check_binomial(hot, 3 * 400000, 0.1 * 0.2);
	check_binomial(cold, 3 * 400000, 0.1 * 0.8);
	check_binomial(bystanders, 2 * 400000, 0.1);
	CHECK_NEAR(result.bystanders.accepted, 1e9 * bystanders / 2 / 400000, 1);

	check_binomial(ports[9].received - hot, cold, 1.0 / 16);
	for (int port = 0; port < 16; port++) {
		const double expected = cold / 16.0 + bystanders / 15.0;

		CHECK_EQ(ports[port].offered > 0, port < 5);
		if (port != 9)
			CHECK_NEAR(ports[port].received, expected, 4 * sqrt(expected));
	}
}

TEST(a_shift_passes_at_full_load_with_idle_latency)
{
	for (uint32_t flow = 0; flow <= OMEGA_SIM_RETRY; flow++) {
		struct omega_sim sim = sim_request(flow, 32, 4, 1);
		struct omega_sim_result result;
		uint32_t dests[32];

		for (int port = 0; port < 32; port++)
			dests[port] = (port + 5) % 32;
		sim.dests = SIM_ARRAY(dests, 32);
		result = run_embedded(sim);
		CHECK_EQ(result.all.accepted, OMEGA_SIM_ONE);
		CHECK_EQ(result.all.latency.max, flow == OMEGA_SIM_BUFFERED ? 3 : 1);
		CHECK_EQ(result.switches, 8 + 8 + 16);
		CHECK_EQ(result.crosspoints, 16 * 16 + 16 * 4);
		CHECK_EQ(result.buffer_slots, 3 * 32 * sim.buffer);
	}
}

TEST(paths_share_the_traffic_evenly_and_avoid_faults)
{
	const struct omega_fault faults[] = { { OMEGA_FAULT_LINK, 16 + 1 } };
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 16, 4, 0.3);
	struct omega_sim_link links[4 * 16];
	struct omega_sim_result result;

	sim.network.extra_stages = 1;
	sim.sources = 1;
	sim.links = SIM_ARRAY(links, 4 * 16);
	sim.faults = SIM_ARRAY(faults, 1);
	result = run_embedded(sim);
	CHECK_EQ(result.unreachable, 0);
	for (int out = 0; out < 4; out++)
		check_binomial(links[16 + out].packets, links[0].packets, out == 1 ? 0 : 1.0 / 3);
}

TEST(occupancy_obeys_littles_law)
{
	for (uint32_t flags = 0; flags <= OMEGA_SIM_OUTPUT_QUEUES; flags++) {
		struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 64, 4, 0.8);
		struct omega_sim_stage stages[3];
		struct omega_sim_result result;
		double expected, held = 0;

		sim.flags = flags;
		sim.stages = SIM_ARRAY(stages, 3);
		result = run_embedded(sim);
		for (int stage = 0; stage < 3; stage++)
			held += from_billionths(stages[stage].occupancy);
		expected = from_billionths(result.all.accepted) *
			   from_billionths(result.all.network_latency.mean);
		/* The two differ by the packets that straddle the ends of the measurement. */
		CHECK_NEAR(held, expected, expected * result.all.network_latency.max / sim.cycles);
	}
}

/* Asking for links takes the engine off its short loops. */
TEST(results_do_not_depend_on_what_is_asked_for_and_add_up)
{
	struct omega_sim_link links[RANDOM_MAX_LINKS];
	struct omega_sim_port ports[RANDOM_MAX_PORTS];
	struct random_run run;

	for (int i = 0; i < 3000; i++) {
		struct omega_sim_result brief, full;
		uint64_t received = 0, arrived = 0;
		uint32_t count, last;

		random_anything(&run);
		brief = run_embedded(run.sim);
		count = run.sim.network.ports;
		last = sim_stages(&run.sim) * count;
		run.sim.links = SIM_ARRAY(links, last + count);
		run.sim.ports = SIM_ARRAY(ports, count);
		full = run_embedded(run.sim);
		CHECK(!memcmp(&brief, &full, sizeof(full)));

		for (uint32_t port = 0; port < count; port++) {
			received += ports[port].received;
			arrived += links[last + port].packets;
			CHECK(ports[port].sent <= full.cycles + 1);
		}
		if (run.sim.flags & OMEGA_SIM_MEMORY)
			continue;
		CHECK_EQ(received,
			 run.sim.cycles ? full.all.network_latency.count : full.delivered);
		CHECK(run.sim.flags & OMEGA_SIM_OUTPUT_QUEUES || received == arrived);
	}
}

/* How many runs give an interval for the latency, and what their intervals hold. */
struct coverage {
	int given;
	int missed;	/* the mean latency of a long run */
	int covered;	/* that mean, having measured some packets */
	int loads;	/* the load offered */
};

static struct coverage coverage_of(struct omega_sim sim, uint64_t long_run, uint64_t seed, int runs)
{
	const uint64_t cycles = sim.cycles;
	struct coverage got = {};
	double truth;

	sim.cycles = long_run;
	truth = run_embedded(sim).all.latency.mean;
	sim.cycles = cycles;
	for (sim.seed = seed; sim.seed < seed + runs; sim.seed++) {
		const struct omega_sim_class all = run_embedded(sim).all;
		const bool missed = fabs(all.latency.mean - truth) > all.latency.ci95;

		got.given += all.latency.ci95 != OMEGA_SIM_NO_CI;
		got.missed += missed;
		got.covered += all.latency.count && !missed;
		got.loads += fabs((double)all.accepted - sim.load) <= all.accepted_ci95;
	}
	test_note("of %d: %d given, %d missed, %d covered; %d hold the load", runs, got.given,
		  got.missed, got.covered, got.loads);
	return got;
}

/* Light, and at 94% of the most that one 2x2 switch can carry. */
TEST(ci95_covers_the_true_mean_19_times_in_20)
{
	for (double load = 0.3; load < 0.8; load += 0.405) {
		struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 2, 2, load);
		struct coverage got;

		sim.cycles = 40000;
		got = coverage_of(sim, 10000000, 2, 300);
		check_binomial(300 - got.missed, 300, 0.95);
		check_binomial(got.loads, 300, 0.95);
	}
}

/* At 91% of what a 5% hot spot lets through, rare bursts make up much of the mean. */
TEST(ci95_allows_for_bursts)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 64, 2, 0.22);

	sim.hot_fraction = to_billionths(0.05);
	CHECK(coverage_of(sim, 1000000, 1000, 300).covered >= 0.85 * 300);
}

/* Half of these runs see no packet wait at all. */
TEST(ci95_allows_for_delays_that_the_run_did_not_meet)
{
	const struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 16, 2, 0.002);
	const struct coverage got = coverage_of(sim, 20000000, 1000, 200);

	CHECK_EQ(got.given, 200);
	CHECK(got.missed <= 20);
}

/* The Butterfly at its hot module's limit: a few requests starve for thousands of cycles. */
TEST(no_interval_is_given_until_batches_outlast_the_slowest_packets)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_RETRY, 64, 4, 0.3);
	struct coverage got;

	sim_use_memory(&sim, 0);
	sim.network.extra_stages = 1;
	sim.length = 48;
	sim.backoff = 32;
	sim.memory_cycles = 32;
	sim.outstanding = 1;
	sim.hot_fraction = to_billionths(0.1);
	CHECK(coverage_of(sim, 4000000, 1000, 200).missed <= 10);

	sim.warmup = 8000;
	sim.cycles = 40000;
	got = coverage_of(sim, 4000000, 1000, 200);
	CHECK(got.given >= 150 && got.missed <= got.given / 10);
}

TEST(a_run_too_short_for_an_interval_gives_none)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 64, 2, 0.3);

	sim.cycles = 50;
	CHECK_EQ(run_embedded(sim).all.latency.ci95, OMEGA_SIM_NO_CI);
}

static void check_knee(struct omega_sim sim, double knee, double margin)
{
	for (sim.seed = 1; sim.seed <= 10; sim.seed++) {
		sim.load = to_billionths(knee * (1 - margin));
		CHECK(!is_saturated(sim));
		sim.load = to_billionths(knee * (1 + margin));
		CHECK(is_saturated(sim));
	}
}

TEST(the_verdict_is_right_on_both_sides_of_the_knee)
{
	struct omega_sim hot = sim_request(OMEGA_SIM_BUFFERED, 64, 2, 1);

	check_knee(sim_request(OMEGA_SIM_BUFFERED, 64, 4, 1), 0.510, 0.02);
	check_knee(sim_request(OMEGA_SIM_RETRY, 16, 2, 1), 0.420, 0.03);
	check_knee(sim_request(OMEGA_SIM_BUFFERED, 2, 2, 1), 0.75, 0.03);
	hot.hot_fraction = to_billionths(0.05);
	check_knee(hot, 0.241, 0.05);
	/* These queues take the whole backlog, so the sources see none. */
	hot.buffer = OMEGA_SIM_MAX_BUFFER;
	check_knee(hot, 0.241, 0.05);
}

TEST(filling_an_empty_network_is_not_saturation)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 1024, 2, 0.3);

	sim.warmup = 0;
	for (sim.cycles = 12; sim.cycles < 1000; sim.cycles += sim.cycles / 4)
		CHECK(!is_saturated(sim));
}

TEST(saturation_shows_after_a_long_warm_up_and_in_two_sources_of_many)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 16, 2, 0.7);
	uint32_t dests[1024];

	sim.warmup = 20000;
	sim.cycles = 20;
	CHECK(is_saturated(sim));

	sim = sim_request(OMEGA_SIM_BUFFERED, 1024, 4, 0.55);
	for (int port = 0; port < 1024; port++)
		dests[port] = port;
	sim.dests = SIM_ARRAY(dests, 1024);
	CHECK(!is_saturated(sim));
	dests[1] = 0;
	CHECK(is_saturated(sim));
}

/* The bound for 5% hot on 64 ports is 0.241, and a run this short shows no trend. */
TEST(asking_a_link_for_more_than_it_can_carry_is_saturation_at_once)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 64, 2, 1);

	sim.warmup = 0;
	sim.cycles = 20;
	sim.hot_fraction = to_billionths(0.05);
	check_knee(sim, 1 / (1 + 0.05 * 63), 0.001);

	/* With 16 bystanders, 48 sources are left to load the hot port. */
	sim.bystanders = 16;
	check_knee(sim, 1 / (48 * (0.05 + 0.95 / 64)), 0.001);
	sim.bystanders = 0;

	sim_use_memory(&sim, 0);
	sim.memory_cycles = 3;
	check_knee(sim, 1 / (1 + 0.05 * 63) / 3, 0.001);
	sim_use_memory(&sim, 4);
	sim.load = to_billionths(0.3);
	CHECK(!is_saturated(sim));
}

TEST(long_packets_give_no_impossible_share)
{
	static const uint32_t lengths[] = { 2, 5000, 9999, OMEGA_SIM_MAX_LENGTH };
	struct omega_sim_link links[5 * 16];
	struct omega_sim_port ports[16];

	for (uint32_t i = 0; i < 40 * SIM_FLOWS; i++) {
		struct omega_sim sim = sim_request(i / 40, 16, 2, 1);
		struct omega_sim_result result;
		uint64_t received = 0;

		sim.length = lengths[i % 4];
		sim.seed = i;
		sim.ports = SIM_ARRAY(ports, 16);
		sim.links = SIM_ARRAY(links, 5 * 16);
		result = run_embedded(sim);
		CHECK(result.flags & OMEGA_SIM_SATURATED);
		CHECK(result.offered <= OMEGA_SIM_ONE);
		/* Not merely capped: no network of this size accepts as much. */
		CHECK(result.all.accepted < 0.7 * OMEGA_SIM_ONE);
		for (uint32_t link = 0; link < 5 * 16; link++)
			CHECK(links[link].load <= OMEGA_SIM_ONE);
		for (uint32_t port = 0; port < 16; port++) {
			CHECK(ports[port].offered_load <= OMEGA_SIM_ONE);
			CHECK(ports[port].sent_load <= OMEGA_SIM_ONE);
			received += ports[port].received_load;
		}
		CHECK_NEAR(result.all.accepted, received / 16, 1);
	}
}

/* However a run is cut into warm-up and measurement, each busy cycle counts in one of them. */
TEST(a_long_packet_counts_for_its_measured_cycles_alone)
{
	for (uint32_t flow = 0; flow < SIM_FLOWS; flow++) {
		struct omega_sim sim = sim_request(flow, 4, 2, 0.6);
		double whole, first;

		sim.length = 700;
		sim.warmup = 0;
		sim.cycles = 5000;
		whole = run_embedded(sim).all.accepted;
		sim.cycles = 1000;
		first = run_embedded(sim).all.accepted;
		sim.warmup = 1000;
		sim.cycles = 4000;
		CHECK_NEAR(first + 4.0 * run_embedded(sim).all.accepted, 5 * whole, 10);
		CHECK(first > 0);
	}
}
