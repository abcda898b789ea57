// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Paced messages at the default 32 Mbit/s: how close one transfer comes to the
 * rate, and how transfers share links.
 *
 * Runs on: 6.12
 */
#include <sys/mman.h>

#include "bench.h"

#define LINK_MBPS	32
#define MOST		16

struct flow {
	uint32_t src;
	uint32_t dst;
};

static char buffer[OMEGA_MAX_MESSAGE];
/* Bytes that each sender has had accepted, in memory that all share. */
static _Atomic uint64_t *sent;

static void __attribute__((noreturn)) source(struct flow flow, uint32_t length, bool held,
					     _Atomic uint64_t *bytes)
{
	const struct omega_request request = { .src = flow.src, .dst = flow.dst };
	struct omega *session = omega_open(NULL, OMEGA_ENGINE_KERNEL);
	struct omega_answer answer = {};

	if (held)
		omega_connect(session, &request, 0, &answer);
	while (!(held ? omega_send(session, answer.handle, buffer, length, 0) :
			omega_deliver(session, &request, 1, buffer, length, 0)))
		*bytes += length;
	err(1, "send");
}

static bool in_child(pid_t *child)
{
	*child = bench_fork();
	return !*child;
}

/* Runs @flows side by side, and reports the slowest as a share of @fair Mbit/s. */
static void measure(const char *name, const struct flow *flows, int count, uint32_t length,
		    bool held, double fair, double target)
{
	double start, slowest = INFINITY;
	pid_t children[2 * MOST];
	int started = 0;

	for (int i = 0; i < count; i++) {
		struct omega *session = bench_session(omega_open(NULL, OMEGA_ENGINE_KERNEL));

		if (!omega_listen(session, flows[i].dst, 0) && in_child(&children[started++]))
			bench_sink(session);
		omega_close(session);
	}
	for (int i = 0; i < count; i++)
		if (in_child(&children[started++]))
			source(flows[i], length, held, &sent[i]);

	usleep(500000);
	start = bench_wall();
	for (int i = 0; i < count; i++)
		sent[i] = 0;
	sleep(count > 2 ? 10 : 3);
	for (int i = 0; i < count; i++)
		slowest = fmin(slowest, sent[i] * 8 / 1e6 / (bench_wall() - start));

	while (started--)
		bench_kill(children[started]);
	bench_row(name, slowest, "Mbit/s", fair, slowest / fair, target);
}

int main(void)
{
	static const struct flow sharing[] = { { 0, 3 }, { 4, 2 } };
	static const struct flow apart[] = { { 0, 0 }, { 7, 7 } };
	struct flow crowd[MOST];

	sent = mmap(NULL, MOST * sizeof(*sent), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		    -1, 0);
	for (int i = 0; i < MOST; i++)
		crowd[i] = (struct flow) { i % 8, 5 };

	measure("held circuit, 64 KiB messages", apart, 1, 65536, true, LINK_MBPS, 0.95);
	measure("held circuit, 256-byte messages", apart, 1, 256, true, LINK_MBPS, 0.95);
	measure("claim, send, release: alone", apart, 1, 65536, false, LINK_MBPS, 0.95);
	measure("claim, send, release: slower of two apart", apart, 2, 65536, false,
		LINK_MBPS, 0.95);
	measure("claim, send, release: slower of two on a link", sharing, 2, 65536, false,
		LINK_MBPS / 2.0, 0.95);
	measure("claim, send, release: slowest of 16 to a port", crowd, MOST, 65536, false,
		(double)LINK_MBPS / MOST, 0.9);
	return 0;
}
