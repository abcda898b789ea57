/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The live network of a fabric: a stepped simulator, whose messages are IP packets.
 *
 * An interface only queues a packet at its source, with the time. The fabric's
 * thread injects it in the cycle of that time, runs the cycles that are due, and
 * delivers what arrives.
 *
 * Locks, outermost first: &omega_net.setup, then RTNL or &omega_net.stepping, then
 * an interface's transmit lock, then &omega_net.lock.
 */
#ifndef OMEGA_NET_STATE_H
#define OMEGA_NET_STATE_H

#include <linux/mutex.h>
#include <linux/netdevice.h>
#include <linux/skbuff.h>
#include <linux/spinlock.h>
#include <linux/timerqueue.h>

#include "dev/net/clock.h"
#include "uapi/omega.h"

struct omega_file;
struct omega_instance;
struct sim;

/* Most packets of one source that the simulator holds. Later ones wait in its queue. */
#define OMEGA_NET_WINDOW	256

/* In place of a time. */
#define OMEGA_NET_NEVER		U64_MAX

/**
 * struct omega_source - a port's packets, which pass through three lists in order
 * @dev: the port's interface, or NULL; set under RTNL and &omega_net.lock
 * @queued: not yet injected
 * @leaving: injected, and not known to have left the source
 * @crossing: gone from the source. One that has arrived stays for as long as an
 *	earlier one to the same port has not.
 * @due: in &omega_net.due while @queued has a packet that the window has room for
 * @busy: in &omega_net.busy while @injected is not 0
 * @gone: the first cycle by which all that was injected can have left
 * @unsent: packets in @queued and @leaving
 * @injected: packets in @leaving and @crossing
 * @prompt: all of @queued goes at once, whenever it was sent
 * @traffic: its counters, but for the packets inside and the flags
 *
 * @leaving, @crossing, @busy and @gone are under &omega_net.stepping, and the rest
 * under &omega_net.lock.
 */
struct omega_source {
	struct net_device __rcu *dev;
	struct sk_buff_head queued;
	struct sk_buff_head leaving;
	struct sk_buff_head crossing;
	struct timerqueue_node due;
	struct list_head busy;
	u64 gone;
	u32 unsent;
	u32 injected;
	bool prompt;
	struct omega_port_traffic traffic;
};

/**
 * struct omega_net - made for an instance's first host, and kept as long as the instance
 * @instance: whose it is
 * @ports: of the fabric
 * @setup: held to start and stop the network, and to keep it from stopping
 * @rules: those in force; all zero while the network is stopped
 * @sources: for each port; NULL while the network is stopped
 * @stepping: held by the thread while it runs cycles. It guards the next six.
 * @sim: the network
 * @clock: ties its cycles to the time
 * @lag: how late those have been run
 * @busy: the sources that have packets in @sim
 * @watchful: @sim has reached the fabric's first circuit or fault, and asks about paths
 * @delivering: the thread is handing packets to their hosts
 * @lock: guards all that follows; taken in softirq
 * @thread: NULL while the network is stopped
 * @due: sources, by when the first of their queued packets was sent
 * @queued: packets in their queues
 * @alarm_ns: when the thread will wake by itself, or 0 if it is awake
 * @patience_ns: for how long after a packet is sent the thread may sleep on
 * @changed: circuits, faults or the rate have changed since the thread last looked
 * @hosts: ports that have an interface
 * @packets: the totals, but for the packets inside
 * @losses: those dropped, by &enum omega_loss
 */
struct omega_net {
	struct omega_instance *instance;
	u32 ports;

	struct mutex setup;	/* see above */
	struct omega_rules rules;
	struct omega_source *sources;

	struct mutex stepping;	/* see above */
	struct sim *sim;
	struct omega_clock clock;
	struct omega_lag lag;
	struct list_head busy;
	bool watchful;
	bool delivering;

	spinlock_t lock;	/* see above */
	struct task_struct *thread;
	struct timerqueue_head due;
	u64 queued;
	u64 alarm_ns;
	u64 patience_ns;
	bool changed;
	u32 hosts;
	struct omega_packets packets;
	u64 losses[OMEGA_LOSSES];
};

/* interface.c */
int omega_interface_add(struct omega_net *net, struct omega_file *file,
			struct omega_attach *attach);
void omega_interface_remove_all(struct omega_net *net, struct omega_file *file);
int omega_interface_locate(struct omega_net *net, struct omega_locate *locate);

/* source.c */
void omega_source_init(struct omega_source *source);
void omega_source_send(struct omega_net *net, u32 src, u32 dst, struct sk_buff *skb);
u64 omega_sources_inject(struct omega_net *net, u64 ns);
u64 omega_sources_first_gone(struct omega_net *net, u64 enough);
void omega_source_arrive(struct omega_net *net, const struct omega_sim_arrival *arrival);
void omega_source_purge(struct omega_net *net, struct omega_source *source);
u32 omega_source_read(struct omega_net *net, u32 port, struct omega_port_traffic *traffic);

/* thread.c */
int omega_net_thread(void *data);
void omega_net_wake(struct omega_net *net, u64 ns);

#endif /* OMEGA_NET_STATE_H */
