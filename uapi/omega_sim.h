/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The simulator's part of the ABI of /dev/omega. Include <omega.h>, not this.
 */
#ifndef _UAPI_OMEGA_SIM_H
#define _UAPI_OMEGA_SIM_H

/**
 * DOC: Simulator
 *
 * %OMEGA_IOC_SIMULATE runs packets through a network of its own, and touches
 * no fabric. The same request gives the same result on every engine and CPU.
 *
 * Time is in cycles. A member said to be "in billionths" is a fixed-point
 * number in which %OMEGA_SIM_ONE stands for 1. A load is the share of a link's
 * cycles that packets fill. An option that does not apply must be zero.
 *
 * A run is one of three kinds:
 *
 * - timed: @warmup cycles, then @cycles measured ones;
 * - a quota: each source makes @quota packets;
 * - a trace: the packets in @trace are made.
 *
 * The last two are measured throughout, and end when the network is empty.
 *
 * Structs grow at the end, and zero in a new member keeps the old behaviour. An
 * array's items may have any size from the one that they first had, up to 4,096
 * bytes. Members that the caller's items lack are read as zero, and not written.
 * Bytes that the module does not know must be zero, and are written as zero.
 */

#define OMEGA_SIM_ONE			1000000000U

#define OMEGA_SIM_MAX_BUFFER		1024
#define OMEGA_SIM_MAX_LENGTH		65536
#define OMEGA_SIM_MAX_BACKOFF		65535
#define OMEGA_SIM_MAX_MEMORY_CYCLES	65536
#define OMEGA_SIM_MAX_OUTSTANDING	1024
#define OMEGA_SIM_MAX_LANES		16
#define OMEGA_SIM_MAX_PLANES		1024
#define OMEGA_SIM_MAX_BURST		65536
#define OMEGA_SIM_MAX_FLOWS		16777216
#define OMEGA_SIM_MAX_INTERVALS		100000
/* Of a line of a trace, in cycles. Under wormhole, the limit is that of any length. */
#define OMEGA_SIM_MAX_TRACE_LENGTH	16777216
/* Of a timed run, warm-up included; and of any packet's latency. */
#define OMEGA_SIM_MAX_CYCLES		4000000000U
#define OMEGA_SIM_MAX_TRACE_CYCLE	0x4000000000000000ULL
/* In a trace, and in ports times quota. The limit on memory may come first. */
#define OMEGA_SIM_MAX_PACKETS		16777216

/* In &omega_sim.dests: this source sends nothing. */
#define OMEGA_SIM_SILENT		0xffffffffU

/**
 * enum omega_sim_flow - what becomes of a packet that cannot have its link
 * @OMEGA_SIM_BUFFERED: it waits in a queue in the switch
 * @OMEGA_SIM_DROP: it is lost
 * @OMEGA_SIM_RETRY: its source tries again
 * @OMEGA_SIM_WORMHOLE: its flits wait in the lanes that it holds
 */
enum omega_sim_flow {
	OMEGA_SIM_BUFFERED = 0,
	OMEGA_SIM_DROP = 1,
	OMEGA_SIM_RETRY = 2,
	OMEGA_SIM_WORMHOLE = 3,
};

/**
 * enum omega_sim_flags - bits of &omega_sim.flags
 * @OMEGA_SIM_OUTPUT_QUEUES: queues are at switch outputs, not inputs.
 *	Buffered only.
 * @OMEGA_SIM_INSTANT_CREDIT: a slot can be filled in the cycle in which it is
 *	freed, not the next: a credit delay of 0. Buffered and wormhole only.
 * @OMEGA_SIM_MEMORY: sources are processors, destinations are memory modules,
 *	and each packet is a fetch-and-add that is answered through a mirror
 *	network. Hot ones address the hot word, the others their module's
 *	ordinary word. Retry, or buffered without DAMQ; not with a trace.
 * @OMEGA_SIM_COMBINING: two requests for the hot word that meet in a queue go
 *	on as one. Buffered with memory only.
 * @OMEGA_SIM_DRY_RUN: check the request and set &omega_sim.bytes_needed, but
 *	run nothing, and neither read nor write any array. Each line of a trace
 *	is then taken for one packet.
 * @OMEGA_SIM_DAMQ: an input's slots are one pool, from which any packet may
 *	leave. Buffered with input queues only.
 */
enum omega_sim_flags {
	OMEGA_SIM_OUTPUT_QUEUES = 1 << 0,
	OMEGA_SIM_INSTANT_CREDIT = 1 << 1,
	OMEGA_SIM_MEMORY = 1 << 2,
	OMEGA_SIM_COMBINING = 1 << 3,
	OMEGA_SIM_DRY_RUN = 1 << 4,
	OMEGA_SIM_DAMQ = 1 << 5,
};

/**
 * enum omega_sim_fate - how a packet ended
 * @OMEGA_SIM_DELIVERED: it arrived
 * @OMEGA_SIM_DROPPED: it lost a contest under %OMEGA_SIM_DROP
 * @OMEGA_SIM_UNREACHABLE: every path crosses a fault
 */
enum omega_sim_fate {
	OMEGA_SIM_DELIVERED = 1,
	OMEGA_SIM_DROPPED = 2,
	OMEGA_SIM_UNREACHABLE = 3,
};

/**
 * struct omega_sim_array - an array in the caller's memory; all zero for none
 * @addr: its address
 * @count: number of items, which must be exactly as many as described
 * @item_size: sizeof one item, so that items can grow in later versions
 */
struct omega_sim_array {
	__aligned_u64 addr;
	__u32 count;
	__u32 item_size;
};

/**
 * struct omega_sim_packet - one line of a trace
 * @cycle: when the packet is made; no less than that of the item before
 * @src: source port
 * @dst: destination port
 * @length: in cycles, or 0 for &omega_sim.length. Under wormhole the line is one
 *	packet of that many flits. Otherwise it is cut into packets of
 *	&omega_sim.length; it ends with the last, and is delivered if all are.
 * @pad: must be zero
 */
struct omega_sim_packet {
	__aligned_u64 cycle;
	__u32 src;
	__u32 dst;
	__u32 length;
	__u32 pad;
};

/**
 * struct omega_sim_rate - one flow of random traffic
 * @src: source port; no less than that of the item before
 * @dst: destination port
 * @rate: its load, in billionths. Those of a source add up to at most one.
 * @pad: must be zero
 */
struct omega_sim_rate {
	__u32 src;
	__u32 dst;
	__u32 rate;
	__u32 pad;
};

/**
 * struct omega_sim_delivery - what became of one line of a trace
 * @latency: cycles from making to delivery; 0 unless delivered
 * @network_latency: the same without the wait at the source
 * @path: number of the path that it was delivered by
 * @fate: &enum omega_sim_fate
 */
struct omega_sim_delivery {
	__u32 latency;
	__u32 network_latency;
	__u32 path;
	__u32 fate;
};

/**
 * struct omega_sim_arrival - what became of a message in a network that is stepped
 * @id: as it was injected
 * @cycle: in which it ended
 * @delivery: as for a line of a trace
 */
struct omega_sim_arrival {
	__aligned_u64 id;
	__aligned_u64 cycle;
	struct omega_sim_delivery delivery;
};

/* In place of a cycle. */
#define OMEGA_SIM_NEVER			(~0ULL)

/**
 * struct omega_sim_access - the answer to one fetch-and-add
 * @value: what the word held before; 0 unless delivered
 * @dst: the memory module
 * @hot: 1 for the hot word, 0 for the module's ordinary word
 * @fate: &enum omega_sim_fate
 */
struct omega_sim_access {
	__aligned_u64 value;
	__u32 dst;
	__u16 hot;
	__u16 fate;
};

/**
 * struct omega_sim_port - one port's packets in the measured cycles
 * @offered: made by this source
 * @sent: taken by the network from this source, and not dropped
 * @received: delivered to this destination; with memory, requests that reached
 *	this module, a combined one counting once
 * @word: with memory, the module's ordinary word at the end
 * @flags: %OMEGA_SIM_PORT_SOURCE if it sends, %OMEGA_SIM_PORT_BYSTANDER if it
 *	never addresses the hot port
 * @pad: zero
 * @offered_load: @offered as a load, in billionths; like every load, at most one
 * @sent_load: the same for @sent
 * @received_load: the same for @received
 */
struct omega_sim_port {
	__aligned_u64 offered;
	__aligned_u64 sent;
	__aligned_u64 received;
	__aligned_u64 word;
	__u32 flags;
	__u32 pad;
	__aligned_u64 offered_load;
	__aligned_u64 sent_load;
	__aligned_u64 received_load;
};

#define OMEGA_SIM_PORT_SOURCE		0x1
#define OMEGA_SIM_PORT_BYSTANDER	0x2

/**
 * struct omega_sim_stage - one stage in the measured cycles
 * @packets: packets that crossed it; under drop and retry, tries that did
 * @blocked: under drop and retry, tries that ended here
 * @combined: pairs of requests combined in its queues
 * @occupancy: mean number of packets in one of its queues, in billionths
 * @reply_occupancy: the same for its twin in the mirror network
 */
struct omega_sim_stage {
	__aligned_u64 packets;
	__aligned_u64 blocked;
	__aligned_u64 combined;
	__aligned_u64 occupancy;
	__aligned_u64 reply_occupancy;
};

/**
 * struct omega_sim_link - one link in the measured cycles, replies left out
 * @packets: packets that it carried; under drop and retry, delivered ones
 * @occupancy: mean number of packets in the queue on this link, in billionths.
 *	An input queue is on the link that feeds it, an output queue on the
 *	link that it feeds. Under wormhole, flits in all its lanes.
 * @load: @packets as a load, in billionths
 *
 * With planes, @packets is the sum over the planes, and the others the mean.
 */
struct omega_sim_link {
	__aligned_u64 packets;
	__aligned_u64 occupancy;
	__aligned_u64 load;
};

/**
 * struct omega_sim_sample - one class of traffic in one interval
 * @count: packets delivered
 * @accepted: as in &struct omega_sim_class
 * @network_latency: their mean, in billionths of a cycle; 0 if @count is
 */
struct omega_sim_sample {
	__aligned_u64 count;
	__aligned_u64 accepted;
	__aligned_u64 network_latency;
};

/**
 * struct omega_sim_interval - &omega_sim.interval measured cycles; the last may have fewer
 * @cycle: its first, counted from the end of the warm-up
 * @all: as in &struct omega_sim_result
 * @hot: likewise
 * @cold: likewise
 * @bystanders: likewise
 */
struct omega_sim_interval {
	__aligned_u64 cycle;
	struct omega_sim_sample all;
	struct omega_sim_sample hot;
	struct omega_sim_sample cold;
	struct omega_sim_sample bystanders;
};

/**
 * struct omega_sim_mark - how things stood at one moment of a timed run
 * @cycle: measured cycles so far
 * @queued: about how many packets were at their sources
 * @in_flight: packets in the network or in a memory module
 * @count: packets delivered in the measured cycles so far
 * @latency: the sum of their latencies
 * @network_latency: likewise
 */
struct omega_sim_mark {
	__aligned_u64 cycle;
	__aligned_u64 queued;
	__aligned_u64 in_flight;
	__aligned_u64 count;
	__aligned_u64 latency;
	__aligned_u64 network_latency;
};

/* The measured cycles are cut in this many even periods. */
#define OMEGA_SIM_PERIODS		30

/**
 * struct omega_sim_latency - latency of packets delivered in the measured cycles
 * @count: number of packets; if 0, the rest is 0 and means nothing
 * @mean: in billionths of a cycle
 * @ci95: half the width of the mean's 95% confidence interval, by batch means,
 *	in billionths; %OMEGA_SIM_NO_CI if the run is not timed or is too short
 * @min: least, exact
 * @p50: median; like the other percentiles, exact below 256 cycles and within
 *	0.4% above
 * @p90: 90th percentile
 * @p99: 99th percentile
 * @p999: 99.9th percentile
 * @max: greatest, exact
 */
struct omega_sim_latency {
	__aligned_u64 count;
	__aligned_u64 mean;
	__aligned_u64 ci95;
	__u32 min;
	__u32 p50;
	__u32 p90;
	__u32 p99;
	__u32 p999;
	__u32 max;
};

#define OMEGA_SIM_NO_CI			(~0ULL)

/**
 * struct omega_sim_class - results for one class of traffic
 * @accepted: load delivered per source of the class, in billionths
 * @accepted_ci95: half the width of its 95% confidence interval, in billionths,
 *	or %OMEGA_SIM_NO_CI, also if nothing was delivered
 * @sources: number of sources that can make such packets
 * @pad: zero
 * @latency: from a packet's making to its delivery, or with memory to its
 *	reply's. All zero in a saturated run, where it has no steady value.
 * @network_latency: the same without the wait at the source
 */
struct omega_sim_class {
	__aligned_u64 accepted;
	__aligned_u64 accepted_ci95;
	__u32 sources;
	__u32 pad;
	struct omega_sim_latency latency;
	struct omega_sim_latency network_latency;
};

/**
 * struct omega_sim_result - what a run measured
 * @flags: %OMEGA_SIM_SATURATED if the backlog of a timed run grows without end
 * @idle_latency: latency, or with memory the round trip, in an empty network
 * @cycles: measured cycles; for a trace or quota, the cycle in which the last
 *	packet met its fate
 * @offered: load made per source in the measured cycles, in billionths
 * @generated: packets made in the whole run, warm-up included: the sum of the
 *	next five. With memory, a request and its reply are one packet.
 * @delivered: of those, delivered
 * @dropped: lost in a contest
 * @unreachable: given up because every path crosses a fault
 * @queued: still at their source
 * @in_flight: still in the network or in a memory module
 * @hops: stages crossed in the whole run, replies and failed tries included
 * @retries: tries that failed in the whole run, under retry
 * @combined: pairs of requests combined in the whole run
 * @switches: switches that the sources can reach, in all planes and the mirror
 * @crosspoints: their inputs times their outputs, summed
 * @buffer_slots: packets, or flits, that their queues and wait buffers can hold
 * @slowdown: with memory, the time that the processors took over the requests
 *	that were answered, divided by the time that they would have taken if
 *	every round trip were @idle_latency, in billionths; 0 if none was
 * @memory_use: share of the measured cycles in which a module was serving, as a
 *	mean over all modules, in billionths
 * @memory_use_max: the same for the busiest module
 * @hot_word: with memory, the hot word at the end. All words start at 0.
 * @all: every packet
 * @hot: packets that were drawn as hot
 * @cold: the other packets of the sources that are not bystanders
 * @bystanders: the packets of bystanders
 * @work: steps that the run took, each about as long as a hop
 */
struct omega_sim_result {
	__u32 flags;
	__u32 idle_latency;
	__aligned_u64 cycles;
	__aligned_u64 offered;
	__aligned_u64 generated;
	__aligned_u64 delivered;
	__aligned_u64 dropped;
	__aligned_u64 unreachable;
	__aligned_u64 queued;
	__aligned_u64 in_flight;
	__aligned_u64 hops;
	__aligned_u64 retries;
	__aligned_u64 combined;
	__aligned_u64 switches;
	__aligned_u64 crosspoints;
	__aligned_u64 buffer_slots;
	__aligned_u64 slowdown;
	__aligned_u64 memory_use;
	__aligned_u64 memory_use_max;
	__aligned_u64 hot_word;
	struct omega_sim_class all;
	struct omega_sim_class hot;
	struct omega_sim_class cold;
	struct omega_sim_class bystanders;
	__aligned_u64 work;
};

#define OMEGA_SIM_SATURATED		0x1

/**
 * struct omega_sim - argument of %OMEGA_IOC_SIMULATE
 * @size: sizeof this struct
 * @flags: &enum omega_sim_flags
 * @network: the geometry
 * @flow: &enum omega_sim_flow
 * @length: cycles that a packet takes to cross a link, at least 1
 * @buffer: packets that a queue holds, or flits that a lane does, at least 1.
 *	Buffered and wormhole only.
 * @backoff: a loser tries again after 1 + (0 to @backoff) cycles. Retry only.
 * @seed: of all random choices
 * @warmup: cycles before measuring starts. Timed runs only.
 * @cycles: cycles to measure, or 0 for a quota or a trace
 * @quota: packets that each source makes, or 0 for a timed run or a trace
 * @load: what each source offers, in billionths, from 1 to %OMEGA_SIM_ONE.
 *	Like the next four and @dests, it does not apply to a trace.
 * @hot_fraction: share of packets that go to @hot_port, in billionths
 * @hot_port: the hot spot
 * @bystanders: number of sources, picked at random, that never address
 *	@hot_port. Not with @dests.
 * @sources: number of ports that send, from port 0 on, or 0 for all
 * @outstanding: a processor with this many requests unanswered stalls; 0 for no
 *	limit. Memory only.
 * @memory_cycles: cycles that a module takes over a request, at least 1.
 *	Memory only.
 * @wait_buffer: combinations that a queue can remember, from 1 to
 *	%OMEGA_SIM_MAX_BUFFER. Combining only.
 * @pad: must be zero
 * @bytes_needed: out: memory that the run takes. Also set when it is refused
 *	for that with %E2BIG or %ENOMEM; 0 after any other %E2BIG.
 * @faults: in, optional: up to %OMEGA_MAX_FAULTS &struct omega_fault
 * @dests: in, optional: a __u32 per port, the destination of its packets that
 *	are not hot, or %OMEGA_SIM_SILENT. Without it they are uniform.
 * @trace: in, optional: &struct omega_sim_packet, in order of time
 * @addends: in, optional, with memory and a quota: ports * @quota __u64. Request
 *	i of port p adds item p * @quota + i, modulo 2^64. Without it, all add 1.
 * @result: out: one &struct omega_sim_result
 * @ports: out, optional: a &struct omega_sim_port per port
 * @stages: out, optional: a &struct omega_sim_stage per stage, extra ones first
 * @links: out, optional: (stages + 1) * ports &struct omega_sim_link. Item
 *	level * ports + line is a source's own line at level 0, and otherwise
 *	that output of stage level - 1.
 * @deliveries: out, optional: a &struct omega_sim_delivery per item of @trace
 * @accesses: out, optional, with memory and a quota: ports * @quota
 *	&struct omega_sim_access, in the order of @addends; zero for a port
 *	that does not send
 * @planes: networks side by side, at most one a source; 0 stands for 1. Source i
 *	is port i / @planes of plane i % @planes. A fault is in every plane.
 * @lanes: of each link, at least 1. Wormhole only.
 * @burst: mean number of packets that a source makes back to back for one
 *	destination, in billionths, at least one; 0 stands for one. Not with a
 *	trace.
 * @hot_from: the first cycle in which hot packets are made, counted from the
 *	start of the warm-up. Not with a trace.
 * @hot_until: likewise, the first in which they no longer are, or 0 for never
 * @interval: cycles in each of @intervals. Timed runs only.
 * @flows: in, optional: &struct omega_sim_rate, in order of source. In place of
 *	@load, @dests, @sources and @bystanders; not with a trace.
 * @intervals: out, with @interval: @cycles / @interval, rounded up,
 *	&struct omega_sim_interval
 * @marks: out, optional, for a timed run: %OMEGA_SIM_PERIODS + 1
 *	&struct omega_sim_mark, at the edges of the periods. They show whether the
 *	run has settled.
 *
 * Errors: %EINVAL for an unknown flag or flow, padding, an option that does not
 * apply, one that is missing, a wrong count or item size, a trace or flows out of
 * order, or no source at all; %ERANGE for a port, link or number of sources outside
 * the network, more planes than sources, a burst below one, or a share or a source's
 * rates above one; %EDOM for no such geometry; %E2BIG past an OMEGA_SIM_MAX_* limit
 * or the file's memory limit, or for unknown bytes in an item; %ENOMEM; %EFAULT; %EINTR;
 * and %EIO if the run's own check that packets are conserved fails, which is a
 * bug. After an error the output arrays hold nothing of use.
 */
struct omega_sim {
	__u32 size;
	__u32 flags;
	struct omega_network network;
	__u32 flow;
	__u32 length;
	__u32 buffer;
	__u32 backoff;
	__aligned_u64 seed;
	__aligned_u64 warmup;
	__aligned_u64 cycles;
	__u32 quota;
	__u32 load;
	__u32 hot_fraction;
	__u32 hot_port;
	__u32 bystanders;
	__u32 sources;
	__u32 outstanding;
	__u32 memory_cycles;
	__u32 wait_buffer;
	__u32 pad;
	__aligned_u64 bytes_needed;
	struct omega_sim_array faults;
	struct omega_sim_array dests;
	struct omega_sim_array trace;
	struct omega_sim_array addends;
	struct omega_sim_array result;
	struct omega_sim_array ports;
	struct omega_sim_array stages;
	struct omega_sim_array links;
	struct omega_sim_array deliveries;
	struct omega_sim_array accesses;
	__u32 planes;
	__u32 lanes;
	__aligned_u64 burst;
	__aligned_u64 hot_from;
	__aligned_u64 hot_until;
	__aligned_u64 interval;
	struct omega_sim_array flows;
	struct omega_sim_array intervals;
	struct omega_sim_array marks;
};

#define OMEGA_IOC_SIMULATE _IOWR(OMEGA_IOC_MAGIC, 0x20, struct omega_sim)

#endif /* _UAPI_OMEGA_SIM_H */
