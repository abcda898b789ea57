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
 * not by its size bits. It accepts a struct of any size from the one that the
 * command first had, and one longer than it knows if the excess is zero. The
 * items of an array grow in the same way if the call gives their size, and
 * otherwise never. Fields named pad must be zero. Pointers travel as 64-bit
 * numbers, and 32-bit callers see the same layout.
 *
 * A file uses one fabric: the default one, a named one or a private one. The
 * first two kinds are called shared.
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
 * - ENOMEM: the user's share, the module, the caller's cgroup or the machine is
 *   out of memory.
 * - EINTR: a signal arrived.
 * - ENOENT: the handle is not that of a circuit which this file holds.
 * - EBUSY: the file already uses a fabric, or its hosts have other rules.
 * - EEXIST: a fabric or an interface has that name already.
 * - ENXIO: no fabric has that name.
 * - EPERM: the call needs a capability.
 * - EOPNOTSUPP: the call needs a shared fabric.
 * - EADDRINUSE: the port has a listener, or an interface, already.
 * - ENODEV: the port has no interface.
 * - EISCONN: the file already listens on a port.
 * - ENOTCONN: the file listens on no port.
 * - ECONNREFUSED: nobody listens on a destination of the circuit.
 * - ENOLINK: a fault has cut the circuit.
 * - EMSGSIZE: the buffer is too short for the next message, which is kept.
 * - ECONNRESET: the other end of a stream closed before the stream ended.
 * - EAGAIN: the call would have to wait, and was asked not to.
 * - ETIMEDOUT: the time-out of a delivery passed.
 * - EHOSTUNREACH: every path of a delivery crosses a fault.
 * - EDEADLK: a delivery would wait for a circuit that its own file holds.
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
#define OMEGA_MAX_LINK_MBPS	1000000
/* Of a fabric's name, with the zero that ends it. */
#define OMEGA_NAME_BYTES	32

#define OMEGA_DEFAULT_FABRIC	"omega"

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
/* Named fabrics, faults of a file, polled requests, OMEGA_IOC_USERS and OMEGA_IOC_DELIVER. */
#define OMEGA_FEATURE_JOBS	(1U << 3)
#define OMEGA_FEATURE_HOSTS	(1U << 4)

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
 * OMEGA_IOC_SIMULATE that comes first ties the file to the default fabric.
 */
struct omega_private {
	__u32 size;
	__u32 flags;
	struct omega_network network;
};

#define OMEGA_IOC_PRIVATE	_IOW(OMEGA_IOC_MAGIC, 0x01, struct omega_private)

/**
 * struct omega_create - OMEGA_IOC_CREATE: make a named fabric, and use it
 * @size: sizeof(struct omega_create)
 * @flags: zero
 * @network: its geometry
 * @link_mbps: the rate of its links, up to %OMEGA_MAX_LINK_MBPS; 0 for no pacing
 * @pad: zero
 * @name: a letter or digit, and then those or any of "._-". If it is empty,
 *	the module writes a free name here.
 *
 * The fabric appears in /sys/class/omega, and goes when its last file closes.
 */
struct omega_create {
	__u32 size;
	__u32 flags;
	struct omega_network network;
	__u32 link_mbps;
	__u32 pad;
	char name[OMEGA_NAME_BYTES];
};

#define OMEGA_IOC_CREATE	_IOWR(OMEGA_IOC_MAGIC, 0x09, struct omega_create)

/**
 * struct omega_join - OMEGA_IOC_JOIN: use a named fabric
 * @size: sizeof(struct omega_join)
 * @flags: zero
 * @name: its name
 *
 * Users other than its maker need CAP_SYS_ADMIN. Anybody may join
 * %OMEGA_DEFAULT_FABRIC.
 */
struct omega_join {
	__u32 size;
	__u32 flags;
	char name[OMEGA_NAME_BYTES];
};

#define OMEGA_IOC_JOIN		_IOW(OMEGA_IOC_MAGIC, 0x0a, struct omega_join)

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

/*
 * Wait without sleeping, on a shared fabric; @timeout_ns is zero. A request that
 * is blocked stays in the queue, and the call fails with EAGAIN. poll() shows
 * POLLOUT once it is answered, and the same call then gives the answer.
 *
 * A file has one such request for each source. Its next connect or set from
 * that source takes its place, and OMEGA_RELEASE_ALL gives them all up.
 */
#define OMEGA_CONNECT_POLL	(1U << 0)

/**
 * struct omega_connect - OMEGA_IOC_CONNECT: ask for one circuit
 * @size: sizeof(struct omega_connect)
 * @flags: 0 or %OMEGA_CONNECT_POLL
 * @request: what is wanted
 * @timeout_ns: how long to wait while the request is blocked: 0, nanoseconds
 *	or %OMEGA_FOREVER. Out: the time that is left, also after EINTR.
 * @answer: out: the answer
 *
 * A waiting request holds nothing, and counts once, when it is answered. Those
 * that wait are served oldest first. One lets an older one that wants the same
 * link go first, for a second at most and never past its own time-out. A request
 * that does not wait is answered by circuits alone.
 */
struct omega_connect {
	__u32 size;
	__u32 flags;
	struct omega_request request;
	__aligned_u64 timeout_ns;
	struct omega_answer answer;
};

#define OMEGA_IOC_CONNECT	_IOWR(OMEGA_IOC_MAGIC, 0x02, struct omega_connect)

/* Do not wait for messages that are on their way, as with O_NONBLOCK. */
#define OMEGA_RELEASE_DONTWAIT	(1U << 1)

/**
 * struct omega_release - OMEGA_IOC_RELEASE: give back one circuit
 * @size: sizeof(struct omega_release)
 * @flags: 0 or %OMEGA_RELEASE_DONTWAIT
 * @handle: the circuit
 * @refusals: out: how often it stood in the way of a request, waiting or not
 *
 * Messages that are still on their way keep the links until they arrive. The
 * call waits for that, unless it may not or a signal comes; it succeeds anyway.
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
/* For a set, what OMEGA_CONNECT_POLL is for a request. Its source is that of its first member. */
#define OMEGA_BATCH_POLL	(1U << 1)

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
 * unreachable, and the others are withdrawn. A set does not wait if any member
 * is unreachable.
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
/*
 * A fault has cut it: it takes no more messages, even once the fault is cleared.
 * poll() shows POLLPRI while a file holds such a circuit.
 */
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
/* Change the file's own faults, which end with it, and not the lasting ones. */
#define OMEGA_FAULTS_OWN	(1U << 2)

/**
 * struct omega_faults - OMEGA_IOC_SET_FAULTS and OMEGA_IOC_GET_FAULTS
 * @size: sizeof(struct omega_faults)
 * @flags: to set, OMEGA_FAULTS_* bits, but not both of the first two; to get, zero
 * @count: entries in @faults; to set, at most %OMEGA_MAX_FAULTS
 * @total: out: faults in the fabric. To get them all, @count must be no less.
 * @faults: pointer to an array of &struct omega_fault
 *
 * A fabric has lasting faults, and each file may have its own. A link or switch
 * is broken while any of those says so. A change takes effect at one instant,
 * and on the default fabric it needs CAP_SYS_ADMIN. Faults are listed in the
 * order of their links, each once, whoever has it.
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

/**
 * enum omega_user_kind - what a process has or does on a fabric
 * @OMEGA_USER_CIRCUIT: it holds the circuit from @src to @dst and @count - 1
 *	other destinations
 * @OMEGA_USER_WAITER: it waits with a request or set of @count entries, of
 *	which the one from @src to @dst cannot have @link. That is held from
 *	@holder_src or, if that is %OMEGA_NONE, wanted by an older waiter.
 * @OMEGA_USER_LISTENER: it listens at @dst, where @count messages are queued
 * @OMEGA_USER_SENDER: it waits for room at @dst, for a message from @src to
 *	@count destinations
 * @OMEGA_USER_FAULTS: it has @count faults of its own
 */
enum omega_user_kind {
	OMEGA_USER_CIRCUIT = 1,
	OMEGA_USER_WAITER = 2,
	OMEGA_USER_LISTENER = 3,
	OMEGA_USER_SENDER = 4,
	OMEGA_USER_FAULTS = 5,
};

/**
 * struct omega_user - one use of a fabric; what does not apply is %OMEGA_NONE
 * @kind: an &enum omega_user_kind, which explains the fields after @pid
 * @pid: the process that last called on the file, as the caller's pid namespace
 *	sees it; 0 if it does not
 * @src: a source port
 * @dst: a destination port
 * @count: a number
 * @link: a link
 * @holder_src: a source port
 * @pad: zero
 */
struct omega_user {
	__u32 kind;
	__u32 pid;
	__u32 src;
	__u32 dst;
	__u32 count;
	__u32 link;
	__u32 holder_src;
	__u32 pad;
};

/**
 * struct omega_users - OMEGA_IOC_USERS: learn who uses a shared fabric, and who waits
 * @size: sizeof(struct omega_users)
 * @flags: zero
 * @count: entries in @users
 * @total: out: uses of the fabric. To get them all, @count must be no less.
 * @users: pointer to an array of &struct omega_user. Circuits come by source,
 *	and waiters oldest first.
 * @waited: out: requests and sets that have begun to wait
 * @wait_ns: out: the time that those which are done spent waiting
 * @stage_waited: out: @waited, by the stage whose link was first in the way;
 *	stage 0 also counts the sources' lines
 */
struct omega_users {
	__u32 size;
	__u32 flags;
	__u32 count;
	__u32 total;
	__aligned_u64 users;
	__aligned_u64 waited;
	__aligned_u64 wait_ns;
	__aligned_u64 stage_waited[OMEGA_MAX_STAGES];
};

#define OMEGA_IOC_USERS		_IOWR(OMEGA_IOC_MAGIC, 0x0b, struct omega_users)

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
 * @port: a destination port of a shared fabric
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

/* Do not sleep, as with O_NONBLOCK: fail with EAGAIN rather than wait for the other end. */
#define OMEGA_MESSAGE_DONTWAIT	(1U << 0)
/* More of this stream follows. An empty message with this flag is not queued. */
#define OMEGA_MESSAGE_MORE	(1U << 1)
/* This is not the first message of its stream. */
#define OMEGA_MESSAGE_CONTINUES	(1U << 2)

/**
 * struct omega_send - OMEGA_IOC_SEND: send a message over a circuit
 * @size: sizeof(struct omega_send)
 * @flags: OMEGA_MESSAGE_* bits
 * @handle: a circuit of a shared fabric that this file holds
 * @data: pointer to the bytes
 * @length: how many, at most %OMEGA_MAX_MESSAGE
 * @pad: zero
 *
 * A message is on the links for @length divided by their rate, and can be read
 * only after that. A blocking call returns then, and any other at once. On
 * success the message has its place at every destination; after an error, at
 * none. After EAGAIN the source keeps its turn, even if the circuit is released,
 * and poll() shows POLLOUT when it is worth trying again.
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
 * struct omega_totals - OMEGA_IOC_TOTALS: count a shared fabric's messages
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

/* While faults leave no path, wait for them to be mended. */
#define OMEGA_DELIVER_OUTLAST	(1U << 3)

/**
 * enum omega_delay - what a delivery waits for
 * @OMEGA_DELAY_CIRCUIT: a link that another circuit holds
 * @OMEGA_DELAY_ROOM: room at a listener, or the end of the stream that it takes
 * @OMEGA_DELAY_FAULT: the mending of a fault
 */
enum omega_delay {
	OMEGA_DELAY_CIRCUIT = 1,
	OMEGA_DELAY_ROOM = 2,
	OMEGA_DELAY_FAULT = 3,
};

/**
 * struct omega_deliver - OMEGA_IOC_DELIVER: connect, send one message, and release
 * @size: sizeof(struct omega_deliver)
 * @flags: %OMEGA_MESSAGE_MORE, %OMEGA_MESSAGE_CONTINUES and %OMEGA_DELIVER_OUTLAST
 * @requests: pointer to a &struct omega_request, and to any branches after it
 * @data: pointer to the bytes
 * @count: entries in @requests
 * @length: how many bytes, at most %OMEGA_MAX_MESSAGE
 * @timeout_ns: how long to wait in all, with or without O_NONBLOCK: 0,
 *	nanoseconds or %OMEGA_FOREVER. Time on the links does not count.
 *	Out: the time that is left.
 * @answer: out: the latest answer to the request, with no handle
 * @delay: out: after ETIMEDOUT, an &enum omega_delay; otherwise 0
 * @pad: zero
 *
 * The call holds no link while it waits for room, and finds another path if a
 * fault cuts its own. It obeys SA_RESTART. After an error nothing was sent.
 */
struct omega_deliver {
	__u32 size;
	__u32 flags;
	__aligned_u64 requests;
	__aligned_u64 data;
	__u32 count;
	__u32 length;
	__aligned_u64 timeout_ns;
	struct omega_answer answer;
	__u32 delay;
	__u32 pad;
};

#define OMEGA_IOC_DELIVER	_IOWR(OMEGA_IOC_MAGIC, 0x15, struct omega_deliver)

#include "omega_net.h"
#include "omega_sim.h"

#endif /* _UAPI_OMEGA_H */
