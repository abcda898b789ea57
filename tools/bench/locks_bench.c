// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The longest that the largest calls hold a stage lock, and keep the gate closed.
 * The embedded engine has a mutex in place of each, and with one thread,
 * the functions here need only time those.
 */
#include <pthread.h>

#include "bench.h"

#define TRIES		3
#define LIMIT_MS	1

struct hold {
	unsigned int depth;
	double since;
	double longest;
};

static struct hold stages, gate;
static const pthread_mutex_t *gate_mutex;

/* The time for which another process has the CPU is no part of a hold. */
#define CLOCK	CLOCK_THREAD_CPUTIME_ID

int pthread_mutex_lock(pthread_mutex_t *mutex)
{
	struct hold *hold;

	gate_mutex = gate_mutex ?: mutex;
	hold = mutex == gate_mutex ? &gate : &stages;
	if (!hold->depth++)
		hold->since = bench_clock(CLOCK);
	return 0;
}

int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
	struct hold *hold = mutex == gate_mutex ? &gate : &stages;

	if (!--hold->depth)
		hold->longest = fmax(hold->longest, bench_clock(CLOCK) - hold->since);
	return 0;
}

static void check(int result)
{
	bench_check(result >= 0, "omega");
}

static void largest_calls(struct omega *session, uint32_t ports)
{
	static struct omega_link_state links[(OMEGA_MAX_STAGES + 1) * OMEGA_MAX_PORTS];
	static struct omega_request requests[OMEGA_MAX_PORTS];
	static struct omega_answer answers[OMEGA_MAX_PORTS];
	static struct omega_fault faults[OMEGA_MAX_FAULTS];
	const uint32_t far = 19 * ports;
	uint32_t count = 0;

	/* Every switch straight, which is granted whole, and a broadcast. */
	for (uint32_t i = 0; i < ports; i++)
		requests[i] = (struct omega_request) { i, 0, 0, OMEGA_REQUEST_XOR };
	check(omega_connect_set(session, requests, ports, 0, answers));
	check(omega_snapshot(session, NULL, NULL, NULL, links));
	for (uint32_t i = 0; i < ports; i++)
		check(omega_release(session, answers[i].handle));
	for (uint32_t i = 0; i < ports; i++)
		requests[i] = (struct omega_request) { 0, i, 0, OMEGA_REQUEST_BRANCH };
	requests[0].flags = OMEGA_REQUEST_PATH;
	check(omega_connect_batch(session, requests, ports, answers));
	check(omega_release(session, answers[0].handle));

	/* Broken links near the end make a request try many paths in full. */
	for (; count < ports / 2; count++)
		faults[count] = (struct omega_fault) { OMEGA_FAULT_LINK, far + random() % ports };
	check(omega_set_faults(session, 0, faults, count));
	free(omega_get_faults(session, &count));
	for (uint32_t i = 0; i < ports; i++)
		requests[i] = (struct omega_request) { i, random() % ports, 0, 0 };
	check(omega_connect_batch(session, requests, ports, answers));
	check(omega_set_faults(session, OMEGA_FAULTS_REPLACE, NULL, 0));
	check(omega_release_all(session));
}

static void measure(uint32_t ports)
{
	struct omega *session = omega_open(&(struct omega_network) { ports, 2, 8, 0 },
					   OMEGA_ENGINE_EMBEDDED);
	double held = INFINITY, closed = INFINITY;
	char name[80];

	/* A snapshot begins by closing the gate. */
	gate_mutex = NULL;
	check(session ? omega_snapshot(session, NULL, NULL, NULL, NULL) : -1);
	for (int try = 0; try < TRIES; try++) {
		stages.longest = 0;
		gate.longest = 0;
		largest_calls(session, ports);
		held = fmin(held, 1e3 * stages.longest);
		closed = fmin(closed, 1e3 * gate.longest);
	}
	omega_close(session);

	snprintf(name, sizeof(name), "longest hold of a stage lock, %u ports", ports);
	bench_row(name, held, "ms", LIMIT_MS, LIMIT_MS / held, 1);
	snprintf(name, sizeof(name), "longest closing of the gate, %u ports", ports);
	bench_row(name, closed, "ms", BENCH_NONE, BENCH_NONE, BENCH_NONE);
}

int main(void)
{
	measure(4096);
	measure(OMEGA_MAX_PORTS);
	return 0;
}
