// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The planner on random problems of every kind, and at its limits. */
#include "harness.h"
#include "models/plan_check.h"

#define MAX_FAULTS	4
#define MAX_FANOUT	4

struct sample {
	struct plan_case problem;
	struct omega_request requests[512 * MAX_FANOUT];
	struct omega_fault faults[MAX_FAULTS];
};

static void add_request(struct sample *sample)
{
	const struct omega_wiring *wiring = sample->problem.wiring;
	const uint32_t ports = wiring->network.ports, src = test_random_below(ports);
	const uint32_t fanout = test_random_below(4) ? 1 : 1 + test_random_below(MAX_FANOUT);
	struct omega_request *request = &sample->requests[sample->problem.count];

	for (uint32_t i = 0; i < fanout; i++)
		request[i] = (struct omega_request) {
			src, test_random_below(ports), 0, i ? OMEGA_REQUEST_BRANCH : 0
		};
	if (!test_random_below(4)) {
		request->flags = OMEGA_REQUEST_PATH;
		request->path = test_random_below(wiring->paths);
	}
	sample->problem.count += fanout;
}

/* The next call overwrites it. */
static struct plan_case *random_problem(const struct omega_wiring *wiring, uint32_t requests)
{
	static struct sample sample;

	sample.problem = (struct plan_case) {
		.wiring = wiring,
		.requests = sample.requests,
		.faults = sample.faults,
		.fault_count = test_random_below(2) * test_random_below(MAX_FAULTS + 1),
		.flags = test_random_below(3) ? 0 : OMEGA_PLAN_CROSSTALK_FREE,
	};
	for (uint32_t i = 0; i < MAX_FAULTS; i++)
		sample.faults[i] = walk_random_fault(wiring);
	while (requests--)
		add_request(&sample);
	return &sample.problem;
}

TEST(small_plans_are_as_short_as_brute_force_finds)
{
	uint32_t reasons[4] = {};

	for (int round = 0; round < 12000; round++) {
		const struct plan_case *problem = random_problem(walk_random_wiring(4, 4),
								 test_random_below(8));
		const struct omega_plan plan = plan_checked(problem);

		CHECK_EQ(plan.passes, plan_brute_force(problem));
		CHECK(plan.optimal);
		reasons[plan.bound.reason]++;
	}
	for (int reason = 0; reason < 4; reason++)
		CHECK(reasons[reason]);
}

/* Proofs by search are the ones that nobody can check by counting. */
TEST(proofs_by_search_agree_with_brute_force)
{
	for (int proofs = 0; proofs < 150;) {
		const struct omega_wiring *wiring = walk_wiring(16, 2, test_random_below(2));
		const struct plan_case *problem = random_problem(wiring, 9);
		const struct omega_plan plan = plan_checked(problem);

		CHECK(plan.optimal);
		if (plan.bound.reason == OMEGA_BOUND_SEARCH && plan.passes <= 4) {
			CHECK_EQ(plan.passes, plan_brute_force(problem));
			proofs++;
		}
	}
}

TEST(larger_plans_are_valid)
{
	for (int round = 0; round < 150; round++)
		plan_checked(random_problem(walk_random_wiring(10, OMEGA_MAX_PATHS),
					    test_random_below(1 + test_random_below(512))));
}

TEST(same_problem_gives_the_same_plan)
{
	for (int round = 0; round < 30; round++) {
		const struct plan_case *problem = random_problem(walk_wiring(64, 2, round % 2),
								 100);
		const struct omega_plan *a = plan_of(problem), *b = plan_of(problem);

		CHECK_EQ(a->passes, b->passes);
		for (uint32_t i = 0; i < a->passes; i++) {
			CHECK_EQ(a->schedule[i].count, b->schedule[i].count);
			CHECK(!memcmp(a->schedule[i].requests, b->schedule[i].requests,
				      a->schedule[i].count * sizeof(struct omega_request)));
		}
		omega_plan_free(a);
		omega_plan_free(b);
	}
}

static void check_settings(const struct omega_wiring *wiring, const struct omega_pass *pass)
{
	const uint32_t ports = wiring->network.ports;
	uint32_t *inputs = calloc(wiring->links, sizeof(*inputs)), used = 0, count;
	struct omega_hop *hops = omega_pass_settings(wiring, pass, &count);

	for (uint32_t i = 0, path = 0; i < pass->count; i++) {
		const struct omega_request *entry = &pass->requests[i];
		struct walk walk;

		path = entry->flags == OMEGA_REQUEST_BRANCH ? path : entry->path;
		walk = walk_path(wiring, entry->src, path, entry->dst);
		for (uint32_t stage = 0; stage < wiring->stages; stage++) {
			used += !inputs[walk.links[stage + 1]];
			inputs[walk.links[stage + 1]] = walk.inputs[stage] + 1;
		}
	}
	CHECK_EQ(count, used);
	for (const struct omega_hop *hop = hops; hop < hops + count; hop++) {
		CHECK(hop == hops || hop->link > hop[-1].link);
		CHECK_EQ(hop->in + 1, inputs[hop->link]);
		CHECK_EQ(hop->row * wiring->switch_size[hop->link / ports - 1] + hop->out,
			 hop->link % ports);
	}
	free(hops);
	free(inputs);
}

TEST(settings_are_those_of_a_walk)
{
	for (int round = 0; round < 200; round++) {
		const struct plan_case *problem = random_problem(walk_random_wiring(7, 16), 12);
		const struct omega_plan *plan = plan_of(problem);

		for (uint32_t i = 0; i < plan->passes; i++)
			check_settings(problem->wiring, &plan->schedule[i]);
		omega_plan_free(plan);
	}
}

TEST(a_link_is_contested_if_no_usable_path_avoids_it)
{
	for (int round = 0; round < 3000; round++) {
		struct plan_case *problem = random_problem(walk_random_wiring(5, 16), 16);

		problem->fault_count = test_random_below(MAX_FAULTS + 1);
		check_conflicts(problem);
	}
}

TEST(bound_counts_the_links_that_faults_leave)
{
	/* Sources 0 and 4 enter A1, which has one good output left. */
	const struct omega_request requests[] = { { .src = 0, .dst = 1 }, { .src = 4, .dst = 6 } };
	const struct omega_fault a1_0 = { OMEGA_FAULT_LINK, 8 };
	struct plan_case problem = { walk_wiring(8, 2, 1), requests, 2, .faults = &a1_0 };
	struct omega_plan plan;

	CHECK_EQ(plan_checked(&problem).passes, 1);
	problem.fault_count = 1;
	plan = plan_checked(&problem);
	CHECK(plan.passes == 2 && plan.bound.reason == OMEGA_BOUND_LINK);
	CHECK(plan.bound.requests == 2 && plan.bound.choices == 1 && plan.bound.index == 9);
}

TEST(full_batch_to_two_ports)
{
	struct omega_request *requests = calloc(OMEGA_MAX_BATCH + 1, sizeof(*requests));
	const struct plan_case problem = {
		walk_wiring(64, 4, 0), requests, OMEGA_MAX_BATCH, .flags = 0
	};

	for (uint32_t i = 0; i < OMEGA_MAX_BATCH; i++)
		requests[i] = (struct omega_request) { .src = i % 64, .dst = i % 2 * 63 };
	CHECK_EQ(plan_checked(&problem).passes, OMEGA_MAX_BATCH / 2);
	CHECK(!omega_plan_new(problem.wiring, requests, OMEGA_MAX_BATCH + 1, NULL, 0, 0));
	CHECK_EQ(errno, E2BIG);
	free(requests);
}

static int error_of(const struct omega_request *requests, uint32_t count, uint32_t faulty_link,
		    uint32_t flags)
{
	const struct omega_wiring *wiring = walk_wiring(8, 2, 0);
	const struct omega_fault fault = { OMEGA_FAULT_LINK, faulty_link };
	const struct omega_plan *plan = omega_plan_new(wiring, requests, count, &fault, 1, flags);
	const int error = plan ? 0 : errno;

	omega_plan_free(plan);
	return error;
}

TEST(bad_arguments)
{
	const struct omega_request good[] = { { 1, 2, 0, 0 }, { 1, 3, 0, OMEGA_REQUEST_BRANCH } };
	const struct omega_request stray[] = { { 1, 2, 0, 0 }, { 2, 3, 0, OMEGA_REQUEST_BRANCH } };
	const struct omega_request far[] = { { 1, 8, 0, 0 }, { 1, 2, 1, OMEGA_REQUEST_PATH } };

	CHECK_EQ(error_of(good, 2, 0, 0), 0);
	CHECK_EQ(error_of(NULL, 0, 0, 0), 0);
	CHECK_EQ(error_of(good, 2, 0, 2), EINVAL);
	CHECK_EQ(error_of(good, 2, 32, 0), ERANGE);
	CHECK_EQ(error_of(&good[1], 1, 0, 0), EINVAL);
	CHECK_EQ(error_of(stray, 2, 0, 0), EINVAL);
	CHECK_EQ(error_of(&far[0], 1, 0, 0), ERANGE);
	CHECK_EQ(error_of(&far[1], 1, 0, 0), ERANGE);
}
