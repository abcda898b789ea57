// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <pthread.h>
#include <stdatomic.h>

#include "hammer.h"
#include "raw.h"

#define THREADS		3
#define ENTRIES		6
/* Few enough ports to meet each other, however large the network is. */
#define CROWD		12

/* In memory that all processes share. */
struct arena {
	atomic_uint answers[OMEGA_WITHDRAWN + 1];
	atomic_uint workers;
	atomic_uint holder[];	/* for each link: 0, or 1 + who was told that it is theirs */
};

struct game {
	struct omega *session;
	const struct omega_wiring *wiring;
	struct arena *arena;
	unsigned int rounds;
};

static uint32_t crowded_port(const struct omega_wiring *wiring)
{
	const uint32_t n = test_random_below(CROWD), ports = wiring->network.ports;

	return (n / 3 * (ports / 4) + n % 3) % ports;
}

/* Moves the links of all granted entries from nobody to their circuit, or back. */
static void mark(const struct game *game, const struct omega_request *requests,
		 const struct omega_answer *answers, uint32_t count, uint32_t worker, bool held)
{
	struct omega_path way;
	uint32_t name = 0;

	for (uint32_t i = 0; i < count; i++) {
		if (answers[i].status != OMEGA_GRANTED)
			continue;
		if (answers[i].handle)
			name = 1 + worker * ENTRIES + i;
		omega_wiring_follow(game->wiring, requests[i].src, answers[i].path, answers[i].dst,
				    &way);
		for (uint32_t level = 0; level <= game->wiring->stages; level++) {
			const uint32_t link = level ? way.hops[level - 1].link : requests[i].src;
			const uint32_t was = atomic_exchange(&game->arena->holder[link],
							     held ? name : 0);

			/* The branches of a multicast come by the same links again. */
			if (was && was != name)
				FAIL("link %u was granted twice", link);
		}
	}
}

static void claim_and_release(const struct game *game, uint32_t worker)
{
	const uint32_t how = test_random_below(4), count = how < 2 ? 1 : 2 + test_random_below(5);
	const uint64_t timeout_ns = test_random_below(8) ? 0 : 200000;
	struct omega_request requests[ENTRIES];
	struct omega_answer answers[ENTRIES];
	uint64_t handles[ENTRIES];

	for (uint32_t i = 0; i < count; i++)
		requests[i] = i && !test_random_below(3) ?
			      BRANCH(requests[i - 1].src, crowded_port(game->wiring)) :
			      REQUEST(crowded_port(game->wiring), crowded_port(game->wiring));
	if (count == 1)
		CHECK_EQ(omega_connect(game->session, requests, timeout_ns, answers), 0);
	else if (how == 2)
		CHECK_EQ(omega_connect_batch(game->session, requests, count, answers), 0);
	else
		CHECK_EQ(omega_connect_set(game->session, requests, count, timeout_ns, answers), 0);

	mark(game, requests, answers, count, worker, true);
	for (uint32_t i = 0; i < count; i++) {
		handles[i] = answers[i].handle;
		if (requests[i].flags != OMEGA_REQUEST_BRANCH)
			game->arena->answers[answers[i].status]++;
	}
	mark(game, requests, answers, count, worker, false);

	if (test_random_below(2)) {
		CHECK_EQ(omega_call(game->session, OMEGA_IOC_RELEASE_BATCH,
				    ARG(release_batch, .count = count,
					.handles = (uintptr_t)handles)), 0);
		return;
	}
	for (uint32_t i = 0; i < count; i++)
		if (handles[i])
			CHECK_EQ(omega_release(game->session, handles[i]), 0);
}

static void move_fault(const struct game *game)
{
	struct omega_path way;
	struct omega_fault fault = { .kind = OMEGA_FAULT_LINK };

	omega_wiring_follow(game->wiring, crowded_port(game->wiring), 0, crowded_port(game->wiring),
			    &way);
	fault.index = way.hops[test_random_below(game->wiring->stages)].link;
	CHECK_EQ(omega_set_faults(game->session, OMEGA_FAULTS_REPLACE, &fault, 1), 0);
}

/* Each circuit of a true instant has one source line, and some links at every level. */
static void check_instant(const struct game *game, bool with_links)
{
	const uint32_t ports = game->wiring->network.ports;
	struct omega_link_state *links = with_links ? calloc(game->wiring->links, sizeof(*links)) :
						      NULL;
	struct omega_stage_state stages[OMEGA_MAX_STAGES];
	struct omega_counters counters;
	uint64_t blocked = 0;

	CHECK_EQ(omega_snapshot(game->session, &counters, stages, NULL, links), 0);
	for (uint32_t stage = 0; stage < game->wiring->stages; stage++)
		blocked += stages[stage].blocked;
	CHECK_EQ(blocked, counters.blocked);

	for (uint32_t level = 0; links && level <= game->wiring->stages; level++) {
		uint32_t busy = 0;

		for (uint32_t link = level * ports; link < (level + 1) * ports; link++) {
			if (links[link].holder != OMEGA_NONE) {
				CHECK_EQ(links[links[link].holder].holder, links[link].holder);
				busy++;
			}
		}
		CHECK_EQ(busy, level ? stages[level - 1].busy_links : counters.active);
	}
	free(links);
}

static void *work(void *argument)
{
	const struct game *game = argument;
	const uint32_t worker = game->arena->workers++;

	test_seed(worker);
	for (unsigned int round = 1; round <= game->rounds; round++) {
		claim_and_release(game, worker);
		if (round % 64 == 0)
			move_fault(game);
		if (round % 16 == 0)
			check_instant(game, game->wiring->links < 1000);
	}
	return NULL;
}

static void run_threads(struct game *game)
{
	pthread_t threads[THREADS];

	CHECK(game->session);
	for (int i = 0; i < THREADS; i++)
		CHECK_EQ(pthread_create(&threads[i], NULL, work, game), 0);
	for (int i = 0; i < THREADS; i++)
		CHECK_EQ(pthread_join(threads[i], NULL), 0);
}

void hammer(struct omega *session, unsigned int processes, unsigned int rounds)
{
	struct game game = { .session = session, .rounds = rounds };
	struct omega_counters before, after;
	struct omega_info info;
	pid_t children[processes];

	CHECK(session);
	CHECK_EQ(omega_info(session, &info), 0);
	CHECK_EQ(omega_snapshot(session, &before, NULL, NULL, NULL), 0);
	game.wiring = omega_wiring_new(&info.network);
	game.arena = shared_memory(sizeof(*game.arena) + game.wiring->links * sizeof(atomic_uint));

	for (unsigned int i = 1; i < processes; i++) {
		children[i] = spawn();
		if (!children[i]) {
			game.session = omega_open(NULL, OMEGA_ENGINE_KERNEL);
			run_threads(&game);
			_exit(0);
		}
	}
	run_threads(&game);
	for (unsigned int i = 1; i < processes; i++)
		reap(children[i]);

	CHECK_EQ(omega_set_faults(session, OMEGA_FAULTS_REPLACE, NULL, 0), 0);
	check_instant(&game, true);
	CHECK_EQ(omega_snapshot(session, &after, NULL, NULL, NULL), 0);
	CHECK_EQ(after.active, 0);
	CHECK_EQ(after.granted - before.granted, game.arena->answers[OMEGA_GRANTED]);
	CHECK_EQ(after.blocked - before.blocked, game.arena->answers[OMEGA_BLOCKED]);
	CHECK_EQ(after.unreachable - before.unreachable, game.arena->answers[OMEGA_UNREACHABLE]);
	CHECK_EQ(after.withdrawn - before.withdrawn, game.arena->answers[OMEGA_WITHDRAWN]);
	for (int status = OMEGA_GRANTED; status <= OMEGA_WITHDRAWN; status++)
		CHECK(game.arena->answers[status]);
	omega_wiring_free(game.wiring);
}
