// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The names and addresses of hosts. Both ranges are those kept for benchmarks. */
#include <arpa/inet.h>
#include <errno.h>
#include <net/if.h>
#include <string.h>
#include <unistd.h>

#include <linux/rtnetlink.h>

#include "cli.h"
#include "hosts/address.h"

#define IPV4_NETWORK	0xc6130000
#define IPV4_TEXT	"198.19."
#define IPV4_PREFIX	15
#define IPV6_TEXT	"2001:2::"
#define IPV6_PREFIX	112
#define LOOPBACK_INDEX	1
#define FOREVER		0xffffffff

struct request {
	struct nlmsghdr header;
	char body[128];
};

static void add_bytes(struct request *request, const void *data, size_t size)
{
	memcpy((char *)request + request->header.nlmsg_len, data, size);
	request->header.nlmsg_len += NLMSG_ALIGN(size);
}

static void add_attribute(struct request *request, uint16_t type, const void *data, size_t size)
{
	const struct rtattr attribute = { RTA_LENGTH(size), type };

	add_bytes(request, &attribute, sizeof(attribute));
	add_bytes(request, data, size);
}

static struct request new_request(uint16_t type, const void *head, size_t size)
{
	struct request request = {
		.header.nlmsg_len = NLMSG_HDRLEN,
		.header.nlmsg_type = type,
		.header.nlmsg_flags = NLM_F_REQUEST | NLM_F_ACK | NLM_F_CREATE,
	};

	add_bytes(&request, head, size);
	return request;
}

/* Returns 0, or -1 with errno set. */
static int ask(int netlink, const struct request *request)
{
	struct {
		struct nlmsghdr header;
		struct nlmsgerr outcome;
	} reply;

	if (send(netlink, request, request->header.nlmsg_len, 0) < 0 ||
	    recv(netlink, &reply, sizeof(reply), 0) < 0)
		return -1;
	errno = -reply.outcome.error;
	return errno ? -1 : 0;
}

static int bring_up(int netlink, int index)
{
	const struct ifinfomsg link = {
		.ifi_index = index, .ifi_flags = IFF_UP, .ifi_change = IFF_UP,
	};
	const struct request request = new_request(RTM_SETLINK, &link, sizeof(link));

	return ask(netlink, &request);
}

static int add_ipv4(int netlink, int index, uint32_t port)
{
	const struct ifaddrmsg head = {
		.ifa_family = AF_INET, .ifa_prefixlen = IPV4_PREFIX, .ifa_index = index,
	};
	const uint32_t address = htonl(IPV4_NETWORK | port);
	struct request request = new_request(RTM_NEWADDR, &head, sizeof(head));

	add_attribute(&request, IFA_LOCAL, &address, sizeof(address));
	return ask(netlink, &request);
}

static struct in6_addr ipv6_of(uint32_t port)
{
	struct in6_addr address;

	inet_pton(AF_INET6, IPV6_TEXT, &address);
	address.s6_addr16[7] = htons(port);
	return address;
}

/*
 * The address is not a preferred one, so that getaddrinfo() gives IPv4 first: a
 * client that tries one address then reaches a server that listens on 0.0.0.0.
 */
static int add_ipv6(int netlink, int index, uint32_t port)
{
	const struct ifaddrmsg head = {
		.ifa_family = AF_INET6, .ifa_prefixlen = IPV6_PREFIX, .ifa_index = index,
	};
	const struct ifa_cacheinfo lifetimes = { .ifa_prefered = 0, .ifa_valid = FOREVER };
	const uint32_t flags = IFA_F_NODAD | IFA_F_NOPREFIXROUTE;
	const struct in6_addr address = ipv6_of(port);
	struct request request = new_request(RTM_NEWADDR, &head, sizeof(head));

	add_attribute(&request, IFA_LOCAL, &address, sizeof(address));
	add_attribute(&request, IFA_FLAGS, &flags, sizeof(flags));
	add_attribute(&request, IFA_CACHEINFO, &lifetimes, sizeof(lifetimes));
	return ask(netlink, &request);
}

/*
 * IPv6 keeps a neighbour for each next hop, even with no link layer, in one table for
 * the whole machine. A gateway, which need not exist, makes that one a host.
 */
static int add_ipv6_route(int netlink, int index)
{
	const struct rtmsg head = {
		.rtm_family = AF_INET6,
		.rtm_dst_len = IPV6_PREFIX,
		.rtm_table = RT_TABLE_MAIN,
		.rtm_protocol = RTPROT_STATIC,
		.rtm_type = RTN_UNICAST,
	};
	const struct in6_addr network = ipv6_of(0);
	const struct in6_addr gateway = { .s6_addr = { 0xfe, 0x80, [15] = 1 } };
	struct request request = new_request(RTM_NEWROUTE, &head, sizeof(head));

	add_attribute(&request, RTA_DST, &network, sizeof(network));
	add_attribute(&request, RTA_GATEWAY, &gateway, sizeof(gateway));
	add_attribute(&request, RTA_OIF, &index, sizeof(index));
	return ask(netlink, &request);
}

void address_configure(int index, uint32_t port)
{
	const int netlink = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE);

	if (netlink < 0 || bring_up(netlink, LOOPBACK_INDEX) || bring_up(netlink, index) ||
	    add_ipv4(netlink, index, port))
		die_errno("cannot give port %u its address", port);
	/* Those two mean that the machine has IPv6 turned off. */
	if ((add_ipv6(netlink, index, port) || add_ipv6_route(netlink, index)) &&
	    errno != EOPNOTSUPP && errno != EACCES)
		die_errno("cannot give port %u its IPv6 address", port);
	close(netlink);
}

void address_print(FILE *file, uint32_t port)
{
	fprintf(file, IPV4_TEXT "%u.%u\t" HOST_NAME "\n", port >> 8, port & 0xff, port);
	fprintf(file, IPV6_TEXT "%x\t" HOST_NAME "\n", port, port);
}

bool address_is_ours(const char *line)
{
	return (!strncmp(line, IPV4_TEXT, strlen(IPV4_TEXT)) ||
		!strncmp(line, IPV6_TEXT, strlen(IPV6_TEXT))) && strstr(line, "\tport");
}
