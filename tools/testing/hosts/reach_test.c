// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Sockets on the hosts that "omegactl run" makes, with the kernel's default settings. */
#include <netdb.h>
#include <sched.h>

#include "rig.h"

/* Returns a session inside the run. Outside, it runs @test in there, and returns NULL. */
static struct omega *inside_run(const char *options, const char *test)
{
	if (getenv("OMEGA_FABRIC"))
		return omega_open(NULL, OMEGA_ENGINE_KERNEL);
	shell("said=$(omegactl run %s -- /proc/%d/exe %s 2>&1) || %s", options, getpid(), test,
	      "{ echo \"$said\" | sed 's/^/# /'; false; }");
	return NULL;
}

/* A UDP socket on the host of @port, bound to what its name resolves to. */
static int open_host(struct omega *session, uint32_t port, int family, struct addrinfo **address)
{
	const struct addrinfo hints = { .ai_family = family, .ai_socktype = SOCK_DGRAM };
	const int space = omega_locate(session, port), bytes = 16 << 20;
	int fd;

	CHECK(!setns(space, CLONE_NEWNET) && !close(space));
	CHECK_EQ(getaddrinfo(FORMAT("port%u", port), "5000", &hints, address), 0);
	fd = socket((*address)->ai_family, SOCK_DGRAM, 0);
	CHECK(!bind(fd, (*address)->ai_addr, (*address)->ai_addrlen));
	CHECK(!setsockopt(fd, SOL_SOCKET, SO_RCVBUFFORCE, &bytes, sizeof(bytes)));
	return fd;
}

static void send_to(int fd, const struct addrinfo *to, const void *data, size_t size)
{
	CHECK_EQ(sendto(fd, data, size, 0, to->ai_addr, to->ai_addrlen), size);
}

static void check_totals(struct omega *session, uint64_t packets)
{
	struct omega_traffic traffic;

	CHECK(!omega_traffic(session, &traffic, NULL, NULL));
	CHECK_EQ(traffic.packets.sent, packets);
	CHECK_EQ(traffic.packets.delivered, packets);
}

static void greet_all(struct omega *session, int family)
{
	struct addrinfo *addresses[64];
	int fds[64];

	for (uint8_t port = 0; port < 64; port++)
		fds[port] = open_host(session, port, family, &addresses[port]);
	for (uint8_t src = 0; src < 64; src++)
		for (uint8_t dst = 0; dst < 64; dst++)
			send_to(fds[src], addresses[dst], &src, 1);

	for (uint8_t dst = 0; dst < 64; dst++) {
		uint64_t heard = 0;

		for (uint8_t i = 0, src; i < 64; i++) {
			CHECK_EQ(recv(fds[dst], &src, 1, 0), 1);
			heard |= 1ULL << src;
		}
		CHECK(heard == UINT64_MAX);
	}
}

SLOW_TEST(all_64_hosts_reach_each_other, 600)
{
	struct omega *session = inside_run("--ports 64 --hosts all", "all_64_*");

	if (!session)
		return;
	greet_all(session, AF_INET);
	greet_all(session, AF_INET6);
	check_totals(session, 2 * 64 * 63);
}

/* The sender outruns the link by far, and only its socket's buffer holds it back. */
SLOW_TEST(udp_is_lossless_and_in_order_over_several_paths, 300)
{
	struct omega *session = inside_run("--extra-stages 2 --hosts 4 --mbps 8", "udp_*");
	struct addrinfo *from, *to;
	uint32_t data[1000] = {};
	uint64_t packets = 0;
	int sender, receiver;

	if (!session)
		return;
	sender = open_host(session, 1, AF_UNSPEC, &from);
	receiver = open_host(session, 2, AF_UNSPEC, &to);
	CHECK_EQ(to->ai_family, AF_INET);

	for (uint32_t i = 0; i < ARRAY_LENGTH(data); i++) {
		const size_t size = (i * 7 % ARRAY_LENGTH(data) + 1) * sizeof(*data);

		data[0] = i;
		send_to(sender, to, data, size);
		packets += (size + 8 + 1479) / 1480;
	}
	for (uint32_t i = 0; i < ARRAY_LENGTH(data); i++) {
		CHECK_EQ(recv(receiver, data, sizeof(data), 0),
			 (i * 7 % ARRAY_LENGTH(data) + 1) * sizeof(*data));
		CHECK_EQ(data[0], i);
	}
	check_totals(session, packets);
}
