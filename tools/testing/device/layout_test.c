// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The released ABI, as numbers. This also runs as a 32-bit program. A line here
 * may be added, or a size may grow; to change any other breaks users.
 */
#include <stddef.h>

#include <omega.h>

#include "harness.h"

#define SIZE(name, bytes)		CHECK_EQ(sizeof(struct omega_##name), bytes)
#define AT(name, member, offset)	CHECK_EQ(offsetof(struct omega_##name, member), offset)

TEST(sizes_and_offsets)
{
	SIZE(network, 16);
	AT(network, ports, 0);
	AT(network, radix, 4);
	AT(network, extra_stages, 8);
	AT(network, pad, 12);

	SIZE(info, 80);
	AT(info, size, 0);
	AT(info, flags, 4);
	AT(info, version, 8);
	AT(info, features, 12);
	AT(info, network, 16);
	AT(info, stages, 32);
	AT(info, paths, 36);
	AT(info, state, 40);
	AT(info, link_mbps, 44);
	AT(info, max_batch, 48);
	AT(info, max_set, 52);
	AT(info, max_message, 56);
	AT(info, queue_bytes, 60);
	AT(info, file_bytes, 64);
	AT(info, module_bytes, 72);

	SIZE(private, 24);
	AT(private, size, 0);
	AT(private, flags, 4);
	AT(private, network, 8);

	SIZE(create, 64);
	AT(create, size, 0);
	AT(create, flags, 4);
	AT(create, network, 8);
	AT(create, link_mbps, 24);
	AT(create, pad, 28);
	AT(create, name, 32);

	SIZE(join, 40);
	AT(join, size, 0);
	AT(join, flags, 4);
	AT(join, name, 8);

	SIZE(request, 16);
	AT(request, src, 0);
	AT(request, dst, 4);
	AT(request, path, 8);
	AT(request, flags, 12);

	SIZE(answer, 32);
	AT(answer, handle, 0);
	AT(answer, status, 8);
	AT(answer, dst, 12);
	AT(answer, path, 16);
	AT(answer, link, 20);
	AT(answer, holder_src, 24);
	AT(answer, holder_dst, 28);

	SIZE(connect, 64);
	AT(connect, size, 0);
	AT(connect, flags, 4);
	AT(connect, request, 8);
	AT(connect, timeout_ns, 24);
	AT(connect, answer, 32);

	SIZE(release, 24);
	AT(release, size, 0);
	AT(release, flags, 4);
	AT(release, handle, 8);
	AT(release, refusals, 16);

	SIZE(connect_batch, 40);
	AT(connect_batch, size, 0);
	AT(connect_batch, flags, 4);
	AT(connect_batch, count, 8);
	AT(connect_batch, done, 12);
	AT(connect_batch, requests, 16);
	AT(connect_batch, answers, 24);
	AT(connect_batch, timeout_ns, 32);

	SIZE(release_batch, 24);
	AT(release_batch, size, 0);
	AT(release_batch, flags, 4);
	AT(release_batch, count, 8);
	AT(release_batch, done, 12);
	AT(release_batch, handles, 16);

	SIZE(counters, 56);
	AT(counters, requests, 0);
	AT(counters, granted, 8);
	AT(counters, blocked, 16);
	AT(counters, unreachable, 24);
	AT(counters, withdrawn, 32);
	AT(counters, released, 40);
	AT(counters, active, 48);

	SIZE(stage_state, 16);
	AT(stage_state, blocked, 0);
	AT(stage_state, busy_links, 8);
	AT(stage_state, pad, 12);

	SIZE(circuit_state, 16);
	AT(circuit_state, fanout, 0);
	AT(circuit_state, dst, 4);
	AT(circuit_state, path, 8);
	AT(circuit_state, flags, 12);

	SIZE(link_state, 24);
	AT(link_state, granted, 0);
	AT(link_state, blocked, 8);
	AT(link_state, holder, 16);
	AT(link_state, input, 20);
	AT(link_state, faults, 21);
	AT(link_state, pad, 22);

	SIZE(snapshot, 88);
	AT(snapshot, size, 0);
	AT(snapshot, flags, 4);
	AT(snapshot, stages, 8);
	AT(snapshot, circuits, 16);
	AT(snapshot, links, 24);
	AT(snapshot, counters, 32);

	SIZE(fault, 8);
	AT(fault, kind, 0);
	AT(fault, index, 4);

	SIZE(faults, 24);
	AT(faults, size, 0);
	AT(faults, flags, 4);
	AT(faults, count, 8);
	AT(faults, total, 12);
	AT(faults, faults, 16);

	SIZE(user, 32);
	AT(user, kind, 0);
	AT(user, pid, 4);
	AT(user, src, 8);
	AT(user, dst, 12);
	AT(user, count, 16);
	AT(user, link, 20);
	AT(user, holder_src, 24);
	AT(user, pad, 28);

	SIZE(users, 232);
	AT(users, size, 0);
	AT(users, flags, 4);
	AT(users, count, 8);
	AT(users, total, 12);
	AT(users, users, 16);
	AT(users, waited, 24);
	AT(users, wait_ns, 32);
	AT(users, stage_waited, 40);

	SIZE(listen, 16);
	AT(listen, size, 0);
	AT(listen, flags, 4);
	AT(listen, port, 8);
	AT(listen, pad, 12);

	SIZE(send, 32);
	AT(send, size, 0);
	AT(send, flags, 4);
	AT(send, handle, 8);
	AT(send, data, 16);
	AT(send, length, 24);
	AT(send, pad, 28);

	SIZE(receive, 32);
	AT(receive, size, 0);
	AT(receive, flags, 4);
	AT(receive, data, 8);
	AT(receive, capacity, 16);
	AT(receive, length, 20);
	AT(receive, src, 24);
	AT(receive, stream, 28);

	SIZE(drain, 32);
	AT(drain, size, 0);
	AT(drain, flags, 4);
	AT(drain, unread, 8);
	AT(drain, dropped, 16);
	AT(drain, dropped_bytes, 24);

	SIZE(totals, 32);
	AT(totals, size, 0);
	AT(totals, flags, 4);
	AT(totals, messages, 8);
	AT(totals, bytes, 16);
	AT(totals, dropped_bytes, 24);

	SIZE(deliver, 80);
	AT(deliver, size, 0);
	AT(deliver, flags, 4);
	AT(deliver, requests, 8);
	AT(deliver, data, 16);
	AT(deliver, count, 24);
	AT(deliver, length, 28);
	AT(deliver, timeout_ns, 32);
	AT(deliver, answer, 40);
	AT(deliver, delay, 72);
	AT(deliver, pad, 76);

	SIZE(sim_array, 16);
	AT(sim_array, addr, 0);
	AT(sim_array, count, 8);
	AT(sim_array, item_size, 12);

	SIZE(sim_packet, 24);
	AT(sim_packet, cycle, 0);
	AT(sim_packet, src, 8);
	AT(sim_packet, dst, 12);
	AT(sim_packet, length, 16);
	AT(sim_packet, pad, 20);

	SIZE(sim_rate, 16);
	AT(sim_rate, src, 0);
	AT(sim_rate, dst, 4);
	AT(sim_rate, rate, 8);
	AT(sim_rate, pad, 12);

	SIZE(sim_delivery, 16);
	AT(sim_delivery, latency, 0);
	AT(sim_delivery, network_latency, 4);
	AT(sim_delivery, path, 8);
	AT(sim_delivery, fate, 12);

	SIZE(sim_arrival, 32);
	AT(sim_arrival, id, 0);
	AT(sim_arrival, cycle, 8);
	AT(sim_arrival, delivery, 16);

	SIZE(sim_access, 16);
	AT(sim_access, value, 0);
	AT(sim_access, dst, 8);
	AT(sim_access, hot, 12);
	AT(sim_access, fate, 14);

	SIZE(sim_port, 64);
	AT(sim_port, offered, 0);
	AT(sim_port, sent, 8);
	AT(sim_port, received, 16);
	AT(sim_port, word, 24);
	AT(sim_port, flags, 32);
	AT(sim_port, pad, 36);
	AT(sim_port, offered_load, 40);
	AT(sim_port, sent_load, 48);
	AT(sim_port, received_load, 56);

	SIZE(sim_stage, 40);
	AT(sim_stage, packets, 0);
	AT(sim_stage, blocked, 8);
	AT(sim_stage, combined, 16);
	AT(sim_stage, occupancy, 24);
	AT(sim_stage, reply_occupancy, 32);

	SIZE(sim_link, 24);
	AT(sim_link, packets, 0);
	AT(sim_link, occupancy, 8);
	AT(sim_link, load, 16);

	SIZE(sim_sample, 24);
	AT(sim_sample, count, 0);
	AT(sim_sample, accepted, 8);
	AT(sim_sample, network_latency, 16);

	SIZE(sim_interval, 104);
	AT(sim_interval, cycle, 0);
	AT(sim_interval, all, 8);
	AT(sim_interval, hot, 32);
	AT(sim_interval, cold, 56);
	AT(sim_interval, bystanders, 80);

	SIZE(sim_mark, 48);
	AT(sim_mark, cycle, 0);
	AT(sim_mark, queued, 8);
	AT(sim_mark, in_flight, 16);
	AT(sim_mark, count, 24);
	AT(sim_mark, latency, 32);
	AT(sim_mark, network_latency, 40);

	SIZE(sim_latency, 48);
	AT(sim_latency, count, 0);
	AT(sim_latency, mean, 8);
	AT(sim_latency, ci95, 16);
	AT(sim_latency, min, 24);
	AT(sim_latency, p50, 28);
	AT(sim_latency, p90, 32);
	AT(sim_latency, p99, 36);
	AT(sim_latency, p999, 40);
	AT(sim_latency, max, 44);

	SIZE(sim_class, 120);
	AT(sim_class, accepted, 0);
	AT(sim_class, accepted_ci95, 8);
	AT(sim_class, sources, 16);
	AT(sim_class, pad, 20);
	AT(sim_class, latency, 24);
	AT(sim_class, network_latency, 72);

	SIZE(sim_result, 640);
	AT(sim_result, flags, 0);
	AT(sim_result, idle_latency, 4);
	AT(sim_result, cycles, 8);
	AT(sim_result, offered, 16);
	AT(sim_result, generated, 24);
	AT(sim_result, delivered, 32);
	AT(sim_result, dropped, 40);
	AT(sim_result, unreachable, 48);
	AT(sim_result, queued, 56);
	AT(sim_result, in_flight, 64);
	AT(sim_result, hops, 72);
	AT(sim_result, retries, 80);
	AT(sim_result, combined, 88);
	AT(sim_result, switches, 96);
	AT(sim_result, crosspoints, 104);
	AT(sim_result, buffer_slots, 112);
	AT(sim_result, slowdown, 120);
	AT(sim_result, memory_use, 128);
	AT(sim_result, memory_use_max, 136);
	AT(sim_result, hot_word, 144);
	AT(sim_result, all, 152);
	AT(sim_result, hot, 272);
	AT(sim_result, cold, 392);
	AT(sim_result, bystanders, 512);
	AT(sim_result, work, 632);

	SIZE(sim, 360);
	AT(sim, size, 0);
	AT(sim, flags, 4);
	AT(sim, network, 8);
	AT(sim, flow, 24);
	AT(sim, length, 28);
	AT(sim, buffer, 32);
	AT(sim, backoff, 36);
	AT(sim, seed, 40);
	AT(sim, warmup, 48);
	AT(sim, cycles, 56);
	AT(sim, quota, 64);
	AT(sim, load, 68);
	AT(sim, hot_fraction, 72);
	AT(sim, hot_port, 76);
	AT(sim, bystanders, 80);
	AT(sim, sources, 84);
	AT(sim, outstanding, 88);
	AT(sim, memory_cycles, 92);
	AT(sim, wait_buffer, 96);
	AT(sim, pad, 100);
	AT(sim, bytes_needed, 104);
	AT(sim, faults, 112);
	AT(sim, dests, 128);
	AT(sim, trace, 144);
	AT(sim, addends, 160);
	AT(sim, result, 176);
	AT(sim, ports, 192);
	AT(sim, stages, 208);
	AT(sim, links, 224);
	AT(sim, deliveries, 240);
	AT(sim, accesses, 256);
	AT(sim, planes, 272);
	AT(sim, lanes, 276);
	AT(sim, burst, 280);
	AT(sim, hot_from, 288);
	AT(sim, hot_until, 296);
	AT(sim, interval, 304);
	AT(sim, flows, 312);
	AT(sim, intervals, 328);
	AT(sim, marks, 344);

	SIZE(rules, 32);
	AT(rules, cell, 0);
	AT(rules, flow, 4);
	AT(rules, flags, 8);
	AT(rules, buffer, 12);
	AT(rules, backoff, 16);
	AT(rules, lanes, 20);
	AT(rules, planes, 24);
	AT(rules, pad, 28);

	SIZE(attach, 64);
	AT(attach, size, 0);
	AT(attach, flags, 4);
	AT(attach, port, 8);
	AT(attach, ifindex, 12);
	AT(attach, name, 16);
	AT(attach, rules, 32);

	SIZE(locate, 16);
	AT(locate, size, 0);
	AT(locate, flags, 4);
	AT(locate, port, 8);
	AT(locate, netns, 12);

	SIZE(packets, 48);
	AT(packets, sent, 0);
	AT(packets, delivered, 8);
	AT(packets, dropped, 16);
	AT(packets, inside, 24);
	AT(packets, bytes, 32);
	AT(packets, cells, 40);

	SIZE(port_traffic, 72);
	AT(port_traffic, from, 0);
	AT(port_traffic, received, 48);
	AT(port_traffic, received_bytes, 56);
	AT(port_traffic, flags, 64);
	AT(port_traffic, pad, 68);

	SIZE(traffic, 192);
	AT(traffic, size, 0);
	AT(traffic, flags, 4);
	AT(traffic, ports, 8);
	AT(traffic, queues, 16);
	AT(traffic, rules, 24);
	AT(traffic, hosts, 56);
	AT(traffic, lag_mbps, 60);
	AT(traffic, max_lag_ns, 64);
	AT(traffic, cycles, 72);
	AT(traffic, packets, 80);
	AT(traffic, losses, 128);
}

TEST(ioctl_numbers)
{
	CHECK_EQ(OMEGA_IOC_MAGIC, 0xe7);
	CHECK_EQ(OMEGA_IOC_INFO, 0xc050e700);
	CHECK_EQ(OMEGA_IOC_PRIVATE, 0x4018e701);
	CHECK_EQ(OMEGA_IOC_CREATE, 0xc040e709);
	CHECK_EQ(OMEGA_IOC_JOIN, 0x4028e70a);
	CHECK_EQ(OMEGA_IOC_CONNECT, 0xc040e702);
	CHECK_EQ(OMEGA_IOC_RELEASE, 0xc018e703);
	CHECK_EQ(OMEGA_IOC_CONNECT_BATCH, 0xc028e704);
	CHECK_EQ(OMEGA_IOC_RELEASE_BATCH, 0xc018e705);
	CHECK_EQ(OMEGA_IOC_SNAPSHOT, 0xc058e706);
	CHECK_EQ(OMEGA_IOC_SET_FAULTS, 0xc018e707);
	CHECK_EQ(OMEGA_IOC_GET_FAULTS, 0xc018e708);
	CHECK_EQ(OMEGA_IOC_USERS, 0xc0e8e70b);
	CHECK_EQ(OMEGA_IOC_LISTEN, 0x4010e710);
	CHECK_EQ(OMEGA_IOC_SEND, 0x4020e711);
	CHECK_EQ(OMEGA_IOC_RECEIVE, 0xc020e712);
	CHECK_EQ(OMEGA_IOC_DRAIN, 0xc020e713);
	CHECK_EQ(OMEGA_IOC_TOTALS, 0xc020e714);
	CHECK_EQ(OMEGA_IOC_DELIVER, 0xc050e715);
	CHECK_EQ(OMEGA_IOC_SIMULATE, 0xc168e720);
	CHECK_EQ(OMEGA_IOC_ATTACH, 0xc040e730);
	CHECK_EQ(OMEGA_IOC_LOCATE, 0xc010e731);
	CHECK_EQ(OMEGA_IOC_TRAFFIC, 0xc0c0e732);
}

TEST(flags_and_constants)
{
	CHECK_EQ(OMEGA_NONE, 0xffffffff);
	CHECK_EQ(OMEGA_FOREVER, 0xffffffffffffffff);
	CHECK_EQ(OMEGA_INFO_PRIVATE, 1);
	CHECK_EQ(OMEGA_FEATURE_FABRIC, 1);
	CHECK_EQ(OMEGA_FEATURE_SIMULATE, 2);
	CHECK_EQ(OMEGA_FEATURE_MESSAGES, 4);
	CHECK_EQ(OMEGA_REQUEST_XOR, 1);
	CHECK_EQ(OMEGA_REQUEST_PATH, 2);
	CHECK_EQ(OMEGA_REQUEST_BRANCH, 4);
	CHECK_EQ(OMEGA_REQUEST_NEW_PASS, 8);
	CHECK_EQ(OMEGA_BATCH_ALL_OR_NONE, 1);
	CHECK_EQ(OMEGA_RELEASE_ALL, 1);
	CHECK_EQ(OMEGA_CIRCUIT_MINE, 1);
	CHECK_EQ(OMEGA_CIRCUIT_CUT, 2);
	CHECK_EQ(OMEGA_FAULTS_CLEAR, 1);
	CHECK_EQ(OMEGA_FAULTS_REPLACE, 2);
	CHECK_EQ(OMEGA_LISTEN_STREAMS, 1);
	CHECK_EQ(OMEGA_MESSAGE_DONTWAIT, 1);
	CHECK_EQ(OMEGA_MESSAGE_MORE, 2);
	CHECK_EQ(OMEGA_MESSAGE_CONTINUES, 4);
	CHECK_EQ(OMEGA_SIM_ONE, 1000000000);
	CHECK_EQ(OMEGA_SIM_SILENT, 0xffffffff);
	CHECK_EQ(OMEGA_SIM_PORT_SOURCE, 1);
	CHECK_EQ(OMEGA_SIM_PORT_BYSTANDER, 2);
	CHECK_EQ(OMEGA_SIM_NO_CI, 0xffffffffffffffff);
	CHECK_EQ(OMEGA_SIM_SATURATED, 1);
	CHECK_EQ(OMEGA_GRANTED, 1);
	CHECK_EQ(OMEGA_BLOCKED, 2);
	CHECK_EQ(OMEGA_UNREACHABLE, 3);
	CHECK_EQ(OMEGA_WITHDRAWN, 4);
	CHECK_EQ(OMEGA_FAULT_LINK, 1);
	CHECK_EQ(OMEGA_FAULT_SWITCH, 2);
	CHECK_EQ(OMEGA_SIM_BUFFERED, 0);
	CHECK_EQ(OMEGA_SIM_DROP, 1);
	CHECK_EQ(OMEGA_SIM_RETRY, 2);
	CHECK_EQ(OMEGA_SIM_OUTPUT_QUEUES, 1);
	CHECK_EQ(OMEGA_SIM_INSTANT_CREDIT, 2);
	CHECK_EQ(OMEGA_SIM_MEMORY, 4);
	CHECK_EQ(OMEGA_SIM_COMBINING, 8);
	CHECK_EQ(OMEGA_SIM_DRY_RUN, 16);
	CHECK_EQ(OMEGA_SIM_DELIVERED, 1);
	CHECK_EQ(OMEGA_SIM_DROPPED, 2);
	CHECK_EQ(OMEGA_SIM_UNREACHABLE, 3);
	CHECK_EQ(OMEGA_SIM_WORMHOLE, 3);
	CHECK_EQ(OMEGA_SIM_DAMQ, 32);
	CHECK_EQ(OMEGA_FEATURE_JOBS, 8);
	CHECK_EQ(OMEGA_FEATURE_HOSTS, 16);
	CHECK_EQ(OMEGA_CONNECT_POLL, 1);
	CHECK_EQ(OMEGA_BATCH_POLL, 2);
	CHECK_EQ(OMEGA_RELEASE_DONTWAIT, 2);
	CHECK_EQ(OMEGA_FAULTS_OWN, 4);
	CHECK_EQ(OMEGA_DELIVER_OUTLAST, 8);
	CHECK_EQ(OMEGA_ATTACH_KEEP, 1);
}
