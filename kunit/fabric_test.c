// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "core/faults.h"
#include "core/snapshot.h"
#include "naive_fabric.h"

#define MOST_ENTRIES	12

/* The real fabric and the naive one, given the same calls. */
struct twins {
	struct omega_fabric *fabric;
	struct omega_owner owner;
	u64 handles[NAIVE_PORTS];
	struct naive_fabric naive, spare;
	struct rnd_state random;

	u32 count;
	struct omega_request requests[MOST_ENTRIES];
	struct omega_answer answers[MOST_ENTRIES], expected[MOST_ENTRIES];

	struct omega_stage_state stages[NAIVE_STAGES];
	struct omega_circuit_state circuits[NAIVE_PORTS];
	struct omega_link_state links[NAIVE_LINKS];
};

static struct twins *make_twins(struct kunit *test, const struct omega_network *network)
{
	struct twins *twins = kunit_kzalloc(test, sizeof(*twins), GFP_KERNEL);
	struct omega_geometry geo;

	KUNIT_ASSERT_NOT_NULL(test, twins);
	KUNIT_ASSERT_EQ(test, omega_geometry_init(&geo, network), 0);
	twins->fabric = kunit_kzalloc(test, omega_fabric_size(&geo), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, twins->fabric);
	omega_fabric_init(twins->fabric, &geo, NULL);
	naive_fabric_init(test, &twins->naive, network);
	prandom_seed_state(&twins->random, geo.links);
	return twins;
}

static void compare_state(struct kunit *test, struct twins *twins)
{
	const struct omega_geometry *geo = &twins->fabric->geo;
	const struct naive_fabric *naive = &twins->naive;
	const u32 ports = geo->network.ports;
	struct omega_view view = {
		.stages = twins->stages,
		.circuits = twins->circuits,
		.links = twins->links,
	};

	omega_fabric_snapshot(twins->fabric, NULL, &view);
	KUNIT_ASSERT_MEMEQ(test, &view.counters, &naive->counters, sizeof(view.counters));
	KUNIT_ASSERT_MEMEQ(test, view.circuits, naive->circuits, ports * sizeof(*view.circuits));
	KUNIT_ASSERT_MEMEQ(test, view.links, naive->links, geo->links * sizeof(*view.links));
	KUNIT_ASSERT_EQ(test, twins->owner.circuits, naive->counters.active);

	for (u32 stage = 0; stage < geo->stages; stage++) {
		const u32 end = (stage + 2) * ports;
		u64 blocked = 0, busy = 0;

		for (u32 link = stage ? end - ports : 0; link < end; link++) {
			blocked += naive->links[link].blocked;
			busy += link >= ports && naive->links[link].holder != OMEGA_NONE;
		}
		KUNIT_ASSERT_EQ(test, view.stages[stage].blocked, blocked);
		KUNIT_ASSERT_EQ(test, view.stages[stage].busy_links, busy);
	}
}

static void draw_requests(struct twins *twins, u32 most)
{
	const struct naive_wiring *wiring = &twins->naive.wiring;
	struct rnd_state *random = &twins->random;

	twins->count = 1 + random_below(random, most);
	for (u32 i = 0; i < twins->count; i++) {
		struct omega_request *request = &twins->requests[i];

		*request = (struct omega_request) { .src = random_below(random, wiring->ports) };
		request->dst = random_below(random, wiring->ports);
		if (i && !random_below(random, 3)) {
			request->src = request[-1].src;
			request->flags = OMEGA_REQUEST_BRANCH;
		} else if (!random_below(random, 4)) {
			request->path = random_below(random, wiring->paths);
			request->flags = OMEGA_REQUEST_PATH;
		}
	}
}

static void claim_set(struct twins *twins, u32 count)
{
	const struct omega_claim claim = {
		&twins->owner, NULL, twins->requests, twins->answers, count
	};

	omega_fabric_claim(twins->fabric, &claim, false);
}

static void claim_some(struct kunit *test, struct twins *twins)
{
	const struct omega_request *requests = twins->requests;
	struct omega_answer *answers = twins->answers;

	switch (random_below(&twins->random, 3)) {
	case 0:
		draw_requests(twins, 1);
		claim_set(twins, 1);
		naive_claim(&twins->naive, requests, 1, twins->expected);
		break;
	case 1:
		draw_requests(twins, MOST_ENTRIES);
		for (u32 done = 0; done < twins->count;)
			done += omega_fabric_claim_chunk(twins->fabric, &twins->owner,
							 requests + done, twins->count - done,
							 answers + done);
		naive_claim(&twins->naive, requests, twins->count, twins->expected);
		break;
	default:
		draw_requests(twins, 5);
		claim_set(twins, twins->count);
		naive_claim_set(&twins->naive, &twins->spare, requests, twins->count,
				twins->expected);
	}

	for (u32 i = 0; i < twins->count; i++) {
		if (answers[i].handle) {
			KUNIT_ASSERT_GT(test, answers[i].handle, twins->handles[requests[i].src]);
			twins->handles[requests[i].src] = answers[i].handle;
			answers[i].handle = 1;
		}
		KUNIT_ASSERT_MEMEQ(test, &answers[i], &twins->expected[i], sizeof(answers[i]));
	}
}

static void release_one(struct kunit *test, struct twins *twins, u32 src)
{
	const bool held = twins->naive.circuits[src].fanout;
	const u64 handle = twins->handles[src] ?: ~0ULL;
	u64 refusals;
	u32 done;
	int err;

	if (random_below(&twins->random, 2))
		err = omega_fabric_release(twins->fabric, &twins->owner, handle, &refusals);
	else
		err = omega_fabric_release_chunk(twins->fabric, &twins->owner, &handle, 1, &done);
	KUNIT_ASSERT_EQ(test, err, held ? 0 : -ENOENT);
	if (held)
		naive_release(&twins->naive, src);
}

static void wipe(struct kunit *test, struct twins *twins)
{
	struct omega_owner other = {};

	KUNIT_ASSERT_EQ(test, omega_fabric_wipe(twins->fabric, &other), !twins->owner.circuits);
	KUNIT_ASSERT_TRUE(test, omega_fabric_wipe(twins->fabric, &twins->owner));
	for (u32 src = 0; src < twins->naive.wiring.ports; src++)
		if (twins->naive.circuits[src].fanout)
			naive_release(&twins->naive, src);
}

/* Breaks something, or if three things are broken, mends one of those that are listed. */
static void change_fault(struct kunit *test, struct twins *twins)
{
	const struct naive_wiring *wiring = &twins->naive.wiring;
	const u32 stage = random_below(&twins->random, wiring->stages);
	struct omega_fault faults[3], fault = { .kind = 1 + random_below(&twins->random, 2) };
	const bool mend = omega_faults_list(twins->fabric, faults, 3) == 3;

	if (mend)
		fault = faults[random_below(&twins->random, 3)];
	else if (fault.kind == OMEGA_FAULT_LINK)
		fault.index = random_below(&twins->random, (wiring->stages + 1) * wiring->ports);
	else
		fault.index = stage * wiring->ports +
			      random_below(&twins->random, wiring->ports / wiring->size[stage]);

	KUNIT_ASSERT_LE(test, omega_faults_change(twins->fabric, &twins->fabric->lasting,
						  mend ? OMEGA_FAULTS_CLEAR : 0, &fault, 1),
			mend ? 2 : 3);
	naive_fault(&twins->naive, &fault, !mend);
}

static const struct omega_network networks[] = {
	{ 2, 2, 0 }, { 8, 2, 0 }, { 8, 2, 2 }, { 8, 4, 1 }, { 16, 4, 0 }, { 16, 16, 0 },
	{ 32, 2, 3 }, { 32, 4, 2 }, { 32, 8, 1 },
};

static void name_network(const struct omega_network *network, char *name)
{
	snprintf(name, KUNIT_PARAM_DESC_SIZE, "%u ports, radix %u, %u extra", network->ports,
		 network->radix, network->extra_stages);
}

KUNIT_ARRAY_PARAM(network, networks, name_network);

static void random_calls_match_the_naive_fabric(struct kunit *test)
{
	const struct omega_network *network = test->param_value;
	struct twins *twins = make_twins(test, network);
	const struct omega_counters *counters = &twins->naive.counters;

	for (u32 step = 0; step < 600; step++) {
		claim_some(test, twins);
		if (step > 300 && !random_below(&twins->random, 8))
			change_fault(test, twins);
		compare_state(test, twins);
		/* So many that an era comes round again. */
		for (u32 wipes = step % 50 ? 0 : 253 + step / 50 % 3; wipes; wipes--)
			wipe(test, twins);
		for (u32 i = 0; i < network->ports / 3 + 1; i++)
			release_one(test, twins, random_below(&twins->random, network->ports));
	}

	for (u32 src = 0; src < network->ports; src++)
		release_one(test, twins, src);
	compare_state(test, twins);
	KUNIT_EXPECT_EQ(test, counters->active, 0);
	KUNIT_EXPECT_TRUE(test, counters->granted && counters->blocked && counters->unreachable &&
			  counters->withdrawn);
}

/* Permutation number @rank, read as digits of falling radix that pick from what is left. */
static void unrank(u32 rank, struct omega_request *requests)
{
	u32 left[] = { 0, 1, 2, 3, 4, 5, 6, 7 };

	for (u32 src = 0, n = 8; n; src++, rank /= n--) {
		requests[src] = (struct omega_request) { .src = src, .dst = left[rank % n] };
		left[rank % n] = left[n - 1];
	}
}

/* Twelve switches of two states each make 2^12 settings, and each is another permutation. */
static void exactly_4096_permutations_of_8_pass(struct kunit *test)
{
	struct twins *twins = make_twins(test, &(struct omega_network) { .ports = 8, .radix = 2 });
	u32 passed = 0, done;

	for (u32 rank = 0; rank < 40320; rank++) {
		unrank(rank, twins->requests);
		claim_set(twins, 8);
		if (twins->answers[0].status != OMEGA_GRANTED)
			continue;
		passed++;
		for (u32 src = 0; src < 8; src++)
			twins->handles[src] = twins->answers[src].handle;
		KUNIT_ASSERT_EQ(test, omega_fabric_release_chunk(twins->fabric, &twins->owner,
								 twins->handles, 8, &done), 0);
	}
	KUNIT_EXPECT_EQ(test, passed, 4096);
	KUNIT_EXPECT_EQ(test, twins->owner.circuits, 0);
}

static struct kunit_case fabric_cases[] = {
	KUNIT_CASE_PARAM_ATTR(random_calls_match_the_naive_fabric, network_gen_params,
			      { .speed = KUNIT_SPEED_SLOW }),
	KUNIT_CASE_SLOW(exactly_4096_permutations_of_8_pass),
	{}
};

static struct kunit_suite fabric_suite = {
	.name = "omega_fabric",
	.test_cases = fabric_cases,
};

kunit_test_suite(fabric_suite);
