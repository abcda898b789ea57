/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The ABI of /dev/omega, an emulated Omega multistage interconnection network.
 */
#ifndef _UAPI_OMEGA_H
#define _UAPI_OMEGA_H

#include <linux/ioctl.h>
#include <linux/types.h>

/**
 * DOC: Conventions
 *
 * Every ioctl takes a struct that starts with its own size and a word of
 * flags. Structs only grow at the end, and zero in a new field keeps the old
 * behaviour. The module finds a command by the type and number of the ioctl,
 * not by its size bits, and accepts a struct longer than it knows if the
 * excess is zero. Fields named pad must be zero. Pointers travel as 64-bit
 * numbers, and 32-bit callers see the same layout.
 *
 * All numbers count from 0. A link is numbered level * ports + line: level 0
 * holds the sources' own lines, and level s + 1 the outputs of stage s, top to
 * bottom. A switch is numbered stage * ports + row.
 *
 * A refused request is an answer, not an error. Each errno has one meaning:
 *
 * - ENOTTY: the module does not know the ioctl.
 * - EINVAL: malformed: a short struct, an unknown flag, non-zero padding, or
 *   fields that contradict each other.
 * - E2BIG: past a fixed limit, or non-zero bytes beyond the known struct.
 * - EDOM: no network has that geometry.
 * - ERANGE: a port, path, tag, link or switch lies outside the network.
 * - EFAULT: a bad pointer.
 * - ENOMEM: the module, the caller's cgroup or the machine is out of memory.
 * - EINTR: a signal arrived.
 * - ENOENT: the handle is not that of a circuit which this file holds.
 * - EBUSY: the file already uses a fabric.
 * - EPERM: the change needs CAP_SYS_ADMIN.
 * - EOPNOTSUPP: messages travel on the shared fabric only.
 * - EADDRINUSE: another file listens on the port.
 * - EISCONN: the file already listens on a port.
 * - ENOTCONN: the file listens on no port.
 * - ECONNREFUSED: nobody listens on a destination of the circuit.
 * - ENOLINK: a fault has cut the circuit.
 * - EMSGSIZE: the buffer is too short for the next message, which is kept.
 * - ECONNRESET: the other end of a stream closed before the stream ended.
 * - EAGAIN: the call would have to wait, and was asked not to.
 * - EIO: a run failed its own check that packets are conserved, which is a bug.
 */

#define OMEGA_DEVICE		"/dev/omega"
#define OMEGA_ABI_VERSION	1
#define OMEGA_IOC_MAGIC		0xE7

#define OMEGA_MAX_PORTS		65536
#define OMEGA_MAX_RADIX		16
#define OMEGA_MAX_PATHS		256
#define OMEGA_MAX_STAGES	24
#define OMEGA_MAX_BATCH		1048576
#define OMEGA_MAX_SET		65536
#define OMEGA_MAX_SET_PATHS	262144
#define OMEGA_MAX_FAULTS	65536
#define OMEGA_MAX_MESSAGE	65536

/* In place of a port or link: there is none. */
#define OMEGA_NONE		0xffffffffU
/* In place of a time-out: wait for as long as it takes. */
#define OMEGA_FOREVER		0xffffffffffffffffULL

/**
 * struct omega_network - the geometry of a network
 * @ports: a power of two, 2 to %OMEGA_MAX_PORTS
 * @radix: inputs of a switch: 2, 4, 8 or 16, and at most @ports
 * @extra_stages: stages added in front, fewer than the ordinary ones. Each pair
 *	gets radix^extra_stages paths, at most %OMEGA_MAX_PATHS.
 * @pad: zero
 */
struct omega_network {
	__u32 ports;
	__u32 radix;
	__u32 extra_stages;
	__u32 pad;
};

/* The file uses a private fabric. */
#define OMEGA_INFO_PRIVATE	(1U << 0)

#define OMEGA_FEATURE_FABRIC	(1U << 0)
#define OMEGA_FEATURE_SIMULATE	(1U << 1)
#define OMEGA_FEATURE_MESSAGES	(1U << 2)

/**
 * struct omega_info - OMEGA_IOC_INFO: describe the module and the file's fabric
 * @size: sizeof(struct omega_info)
 * @flags: zero
 * @version: out: the module's %OMEGA_ABI_VERSION
 * @features: out: OMEGA_FEATURE_* bits
 * @network: out: the geometry
 * @stages: out: all stages, the extra ones included
 * @paths: out: paths between each source and destination
 * @state: out: OMEGA_INFO_* bits
 * @link_mbps: out: the rate of messages in Mbit/s, or 0 if they are not paced
 * @max_batch: out: most requests or handles in one batch
 * @max_set: out: most requests in one set or multicast
 * @max_message: out: most bytes in one message
 * @queue_bytes: out: a listener's queue is full once it holds this much
 * @file_bytes: out: most memory that one file may take
 * @module_bytes: out: most memory that all files together may take, or 0 for
 *	no limit
 */
struct omega_info {
	__u32 size;
	__u32 flags;
	__u32 version;
	__u32 features;
	struct omega_network network;
	__u32 stages;
	__u32 paths;
	__u32 state;
	__u32 link_mbps;
	__u32 max_batch;
	__u32 max_set;
	__u32 max_message;
	__u32 queue_bytes;
	__aligned_u64 file_bytes;
	__aligned_u64 module_bytes;
};

#define OMEGA_IOC_INFO		_IOWR(OMEGA_IOC_MAGIC, 0x00, struct omega_info)

/**
 * struct omega_private - OMEGA_IOC_PRIVATE: give the file a fabric of its own
 * @size: sizeof(struct omega_private)
 * @flags: zero
 * @network: its geometry
 *
 * The fabric goes away with the file. Any ioctl but OMEGA_IOC_INFO and
 * OMEGA_IOC_SIMULATE that comes first ties the file to the shared fabric.
 */
struct omega_private {
	__u32 size;
	__u32 flags;
	struct omega_network network;
};

#define OMEGA_IOC_PRIVATE	_IOW(OMEGA_IOC_MAGIC, 0x01, struct omega_private)

/* @dst is an XOR tag: a digit for each stage, so it fixes the path as well. */
#define OMEGA_REQUEST_XOR	(1U << 0)
/* Take path number @path, not the lowest free one. */
#define OMEGA_REQUEST_PATH	(1U << 1)
/*
 * In a batch: add @dst to the request before, making it a multicast. @src is
 * the same, and no other flag is set. A multicast counts as one request.
 */
#define OMEGA_REQUEST_BRANCH	(1U << 2)
/*
 * In a batch that is not a set: first release every circuit of the file. So one
 * call can play a whole schedule, pass after pass.
 */
#define OMEGA_REQUEST_NEW_PASS	(1U << 3)

/**
 * struct omega_request - a request for a circuit
 * @src: the source port
 * @dst: the destination port, or an XOR tag
 * @path: the path number with %OMEGA_REQUEST_PATH, otherwise zero
 * @flags: OMEGA_REQUEST_* bits
 */
struct omega_request {
	__u32 src;
	__u32 dst;
	__u32 path;
	__u32 flags;
};

/**
 * enum omega_status - what became of a request
 * @OMEGA_GRANTED: the file now holds the circuit
 * @OMEGA_BLOCKED: another circuit holds a link of every healthy path
 * @OMEGA_UNREACHABLE: every path crosses a fault
 * @OMEGA_WITHDRAWN: another member of its all-or-none set failed
 */
enum omega_status {
	OMEGA_GRANTED = 1,
	OMEGA_BLOCKED = 2,
	OMEGA_UNREACHABLE = 3,
	OMEGA_WITHDRAWN = 4,
};

/**
 * struct omega_answer - the answer to a request
 * @handle: if granted, names the circuit and is never used again; otherwise 0
 * @status: an &enum omega_status
 * @dst: the destination, also where the request gave an XOR tag
 * @path: the path granted; if blocked, the lowest healthy one; otherwise the
 *	one named, or 0
 * @link: the first busy link on @path if blocked, the first broken one if
 *	unreachable, otherwise %OMEGA_NONE
 * @holder_src: if blocked, the source of the circuit on @link, otherwise
 *	%OMEGA_NONE
 * @holder_dst: likewise its destination (of a multicast, the first)
 *
 * The answer to a branch repeats that of its multicast, with its own @dst and
 * a @handle of 0.
 */
struct omega_answer {
	__aligned_u64 handle;
	__u32 status;
	__u32 dst;
	__u32 path;
	__u32 link;
	__u32 holder_src;
	__u32 holder_dst;
};

/**
 * struct omega_connect - OMEGA_IOC_CONNECT: ask for one circuit
 * @size: sizeof(struct omega_connect)
 * @flags: zero
 * @request: what is wanted
 * @timeout_ns: how long to wait while the request is blocked: 0, nanoseconds
 *	or %OMEGA_FOREVER. Out: the time that is left, also after EINTR.
 * @answer: out: the answer
 *
 * A waiting request holds nothing, and counts once, when it is answered.
 */
struct omega_connect {
	__u32 size;
	__u32 flags;
	struct omega_request request;
	__aligned_u64 timeout_ns;
	struct omega_answer answer;
};

#define OMEGA_IOC_CONNECT	_IOWR(OMEGA_IOC_MAGIC, 0x02, struct omega_connect)

/**
 * struct omega_release - OMEGA_IOC_RELEASE: give back one circuit
 * @size: sizeof(struct omega_release)
 * @flags: zero
 * @handle: the circuit
 * @refusals: out: how often it stood in the way of a request, waiting or not
 */
struct omega_release {
	__u32 size;
	__u32 flags;
	__aligned_u64 handle;
	__aligned_u64 refusals;
};

#define OMEGA_IOC_RELEASE	_IOWR(OMEGA_IOC_MAGIC, 0x03, struct omega_release)

/* The requests are a set: all are granted at one instant, or none is. */
#define OMEGA_BATCH_ALL_OR_NONE	(1U << 0)

/**
 * struct omega_connect_batch - OMEGA_IOC_CONNECT_BATCH: ask for many circuits
 * @size: sizeof(struct omega_connect_batch)
 * @flags: OMEGA_BATCH_* bits
 * @count: entries in each array, at most %OMEGA_MAX_BATCH
 * @done: out: entries answered; fewer than @count only after an error
 * @requests: pointer to an array of &struct omega_request
 * @answers: pointer to an array of &struct omega_answer, which is filled
 * @timeout_ns: for a set, as in &struct omega_connect; otherwise zero
 *
 * Requests are answered as if they came one after another, and all are checked
 * before the first is. In a set, the first member to fail is blocked or
 * unreachable, and the others are withdrawn.
 *
 * A set or a multicast is decided in one step, so its size is bounded: at most
 * %OMEGA_MAX_SET entries, with %OMEGA_MAX_SET_PATHS paths to choose from in all.
 */
struct omega_connect_batch {
	__u32 size;
	__u32 flags;
	__u32 count;
	__u32 done;
	__aligned_u64 requests;
	__aligned_u64 answers;
	__aligned_u64 timeout_ns;
};

#define OMEGA_IOC_CONNECT_BATCH	_IOWR(OMEGA_IOC_MAGIC, 0x04, struct omega_connect_batch)

/* Release every circuit of the file. @count and @handles are zero. */
#define OMEGA_RELEASE_ALL	(1U << 0)

/**
 * struct omega_release_batch - OMEGA_IOC_RELEASE_BATCH: give back many circuits
 * @size: sizeof(struct omega_release_batch)
 * @flags: OMEGA_RELEASE_* bits
 * @count: entries in @handles, at most %OMEGA_MAX_BATCH
 * @done: out: entries dealt with; after ENOENT, the index of the bad handle
 * @handles: pointer to an array of 64-bit handles, in which zeros are skipped
 */
struct omega_release_batch {
	__u32 size;
	__u32 flags;
	__u32 count;
	__u32 done;
	__aligned_u64 handles;
};

#define OMEGA_IOC_RELEASE_BATCH	_IOWR(OMEGA_IOC_MAGIC, 0x05, struct omega_release_batch)

/**
 * struct omega_counters - a fabric's totals, which are never reset
 * @requests: the sum of the next four
 * @granted: requests granted
 * @blocked: requests blocked
 * @unreachable: requests that faults cut off
 * @withdrawn: requests withdrawn
 * @released: circuits released
 * @active: circuits held now: @granted - @released
 */
struct omega_counters {
	__aligned_u64 requests;
	__aligned_u64 granted;
	__aligned_u64 blocked;
	__aligned_u64 unreachable;
	__aligned_u64 withdrawn;
	__aligned_u64 released;
	__aligned_u64 active;
};

/**
 * struct omega_stage_state - one stage in a snapshot
 * @blocked: requests blocked at its outputs; for stage 0, at source lines too
 * @busy_links: its outputs that circuits hold now
 * @pad: zero
 */
struct omega_stage_state {
	__aligned_u64 blocked;
	__u32 busy_links;
	__u32 pad;
};

/* The file that took the snapshot holds the circuit. */
#define OMEGA_CIRCUIT_MINE	(1U << 0)
/* A fault has cut it: it carries nothing, even once the fault is cleared. */
#define OMEGA_CIRCUIT_CUT	(1U << 1)

/**
 * struct omega_circuit_state - the circuit of one source in a snapshot
 * @fanout: its number of destinations; if 0 there is none, and all is zero
 * @dst: its first destination; the holders of the last links show them all
 * @path: its path number
 * @flags: OMEGA_CIRCUIT_* bits
 */
struct omega_circuit_state {
	__u32 fanout;
	__u32 dst;
	__u32 path;
	__u32 flags;
};

/**
 * enum omega_fault_kind - what is broken; also bits of &omega_link_state.faults
 * @OMEGA_FAULT_LINK: a link
 * @OMEGA_FAULT_SWITCH: a switch, and with it every link that leaves it
 */
enum omega_fault_kind {
	OMEGA_FAULT_LINK = 1,
	OMEGA_FAULT_SWITCH = 2,
};

/**
 * struct omega_link_state - one link in a snapshot
 * @granted: circuits that have held it
 * @blocked: requests that were blocked at it
 * @holder: the source of the circuit on it, or %OMEGA_NONE
 * @input: if it is held and leaves a switch, the input that feeds it, else 0.
 *	The inputs of a switch's outputs are that switch's state.
 * @faults: &enum omega_fault_kind bits
 * @pad: zero
 */
struct omega_link_state {
	__aligned_u64 granted;
	__aligned_u64 blocked;
	__u32 holder;
	__u8 input;
	__u8 faults;
	__u16 pad;
};

/**
 * struct omega_snapshot - OMEGA_IOC_SNAPSHOT: read the fabric at one instant
 * @size: sizeof(struct omega_snapshot)
 * @flags: zero
 * @stages: 0, or pointer to a &struct omega_stage_state for each stage
 * @circuits: 0, or pointer to a &struct omega_circuit_state for each port
 * @links: 0, or pointer to (stages + 1) * ports of &struct omega_link_state
 * @counters: out: the totals
 */
struct omega_snapshot {
	__u32 size;
	__u32 flags;
	__aligned_u64 stages;
	__aligned_u64 circuits;
	__aligned_u64 links;
	struct omega_counters counters;
};

#define OMEGA_IOC_SNAPSHOT	_IOWR(OMEGA_IOC_MAGIC, 0x06, struct omega_snapshot)

/**
 * struct omega_fault - a broken link or switch
 * @kind: an &enum omega_fault_kind
 * @index: the number of the link or switch
 */
struct omega_fault {
	__u32 kind;
	__u32 index;
};

/* Mend what is listed, rather than break it. */
#define OMEGA_FAULTS_CLEAR	(1U << 0)
/* First mend everything; with an empty list, only that. */
#define OMEGA_FAULTS_REPLACE	(1U << 1)

/**
 * struct omega_faults - OMEGA_IOC_SET_FAULTS and OMEGA_IOC_GET_FAULTS
 * @size: sizeof(struct omega_faults)
 * @flags: to set, at most one OMEGA_FAULTS_* bit; to get, zero
 * @count: entries in @faults; to set, at most %OMEGA_MAX_FAULTS
 * @total: out: faults in the fabric. To get them all, @count must be no less.
 * @faults: pointer to an array of &struct omega_fault
 *
 * A change takes effect at one instant. On the shared fabric it needs
 * CAP_SYS_ADMIN, and outlasts the file. To break what is broken, or mend what
 * is whole, does nothing. Faults are listed in the order of their links.
 */
struct omega_faults {
	__u32 size;
	__u32 flags;
	__u32 count;
	__u32 total;
	__aligned_u64 faults;
};

#define OMEGA_IOC_SET_FAULTS	_IOWR(OMEGA_IOC_MAGIC, 0x07, struct omega_faults)
#define OMEGA_IOC_GET_FAULTS	_IOWR(OMEGA_IOC_MAGIC, 0x08, struct omega_faults)

/*
 * Take one stream at a time. While one is open, other senders find the queue
 * full. If its sender closes first, the read after its last message fails,
 * once, with ECONNRESET; so does a send that continues a stream which this
 * listener did not see begin.
 */
#define OMEGA_LISTEN_STREAMS	(1U << 0)

/**
 * struct omega_listen - OMEGA_IOC_LISTEN: receive what is sent to a port
 * @size: sizeof(struct omega_listen)
 * @flags: OMEGA_LISTEN_* bits
 * @port: a destination port of the shared fabric
 * @pad: zero
 *
 * The file has the port to itself until it is closed. Each read() or
 * OMEGA_IOC_RECEIVE takes one whole message, and poll() shows POLLIN while
 * there is one.
 */
struct omega_listen {
	__u32 size;
	__u32 flags;
	__u32 port;
	__u32 pad;
};

#define OMEGA_IOC_LISTEN	_IOW(OMEGA_IOC_MAGIC, 0x10, struct omega_listen)

/* Fail with EAGAIN rather than wait for the other end, as O_NONBLOCK does. */
#define OMEGA_MESSAGE_DONTWAIT	(1U << 0)
/* More of this stream follows. An empty message with this flag is not queued. */
#define OMEGA_MESSAGE_MORE	(1U << 1)
/* This is not the first message of its stream. */
#define OMEGA_MESSAGE_CONTINUES	(1U << 2)

/**
 * struct omega_send - OMEGA_IOC_SEND: send a message over a circuit
 * @size: sizeof(struct omega_send)
 * @flags: OMEGA_MESSAGE_* bits
 * @handle: a circuit of the shared fabric that this file holds
 * @data: pointer to the bytes
 * @length: how many, at most %OMEGA_MAX_MESSAGE
 * @pad: zero
 *
 * The call takes @length divided by the link rate, blocking or not. On success
 * the message is queued at every destination; after an error, at none. After
 * EAGAIN, poll() shows POLLOUT when it is worth trying again.
 */
struct omega_send {
	__u32 size;
	__u32 flags;
	__aligned_u64 handle;
	__aligned_u64 data;
	__u32 length;
	__u32 pad;
};

#define OMEGA_IOC_SEND		_IOW(OMEGA_IOC_MAGIC, 0x11, struct omega_send)

/**
 * struct omega_receive - OMEGA_IOC_RECEIVE: read a message and learn its source
 * @size: sizeof(struct omega_receive)
 * @flags: 0 or %OMEGA_MESSAGE_DONTWAIT
 * @data: pointer to a buffer
 * @capacity: its size
 * @length: out: the size of the message, also after EMSGSIZE
 * @src: out: its source port, also after EMSGSIZE and ECONNRESET
 * @stream: out: its %OMEGA_MESSAGE_MORE and %OMEGA_MESSAGE_CONTINUES bits
 */
struct omega_receive {
	__u32 size;
	__u32 flags;
	__aligned_u64 data;
	__u32 capacity;
	__u32 length;
	__u32 src;
	__u32 stream;
};

#define OMEGA_IOC_RECEIVE	_IOWR(OMEGA_IOC_MAGIC, 0x12, struct omega_receive)

/**
 * struct omega_drain - OMEGA_IOC_DRAIN: learn the fate of the file's messages
 * @size: sizeof(struct omega_drain)
 * @flags: 0 or %OMEGA_MESSAGE_DONTWAIT
 * @unread: out: its messages that are still queued, also after EAGAIN
 * @dropped: out: its messages that listeners had not read when they closed
 * @dropped_bytes: out: the bytes in those
 *
 * Waits until @unread is 0. A multicast message counts once for each
 * destination.
 */
struct omega_drain {
	__u32 size;
	__u32 flags;
	__aligned_u64 unread;
	__aligned_u64 dropped;
	__aligned_u64 dropped_bytes;
};

#define OMEGA_IOC_DRAIN		_IOWR(OMEGA_IOC_MAGIC, 0x13, struct omega_drain)

/**
 * struct omega_totals - OMEGA_IOC_TOTALS: count the shared fabric's messages
 * @size: sizeof(struct omega_totals)
 * @flags: zero
 * @messages: out: messages queued, a multicast once for each destination
 * @bytes: out: the bytes in those
 * @dropped_bytes: out: bytes that listeners had not read when they closed
 */
struct omega_totals {
	__u32 size;
	__u32 flags;
	__aligned_u64 messages;
	__aligned_u64 bytes;
	__aligned_u64 dropped_bytes;
};

#define OMEGA_IOC_TOTALS	_IOWR(OMEGA_IOC_MAGIC, 0x14, struct omega_totals)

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
 */

#define OMEGA_SIM_ONE			1000000000U

#define OMEGA_SIM_MAX_BUFFER		1024
#define OMEGA_SIM_MAX_LENGTH		65536
#define OMEGA_SIM_MAX_BACKOFF		65535
#define OMEGA_SIM_MAX_MEMORY_CYCLES	65536
#define OMEGA_SIM_MAX_OUTSTANDING	1024
/* Of a timed run, warm-up included; and of any packet's latency. */
#define OMEGA_SIM_MAX_CYCLES		4000000000U
#define OMEGA_SIM_MAX_TRACE_CYCLE	0x4000000000000000ULL
/* In a trace, and in ports times quota. */
#define OMEGA_SIM_MAX_PACKETS		16777216

/* In &omega_sim.dests: this source sends nothing. */
#define OMEGA_SIM_SILENT		0xffffffffU

/**
 * enum omega_sim_flow - what becomes of a packet that cannot have its link
 * @OMEGA_SIM_BUFFERED: it waits in a queue in the switch
 * @OMEGA_SIM_DROP: it is lost
 * @OMEGA_SIM_RETRY: its source tries again
 */
enum omega_sim_flow {
	OMEGA_SIM_BUFFERED = 0,
	OMEGA_SIM_DROP = 1,
	OMEGA_SIM_RETRY = 2,
};

/**
 * enum omega_sim_flags - bits of &omega_sim.flags
 * @OMEGA_SIM_OUTPUT_QUEUES: queues are at switch outputs, not inputs.
 *	Buffered only.
 * @OMEGA_SIM_INSTANT_CREDIT: a slot can be filled in the cycle in which it is
 *	freed, not the next: a credit delay of 0. Buffered only.
 * @OMEGA_SIM_MEMORY: sources are processors, destinations are memory modules,
 *	and each packet is a fetch-and-add that is answered through a mirror
 *	network. Hot ones address the hot word, the others their module's
 *	ordinary word. Not with drop, nor with a trace.
 * @OMEGA_SIM_COMBINING: two requests for the hot word that meet in a queue go
 *	on as one. Buffered with memory only.
 * @OMEGA_SIM_DRY_RUN: check the request and set &omega_sim.bytes_needed, but
 *	run nothing, and neither read nor write any array
 */
enum omega_sim_flags {
	OMEGA_SIM_OUTPUT_QUEUES = 1 << 0,
	OMEGA_SIM_INSTANT_CREDIT = 1 << 1,
	OMEGA_SIM_MEMORY = 1 << 2,
	OMEGA_SIM_COMBINING = 1 << 3,
	OMEGA_SIM_DRY_RUN = 1 << 4,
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
 */
struct omega_sim_packet {
	__aligned_u64 cycle;
	__u32 src;
	__u32 dst;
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
 */
struct omega_sim_port {
	__aligned_u64 offered;
	__aligned_u64 sent;
	__aligned_u64 received;
	__aligned_u64 word;
	__u32 flags;
	__u32 pad;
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
 *	link that it feeds.
 */
struct omega_sim_link {
	__aligned_u64 packets;
	__aligned_u64 occupancy;
};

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
 * @flags: %OMEGA_SIM_SATURATED if the backlog of a timed run kept growing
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
 * @switches: switches in the network, the mirror included
 * @crosspoints: their inputs times their outputs, summed
 * @buffer_slots: packets that their queues and wait buffers can hold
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
};

#define OMEGA_SIM_SATURATED		0x1

/**
 * struct omega_sim - argument of %OMEGA_IOC_SIMULATE
 * @size: sizeof this struct
 * @flags: &enum omega_sim_flags
 * @network: the geometry
 * @flow: &enum omega_sim_flow
 * @length: cycles that a packet takes to cross a link, at least 1
 * @buffer: packets that a queue holds, at least 1. Buffered only.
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
 * @sources: number of ports that send, or 0 for all. Source i is port
 *	i * ports / @sources, rounded down.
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
 *
 * Errors: %EINVAL for an unknown flag or flow, padding, an option that does not
 * apply, one that is missing, a wrong count or item size, a trace out of order,
 * or no source at all; %ERANGE for a port, link or number of sources outside
 * the network, or a share above one; %EDOM for no such geometry; %E2BIG past an
 * OMEGA_SIM_MAX_* limit or the file's memory limit; %ENOMEM; %EFAULT; %EINTR;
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
};

#define OMEGA_IOC_SIMULATE _IOWR(OMEGA_IOC_MAGIC, 0x20, struct omega_sim)

#endif /* _UAPI_OMEGA_H */
