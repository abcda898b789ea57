// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * What waiting costs those who do not wait, how long a turn takes to come, and
 * an event loop beside blocking calls. Each case has a fabric of its own.
 *
 * Runs on: 6.12
 */
#include <fcntl.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/resource.h>

#include "all_to_all.h"
#include "bench.h"

#define CROWD		500
#define PROBES		2000
#define HOLD_MS		10
#define MESSAGE_MS	(OMEGA_MAX_MESSAGE * 8 / 32e3)

#define REQUEST(from, to) (&(struct omega_request) { .src = (from), .dst = (to) })

static char buffer[OMEGA_MAX_MESSAGE];

static struct omega *create(uint32_t ports, uint32_t mbps)
{
	return bench_session(omega_create(NULL, &(struct omega_network) { ports, 2, 0, 0 }, mbps));
}

static struct omega *join(const struct omega *fabric)
{
	return bench_session(omega_join(omega_name(fabric)));
}

static struct omega *listen_at(const struct omega *fabric, uint32_t port)
{
	struct omega *session = join(fabric);

	bench_check(!omega_listen(session, port, 0), "listen");
	return session;
}

static uint64_t claim(struct omega *session, uint32_t src, uint32_t dst)
{
	struct omega_answer answer;

	if (omega_connect(session, REQUEST(src, dst), OMEGA_FOREVER, &answer) || !answer.handle)
		err(1, "connect");
	return answer.handle;
}

/* Returns a process that has done @prepare, and does nothing more unless its threads do. */
static pid_t background(void (*prepare)(struct omega *fabric, uint32_t count),
			struct omega *fabric, uint32_t count)
{
	int ready[2];
	pid_t child;

	bench_check(!pipe(ready), "pipe");
	child = bench_fork();
	if (!child) {
		prepare(fabric, count);
		if (write(ready[1], "", 1) == 1)
			pause();
		_exit(1);
	}
	close(ready[1]);
	if (read(ready[0], buffer, 1) != 1)
		errx(1, "a child failed");
	close(ready[0]);
	return child;
}

static void start_thread(void *(*run)(void *argument), void *argument)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, run, argument))
		errx(1, "cannot start a thread");
}

static void await_waits(struct omega *fabric, uint32_t count)
{
	struct omega_users users = { .size = sizeof(users) };

	while (!omega_call(fabric, OMEGA_IOC_USERS, &users) && users.waited < count)
		usleep(10000);
}

/* Bystanders. The circuit 0:0 shares no link with anything that these want. */

static void *wait_for_last_port(void *fabric)
{
	static _Atomic uint32_t next_src = 2;

	claim(join(fabric), next_src++, 1023);
	errx(1, "a waiter was let through");
}

static void add_waiters(struct omega *fabric, uint32_t count)
{
	claim(join(fabric), 1, 1023);
	for (uint32_t i = 0; i < count; i++)
		start_thread(wait_for_last_port, fabric);
	await_waits(fabric, count);
}

static void *wait_for_nearly_all(void *fabric)
{
	static struct omega_request set[OMEGA_MAX_PORTS];
	static struct omega_answer answers[OMEGA_MAX_PORTS];

	for (uint32_t port = 0; port < OMEGA_MAX_PORTS; port++)
		set[port] = *REQUEST(port, port);
	omega_connect_set(join(fabric), set + 2, OMEGA_MAX_PORTS - 2, OMEGA_FOREVER, answers);
	err(1, "the set was answered");
}

static void add_set(struct omega *fabric, uint32_t count)
{
	claim(join(fabric), 1, OMEGA_MAX_PORTS - 1);
	start_thread(wait_for_nearly_all, fabric);
	await_waits(fabric, count);
}

static void add_listeners(struct omega *fabric, uint32_t count)
{
	const int epoll = epoll_create1(0);
	struct epoll_event event = { .events = EPOLLIN };

	for (uint32_t port = 1; port <= count; port++)
		if (epoll_ctl(epoll, EPOLL_CTL_ADD, omega_fd(listen_at(fabric, port)), &event))
			err(1, "epoll_ctl");
}

static void probe(void *session)
{
	for (int i = 0; i < PROBES; i++)
		omega_release(session, claim(session, 0, 0));
}

static void measure_bystander(const char *name, uint32_t ports,
			      void (*crowd)(struct omega *fabric, uint32_t count), uint32_t count)
{
	struct omega *fabrics[] = { create(ports, 0), create(ports, 0) };
	const pid_t child = background(crowd, fabrics[0], count);
	double best[] = { INFINITY, INFINITY };

	for (int try = 0; try < 80; try++)
		best[try % 2] = fmin(best[try % 2],
				     bench_best(bench_wall, 1, probe, fabrics[try % 2]));
	bench_row(name, best[0] / PROBES * 1e6, "us", best[1] / PROBES * 1e6, best[1] / best[0],
		  1 / 1.2);
	bench_kill(child);
	omega_close(fabrics[0]);
	omega_close(fabrics[1]);
}

static double exit_us_a_listener(struct omega *fabric, uint32_t count)
{
	const pid_t child = background(add_listeners, fabric, count);
	const double start = bench_wall();

	bench_kill(child);
	return (bench_wall() - start) / count * 1e6;
}

/* Were it quadratic, the ratio would be an eighth. */
static void measure_exit(void)
{
	struct omega *fabric = create(8192, 0);
	double many = INFINITY, few = INFINITY;

	for (int try = 0; try < 3; try++) {
		many = fmin(many, exit_us_a_listener(fabric, 8000));
		few = fmin(few, exit_us_a_listener(fabric, 1000));
	}
	bench_row("exit, for each of 8,000 polled listeners, against 1,000", many, "us", few,
		  few / many, 0.5);
	omega_close(fabric);
}

/* Turns */

static void *hold_again_and_again(void *fabric)
{
	static _Atomic uint32_t next_port;
	struct omega *session = join(fabric);
	const uint32_t port = next_port++;

	for (;;) {
		const uint64_t handle = claim(session, port, port);

		usleep(HOLD_MS * 1000);
		omega_release(session, handle);
	}
	return NULL;
}

static void add_holders(struct omega *fabric, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		start_thread(hold_again_and_again, fabric);
		usleep(HOLD_MS * 1000 / count);
	}
}

static void measure_set(void)
{
	const struct omega_request set[] = { *REQUEST(0, 0), *REQUEST(1, 1) };
	struct omega *fabric = create(8, 0);
	const pid_t child = background(add_holders, fabric, 2);
	struct omega_answer answers[2];
	double longest = 0;

	for (int try = 0; try < 30; try++) {
		const double start = bench_wall();

		bench_check(!omega_connect_set(fabric, set, 2, OMEGA_FOREVER, answers), "set");
		longest = fmax(longest, (bench_wall() - start) * 1e3);
		omega_release_all(fabric);
		usleep(HOLD_MS * 1000 + try * 1000);
	}
	bench_row("longest wait of a set of two, against one hold", longest, "ms", HOLD_MS,
		  HOLD_MS / longest, 1 / 3.0);
	bench_kill(child);
	omega_close(fabric);
}

static void deliver(struct omega *session, uint32_t src)
{
	if (omega_deliver(session, REQUEST(src, 5), 1, buffer, sizeof(buffer), 0))
		err(1, "deliver");
}

static void *flood(void *session)
{
	for (;;)
		deliver(session, 1);
	return NULL;
}

static void add_transfer(struct omega *fabric, uint32_t senders)
{
	start_thread(bench_sink, listen_at(fabric, 5));
	while (senders--)
		start_thread(flood, join(fabric));
}

static void measure_two_senders(void)
{
	struct omega *fabric = create(8, 32);
	const pid_t child = background(add_transfer, fabric, 1);
	double longest = 0;

	for (int try = 0; try < 60; try++) {
		const double start = bench_wall();

		deliver(fabric, 0);
		longest = fmax(longest, (bench_wall() - start) * 1e3 - MESSAGE_MS);
	}
	/* Below a half, it has waited for the time of two messages. */
	bench_row("longest wait of two senders to a port, against a message", longest, "ms",
		  MESSAGE_MS, MESSAGE_MS / longest, 0.5);
	bench_kill(child);
	omega_close(fabric);
}

/* Event loops */

static void send_one(void *session)
{
	const uint64_t handle = claim(session, 0, 5);

	if (omega_send(session, handle, buffer, sizeof(buffer), 0) ||
	    omega_release(session, handle))
		err(1, "send");
}

static void measure_nonblocking_send(void)
{
	struct omega *fabric = create(8, 1), *listener = listen_at(fabric, 5);
	const double on_links_ms = MESSAGE_MS * 32;
	double best_ms = INFINITY;

	fcntl(omega_fd(fabric), F_SETFL, O_NONBLOCK);
	for (int try = 0; try < 3; try++) {
		best_ms = fmin(best_ms, bench_best(bench_wall, 1, send_one, fabric) * 1e3);
		bench_check(read(omega_fd(listener), buffer, sizeof(buffer)) >= 0, "read");
	}
	bench_row("non-blocking send of 64 KiB at 1 Mbit/s, against its time on the links", best_ms,
		  "ms", on_links_ms, on_links_ms / best_ms, 100);
	omega_close(listener);
	omega_close(fabric);
}

static void measure_all_to_all(const char *order, bool same_order)
{
	struct all_to_all job = {
		.mbps = 32, .length = 16384, .rounds = 4, .same_order = same_order,
	};
	double best[] = { INFINITY, INFINITY }, calls = 0;
	char name[96];

	for (int try = 0; try < 10; try++) {
		const double start = bench_wall();

		job.event_loop = try % 2;
		calls = fmax(calls, all_to_all(&job));
		best[job.event_loop] = fmin(best[job.event_loop], bench_wall() - start);
	}
	snprintf(name, sizeof(name), "epoll all-to-all of 16, %s, against blocking calls", order);
	bench_row(name, best[1] * 1e3, "ms", best[0] * 1e3, best[0] / best[1], 0.95);
	snprintf(name, sizeof(name), "epoll all-to-all of 16, %s, for each message", order);
	bench_row(name, calls, "calls", 10, 10 / calls, 1);
}

int main(void)
{
	bench_check(!setrlimit(RLIMIT_NOFILE, &(struct rlimit) { 16384, 16384 }), "setrlimit");

	measure_bystander("connect and release beside 500 waiters", 1024, add_waiters, CROWD);
	measure_bystander("connect and release beside a waiting set of 65,534", OMEGA_MAX_PORTS,
			  add_set, 1);
	measure_bystander("connect and release beside 500 epoll listeners", 1024, add_listeners,
			  CROWD);
	measure_exit();
	measure_set();
	measure_two_senders();
	measure_nonblocking_send();
	measure_all_to_all("staggered", false);
	measure_all_to_all("in one order", true);
	return 0;
}
