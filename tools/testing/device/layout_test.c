// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The released ABI, as numbers. This also runs as a 32-bit program. A number here
 * may be added, or a size may grow; to change any other breaks users.
 */
#include <stddef.h>

#include <omega.h>

#include "harness.h"

/* A row of the table: a struct, its size, and where each member is. */
#define STRUCT(name, bytes, ...)			\
	do {						\
		struct omega_##name layout;		\
							\
		CHECK_EQ(sizeof(layout), bytes);	\
		__VA_ARGS__;				\
	} while (0)
#define AT(member, offset) CHECK_EQ(offsetof(typeof(layout), member), offset)
/* The argument of every ioctl begins in the same way. */
#define ARGUMENT(name, bytes, ...) STRUCT(name, bytes, AT(size, 0), AT(flags, 4), __VA_ARGS__)

TEST(sizes_and_offsets)
{
	STRUCT(network, 16, AT(ports, 0), AT(radix, 4), AT(extra_stages, 8), AT(pad, 12));
	ARGUMENT(info, 80, AT(version, 8), AT(features, 12), AT(network, 16), AT(stages, 32),
		 AT(paths, 36), AT(state, 40), AT(link_mbps, 44), AT(max_batch, 48),
		 AT(max_set, 52), AT(max_message, 56), AT(queue_bytes, 60), AT(file_bytes, 64),
		 AT(module_bytes, 72));
	ARGUMENT(private, 24, AT(network, 8));
	ARGUMENT(create, 64, AT(network, 8), AT(link_mbps, 24), AT(pad, 28), AT(name, 32));
	ARGUMENT(join, 40, AT(name, 8));
	STRUCT(request, 16, AT(src, 0), AT(dst, 4), AT(path, 8), AT(flags, 12));
	STRUCT(answer, 32, AT(handle, 0), AT(status, 8), AT(dst, 12), AT(path, 16), AT(link, 20),
	       AT(holder_src, 24), AT(holder_dst, 28));
	ARGUMENT(connect, 64, AT(request, 8), AT(timeout_ns, 24), AT(answer, 32));
	ARGUMENT(release, 24, AT(handle, 8), AT(refusals, 16));
	ARGUMENT(connect_batch, 40, AT(count, 8), AT(done, 12), AT(requests, 16), AT(answers, 24),
		 AT(timeout_ns, 32));
	ARGUMENT(release_batch, 24, AT(count, 8), AT(done, 12), AT(handles, 16));
	STRUCT(counters, 56, AT(requests, 0), AT(granted, 8), AT(blocked, 16), AT(unreachable, 24),
	       AT(withdrawn, 32), AT(released, 40), AT(active, 48));
	STRUCT(stage_state, 16, AT(blocked, 0), AT(busy_links, 8), AT(pad, 12));
	STRUCT(circuit_state, 16, AT(fanout, 0), AT(dst, 4), AT(path, 8), AT(flags, 12));
	STRUCT(link_state, 24, AT(granted, 0), AT(blocked, 8), AT(holder, 16), AT(input, 20),
	       AT(faults, 21), AT(pad, 22));
	ARGUMENT(snapshot, 88, AT(stages, 8), AT(circuits, 16), AT(links, 24), AT(counters, 32));
	STRUCT(fault, 8, AT(kind, 0), AT(index, 4));
	ARGUMENT(faults, 24, AT(count, 8), AT(total, 12), AT(faults, 16));
	STRUCT(user, 32, AT(kind, 0), AT(pid, 4), AT(src, 8), AT(dst, 12), AT(count, 16),
	       AT(link, 20), AT(holder_src, 24), AT(pad, 28));
	ARGUMENT(users, 232, AT(count, 8), AT(total, 12), AT(users, 16), AT(waited, 24),
		 AT(wait_ns, 32), AT(stage_waited, 40));

	ARGUMENT(listen, 16, AT(port, 8), AT(pad, 12));
	ARGUMENT(send, 32, AT(handle, 8), AT(data, 16), AT(length, 24), AT(pad, 28));
	ARGUMENT(receive, 32, AT(data, 8), AT(capacity, 16), AT(length, 20), AT(src, 24),
		 AT(stream, 28));
	ARGUMENT(drain, 32, AT(unread, 8), AT(dropped, 16), AT(dropped_bytes, 24));
	ARGUMENT(totals, 32, AT(messages, 8), AT(bytes, 16), AT(dropped_bytes, 24));
	ARGUMENT(deliver, 80, AT(requests, 8), AT(data, 16), AT(count, 24), AT(length, 28),
		 AT(timeout_ns, 32), AT(answer, 40), AT(delay, 72), AT(pad, 76));

	STRUCT(sim_array, 16, AT(addr, 0), AT(count, 8), AT(item_size, 12));
	STRUCT(sim_packet, 24, AT(cycle, 0), AT(src, 8), AT(dst, 12), AT(length, 16), AT(pad, 20));
	STRUCT(sim_rate, 16, AT(src, 0), AT(dst, 4), AT(rate, 8), AT(pad, 12));
	STRUCT(sim_delivery, 16, AT(latency, 0), AT(network_latency, 4), AT(path, 8), AT(fate, 12));
	STRUCT(sim_arrival, 32, AT(id, 0), AT(cycle, 8), AT(delivery, 16));
	STRUCT(sim_access, 16, AT(value, 0), AT(dst, 8), AT(hot, 12), AT(fate, 14));
	STRUCT(sim_port, 64, AT(offered, 0), AT(sent, 8), AT(received, 16), AT(word, 24),
	       AT(flags, 32), AT(pad, 36), AT(offered_load, 40), AT(sent_load, 48),
	       AT(received_load, 56));
	STRUCT(sim_stage, 40, AT(packets, 0), AT(blocked, 8), AT(combined, 16), AT(occupancy, 24),
	       AT(reply_occupancy, 32));
	STRUCT(sim_link, 24, AT(packets, 0), AT(occupancy, 8), AT(load, 16));
	STRUCT(sim_sample, 24, AT(count, 0), AT(accepted, 8), AT(network_latency, 16));
	STRUCT(sim_interval, 104, AT(cycle, 0), AT(all, 8), AT(hot, 32), AT(cold, 56),
	       AT(bystanders, 80));
	STRUCT(sim_mark, 48, AT(cycle, 0), AT(queued, 8), AT(in_flight, 16), AT(count, 24),
	       AT(latency, 32), AT(network_latency, 40));
	STRUCT(sim_latency, 48, AT(count, 0), AT(mean, 8), AT(ci95, 16), AT(min, 24), AT(p50, 28),
	       AT(p90, 32), AT(p99, 36), AT(p999, 40), AT(max, 44));
	STRUCT(sim_class, 120, AT(accepted, 0), AT(accepted_ci95, 8), AT(sources, 16), AT(pad, 20),
	       AT(latency, 24), AT(network_latency, 72));
	STRUCT(sim_result, 640, AT(flags, 0), AT(idle_latency, 4), AT(cycles, 8), AT(offered, 16),
	       AT(generated, 24), AT(delivered, 32), AT(dropped, 40), AT(unreachable, 48),
	       AT(queued, 56), AT(in_flight, 64), AT(hops, 72), AT(retries, 80), AT(combined, 88),
	       AT(switches, 96), AT(crosspoints, 104), AT(buffer_slots, 112), AT(slowdown, 120),
	       AT(memory_use, 128), AT(memory_use_max, 136), AT(hot_word, 144), AT(all, 152),
	       AT(hot, 272), AT(cold, 392), AT(bystanders, 512), AT(work, 632));
	ARGUMENT(sim, 360, AT(network, 8), AT(flow, 24), AT(length, 28), AT(buffer, 32),
		 AT(backoff, 36), AT(seed, 40), AT(warmup, 48), AT(cycles, 56), AT(quota, 64),
		 AT(load, 68), AT(hot_fraction, 72), AT(hot_port, 76), AT(bystanders, 80),
		 AT(sources, 84), AT(outstanding, 88), AT(memory_cycles, 92), AT(wait_buffer, 96),
		 AT(pad, 100), AT(bytes_needed, 104), AT(faults, 112), AT(dests, 128),
		 AT(trace, 144), AT(addends, 160), AT(result, 176), AT(ports, 192),
		 AT(stages, 208), AT(links, 224), AT(deliveries, 240), AT(accesses, 256),
		 AT(planes, 272), AT(lanes, 276), AT(burst, 280), AT(hot_from, 288),
		 AT(hot_until, 296), AT(interval, 304), AT(flows, 312), AT(intervals, 328),
		 AT(marks, 344));

	STRUCT(rules, 32, AT(cell, 0), AT(flow, 4), AT(flags, 8), AT(buffer, 12), AT(backoff, 16),
	       AT(lanes, 20), AT(planes, 24), AT(pad, 28));
	ARGUMENT(attach, 64, AT(port, 8), AT(ifindex, 12), AT(name, 16), AT(rules, 32));
	ARGUMENT(locate, 16, AT(port, 8), AT(netns, 12));
	STRUCT(packets, 48, AT(sent, 0), AT(delivered, 8), AT(dropped, 16), AT(inside, 24),
	       AT(bytes, 32), AT(cells, 40));
	STRUCT(port_traffic, 72, AT(from, 0), AT(received, 48), AT(received_bytes, 56),
	       AT(flags, 64), AT(pad, 68));
	ARGUMENT(traffic, 192, AT(ports, 8), AT(queues, 16), AT(rules, 24), AT(hosts, 56),
		 AT(lag_mbps, 60), AT(max_lag_ns, 64), AT(cycles, 72), AT(packets, 80),
		 AT(losses, 128));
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
