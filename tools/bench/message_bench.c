// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Unpaced messages between two processes, in turn with an AF_UNIX SOCK_SEQPACKET
 * pair. Both are timed on two CPUs and on one, since the scheduler's choice
 * between those matters more than anything that either does.
 *
 * Runs on: 6.12
 */
#include <sched.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "bench.h"

#define TRIES	9

/* One end of a channel: a socket, or else a session with a circuit. */
struct end {
	int fd;
	struct omega *session;
	uint64_t circuit;
};

/* @burst messages of @length go one way, and one of 64 bytes comes back, @rounds times. */
struct exchange {
	uint32_t length;
	unsigned int burst;
	unsigned int rounds;
};

static char buffer[OMEGA_MAX_MESSAGE];

static void put(const struct end *end, uint32_t length)
{
	if (end->session ? omega_send(end->session, end->circuit, buffer, length, 0) :
			   write(end->fd, buffer, length) != length)
		err(1, "send");
}

static void get(const struct end *end, uint32_t length)
{
	bench_check(read(end->fd, buffer, sizeof(buffer)) == length, "read");
}

static struct end omega_end(uint32_t port, uint32_t other)
{
	struct omega *session = omega_open(NULL, OMEGA_ENGINE_KERNEL);
	struct omega_answer answer;

	if (!session || omega_listen(session, port, 0) ||
	    omega_connect(session, &(struct omega_request) { port, other, 0, 0 }, 0, &answer))
		err(1, "omega");
	return (struct end) { omega_fd(session), session, answer.handle };
}

static void pin(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(1, "CPU %d", cpu);
}

static double seconds_a_round(const struct end *ends, const struct exchange *exchange, int cpus)
{
	double start = 0;
	int status;

	pin(0);
	if (!bench_fork()) {
		pin(cpus - 1);
		for (unsigned int round = 0; round <= exchange->rounds; round++) {
			for (unsigned int i = 0; i < exchange->burst; i++)
				get(&ends[1], exchange->length);
			put(&ends[1], 64);
		}
		_exit(0);
	}

	/* The first round warms up. */
	for (unsigned int round = 0; round <= exchange->rounds; round++) {
		for (unsigned int i = 0; i < exchange->burst; i++)
			put(&ends[0], exchange->length);
		get(&ends[0], 64);
		if (!round)
			start = bench_wall();
	}
	start = bench_wall() - start;
	if (wait(&status) < 0 || status)
		errx(1, "the other end failed");
	return start / exchange->rounds;
}

static void race(struct end ends[2][2], const struct exchange *exchange, int cpus, double *best)
{
	best[0] = INFINITY;
	best[1] = INFINITY;
	for (int try = 0; try < 2 * TRIES; try++)
		best[try % 2] = fmin(best[try % 2], seconds_a_round(ends[try % 2], exchange, cpus));
}

int main(void)
{
	static const struct exchange bulk = { OMEGA_MAX_MESSAGE, 64, 4 }, echo = { 64, 1, 1000 };
	struct end ends[2][2] = { { omega_end(0, 5), omega_end(5, 0) } };
	FILE *rate = fopen("/sys/class/omega/omega/link_mbps", "w");
	const double megabytes = bulk.length * bulk.burst / 1e6;
	double best[2];
	char name[80];
	int pair[2];

	if (!rate || fputs("0", rate) < 0 || fclose(rate))
		err(1, "link_mbps");
	bench_check(!socketpair(AF_UNIX, SOCK_SEQPACKET, 0, pair), "socketpair");
	ends[1][0].fd = pair[0];
	ends[1][1].fd = pair[1];

	for (int cpus = 1; cpus <= 2; cpus++) {
		race(ends, &bulk, cpus, best);
		snprintf(name, sizeof(name), "64 KiB messages, %d CPU, against AF_UNIX", cpus);
		bench_row(name, megabytes / best[0], "MB/s", megabytes / best[1], best[1] / best[0],
			  1);
		race(ends, &echo, cpus, best);
		snprintf(name, sizeof(name), "64-byte round trip, %d CPU, against AF_UNIX", cpus);
		bench_row(name, best[0] * 1e6, "us", best[1] * 1e6, best[1] / best[0], 1);
	}
	return 0;
}
