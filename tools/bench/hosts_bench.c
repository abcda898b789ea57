// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * What a packet costs between two hosts of 64 ports, beside what else could join
 * two namespaces: a veth pair with netem, and a path as Mininet would build it,
 * of seven veth links with tbf, joined by bridges. A bare veth pair, which
 * emulates nothing, shows how much of each is the sender's and the receiver's.
 *
 * One CPU is left on, and all the time in which it is not idle counts: that of the
 * UDP sender, the receiver's stack, timers and threads. There are two loads:
 *
 * - one flow, flat out on links too fast to fill, so each packet crosses alone;
 * - 16 flows that nearly fill their links. The others carry them on one path, at
 *   16 times the rate.
 *
 * Runs on: 6.12
 */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include <linux/if_ether.h>
#include <linux/sock_diag.h>

#include <libomega_hosts.h>

#include "bench.h"

#define FLOWS		16
#define BATCH		32
#define HEADERS		28
#define MTU		1500
#define ROUNDS		20
#define SECONDS		0.25
#define LINKS		7
/* More than the CPU can fill. */
#define FAST_MBPS	10000
/* Packets a second, which every path can carry under emulation. */
#define PACED_PPS	6000
/* Flow i goes from port i to this port + i, and no two share a link. */
#define FIRST_SINK	32

enum { FABRIC, NETEM, CHAIN, BARE, PATHS };

struct load {
	unsigned int flows;
	unsigned int size;
	double pps;		/* INFINITY for flat out */
};

struct path {
	const char *name;
	double target;
	void (*set_rate)(struct path *path, const struct load *load);
	int spaces[LINKS + 1];
	struct omega *session;
	int senders[FLOWS];
	int receiver;
};

struct outcome {
	double pps;
	double cpu_us;
};

static int must(int result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

static void __attribute__((format(printf, 2, 3))) shell_in(int space, const char *format, ...)
{
	va_list arguments;
	char *command;

	va_start(arguments, format);
	must(vasprintf(&command, format, arguments), "vasprintf");
	va_end(arguments);
	must(setns(space, CLONE_NEWNET), "setns");
	if (system(command))
		errx(1, "this failed: %s", command);
	free(command);
}

static int new_space(void)
{
	must(unshare(CLONE_NEWNET), "unshare");
	return must(open("/proc/self/ns/net", O_RDONLY), "open");
}

/* Flow i goes to the address of the first sink + i * @step, in space @last. */
static void open_sockets(struct path *path, unsigned int last, unsigned int step)
{
	struct sockaddr_in to = { .sin_family = AF_INET, .sin_port = htons(5000) };

	must(setns(path->spaces[last], CLONE_NEWNET), "setns");
	path->receiver = must(socket(AF_INET, SOCK_DGRAM, 0), "socket");
	must(bind(path->receiver, (const struct sockaddr *)&to, sizeof(to)), "bind");

	must(setns(path->spaces[0], CLONE_NEWNET), "setns");
	for (unsigned int i = 0; i < FLOWS; i++) {
		to.sin_addr.s_addr = htonl(0xc6130000 + FIRST_SINK + i * step);
		path->senders[i] = must(socket(AF_INET, SOCK_DGRAM, 0), "socket");
		must(connect(path->senders[i], (const struct sockaddr *)&to, sizeof(to)),
		     "connect");
	}
}

/* The rate at which @flows of the load's fill a link, if a packet takes @bytes of it. */
static unsigned int link_mbps(const struct load *load, unsigned int flows, unsigned int bytes)
{
	return fmin(FAST_MBPS, ceil(load->pps * flows / load->flows * bytes * 8 / 1e6));
}

static void set_fabric_rate(struct path *path, const struct load *load)
{
	const unsigned int cells = (load->size + OMEGA_DEFAULT_CELL - 1) / OMEGA_DEFAULT_CELL;

	shell_in(path->spaces[0], "echo %u >/sys/class/omega/%s/link_mbps",
		 link_mbps(load, 1, cells * OMEGA_DEFAULT_CELL), omega_name(path->session));
}

static void make_fabric(struct path *path)
{
	path->session = omega_create(NULL, &(struct omega_network) { 64, 2, 0, 0 }, FAST_MBPS);
	must(path->session ? 0 : -1, "omega_create");
	for (unsigned int end = 0; end < 2; end++) {
		const unsigned int own = end * FIRST_SINK, peer = FIRST_SINK - own;

		path->spaces[end] = new_space();
		for (unsigned int i = 0; i < FLOWS; i++)
			must(omega_attach(path->session, own + i, NULL, NULL, 0), "omega_attach");
		shell_in(path->spaces[end],
			 "for i in $(seq 0 %u); do echo link set omega$i up; echo address add 198.19.0.$((%u + i)) peer 198.19.0.$((%u + i)) dev omega$i; done | ip -batch -",
			 FLOWS - 1, own, peer);
	}
	open_sockets(path, 1, 1);
}

/* The delay is the longest that the fabric's thread lets a packet wait. */
static void set_netem_rate(struct path *path, const struct load *load)
{
	shell_in(path->spaces[0], "tc qdisc replace dev out root netem delay 100us rate %umbit",
		 link_mbps(load, load->flows, load->size + ETH_HLEN));
}

static void set_tbf_rate(struct path *path, const struct load *load)
{
	for (unsigned int link = 0; link < LINKS; link++)
		shell_in(path->spaces[link],
			 "tc qdisc replace dev out root tbf rate %umbit burst 15k limit 1m",
			 link_mbps(load, load->flows, load->size + ETH_HLEN));
}

static void make_veths(struct path *path, unsigned int links)
{
	for (unsigned int i = 0; i <= links; i++)
		path->spaces[i] = new_space();
	for (unsigned int i = 0; i < links; i++)
		shell_in(path->spaces[i],
			 "ip link add name out up type veth peer name in netns /proc/self/fd/%d",
			 path->spaces[i + 1]);
	for (unsigned int i = 1; i < links; i++)
		shell_in(path->spaces[i], "ip link add name switch up type bridge && %s && %s",
			 "ip link set in up master switch", "ip link set out master switch");
	shell_in(path->spaces[0], "ip address add 198.19.0.1/24 dev out");
	shell_in(path->spaces[links], "ip address add 198.19.0.%u/24 dev in && ip link set in up",
		 FIRST_SINK);
	open_sockets(path, links, 0);
}

/* The receiver is never read. Once it is full, it counts all that comes as dropped. */
static uint32_t arrived(const struct path *path)
{
	uint32_t info[SK_MEMINFO_VARS];
	socklen_t size = sizeof(info);

	must(getsockopt(path->receiver, SOL_SOCKET, SO_MEMINFO, info, &size), "getsockopt");
	return info[SK_MEMINFO_DROPS];
}

/* Seconds in which the CPU has not been idle. /proc/stat would round them to ticks. */
static double busy(void)
{
	FILE *file = fopen("/proc/timer_list", "r");
	char line[256];
	double idle_ns;

	while (file && fgets(line, sizeof(line), file)) {
		if (sscanf(line, " .idle_sleeptime : %lf", &idle_ns) == 1) {
			fclose(file);
			return bench_wall() - idle_ns / 1e9;
		}
	}
	errx(1, "/proc/timer_list gives no idle time");
}

static void pause_until(double time)
{
	const double left = time - bench_wall();

	if (left > 0)
		usleep(left * 1e6);
}

static struct outcome offer(const struct path *path, const struct load *load)
{
	static char payload[MTU];
	struct iovec bytes = { payload, load->size - HEADERS };
	struct mmsghdr batch[BATCH] = {
		[0 ... BATCH - 1].msg_hdr = { .msg_iov = &bytes, .msg_iovlen = 1 }
	};
	const uint32_t before = arrived(path);
	const double busy_before = busy(), start = bench_wall();
	struct outcome outcome;

	for (unsigned int sent = BATCH; bench_wall() < start + SECONDS; sent += BATCH) {
		for (unsigned int i = 0; i < load->flows; i++)
			must(sendmmsg(path->senders[i], batch, BATCH / load->flows, 0), "sendmmsg");
		pause_until(start + sent / load->pps);
	}
	outcome.pps = (arrived(path) - before) / (bench_wall() - start);
	/* What is still on its way is paid for too. */
	usleep(30000);
	outcome.cpu_us = (busy() - busy_before) * 1e6 / (arrived(path) - before);
	return outcome;
}

/* The paths take short turns, so that each has its share of a machine's slow spells. */
static void compare_costs(struct path *paths, const struct load *load)
{
	double costs[PATHS] = {};
	char name[80];

	for (int i = 0; i < BARE; i++)
		paths[i].set_rate(&paths[i], load);
	for (int round = 0; round < ROUNDS; round++)
		for (int i = 0; i < PATHS; i++)
			costs[i] += offer(&paths[i], load).cpu_us / ROUNDS;

	for (int i = NETEM; i < PATHS; i++) {
		const double own = costs[FABRIC], other = costs[i];

		snprintf(name, sizeof(name), "hosts: %u bytes, %s, vs %s", load->size,
			 load->flows == 1 ? "alone" : "16 flows", paths[i].name);
		bench_row(name, own, "us", other, other / own, paths[i].target);
	}
}

/* A path that falls behind by a twentieth of the time, in each of three tries, does not. */
static bool holds(struct path *path, const struct load *load)
{
	path->set_rate(path, load);
	for (int try = 0; try < 3; try++)
		if (offer(path, load).pps >= 0.95 * load->pps)
			return true;
	return false;
}

/* In Mbit/s of full packets. */
static double highest_rate(struct path *path)
{
	struct load load = { FLOWS, MTU, PACED_PPS };
	double low = 0, high;

	for (; holds(path, &load); load.pps *= 2)
		low = load.pps;
	high = load.pps;
	for (int step = 0; step < 4; step++) {
		load.pps = (low + high) / 2;
		*(holds(path, &load) ? &low : &high) = load.pps;
	}
	return low * MTU * 8 / 1e6;
}

int main(void)
{
	static const struct load loads[] = {
		{ 1, 64, INFINITY }, { 1, MTU, INFINITY },
		{ FLOWS, 64, PACED_PPS }, { FLOWS, MTU, PACED_PPS },
	};
	struct path paths[PATHS] = {
		[FABRIC] = { .set_rate = set_fabric_rate },
		[NETEM] = { "veth and netem", 1, .set_rate = set_netem_rate },
		[CHAIN] = { "7 veth and tbf", 2, .set_rate = set_tbf_rate },
		[BARE] = { .name = "bare veth", .target = BENCH_NONE },
	};
	double fabric, chain;

	shell_in(new_space(), "echo 0 | tee /sys/devices/system/cpu/cpu[1-9]/online >/dev/null");
	make_fabric(&paths[FABRIC]);
	make_veths(&paths[NETEM], 1);
	make_veths(&paths[CHAIN], LINKS);
	make_veths(&paths[BARE], 1);
	for (int i = 0; i < PATHS; i++)
		while (!arrived(&paths[i]))
			offer(&paths[i], &loads[1]);

	for (size_t i = 0; i < sizeof(loads) / sizeof(*loads); i++)
		compare_costs(paths, &loads[i]);
	fabric = highest_rate(&paths[FABRIC]);
	chain = highest_rate(&paths[CHAIN]);
	bench_row("hosts: highest total rate on one CPU, vs 7 veth and tbf", fabric, "Mbit/s",
		  chain, fabric / chain, BENCH_NONE);
	return 0;
}
