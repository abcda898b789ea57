// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Named fabrics, faults that belong to a file, and who is behind what. */
#include <sched.h>

#include <libomega.h>

#include "raw.h"

static const struct omega_network eight = { .ports = 8, .radix = 2 };
static const struct omega_network sixteen = { .ports = 16, .radix = 4 };

static int join(const char *name)
{
	struct omega *session = omega_join(name);

	return session ? omega_fd(session) : -1;
}

TEST(a_fabric_has_a_directory_until_its_last_file_closes)
{
	struct omega *maker = omega_create("my-job_1.a", &sixteen, 10);
	const int member = join("my-job_1.a");

	CHECK(maker && member >= 0);
	CHECK(!omega_create("my-job_1.a", &eight, 0) && errno == EEXIST);
	hold(member, 15, 15);
	omega_close(maker);

	CHECK_EQ(sysfs_read("../my-job_1.a/ports"), 16);
	CHECK_EQ(sysfs_read("../my-job_1.a/link_mbps"), 10);
	CHECK_EQ(sysfs_read("../my-job_1.a/stage1/busy_links"), 1);
	CHECK_ERRNO(access("/sys/class/omega/my-job_1.a/stage2", F_OK), ENOENT);
	CHECK_EQ(sysfs_read("statistics/active"), 0);

	close(member);
	CHECK_ERRNO(access("/sys/class/omega/my-job_1.a", F_OK), ENOENT);
	CHECK_ERRNO(join("my-job_1.a"), ENXIO);
}

TEST(names_are_checked_and_free_ones_differ)
{
	static const char *const bad[] = {
		".", "..", "-a", "a/b", "a b", "a\n", "%s", "caf\xe9",
		"abcdefghijklmnopqrstuvwxyz012345"
	};
	struct omega *first = omega_create(NULL, &eight, 0);
	struct omega *second = omega_create(NULL, &eight, 0);
	struct omega_join *unended = ARG(join);

	CHECK(strcmp(omega_name(first), omega_name(second)) && join(omega_name(second)) >= 0);
	for (size_t i = 0; i < ARRAY_LENGTH(bad); i++) {
		CHECK(!omega_create(bad[i], &eight, 0) && errno == EINVAL);
		CHECK_ERRNO(join(bad[i]), EINVAL);
	}
	memset(unended->name, 'a', sizeof(unended->name));
	CHECK_ERRNO(ioctl(open_shared(), OMEGA_IOC_JOIN, unended), EINVAL);
	CHECK(!omega_create(OMEGA_DEFAULT_FABRIC, &eight, 0) && errno == EEXIST);
	CHECK(!omega_create(NULL, &eight, OMEGA_MAX_LINK_MBPS + 1) && errno == E2BIG);
	CHECK_ERRNO(ioctl(omega_fd(first), OMEGA_IOC_JOIN, ARG(join, .name = "omega")), EBUSY);
	CHECK_ERRNO(ioctl(omega_fd(first), OMEGA_IOC_CREATE, ARG(create, .network = eight)), EBUSY);
}

TEST(the_environment_names_the_shared_fabric_or_is_an_error)
{
	struct omega_info info;

	setenv("OMEGA_FABRIC", "chosen", 1);
	CHECK(!omega_open(NULL, OMEGA_ENGINE_AUTO) && errno == ENXIO);
	CHECK(!omega_name(omega_open(&eight, OMEGA_ENGINE_KERNEL)));
	CHECK(omega_create("chosen", &sixteen, 7));
	CHECK_EQ(omega_info(omega_open(NULL, OMEGA_ENGINE_AUTO), &info), 0);
	CHECK(info.network.ports == 16 && info.link_mbps == 7 && !info.state);
}

TEST(only_its_maker_and_root_have_a_say)
{
	const int made = open_shared(), own = open_shared(), other = open_shared();

	CHECK_EQ(seteuid(1001), 0);
	CHECK_EQ(ioctl(made, OMEGA_IOC_CREATE, ARG(create, .network = eight, .name = "hers")), 0);
	CHECK_EQ(ioctl(own, OMEGA_IOC_JOIN, ARG(join, .name = "hers")), 0);
	set_link(own, 9, true);
	CHECK_EQ(sysfs_write("../hers/link_mbps", "5"), 0);

	CHECK(!seteuid(0) && !seteuid(1002));
	CHECK_ERRNO(ioctl(other, OMEGA_IOC_JOIN, ARG(join, .name = "hers")), EPERM);
	CHECK_ERRNO(open("/sys/class/omega/hers/link_mbps", O_WRONLY), EACCES);
	CHECK_EQ(ioctl(other, OMEGA_IOC_JOIN, ARG(join, .name = "omega")), 0);
	CHECK_ERRNO(ioctl(other, OMEGA_IOC_SET_FAULTS, ARG(faults, .flags = OMEGA_FAULTS_OWN)),
		    EPERM);

	CHECK_EQ(seteuid(0), 0);
	CHECK_EQ(ask(join("hers"), REQUEST(0, 7)).status, OMEGA_UNREACHABLE);
}

#define FILES	3
#define KINDS	6

/* The last row of @says is the lasting faults. */
static void check_faults(struct omega *session, const struct omega_fault *faults,
			 bool says[FILES + 1][KINDS])
{
	uint32_t count, listed = 0;
	struct omega_fault *list = omega_get_faults(session, &count);

	for (int i = 0; i < KINDS; i++) {
		if (!says[0][i] && !says[1][i] && !says[2][i] && !says[3][i])
			continue;
		CHECK(listed < count && !memcmp(&list[listed], &faults[i], sizeof(*list)));
		listed++;
	}
	CHECK_EQ(count, listed);
	/* 0:0 leaves by link 0, and passes switch A1, link 8 and switch B1. */
	CHECK_EQ(ask(omega_fd(session), REQUEST(0, 0)).status,
		 count && list->index <= 8 ? OMEGA_UNREACHABLE : OMEGA_GRANTED);
	CHECK_EQ(omega_release_all(session), 0);
	free(list);
}

TEST(a_link_is_broken_while_anybody_says_so)
{
	static const struct omega_fault faults[KINDS] = {
		{ OMEGA_FAULT_LINK, 0 }, { OMEGA_FAULT_SWITCH, 0 }, { OMEGA_FAULT_LINK, 8 },
		{ OMEGA_FAULT_SWITCH, 8 }, { OMEGA_FAULT_SWITCH, 19 }, { OMEGA_FAULT_LINK, 31 },
	};
	struct omega *fabric = omega_create(NULL, &eight, 0), *files[FILES];
	bool says[FILES + 1][KINDS] = {};

	for (int i = 0; i < FILES; i++)
		files[i] = omega_join(omega_name(fabric));
	for (int step = 0; step < 600; step++) {
		const uint32_t file = test_random_below(FILES), which = test_random_below(KINDS);
		const uint32_t whose = test_random_below(4) ? file : FILES;
		const uint32_t flags = test_random_below(3);

		if (test_random_below(3)) {
			CHECK_EQ(omega_set_faults(files[file],
						  flags | (whose == file ? OMEGA_FAULTS_OWN : 0),
						  &faults[which], 1), 0);
			if (flags == OMEGA_FAULTS_REPLACE)
				memset(says[whose], 0, sizeof(says[whose]));
			says[whose][which] = flags != OMEGA_FAULTS_CLEAR;
		} else {
			omega_close(files[file]);
			files[file] = omega_join(omega_name(fabric));
			memset(says[file], 0, sizeof(says[file]));
		}
		check_faults(fabric, faults, says);
	}
}

static void check_users(struct omega *session, uint32_t pid, uint32_t waiter)
{
	const uint32_t none = OMEGA_NONE;
	const struct omega_user wanted[] = {
		{ OMEGA_USER_CIRCUIT, pid, 0, 3, 1, none, none, 0 },
		{ OMEGA_USER_WAITER, waiter, 4, 2, 1, LINK('A', 1, 0), 0, 0 },
		{ OMEGA_USER_FAULTS, pid, none, none, 1, none, none, 0 },
		{ OMEGA_USER_LISTENER, pid, none, 6, 0, none, none, 0 },
	};
	struct omega_users totals;
	const struct omega_user *users = omega_get_users(session, &totals);

	CHECK(users && totals.total == ARRAY_LENGTH(wanted));
	CHECK(!memcmp(users, wanted, sizeof(wanted)));
	CHECK(totals.waited == 1 && totals.stage_waited[0] == 1 && !totals.wait_ns);
}

static const char *fdinfo_from(struct omega *session, const char *key)
{
	return strstr(read_text(FORMAT("/proc/self/fdinfo/%d", omega_fd(session))), key);
}

TEST(users_and_fdinfo_name_the_process_as_the_reader_sees_it)
{
	struct omega *holder = omega_create("who", &eight, 0), *waiter = omega_join("who");
	struct omega_answer answer;
	pid_t child, stranger;

	hold(omega_fd(holder), 0, 3);
	CHECK_EQ(omega_listen(holder, 6, 0), 0);
	CHECK_EQ(omega_set_faults(holder, OMEGA_FAULTS_OWN,
				  &(struct omega_fault) { OMEGA_FAULT_LINK, 7 }, 1), 0);
	child = spawn();
	if (!child)
		_exit(omega_connect(waiter, &REQUEST(4, 2), OMEGA_FOREVER, &answer));
	await_sleep(child);
	check_users(omega_join("who"), getpid(), child);

	CHECK_STR(fdinfo_from(holder, "fabric:"),
		  FORMAT("fabric:\twho\nprocess:\t%d\ncircuit:\t0:3 fanout 1\n"
			 "faults:\t1\nlistener:\t6 queued 0\n", getpid()));
	CHECK_STR(fdinfo_from(waiter, "process:"),
		  FORMAT("process:\t%d\nwaiter:\t4:2 link 8 held by 0:3 pid %d\n", child,
			 getpid()));

	CHECK_EQ(unshare(CLONE_NEWPID), 0);
	stranger = spawn();
	if (!stranger) {
		check_users(omega_join("who"), 0, 0);
		_exit(0);
	}
	reap(stranger);
	kill_and_reap(child);
}
