// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Checkers of what the library works out, and a planner that tries everything. */
#include <libomega_reach.h>

#include "harness.h"
#include "models/plan_check.h"

static struct walk walk_of(const struct plan_case *problem, const struct omega_request *entry,
			   uint32_t path)
{
	return problem->wires ? wires_walk(problem->wires, entry->src, entry->dst) :
				walk_path(problem->wiring, entry->src, path, entry->dst);
}

static uint32_t end_of_request(const struct plan_case *problem, uint32_t first)
{
	while (++first < problem->count && problem->requests[first].flags == OMEGA_REQUEST_BRANCH)
		;
	return first;
}

static bool may_take(const struct plan_case *problem, uint32_t first, uint32_t path)
{
	const struct omega_request *request = &problem->requests[first];
	const uint32_t end = end_of_request(problem, first);

	if (request->flags == OMEGA_REQUEST_PATH && request->path != path)
		return false;
	for (uint32_t i = first; i < end; i++) {
		const struct walk walk = walk_of(problem, &problem->requests[i], path);

		if (!walk_is_healthy(problem->wiring, &walk, problem->faults, problem->fault_count))
			return false;
	}
	return true;
}

static bool is_reachable(const struct plan_case *problem, uint32_t first)
{
	for (uint32_t path = 0; path < problem->wiring->paths; path++)
		if (may_take(problem, first, path))
			return true;
	return false;
}

/* What a path holds: its links, or its switches. Returns how many. */
static uint32_t held_parts(const struct plan_case *problem, const struct walk *walk,
			   const uint32_t **parts)
{
	const bool switches = problem->flags & OMEGA_PLAN_CROSSTALK_FREE;

	*parts = switches ? walk->switches : walk->links;
	return problem->wiring->stages + !switches;
}

/* The last user of a link or switch. */
struct user {
	const struct omega_pass *pass;
	uint32_t request;
};

static void check_pass(const struct plan_case *problem, const struct omega_pass *pass,
		       struct user *users)
{
	for (uint32_t i = 0, head = 0; i < pass->count; i++) {
		const struct omega_request *entry = &pass->requests[i];
		const uint32_t *parts;
		struct walk walk;

		if (entry->flags != OMEGA_REQUEST_BRANCH) {
			head = i;
			CHECK_EQ(entry->flags, OMEGA_REQUEST_PATH);
			CHECK(may_take(problem, pass->origins[i], entry->path));
		}
		walk = walk_of(problem, entry, pass->requests[head].path);
		for (uint32_t k = held_parts(problem, &walk, &parts); k--;) {
			CHECK(users[parts[k]].pass != pass || users[parts[k]].request == head);
			users[parts[k]] = (struct user) { pass, head };
		}
	}
}

static void check_entries(const struct plan_case *problem, const struct omega_pass *pass,
			  bool *seen)
{
	for (uint32_t i = 0; i < pass->count; i++) {
		const uint32_t origin = pass->origins[i];
		const struct omega_request *given = &problem->requests[origin];

		CHECK(origin < problem->count && !seen[origin]);
		seen[origin] = true;
		CHECK(pass->requests[i].src == given->src && pass->requests[i].dst == given->dst);
		CHECK(!i || origin > pass->origins[i - 1]);
		CHECK_EQ(pass->requests[i].flags == OMEGA_REQUEST_BRANCH,
			 given->flags == OMEGA_REQUEST_BRANCH);
		if (given->flags == OMEGA_REQUEST_BRANCH)
			CHECK(i && pass->origins[i - 1] == origin - 1);
	}
}

const struct omega_plan *plan_of(const struct plan_case *problem)
{
	const struct omega_plan *plan = omega_plan_new(problem->wiring, problem->requests,
						       problem->count, problem->faults,
						       problem->fault_count, problem->flags);

	CHECK(plan);
	return plan;
}

struct omega_plan plan_checked(const struct plan_case *problem)
{
	const struct omega_plan *plan = plan_of(problem);
	struct user *users = calloc(problem->wiring->links, sizeof(*users));
	bool *seen = calloc(problem->count + 1, sizeof(*seen));
	struct omega_plan figures;

	CHECK(users && seen);
	for (uint32_t i = 0; i < plan->passes; i++) {
		CHECK(plan->schedule[i].count);
		check_entries(problem, &plan->schedule[i], seen);
		check_pass(problem, &plan->schedule[i], users);
	}
	check_entries(problem, &plan->unreachable, seen);
	for (uint32_t i = 0; i < plan->unreachable.count; i++)
		CHECK(plan->unreachable.requests[i].flags == OMEGA_REQUEST_BRANCH ||
		      !is_reachable(problem, plan->unreachable.origins[i]));
	for (uint32_t i = 0; i < problem->count; i++)
		CHECK(seen[i]);
	CHECK(plan->bound.passes <= plan->passes);
	CHECK_EQ(plan->optimal, plan->bound.passes == plan->passes);

	figures = (struct omega_plan) {
		.passes = plan->passes,
		.optimal = plan->optimal,
		.bound = plan->bound,
		.unreachable.count = plan->unreachable.count,
	};
	omega_plan_free(plan);
	free(users);
	free(seen);
	return figures;
}

struct choice {
	uint32_t first;
	uint32_t pass;
	uint32_t path;
};

static bool entries_meet(const struct plan_case *problem, const struct omega_request *a,
			 uint32_t a_path, const struct omega_request *b, uint32_t b_path)
{
	const struct walk a_walk = walk_of(problem, a, a_path);
	const struct walk b_walk = walk_of(problem, b, b_path);
	const uint32_t *a_parts, *b_parts;

	held_parts(problem, &a_walk, &a_parts);
	for (uint32_t k = held_parts(problem, &b_walk, &b_parts); k--;)
		if (a_parts[k] == b_parts[k])
			return true;
	return false;
}

static bool choices_meet(const struct plan_case *problem, const struct choice *a,
			 const struct choice *b)
{
	for (uint32_t i = a->first; a->pass == b->pass && i < end_of_request(problem, a->first);
	     i++)
		for (uint32_t k = b->first; k < end_of_request(problem, b->first); k++)
			if (entries_meet(problem, &problem->requests[i], a->path,
					 &problem->requests[k], b->path))
				return true;
	return false;
}

/* Whether the requests from @first on can join the @made choices. */
static bool can_finish(const struct plan_case *problem, struct choice *choices, uint32_t made,
		       uint32_t first, uint32_t passes)
{
	if (first == problem->count)
		return true;
	if (!is_reachable(problem, first))
		return can_finish(problem, choices, made, end_of_request(problem, first), passes);

	CHECK(made < PLAN_BRUTE_FORCE_MAX);
	for (uint32_t pass = 0; pass < passes && pass <= made; pass++) {
		for (uint32_t path = 0; path < problem->wiring->paths; path++) {
			bool fits = may_take(problem, first, path);

			choices[made] = (struct choice) { first, pass, path };
			for (uint32_t i = 0; i < made && fits; i++)
				fits = !choices_meet(problem, &choices[i], &choices[made]);
			if (fits && can_finish(problem, choices, made + 1,
					       end_of_request(problem, first), passes))
				return true;
		}
	}
	return false;
}

uint32_t plan_brute_force(const struct plan_case *problem)
{
	struct choice choices[PLAN_BRUTE_FORCE_MAX];
	uint32_t passes = 0;

	while (!can_finish(problem, choices, 0, 0, passes))
		passes++;
	return passes;
}

/* Sets bit @first in @needs for each part that all the usable paths of that request cross. */
static void mark_needs(const struct plan_case *problem, uint32_t first, uint64_t *needs)
{
	uint64_t *crossed = calloc(problem->wiring->links, sizeof(*crossed)), usable = 0;

	for (uint32_t path = 0; path < problem->wiring->paths; path++) {
		usable |= (uint64_t)may_take(problem, first, path) << path;
		for (uint32_t i = first; i < end_of_request(problem, first); i++) {
			const struct walk walk = walk_of(problem, &problem->requests[i], path);
			const uint32_t *parts;

			for (uint32_t k = held_parts(problem, &walk, &parts); k--;)
				crossed[parts[k]] |= 1ULL << path;
		}
	}
	for (uint32_t part = 0; usable && part < problem->wiring->links; part++)
		if ((crossed[part] & usable) == usable)
			needs[part] |= 1ULL << first;
	free(crossed);
}

void check_conflicts(const struct plan_case *problem)
{
	uint64_t *needs = calloc(problem->wiring->links, sizeof(*needs));
	uint32_t count, seen = 0;
	struct omega_conflict *found = omega_conflicts(problem->wiring, problem->requests,
						       problem->count, problem->faults,
						       problem->fault_count, problem->flags,
						       &count);

	CHECK(found);
	for (uint32_t first = 0; first < problem->count; first = end_of_request(problem, first))
		mark_needs(problem, first, needs);
	for (uint32_t part = 0; part < problem->wiring->links; part++) {
		const uint32_t rivals = __builtin_popcountll(needs[part]);

		if (rivals < 2)
			continue;
		CHECK(seen < count);
		CHECK_EQ(found[seen].index, part);
		CHECK_EQ(found[seen].count, rivals);
		for (uint32_t i = 0; i < rivals; i++, needs[part] &= needs[part] - 1)
			CHECK_EQ(found[seen].origins[i], __builtin_ctzll(needs[part]));
		seen++;
	}
	CHECK_EQ(seen, count);
	free(found);
	free(needs);
}

struct listing {
	struct cut_pairs pairs;
	uint32_t ports;
	/* Runs come in order, and none could be joined to the one before. */
	uint32_t earliest;
};

static int note_run(void *context, uint32_t src, uint32_t first, uint32_t last)
{
	struct listing *listing = context;

	CHECK(src < listing->ports && first <= last && last < listing->ports);
	CHECK(src * 2 * CUT_PORTS + first >= listing->earliest);
	listing->earliest = src * 2 * CUT_PORTS + last + 2;
	for (uint32_t dst = first; dst <= last; dst++, listing->pairs.count++)
		listing->pairs.cut[src][dst] = true;
	return 0;
}

const struct cut_pairs *cut_checked(const struct plan_case *problem)
{
	const struct omega_wiring *wiring = problem->wiring;
	static struct listing listing;
	struct plan_case alone = *problem;
	struct omega_request pair = {};
	uint64_t count;

	listing = (struct listing) { .ports = wiring->network.ports };
	CHECK(!omega_cut_list(wiring, problem->faults, problem->fault_count, note_run, &listing));
	CHECK(!omega_cut_count(wiring, problem->faults, problem->fault_count, &count));
	CHECK_EQ(count, listing.pairs.count);

	alone.requests = &pair;
	alone.count = 1;
	for (pair.src = 0; pair.src < listing.ports; pair.src++)
		for (pair.dst = 0; pair.dst < listing.ports; pair.dst++)
			CHECK_EQ(listing.pairs.cut[pair.src][pair.dst], !is_reachable(&alone, 0));
	return &listing.pairs;
}
