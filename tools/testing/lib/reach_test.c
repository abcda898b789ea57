// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The pairs that faults cut off, against a walk of every path of every pair. */
#include <libomega_reach.h>

#include "harness.h"
#include "models/plan_check.h"

static uint64_t count_cut(const struct omega_wiring *wiring, const struct omega_fault *faults,
			  uint32_t count)
{
	uint64_t pairs;

	CHECK_EQ(omega_cut_count(wiring, faults, count, &pairs), 0);
	return pairs;
}

TEST(b1_1_cuts_the_even_sources_from_2_and_3)
{
	const struct omega_wiring *wiring = walk_wiring(8, 2, 0);
	const struct omega_fault b1_1 = { OMEGA_FAULT_LINK, 2 * 8 + 1 };
	const struct plan_case problem = { wiring, .faults = &b1_1, .fault_count = 1 };
	const struct cut_pairs *pairs = cut_checked(&problem);

	CHECK_EQ(pairs->count, 8);
	for (uint32_t src = 0; src < 8; src++)
		for (uint32_t dst = 0; dst < 8; dst++)
			CHECK_EQ(pairs->cut[src][dst], src % 2 == 0 && (dst == 2 || dst == 3));
}

TEST(random_faults_cut_what_a_walk_finds)
{
	struct omega_fault faults[96];

	for (int round = 0; round < 400; round++) {
		const struct omega_wiring *wiring = walk_random_wiring(round % 8 ? 6 : 8, 128);
		const uint32_t ports = wiring->network.ports;
		const uint32_t count =
			test_random_below(1 + test_random_below(ports < 96 ? ports : 96));

		for (uint32_t i = 0; i < count; i++)
			faults[i] = walk_random_fault(wiring);
		cut_checked(&(struct plan_case) { wiring, .faults = faults, .fault_count = count });
	}
}

/* With one path, a link carries as many pairs as there are ports. */
TEST(largest_network)
{
	const struct omega_wiring *plain = walk_wiring(65536, 2, 0);
	const struct omega_wiring *extra = walk_wiring(65536, 2, 8);
	struct omega_fault *faults = calloc(65536, sizeof(*faults));

	for (uint32_t level = 0; level <= extra->stages; level++) {
		const struct omega_fault fault = { OMEGA_FAULT_LINK, level * 65536 + 12345 };

		if (level <= plain->stages)
			CHECK_EQ(count_cut(plain, &fault, 1), 65536);
		CHECK_EQ(count_cut(extra, &fault, 1), level % extra->stages ? 0 : 65536);
	}
	for (uint32_t line = 0; line < 65536; line++)
		faults[line] = (struct omega_fault) { OMEGA_FAULT_LINK, 8 * 65536 + line };
	CHECK_EQ(count_cut(plain, faults, 65536), 1ULL << 32);
	CHECK_EQ(count_cut(plain, faults, 1000), 1000 * 65536);
	CHECK_EQ(count_cut(extra, faults, 65536), 1ULL << 32);
	/* Level 8 is the source's last byte, then the path number. */
	CHECK_EQ(count_cut(extra, faults, 256 + 255), 256 * 65536);
	free(faults);
}

/* Asks a fabric with one fault for each pair alone, and counts those that it cannot grant. */
static uint64_t refused_alone(struct omega *session, const struct omega_wiring *wiring,
			      uint32_t kind, uint32_t index)
{
	const struct omega_fault fault = { kind, index };
	const uint32_t ports = wiring->network.ports;
	struct omega_answer answer;
	uint64_t refused = 0;

	CHECK_EQ(omega_set_faults(session, OMEGA_FAULTS_REPLACE, &fault, 1), 0);
	for (uint32_t pair = 0; pair < ports * ports; pair++) {
		const struct omega_request request = { .src = pair / ports, .dst = pair % ports };

		CHECK_EQ(omega_connect(session, &request, 0, &answer), 0);
		if (answer.status == OMEGA_GRANTED)
			CHECK_EQ(omega_release(session, answer.handle), 0);
		else
			refused++;
	}
	CHECK_EQ(count_cut(wiring, &fault, 1), refused);
	return refused;
}

static void check_single_faults(uint32_t ports, uint32_t radix)
{
	const struct omega_wiring *wiring = walk_wiring(ports, radix, 1);
	struct omega *session = omega_open(&wiring->network, OMEGA_ENGINE_EMBEDDED);

	CHECK(session);
	for (uint32_t link = 0; link < wiring->links; link++)
		CHECK_EQ(refused_alone(session, wiring, OMEGA_FAULT_LINK, link),
			 link / ports % wiring->stages ? 0 : ports);
	for (uint32_t stage = 0; stage < wiring->stages; stage++) {
		const uint32_t size = wiring->switch_size[stage];
		const uint32_t lost = stage % (wiring->stages - 1) ? 0 : size * ports;

		for (uint32_t index = stage * ports; index < stage * ports + ports / size; index++)
			CHECK_EQ(refused_alone(session, wiring, OMEGA_FAULT_SWITCH, index), lost);
	}
	omega_close(session);
}

TEST(with_one_extra_stage_only_faults_at_the_edges_cut_pairs_off)
{
	for (uint32_t radix = 2; radix <= 4; radix *= 2)
		for (uint32_t ports = 8; ports <= 64; ports *= 2)
			check_single_faults(ports, radix);
}

static int stop_at_once(void *context, uint32_t src, uint32_t first, uint32_t last)
{
	CHECK(src == 0 && first == 2 && last == 3);
	++*(int *)context;
	return 7;
}

TEST(visitor_can_stop_the_list_and_bad_faults_are_refused)
{
	const struct omega_wiring *wiring = walk_wiring(8, 2, 0);
	const struct omega_fault faults[] = {
		{ OMEGA_FAULT_LINK, 17 }, { OMEGA_FAULT_LINK, 32 }, { 0, 0 },
	};
	uint64_t pairs;
	int calls = 0;

	CHECK_EQ(omega_cut_list(wiring, faults, 1, stop_at_once, &calls), 7);
	CHECK_ERRNO(omega_cut_list(wiring, faults, 2, stop_at_once, &calls), ERANGE);
	CHECK_EQ(calls, 1);
	CHECK_ERRNO(omega_cut_count(wiring, &faults[2], 1, &pairs), EINVAL);
}
