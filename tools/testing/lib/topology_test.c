// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Every topology against its explicit wires, on random networks, requests and faults. */
#include "harness.h"
#include "models/plan_check.h"

#define ROUNDS		60
#define REQUESTS	40
#define FAULTS		3
#define LINKS		((WIRES_PORT_BITS + 1) * WIRES_PORTS)

static struct trial {
	struct wires wires;
	struct omega_request requests[REQUESTS];
	struct walk walks[REQUESTS];
	bool healthy[REQUESTS];
	struct omega_fault faults[FAULTS];
} trial;

static void run_trials(void (*check)(const struct plan_case *problem))
{
	for (uint32_t round = 0; round < ROUNDS * OMEGA_TOPOLOGIES; round++) {
		const struct omega_wiring *wiring;
		struct plan_case problem;

		wires_random(&trial.wires, round % OMEGA_TOPOLOGIES);
		wiring = trial.wires.wiring;
		problem = (struct plan_case) {
			wiring, trial.requests, REQUESTS, trial.faults, .wires = &trial.wires
		};
		problem.fault_count = test_random_below(FAULTS + 1);
		problem.flags = test_random_below(2) * OMEGA_PLAN_CROSSTALK_FREE;
		for (uint32_t i = 0; i < problem.fault_count; i++)
			trial.faults[i] = walk_random_fault(wiring);
		for (uint32_t i = 0; i < REQUESTS; i++) {
			const uint32_t src = test_random_below(wiring->network.ports);
			const uint32_t dst = test_random_below(wiring->network.ports);

			trial.requests[i] = (struct omega_request) { .src = src, .dst = dst };
			trial.walks[i] = wires_walk(&trial.wires, src, dst);
			trial.healthy[i] = walk_is_healthy(wiring, &trial.walks[i], trial.faults,
							   problem.fault_count);
		}
		check(&problem);
		omega_wiring_free(wiring);
	}
}

/* A test whose body is run on each trial, as @problem. */
#define TRIAL(id)						\
	static void try_##id(const struct plan_case *problem);	\
	TEST(id) { run_trials(try_##id); }			\
	static void try_##id(const struct plan_case *problem)

TRIAL(paths_and_tags_follow_the_wires)
{
	const struct omega_wiring *wiring = problem->wiring;
	const uint32_t ports = wiring->network.ports;

	for (uint32_t link = 0; link < wiring->links; link++)
		CHECK_EQ(omega_wiring_shuffle(wiring, link / ports, link % ports),
			 trial.wires.ends[link / ports][link % ports]);
	for (uint32_t i = 0; i < REQUESTS; i++) {
		struct omega_request tagged = { trial.requests[i].src, 0, 0, OMEGA_REQUEST_XOR };
		const struct walk *walk = &trial.walks[i];
		struct omega_path way;
		uint32_t outputs = 0;

		omega_wiring_follow(wiring, tagged.src, 0, trial.requests[i].dst, &way);
		for (uint32_t stage = 0; stage < wiring->stages; stage++) {
			const uint32_t size = wiring->switch_size[stage];
			const uint32_t out = walk->links[stage + 1] % size;

			CHECK_EQ(way.hops[stage].link, walk->links[stage + 1]);
			CHECK_EQ(way.hops[stage].row, walk->switches[stage] % ports);
			CHECK_EQ(way.hops[stage].in, walk->inputs[stage]);
			CHECK_EQ(way.hops[stage].out, out);
			outputs = outputs * size + out;
			tagged.dst = tagged.dst * size + (walk->inputs[stage] ^ out);
		}
		CHECK_EQ(way.dest_tag, outputs);
		CHECK_EQ(way.xor_tag, tagged.dst);
		CHECK_EQ(omega_wiring_resolve(wiring, &tagged), 0);
		CHECK_EQ(tagged.src, trial.requests[i].src);
		CHECK_EQ(tagged.dst, trial.requests[i].dst);
	}
}

/* Whether paths whose ports differ in the bits @src and @dst meet after stage @i. */
static bool should_meet(const struct omega_wiring *wiring, uint32_t i, uint32_t src, uint32_t dst)
{
	const uint32_t digit = __builtin_ctz(wiring->network.radix), routed = i * digit;
	const uint32_t left = wiring->port_bits - routed;

	switch (omega_wiring_topology(wiring)) {
	case OMEGA_TOPOLOGY_FLIP:
		return !(src >> routed) && !(dst % (1U << routed));
	case OMEGA_TOPOLOGY_BASELINE:
		return !(src >> routed) && !(dst >> left);
	case OMEGA_TOPOLOGY_DELTA:
	case OMEGA_TOPOLOGY_BUTTERFLY:
		return !((src >> digit) % (1U << left)) && !(dst >> left);
	default:
		return !(src % (1U << left)) && !(dst >> left);
	}
}

TRIAL(paths_meet_where_the_manual_says)
{
	const struct omega_wiring *wiring = problem->wiring;

	if (wiring->switch_size[wiring->stages - 1] != wiring->network.radix)
		return;
	for (uint32_t pair = 0; pair < REQUESTS * REQUESTS; pair++) {
		const uint32_t a = pair / REQUESTS, b = pair % REQUESTS;
		const uint32_t src = trial.requests[a].src ^ trial.requests[b].src;
		const uint32_t dst = trial.requests[a].dst ^ trial.requests[b].dst;

		for (uint32_t i = 1; i <= wiring->stages; i++)
			CHECK_EQ(trial.walks[a].links[i] == trial.walks[b].links[i],
				 should_meet(wiring, i, src, dst));
	}
}

/* The first level at which request @i meets a fault, or the first link that @holders has. */
static uint32_t first_obstacle(const struct plan_case *problem, uint32_t i,
			       const struct omega_request **holders)
{
	for (uint32_t level = 0; level <= problem->wiring->stages; level++) {
		const uint32_t link = trial.walks[i].links[level];

		if (trial.healthy[i] && holders[link])
			return link;
		for (const struct omega_fault *fault = trial.faults;
		     fault < trial.faults + problem->fault_count; fault++)
			if (fault->kind == OMEGA_FAULT_LINK ? fault->index == link :
			    level && fault->index == trial.walks[i].switches[level - 1])
				return link;
	}
	return OMEGA_NONE;
}

TRIAL(a_relabelled_fabric_answers_as_the_wires_would)
{
	const struct omega_wiring *wiring = problem->wiring;
	struct omega *session = omega_open(&wiring->network, OMEGA_ENGINE_EMBEDDED);
	const struct omega_request *holders[LINKS] = {};

	CHECK(session);
	for (uint32_t i = 0; i < problem->fault_count; i++) {
		const struct omega_fault fault =
			omega_relabel_fault(wiring, OMEGA_TO_FABRIC, trial.faults[i]);

		CHECK_EQ(omega_set_faults(session, 0, &fault, 1), 0);
		CHECK_EQ(omega_relabel_fault(wiring, OMEGA_FROM_FABRIC, fault).index,
			 trial.faults[i].index);
	}
	for (uint32_t i = 0; i < REQUESTS; i++) {
		const struct omega_request request =
			omega_relabel_request(wiring, OMEGA_TO_FABRIC, trial.requests[i]);
		const uint32_t link = first_obstacle(problem, i, holders);
		struct omega_answer answer;

		CHECK_EQ(omega_connect(session, &request, 0, &answer), 0);
		answer = omega_relabel_answer(wiring, answer);
		CHECK_EQ(answer.dst, trial.requests[i].dst);
		CHECK_EQ(answer.link, link);
		if (link == OMEGA_NONE) {
			CHECK_EQ(answer.status, OMEGA_GRANTED);
			CHECK_EQ(answer.holder_src & answer.holder_dst, OMEGA_NONE);
			for (uint32_t level = 0; level <= wiring->stages; level++)
				holders[trial.walks[i].links[level]] = &trial.requests[i];
		} else if (trial.healthy[i]) {
			CHECK_EQ(answer.status, OMEGA_BLOCKED);
			CHECK_EQ(answer.holder_src, holders[link]->src);
			CHECK_EQ(answer.holder_dst, holders[link]->dst);
		} else {
			CHECK_EQ(answer.status, OMEGA_UNREACHABLE);
		}
	}
	omega_close(session);
}

TRIAL(passes_and_bounds_hold_on_the_wires)
{
	const struct omega_plan plan = plan_checked(problem);
	const uint32_t level = plan.bound.index / problem->wiring->network.ports;
	uint32_t at_bound = 0;

	if (plan.bound.reason != OMEGA_BOUND_LINK && plan.bound.reason != OMEGA_BOUND_SWITCH)
		return;
	CHECK(level < problem->wiring->stages + !problem->flags);
	for (uint32_t i = 0; i < REQUESTS; i++) {
		const struct walk *walk = &trial.walks[i];
		const uint32_t *parts = problem->flags ? walk->switches : walk->links;

		at_bound += trial.healthy[i] && parts[level] == plan.bound.index;
	}
	CHECK_EQ(at_bound, plan.bound.passes);
}

TRIAL(conflicts_are_those_of_the_wires)
{
	check_conflicts(problem);
}

TRIAL(faults_cut_off_the_pairs_that_cross_them)
{
	cut_checked(problem);
}

TEST(what_is_out_of_range_stays_so)
{
	const struct omega_network network = { .ports = 65536, .radix = 2 };
	const struct omega_wiring *flip = omega_topology_new(&network, OMEGA_TOPOLOGY_FLIP);
	struct omega_request far_src = { .src = 65537 }, far_dst = { .dst = 65537 };

	CHECK_EQ(omega_relabel_link(flip, OMEGA_TO_FABRIC, 1), 32768);
	CHECK_EQ(omega_relabel_dst(flip, OMEGA_FROM_FABRIC, 32768), 1);
	CHECK_ERRNO(omega_wiring_resolve(flip, &far_src), ERANGE);
	CHECK_ERRNO(omega_wiring_resolve(flip, &far_dst), ERANGE);
	CHECK(!omega_topology_new(&network, OMEGA_TOPOLOGIES) && errno == EINVAL);
	CHECK(!omega_topology_new(&(struct omega_network) { 8, 2, 1, 0 }, OMEGA_TOPOLOGY_CUBE) &&
	      errno == EDOM);
	omega_wiring_free(flip);
}
