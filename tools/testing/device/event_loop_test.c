// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * What an event loop needs. epoll looks again only at a file that has woken it,
 * so an event that it gives shows the wake-up as well as the state.
 */
#include <sys/epoll.h>

#include "all_to_all.h"
#include "job.h"

/* Of the largest message at 1 Mbit/s. */
#define SLOW_SECONDS	(OMEGA_MAX_MESSAGE * 8 / 1e6)

static char data[OMEGA_MAX_MESSAGE];

static struct omega *nonblocking(struct omega *session)
{
	CHECK_EQ(fcntl(omega_fd(session), F_SETFL, O_NONBLOCK), 0);
	return session;
}

static uint32_t events_within(int epoll, int milliseconds)
{
	struct epoll_event event = {};

	CHECK(epoll_wait(epoll, &event, 1, milliseconds) >= 0);
	return event.events;
}

/* An epoll that waits for @events, none of which is there yet. */
static int watch(struct omega *session, uint32_t events)
{
	const int epoll = epoll_create1(0);

	CHECK_EQ(epoll_ctl(epoll, EPOLL_CTL_ADD, omega_fd(session),
			   &(struct epoll_event) { .events = events }), 0);
	CHECK_EQ(events_within(epoll, 0), 0);
	return epoll;
}

static int put(struct omega *session, uint64_t handle)
{
	return omega_send(session, handle, data, sizeof(data), 0);
}

/* Returns a circuit whose listener's queue is full. */
static uint64_t stall(struct omega *session, uint32_t src, uint32_t dst)
{
	const uint64_t handle = hold(omega_fd(session), src, dst);

	for (int count = 0; !put(session, handle); count++)
		CHECK(count < 100);
	CHECK_EQ(errno, EAGAIN);
	return handle;
}

/* Returns the answer's status, or -1. */
static int ask_polled(struct omega *session, struct omega_request request)
{
	struct omega_connect *connect = ARG(connect, .flags = OMEGA_CONNECT_POLL,
					    .request = request);

	return omega_call(session, OMEGA_IOC_CONNECT, connect) ?: (int)connect->answer.status;
}

TEST(poll_wakes_when_either_of_two_full_circuits_drains)
{
	for (int drains = 0; drains < 2; drains++) {
		struct omega *sender = nonblocking(job_start(8, 0));
		struct omega *listeners[] = { job_listener(0), job_listener(7) };
		const uint64_t handles[] = { stall(sender, 0, 0), stall(sender, 7, 7) };
		const int epoll = watch(sender, EPOLLOUT);

		job_take(listeners[drains]);
		CHECK_EQ(events_within(epoll, 0), EPOLLOUT);
		CHECK_ERRNO(put(sender, handles[!drains]), EAGAIN);
		CHECK_EQ(put(sender, handles[drains]), 0);

		/* Nor does it spin, once both are full again. */
		CHECK_ERRNO(put(sender, handles[drains]), EAGAIN);
		CHECK_EQ(events_within(epoll, 0), 0);
	}
}

TEST(poll_wakes_when_a_stalled_circuit_is_cut_or_loses_its_listener)
{
	struct omega *sender = nonblocking(job_start(8, 0)), *listener = job_listener(7);
	uint64_t handle;
	int epoll;

	job_listener(2);
	handle = stall(sender, 1, 2);
	epoll = watch(sender, EPOLLOUT);
	set_link(omega_fd(listener), LINK('B', 3, 1), true);
	CHECK_EQ(events_within(epoll, 0), EPOLLOUT);
	CHECK_ERRNO(put(sender, handle), ENOLINK);
	CHECK_EQ(omega_release(sender, handle), 0);

	handle = stall(sender, 7, 7);
	epoll = watch(sender, EPOLLOUT);
	omega_close(listener);
	CHECK_EQ(events_within(epoll, 0), EPOLLOUT);
	CHECK_ERRNO(put(sender, handle), ECONNREFUSED);
}

TEST(poll_shows_a_cut_circuit_until_it_is_released)
{
	struct omega *breaker = job_start(8, 0), *holder = job_session();
	const uint64_t handle = hold(omega_fd(holder), 1, 2);
	const int epoll = watch(holder, EPOLLPRI);

	set_link(omega_fd(breaker), LINK('C', 4, 1), true);
	CHECK_EQ(events_within(epoll, 0), 0);
	set_link(omega_fd(breaker), LINK('B', 3, 1), true);
	set_link(omega_fd(breaker), LINK('B', 3, 1), false);
	CHECK_EQ(events_within(epoll, 0), EPOLLPRI);
	CHECK_EQ(omega_release(holder, handle), 0);
	CHECK_EQ(events_within(epoll, 0), 0);
}

TEST(a_nonblocking_send_returns_at_once_but_its_message_takes_its_time)
{
	struct omega *sender = nonblocking(job_start(8, 1)), *rival = job_session();
	struct omega *listener = job_listener(2);
	const int arrival = watch(listener, EPOLLIN);
	const uint64_t handle = hold(omega_fd(sender), 1, 2);
	double start;
	long before;

	/* Page faults sleep too, so the same code runs once beforehand. */
	CHECK_ERRNO(put(sender, handle + 1), ENOENT);
	CHECK_ERRNO(omega_release(sender, handle + 1), ENOENT);
	start = seconds_now();
	before = sleeps();
	CHECK_EQ(put(sender, handle), 0);
	CHECK_EQ(omega_release(sender, handle), 0);
	CHECK_EQ(sleeps(), before);

	/* A busy machine can only make these later. */
	CHECK(!events_within(arrival, 0) || seconds_now() - start >= SLOW_SECONDS);
	job_claim(rival, 3, 2);
	CHECK(seconds_now() - start >= SLOW_SECONDS);
	CHECK_EQ(events_within(arrival, -1), EPOLLIN);
	job_take(listener);
}

TEST(nonblocking_sends_in_a_row_take_the_links_one_after_another)
{
	struct omega *sender = nonblocking(job_start(8, 32)), *listener = job_listener(2);
	const uint64_t handle = hold(omega_fd(sender), 1, 2);
	const double start = seconds_now();
	int sent = 0;

	for (int taken = 1; taken <= 12; taken++) {
		while (sent < 12 && !put(sender, handle))
			sent++;
		job_take(listener);
		CHECK(seconds_now() - start >= taken * SLOW_SECONDS / 32);
	}
}

TEST(poll_says_when_a_blocked_connect_is_answered)
{
	struct omega *holder = job_start(8, 0), *asker = job_session();
	const uint64_t handle = hold(omega_fd(holder), 0, 3);
	int epoll;

	CHECK_ERRNO(ask_polled(asker, REQUEST(4, 2)), EAGAIN);
	epoll = watch(asker, EPOLLOUT);
	release(omega_fd(holder), hold(omega_fd(holder), 7, 7));
	CHECK_EQ(events_within(epoll, 0), 0);
	CHECK_ERRNO(ask_polled(asker, REQUEST(4, 2)), EAGAIN);

	/* The grant is made by the release, so no newcomer gets in between. */
	release(omega_fd(holder), handle);
	CHECK_EQ(events_within(epoll, 0), EPOLLOUT);
	CHECK_EQ(ask(omega_fd(holder), REQUEST(0, 3)).status, OMEGA_BLOCKED);
	CHECK_EQ(ask_polled(asker, REQUEST(4, 2)), OMEGA_GRANTED);

	CHECK_ERRNO(ask_polled(holder, REQUEST(0, 3)), EAGAIN);
	epoll = watch(holder, EPOLLOUT);
	set_link(omega_fd(asker), 0, true);
	CHECK_EQ(events_within(epoll, 0), EPOLLOUT);
	CHECK_EQ(ask_polled(holder, REQUEST(0, 3)), OMEGA_UNREACHABLE);
}

TEST(a_polled_request_can_be_replaced_or_given_up)
{
	struct omega *holder = job_start(8, 0), *asker = job_session();

	hold(omega_fd(holder), 0, 3);
	CHECK_ERRNO(ask_polled(asker, REQUEST(4, 2)), EAGAIN);
	CHECK_ERRNO(ask_polled(asker, REQUEST(4, 3)), EAGAIN);
	CHECK_ERRNO(ask_polled(asker, REQUEST(5, 3)), EAGAIN);
	CHECK_EQ(job_waiting(holder, OMEGA_NONE), 2);
	hold(omega_fd(asker), 4, 4);
	CHECK_EQ(job_waiting(holder, OMEGA_NONE), 1);
	CHECK_EQ(omega_release_all(asker), 0);
	CHECK_EQ(job_waiting(holder, OMEGA_NONE), 0);

	/* A grant that was never fetched goes with its file. */
	CHECK_ERRNO(ask_polled(asker, REQUEST(4, 2)), EAGAIN);
	CHECK_EQ(omega_release_all(holder), 0);
	omega_close(asker);
	CHECK_EQ(counters_of(omega_fd(holder)).active, 0);
}

TEST(a_refused_send_keeps_its_turn_without_its_circuit)
{
	struct omega *first = nonblocking(job_start(8, 0)), *second = nonblocking(job_session());
	struct omega *listener = job_listener(2);
	uint64_t handle;
	int epoll;

	CHECK_EQ(omega_release(first, stall(first, 1, 2)), 0);
	epoll = watch(first, EPOLLOUT);
	job_take(listener);
	CHECK_EQ(events_within(epoll, 0), EPOLLOUT);

	handle = hold(omega_fd(second), 3, 2);
	CHECK_ERRNO(put(second, handle), EAGAIN);
	CHECK_EQ(omega_release(second, handle), 0);
	CHECK_EQ(put(first, hold(omega_fd(first), 1, 2)), 0);
}

TEST(an_epoll_all_to_all_takes_at_most_ten_calls_a_message)
{
	for (int crowded = 0; crowded < 2; crowded++) {
		const double calls = all_to_all(&(struct all_to_all) {
			.mbps = 32, .length = 8192, .rounds = 2, .event_loop = true,
			.same_order = crowded,
		});

		test_note("%.1f calls a message", calls);
		CHECK(calls <= 10);
	}
}

TEST(an_epoll_all_to_all_that_fills_the_queues_loses_no_wake_up)
{
	all_to_all(&(struct all_to_all) {
		.length = OMEGA_MAX_MESSAGE, .rounds = 4, .event_loop = true, .same_order = true,
	});
}
