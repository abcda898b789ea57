// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The library's way of sending, under contention, faults, signals and sudden death. */
#include "job.h"

#define SENDERS	16
#define BRIEF_NS	20000000

static char data[OMEGA_MAX_MESSAGE];

static pid_t flood(uint32_t src, uint32_t dst, uint32_t length, uint32_t tag)
{
	const pid_t child = spawn();
	struct omega *session;

	if (child)
		return child;
	closefrom(3);
	session = job_session();
	for (uint32_t words[2] = { tag, 0 };; words[1]++) {
		memcpy(data, words, sizeof(words));
		while (omega_deliver(session, &REQUEST(src, dst), 1, data, length, 0))
			CHECK_EQ(errno, ECONNREFUSED);
	}
}

TEST(sixteen_senders_to_one_port_all_get_on_in_order)
{
	const int fd = open_listener(5, 0);
	uint32_t next[SENDERS] = {}, words[2], done = 0;
	pid_t children[SENDERS];

	for (uint32_t i = 0; i < SENDERS; i++)
		children[i] = flood(i % 8, 5, 8192, i);
	while (done < SENDERS) {
		CHECK_EQ(read(fd, data, sizeof(data)), 8192);
		memcpy(words, data, sizeof(words));
		CHECK(words[0] < SENDERS);
		CHECK_EQ(words[1], next[words[0]]++);
		done += words[1] == 5;
	}
	for (uint32_t i = 0; i < SENDERS; i++)
		kill_and_reap(children[i]);
}

TEST(kill_9_at_any_moment_leaves_no_circuit_or_port)
{
	for (int round = 0; round < 40; round++) {
		pid_t ends[2] = { flood(1, 2, 8 + test_random_below(60000), 0), spawn() };

		if (!ends[1]) {
			for (const int fd = open_listener(2, round % 2);;)
				CHECK(read(fd, data, sizeof(data)) > 0);
		}
		for (int i = 0; i < 2; i++) {
			usleep(test_random_below(i ? 5000 : 40000));
			kill_and_reap(ends[(round / 2 + i) % 2]);
		}
		CHECK_EQ(sysfs_read("statistics/active"), 0);
		close(open_listener(2, 0));
	}
}

/* A delivery from 4 to 2 that must time out. */
static struct omega_deliver time_out(struct omega *session, uint32_t flags)
{
	const double start = seconds_now();
	struct omega_deliver outcome;

	CHECK_ERRNO(omega_deliver_timed(session, &REQUEST(4, 2), 1, data, sizeof(data), flags,
					BRIEF_NS, &outcome), ETIMEDOUT);
	CHECK(seconds_now() - start >= BRIEF_NS / 1e9);
	CHECK_EQ(outcome.timeout_ns, 0);
	return outcome;
}

/* A child whose delivery from 4 to 2 has to wait, and ends with @error. */
static pid_t delayed(uint32_t flags, int error)
{
	const pid_t child = spawn();

	if (!child) {
		closefrom(3);
		CHECK_EQ(omega_deliver_timed(job_session(), &REQUEST(4, 2), 1, data, sizeof(data),
					     flags, OMEGA_FOREVER, NULL) ? errno : 0, error);
		_exit(0);
	}
	await_sleep(child);
	return child;
}

static uint64_t messages(struct omega *session)
{
	struct omega_totals *totals = ARG(totals);

	CHECK_EQ(omega_call(session, OMEGA_IOC_TOTALS, totals), 0);
	return totals->messages;
}

TEST(a_time_out_says_what_was_in_the_way_and_sends_nothing)
{
	struct omega *sender = job_start(8, 0), *other = job_listener(2);
	struct omega_deliver outcome;

	hold(omega_fd(other), 0, 3);
	outcome = time_out(sender, 0);
	CHECK_EQ(outcome.delay, OMEGA_DELAY_CIRCUIT);
	CHECK(outcome.answer.link == LINK('A', 1, 0) && outcome.answer.holder_dst == 3);
	CHECK_EQ(omega_release_all(other), 0);

	set_link(omega_fd(other), 4, true);
	CHECK_ERRNO(job_deliver(sender, 4, 2), EHOSTUNREACH);
	CHECK_EQ(time_out(sender, OMEGA_DELIVER_OUTLAST).delay, OMEGA_DELAY_FAULT);
	set_link(omega_fd(other), 4, false);

	job_fill(sender, 1, 2);
	CHECK_EQ(time_out(sender, 0).delay, OMEGA_DELAY_ROOM);
	CHECK_EQ(messages(sender), JOB_QUEUE);
	CHECK_EQ(job_waiting(sender, OMEGA_NONE), 0);
	CHECK_EQ(counters_of(omega_fd(sender)).active, 0);
}

TEST(time_on_the_links_is_not_waiting)
{
	struct omega *sender = job_start(8, 32);

	job_listener(2);
	CHECK_EQ(omega_deliver_timed(sender, &REQUEST(4, 2), 1, data, sizeof(data), 0, 0, NULL), 0);
}

TEST(a_delivery_does_not_wait_for_its_own_file)
{
	struct omega *sender = job_start(8, 0);

	job_listener(2);
	hold(omega_fd(sender), 0, 3);
	CHECK_ERRNO(job_deliver(sender, 4, 2), EDEADLK);
	CHECK_ERRNO(job_deliver(sender, 0, 2), EDEADLK);
	CHECK_EQ(job_deliver(sender, 1, 2), 0);
}

TEST(a_delivery_that_waits_for_room_holds_no_link_and_hears_of_changes)
{
	struct omega *fabric = job_start(8, 0), *listener = job_listener(2);
	pid_t child;

	job_fill(fabric, 1, 2);
	child = delayed(0, EHOSTUNREACH);
	job_await(fabric, 1);
	CHECK_EQ(counters_of(omega_fd(fabric)).active, 0);
	set_link(omega_fd(fabric), 4, true);
	reap(child);

	set_link(omega_fd(fabric), 4, false);
	child = delayed(0, ECONNREFUSED);
	job_await(fabric, 1);
	omega_close(listener);
	reap(child);
}

TEST(a_delivery_can_outlast_a_fault)
{
	struct omega *fabric = job_start(8, 0);
	pid_t child;

	job_listener(2);
	set_link(omega_fd(fabric), 4, true);
	child = delayed(OMEGA_DELIVER_OUTLAST, 0);
	CHECK_EQ(messages(fabric), 0);
	set_link(omega_fd(fabric), 4, false);
	reap(child);
	CHECK_EQ(messages(fabric), 1);
}

static struct omega *holder;
static _Atomic int signals;

static void release_at_the_fifth(int)
{
	if (++signals == 5)
		omega_release_all(holder);
}

TEST(a_delivery_obeys_sa_restart)
{
	const struct sigaction action = { .sa_handler = release_at_the_fifth,
					  .sa_flags = SA_RESTART };
	struct omega *sender = job_start(8, 32);

	holder = job_listener(2);
	hold(omega_fd(holder), 0, 3);
	interrupt_every(5000, 0);
	CHECK_ERRNO(job_deliver(sender, 4, 2), EINTR);
	CHECK_EQ(job_waiting(sender, OMEGA_NONE), 0);

	/* A restart does not wind the clock back, or this would never end. */
	interrupt_every(5000, SA_RESTART);
	CHECK_EQ(time_out(sender, 0).delay, OMEGA_DELAY_CIRCUIT);
	CHECK_EQ(messages(sender), 0);

	/* Signals go on coming while the message is on the links. It is sent once. */
	sigaction(SIGALRM, &action, NULL);
	CHECK_EQ(job_deliver(sender, 4, 2), 0);
	CHECK(signals >= 5);
	CHECK_EQ(messages(sender), 1);
}

TEST(a_drain_reports_each_loss_once)
{
	struct omega *sender = job_start(8, 0);

	for (int loss = 0; loss < 2; loss++) {
		struct omega *listener = job_listener(2);

		CHECK_EQ(job_deliver(sender, 1, 2), 0);
		job_take(listener);
		CHECK_EQ(omega_drain(sender), 0);

		CHECK_EQ(job_deliver(sender, 1, 2), 0);
		omega_close(listener);
		CHECK_ERRNO(omega_drain(sender), ECONNRESET);
		CHECK_EQ(omega_drain(sender), 0);
	}
}
