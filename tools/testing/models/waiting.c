// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "harness.h"
#include "models/waiting.h"

#define MOST_LINKS	256

struct model {
	const struct omega_wiring *wiring;
	struct waiting_claim claims[WAITING_CLAIMS];
	struct omega_fault fault;
	uint32_t faults;
	uint64_t clock;
	struct waiting_tally *tally;
};

static bool is_branch(const struct waiting_claim *claim, uint32_t entry)
{
	return entry < claim->count && claim->requests[entry].flags == OMEGA_REQUEST_BRANCH;
}

/* Marks the links of the member at @entry on @path, and returns whether it may go that way. */
static bool mark(const struct model *model, const struct waiting_claim *claim, uint32_t entry,
		 uint32_t path, bool *links)
{
	const struct omega_request *first = &claim->requests[entry];
	bool allowed = !(first->flags & OMEGA_REQUEST_PATH) || first->path == path;

	do {
		const struct walk walk = walk_path(model->wiring, first->src, path,
						   claim->requests[entry].dst);

		allowed &= walk_is_healthy(model->wiring, &walk, &model->fault, model->faults);
		for (uint32_t level = 0; level <= model->wiring->stages; level++)
			links[walk.links[level]] = true;
	} while (is_branch(claim, ++entry));
	return allowed;
}

/* The lowest path of a member that is healthy and has no link in @taken. */
static uint32_t lowest_path(const struct model *model, const struct waiting_claim *claim,
			    uint32_t entry, const bool *taken)
{
	for (uint32_t path = 0; path < model->wiring->paths; path++) {
		bool links[MOST_LINKS] = {}, fits = mark(model, claim, entry, path, links);

		for (uint32_t link = 0; link < MOST_LINKS; link++)
			fits &= !(links[link] && taken[link]);
		if (fits)
			return path;
	}
	return OMEGA_NONE;
}

/* Finds a path for each member in turn. Returns the entry that has none, if any. */
static uint32_t place(const struct model *model, struct waiting_claim *claim, bool *taken)
{
	for (uint32_t entry = 0; entry < claim->count; entry++) {
		if (is_branch(claim, entry))
			continue;
		claim->paths[entry] = lowest_path(model, claim, entry, taken);
		if (claim->paths[entry] == OMEGA_NONE)
			return entry;
		mark(model, claim, entry, claim->paths[entry], taken);
	}
	return OMEGA_NONE;
}

static const bool no_links[MOST_LINKS];

/* Tries @claim against the circuits, and against what those older than @age want. */
static uint32_t attempt(const struct model *model, struct waiting_claim *claim, uint64_t age)
{
	bool taken[MOST_LINKS] = {};
	uint32_t failed;

	for (uint32_t i = 0; i < WAITING_CLAIMS; i++) {
		const struct waiting_claim *other = &model->claims[i];

		for (uint32_t entry = 0; other->used && entry < other->count; entry++) {
			if (is_branch(other, entry))
				continue;
			if (other->status == OMEGA_GRANTED)
				mark(model, other, entry, other->paths[entry], taken);
			else if (!other->status && other->age < age)
				mark(model, other, entry,
				     lowest_path(model, other, entry, no_links), taken);
		}
	}
	failed = place(model, claim, taken);
	if (failed == OMEGA_NONE)
		return OMEGA_GRANTED;
	return lowest_path(model, claim, failed, no_links) == OMEGA_NONE ? OMEGA_UNREACHABLE :
									   OMEGA_BLOCKED;
}

static uint32_t look_at(struct model *model, struct waiting_claim *claim)
{
	bool taken[MOST_LINKS] = {};

	for (uint32_t entry = 0; entry < claim->count; entry++)
		if (!is_branch(claim, entry) &&
		    lowest_path(model, claim, entry, no_links) == OMEGA_NONE)
			return OMEGA_UNREACHABLE;
	/* A set that would not pass on an empty fabric does not wait. */
	if (place(model, claim, taken) != OMEGA_NONE)
		return OMEGA_BLOCKED;
	if (attempt(model, claim, 0) != OMEGA_GRANTED)
		return 0;
	if (!claim->polite || attempt(model, claim, claim->age) == OMEGA_GRANTED)
		return OMEGA_GRANTED;
	model->tally->deferred++;
	return 0;
}

static void serve(struct model *model, const struct waiting_claim *newcomer)
{
	for (uint64_t age = 1; age <= model->clock; age++) {
		for (uint32_t i = 0; i < WAITING_CLAIMS; i++) {
			struct waiting_claim *claim = &model->claims[i];

			if (!claim->used || claim->status || claim->age != age)
				continue;
			claim->status = look_at(model, claim);
			if (claim != newcomer) {
				model->tally->handed_over += claim->status == OMEGA_GRANTED;
				model->tally->cut_off += claim->status == OMEGA_UNREACHABLE;
			}
		}
	}
}

/*
 * The members of a set name their paths. Which path first fit would give each of
 * them can change with a grant, and the queue does not promise to notice that.
 */
static void draw_claim(struct model *model, struct waiting_claim *claim)
{
	const uint32_t ports = model->wiring->network.ports;
	const bool set = !test_random_below(3);

	*claim = (struct waiting_claim) { .used = true, .polite = true, .age = ++model->clock };
	claim->count = 1;
	if (set || !test_random_below(3))
		claim->count = 2 + test_random_below(WAITING_ENTRIES - 1);
	for (uint32_t i = 0; i < claim->count; i++) {
		struct omega_request *request = &claim->requests[i];

		request->src = test_random_below(ports);
		request->dst = test_random_below(ports);
		if (i && (!set || !test_random_below(3))) {
			request->src = request[-1].src;
			request->flags = OMEGA_REQUEST_BRANCH;
		} else if (set || !test_random_below(4)) {
			request->path = test_random_below(model->wiring->paths);
			request->flags = OMEGA_REQUEST_PATH;
		}
	}
}

static void play_event(struct model *model, const struct waiting_subject *subject)
{
	const uint32_t number = test_random_below(WAITING_CLAIMS);
	struct waiting_claim *claim = &model->claims[number], *newcomer = NULL;

	if (!test_random_below(16)) {
		if (!model->faults)
			model->fault = walk_random_fault(model->wiring);
		model->faults ^= 1;
		subject->set_fault(&model->fault, model->faults);
	} else if (!claim->used) {
		const bool wait = test_random_below(6);

		newcomer = claim;
		draw_claim(model, claim);
		if (!wait)
			claim->status = attempt(model, claim, 0);
		subject->ask(number, claim, wait);
	} else if (claim->status || !test_random_below(8)) {
		claim->used = false;
		subject->end(number);
	} else if (subject->insist && !test_random_below(4)) {
		claim->polite = false;
		subject->insist(number);
	}
	serve(model, newcomer);
}

static bool same_answers(const struct waiting_claim *claim, const struct omega_answer *answers)
{
	uint32_t status = 0;

	for (uint32_t i = 0; answers && i < claim->count; i++) {
		if (answers[i].status != OMEGA_WITHDRAWN)
			status = answers[i].status;
		if (answers[i].handle && answers[i].path != claim->paths[i])
			return false;
	}
	return status == claim->status;
}

bool waiting_agrees(const struct omega_wiring *wiring, const struct waiting_subject *subject,
		    unsigned int steps, struct waiting_tally *tally)
{
	struct model model = { .wiring = wiring, .tally = tally };
	bool agreed = true;

	CHECK(wiring->links <= MOST_LINKS);
	while (agreed && steps--) {
		play_event(&model, subject);
		for (uint32_t i = 0; i < WAITING_CLAIMS; i++) {
			const struct waiting_claim *claim = &model.claims[i];

			agreed &= !claim->used || same_answers(claim, subject->answers(i, claim));
		}
	}
	for (uint32_t i = 0; i < WAITING_CLAIMS; i++)
		if (model.claims[i].used)
			subject->end(i);
	return agreed;
}
