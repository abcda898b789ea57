// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <arpa/inet.h>
#include <net/ethernet.h>
#include <net/if.h>
#include <netinet/ip.h>
#include <netpacket/packet.h>
#include <sched.h>

#include <libomega_hosts.h>

#include "churn.h"
#include "raw.h"

#define PORTS	8

/* Sends on any interface of the process's namespace, and sees what they all receive. */
static int tap = -1;
/* Of the latest interface for each port, which may have gone since. */
static int indices[PORTS];

/* The old namespace ends, with its interfaces, unless one of them keeps it. */
static void move_house(void)
{
	close(tap);
	CHECK(!unshare(CLONE_NEWNET));
	tap = socket(AF_PACKET, SOCK_DGRAM | SOCK_NONBLOCK, htons(ETH_P_IP));
	CHECK(tap >= 0);
}

static void set_flags(uint32_t port, short flags)
{
	struct ifreq request = { .ifr_ifindex = indices[port] };

	if (ioctl(tap, SIOCGIFNAME, &request))
		return;
	request.ifr_flags = flags;
	ioctl(tap, SIOCSIFFLAGS, &request);
}

static void add_host(struct caller *caller, uint32_t port)
{
	const struct omega_rules rules = caller_rules(caller);
	const uint32_t flags = test_random_below(2) ? OMEGA_ATTACH_KEEP : 0;
	int index = omega_attach(caller->session, port, NULL, &rules, flags);

	if (index < 0 && errno == EBUSY)
		index = omega_attach(caller->session, port, NULL, NULL, flags);
	if (index > 0)
		indices[port] = index;
	set_flags(port, IFF_UP);
}

static void send_packets(uint32_t port)
{
	const struct sockaddr_ll to = {
		.sll_family = AF_PACKET,
		.sll_protocol = htons(ETH_P_IP),
		.sll_ifindex = indices[port],
	};
	struct {
		struct iphdr ip;
		char data[1480];
	} packet = { .ip = { .version = 4, .ihl = 5 } };

	for (int i = test_random_below(40); i; i--) {
		packet.ip.daddr = htonl(0xc6130000 | test_random_below(PORTS + 1));
		sendto(tap, &packet, test_random_below(sizeof(packet)), 0, (const void *)&to,
		       sizeof(to));
	}
}

unsigned int churn_hosts(struct caller *caller)
{
	const uint32_t draw = test_random_below(40), port = test_random_below(PORTS);
	struct omega_traffic traffic;
	unsigned int arrived = 0;
	char byte;

	if (tap < 0 || !draw)
		move_house();
	if (draw == 1)
		set_flags(port, 0);
	else
		add_host(caller, port);
	send_packets(port);

	if (!omega_traffic(caller->session, &traffic, NULL, NULL))
		CHECK_EQ(traffic.packets.sent, traffic.packets.delivered + traffic.packets.dropped +
					       traffic.packets.inside);
	while (read(tap, &byte, 1) >= 0)
		arrived++;
	return arrived;
}
