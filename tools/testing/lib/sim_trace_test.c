// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Traces, which show what becomes of each packet. */
#include "models/replay.h"
#include "models/sim_naive.h"
#include "simulator_checks.h"

static int compare_numbers(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

/* The summary must be that of the records. */
static void check_summary(const struct omega_sim_result *result, const struct random_run *run,
			  const struct omega_sim_delivery *deliveries)
{
	const struct omega_sim_latency *latency = &result->all.latency;
	int sorted[RANDOM_MAX_LINES], count = 0;
	const uint32_t length = run->sim.length;
	uint64_t sum = 0, last = 0, packets = 0, delivered = 0;

	for (uint32_t i = 0; i < run->sim.trace.count; i++) {
		const uint32_t cycles = run->trace[i].length ?: length;
		const uint32_t parts = run->sim.lanes ? 1 : (cycles + length - 1) / length;

		packets += parts;
		if (deliveries[i].fate != OMEGA_SIM_DELIVERED)
			continue;
		delivered += parts;
		CHECK(deliveries[i].latency >= result->idle_latency ||
		      (run->sim.lanes && cycles < length));
		sorted[count++] = deliveries[i].latency;
		sum += deliveries[i].latency;
		if (last < run->trace[i].cycle + deliveries[i].latency)
			last = run->trace[i].cycle + deliveries[i].latency;
	}
	CHECK_EQ(result->generated, packets);
	CHECK_EQ(result->delivered, delivered);
	CHECK_EQ(result->queued + result->in_flight, 0);
	CHECK_EQ(latency->count, count);
	if (!count)
		return;

	qsort(sorted, count, sizeof(*sorted), compare_numbers);
	CHECK(count < (int)run->sim.trace.count || result->cycles == last);
	CHECK_EQ(latency->mean, sum * OMEGA_SIM_ONE / count);
	CHECK_EQ(latency->max, sorted[count - 1]);
	CHECK_NEAR(latency->min, sorted[0], latency->min / 256);
	CHECK_NEAR(latency->p50, sorted[(count + 1) / 2 - 1], latency->p50 / 256);
	CHECK_NEAR(latency->p99, sorted[(99 * count + 99) / 100 - 1], latency->p99 / 256);
}

static void compare_with_naive(struct random_run *run, typeof(naive_simulate) *simulate)
{
	struct omega_sim *sim = &run->sim;
	const uint32_t link_count = (sim_stages(sim) + 1) * sim->network.ports;
	struct omega_sim_link links[RANDOM_MAX_LINKS], naive_links[RANDOM_MAX_LINKS] = {};
	struct omega_sim_delivery fast[RANDOM_MAX_LINES], naive[RANDOM_MAX_LINES];
	struct omega_sim_result result;

	sim->deliveries = SIM_ARRAY(fast, sim->trace.count);
	sim->links = SIM_ARRAY(links, link_count);
	result = run_embedded(*sim);
	check_summary(&result, run, fast);

	for (uint32_t i = 0; i < sim->trace.count; i++)
		naive[i] = (struct omega_sim_delivery) { .path = fast[i].path };
	CHECK(simulate(sim, naive, naive_links));

	for (uint32_t i = 0; i < sim->trace.count; i++) {
		CHECK_EQ(fast[i].fate, naive[i].fate);
		CHECK_EQ(fast[i].latency, naive[i].latency);
		CHECK_EQ(fast[i].network_latency, naive[i].network_latency);
	}
	for (uint32_t i = 0; i < link_count; i++) {
		CHECK_EQ(links[i].packets, naive_links[i].packets);
		CHECK_EQ(links[i].occupancy, naive_links[i].occupancy * OMEGA_SIM_ONE /
					     (result.cycles ?: 1) / (sim->planes ?: 1));
	}
}

TEST(buffered_agrees_with_the_naive_simulator_packet_for_packet)
{
	struct random_run run;

	for (int i = 0; i < 2000; i++) {
		random_network(&run, OMEGA_SIM_BUFFERED);
		random_trace(&run);
		if (i % 3 == 0)
			random_faults(&run);
		compare_with_naive(&run, naive_simulate);
	}
}

TEST(so_do_planes_and_lines_that_are_cut_into_packets)
{
	struct random_run run;

	for (int i = 0; i < 600; i++) {
		random_network(&run, OMEGA_SIM_BUFFERED);
		/* The naive simulator is told one path a line. */
		if (i % 3)
			run.sim.network.extra_stages = 0;
		random_trace(&run);
		if (i % 3)
			random_lengths(&run);
		if (i % 3 != 1)
			random_planes(&run);
		if (i % 4 == 0)
			random_faults(&run);
		compare_with_naive(&run, naive_simulate);
	}
}

TEST(so_do_wormhole_and_damq)
{
	struct random_run run;

	for (int i = 0; i < 2000; i++) {
		const bool damq = i % 2;

		if (damq)
			random_damq(&run);
		else
			random_network(&run, OMEGA_SIM_WORMHOLE);
		random_trace(&run);
		if (i % 3 == 0 && !(damq && run.sim.network.extra_stages))
			random_lengths(&run);
		/* The models visit every link of every plane in every cycle. */
		if (i % 5 < 3 && run.sim.network.ports <= 16)
			random_planes(&run);
		if (i % 7 < 2)
			random_faults(&run);
		compare_with_naive(&run, damq ? naive_damq : naive_wormhole);
	}
}

/* Under drop and retry too, a long line is just its packets, one after the other. */
TEST(a_line_ends_with_its_last_packet_and_is_delivered_if_all_are)
{
	static struct omega_sim_delivery whole[RANDOM_MAX_LINES], parts[30 * RANDOM_MAX_LINES];
	static struct omega_sim_packet packets[30 * RANDOM_MAX_LINES];
	struct random_run run;

	for (int round = 0; round < 300; round++) {
		uint32_t count = 0, ends[RANDOM_MAX_LINES];
		struct omega_sim cut;

		random_network(&run, round % 3);
		random_trace(&run);
		random_lengths(&run);
		for (uint32_t i = 0; i < run.sim.trace.count; ends[i++] = count) {
			for (uint32_t done = 0; !done || done < run.trace[i].length;
			     done += run.sim.length) {
				packets[count] = run.trace[i];
				packets[count++].length = 0;
			}
		}
		cut = run.sim;
		cut.trace = SIM_ARRAY(packets, count);
		cut.deliveries = SIM_ARRAY(parts, count);
		run.sim.deliveries = SIM_ARRAY(whole, run.sim.trace.count);
		CHECK_EQ(run_embedded(run.sim).all.accepted, run_embedded(cut).all.accepted);

		for (uint32_t i = 0, part = 0; i < run.sim.trace.count; i++) {
			uint32_t latency = 0;
			bool all = true;

			for (; part < ends[i]; part++) {
				all &= parts[part].fate == OMEGA_SIM_DELIVERED;
				if (latency < parts[part].latency)
					latency = parts[part].latency;
			}
			CHECK_EQ(whole[i].fate, all ? OMEGA_SIM_DELIVERED : OMEGA_SIM_DROPPED);
			CHECK_EQ(whole[i].latency, all ? latency : 0);
		}
	}
}

/* Marks the links of a packet that won its path in @cycle. None may be taken. */
static void hold_path(const struct random_run *run, const struct omega_sim_packet *line,
		      const struct omega_sim_delivery *delivery, uint64_t (*held)[RANDOM_MAX_LINKS])
{
	const struct omega_wiring *wiring = walk_network(&run->sim.network);
	const uint32_t planes = run->sim.planes ?: 1;
	const struct walk walk = walk_path(wiring, line->src / planes, delivery->path, line->dst);
	const uint64_t end = line->cycle + delivery->latency;

	for (uint64_t cycle = end - run->sim.length; cycle < end; cycle++) {
		for (uint32_t level = 0; level <= wiring->stages; level++) {
			/* A bit for each plane; all share the destination's link. */
			const uint64_t bits = level < wiring->stages ? 1ULL << line->src % planes :
								       ~0ULL;

			CHECK(!(held[cycle][walk.links[level]] & bits));
			held[cycle][walk.links[level]] |= bits;
		}
	}
}

TEST(drop_and_retry_never_put_two_packets_on_a_link)
{
	struct omega_sim_delivery deliveries[RANDOM_MAX_LINES];
	struct random_run run;

	for (int i = 0; i < 400; i++) {
		struct omega_sim_result result;
		uint64_t (*held)[RANDOM_MAX_LINKS];

		random_network(&run, i % 2 ? OMEGA_SIM_DROP : OMEGA_SIM_RETRY);
		random_trace(&run);
		if (i % 3 == 0)
			random_planes(&run);
		run.sim.deliveries = SIM_ARRAY(deliveries, run.sim.trace.count);
		result = run_embedded(run.sim);
		check_summary(&result, &run, deliveries);
		CHECK_EQ(i % 2 ? result.retries : result.dropped, 0);

		held = calloc(result.cycles, sizeof(*held));
		for (uint32_t line = 0; line < run.sim.trace.count; line++)
			if (deliveries[line].fate == OMEGA_SIM_DELIVERED)
				hold_path(&run, &run.trace[line], &deliveries[line], held);
		free(held);
	}
}

TEST(a_loser_backs_off_for_one_to_backoff_plus_one_cycles)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_RETRY, 2, 2, 1);
	struct omega_sim_delivery deliveries[8000];
	struct omega_sim_packet trace[8000];
	int seen[6] = {}, first_wins = 0;

	for (uint32_t i = 0; i < 8000; i++)
		trace[i] = (struct omega_sim_packet) { i / 2 * 10, i % 2, 0, 0, 0 };
	sim_use_trace(&sim, trace, 8000);
	sim.backoff = 3;
	sim.deliveries = SIM_ARRAY(deliveries, 8000);
	CHECK_EQ(run_embedded(sim).retries, 4000);

	for (uint32_t i = 0; i < 8000; i++) {
		CHECK(deliveries[i].latency <= 5);
		seen[deliveries[i].latency]++;
		first_wins += i % 2 == 0 && deliveries[i].latency == 1;
	}
	/* Four standard deviations of the binomial distribution. */
	CHECK_NEAR(first_wins, 2000, 127);
	for (int latency = 2; latency <= 5; latency++)
		CHECK_NEAR(seen[latency], 1000, 110);
}

TEST(gaps_of_any_length_are_skipped)
{
	const struct omega_sim_packet trace[] = {
		{ 0, 1, 2, 0, 0 }, { 1000000000, 1, 2, 0, 0 }, { 1ULL << 40, 5, 0, 0, 0 },
		{ OMEGA_SIM_MAX_TRACE_CYCLE, 3, 3, 0, 0 },
	};

	for (uint32_t flow = 0; flow <= OMEGA_SIM_RETRY; flow++) {
		struct omega_sim sim = sim_request(flow, 1024, 2, 1);
		const uint32_t idle = 7000 + (flow == OMEGA_SIM_BUFFERED ? 9 : 0);
		struct omega_sim_result result;

		sim.length = 7000;
		sim_use_trace(&sim, trace, 4);
		result = run_embedded(sim);
		CHECK_EQ(result.delivered, 4);
		CHECK_EQ(result.all.latency.mean, (uint64_t)idle * OMEGA_SIM_ONE);
		CHECK_EQ(result.cycles, OMEGA_SIM_MAX_TRACE_CYCLE + idle);
	}
}

TEST(a_trace_that_keeps_the_network_busy_past_the_limit_is_refused)
{
	const uint32_t count = OMEGA_SIM_MAX_CYCLES / OMEGA_SIM_MAX_LENGTH + 2;
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 2, 2, 1);
	struct omega_sim_packet *trace = calloc(count, sizeof(*trace));
	struct omega_sim_result result;

	sim.length = OMEGA_SIM_MAX_LENGTH;
	sim_use_trace(&sim, trace, count);
	CHECK_EQ(sim_call(OMEGA_ENGINE_EMBEDDED, &sim, &result), -E2BIG);
	CHECK_EQ(sim.bytes_needed, 0);
	free(trace);
}

TEST(ten_million_lines_fit)
{
	const uint32_t count = 10000000;
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 16, 4, 1);
	struct omega_sim_packet *trace = calloc(count, sizeof(*trace));
	struct omega_sim_result result;

	/* A shift passes without conflict. */
	for (uint32_t i = 0; i < count; i++)
		trace[i] = (struct omega_sim_packet) { i / 16, i % 16, (i + 3) % 16, 0, 0 };
	sim_use_trace(&sim, trace, count);
	result = run_embedded(sim);
	CHECK_EQ(result.delivered, count);
	CHECK_EQ(result.cycles, count / 16 + 1);
	free(trace);
}
