// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Runs the points of a sweep on several threads, and hands them back in order. */
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "fabric/session.h"
#include "pool.h"
#include "system.h"

#define BAR_WIDTH 30
/* Points that each job may run ahead of the output, which bounds the results held. */
#define LEAD 256
#define LEAD_WITH_TABLES 4

/* @run may be read once @ready is set. */
struct slot {
	struct run *run;
	atomic_bool ready;
};

/**
 * struct pool - a sweep in progress
 * @grid: the options
 * @points: those of its points to run
 * @count: how many they are
 * @finished: hands one back
 * @slots: one for each point
 * @started: points that workers have taken
 * @done: points that they have finished
 * @room: counts the points that may yet be started before more are handed back
 * @handed: points handed back; the caller's thread alone uses it
 */
struct pool {
	const struct grid *grid;
	const uint32_t *points;
	uint32_t count;
	void (*finished)(uint32_t index, const struct run *run);
	struct slot *slots;
	atomic_uint started;
	atomic_uint done;
	sem_t room;
	uint32_t handed;
};

struct worker {
	struct pool *pool;
	struct omega *session;
	pthread_t thread;
};

/* Posted for each point that finishes, and for a signal. */
static sem_t news;
static atomic_int stop_signal;

static void on_signal(int number)
{
	stop_signal = number;
	sem_post(&news);
}

static void *worker_main(void *argument)
{
	struct worker *worker = argument;
	struct pool *pool = worker->pool;

	for (;;) {
		struct run *run;
		uint32_t index;

		TEMP_FAILURE_RETRY(sem_wait(&pool->room));
		index = pool->started++;
		if (index >= pool->count)
			return NULL;
		run = run_new(pool->grid, pool->points[index]);
		run_execute(run, worker->session);
		pool->slots[index].run = run;
		pool->slots[index].ready = true;
		pool->done++;
		sem_post(&news);
	}
}

/* Workers block all signals, so that none cuts a run short. */
static struct worker *workers_start(struct pool *pool, uint32_t jobs)
{
	struct worker *workers = xcalloc(jobs, sizeof(*workers));

	for (uint32_t i = 0; i < jobs; i++)
		workers[i] = (struct worker) {
			.pool = pool,
			.session = session_open(NULL, pool->grid->engine),
		};
	for (uint32_t i = 0; i < jobs; i++)
		if (!start_deaf_thread(&workers[i].thread, worker_main, &workers[i]))
			die_errno("cannot start job %u; ask for fewer with --jobs", i + 1);
	return workers;
}

static void progress_show(const struct pool *pool, time_t seconds)
{
	const uint32_t done = pool->done, count = pool->count;
	char bar[BAR_WIDTH + 1] = "";

	for (uint32_t i = 0; i < BAR_WIDTH; i++)
		bar[i] = i < done * BAR_WIDTH / count ? '#' : '-';
	fprintf(stderr, "\r[%s] %u/%u points, %lld s", bar, done, count, (long long)seconds);
	if (done && seconds)
		fprintf(stderr, ", about %lld s left", (long long)seconds * (count - done) / done);
	fputs("\033[K", stderr);
}

static void hand_back(struct pool *pool, uint32_t index)
{
	struct run *run = pool->slots[index].run;

	run_require(run);
	pool->finished(index, run);
	run_free(run);
	pool->handed++;
}

/* Ending the process ends the runs in progress, in the kernel too. */
static __noreturn void stop(struct pool *pool)
{
	for (uint32_t index = pool->handed; index < pool->count; index++)
		if (pool->slots[index].ready)
			hand_back(pool, index);
	note("stopped after %u of %u points", pool->handed, pool->count);
	raise(stop_signal);
	_exit(STATUS_ERROR);
}

void pool_run(const struct grid *grid, const uint32_t *points, uint32_t count, uint32_t jobs,
	      void (*finished)(uint32_t index, const struct run *run))
{
	/* A second signal is not caught, in case the first finds the output blocked. */
	const struct sigaction action = {
		.sa_handler = on_signal, .sa_flags = SA_RESTART | SA_RESETHAND,
	};
	struct pool pool = { grid, points, count, finished,
			     .slots = xcalloc(count, sizeof(*pool.slots)) };
	const bool progress = isatty(STDERR_FILENO);
	const time_t start = time(NULL);
	struct worker *workers;

	sem_init(&news, 0, 0);
	sem_init(&pool.room, 0, jobs * (grid->details ? LEAD_WITH_TABLES : LEAD));
	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	workers = workers_start(&pool, jobs);

	while (pool.handed < count) {
		if (progress)
			progress_show(&pool, time(NULL) - start);
		sem_timedwait(&news, &(struct timespec){ .tv_sec = time(NULL) + 2 });
		if (progress)
			fputs("\r\033[K", stderr);
		while (!stop_signal && pool.handed < count && pool.slots[pool.handed].ready) {
			hand_back(&pool, pool.handed);
			sem_post(&pool.room);
		}
		if (stop_signal)
			stop(&pool);
	}

	signal(SIGINT, SIG_DFL);
	signal(SIGTERM, SIG_DFL);
	for (uint32_t i = 0; i < jobs; i++) {
		pthread_join(workers[i].thread, NULL);
		omega_close(workers[i].session);
	}
	free(workers);
	free(pool.slots);
}
