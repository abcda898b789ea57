// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The queue of waiters, with no sleeping and a clock that the test sets. */
#include "core/faults.h"
#include "core/queue.h"
#include "harness.h"
#include "models/waiting.h"

static struct omega_budget budget = { .limit = OMEGA_FILE_BYTES };
static struct omega_fabric *fabric;
static u64 now = 1;

static struct slot {
	struct omega_owner owner;
	struct omega_request requests[WAITING_ENTRIES];
	struct omega_answer answers[WAITING_ENTRIES];
	struct omega_waiter *waiter;
	u32 count;
	unsigned int wakes;
} slots[WAITING_CLAIMS];

static void make_fabric(const struct omega_network *network)
{
	struct omega_geometry geo;

	CHECK_EQ(omega_geometry_init(&geo, network), 0);
	fabric = calloc(1, omega_fabric_size(&geo));
	omega_fabric_init(fabric, &geo, &budget);
}

static void wake(void *sleeper)
{
	((struct slot *)sleeper)->wakes++;
}

static void ask(uint32_t number, const struct waiting_claim *wanted, bool wait)
{
	struct slot *slot = &slots[number];
	const struct omega_claim claim = {
		&slot->owner, NULL, slot->requests, slot->answers, wanted->count
	};

	memcpy(slot->requests, wanted->requests, sizeof(slot->requests));
	slot->count = wanted->count;
	slot->waiter = NULL;
	slot->wakes = 0;
	if (omega_fabric_claim(fabric, &claim, wait))
		return;
	slot->waiter = omega_waiter_new(fabric, &claim, &budget);
	slot->waiter->wake = wake;
	slot->waiter->sleeper = slot;
	omega_queue_join(fabric, slot->waiter, now++);
}

static void insist(uint32_t number)
{
	omega_queue_insist(fabric, slots[number].waiter);
}

static const struct omega_answer *answers(uint32_t number, const struct waiting_claim *)
{
	const struct slot *slot = &slots[number];

	if (!slot->waiter)
		return slot->answers;
	/* Nobody wakes but to an answer. */
	CHECK_EQ(slot->wakes, slot->waiter->answered);
	return slot->wakes ? slot->answers : NULL;
}

static void leave(uint32_t number)
{
	struct slot *slot = &slots[number];
	u64 handles[WAITING_ENTRIES], refusals;
	u32 done;

	if (slot->waiter) {
		omega_queue_leave(fabric, slot->waiter, false, now);
		omega_waiter_free(fabric, slot->waiter, &budget);
	}
	for (u32 i = 0; i < slot->count; i++)
		handles[i] = slot->answers[i].handle;
	if (slot->owner.circuits == 1 && handles[0] && test_random_below(2))
		CHECK_EQ(omega_fabric_release(fabric, &slot->owner, handles[0], &refusals), 0);
	else
		CHECK_EQ(omega_fabric_release_chunk(fabric, &slot->owner, handles, slot->count,
						    &done), 0);
}

static void end(uint32_t number)
{
	leave(number);
	slots[number].owner = (struct omega_owner) {};
}

static void set_fault(const struct omega_fault *fault, bool broken)
{
	omega_faults_change(fabric, &fabric->lasting, broken ? 0 : OMEGA_FAULTS_CLEAR, fault, 1);
}

TEST(random_histories_match_the_naive_model)
{
	static const struct waiting_subject subject = { ask, insist, end, set_fault, answers };
	struct waiting_tally tally = {};

	for (int history = 0; history < 300; history++) {
		const struct omega_wiring *wiring = walk_random_wiring(4, 4);

		make_fabric(&wiring->network);
		CHECK(waiting_agrees(wiring, &subject, 150, &tally));
		CHECK(list_empty(&fabric->waiters));
		CHECK_EQ(fabric->answers[OMEGA_GRANTED], fabric->released);
		omega_fabric_destroy(fabric);
		CHECK_EQ(budget.used, 0);
		free(fabric);
	}
	test_note("%u handed over, %u deferred, %u cut off", tally.handed_over, tally.deferred,
		  tally.cut_off);
	CHECK(tally.handed_over > 1000 && tally.deferred > 1000 && tally.cut_off > 100);
}

static void ask_for(uint32_t number, uint32_t src, uint32_t dst)
{
	const struct waiting_claim claim = { .count = 1, .requests = { { src, dst, 0, 0 } } };

	ask(number, &claim, true);
}

TEST(one_that_leaves_keeps_its_place_for_a_second)
{
	make_fabric(&(struct omega_network) { .ports = 8, .radix = 2 });
	for (u64 away = OMEGA_POLITE_NS - 1; away <= OMEGA_POLITE_NS; away++) {
		for (uint32_t i = 0; i < 3; i++)
			ask_for(i, i, 7);
		leave(1);
		now += away;
		ask_for(1, 1, 7);
		end(0);
		CHECK_EQ(slots[1].wakes, away < OMEGA_POLITE_NS);
		CHECK_EQ(slots[2].wakes, away >= OMEGA_POLITE_NS);
		end(1);
		end(2);
	}
}

TEST(a_set_in_its_own_way_goes_when_a_release_frees_another_path)
{
	/* On path 0 both need B1.0, and 6:7 holds the first link of the other path of 2:1. */
	const struct waiting_claim set = {
		.count = 2, .requests = { { 0, 0, 0, 0 }, { 2, 1, 0, 0 } }
	};
	const struct waiting_claim rival = {
		.count = 1, .requests = { { 6, 7, 1, OMEGA_REQUEST_PATH } }
	};

	make_fabric(&(struct omega_network) { .ports = 8, .radix = 2, .extra_stages = 1 });
	ask(0, &rival, false);
	ask(1, &set, true);
	CHECK(!answers(1, &set));
	end(0);
	CHECK(answers(1, &set) && slots[1].owner.circuits == 2);
	CHECK(slots[1].answers[0].path == 0 && slots[1].answers[1].path == 1);
}
