// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Bursts, flows, a hot spot that comes and goes, intervals, and the cost of planes. */
#include "simulator_checks.h"

/*
 * A lone source meets no other, so intervals of one packet time show its packets as it
 * makes them. Here a burst is a run of hot packets with no gap. Few are hot, so two
 * hot bursts seldom touch: that adds under 1%.
 */
static void check_bursts(uint32_t length, double burst, double load)
{
	const uint32_t count = OMEGA_SIM_MAX_INTERVALS;
	struct omega_sim_interval *intervals = calloc(count, sizeof(*intervals));
	struct omega_sim sim = sim_request(OMEGA_SIM_RETRY, 4, 2, load);
	double packets = 0, bursts = 0, singles = 0;

	sim.sources = 1;
	sim.length = length;
	sim.burst = burst * OMEGA_SIM_ONE;
	sim.hot_fraction = to_billionths(0.1);
	sim.interval = length;
	sim.cycles = count * length;
	sim.intervals = SIM_ARRAY(intervals, count);
	for (; bursts < 2500; sim.seed++) {
		run_embedded(sim);
		for (uint32_t i = 1; i + 1 < count; i++) {
			const bool starts = intervals[i].hot.count && !intervals[i - 1].hot.count;

			packets += intervals[i].hot.count;
			bursts += starts;
			singles += starts && !intervals[i + 1].hot.count;
		}
	}
	test_note("bursts of %.3f for %.3f", packets / bursts, burst);
	CHECK_NEAR(packets / bursts, burst, 0.07 * burst);
	CHECK_NEAR(singles / bursts, 1 / burst, 0.035);
	free(intervals);
}

TEST(bursts_are_geometric_with_the_mean_asked_for)
{
	check_bursts(1, 2.5, 0.2);
	check_bursts(3, 6, 0.3);
}

TEST(bursts_keep_the_mean_load)
{
	static const double bursts[] = { 1, 1.001, 2.5, 40 }, loads[] = { 0.002, 0.3, 0.95, 1 };

	for (int i = 0; i < 32; i++) {
		const double burst = bursts[i % 4], load = loads[i / 4 % 4];
		struct omega_sim sim = sim_request(OMEGA_SIM_DROP, 16, 16, load);
		struct omega_sim_result result;

		sim.length = i < 16 ? 1 : 5;
		sim.burst = burst * OMEGA_SIM_ONE;
		sim.cycles = 3000 * burst * sim.length / load;
		result = run_embedded(sim);
		/* 48,000 bursts, whose sizes and gaps each vary by at most their mean. */
		CHECK_NEAR(result.generated * sim.length / 16.0 / (sim.warmup + sim.cycles), load,
			   4 * sqrt(2.0 / 48000) * load);
	}
}

TEST(a_burst_has_one_destination)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 64, 2, 1);
	struct omega_sim_port ports[64];
	uint32_t reached = 0;

	sim.sources = 1;
	sim.cycles = 2000;
	sim.burst = 500ULL * OMEGA_SIM_ONE;
	sim.ports = SIM_ARRAY(ports, 64);
	for (; sim.seed <= 200; sim.seed++) {
		CHECK_EQ(run_embedded(sim).all.accepted, OMEGA_SIM_ONE);
		for (int port = 0; port < 64; port++)
			reached += ports[port].received > 0;
	}
	/* One burst is under way, and four more begin on average; a few share a port. */
	CHECK_NEAR(reached / 200.0, 64 - 63 * exp(-4.0 / 64), 0.6);
}

static void check_rate(uint64_t load, double rate, uint64_t cycles)
{
	CHECK_NEAR(from_billionths(load), rate, 4.5 * sqrt(rate / cycles));
}

TEST(each_flow_has_its_rate)
{
	for (int round = 0; round < 20; round++) {
		struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 16, 4, 0);
		double sent[16] = {}, received[16] = {}, total = 0;
		const double hot = round % 2 * 0.04;
		struct omega_sim_rate flows[16 * 9];
		struct omega_sim_port ports[16];
		uint32_t count = 0, senders = 0;

		for (uint32_t src = 0; src < 16; senders += sent[src++] > 0) {
			for (uint32_t left = test_random_below(10); left; left--) {
				const double rate = test_random_below(4) * 0.01;
				const uint32_t dst = test_random_below(16);

				flows[count++] = (struct omega_sim_rate) {
					src, dst, to_billionths(rate), 0
				};
				sent[src] += rate;
				received[dst] += rate * (1 - hot);
				total += rate;
			}
		}
		received[0] += hot * total;

		sim.hot_fraction = to_billionths(hot);
		sim.cycles = 100000;
		sim.flows = SIM_ARRAY(flows, count);
		sim.ports = SIM_ARRAY(ports, 16);
		CHECK_EQ(run_embedded(sim).all.sources, senders);
		for (int port = 0; port < 16; port++) {
			check_rate(ports[port].offered_load, sent[port], sim.cycles);
			check_rate(ports[port].received_load, received[port], sim.cycles);
		}
	}
}

TEST(flows_that_overload_a_destination_or_a_link_saturate)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 8, 2, 0);
	struct omega_sim_rate flows[] = {
		{ 0, 3, to_billionths(0.6), 0 }, { 4, 3, to_billionths(0.401), 0 },
	};

	sim.flows = SIM_ARRAY(flows, 2);
	CHECK(run_embedded(sim).flags & OMEGA_SIM_SATURATED);
	flows[1].rate = to_billionths(0.3);
	CHECK(!(run_embedded(sim).flags & OMEGA_SIM_SATURATED));

	/* 0:3 and 4:2 share a link. */
	flows[1] = (struct omega_sim_rate) { 4, 2, to_billionths(0.6), 0 };
	CHECK(run_embedded(sim).flags & OMEGA_SIM_SATURATED);
}

/* Every cycle has a packet, which is delivered at once. */
TEST(the_hot_spot_exists_in_just_the_cycles_asked_for)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_DROP, 4, 2, 1);
	struct omega_sim_interval intervals[30];

	sim.sources = 1;
	sim.warmup = 5;
	sim.cycles = 30;
	sim.hot_fraction = OMEGA_SIM_ONE;
	sim.hot_from = 12;
	sim.interval = 1;
	sim.intervals = SIM_ARRAY(intervals, 30);
	for (sim.hot_until = 0; sim.hot_until <= 20; sim.hot_until += 20) {
		run_embedded(sim);
		for (uint32_t i = 0; i < 30; i++) {
			const bool hot = i >= 7 && (i < 15 || !sim.hot_until);

			CHECK_EQ(intervals[i].hot.accepted, hot * OMEGA_SIM_ONE);
			CHECK_EQ(intervals[i].cold.count, !hot);
		}
	}
}

TEST(a_tree_saturates_while_the_hot_spot_lasts_and_then_recovers)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 64, 2, 0.25);
	struct omega_sim_interval at[10];

	sim.hot_fraction = to_billionths(0.1);
	sim.hot_from = sim.warmup + 1000;
	sim.hot_until = sim.warmup + 2000;
	sim.interval = 1000;
	sim.intervals = SIM_ARRAY(at, 10);
	CHECK(!(run_embedded(sim).flags & OMEGA_SIM_SATURATED));
	CHECK_NEAR(from_billionths(at[0].all.accepted), 0.25, 0.01);
	CHECK_NEAR(from_billionths(at[1].all.accepted), 1 / (1 + 0.1 * 63), 0.025);
	CHECK(at[1].cold.network_latency > 4 * at[0].cold.network_latency);
	CHECK(at[3].all.accepted > to_billionths(0.3));
	CHECK_NEAR(at[9].cold.network_latency, at[0].cold.network_latency, 0.1 * OMEGA_SIM_ONE);
}

static void check_sample(const struct omega_sim_sample *sample, const struct omega_sim_class *class,
			 bool short_packets)
{
	CHECK_EQ(sample->count, class->network_latency.count);
	CHECK_EQ(sample->network_latency, class->network_latency.mean);
	CHECK(!short_packets || sample->accepted == class->accepted);
}

TEST(an_interval_is_what_a_run_of_just_those_cycles_measures)
{
	struct omega_sim_interval intervals[250];
	struct random_run run;

	for (int round = 0; round < 1000; round++) {
		struct omega_sim_result plain, result;
		struct omega_sim sim;
		uint32_t count, index;

		random_anything(&run);
		if (!run.sim.cycles)
			continue;
		sim = run.sim;
		sim.interval = 1 + test_random_below(80);
		count = (sim.cycles + sim.interval - 1) / sim.interval;
		sim.intervals = SIM_ARRAY(intervals, count);
		plain = run_embedded(run.sim);
		result = run_embedded(sim);
		CHECK(!memcmp(&plain, &result, sizeof(result)));

		index = test_random_below(count);
		CHECK_EQ(intervals[index].cycle, index * sim.interval);
		run.sim.warmup += intervals[index].cycle;
		run.sim.cycles = fmin(sim.interval, sim.cycles - intervals[index].cycle);
		result = run_embedded(run.sim);
		check_sample(&intervals[index].all, &result.all, sim.length == 1);
		check_sample(&intervals[index].hot, &result.hot, sim.length == 1);
		check_sample(&intervals[index].cold, &result.cold, sim.length == 1);
		check_sample(&intervals[index].bystanders, &result.bystanders, sim.length == 1);
	}
}

/* Follows every path from ports 0 to @sources - 1, and adds up the switches that it meets. */
static void walk_plane(const struct omega_wiring *wiring, uint32_t sources,
		       struct omega_sim_result *cost)
{
	const uint32_t ports = wiring->network.ports;
	bool reached[RANDOM_MAX_LINKS] = {};

	for (uint32_t i = 0; i < sources * wiring->paths * ports; i++) {
		const struct walk walk = walk_path(wiring, i / ports / wiring->paths,
						   i / ports % wiring->paths, i % ports);

		for (uint32_t stage = 0; stage < wiring->stages; stage++) {
			const uint32_t size = wiring->switch_size[stage];
			bool *seen = &reached[walk.switches[stage]];

			cost->switches += !*seen;
			cost->crosspoints += !*seen * size * size;
			cost->buffer_slots += !*seen * size;
			*seen = true;
		}
	}
}

TEST(cost_counts_the_switches_that_the_sources_can_reach)
{
	struct random_run run;

	for (int round = 0; round < 200; round++) {
		struct omega_sim_result result, walked = {};
		struct omega_sim *sim = &run.sim;

		random_any_network(&run);
		sim->warmup = 0;
		sim->cycles = 1;
		sim->sources = 1 + test_random_below(sim->network.ports);
		random_planes(&run);
		result = run_embedded(*sim);

		for (uint32_t plane = 0; plane < sim->planes; plane++)
			walk_plane(walk_network(&sim->network), sim->sources / sim->planes +
				   (plane < sim->sources % sim->planes), &walked);
		CHECK_EQ(result.switches, walked.switches);
		CHECK_EQ(result.crosspoints, walked.crosspoints);
		CHECK_EQ(result.buffer_slots,
			 walked.buffer_slots * sim->buffer * (sim->lanes ?: 1));
	}
}
