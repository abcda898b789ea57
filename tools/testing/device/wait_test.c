// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Connects that wait. A lost wake-up shows as a time-out of the test. */
#include "raw.h"

/* A child that asks on @fd for as long as it takes, and expects @status. */
static pid_t waiter(int fd, struct omega_request request, uint32_t status)
{
	struct omega_connect *connect = ARG(connect, .request = request,
					    .timeout_ns = OMEGA_FOREVER);
	const pid_t child = spawn();

	if (!child) {
		CHECK_EQ(ioctl(fd, OMEGA_IOC_CONNECT, connect), 0);
		CHECK_EQ(connect->answer.status, status);
		_exit(0);
	}
	await_sleep(child);
	return child;
}

TEST(a_release_wakes_a_waiter_which_held_nothing_and_counts_once)
{
	const int fds[] = { open_shared(), open_private(8, 2, 0) };

	for (int i = 0; i < 2; i++) {
		const int fd = fds[i];
		const uint64_t handle = hold(fd, 0, 2);
		const struct omega_counters before = counters_of(fd);
		const pid_t child = waiter(fd, REQUEST(1, 2), OMEGA_GRANTED);

		/* The waiter's own line and first link are free for the taking. */
		release(fd, hold(fd, 1, 0));
		await_sleep(child);
		release(fd, handle);
		reap(child);
		CHECK_EQ(counters_of(fd).requests, before.requests + 2);
		CHECK_EQ(counters_of(fd).blocked, before.blocked);
	}
}

TEST(the_death_of_a_holder_wakes_a_waiter)
{
	const int fd = open_shared();
	pid_t holder, child;

	hold(fd, 0, 3);
	holder = spawn();
	if (!holder)
		pause();
	close(fd);
	child = waiter(open_shared(), REQUEST(4, 2), OMEGA_GRANTED);
	kill_and_reap(holder);
	reap(child);
}

TEST(a_change_of_faults_wakes_a_waiter)
{
	const int fd = open_private(8, 2, 1);
	pid_t child;

	/* 0:0 has path 0, and a fault has the other one that 4:1 could take. */
	hold(fd, 0, 0);
	set_link(fd, LINK('A', 1, 1), true);
	child = waiter(fd, REQUEST(4, 1), OMEGA_GRANTED);
	set_link(fd, LINK('A', 1, 1), false);
	reap(child);

	child = waiter(fd, REQUEST(3, 0), OMEGA_UNREACHABLE);
	set_link(fd, 3, true);
	reap(child);
}

TEST(a_time_out_is_slept_through_and_answered_as_blocked)
{
	struct omega_connect *connect = ARG(connect, .request = REQUEST(4, 2),
					    .timeout_ns = 200000000);
	const int fd = open_private(8, 2, 0);
	double start;
	long before;

	hold(fd, 0, 3);
	start = seconds_now();
	before = sleeps();
	CHECK_EQ(ioctl(fd, OMEGA_IOC_CONNECT, connect), 0);
	/* One sleep, not a poll. */
	CHECK_EQ(sleeps() - before, 1);
	CHECK(seconds_now() - start >= 0.2);
	CHECK(connect->answer.status == OMEGA_BLOCKED && !connect->timeout_ns);
	CHECK_EQ(counters_of(fd).blocked, 1);
}

TEST(a_signal_ends_the_wait_with_the_time_that_is_left)
{
	struct omega_connect *connect = ARG(connect, .request = REQUEST(4, 2),
					    .timeout_ns = 100000000000);
	const int fd = open_private(8, 2, 0);

	hold(fd, 0, 3);
	interrupt_every(20000, SA_RESTART);
	CHECK_ERRNO(ioctl(fd, OMEGA_IOC_CONNECT, connect), EINTR);
	CHECK(connect->timeout_ns > 0 && connect->timeout_ns < 100000000000);
	CHECK_EQ(counters_of(fd).requests, 1);
}

TEST(a_waiter_that_is_stopped_and_continued_goes_on_waiting)
{
	const int fd = open_private(8, 2, 0);
	const uint64_t handle = hold(fd, 0, 3);
	const pid_t child = waiter(fd, REQUEST(4, 2), OMEGA_GRANTED);

	kill(child, SIGSTOP);
	CHECK_EQ(waitpid(child, NULL, WUNTRACED), child);
	kill(child, SIGCONT);
	await_sleep(child);
	release(fd, handle);
	reap(child);
}

TEST(a_set_waits_for_others_but_not_for_itself)
{
	struct omega_request requests[] = { REQUEST(0, 3), REQUEST(4, 2) };
	struct omega_answer answers[2];
	struct omega_connect_batch *set = ARG(connect_batch, .flags = OMEGA_BATCH_ALL_OR_NONE,
					      .count = 2, .requests = (uintptr_t)requests,
					      .answers = (uintptr_t)answers,
					      .timeout_ns = OMEGA_FOREVER);
	const int fd = open_private(8, 2, 0);
	const uint64_t handle = hold(fd, 7, 7);
	pid_t child;

	CHECK_EQ(ioctl(fd, OMEGA_IOC_CONNECT_BATCH, set), 0);
	CHECK_EQ(answers[1].status, OMEGA_BLOCKED);

	requests[1] = REQUEST(6, 7);
	child = spawn();
	if (!child)
		_exit(ioctl(fd, OMEGA_IOC_CONNECT_BATCH, set));
	await_sleep(child);
	CHECK_EQ(counters_of(fd).active, 1);
	release(fd, handle);
	reap(child);
	CHECK(counters_of(fd).active == 2 && counters_of(fd).requests == 5);
}
