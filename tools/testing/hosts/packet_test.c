// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Packets across a live network. Times are checked in cycles, or as lower bounds,
 * so a busy machine changes no result.
 */
#include <net/ethernet.h>
#include <netinet/ip6.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include <linux/if_packet.h>
#include <linux/sockios.h>

#include "rig.h"

#define SMALL	sizeof(struct rig_packet)

static const struct omega_rules buffered = { .cell = 256, .buffer = 4 };

static const struct omega_rules every_flow[] = {
	{ .cell = 256, .buffer = 4 },
	{ .cell = 100, .buffer = 1, .flags = OMEGA_SIM_OUTPUT_QUEUES | OMEGA_SIM_INSTANT_CREDIT },
	{ .cell = 512, .buffer = 4, .flags = OMEGA_SIM_DAMQ },
	{ .cell = 256, .buffer = 2, .planes = 2 },
	{ .cell = 256, .flow = OMEGA_SIM_RETRY },
	{ .cell = 256, .flow = OMEGA_SIM_RETRY, .backoff = 7, .planes = 4 },
	{ .cell = 64, .flow = OMEGA_SIM_WORMHOLE, .buffer = 2, .lanes = 4 },
	{ .cell = 256, .flow = OMEGA_SIM_DROP },
};

/* The identity is conflict-free, and holds every source's line. */
static void hold_all(struct rig *rig)
{
	for (uint32_t port = 0; port < rig->network.ports; port++)
		hold(omega_fd(rig->session), port, port);
}

/* Takes what has arrived, which must be in order for each pair. Returns how much it is. */
static uint32_t receive_in_order(struct rig *rig, bool lossless)
{
	uint32_t next[RIG_PORTS][RIG_PORTS] = {}, count = 0;
	struct rig_packet packet;

	for (; rig_receive(rig, &packet); count++) {
		if (lossless)
			CHECK_EQ(packet.number, next[packet.src][packet.dst]);
		CHECK(packet.number >= next[packet.src][packet.dst]);
		next[packet.src][packet.dst] = packet.number + 1;
	}
	return count;
}

/* Half of them wait behind circuits and set out together, so that they meet and overtake. */
static void send_at_random(struct omega_network network, struct omega_rules rules)
{
	const bool lossless = rules.flow != OMEGA_SIM_DROP;
	struct rig *rig = rig_new(network, rules, test_random_below(2) * 100);
	const uint32_t count = 600;
	struct omega_traffic traffic;
	uint64_t bytes = 0, cells = 0;

	hold_all(rig);
	for (uint32_t i = 0; i < count; i++) {
		const size_t size = SMALL + test_random_below(i % 3 ? 32 : RIG_MTU - SMALL + 1);

		rig_send(rig, test_random_below(network.ports), test_random_below(3), size);
		bytes += size;
		cells += (size + rules.cell - 1) / rules.cell;
		if (i == count / 2)
			CHECK(!omega_release_all(rig->session));
		if (!test_random_below(20))
			rig_traffic(rig);
	}

	traffic = rig_drain(rig, 0);
	CHECK_EQ(traffic.packets.sent, count);
	CHECK_EQ(receive_in_order(rig, lossless), traffic.packets.delivered);
	CHECK_EQ(traffic.packets.dropped, traffic.losses[OMEGA_LOSS_CONFLICT]);
	CHECK_EQ(!traffic.packets.dropped, lossless);
	if (lossless) {
		CHECK_EQ(traffic.packets.bytes, bytes);
		CHECK_EQ(traffic.packets.cells, cells);
	}
	CHECK_EQ(rig_read(rig, "statistics/packets"), traffic.packets.delivered);
	CHECK_EQ(rig_read(rig, "statistics/dropped_packets"), traffic.packets.dropped);
	rig_free(rig);
}

SLOW_TEST(packets_arrive_whole_once_and_in_order, 400)
{
	for (size_t i = 0; i < ARRAY_LENGTH(every_flow); i++)
		send_at_random(NETWORK(8, 2, 1 + test_random_below(2), 0), every_flow[i]);
}

/* Of a lone packet: the first cell crosses the stages, and the others follow it. */
TEST(a_packet_takes_its_cycles_and_no_less_time)
{
	const uint32_t cell = 500, cells = 3, stages = 3, cycle_us = cell * 8;
	struct rig *rig = rig_new(NETWORK(8, 2, 0, 0), RULES(cell, .buffer = 4), 1);
	const double start = seconds_now();

	rig_send(rig, 1, 2, (cells - 1) * cell + 1);
	CHECK_EQ(rig_drain(rig, 0).cycles, stages + cells);
	CHECK(seconds_now() - start >= (stages + cells) * cycle_us / 1e6);
}

/* netem sends from a timer's softirq, here often on top of the thread that it has just woken. */
TEST(packets_that_interrupt_the_thread_take_no_less_time)
{
	const uint32_t cell = 1000, cycles = 2, cycle_us = cell * 8, delay_us = 20000;
	struct rig *rig = rig_new(NETWORK(2, 2, 0, 0), RULES(cell, .buffer = 4), 1);
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(0, &cpus);
	CHECK(!sched_setaffinity(0, sizeof(cpus), &cpus));
	CHECK(!sched_setaffinity(rig_thread(omega_name(rig->session)), sizeof(cpus), &cpus));

	for (uint32_t gap_us = 10; gap_us < 400; gap_us += gap_us / 5) {
		const uint64_t before = rig_traffic(rig).packets.delivered;
		double start;

		shell("tc qdisc replace dev omega0 root netem delay %uus rate %zubit", delay_us,
		      SMALL * 8 * 1000000 / gap_us);
		start = seconds_now();
		for (int i = 0; i < 12; i++)
			rig_send(rig, 0, 1, SMALL);
		usleep(delay_us + cycle_us);
		while (rig_traffic(rig).packets.delivered == before)
			usleep(1000);
		CHECK(seconds_now() - start >= (delay_us + cycles * cycle_us) / 1e6);
		while (rig_traffic(rig).packets.delivered < before + 12)
			usleep(2000);
	}
}

TEST(a_new_rate_takes_effect_under_way)
{
	struct rig *rig = rig_new(NETWORK(2, 2, 0, 0), RULES(65536, .buffer = 4), 1);

	/* At half a second each, these would outlast the test's time-out. */
	for (int i = 0; i < 500; i++)
		rig_send(rig, 0, 1, SMALL);
	CHECK(rig_traffic(rig).packets.inside > 250);
	rig_set_rate(rig, 0);
	CHECK_EQ(rig_drain(rig, 0).packets.delivered, 500);
}

/* Each source that sends is kept full. The simulator gives what it should get. */
static void compare_shares(const uint32_t *dests, struct omega_rules rules)
{
	const uint32_t ports = 16, cells = 16, cycles = 3000;
	struct rig *rig = rig_new(NETWORK(ports, 2, 0, 0), rules, 1);
	struct omega_sim_port predicted[ports];
	struct omega_sim_result result;
	struct omega_sim sim = {
		.size = sizeof(sim), .network = rig->network, .flow = rules.flow,
		.buffer = rules.buffer, .length = 1, .warmup = 1000, .cycles = 20000,
		.load = OMEGA_SIM_ONE,
		.dests = { (uintptr_t)dests, ports, sizeof(*dests) },
		.result = { (uintptr_t)&result, 1, sizeof(result) },
		.ports = { (uintptr_t)predicted, ports, sizeof(*predicted) },
	};
	struct omega_traffic traffic;

	CHECK(!omega_call(rig->session, OMEGA_IOC_SIMULATE, &sim));

	/* Several times what it should need. */
	hold_all(rig);
	for (uint32_t src = 0; src < ports; src++)
		for (uint32_t i = 0; i < predicted[src].sent_load * 900 / OMEGA_SIM_ONE; i++)
			rig_send(rig, src, dests[src], cells * rules.cell);
	CHECK(!omega_release_all(rig->session));
	do {
		usleep(10000);
		traffic = rig_traffic(rig);
	} while (traffic.packets.cells < cycles || traffic.cycles < cycles);

	for (uint32_t src = 0; src < ports; src++) {
		CHECK(dests[src] == OMEGA_SIM_SILENT || rig->ports[src].from.inside);
		CHECK_NEAR((double)rig->ports[src].from.cells / traffic.cycles,
			   (double)predicted[src].sent_load / OMEGA_SIM_ONE, 0.05);
	}
	rig_free(rig);
}

SLOW_TEST(flows_get_the_shares_that_the_simulator_gives, 600)
{
	/* Pairs of source and destination. The last set is drawn at random. */
	static const uint8_t sets[][5][2] = {
		{ { 0, 3 }, { 8, 2 }, { 1, 9 }, { 1, 9 }, { 1, 9 } },
		{ { 4, 0 }, { 5, 0 }, { 6, 0 }, { 7, 0 }, { 12, 2 } },
	};

	for (size_t set = 0; set <= ARRAY_LENGTH(sets); set++) {
		uint32_t dests[16];

		memset(dests, 0xff, sizeof(dests));
		for (size_t i = 0; i < ARRAY_LENGTH(sets[0]); i++)
			if (set < ARRAY_LENGTH(sets))
				dests[sets[set][i][0]] = sets[set][i][1];
			else
				dests[test_random_below(16)] = test_random_below(4);
		compare_shares(dests, RULES(32, .buffer = 4));
		compare_shares(dests, RULES(32, .flow = OMEGA_SIM_RETRY));
	}
}

static unsigned long wakings(pid_t thread)
{
	const char *line = strstr(read_text(FORMAT("/proc/%d/status", thread)), "\nvoluntary");
	unsigned long count = 0;

	CHECK(line && sscanf(line, " voluntary_ctxt_switches: %lu", &count) == 1);
	CHECK(count);
	return count;
}

/* With a timer it would sleep hundreds of times. It may still have its last rest to take. */
static void check_thread_sleeps(struct rig *rig)
{
	const pid_t thread = rig_thread(omega_name(rig->session));
	unsigned long before;

	usleep(50000);
	before = wakings(thread);
	usleep(200000);
	CHECK(wakings(thread) - before <= 3);
}

/* Sends lone packets until one is less than a cycle late. */
static void send_on_time(struct rig *rig, size_t size, uint32_t cycle_us)
{
	for (int try = 0; try < 200; try++) {
		const uint64_t before = rig_traffic(rig).cycles;
		const double start = seconds_now();
		double taken_us;
		uint64_t cycles;
		char byte;

		rig_send(rig, 1, 2, size);
		CHECK_EQ(recv(rig->receiver, &byte, 1, 0), 1);
		taken_us = (seconds_now() - start) * 1e6;
		cycles = rig_traffic(rig).cycles - before;
		if (taken_us < (cycles + 1) * cycle_us)
			return;
	}
	FAIL("a packet of %zu bytes is always late", size);
}

TEST(the_thread_wakes_in_time_for_an_arrival)
{
	for (size_t i = 0; i < ARRAY_LENGTH(every_flow); i++) {
		struct omega_rules rules = every_flow[i];
		struct rig *rig;

		rules.cell = 500;
		rig = rig_new(NETWORK(8, 2, 0, 0), rules, 1);
		send_on_time(rig, SMALL, rules.cell * 8);
		send_on_time(rig, RIG_MTU, rules.cell * 8);
		rig_free(rig);
	}
}

/* The packet takes 27 cycles. The thread wakes for it, for its arrival, and after a rest. */
TEST(the_thread_sleeps_through_cycles_until_there_has_been_a_circuit)
{
	struct rig *rig = rig_new(NETWORK(8, 2, 0, 0), RULES(64, .buffer = 4), 1);
	const pid_t thread = rig_thread(omega_name(rig->session));
	unsigned long before;
	char byte;

	check_thread_sleeps(rig);
	before = wakings(thread);
	rig_send(rig, 1, 2, RIG_MTU);
	CHECK_EQ(recv(rig->receiver, &byte, 1, 0), 1);
	CHECK(wakings(thread) - before <= 4);

	release(omega_fd(rig->session), hold(omega_fd(rig->session), 0, 0));
	do {
		before = wakings(thread);
		rig_send(rig, 1, 2, RIG_MTU);
		CHECK_EQ(recv(rig->receiver, &byte, 1, 0), 1);
	} while (wakings(thread) - before < 12);
}

/* The packet takes a quarter of a second, in which nothing is to be done. */
TEST(cycles_that_the_thread_sleeps_through_are_not_lag)
{
	for (bool lag = true; lag;) {
		struct rig *rig = rig_new(NETWORK(8, 2, 0, 0), RULES(8192, .buffer = 4), 1);

		rig_send(rig, 1, 2, SMALL);
		lag = rig_drain(rig, 0).max_lag_ns > 50000000;
		rig_free(rig);
	}
}

TEST(a_circuit_stalls_packets_at_no_cost_and_loses_none)
{
	struct rig *rig = rig_new(NETWORK(8, 2, 0, 0), buffered, 100);
	const uint64_t circuit = hold(omega_fd(rig->session), 0, 3);
	int charged;

	/* More than the simulator takes from one source. */
	for (int i = 0; i < 300; i++)
		rig_send(rig, 4, 2, 1000);
	rig_send(rig, 1, 6, 1000);
	rig_drain(rig, 300);
	check_thread_sleeps(rig);
	CHECK_EQ(rig_traffic(rig).packets.delivered, 1);
	CHECK_EQ(rig->ports[4].from.inside, 300);
	CHECK(!ioctl(rig->sender, SIOCOUTQ, &charged) && charged >= 300 * 1000);

	release(omega_fd(rig->session), circuit);
	rig_drain(rig, 0);
	CHECK_EQ(receive_in_order(rig, true), 301);
	CHECK(!ioctl(rig->sender, SIOCOUTQ, &charged) && !charged);
	check_thread_sleeps(rig);
}

TEST(a_packet_that_waits_keeps_no_page_of_its_senders_ring)
{
	struct rig *rig = rig_new(NETWORK(2, 2, 0, 0), buffered, 100);
	const struct sockaddr_ll to = { AF_PACKET, htons(ETH_P_IP), .sll_ifindex = rig->index[0] };
	const struct tpacket_req ring = { getpagesize(), 1, getpagesize(), 1 };
	const int fd = socket(AF_PACKET, SOCK_DGRAM, 0);
	struct rig_packet packet;
	struct tpacket_hdr *frame;
	void *bytes;

	CHECK(!setsockopt(fd, SOL_PACKET, PACKET_TX_RING, &ring, sizeof(ring)));
	frame = mmap(NULL, ring.tp_block_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	CHECK(frame != MAP_FAILED);
	bytes = (char *)frame + TPACKET_HDRLEN - sizeof(to);
	rig_send(rig, 0, 1, RIG_MTU);
	CHECK_EQ(recv(rig->receiver, bytes, RIG_MTU, 0), RIG_MTU);

	hold_all(rig);
	frame->tp_len = RIG_MTU;
	frame->tp_status = TP_STATUS_SEND_REQUEST;
	CHECK_EQ(sendto(fd, NULL, 0, MSG_DONTWAIT, (const struct sockaddr *)&to, sizeof(to)),
		 RIG_MTU);
	memset(bytes, 0, RIG_MTU);
	CHECK(!omega_release_all(rig->session));
	rig_drain(rig, 0);
	CHECK(rig_receive(rig, &packet));
}

TEST(a_fault_drops_packets_even_those_that_wait)
{
	struct rig *rig = rig_new(NETWORK(8, 2, 0, 0), buffered, 100);
	const int fd = omega_fd(rig->session);

	hold(fd, 0, 3);
	rig_send(rig, 4, 2, 1000);
	check_thread_sleeps(rig);
	set_link(fd, LINK('B', 1, 1), true);
	rig_send(rig, 4, 2, 1000);
	CHECK_EQ(rig_drain(rig, 0).losses[OMEGA_LOSS_FAULT], 2);

	CHECK(!omega_release_all(rig->session));
	set_link(fd, LINK('B', 1, 1), false);
	rig_send(rig, 4, 2, 1000);
	CHECK_EQ(rig_drain(rig, 0).packets.delivered, 1);
}

/* A cycle takes 66 ms, and the thread sleeps through four. */
TEST(the_first_fault_or_circuit_spares_a_packet_that_is_inside)
{
	for (int fault = 0; fault < 2; fault++) {
		struct rig *rig = rig_new(NETWORK(8, 2, 0, 0), RULES(8192, .buffer = 4), 1);

		rig_send(rig, 4, 2, SMALL);
		usleep(100000);
		if (fault)
			set_link(omega_fd(rig->session), LINK('B', 1, 1), true);
		else
			hold(omega_fd(rig->session), 0, 3);
		rig_send(rig, 4, 2, SMALL);
		CHECK_EQ(rig_drain(rig, !fault).packets.delivered, 1);
		CHECK_EQ(rig_traffic(rig).losses[OMEGA_LOSS_FAULT], fault);
		rig_free(rig);
	}
}

TEST(an_extra_stage_goes_round_a_fault_or_a_circuit)
{
	struct rig *rig = rig_new(NETWORK(8, 2, 1, 0), buffered, 100);
	const int fd = omega_fd(rig->session);

	/* Each takes one of the two paths from 4 to 2. */
	set_link(fd, LINK('A', 1, 0), true);
	for (int i = 0; i < 20; i++)
		rig_send(rig, 4, 2, 1000);
	CHECK_EQ(rig_drain(rig, 0).packets.delivered, 20);
	set_link(fd, LINK('A', 1, 0), false);

	hold(fd, 0, 3);
	for (int i = 0; i < 20; i++)
		rig_send(rig, 4, 2, 1000);
	rig_drain(rig, 0);
	CHECK_EQ(receive_in_order(rig, true), 40);
}

TEST(what_is_not_unicast_ip_for_a_port_is_counted_as_dropped)
{
	static const uint32_t addresses[] = { 0xc6130008, 0xc613ffff, 0xffffffff, 0xe0000001 };
	struct rig *rig = rig_new(NETWORK(8, 2, 0, 0), buffered, 0);
	struct ip6_hdr six = { .ip6_vfc = 0x60, .ip6_dst.s6_addr = { 0x20, 0x01, [15] = 1 } };
	struct iphdr four = { .version = 4, .ihl = 5, .daddr = htonl(0xc6130001) };
	struct omega_traffic traffic;

	/* Each of the others is one of these, with one thing wrong. */
	rig_send_bytes(rig, 0, ETH_P_IP, &four, sizeof(four));
	rig_send_bytes(rig, 0, ETH_P_IPV6, &six, sizeof(six));

	rig_send_bytes(rig, 0, ETH_P_IP, &four, 1);
	rig_send_bytes(rig, 0, ETH_P_IP, &four, sizeof(four) - 1);
	rig_send_bytes(rig, 0, ETH_P_IPV6, &six, sizeof(six) - 1);
	rig_send_bytes(rig, 0, ETH_P_ARP, &four, sizeof(four));
	rig_send_bytes(rig, 0, ETH_P_IP, &six, sizeof(six));
	for (size_t i = 0; i < ARRAY_LENGTH(addresses); i++) {
		four.daddr = htonl(addresses[i]);
		rig_send_bytes(rig, 0, ETH_P_IP, &four, sizeof(four));
	}
	six.ip6_dst.s6_addr[14] = 1;
	rig_send_bytes(rig, 0, ETH_P_IPV6, &six, sizeof(six));
	six.ip6_dst = (struct in6_addr) { .s6_addr = { 0xff, 0x02, [15] = 1 } };
	rig_send_bytes(rig, 0, ETH_P_IPV6, &six, sizeof(six));

	traffic = rig_drain(rig, 0);
	CHECK_EQ(traffic.packets.delivered, 2);
	CHECK_EQ(traffic.losses[OMEGA_LOSS_UNROUTABLE], 11);
}

TEST(a_source_is_bounded_and_stops_a_qdisc)
{
	struct rig *rig = rig_new(NETWORK(2, 2, 0, 0), buffered, 0);
	struct omega_traffic traffic;

	shell("ip link set omega0 txqueuelen 50 && tc qdisc add dev omega1 root pfifo limit 100");
	hold_all(rig);
	for (int i = 0; i < 80; i++) {
		rig_send(rig, 0, 1, SMALL);
		rig_send(rig, 1, 0, SMALL);
	}
	CHECK_EQ(rig_traffic(rig).losses[OMEGA_LOSS_OVERFLOW], 30);
	CHECK_EQ(rig->ports[1].from.sent, 16);

	CHECK(!omega_release_all(rig->session));
	do
		traffic = rig_drain(rig, 0);
	while (traffic.packets.sent < 160);
	CHECK_EQ(receive_in_order(rig, true), 130);
}

/* A cycle lasts half a second, so more are due in one than the thread injects without a pause. */
TEST(many_packets_set_out_at_once_and_are_counted_while_hosts_send)
{
	struct rig *rig = rig_new(NETWORK(8, 2, 0, 0), RULES(65536, .buffer = 4), 1);
	const uint32_t count = 3000;
	pid_t sender;

	hold_all(rig);
	sender = spawn();
	if (!sender) {
		for (uint32_t i = 0; i < count; i++)
			rig_send(rig, i % 8, i % 3, SMALL);
		_exit(0);
	}
	while (rig_traffic(rig).packets.inside < count)
		;
	kill_and_reap(sender);

	rig_set_rate(rig, 0);
	CHECK(!omega_release_all(rig->session));
	rig_drain(rig, 0);
	CHECK_EQ(receive_in_order(rig, true), count);
}

/* No CPU runs 8 cycles in a nanosecond. */
TEST(lag_is_recorded_with_the_rate_that_was_reached)
{
	struct rig *rig = rig_new(NETWORK(2, 2, 0, 0), RULES(16, .buffer = 4), OMEGA_MAX_LINK_MBPS);
	struct omega_traffic traffic;
	double start;

	hold_all(rig);
	for (int i = 0; i < 500; i++)
		rig_send(rig, 0, 1, RIG_MTU);
	start = seconds_now();
	CHECK(!omega_release_all(rig->session));
	traffic = rig_drain(rig, 0);

	CHECK(traffic.max_lag_ns >= traffic.cycles);
	CHECK(traffic.lag_mbps < OMEGA_MAX_LINK_MBPS / 8);
	test_note("%.1f ms behind after %.1f ms, at %u Mbit/s", traffic.max_lag_ns / 1e6,
		  (seconds_now() - start) * 1e3, traffic.lag_mbps);
	CHECK_EQ(rig_read(rig, "statistics/max_lag_ns"), traffic.max_lag_ns);
}
