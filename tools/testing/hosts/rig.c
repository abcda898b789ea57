// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <arpa/inet.h>
#include <glob.h>
#include <net/ethernet.h>
#include <net/if.h>
#include <netpacket/packet.h>
#include <sched.h>
#include <stdarg.h>

#include "rig.h"

static int packet_socket(uint16_t protocol, int buffer_option)
{
	const int fd = socket(AF_PACKET, SOCK_DGRAM | SOCK_CLOEXEC, htons(protocol));
	const int bytes = 64 << 20;

	CHECK(fd >= 0);
	CHECK(!setsockopt(fd, SOL_SOCKET, buffer_option, &bytes, sizeof(bytes)));
	return fd;
}

struct rig *rig_new(struct omega_network network, struct omega_rules rules, uint32_t mbps)
{
	struct rig *rig = calloc(1, sizeof(*rig));

	CHECK(rig && !unshare(CLONE_NEWNET));
	rig->network = network;
	rig->session = omega_create(NULL, &network, mbps);
	CHECK(rig->session);
	rig->sender = packet_socket(0, SO_SNDBUFFORCE);
	rig->receiver = packet_socket(ETH_P_IP, SO_RCVBUFFORCE);

	for (uint32_t port = 0; port < network.ports; port++) {
		struct ifreq request = { .ifr_flags = IFF_UP };

		rig->index[port] = omega_attach(rig->session, port, NULL, &rules, 0);
		CHECK(rig->index[port] > 0);
		snprintf(request.ifr_name, sizeof(request.ifr_name), "omega%u", port);
		CHECK(!ioctl(rig->sender, SIOCSIFFLAGS, &request));
	}
	return rig;
}

void rig_free(struct rig *rig)
{
	omega_close(rig->session);
	close(rig->sender);
	close(rig->receiver);
	free(rig);
}

int rig_send_bytes(struct rig *rig, uint32_t src, uint16_t protocol, const void *data, size_t size)
{
	const struct sockaddr_ll to = {
		.sll_family = AF_PACKET,
		.sll_protocol = htons(protocol),
		.sll_ifindex = rig->index[src],
	};

	return sendto(rig->sender, data, size, 0, (const struct sockaddr *)&to, sizeof(to));
}

static void fill(unsigned char *bytes, const struct rig_packet *packet)
{
	memcpy(bytes, packet, sizeof(*packet));
	for (size_t i = sizeof(*packet); i < ntohs(packet->ip.tot_len); i++)
		bytes[i] = i * 7 + packet->number + packet->src;
}

int rig_try_send(struct rig *rig, uint32_t src, uint32_t dst, size_t size)
{
	const struct rig_packet packet = {
		.ip = {
			.version = 4, .ihl = 5, .tot_len = htons(size),
			.daddr = htonl(0xc6130000 | dst),
		},
		src, dst, rig->numbers[src][dst]++,
	};
	unsigned char bytes[RIG_MTU];

	fill(bytes, &packet);
	return rig_send_bytes(rig, src, ETH_P_IP, bytes, size);
}

void rig_send(struct rig *rig, uint32_t src, uint32_t dst, size_t size)
{
	CHECK_EQ(rig_try_send(rig, src, dst, size), size);
}

bool rig_receive(struct rig *rig, struct rig_packet *packet)
{
	unsigned char got[RIG_MTU + 1], wanted[RIG_MTU];
	struct sockaddr_ll at;
	socklen_t length = sizeof(at);
	const ssize_t size = recvfrom(rig->receiver, got, sizeof(got), MSG_DONTWAIT,
				      (struct sockaddr *)&at, &length);

	if (size < 0 && errno == EAGAIN)
		return false;
	CHECK(size >= (ssize_t)sizeof(*packet));
	memcpy(packet, got, sizeof(*packet));
	CHECK_EQ(size, ntohs(packet->ip.tot_len));
	CHECK_EQ(at.sll_ifindex, rig->index[packet->dst]);
	fill(wanted, packet);
	CHECK(!memcmp(got, wanted, size));
	return true;
}

static void check_conserved(const struct omega_packets *packets)
{
	CHECK_EQ(packets->sent, packets->delivered + packets->dropped + packets->inside);
}

struct omega_traffic rig_traffic(struct rig *rig)
{
	uint64_t received = 0, losses = 0;
	struct omega_traffic traffic;

	CHECK(!omega_traffic(rig->session, &traffic, rig->ports, NULL));
	check_conserved(&traffic.packets);
	for (uint32_t port = 0; port < rig->network.ports; port++) {
		check_conserved(&rig->ports[port].from);
		received += rig->ports[port].received;
	}
	for (size_t i = 0; i < ARRAY_LENGTH(traffic.losses); i++)
		losses += traffic.losses[i];
	CHECK_EQ(received, traffic.packets.delivered);
	CHECK_EQ(losses, traffic.packets.dropped);
	return traffic;
}

struct omega_traffic rig_drain(struct rig *rig, uint64_t inside)
{
	for (;; usleep(2000)) {
		const struct omega_traffic traffic = rig_traffic(rig);

		if (traffic.packets.inside <= inside)
			return traffic;
	}
}

uint64_t rig_read(struct rig *rig, const char *name)
{
	return sysfs_read(FORMAT("../%s/%s", omega_name(rig->session), name));
}

void rig_set_rate(struct rig *rig, uint32_t mbps)
{
	CHECK(!sysfs_write(FORMAT("../%s/link_mbps", omega_name(rig->session)),
			   FORMAT("%u\n", mbps)));
}

pid_t rig_thread(const char *fabric)
{
	pid_t thread = 0;
	glob_t found;

	CHECK(!glob("/proc/[0-9]*/comm", 0, NULL, &found));
	for (size_t i = 0; i < found.gl_pathc; i++)
		if (!strcmp(read_text(found.gl_pathv[i]), FORMAT("omega/%s\n", fabric)))
			thread = atoi(found.gl_pathv[i] + strlen("/proc/"));
	globfree(&found);
	return thread;
}

void rig_await_no_thread(const char *fabric)
{
	while (rig_thread(fabric))
		usleep(1000);
}

void shell(const char *format, ...)
{
	char command[512];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(command, sizeof(command), format, arguments);
	va_end(arguments);
	if (system(command))
		FAIL("this failed: %s", command);
}
