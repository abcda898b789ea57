// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Each allocation and each copy to or from the user fails in turn, in every
 * command. The guest's unload, which checks the module's budget, and its leak
 * scan complete these tests.
 */
#include <net/if.h>

#include "random_call.h"
#include "raw.h"

/* Enough for three chunks. */
#define MANY	600
#define SWEEPS	3

#define FAILSLAB	"/sys/kernel/debug/failslab/"

static int fd, fail_nth, make_it_fail;
static unsigned int no_memory, bad_copies;

static void put_number(int file, int number)
{
	char text[16];

	/* An injected failure may strike this very call. */
	while (write(file, text, sprintf(text, "%d", number)) < 0)
		CHECK_EQ(errno, EFAULT);
}

/*
 * kvmalloc() answers one failure by trying vmalloc(), so the allocation after the
 * @nth fails too: the plain rules of failslab apply once that count has run out.
 */
static void arm(int nth)
{
	if (!fail_nth) {
		fail_nth = open("/proc/self/fail-nth", O_RDWR);
		make_it_fail = open("/proc/self/make-it-fail", O_WRONLY);
		CHECK_EQ(write_text(FAILSLAB "task-filter", "1"), 0);
		CHECK_EQ(write_text(FAILSLAB "probability", "100"), 0);
	}
	CHECK_EQ(write_text(FAILSLAB "times", "2"), 0);
	put_number(make_it_fail, 1);
	put_number(fail_nth, nth);
}

/* Returns whether the failure came to pass. */
static bool disarm(void)
{
	char left[16] = "";
	const bool hit = pread(fail_nth, left, sizeof(left) - 1, 0) > 0 && !atoi(left);

	put_number(fail_nth, 0);
	put_number(make_it_fail, 0);
	return hit;
}

static void count_error(int err)
{
	no_memory += err == ENOMEM;
	bad_copies += err == EFAULT;
}

/* After the first few, an interface's allocations are the network stack's, and hundreds. */
static int next_turn(unsigned long command, int nth)
{
	return nth + 1 + (command == OMEGA_IOC_ATTACH && nth > 20 ? nth / 2 : 0);
}

/* Calls until no failure is left to inject. @tidy hears how each try went. */
static void sweep(unsigned long command, const void *original,
		  void (*tidy)(const void *argument, int err))
{
	uint64_t argument[64];
	bool hit = true;
	int err = 0;

	for (int nth = 1; hit; nth = next_turn(command, nth)) {
		memcpy(argument, original, _IOC_SIZE(command));
		arm(nth);
		err = ioctl(fd, command, argument) ? errno : 0;
		hit = disarm();
		/* The network stack says these of a name or a table that it cannot make. */
		if (hit && command == OMEGA_IOC_ATTACH && (err == EINVAL || err == ENOBUFS))
			err = ENOMEM;
		if (err && err != ENOMEM && err != EFAULT)
			FAIL("failure %d in ioctl %#lx gave \"%s\"", nth, command, strerror(err));
		count_error(err);
		tidy(argument, err);
	}
	CHECK_EQ(err, 0);
}

/* The allocator's own refills count too, and can shift a failure past its turn. */
static void fail_in_turn(unsigned long command, const void *original,
			 void (*tidy)(const void *argument, int err))
{
	for (int i = 0; i < SWEEPS; i++)
		sweep(command, original, tidy);
}

static void release_all(void)
{
	CHECK_EQ(ioctl(fd, OMEGA_IOC_RELEASE_BATCH, ARG(release_batch, .flags = OMEGA_RELEASE_ALL)),
		 0);
}

TEST(opening)
{
	for (int nth = 1, hit = true; hit; nth++) {
		arm(nth);
		fd = open(OMEGA_DEVICE, O_RDWR);
		count_error(fd < 0 ? errno : 0);
		hit = disarm();
		close(fd);
	}
	CHECK(fd >= 0 && no_memory);
}

static void after_private(const void *, int err)
{
	CHECK_EQ(info_of(fd).state, err ? 0 : OMEGA_INFO_PRIVATE);
	close(fd);
	fd = open_shared();
}

TEST(making_a_private_fabric)
{
	fd = open_shared();
	fail_in_turn(OMEGA_IOC_PRIVATE, ARG(private, .network = { 8, 2, 0, 0 }), after_private);
	CHECK(no_memory && bad_copies);
}

static void after_create(const void *, int err)
{
	CHECK(err || !access("/sys/class/omega/tried/stage2/waited", R_OK));
	close(fd);
	CHECK_ERRNO(access("/sys/class/omega/tried", F_OK), ENOENT);
	fd = open_shared();
}

TEST(making_a_named_fabric)
{
	fd = open_shared();
	fail_in_turn(OMEGA_IOC_CREATE, ARG(create, .network = { 8, 2, 0, 0 }, .name = "tried"),
		     after_create);
	CHECK(no_memory > 10 && bad_copies);
}

static void after_attach(const void *, int err)
{
	struct omega_traffic *traffic = ARG(traffic);

	CHECK_EQ(ioctl(fd, OMEGA_IOC_TRAFFIC, traffic), 0);
	CHECK(err == EFAULT || traffic->hosts == !err);
	CHECK_EQ(!!if_nametoindex("omega0"), traffic->hosts);
	CHECK_EQ(!!traffic->rules.cell, traffic->hosts);
	close(fd);
	CHECK_EQ(if_nametoindex("omega0"), 0);
	fd = open_shared();
}

SLOW_TEST(making_a_host_under_each_flow_control, 600)
{
	static const struct omega_rules rules[] = {
		{ .cell = 256, .buffer = 4, .flags = OMEGA_SIM_DAMQ },
		{ .cell = 256, .flow = OMEGA_SIM_RETRY, .planes = 2 },
		{ .cell = 256, .flow = OMEGA_SIM_WORMHOLE, .buffer = 2, .lanes = 4 },
	};

	fd = open_shared();
	for (size_t i = 0; i < ARRAY_LENGTH(rules); i++)
		sweep(OMEGA_IOC_ATTACH, ARG(attach, .port = 1, .rules = rules[i]), after_attach);
	CHECK(no_memory > 10 && bad_copies);
}

static void after_connect(const void *, int err)
{
	CHECK_EQ(counters_of(fd).active, !err);
	release_all();
}

TEST(connecting)
{
	fd = open_shared();
	fail_in_turn(OMEGA_IOC_CONNECT, ARG(connect, .request = REQUEST(1, 2)), after_connect);
	CHECK_EQ(bad_copies, 2 * SWEEPS);
}

static struct omega_answer answers[MANY];

static void after_batch(const void *, int err)
{
	uint64_t told = 0;

	for (int i = 0; i < MANY; i++)
		told += !!answers[i].handle;
	CHECK_EQ(counters_of(fd).active, told);
	CHECK(err || told == MANY);
	memset(answers, 0, sizeof(answers));
	release_all();
}

TEST(a_batch_leaves_no_circuit_that_the_caller_was_not_told_of)
{
	static struct omega_request requests[MANY];

	fd = open_private(1024, 2, 0);
	for (uint32_t i = 0; i < MANY; i++)
		requests[i] = REQUEST(i, i);
	for (uint32_t flags = 0; flags <= OMEGA_BATCH_ALL_OR_NONE; flags++)
		fail_in_turn(OMEGA_IOC_CONNECT_BATCH,
			     ARG(connect_batch, .flags = flags, .count = MANY,
				 .requests = (uintptr_t)requests, .answers = (uintptr_t)answers),
			     after_batch);
	/* Each allocates twice; it copies the struct both ways, the requests, and each step. */
	CHECK(no_memory >= 2 + 2);
	CHECK(bad_copies >= (3 + 3) + (3 + 1));
}

static char data[5000], got[5000];

static void after_send(const void *argument, int err)
{
	const struct omega_send *send = argument;

	CHECK_EQ(read(fd, got, sizeof(got)), err ? -1 : (ssize_t)send->length);
}

static void after_receive(const void *, int err)
{
	struct omega_drain *drain = ARG(drain, .flags = OMEGA_MESSAGE_DONTWAIT);

	/* Either the message is still queued, or it is in the caller's buffer. */
	ioctl(fd, OMEGA_IOC_DRAIN, drain);
	CHECK(drain->unread ? err : !memcmp(got, data, sizeof(data)));
	memset(got, 0, sizeof(got));
	if (!drain->unread) {
		release_all();
		CHECK_EQ(send_message(fd, hold(fd, 1, 2), data, sizeof(data), 0), 0);
	}
}

TEST(a_message_is_sent_whole_or_not_at_all_and_is_not_lost)
{
	uint64_t handle;

	memset(data, 'x', sizeof(data));
	fd = open_shared();
	CHECK_EQ(ioctl(fd, OMEGA_IOC_CREATE, ARG(create, .network = { 8, 2, 0, 0 })), 0);
	CHECK_EQ(ioctl(fd, OMEGA_IOC_LISTEN, ARG(listen, .port = 2)), 0);
	fcntl(fd, F_SETFL, O_NONBLOCK);
	handle = hold(fd, 1, 2);
	for (uint32_t length = 50; length <= sizeof(data); length *= 100)
		fail_in_turn(OMEGA_IOC_SEND, ARG(send, .handle = handle, .data = (uintptr_t)data,
						 .length = length), after_send);
	CHECK(no_memory >= 3 && bad_copies);

	CHECK_EQ(send_message(fd, handle, data, sizeof(data), 0), 0);
	fail_in_turn(OMEGA_IOC_RECEIVE,
		     ARG(receive, .data = (uintptr_t)got, .capacity = sizeof(got)), after_receive);
}

/* Every command, and the simulator with all its options and arrays, by chance. */
SLOW_TEST(random_calls, 600)
{
	struct caller caller = { .byte = test_random_byte };
	bool injected[256] = {};
	struct call call;

	caller.session = omega_open(NULL, OMEGA_ENGINE_KERNEL);
	for (int i = 0; i < 600; i++) {
		int errors[1000], tries = 0, nth = 0;

		random_call(&caller, &call);
		do {
			CHECK(tries < 1000);
			nth = next_turn(call.command, nth);
			arm(nth);
			errors[tries++] = run_call(&caller, &call);
		} while (disarm());

		for (int try = 0; try < tries; try++) {
			CHECK(errors[try] != EIO);
			injected[_IOC_NR(call.command)] |= errors[try] == EFAULT;
			/* A run has no effect on the next, so an error is injected or its own. */
			if (call.command == OMEGA_IOC_SIMULATE && errors[try] != errors[tries - 1])
				CHECK(errors[try] == ENOMEM || errors[try] == EFAULT);
		}
		free_call(&call);
	}

	CHECK_EQ(omega_set_faults(caller.session, OMEGA_FAULTS_REPLACE, NULL, 0), 0);
	omega_close(caller.session);
	await_no_circuit();
	for (unsigned int nr = 0; nr <= _IOC_NR(OMEGA_IOC_TRAFFIC); nr++)
		CHECK_EQ(injected[nr],
			 nr <= 0x0b || (nr >= 0x10 && nr <= 0x15) || nr == 0x20 || nr >= 0x30);
}
