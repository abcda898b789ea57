// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What a message promises: whole, in order, bounded, paced and accounted for. */
#include <poll.h>

#include "job.h"

#define MORE		OMEGA_MESSAGE_MORE
#define CONTINUES	OMEGA_MESSAGE_CONTINUES
#define DONTWAIT	OMEGA_MESSAGE_DONTWAIT

static char data[OMEGA_MAX_MESSAGE], got[OMEGA_MAX_MESSAGE];

/* A circuit from port 1 to a listener at port 2, over A2.0, B3.1 and C2.0. */
struct pair {
	int to;
	int from;
	uint64_t handle;
};

static struct pair make_pair(uint32_t listen_flags)
{
	const int from = open_shared();

	return (struct pair) { open_listener(2, listen_flags), from, hold(from, 1, 2) };
}

static int put(const struct pair *pair, uint32_t length, uint32_t flags)
{
	return send_message(pair->from, pair->handle, data, length, flags);
}

static int events(int fd)
{
	struct pollfd poller = { .fd = fd, .events = POLLIN | POLLOUT };

	CHECK(poll(&poller, 1, 0) >= 0);
	return poller.revents;
}

static unsigned int fill(const struct pair *pair, uint32_t length)
{
	unsigned int count = 0;

	while (!put(pair, length, DONTWAIT))
		CHECK(++count < 10000);
	CHECK_EQ(errno, EAGAIN);
	return count;
}

/* A child that blocks in sending, and expects @error. */
static pid_t blocked_sender(const struct pair *pair, int error)
{
	const pid_t child = spawn();

	if (!child) {
		close(pair->to);
		CHECK_EQ(put(pair, 0, 0) ? errno : 0, error);
		_exit(0);
	}
	await_sleep(child);
	return child;
}

TEST(a_port_has_one_listener_and_a_file_one_port)
{
	const int fd = open_listener(2, 0), other = open_shared();

	CHECK_ERRNO(read(other, got, 1), ENOTCONN);
	CHECK_ERRNO(ioctl(other, OMEGA_IOC_LISTEN, ARG(listen, .port = 2)), EADDRINUSE);
	CHECK_ERRNO(ioctl(fd, OMEGA_IOC_LISTEN, ARG(listen, .port = 3)), EISCONN);
	close(fd);
	CHECK_EQ(ioctl(other, OMEGA_IOC_LISTEN, ARG(listen, .port = 2)), 0);
}

TEST(boundaries_order_and_bytes_are_kept)
{
	static const uint32_t lengths[] = { 1, 0, 1024, 1025, 65536, 7, 4096 };
	const uint64_t messages = sysfs_read("statistics/messages");
	const uint64_t bytes = sysfs_read("statistics/bytes");
	const struct pair pair = make_pair(0);

	for (size_t i = 0; i < sizeof(data); i++)
		data[i] = test_random();
	for (size_t i = 0; i < ARRAY_LENGTH(lengths); i++)
		CHECK_EQ(put(&pair, lengths[i], 0), 0);
	for (size_t i = 0; i < ARRAY_LENGTH(lengths); i++) {
		memset(got, 0, sizeof(got));
		CHECK(events(pair.to) & POLLIN);
		CHECK_EQ(read(pair.to, got, sizeof(got)), lengths[i]);
		CHECK(!memcmp(got, data, lengths[i]));
	}

	CHECK(!(events(pair.to) & POLLIN));
	fcntl(pair.to, F_SETFL, O_NONBLOCK);
	CHECK_ERRNO(read(pair.to, got, sizeof(got)), EAGAIN);
	CHECK_EQ(sysfs_read("statistics/messages"), messages + 7);
	CHECK_EQ(sysfs_read("statistics/bytes"), bytes + 71689);
}

TEST(a_short_or_bad_buffer_keeps_the_message)
{
	struct omega_receive *receive = ARG(receive, .data = (uintptr_t)got, .capacity = 99);
	const struct pair pair = make_pair(0);

	CHECK_ERRNO(send_message(pair.from, pair.handle, NULL, 100, 0), EFAULT);
	CHECK_EQ(put(&pair, 100, 0), 0);
	CHECK_ERRNO(read(pair.to, got, 99), EMSGSIZE);
	CHECK_ERRNO(ioctl(pair.to, OMEGA_IOC_RECEIVE, receive), EMSGSIZE);
	CHECK(receive->length == 100 && receive->src == 1);
	CHECK_ERRNO(ioctl(pair.to, OMEGA_IOC_RECEIVE, ARG(receive, .capacity = 100)), EFAULT);

	receive->capacity = 100;
	receive->flags = DONTWAIT;
	CHECK_EQ(ioctl(pair.to, OMEGA_IOC_RECEIVE, receive), 0);
	CHECK_ERRNO(ioctl(pair.to, OMEGA_IOC_RECEIVE, receive), EAGAIN);
}

TEST(a_message_wakes_a_reader)
{
	const struct pair pair = make_pair(0);
	const pid_t child = spawn();

	if (!child)
		_exit(read(pair.to, got, sizeof(got)) != 5);
	await_sleep(child);
	CHECK_EQ(put(&pair, 5, 0), 0);
	reap(child);
}

TEST(a_full_queue_holds_the_sender_back_until_a_read)
{
	const struct pair pair = make_pair(0);
	pid_t child;

	CHECK_EQ(fill(&pair, 65536), info_of(pair.to).queue_bytes / 65536);
	CHECK(!(events(pair.from) & POLLOUT));
	CHECK_EQ(read(pair.to, got, sizeof(got)), 65536);
	CHECK(events(pair.from) & POLLOUT);

	/* Empty messages fill it too. */
	fill(&pair, 0);
	child = blocked_sender(&pair, 0);
	CHECK_EQ(read(pair.to, got, sizeof(got)), 65536);
	reap(child);
}

TEST(a_blocked_sender_hears_of_a_fault_and_of_a_close)
{
	struct pair pair = make_pair(0);
	pid_t child;

	fill(&pair, 65536);
	child = blocked_sender(&pair, ENOLINK);
	set_link(pair.from, LINK('B', 3, 1), true);
	set_link(pair.from, LINK('B', 3, 1), false);
	reap(child);
	CHECK_ERRNO(put(&pair, 1, 0), ENOLINK);

	release(pair.from, pair.handle);
	pair.handle = hold(pair.from, 1, 2);
	child = blocked_sender(&pair, ECONNREFUSED);
	close(pair.to);
	reap(child);
}

TEST(what_a_listener_leaves_unread_is_counted_and_gone)
{
	const uint64_t dropped = sysfs_read("statistics/dropped_bytes");
	struct omega_drain *drain = ARG(drain, .flags = DONTWAIT);
	const struct pair pair = make_pair(0);
	pid_t child;

	for (uint32_t length = 10; length <= 30; length += 10)
		CHECK_EQ(put(&pair, length, 0), 0);
	CHECK_EQ(read(pair.to, got, sizeof(got)), 10);
	CHECK_ERRNO(ioctl(pair.from, OMEGA_IOC_DRAIN, drain), EAGAIN);
	CHECK(drain->unread == 2 && !drain->dropped);

	child = spawn();
	if (!child) {
		close(pair.to);
		drain->flags = 0;
		CHECK_EQ(ioctl(pair.from, OMEGA_IOC_DRAIN, drain), 0);
		CHECK(!drain->unread && drain->dropped == 2 && drain->dropped_bytes == 50);
		_exit(0);
	}
	await_sleep(child);
	close(pair.to);
	reap(child);
	CHECK_EQ(sysfs_read("statistics/dropped_bytes"), dropped + 50);
	CHECK(!(events(open_listener(2, 0)) & POLLIN));
}

TEST(a_message_outlives_its_sender)
{
	const struct pair pair = make_pair(0);

	CHECK_EQ(put(&pair, 5000, 0), 0);
	close(pair.from);
	CHECK_EQ(read(pair.to, got, sizeof(got)), 5000);
}

TEST(a_multicast_is_queued_everywhere_or_nowhere)
{
	const struct omega_request requests[] = { REQUEST(1, 2), BRANCH(1, 7), BRANCH(1, 2) };
	struct pair pair = { .to = open_listener(2, 0), .from = open_shared() };
	struct omega_answer answers[3];
	unsigned int count;
	int second;

	CHECK_EQ(ask_batch(pair.from, 0, requests, 3, answers), 0);
	pair.handle = answers[0].handle;
	CHECK_ERRNO(put(&pair, 1, 0), ECONNREFUSED);
	CHECK(!(events(pair.to) & POLLIN));

	second = open_listener(7, 0);
	count = fill(&pair, 65536);
	while (count--)
		CHECK_EQ(read(pair.to, got, sizeof(got)), 65536);
	CHECK_ERRNO(put(&pair, 1, DONTWAIT), EAGAIN);
	CHECK(!(events(pair.to) & POLLIN));
	CHECK_EQ(read(second, got, sizeof(got)), 65536);
}

TEST(streams_do_not_mix_and_a_broken_one_says_so)
{
	struct omega_receive *receive = ARG(receive, .data = (uintptr_t)got, .capacity = 9);
	const struct pair first = make_pair(OMEGA_LISTEN_STREAMS);
	struct pair second = { first.to, open_shared(), 0 };

	CHECK_ERRNO(put(&first, 1, CONTINUES), ECONNRESET);
	CHECK_EQ(put(&first, 0, MORE), 0);
	CHECK_ERRNO(put(&first, 1, MORE), EINVAL);
	CHECK_EQ(put(&first, 3, CONTINUES | MORE), 0);
	release(first.from, first.handle);
	second.handle = hold(second.from, 3, 2);
	CHECK_ERRNO(put(&second, 4, DONTWAIT), EAGAIN);

	close(first.from);
	CHECK_ERRNO(put(&second, 4, DONTWAIT), EAGAIN);
	CHECK_EQ(ioctl(first.to, OMEGA_IOC_RECEIVE, receive), 0);
	CHECK(receive->length == 3 && receive->stream == (CONTINUES | MORE));
	receive->src = 0;
	CHECK_ERRNO(ioctl(first.to, OMEGA_IOC_RECEIVE, receive), ECONNRESET);
	CHECK_EQ(receive->src, 1);

	CHECK(events(second.from) & POLLOUT);
	CHECK_EQ(put(&second, 4, DONTWAIT), 0);
	CHECK_EQ(read(first.to, got, sizeof(got)), 4);
}

/* A busy machine can only make these slower. How close they come is for the benchmark. */
TEST(no_message_beats_the_link_rate_even_under_signals)
{
	const struct pair pair = make_pair(0);
	double start = seconds_now();

	CHECK_EQ(sysfs_read("link_mbps"), 32);
	for (int i = 0; i < 200; i++)
		CHECK_EQ(put(&pair, 400, 0), 0);
	CHECK(seconds_now() - start >= 200 * 400 * 8 / 32e6);

	/* Time spent idle earns no credit. */
	usleep(50000);
	start = seconds_now();
	interrupt_every(5000, SA_RESTART);
	CHECK_EQ(put(&pair, 65536, 0), 0);
	CHECK(seconds_now() - start >= 65536 * 8 / 32e6);
}

TEST(a_message_on_its_way_outlives_its_sender_but_not_its_listener)
{
	struct omega *fabric = job_start(8, 8), *listener = job_listener(2);
	struct omega_drain *drain = ARG(drain);
	struct omega *sender = job_session();
	const double start = seconds_now();
	uint64_t handle;

	CHECK_EQ(omega_send(sender, hold(omega_fd(sender), 1, 2), data, 65536, DONTWAIT), 0);
	omega_close(sender);
	handle = job_claim(fabric, 3, 2);
	CHECK(seconds_now() - start >= 65536 * 8 / 8e6);
	job_take(listener);

	CHECK_EQ(omega_send(fabric, handle, data, 65536, DONTWAIT), 0);
	omega_close(listener);
	listener = job_listener(2);
	CHECK_EQ(omega_call(fabric, OMEGA_IOC_DRAIN, drain), 0);
	CHECK(drain->dropped == 1 && drain->dropped_bytes == 65536);
	CHECK_EQ(omega_release(fabric, handle), 0);
	CHECK(!(events(omega_fd(listener)) & POLLIN));
	CHECK_EQ(counters_of(omega_fd(fabric)).active, 0);
}

TEST(a_message_stays_in_its_own_fabric)
{
	const struct pair pair = make_pair(0);
	struct omega *sender = job_start(8, 0), *listener;
	const uint64_t handle = hold(omega_fd(sender), 1, 2);

	CHECK_ERRNO(omega_send(sender, handle, data, 5, 0), ECONNREFUSED);
	listener = job_listener(2);
	CHECK_EQ(omega_send(sender, handle, data, 5, 0), 0);
	CHECK_EQ(put(&pair, 7, 0), 0);
	CHECK_EQ(read(pair.to, got, sizeof(got)), 7);
	CHECK_EQ(read(omega_fd(listener), got, sizeof(got)), 5);
	CHECK(!((events(pair.to) | events(omega_fd(listener))) & POLLIN));
}

TEST(the_rate_is_a_number_in_range)
{
	CHECK_ERRNO(sysfs_write("link_mbps", "fast"), EINVAL);
	CHECK_ERRNO(sysfs_write("link_mbps", "1000001"), EINVAL);
	CHECK_EQ(sysfs_write("link_mbps", "010\n"), 0);
	CHECK_EQ(sysfs_read("link_mbps"), 10);
	CHECK_EQ(sysfs_write("link_mbps", "32"), 0);
}
