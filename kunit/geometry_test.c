// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "core/geometry.h"
#include "naive.h"

static void textbook_route(struct kunit *test)
{
	static const u32 rows[] = { 1, 2, 1 };	/* A2, B3, C2 */
	const struct omega_network network = { .ports = 8, .radix = 2 };
	struct omega_geometry geo;
	u64 route;

	KUNIT_ASSERT_EQ(test, omega_geometry_init(&geo, &network), 0);
	route = omega_route(&geo, 1, 0, 2);
	KUNIT_EXPECT_EQ(test, omega_route_dest_tag(&geo, route), 0b010);
	KUNIT_EXPECT_EQ(test, omega_route_xor_tag(&geo, route), 0b011);
	for (u32 stage = 0; stage < 3; stage++)
		KUNIT_EXPECT_EQ(test, omega_route_line(&geo, route, stage + 1) / 2, rows[stage]);
}

static void compare_route(struct kunit *test, const struct omega_geometry *geo,
			  const struct naive_wiring *wiring, struct rnd_state *random)
{
	const u32 src = random_below(random, wiring->ports);
	const u32 path = random_below(random, wiring->paths);
	const u32 dst = random_below(random, wiring->ports);
	const u64 route = omega_route(geo, src, path, dst);
	struct omega_request tagged = { .src = src, .flags = OMEGA_REQUEST_XOR };
	struct naive_walk walk;

	naive_walk(wiring, src, path, dst, &walk);
	KUNIT_ASSERT_EQ(test, walk.link[wiring->stages] % wiring->ports, dst);
	KUNIT_ASSERT_EQ(test, omega_route_link(geo, route, 0), src);
	KUNIT_ASSERT_EQ(test, omega_route_xor_tag(geo, route), walk.xor_tag);

	for (u32 stage = 0; stage < wiring->stages; stage++) {
		const u32 line = walk.link[stage] % wiring->ports, link = walk.link[stage + 1];
		const u32 *shuffle = wiring->shuffle[stage];

		KUNIT_ASSERT_EQ(test, omega_route_link(geo, route, stage + 1), link);
		KUNIT_ASSERT_EQ(test, omega_route_input(geo, route, stage), walk.in[stage]);
		KUNIT_ASSERT_EQ(test, omega_route_output(geo, route, stage), walk.out[stage]);
		KUNIT_ASSERT_EQ(test, omega_shuffle(geo, stage, line), shuffle[line]);
	}

	tagged.dst = walk.xor_tag;
	KUNIT_ASSERT_EQ(test, omega_geometry_resolve(geo, &tagged), 0);
	KUNIT_ASSERT_EQ(test, tagged.dst, dst);
	KUNIT_ASSERT_EQ(test, tagged.path, path);
}

static void compare_network(struct kunit *test, const struct omega_network *network,
			    struct rnd_state *random)
{
	struct naive_wiring wiring;
	struct omega_geometry geo;

	if (!naive_network_exists(network)) {
		KUNIT_ASSERT_EQ(test, omega_geometry_init(&geo, network), -EDOM);
		return;
	}

	KUNIT_ASSERT_EQ(test, omega_geometry_init(&geo, network), 0);
	naive_wire(test, &wiring, network);
	KUNIT_ASSERT_EQ(test, geo.stages, wiring.stages);
	KUNIT_ASSERT_EQ(test, geo.paths, wiring.paths);
	for (u32 i = 0; i < 40; i++)
		compare_route(test, &geo, &wiring, random);
	naive_unwire(test, &wiring);
}

static void every_network_matches_explicit_wiring(struct kunit *test)
{
	struct omega_network network = {};
	struct rnd_state random;

	prandom_seed_state(&random, 1);
	for (network.ports = 1; network.ports <= 2 * OMEGA_MAX_PORTS; network.ports *= 2)
		for (network.radix = 0; network.radix <= 2 * OMEGA_MAX_RADIX; network.radix++)
			for (network.extra_stages = 0; network.extra_stages < 10;
			     network.extra_stages++)
				compare_network(test, &network, &random);
}

static void odd_and_huge_numbers_are_refused(struct kunit *test)
{
	static const struct omega_network bad[] = {
		{ 0, 2 }, { 12, 2 }, { 1U << 31, 2 }, { 8, 1U << 31 }, { 16, 4, 1U << 31 },
		{ 8, 2, U32_MAX },
	};
	struct omega_geometry geo;

	for (u32 i = 0; i < ARRAY_SIZE(bad); i++)
		KUNIT_EXPECT_EQ(test, omega_geometry_init(&geo, &bad[i]), -EDOM);
}

static struct kunit_case geometry_cases[] = {
	KUNIT_CASE(textbook_route),
	KUNIT_CASE_SLOW(every_network_matches_explicit_wiring),
	KUNIT_CASE(odd_and_huge_numbers_are_refused),
	{}
};

static struct kunit_suite geometry_suite = {
	.name = "omega_geometry",
	.test_cases = geometry_cases,
};

kunit_test_suite(geometry_suite);
