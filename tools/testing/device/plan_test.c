// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Plans and the tolerance of faults, held against what /dev/omega grants. */
#include <libomega_pattern.h>
#include <libomega_plan.h>

#include "harness.h"
#include "models/walk.h"

#define MAX_PORTS 1024

static struct omega_request requests[MAX_PORTS];
static struct omega_answer answers[MAX_PORTS];
static struct omega_fault faults[4];
static uint32_t fault_count;
static const struct omega_wiring *wiring;
static struct omega *session;

/* It takes the place of the last one. */
static void open_fabric(uint32_t ports, uint32_t radix, uint32_t extra_stages)
{
	omega_close(session);
	wiring = walk_wiring(ports, radix, extra_stages);
	session = omega_open(&wiring->network, OMEGA_ENGINE_KERNEL);
	CHECK(session);
	fault_count = 0;
}

static void add_fault(uint32_t kind, uint32_t index)
{
	faults[fault_count++] = (struct omega_fault) { kind, index };
	CHECK_EQ(omega_set_faults(session, OMEGA_FAULTS_REPLACE, faults, fault_count), 0);
}

static void check_settings(const struct omega_pass *pass)
{
	struct omega_link_state *links = calloc(wiring->links, sizeof(*links));
	uint32_t count, held = 0;
	struct omega_hop *hops = omega_pass_settings(wiring, pass, &count);

	CHECK_EQ(omega_snapshot(session, NULL, NULL, NULL, links), 0);
	for (uint32_t link = wiring->network.ports; link < wiring->links; link++)
		held += links[link].holder != OMEGA_NONE;
	CHECK_EQ(count, held);
	for (uint32_t i = 0; i < count; i++) {
		CHECK(links[hops[i].link].holder != OMEGA_NONE);
		CHECK_EQ(links[hops[i].link].input, hops[i].in);
	}
	free(hops);
	free(links);
}

/* Plans the first @count requests, claims each pass, and returns how many there are. */
static uint32_t claim_plan(uint32_t count, uint32_t flags)
{
	const struct omega_plan *plan = omega_plan_new(wiring, requests, count, faults,
						       fault_count, flags);
	uint32_t passes;

	CHECK(plan);
	for (const struct omega_pass *pass = plan->schedule; pass < plan->schedule + plan->passes;
	     pass++) {
		CHECK_EQ(omega_connect_set(session, pass->requests, pass->count, 0, answers), 0);
		for (uint32_t i = 0; i < pass->count; i++)
			CHECK_EQ(answers[i].status, OMEGA_GRANTED);
		check_settings(pass);
		CHECK_EQ(omega_release_all(session), 0);
		count -= pass->count;
	}

	CHECK_EQ(plan->unreachable.count, count);
	if (count)
		CHECK_EQ(omega_connect_batch(session, plan->unreachable.requests, count,
					     answers), 0);
	for (uint32_t i = 0; i < count; i++)
		CHECK_EQ(answers[i].status, OMEGA_UNREACHABLE);
	passes = plan->passes;
	omega_plan_free(plan);
	return passes;
}

static uint32_t claim_dests(const uint32_t *dests, uint32_t flags)
{
	const uint32_t ports = wiring->network.ports;

	for (uint32_t src = 0; src < ports; src++)
		requests[src] = (struct omega_request) { .src = src, .dst = dests[src] };
	return claim_plan(ports, flags);
}

static uint32_t claim_pattern(const char *name, uint32_t flags)
{
	static uint32_t dests[MAX_PORTS];

	CHECK_EQ(omega_pattern(name, wiring->network.ports, test_random(), dests), 0);
	return claim_dests(dests, flags);
}

TEST(known_plans_are_granted)
{
	static const uint32_t one[] = { 7, 3, 0, 1, 2, 5, 4, 6 };
	static const uint32_t two[] = { 6, 5, 2, 0, 7, 1, 4, 3 };
	static const uint32_t three[] = { 7, 4, 3, 5, 14, 10, 6, 13, 2, 15, 8, 0, 11, 9, 1, 12 };
	static const uint32_t bit_reversal[] = { 2, 4, 4, 8, 8 };

	for (uint32_t i = 0; i < 5; i++) {
		open_fabric(8 << i, 2, 0);
		CHECK_EQ(claim_pattern("bitrev", 0), bit_reversal[i]);
		CHECK_EQ(claim_pattern("shuffle", 0), 2);
		CHECK_EQ(claim_pattern("shift:5", 0), 1);
		if (i == 0)
			CHECK(claim_dests(one, 0) == 1 && claim_dests(two, 0) == 2);
		if (i == 1)
			CHECK_EQ(claim_dests(three, 0), 3);
	}
}

/* Multicasts to neighbouring ports, some with a named path and some as XOR tags. */
static uint32_t mix_requests(void)
{
	const uint32_t ports = wiring->network.ports;
	uint32_t count = 0;

	while (count + 3 <= ports) {
		const uint32_t src = test_random_below(ports), dst = test_random_below(ports);
		const uint32_t kind = test_random_below(4);

		requests[count] = (struct omega_request) { .src = src, .dst = dst };
		if (kind == 0)
			requests[count].path = test_random_below(wiring->paths);
		if (kind < 2)
			requests[count].flags = kind ? OMEGA_REQUEST_XOR : OMEGA_REQUEST_PATH;
		count++;
		for (uint32_t i = kind == 1 ? 0 : test_random_below(3); i; i--)
			requests[count++] = (struct omega_request) {
				src, (dst + 3 * i) % ports, 0, OMEGA_REQUEST_BRANCH
			};
	}
	return count;
}

TEST(random_plans_are_granted)
{
	static const uint32_t networks[][3] = {
		{ 8, 2, 2 }, { 16, 2, 1 }, { 32, 4, 0 }, { 32, 4, 1 }, { 64, 8, 1 }, { 1024, 2, 0 },
	};

	for (uint32_t i = 0; i < ARRAY_LENGTH(networks); i++) {
		open_fabric(networks[i][0], networks[i][1], networks[i][2]);
		for (uint32_t round = 0; round < 3; round++) {
			const uint32_t flags = round == 1 ? OMEGA_PLAN_CROSSTALK_FREE : 0;

			claim_pattern("randperm", flags);
			if (networks[i][0] < MAX_PORTS)
				claim_plan(mix_requests(), flags);
			add_fault(OMEGA_FAULT_LINK, test_random_below(wiring->links));
		}
	}
}

TEST(b1_1_cuts_the_even_sources_from_2_and_3)
{
	open_fabric(8, 2, 0);
	add_fault(OMEGA_FAULT_LINK, 2 * 8 + 1);
	for (uint32_t pair = 0; pair < 64; pair++) {
		const struct omega_request request = { .src = pair / 8, .dst = pair % 8 };
		const bool lost = request.src % 2 == 0 && (request.dst == 2 || request.dst == 3);

		CHECK_EQ(omega_connect(session, &request, 0, answers), 0);
		CHECK_EQ(answers->status, lost ? OMEGA_UNREACHABLE : OMEGA_GRANTED);
		CHECK_EQ(omega_release_all(session), 0);
	}
}

/* For each link of up to 8 levels of 64, the pairs that have a path over it. */
static struct users {
	uint32_t count;
	uint16_t pairs[256];
} users[8 * 64];

static void find_users(void)
{
	const uint32_t ports = wiring->network.ports;
	struct omega_path way;

	memset(users, 0, sizeof(users));
	for (uint32_t pair = 0; pair < ports * ports; pair++) {
		for (uint32_t path = 0; path < wiring->paths; path++) {
			omega_wiring_follow(wiring, pair / ports, path, pair % ports, &way);
			for (uint32_t stage = 0; stage < wiring->stages; stage++) {
				struct users *link = &users[way.hops[stage].link];

				link->pairs[link->count++] = pair;
			}
		}
	}
}

/*
 * Breaks one thing, and counts the answers of "unreachable" among the pairs that
 * have a path through it. The others must be offered a path that goes round. To
 * ask for the pairs that it cannot touch as well is left to the host's reach_test.
 */
static uint32_t lost_to(uint32_t kind, uint32_t index)
{
	const uint32_t ports = wiring->network.ports;
	uint32_t first, links, count = 0, lost = 0;
	struct omega_path way;

	fault_count = 0;
	add_fault(kind, index);
	CHECK_EQ(omega_wiring_fault_links(wiring, faults, &first, &links), 0);
	for (const struct users *link = &users[first]; link < &users[first + links]; link++)
		for (uint32_t i = 0; i < link->count; i++)
			requests[count++] = (struct omega_request) {
				.src = link->pairs[i] / ports, .dst = link->pairs[i] % ports
			};
	CHECK_EQ(count, links * ports * wiring->paths);

	CHECK_EQ(omega_connect_batch(session, requests, count, answers), 0);
	CHECK_EQ(omega_release_all(session), 0);
	for (uint32_t i = 0; i < count; i++) {
		if (answers[i].status == OMEGA_UNREACHABLE) {
			lost++;
			continue;
		}
		omega_wiring_follow(wiring, requests[i].src, answers[i].path, requests[i].dst,
				    &way);
		CHECK(way.hops[first / ports - 1].link - first >= links);
	}
	return lost;
}

static void check_single_faults(uint32_t ports, uint32_t radix)
{
	uint32_t last;

	open_fabric(ports, radix, 1);
	last = wiring->stages - 1;
	find_users();
	for (uint32_t link = ports; link < (last + 1) * ports; link++)
		CHECK_EQ(lost_to(OMEGA_FAULT_LINK, link), 0);
	for (uint32_t stage = 1; stage < last; stage++)
		for (uint32_t row = 0; row < ports / radix; row++)
			CHECK_EQ(lost_to(OMEGA_FAULT_SWITCH, stage * ports + row), 0);

	/* At the edges there is no way round. */
	CHECK(lost_to(OMEGA_FAULT_SWITCH, 0));
	CHECK(lost_to(OMEGA_FAULT_SWITCH, last * ports));
	CHECK(lost_to(OMEGA_FAULT_LINK, wiring->links - 1));
}

TEST(one_extra_stage_survives_any_interior_fault)
{
	for (uint32_t radix = 2; radix <= 4; radix *= 2) {
		check_single_faults(8, radix);
		check_single_faults(32, radix);
		check_single_faults(64, radix);
	}
}
