// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Interfaces: who may make one, what is refused, and all the ways in which one can go. */
#include <net/if.h>
#include <sched.h>

#include <linux/rtnetlink.h>

#include "rig.h"

#define NOBODY	65534

static struct omega *new_fabric(uint32_t ports)
{
	struct omega *session = omega_create(NULL, &NETWORK(ports, 2, 0, 0), 100);

	CHECK(session && !unshare(CLONE_NEWNET));
	return session;
}

static uint32_t hosts_of(struct omega *session)
{
	struct omega_traffic traffic;

	CHECK(!omega_traffic(session, &traffic, NULL, NULL));
	return traffic.hosts;
}

TEST(bad_requests_are_refused_and_start_nothing)
{
	static const struct {
		struct omega_rules rules;
		int error;
	} bad[] = {
		{ { .buffer = 4 }, EINVAL },
		{ { .cell = OMEGA_MIN_CELL - 1, .buffer = 4 }, EINVAL },
		{ { .cell = OMEGA_MAX_CELL + 1, .buffer = 4 }, E2BIG },
		{ { .cell = 256 }, EINVAL },
		{ { .cell = 256, .buffer = OMEGA_SIM_MAX_BUFFER + 1 }, E2BIG },
		{ { .cell = 256, .buffer = 4, .flow = 4 }, EINVAL },
		{ { .cell = 256, .buffer = 4, .flags = OMEGA_SIM_DRY_RUN }, EINVAL },
		{ { .cell = 256, .buffer = 4, .backoff = 1 }, EINVAL },
		{ { .cell = 256, .buffer = 4, .pad = 1 }, EINVAL },
	};
	struct omega *session = new_fabric(8);
	struct omega_attach *endless = ARG(attach);
	struct omega_traffic traffic;

	for (size_t i = 0; i < ARRAY_LENGTH(bad); i++)
		CHECK_ERRNO(omega_attach(session, 0, NULL, &bad[i].rules, 0), bad[i].error);
	CHECK_ERRNO(omega_attach(session, 8, NULL, NULL, 0), ERANGE);
	CHECK_ERRNO(omega_attach(session, 0, NULL, NULL, 2), EINVAL);
	CHECK_ERRNO(omega_attach(session, 0, "lo", NULL, 0), EEXIST);
	CHECK_ERRNO(omega_attach(session, 0, "a/b", NULL, 0), EINVAL);
	CHECK_ERRNO(omega_attach(session, 0, "a%s", NULL, 0), EINVAL);
	CHECK_ERRNO(omega_attach(session, 0, "sixteen-letters!", NULL, 0), EINVAL);
	memset(endless->name, 'a', sizeof(endless->name));
	CHECK_ERRNO(omega_call(session, OMEGA_IOC_ATTACH, endless), EINVAL);
	CHECK_ERRNO(omega_locate(session, 0), ENODEV);
	CHECK_ERRNO(omega_locate(session, 8), ERANGE);
	CHECK_ERRNO(omega_traffic(session, &traffic, NULL, edge_memory(8, PROT_WRITE)), EFAULT);
	CHECK_ERRNO(ioctl(open_private(8, 2, 0), OMEGA_IOC_ATTACH, ARG(attach)), EOPNOTSUPP);

	CHECK_EQ(hosts_of(session), 0);
	rig_await_no_thread(omega_name(session));
}

TEST(the_default_fabric_has_one_set_of_rules_for_as_long_as_it_has_hosts)
{
	const struct omega_rules retry = { .cell = 64, .flow = OMEGA_SIM_RETRY };
	struct omega *first = omega_join(OMEGA_DEFAULT_FABRIC);
	struct omega *second = omega_join(OMEGA_DEFAULT_FABRIC);
	struct omega_attach *attach = ARG(attach, .port = 2, .name = "net%d");

	CHECK(first && second && !unshare(CLONE_NEWNET));
	CHECK(!omega_call(first, OMEGA_IOC_ATTACH, attach));
	CHECK_STR(attach->name, "net0");
	CHECK_EQ(attach->ifindex, if_nametoindex("net0"));
	CHECK_EQ(attach->rules.cell, OMEGA_DEFAULT_CELL);
	CHECK(rig_thread(OMEGA_DEFAULT_FABRIC));

	CHECK_ERRNO(omega_attach(second, 2, NULL, NULL, 0), EADDRINUSE);
	CHECK_ERRNO(omega_attach(second, 3, NULL, &retry, 0), EBUSY);
	CHECK(omega_attach(first, 3, NULL, &attach->rules, 0) > 0);

	omega_close(first);
	CHECK_EQ(if_nametoindex("net0"), 0);
	rig_await_no_thread(OMEGA_DEFAULT_FABRIC);
	CHECK(omega_attach(second, 2, NULL, &retry, 0) > 0);
}

TEST(an_ordinary_user_needs_a_namespace_of_its_own)
{
	struct omega *session = new_fabric(8);

	CHECK(omega_attach(session, 0, NULL, NULL, OMEGA_ATTACH_KEEP) > 0);
	CHECK(!setgid(NOBODY) && !setuid(NOBODY));
	CHECK_ERRNO(omega_attach(session, 1, NULL, NULL, 0), EPERM);
	CHECK(!unshare(CLONE_NEWUSER));
	CHECK_ERRNO(omega_attach(session, 1, NULL, NULL, 0), EPERM);
	CHECK(!unshare(CLONE_NEWNET));
	CHECK(omega_attach(session, 1, NULL, NULL, 0) > 0);
	CHECK(omega_locate(session, 1) >= 0);
	CHECK_ERRNO(omega_locate(session, 0), EPERM);
}

TEST(an_interface_goes_with_its_namespace_unless_it_keeps_it)
{
	struct omega *session = new_fabric(8);
	int kept;

	CHECK(omega_attach(session, 0, "kept", NULL, OMEGA_ATTACH_KEEP) > 0);
	CHECK(!unshare(CLONE_NEWNET));
	CHECK(omega_attach(session, 1, NULL, NULL, 0) > 0);
	CHECK(!unshare(CLONE_NEWNET));
	while (hosts_of(session) > 1)
		usleep(10000);
	CHECK_ERRNO(omega_locate(session, 1), ENODEV);
	CHECK(omega_attach(session, 1, NULL, NULL, 0) > 0);

	kept = omega_locate(session, 0);
	CHECK_EQ(fcntl(kept, F_GETFD), FD_CLOEXEC);
	CHECK(!setns(kept, CLONE_NEWNET) && if_nametoindex("kept"));
}

/* The kernel deletes an interface under RTNL alone, and tells of it just before it is gone. */
TEST(a_file_may_close_while_its_last_interface_is_deleted)
{
	const struct sockaddr_nl news = {
		AF_NETLINK, .nl_groups = 1 << (RTNLGRP_IPV4_NETCONF - 1)
	};

	for (int round = 0; round < 10; round++) {
		struct omega *session = new_fabric(2);
		const int listener = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);
		const char *fabric = strdupa(omega_name(session));
		struct nlmsghdr message;

		CHECK(omega_attach(session, 0, NULL, NULL, 0) > 0);
		CHECK(!bind(listener, (const struct sockaddr *)&news, sizeof(news)));
		shell("ip link del omega0 &");
		CHECK_EQ(recv(listener, &message, sizeof(message), 0), sizeof(message));
		CHECK_EQ(message.nlmsg_type, RTM_DELNETCONF);
		usleep(round * 100);
		omega_close(session);
		rig_await_no_thread(fabric);
		close(listener);
	}
}

SLOW_TEST(a_fabric_has_1024_hosts_at_most, 600)
{
	struct omega *session;

	if (!strcmp(getenv("OMEGA_KERNEL") ?: "", "debug"))
		test_skip("it takes minutes on this kernel");
	session = new_fabric(2 * OMEGA_MAX_HOSTS);
	for (uint32_t host = 0; host < OMEGA_MAX_HOSTS; host++) {
		if (host % 32 == 0)
			CHECK(!unshare(CLONE_NEWNET));
		CHECK(omega_attach(session, 2 * host + 1, NULL, NULL, OMEGA_ATTACH_KEEP) > 0);
	}
	CHECK_ERRNO(omega_attach(session, 0, NULL, NULL, 0), E2BIG);
	omega_close(session);
}

/* Sends between all ports, whatever has become of them, for a bounded time. */
static pid_t flood(struct rig *rig)
{
	const pid_t child = spawn();
	const int bytes = 1 << 18;

	if (child)
		return child;
	close(omega_fd(rig->session));
	CHECK(!setsockopt(rig->sender, SOL_SOCKET, SO_SNDBUFFORCE, &bytes, sizeof(bytes)));
	for (int i = 0; i < 1000000; i++)
		rig_try_send(rig, test_random_below(8), test_random_below(8), RIG_MTU);
	_exit(0);
}

static void await_more(struct rig *rig, const __u64 *counter)
{
	uint64_t before;

	rig_traffic(rig);
	for (before = *counter; *counter < before + 5; usleep(2000))
		rig_traffic(rig);
}

SLOW_TEST(interfaces_go_down_move_and_end_under_load, 400)
{
	struct rig *rig = rig_new(NETWORK(8, 2, 1, 0), RULES(256, .buffer = 4), 2);
	const int home = open("/proc/self/ns/net", O_RDONLY);
	const pid_t flooder = flood(rig);
	const char *fabric;
	int away;

	await_more(rig, &rig->ports[1].received);
	shell("ip link set omega1 down");
	await_more(rig, &rig->ports[0].from.dropped);
	shell("ip link set omega1 name renamed up");
	await_more(rig, &rig->ports[1].received);

	CHECK(!unshare(CLONE_NEWNET));
	away = open("/proc/self/ns/net", O_RDONLY);
	CHECK(!setns(home, CLONE_NEWNET));
	shell("ip link set omega2 netns /proc/self/fd/%d up && ip link del omega3", away);
	await_more(rig, &rig->ports[2].received);
	close(away);
	while (rig_traffic(rig).hosts > 6)
		usleep(10000);

	rig->index[3] = omega_attach(rig->session, 3, "again", NULL, 0);
	shell("ip link set again up");
	await_more(rig, &rig->ports[3].received);
	CHECK(rig_traffic(rig).losses[OMEGA_LOSS_NO_HOST]);

	fabric = strdupa(omega_name(rig->session));
	rig_free(rig);
	rig_await_no_thread(fabric);
	CHECK_EQ(if_nametoindex("omega0"), 0);
	kill_and_reap(flooder);
}
