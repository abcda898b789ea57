// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The planner against known figures: from theory, or from exhaustive search. */
#include <libomega_pattern.h>

#include "harness.h"
#include "models/plan_check.h"

static uint32_t dests[OMEGA_MAX_PORTS];

static struct omega_plan plan_dests(const struct omega_wiring *wiring, const uint32_t *list,
				    uint32_t flags)
{
	static struct omega_request requests[OMEGA_MAX_PORTS];
	const uint32_t ports = wiring->network.ports;

	for (uint32_t src = 0; src < ports; src++)
		requests[src] = (struct omega_request) { .src = src, .dst = list[src] };
	return plan_checked(&(struct plan_case) { wiring, requests, ports, .flags = flags });
}

/* On radix 2 with no extra stages; the plan must be proved optimal. */
static struct omega_plan plan_plain(uint32_t ports, const uint32_t *list)
{
	const struct omega_plan plan = plan_dests(walk_wiring(ports, 2, 0), list, 0);

	CHECK(plan.optimal);
	return plan;
}

static uint32_t passes_of(const char *pattern, uint32_t ports)
{
	CHECK_EQ(omega_pattern(pattern, ports, 0, dests), 0);
	return plan_plain(ports, dests).passes;
}

TEST(destination_tag_picks_outputs_whatever_the_source)
{
	const struct omega_wiring *wiring = walk_wiring(8, 2, 0);
	struct omega_path way;

	for (uint32_t src = 0; src < 8; src++) {
		omega_wiring_follow(wiring, src, 0, 1, &way);
		CHECK(way.hops[0].out == 0 && way.hops[1].out == 0 && way.hops[2].out == 1);
		omega_wiring_follow(wiring, src, 0, 5, &way);
		CHECK(way.hops[0].out == 1 && way.hops[1].out == 0 && way.hops[2].out == 1);
	}
}

TEST(xor_tag_011_sets_a2_straight_b3_crossed_c2_crossed)
{
	const struct omega_wiring *wiring = walk_wiring(8, 2, 0);
	const struct omega_request request = { .src = 1, .dst = 3, .flags = OMEGA_REQUEST_XOR };
	const struct omega_plan *plan = omega_plan_new(wiring, &request, 1, NULL, 0, 0);
	struct omega_hop *hops;
	uint32_t count;

	CHECK(plan && plan->passes == 1);
	CHECK_EQ(plan->schedule->requests->dst, 2);
	hops = omega_pass_settings(wiring, plan->schedule, &count);
	CHECK_EQ(count, 3);
	CHECK(hops[0].row == 1 && hops[0].in == hops[0].out);
	CHECK(hops[1].row == 2 && hops[1].in != hops[1].out);
	CHECK(hops[2].row == 1 && hops[2].in != hops[2].out);
	free(hops);
	omega_plan_free(plan);
}

TEST(textbook_permutations_take_one_pass_and_two)
{
	/* (0,7,6,4,2)(1,3)(5) and (0,6,4,7,3)(1,5)(2) */
	static const uint32_t one[] = { 7, 3, 0, 1, 2, 5, 4, 6 };
	static const uint32_t two[] = { 6, 5, 2, 0, 7, 1, 4, 3 };
	const struct omega_wiring *wiring = walk_wiring(8, 2, 0);
	const struct omega_plan plan = plan_plain(8, two);

	CHECK_EQ(plan_plain(8, one).passes, 1);
	CHECK_EQ(plan.passes, 2);
	CHECK(plan.bound.reason == OMEGA_BOUND_LINK && plan.bound.requests == 2);
	CHECK_EQ(plan.bound.index, walk_path(wiring, 0, 0, two[0]).links[1]);
	CHECK_EQ(plan.bound.index, walk_path(wiring, 4, 0, two[4]).links[1]);
	CHECK_EQ(walk_path(wiring, 3, 0, two[3]).links[1],
		 walk_path(wiring, 7, 0, two[7]).links[1]);
}

/* Counts the permutations of 8 ports by their passes. */
static const uint32_t *count_all_permutations(uint32_t extra_stages, uint32_t flags)
{
	const struct omega_wiring *wiring = walk_wiring(8, 2, extra_stages);
	static uint32_t counts[9];

	for (uint32_t number = 0; number < 40320; number++) {
		struct omega_plan plan;

		for (uint32_t i = 0, rest = number; i < 8; rest /= ++i) {
			dests[i] = dests[rest % (i + 1)];
			dests[rest % (i + 1)] = i;
		}
		plan = plan_dests(wiring, dests, flags);
		CHECK(plan.optimal);
		counts[plan.passes]++;
	}
	return counts;
}

TEST(all_permutations_of_8_ports)
{
	const uint32_t *counts = count_all_permutations(0, 0);

	CHECK_EQ(counts[1], 4096);
	CHECK_EQ(counts[2], 40320 - 4096);
}

TEST(all_permutations_of_8_ports_without_crosstalk)
{
	const uint32_t *counts = count_all_permutations(0, OMEGA_PLAN_CROSSTALK_FREE);

	CHECK_EQ(counts[2], 18688);
	CHECK_EQ(counts[3], 20480);
	CHECK_EQ(counts[4], 1152);
}

TEST(five_stages_pass_every_permutation_of_8_ports)
{
	const uint32_t *counts = count_all_permutations(2, 0);

	CHECK_EQ(counts[1], 40320);
}

TEST(shifts_take_one_pass_and_the_shuffle_two)
{
	for (uint32_t ports = 4; ports <= 256; ports *= 2) {
		for (uint32_t shift = 0; shift < ports; shift++) {
			for (uint32_t src = 0; src < ports; src++)
				dests[src] = (src + shift) % ports;
			CHECK_EQ(plan_plain(ports, dests).passes, 1);
		}
		CHECK_EQ(passes_of("shuffle", ports), 2);
	}
}

TEST(bit_reversal)
{
	CHECK_EQ(passes_of("bitrev", 8), 2);
	CHECK_EQ(passes_of("bitrev", 16), 4);
	CHECK_EQ(passes_of("bitrev", 32), 4);
	CHECK_EQ(passes_of("bitrev", 64), 8);
	CHECK_EQ(passes_of("bitrev", 128), 8);
	CHECK_EQ(passes_of("bitrev", 65536), 256);
}

TEST(all_to_one_takes_a_pass_for_each_source)
{
	const struct omega_plan plan = plan_plain(65536, dests);

	CHECK_EQ(plan.passes, 65536);
	CHECK_EQ(plan.bound.index, 16 * 65536);
}

static uint32_t busiest_link(const struct omega_wiring *wiring, const uint32_t *list)
{
	uint32_t *loads = calloc(wiring->links, sizeof(*loads)), most = 0;

	for (uint32_t src = 0; src < wiring->network.ports; src++) {
		const struct walk walk = walk_path(wiring, src, 0, list[src]);

		for (uint32_t level = 0; level <= wiring->stages; level++)
			most += ++loads[walk.links[level]] > most;
	}
	free(loads);
	return most;
}

TEST(busiest_link_is_only_a_bound)
{
	static const uint32_t list[] = { 7, 4, 3, 5, 14, 10, 6, 13, 2, 15, 8, 0, 11, 9, 1, 12 };
	const struct omega_plan plan = plan_plain(16, list);

	CHECK_EQ(busiest_link(walk_wiring(16, 2, 0), list), 2);
	CHECK_EQ(plan.passes, 3);
	CHECK_EQ(plan.bound.reason, OMEGA_BOUND_SEARCH);
}

/* At least 99% must meet the busiest link. @tolerance is four standard errors of the mean. */
static void check_random_permutations(uint32_t ports, uint32_t plans, double mean, double tolerance)
{
	const struct omega_wiring *wiring = walk_wiring(ports, 2, 0);
	uint32_t passes = 0, misses = 0;

	for (uint32_t i = 0; i < plans; i++) {
		struct omega_plan plan;

		CHECK_EQ(omega_pattern("randperm", ports, test_random(), dests), 0);
		plan = plan_dests(wiring, dests, 0);
		passes += plan.passes;
		misses += plan.passes != busiest_link(wiring, dests);
	}
	test_note("%u ports: %.3f passes, %u of %u above the busiest link", ports,
		  (double)passes / plans, misses, plans);
	CHECK(misses * 100 <= plans);
	CHECK_NEAR((double)passes / plans, mean, tolerance);
}

/* The passes of one plan have a standard deviation of about 0.6. */
TEST(random_permutations)
{
	check_random_permutations(64, 2500, 3.51, 0.048);
	check_random_permutations(1024, 400, 5.62, 0.12);
	check_random_permutations(65536, 9, 8.0, 0.8);
}

/* Every source has a request for each other port, and can send one in a pass. */
TEST(all_to_all_takes_a_pass_for_each_partner)
{
	const struct omega_wiring *wiring = walk_wiring(128, 2, 0);
	static struct omega_request requests[128 * 127];
	uint32_t count = 0;

	for (uint32_t src = 0; src < 128; src++)
		for (uint32_t dst = 0; dst < 128; dst++)
			if (src != dst)
				requests[count++] = (struct omega_request) {
					.src = src, .dst = dst
				};
	CHECK_EQ(plan_checked(&(struct plan_case){ wiring, requests, count, .flags = 0 }).passes,
		 127);
}
