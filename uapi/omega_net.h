/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The hosts' part of the ABI of /dev/omega. Include <omega.h>, not this.
 */
#ifndef _UAPI_OMEGA_NET_H
#define _UAPI_OMEGA_NET_H

/**
 * DOC: Hosts
 *
 * A port of a shared fabric can have a network interface, which makes it a
 * host. The interface carries IPv4 and IPv6 with no link layer, and the low 16
 * bits of a packet's destination address are the port that it goes to.
 *
 * Packets are cut into cells, which cross the network by the simulator's rules.
 * A cycle is the time of one cell at the fabric's rate. A cell sets out only on a
 * path with no held or broken link: it waits while circuits hold every healthy
 * path, and is dropped if none is healthy. A packet arrives with its last cell,
 * and in order for each pair of ports.
 */

#define OMEGA_MAX_HOSTS		1024
#define OMEGA_MIN_CELL		16
#define OMEGA_MAX_CELL		65536
#define OMEGA_DEFAULT_CELL	256
#define OMEGA_DEFAULT_BUFFER	4
/* Of an interface's name, with the zero that ends it. */
#define OMEGA_INTERFACE_BYTES	16

/**
 * struct omega_rules - how packets cross a fabric
 * @cell: bytes in a cell, from %OMEGA_MIN_CELL to %OMEGA_MAX_CELL. A cell is a
 *	packet of the simulator, or under wormhole a flit.
 * @flow: as in &struct omega_sim, like the rest
 * @flags: %OMEGA_SIM_OUTPUT_QUEUES, %OMEGA_SIM_INSTANT_CREDIT and %OMEGA_SIM_DAMQ
 * @buffer: cells that a queue or lane holds
 * @backoff: most cycles that a loser adds to its wait
 * @lanes: of each link
 * @planes: networks side by side; 0 stands for 1. Circuits and faults are in
 *	every plane.
 * @pad: zero
 */
struct omega_rules {
	__u32 cell;
	__u32 flow;
	__u32 flags;
	__u32 buffer;
	__u32 backoff;
	__u32 lanes;
	__u32 planes;
	__u32 pad;
};

/* The network namespace lasts for as long as the interface does, though nothing else uses it. */
#define OMEGA_ATTACH_KEEP	(1U << 0)

/**
 * struct omega_attach - OMEGA_IOC_ATTACH: give a port a network interface
 * @size: sizeof(struct omega_attach)
 * @flags: OMEGA_ATTACH_* bits
 * @port: a port of a shared fabric
 * @ifindex: out: the interface's index
 * @name: its name, in which "%d" stands for a free number; empty for "omega%d".
 *	Out: the name that it got.
 * @rules: all zero to take those in force or, for the first host, buffered
 *	with %OMEGA_DEFAULT_BUFFER and %OMEGA_DEFAULT_CELL. Out: those in force.
 *
 * The interface is made in the caller's network namespace, over which the caller
 * needs CAP_NET_ADMIN. It is down, and has no address. It lasts until the file
 * closes, its namespace ends or it is deleted. A file may have many.
 *
 * Errors: %EADDRINUSE if the port has an interface; %EEXIST if the name is taken;
 * %EBUSY if other rules are in force, as they are until a file closes and leaves
 * the fabric with no host; %E2BIG past %OMEGA_MAX_HOSTS; and for bad rules, those
 * of &struct omega_sim.
 */
struct omega_attach {
	__u32 size;
	__u32 flags;
	__u32 port;
	__u32 ifindex;
	char name[OMEGA_INTERFACE_BYTES];
	struct omega_rules rules;
};

#define OMEGA_IOC_ATTACH	_IOWR(OMEGA_IOC_MAGIC, 0x30, struct omega_attach)

/**
 * struct omega_locate - OMEGA_IOC_LOCATE: find where a port's interface is
 * @size: sizeof(struct omega_locate)
 * @flags: zero
 * @port: a port of a shared fabric
 * @netns: out: a new descriptor of its network namespace, close-on-exec
 *
 * The caller needs CAP_NET_ADMIN over that namespace. %ENODEV means that the port
 * has no interface.
 */
struct omega_locate {
	__u32 size;
	__u32 flags;
	__u32 port;
	__s32 netns;
};

#define OMEGA_IOC_LOCATE	_IOWR(OMEGA_IOC_MAGIC, 0x31, struct omega_locate)

/**
 * enum omega_loss - why a packet was dropped
 * @OMEGA_LOSS_UNROUTABLE: it was a runt, not IP, a broadcast or a multicast, or
 *	its address was beyond the ports
 * @OMEGA_LOSS_OVERFLOW: its source already held txqueuelen packets
 * @OMEGA_LOSS_CONFLICT: one of its cells lost a contest under %OMEGA_SIM_DROP
 * @OMEGA_LOSS_FAULT: every path crossed a fault
 * @OMEGA_LOSS_NO_HOST: its destination had no interface that was up
 * @OMEGA_LOSSES: how many reasons there are
 */
enum omega_loss {
	OMEGA_LOSS_UNROUTABLE,
	OMEGA_LOSS_OVERFLOW,
	OMEGA_LOSS_CONFLICT,
	OMEGA_LOSS_FAULT,
	OMEGA_LOSS_NO_HOST,
	OMEGA_LOSSES
};

/**
 * struct omega_packets - IP packets; always, @sent = @delivered + @dropped + @inside
 * @sent: given to an interface
 * @delivered: given to their destination
 * @dropped: lost, for any &enum omega_loss
 * @inside: at their source or in the network now
 * @bytes: in those delivered
 * @cells: likewise
 */
struct omega_packets {
	__aligned_u64 sent;
	__aligned_u64 delivered;
	__aligned_u64 dropped;
	__aligned_u64 inside;
	__aligned_u64 bytes;
	__aligned_u64 cells;
};

/* The port has an interface. */
#define OMEGA_PORT_HOST		(1U << 0)

/**
 * struct omega_port_traffic - one port's packets, since the rules came into force
 * @from: those that it sent
 * @received: those that were delivered to it
 * @received_bytes: the bytes in them
 * @flags: OMEGA_PORT_* bits
 * @pad: zero
 */
struct omega_port_traffic {
	struct omega_packets from;
	__aligned_u64 received;
	__aligned_u64 received_bytes;
	__u32 flags;
	__u32 pad;
};

/**
 * struct omega_traffic - OMEGA_IOC_TRAFFIC: read a shared fabric's packets, between two cycles
 * @size: sizeof(struct omega_traffic)
 * @flags: zero
 * @ports: 0, or pointer to a &struct omega_port_traffic for each port
 * @queues: 0, or pointer to a __u32 for each link: the cells in the queue or the
 *	lanes on it, over all planes
 * @rules: out: those in force, or all zero
 * @hosts: out: ports that have an interface
 * @lag_mbps: out: the rate at which the CPU ran the links while it made up for
 *	@max_lag_ns
 * @max_lag_ns: out: the furthest that the fabric has been behind the clock
 * @cycles: out: cycles run under these rules. They stand still while nothing can move.
 * @packets: out: the totals, since the fabric was made
 * @losses: out: those dropped, by &enum omega_loss; the rest is zero
 *
 * Hosts send meanwhile, so the totals may be ahead of the sum over the ports.
 */
struct omega_traffic {
	__u32 size;
	__u32 flags;
	__aligned_u64 ports;
	__aligned_u64 queues;
	struct omega_rules rules;
	__u32 hosts;
	__u32 lag_mbps;
	__aligned_u64 max_lag_ns;
	__aligned_u64 cycles;
	struct omega_packets packets;
	__aligned_u64 losses[8];
};

#define OMEGA_IOC_TRAFFIC	_IOWR(OMEGA_IOC_MAGIC, 0x32, struct omega_traffic)

#endif /* _UAPI_OMEGA_NET_H */
