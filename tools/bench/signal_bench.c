// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * How long the longest calls on a fabric take to answer a signal, at worst, over
 * signals sent at times from the start of the call to its end.
 *
 * Runs on: uml
 */
#include <signal.h>
#include <sys/time.h>

#include "bench.h"

#define LIMIT_MS	100
#define PORTS		OMEGA_MAX_PORTS

static const struct omega_network largest = { PORTS, 2, 8, 0 };
static struct omega *session;
static struct omega_request requests[OMEGA_MAX_BATCH];
static struct omega_answer answers[OMEGA_MAX_BATCH];
static struct omega_link_state links[(OMEGA_MAX_STAGES + 1) * PORTS];

static int make_fabric(void)
{
	struct omega *other = omega_open(&largest, OMEGA_ENGINE_KERNEL);

	omega_close(other);
	return other ? 0 : -1;
}

static int batch(void)
{
	struct omega_connect_batch arg = {
		.size = sizeof(arg),
		.count = OMEGA_MAX_BATCH,
		.requests = (uintptr_t)requests,
		.answers = (uintptr_t)answers,
	};

	return omega_call(session, OMEGA_IOC_CONNECT_BATCH, &arg);
}

static int set_and_release(void)
{
	return omega_connect_set(session, requests, PORTS, 0, answers) ?:
	       omega_release_all(session);
}

static int snapshot(void)
{
	return omega_snapshot(session, NULL, NULL, NULL, links);
}

static void ignore(int)
{
}

static void measure(const char *what, int (*call)(void))
{
	double worst = 0, late = 1;
	char name[80];

	/* The first touch of a guest's page is a fault in the host, which a real kernel has not. */
	if (call() || omega_release_all(session))
		err(1, "%s", what);
	for (long us = 500; late > 0 && us < 1000000; us += us / 2) {
		/* It repeats, in case the first signal comes before the call has begun. */
		const struct itimerval timer = { { 0, us }, { 0, us } };
		const double start = bench_wall();

		setitimer(ITIMER_REAL, &timer, NULL);
		if (call() && errno != EINTR)
			err(1, "%s", what);
		late = (bench_wall() - start) * 1e3 - us / 1e3;
		worst = fmax(worst, late);
		setitimer(ITIMER_REAL, &(struct itimerval) {}, NULL);
		omega_release_all(session);
	}
	snprintf(name, sizeof(name), "answer to a signal: %s", what);
	bench_row(name, worst, "ms", LIMIT_MS, LIMIT_MS / worst, 1);
}

int main(void)
{
	session = omega_open(&largest, OMEGA_ENGINE_KERNEL);
	bench_check(session, "open");
	sigaction(SIGALRM, &(struct sigaction) { .sa_handler = ignore }, NULL);

	/* Every switch straight, which is granted whole; then anything. */
	for (uint32_t i = 0; i < OMEGA_MAX_BATCH; i++)
		requests[i] = i < PORTS ?
			      (struct omega_request) { i, 0, 0, OMEGA_REQUEST_XOR } :
			      (struct omega_request) { random() % PORTS, random() % PORTS, 0, 0 };
	memset(answers, 1, sizeof(answers));
	memset(links, 1, sizeof(links));

	measure("making the largest fabric", make_fabric);
	measure("the largest batch", batch);
	measure("the largest set and its release", set_and_release);
	measure("the largest snapshot", snapshot);
	return 0;
}
