// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Every topology against its explicit wires, on random networks, requests and faults. */
#include <libomega_plan.h>
#include <libomega_reach.h>

#include "harness.h"
#include "models/wires.h"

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
	uint32_t fault_count;
} trial;

static void run_trials(void (*check)(const struct omega_wiring *wiring))
{
	for (uint32_t round = 0; round < ROUNDS * OMEGA_TOPOLOGIES; round++) {
		const struct omega_wiring *wiring;

		wires_random(&trial.wires, round % OMEGA_TOPOLOGIES);
		wiring = trial.wires.wiring;
		trial.fault_count = test_random_below(FAULTS + 1);
		for (uint32_t i = 0; i < trial.fault_count; i++)
			trial.faults[i] = walk_random_fault(wiring);
		for (uint32_t i = 0; i < REQUESTS; i++) {
			const uint32_t src = test_random_below(wiring->network.ports);
			const uint32_t dst = test_random_below(wiring->network.ports);

			trial.requests[i] = (struct omega_request) { .src = src, .dst = dst };
			trial.walks[i] = wires_walk(&trial.wires, src, dst);
			trial.healthy[i] = walk_is_healthy(wiring, &trial.walks[i], trial.faults,
							   trial.fault_count);
		}
		check(wiring);
		omega_wiring_free(wiring);
	}
}

static void check_paths(const struct omega_wiring *wiring)
{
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

TEST(paths_and_tags_follow_the_wires)
{
	run_trials(check_paths);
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

static void check_meetings(const struct omega_wiring *wiring)
{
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

TEST(paths_meet_where_the_manual_says)
{
	run_trials(check_meetings);
}

/* The first level at which request @i meets a fault, or the first link that @holders has. */
static uint32_t first_obstacle(const struct omega_wiring *wiring, uint32_t i,
			       const struct omega_request **holders)
{
	uint32_t level = 0;

	for (; level <= wiring->stages; level++) {
		const uint32_t link = trial.walks[i].links[level];

		if (trial.healthy[i] && holders[link])
			return link;
		for (const struct omega_fault *fault = trial.faults;
		     fault < trial.faults + trial.fault_count; fault++)
			if (fault->kind == OMEGA_FAULT_LINK ? fault->index == link :
			    level && fault->index == trial.walks[i].switches[level - 1])
				return link;
	}
	return OMEGA_NONE;
}

static void check_answers(const struct omega_wiring *wiring)
{
	struct omega *session = omega_open(&wiring->network, OMEGA_ENGINE_EMBEDDED);
	const struct omega_request *holders[LINKS] = {};

	CHECK(session);
	for (uint32_t i = 0; i < trial.fault_count; i++) {
		const struct omega_fault fault =
			omega_relabel_fault(wiring, OMEGA_TO_FABRIC, trial.faults[i]);

		CHECK_EQ(omega_set_faults(session, 0, &fault, 1), 0);
		CHECK_EQ(omega_relabel_fault(wiring, OMEGA_FROM_FABRIC, fault).index,
			 trial.faults[i].index);
	}
	for (uint32_t i = 0; i < REQUESTS; i++) {
		const struct omega_request request =
			omega_relabel_request(wiring, OMEGA_TO_FABRIC, trial.requests[i]);
		const uint32_t link = first_obstacle(wiring, i, holders);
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

TEST(a_relabelled_fabric_answers_as_the_wires_would)
{
	run_trials(check_answers);
}

/* Whether request @i needs link or switch number @index. */
static bool needs(const struct omega_wiring *wiring, uint32_t i, uint32_t index, bool is_switch)
{
	const uint32_t *parts = is_switch ? trial.walks[i].switches : trial.walks[i].links;
	const uint32_t level = index / wiring->network.ports;

	return trial.healthy[i] && level < wiring->stages + !is_switch && parts[level] == index;
}

static void check_plan(const struct omega_wiring *wiring)
{
	const uint32_t flags = test_random_below(2) * OMEGA_PLAN_CROSSTALK_FREE;
	const struct omega_plan *plan = omega_plan_new(wiring, trial.requests, REQUESTS,
						       trial.faults, trial.fault_count, flags);
	uint32_t at_bound = 0, placed = 0;

	CHECK(plan);
	for (const struct omega_pass *pass = plan->schedule; pass < plan->schedule + plan->passes;
	     placed += pass++->count) {
		bool used[LINKS] = {};

		for (uint32_t i = 0; i < pass->count; i++) {
			const uint32_t origin = pass->origins[i];
			const struct walk *walk = &trial.walks[origin];
			const uint32_t *parts = flags ? walk->switches : walk->links;

			CHECK(trial.healthy[origin]);
			CHECK_EQ(pass->requests[i].src, trial.requests[origin].src);
			CHECK_EQ(pass->requests[i].dst, trial.requests[origin].dst);
			for (uint32_t level = 0; level < wiring->stages + !flags; level++) {
				CHECK(!used[parts[level]]);
				used[parts[level]] = true;
			}
			at_bound += needs(wiring, origin, plan->bound.index, flags);
		}
	}
	for (uint32_t i = 0; i < plan->unreachable.count; i++)
		CHECK(!trial.healthy[plan->unreachable.origins[i]]);
	CHECK_EQ(placed + plan->unreachable.count, REQUESTS);
	if (plan->bound.reason == OMEGA_BOUND_LINK || plan->bound.reason == OMEGA_BOUND_SWITCH)
		CHECK_EQ(at_bound, plan->bound.passes);
	omega_plan_free(plan);
}

TEST(passes_and_bounds_hold_on_the_wires)
{
	run_trials(check_plan);
}

static void check_conflicts(const struct omega_wiring *wiring)
{
	const uint32_t flags = test_random_below(2) * OMEGA_PLAN_CROSSTALK_FREE;
	uint32_t count, seen = 0;
	struct omega_conflict *found = omega_conflicts(wiring, trial.requests, REQUESTS,
						       trial.faults, trial.fault_count, flags,
						       &count);

	CHECK(found);
	for (uint32_t index = 0; index < wiring->links; index++) {
		uint32_t rivals[REQUESTS], rival_count = 0;

		for (uint32_t i = 0; i < REQUESTS; i++)
			if (needs(wiring, i, index, flags))
				rivals[rival_count++] = i;
		if (rival_count < 2)
			continue;
		CHECK(seen < count);
		CHECK_EQ(found[seen].index, index);
		CHECK_EQ(found[seen].count, rival_count);
		CHECK(!memcmp(found[seen++].origins, rivals, rival_count * sizeof(*rivals)));
	}
	CHECK_EQ(seen, count);
	free(found);
}

TEST(conflicts_are_those_of_the_wires)
{
	run_trials(check_conflicts);
}

/* Runs come in order, and none could be longer. */
static int mark_run(void *context, uint32_t src, uint32_t first, uint32_t last)
{
	bool (*cut)[WIRES_PORTS] = context;

	CHECK(!memchr(&cut[src][first - !!first], true,
		      (WIRES_PORTS - src) * WIRES_PORTS - first + !!first));
	memset(&cut[src][first], true, last + 1 - first);
	return 0;
}

static void check_cut(const struct omega_wiring *wiring)
{
	const uint32_t ports = wiring->network.ports;
	bool cut[WIRES_PORTS][WIRES_PORTS] = {};
	uint64_t count, listed = 0;

	CHECK_EQ(omega_cut_list(wiring, trial.faults, trial.fault_count, mark_run, cut), 0);
	CHECK_EQ(omega_cut_count(wiring, trial.faults, trial.fault_count, &count), 0);
	for (uint32_t i = 0; i < REQUESTS; i++)
		CHECK_EQ(cut[trial.requests[i].src][trial.requests[i].dst], !trial.healthy[i]);
	for (uint32_t pair = 0; pair < ports * ports; pair++) {
		struct walk walk;

		if (!cut[pair / ports][pair % ports])
			continue;
		walk = wires_walk(&trial.wires, pair / ports, pair % ports);
		CHECK(!walk_is_healthy(wiring, &walk, trial.faults, trial.fault_count));
		listed++;
	}
	CHECK_EQ(count, listed);
}

TEST(faults_cut_off_the_pairs_that_cross_them)
{
	run_trials(check_cut);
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
