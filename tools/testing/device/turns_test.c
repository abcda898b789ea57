// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Nobody starves. A rival counts the turns that it gets while it sees the other
 * in the queue, so a slow machine makes no count larger.
 */
#include <stdatomic.h>

#include "job.h"

static char data[OMEGA_MAX_MESSAGE];

/* Holds @port:@port for 10 ms at a time, and counts the holds that a set waits through. */
static pid_t hold_again_and_again(uint32_t port, atomic_uint *holds)
{
	const pid_t child = spawn();

	if (child)
		return child;
	for (struct omega *session = job_session();;) {
		const uint64_t handle = job_claim(session, port, port);

		*holds += job_waiting(session, 4) + job_waiting(session, 5);
		usleep(10000);
		omega_release(session, handle);
	}
}

TEST(a_set_waits_through_a_few_holds_of_those_who_ask_again)
{
	atomic_uint *holds = shared_memory(sizeof(*holds));
	const struct omega_request set[] = { REQUEST(4, 0), REQUEST(5, 7) };
	struct omega *session = job_start(8, 0);
	const pid_t rivals[] = { hold_again_and_again(0, holds), hold_again_and_again(7, holds) };
	struct omega_answer answers[2];

	for (int round = 0; round < 10; round++) {
		while (job_count(session, OMEGA_USER_CIRCUIT, OMEGA_NONE) < 2)
			usleep(1000);
		*holds = 0;
		CHECK_EQ(omega_connect_set(session, set, 2, OMEGA_FOREVER, answers), 0);
		CHECK_EQ(answers[1].status, OMEGA_GRANTED);
		/* Each rival may have been granted just before the set came. */
		CHECK(*holds <= 2);
		CHECK_EQ(omega_release_all(session), 0);
	}
	kill_and_reap(rivals[0]);
	kill_and_reap(rivals[1]);
}

TEST(a_set_with_an_unreachable_member_does_not_wait_for_a_blocked_one)
{
	const struct omega_request requests[] = { REQUEST(4, 2), REQUEST(7, 7), REQUEST(4, 2) };
	struct omega *holder = job_start(8, 0), *asker = job_session();
	struct omega_answer answers[2];
	pid_t child;

	hold(omega_fd(holder), 0, 3);
	child = spawn();
	if (!child) {
		/* The fault comes during the first wait, and is there before the others. */
		for (int round = 0; round < 3; round++) {
			CHECK_EQ(omega_connect_set(asker, &requests[round % 2], 2, OMEGA_FOREVER,
						   answers), 0);
			CHECK(answers[0].status != OMEGA_GRANTED && !answers[1].handle);
		}
		_exit(0);
	}
	job_await(holder, 1);
	set_link(omega_fd(holder), 7, true);
	reap(child);
	CHECK_EQ(counters_of(omega_fd(holder)).active, 1);
}

static uint32_t next_source(struct omega *listener)
{
	struct omega_receive message;

	CHECK_EQ(omega_receive(listener, data, sizeof(data), &message), 0);
	return message.src;
}

static pid_t deliver_for_ever(const struct omega_request *requests, uint32_t count)
{
	const pid_t child = spawn();

	if (child)
		return child;
	for (struct omega *session = job_session();;)
		CHECK_EQ(omega_deliver(session, requests, count, data, sizeof(data), 0), 0);
}

TEST(a_multicast_gets_its_share_of_slow_readers)
{
	const struct omega_request multicast[] = { REQUEST(3, 2), BRANCH(3, 5) };
	struct omega *fabric = job_start(8, 0);
	struct omega *readers[] = { job_listener(2), job_listener(5) };
	pid_t senders[] = {
		deliver_for_ever(&REQUEST(0, 2), 1), deliver_for_ever(&REQUEST(1, 5), 1), 0,
	};
	unsigned int from[2][8] = {};

	job_await(fabric, 2);
	senders[2] = deliver_for_ever(multicast, 2);
	/* The readers take turns, and only when all wait, so both never have room at once. */
	for (int i = 0; i < 200; i++) {
		while (job_count(fabric, OMEGA_USER_SENDER, OMEGA_NONE) < 3)
			usleep(1000);
		from[i % 2][next_source(readers[i % 2])]++;
	}
	test_note("multicast %u, unicasts %u and %u", from[0][3], from[0][0], from[1][1]);
	for (int i = 0; i < 2; i++)
		CHECK(2 * from[i][3] >= from[i][i] && 2 * from[i][i] >= from[i][3]);
	for (int i = 0; i < 3; i++)
		kill_and_reap(senders[i]);
}

/* @sent is how many messages each of the two has delivered. */
static pid_t take_turns(uint32_t src, atomic_uint *sent)
{
	unsigned int seen_waiting_with = -1;
	const pid_t child = spawn();
	struct omega *session;

	if (child)
		return child;
	for (session = job_session(); sent[0] < 20 || sent[1] < 20; sent[src]++) {
		unsigned int others;
		uint64_t handle;

		/* Source 0 connects for itself, as only so can it look while it has the link. */
		if (src) {
			CHECK_EQ(job_deliver(session, 1, 5), 0);
			continue;
		}
		handle = job_claim(session, 0, 5);
		CHECK_EQ(omega_send(session, handle, data, sizeof(data), 0), 0);
		if (job_count(session, OMEGA_USER_WAITER, 1)) {
			others = sent[1];
			CHECK(others != seen_waiting_with);
			seen_waiting_with = others;
		}
		CHECK_EQ(omega_release(session, handle), 0);
	}
	CHECK(src || seen_waiting_with != -1U);
	_exit(0);
}

TEST(of_two_senders_to_one_port_neither_waits_through_two_messages)
{
	atomic_uint *sent = shared_memory(2 * sizeof(*sent));
	struct omega *listener = job_start(8, 32);
	pid_t reader, senders[2];

	CHECK_EQ(omega_listen(listener, 5, 0), 0);
	reader = spawn();
	while (!reader)
		CHECK(read(omega_fd(listener), data, sizeof(data)) > 0);
	for (uint32_t src = 0; src < 2; src++)
		senders[src] = take_turns(src, sent);
	reap(senders[0]);
	reap(senders[1]);
	kill_and_reap(reader);
}

static const uint32_t order[] = { 6, 1, 4, 0, 7, 3 };

/* Queues up a delivery from each source of @order. */
static void line_up(struct omega *listener, pid_t *children)
{
	for (unsigned int i = 0; i < ARRAY_LENGTH(order); i++) {
		children[i] = spawn();
		if (!children[i])
			_exit(job_deliver(job_session(), order[i], 5));
		job_await(listener, i + 1);
	}
}

TEST(deliveries_get_a_link_oldest_first)
{
	struct omega *fabric = job_start(8, 0), *listener = job_listener(5);
	pid_t children[ARRAY_LENGTH(order)];

	hold(omega_fd(fabric), 2, 5);
	line_up(listener, children);
	CHECK_EQ(omega_release_all(fabric), 0);
	/* The others then wait for room, which is the next test's matter. */
	for (unsigned int i = 0; i < JOB_QUEUE; i++)
		CHECK_EQ(next_source(listener), order[i]);
}

TEST(deliveries_get_room_oldest_first)
{
	struct omega *fabric = job_start(8, 0), *listener = job_listener(5);
	pid_t children[ARRAY_LENGTH(order)];

	job_fill(fabric, 2, 5);
	line_up(listener, children);
	for (unsigned int i = 0; i < ARRAY_LENGTH(order); i++) {
		CHECK_EQ(next_source(listener), i < JOB_QUEUE ? 2 : order[i - JOB_QUEUE]);
		reap(children[i]);
		CHECK_EQ(job_waiting(listener, OMEGA_NONE), ARRAY_LENGTH(order) - 1 - i);
	}
}

TEST(a_wide_multicast_reaches_each_listener_once)
{
	struct omega *fabric = job_start(512, 0), *listeners[300];
	struct omega_request requests[ARRAY_LENGTH(listeners)] = { REQUEST(7, 0) };
	struct omega_receive message;

	for (uint32_t port = 0; port < ARRAY_LENGTH(listeners); port++) {
		listeners[port] = job_listener(port);
		if (port)
			requests[port] = BRANCH(7, port);
	}
	CHECK_EQ(omega_deliver(fabric, requests, ARRAY_LENGTH(requests), data, 100, 0), 0);
	for (uint32_t port = 0; port < ARRAY_LENGTH(listeners); port++) {
		CHECK_EQ(next_source(listeners[port]), 7);
		CHECK(!fcntl(omega_fd(listeners[port]), F_SETFL, O_NONBLOCK));
		CHECK_ERRNO(omega_receive(listeners[port], data, sizeof(data), &message), EAGAIN);
	}
}
