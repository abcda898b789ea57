// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Bad arguments get their documented errno, and change nothing. */
#include <sys/fsuid.h>

#include "raw.h"

#define BAD_POINTER	16
#define FIRST_SIM_SIZE	272

static const unsigned int commands[] = {
	OMEGA_IOC_INFO, OMEGA_IOC_PRIVATE, OMEGA_IOC_CONNECT, OMEGA_IOC_RELEASE,
	OMEGA_IOC_CONNECT_BATCH, OMEGA_IOC_RELEASE_BATCH, OMEGA_IOC_SNAPSHOT, OMEGA_IOC_SET_FAULTS,
	OMEGA_IOC_GET_FAULTS, OMEGA_IOC_LISTEN, OMEGA_IOC_SEND, OMEGA_IOC_RECEIVE, OMEGA_IOC_DRAIN,
	OMEGA_IOC_TOTALS, OMEGA_IOC_SIMULATE, OMEGA_IOC_CREATE, OMEGA_IOC_JOIN, OMEGA_IOC_USERS,
	OMEGA_IOC_DELIVER, OMEGA_IOC_ATTACH, OMEGA_IOC_LOCATE, OMEGA_IOC_TRAFFIC,
};

static const struct omega_network eight = { .ports = 8, .radix = 2 };

struct state {
	struct omega_snapshot snapshot;
	struct omega_link_state links[4 * 8];
};

static void look(struct state *state)
{
	static int watcher;

	watcher = watcher ?: open_shared();
	state->snapshot = *ARG(snapshot, .links = (uintptr_t)state->links);
	CHECK_EQ(ioctl(watcher, OMEGA_IOC_SNAPSHOT, &state->snapshot), 0);
	state->snapshot.links = 0;
}

/* @call fails with @error, and leaves the shared fabric as it was. */
#define FAILS(call, error) ({					\
	struct state before, after;				\
								\
	look(&before);						\
	CHECK_ERRNO(call, error);				\
	look(&after);						\
	CHECK(!memcmp(&after, &before, sizeof(after)));		\
})

#define REFUSED(fd, command, argument, error) FAILS(ioctl(fd, OMEGA_IOC_##command, argument), error)

TEST(unknown_ioctls)
{
	const int fd = open_shared();

	CHECK_ERRNO(ioctl(fd, _IO(OMEGA_IOC_MAGIC, 0x0f), ARG(info)), ENOTTY);
	CHECK_ERRNO(ioctl(fd, _IO(OMEGA_IOC_MAGIC, 0xff), ARG(info)), ENOTTY);
	CHECK_ERRNO(ioctl(fd, _IO(OMEGA_IOC_MAGIC - 1, 0), ARG(info)), ENOTTY);
}

TEST(every_command_checks_size_flags_and_pointer)
{
	const int fd = open_shared();

	for (size_t i = 0; i < ARRAY_LENGTH(commands); i++) {
		const uint32_t size = _IOC_SIZE(commands[i]);
		uint32_t *words = edge_memory(size + 8, PROT_READ | PROT_WRITE);

		FAILS(ioctl(fd, commands[i], NULL), EFAULT);
		FAILS(ioctl(fd, commands[i], words), EINVAL);
		words[0] = (commands[i] == OMEGA_IOC_SIMULATE ? FIRST_SIM_SIZE : size) - 1;
		FAILS(ioctl(fd, commands[i], words), EINVAL);
		words[0] = size + 16;
		FAILS(ioctl(fd, commands[i], words), EFAULT);
		words[0] = UINT32_MAX;
		FAILS(ioctl(fd, commands[i], words), E2BIG);

		words[0] = size + 8;
		words[size / 4 + 1] = 1;
		FAILS(ioctl(fd, commands[i], words), E2BIG);

		words[0] = size;
		words[1] = 1U << 31;
		if (commands[i] == OMEGA_IOC_SIMULATE)
			((struct omega_sim *)words)->network = eight;
		FAILS(ioctl(fd, commands[i], words), EINVAL);
	}
}

TEST(a_longer_struct_from_a_newer_header_works)
{
	struct {
		struct omega_connect known;
		uint64_t newer;
	} arg = { .known = { .size = sizeof(arg), .request = REQUEST(1, 2) } };
	const unsigned int command = _IOWR(OMEGA_IOC_MAGIC, _IOC_NR(OMEGA_IOC_CONNECT), arg);

	CHECK_EQ(ioctl(open_shared(), command, &arg), 0);
	CHECK_EQ(arg.known.answer.status, OMEGA_GRANTED);
	CHECK_EQ(arg.known.size, sizeof(arg));
}

TEST(bad_requests_alone_and_late_in_a_batch)
{
	static const struct {
		struct omega_request request;
		int error;
	} cases[] = {
		{ { 8, 0, 0, 0 }, ERANGE },
		{ { 0, 8, 0, 0 }, ERANGE },
		{ { UINT32_MAX, 0, 0, OMEGA_REQUEST_XOR }, ERANGE },
		{ { 0, 8, 0, OMEGA_REQUEST_XOR }, ERANGE },
		{ { 0, 0, 1, OMEGA_REQUEST_PATH }, ERANGE },
		{ { 0, 0, 1, 0 }, EINVAL },
		{ { 0, 0, 0, 16 }, EINVAL },
		{ { 0, 0, 0, OMEGA_REQUEST_NEW_PASS | OMEGA_REQUEST_BRANCH }, EINVAL },
		{ { 0, 0, 0, OMEGA_REQUEST_XOR | OMEGA_REQUEST_PATH }, EINVAL },
		{ { 1, 0, 0, OMEGA_REQUEST_BRANCH }, EINVAL },
	};
	static struct omega_request requests[1000];
	static struct omega_answer answers[1000];
	const int fd = open_shared();

	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		REFUSED(fd, CONNECT, ARG(connect, .request = cases[i].request), cases[i].error);
		requests[999] = cases[i].request;
		FAILS(ask_batch(fd, 0, requests, 1000, answers), cases[i].error);
		FAILS(ask_batch(fd, 0, requests + 999, 1, answers), cases[i].error);
	}
	requests[0].flags = OMEGA_REQUEST_NEW_PASS;
	FAILS(ask_batch(fd, OMEGA_BATCH_ALL_OR_NONE, requests, 1, answers), EINVAL);
	REFUSED(fd, CONNECT, ARG(connect, .request = requests[0]), EINVAL);
	REFUSED(fd, CONNECT_BATCH, ARG(connect_batch, .timeout_ns = 1), EINVAL);
}

TEST(bad_pointers)
{
	static struct omega_request requests[1000];
	struct omega_connect *frozen = edge_memory(sizeof(*frozen), PROT_READ | PROT_WRITE);
	struct omega_answer *short_answers = edge_memory(999 * sizeof(*short_answers),
							 PROT_READ | PROT_WRITE);
	const int fd = open_shared();

	FAILS(ask_batch(fd, 0, (void *)BAD_POINTER, 1, short_answers), EFAULT);
	FAILS(ask_batch(fd, 0, requests, 1000, short_answers), EFAULT);
	FAILS(ask_batch(fd, 0, requests, 1, edge_memory(32, PROT_READ)), EFAULT);
	REFUSED(fd, RELEASE_BATCH, ARG(release_batch, .count = 1, .handles = BAD_POINTER), EFAULT);
	REFUSED(fd, SNAPSHOT, ARG(snapshot, .stages = BAD_POINTER), EFAULT);
	REFUSED(fd, SNAPSHOT, ARG(snapshot, .circuits = BAD_POINTER), EFAULT);
	REFUSED(fd, SNAPSHOT, ARG(snapshot, .links = ~0ULL), EFAULT);
	REFUSED(fd, SET_FAULTS, ARG(faults, .count = 1, .faults = BAD_POINTER), EFAULT);

	*frozen = *ARG(connect, .request = REQUEST(1, 2));
	CHECK_EQ(mprotect((char *)(frozen + 1) - getpagesize(), getpagesize(), PROT_READ), 0);
	REFUSED(fd, CONNECT, frozen, EFAULT);
}

TEST(handles_of_others_and_of_the_past)
{
	const int fd = open_shared(), other = open_shared();
	const uint64_t old = hold(fd, 1, 2);
	uint64_t theirs;

	release(fd, old);
	CHECK(hold(fd, 1, 2) != old);
	theirs = hold(other, 0, 0);

	REFUSED(fd, RELEASE, ARG(release, .handle = old), ENOENT);
	REFUSED(fd, RELEASE, ARG(release, .handle = theirs), ENOENT);
	REFUSED(fd, RELEASE, ARG(release, .handle = 0), ENOENT);
	REFUSED(fd, RELEASE_BATCH, ARG(release_batch, .count = 1, .handles = (uintptr_t)&theirs),
		ENOENT);
	REFUSED(fd, SEND, ARG(send, .handle = theirs), ENOENT);
}

TEST(padding_and_geometry)
{
	const int fd = open_shared();

	REFUSED(fd, PRIVATE, ARG(private, .network = { 8, 2, 0, 1 }), EINVAL);
	REFUSED(fd, PRIVATE, ARG(private, .network = { 12, 2, 0, 0 }), EDOM);
	REFUSED(fd, PRIVATE, ARG(private, .network = { 8, 16, 0, 0 }), EDOM);
	REFUSED(fd, PRIVATE, ARG(private, .network = { 8, 2, 3, 0 }), EDOM);
	REFUSED(fd, LISTEN, ARG(listen, .pad = 1), EINVAL);
	REFUSED(fd, LISTEN, ARG(listen, .port = 8), ERANGE);
	REFUSED(fd, SEND, ARG(send, .pad = 1), EINVAL);
	REFUSED(fd, RELEASE_BATCH, ARG(release_batch, .flags = OMEGA_RELEASE_ALL, .count = 1),
		EINVAL);
}

TEST(one_bad_fault_spoils_the_list)
{
	static const struct omega_fault bad[] = {
		{ OMEGA_FAULT_LINK, 32 }, { OMEGA_FAULT_SWITCH, 4 }, { OMEGA_FAULT_SWITCH, 24 },
		{ 0, 0 }, { 3, 0 },
	};
	const int fd = open_shared();

	for (size_t i = 0; i < ARRAY_LENGTH(bad); i++) {
		const struct omega_fault list[] = { { OMEGA_FAULT_LINK, 9 }, bad[i] };

		REFUSED(fd, SET_FAULTS, ARG(faults, .count = 2, .faults = (uintptr_t)list),
			i < 3 ? ERANGE : EINVAL);
	}
	REFUSED(fd, SET_FAULTS, ARG(faults, .flags = OMEGA_FAULTS_CLEAR | OMEGA_FAULTS_REPLACE),
		EINVAL);
}

TEST(limits)
{
	struct omega_request *requests = calloc(OMEGA_MAX_SET + 1, sizeof(*requests));
	struct omega_answer *answers = calloc(OMEGA_MAX_SET + 1, sizeof(*answers));
	const int fd = open_shared(), wide = open_private(512, 2, 8);
	const uint32_t most = OMEGA_MAX_SET_PATHS / 256;

	REFUSED(fd, CONNECT_BATCH, ARG(connect_batch, .count = OMEGA_MAX_BATCH + 1), E2BIG);
	REFUSED(fd, RELEASE_BATCH, ARG(release_batch, .count = OMEGA_MAX_BATCH + 1), E2BIG);
	REFUSED(fd, SET_FAULTS, ARG(faults, .count = OMEGA_MAX_FAULTS + 1), E2BIG);
	REFUSED(fd, SEND, ARG(send, .length = OMEGA_MAX_MESSAGE + 1), E2BIG);

	FAILS(ask_batch(fd, OMEGA_BATCH_ALL_OR_NONE, requests, OMEGA_MAX_SET + 1, answers), E2BIG);
	FAILS(ask_batch(wide, OMEGA_BATCH_ALL_OR_NONE, requests, most + 1, answers), E2BIG);
	CHECK_EQ(ask_batch(wide, OMEGA_BATCH_ALL_OR_NONE, requests, most, answers), 0);

	for (uint32_t i = 1; i <= OMEGA_MAX_SET; i++)
		requests[i] = BRANCH(0, 1);
	FAILS(ask_batch(fd, 0, requests, OMEGA_MAX_SET + 1, answers), E2BIG);
}

TEST(the_shared_fabric_needs_privilege_to_change)
{
	const int shared = open_shared(), private = open_private(8, 2, 0);
	const struct omega_fault fault = { OMEGA_FAULT_LINK, 9 };

	/* The files under /sys stay root's to open; the capabilities go. */
	CHECK_EQ(seteuid(65534), 0);
	setfsuid(0);
	REFUSED(shared, SET_FAULTS, ARG(faults, .count = 1, .faults = (uintptr_t)&fault), EPERM);
	REFUSED(shared, SET_FAULTS, ARG(faults, .flags = OMEGA_FAULTS_REPLACE), EPERM);
	FAILS(sysfs_write("link_mbps", "1"), EPERM);
	CHECK_EQ(ioctl(shared, OMEGA_IOC_GET_FAULTS, ARG(faults)), 0);
	set_link(private, 9, true);
}
