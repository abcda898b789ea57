// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The order in which the module serves those who wait. */
#include <poll.h>

#include "job.h"
#include "models/waiting.h"

static struct omega *fabric;

static struct slot {
	struct omega *session;
	bool waits;
	struct omega_answer answers[WAITING_ENTRIES];
} slots[WAITING_CLAIMS];

static void start(uint32_t number, const struct waiting_claim *claim, bool wait)
{
	struct slot *slot = &slots[number];

	slot->session = omega_join(omega_name(fabric));
	slot->waits = wait ? omega_connect_poll(slot->session, claim->requests, claim->count,
						slot->answers) :
			     omega_connect_set(slot->session, claim->requests, claim->count, 0,
					       slot->answers);
	CHECK(!slot->waits || (wait && errno == EAGAIN));
}

static void end(uint32_t number)
{
	omega_close(slots[number].session);
}

static void set_fault(const struct omega_fault *fault, bool broken)
{
	CHECK_EQ(omega_set_faults(fabric, broken ? 0 : OMEGA_FAULTS_CLEAR, fault, 1), 0);
}

/* It asks again only when poll() says so, and must then have its answer. */
static const struct omega_answer *answers(uint32_t number, const struct waiting_claim *claim)
{
	struct slot *slot = &slots[number];

	if (slot->waits && poll(&(struct pollfd) { omega_fd(slot->session), POLLOUT, 0 }, 1, 0)) {
		CHECK_EQ(omega_connect_poll(slot->session, claim->requests, claim->count,
					    slot->answers), 0);
		slot->waits = false;
	}
	return slot->waits ? NULL : slot->answers;
}

SLOW_TEST(random_histories_match_the_naive_model, 600)
{
	static const struct waiting_subject subject = { start, NULL, end, set_fault, answers };
	struct waiting_tally tally = {};

	for (int judged = 0; judged < 40;) {
		const struct omega_wiring *wiring = walk_random_wiring(4, 4);
		double began;
		bool agreed;

		fabric = omega_create(NULL, &wiring->network, 0);
		began = seconds_now();
		agreed = waiting_agrees(wiring, &subject, 50, &tally);
		/* The model is polite for ever, and the module for a second. */
		if (seconds_now() - began < 0.9) {
			CHECK(agreed);
			judged++;
		}
		omega_close(fabric);
	}
	CHECK(tally.handed_over > 20 && tally.deferred > 20);
}

/* A child that waits for @requests on a file of its own, and then writes @mark to @pipe. */
static pid_t sleeper(const struct omega_request *requests, uint32_t count, int pipe, char mark)
{
	const pid_t child = spawn();

	if (!child) {
		struct omega *session = job_session();
		struct omega_answer got[2];
		const long before = sleeps();

		CHECK_EQ(omega_connect_set(session, requests, count, OMEGA_FOREVER, got), 0);
		/* It wakes to its answer, and once to stop being polite, and for nobody else. */
		CHECK(sleeps() - before <= 3);
		CHECK_EQ(got->status, OMEGA_GRANTED);
		CHECK_EQ(write(pipe, &mark, 1), 1);
		_exit(0);
	}
	await_sleep(child);
	return child;
}

TEST(sleepers_are_served_oldest_first_and_counted)
{
	const uint64_t waited = sysfs_read("statistics/waited");
	const uint64_t wait_ns = sysfs_read("statistics/wait_ns");
	const uint64_t at_c = sysfs_read("stage2/waited");
	const int fd = open_shared();
	const uint64_t handle = hold(fd, 0, 5);
	char order[13] = "";
	pid_t children[12];
	double all_waiting;
	int ends[2];

	CHECK_EQ(pipe(ends), 0);
	for (int i = 0; i < 12; i++)
		children[i] = sleeper(&REQUEST(1 + i % 4 * 2, 5), 1, ends[1], 'a' + i);
	all_waiting = seconds_now();
	CHECK_EQ(sysfs_read("statistics/waited"), waited + 12);
	CHECK_EQ(sysfs_read("stage2/waited"), at_c + 12);

	all_waiting = seconds_now() - all_waiting;
	release(fd, handle);
	for (int i = 0; i < 12; i++)
		reap(children[i]);
	CHECK_EQ(read(ends[0], order, 12), 12);
	CHECK_STR(order, "abcdefghijkl");
	CHECK(sysfs_read("statistics/wait_ns") - wait_ns >= 12 * all_waiting * 1e9);
}

/* It holds 0:0 and asks for 1:1, while an older set wants both. */
TEST(politeness_ends_after_a_second_or_at_the_time_out)
{
	static const struct omega_request both[] = { { 0, 0, 0, 0 }, { 1, 1, 0, 0 } };
	struct omega *session = job_session();
	struct pollfd ready = { omega_fd(session), POLLOUT, 0 };
	struct omega_answer answer;
	double began;
	int ends[2];
	pid_t set;

	CHECK_EQ(pipe(ends), 0);
	hold(ready.fd, 0, 0);
	set = sleeper(both, 2, ends[1], 's');

	for (int round = 0; round < 2; round++) {
		const uint64_t timeout_ns = round ? OMEGA_FOREVER : 50000000;

		began = seconds_now();
		CHECK_EQ(omega_connect(session, &both[1], timeout_ns, &answer), 0);
		CHECK_EQ(answer.status, OMEGA_GRANTED);
		CHECK(seconds_now() - began >= (round ? 1 : 0.05));
		release(ready.fd, answer.handle);
	}

	CHECK_ERRNO(omega_connect_poll(session, &both[1], 1, &answer), EAGAIN);
	CHECK_EQ(poll(&ready, 1, -1), 1);
	CHECK_EQ(omega_connect_poll(session, &both[1], 1, &answer), 0);
	CHECK_EQ(answer.status, OMEGA_GRANTED);

	CHECK_EQ(omega_release_all(session), 0);
	reap(set);
}

TEST(a_polled_request_ends_with_the_next_from_its_source_and_leaves_nothing)
{
	struct omega *session = job_session();
	const int rival = open_shared(), fd = omega_fd(session);
	struct omega_answer answer;

	/* Granted meanwhile, and never collected. */
	for (int way = 0; way < 3; way++) {
		const uint64_t handle = hold(rival, 0, 3);

		CHECK_ERRNO(omega_connect_poll(session, &REQUEST(4, 2), 1, &answer), EAGAIN);
		release(rival, handle);
		CHECK_EQ(counters_of(fd).active, 1);
		if (way < 2)
			release(fd, hold(fd, 4, way ? 2 : 7));
		else
			CHECK_EQ(omega_release_all(session), 0);
		CHECK_EQ(counters_of(fd).active, 0);
	}

	hold(rival, 0, 3);
	CHECK_ERRNO(omega_connect_poll(session, &REQUEST(4, 2), 1, &answer), EAGAIN);
	CHECK_EQ(ask(fd, REQUEST(4, 2)).status, OMEGA_BLOCKED);
	close(rival);
	CHECK_EQ(counters_of(fd).active, 0);

	CHECK_ERRNO(ioctl(fd, OMEGA_IOC_CONNECT,
			  ARG(connect, .flags = OMEGA_CONNECT_POLL, .timeout_ns = 1)), EINVAL);
	CHECK_ERRNO(ask_batch(fd, OMEGA_BATCH_POLL, &REQUEST(4, 2), 1, &answer), EINVAL);
	CHECK_ERRNO(ioctl(open_private(8, 2, 0), OMEGA_IOC_CONNECT,
			  ARG(connect, .flags = OMEGA_CONNECT_POLL)), EOPNOTSUPP);
}
