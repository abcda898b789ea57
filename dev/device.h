/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the module has one of, and what each open file has. */
#ifndef OMEGA_DEVICE_H
#define OMEGA_DEVICE_H

#include <linux/fs.h>
#include <linux/kref.h>
#include <linux/ktime.h>
#include <linux/mutex.h>
#include <linux/poll.h>
#include <linux/wait.h>

#include "core/cmd.h"

/**
 * struct omega_port - a port of the shared fabric, as messages see it
 * @listener: NULL, or who receives what is sent to it
 * @handle: the circuit that it last sent on
 * @due: when that circuit is done with all that it was given
 * @returned: when that circuit's last send returned
 */
struct omega_port {
	struct omega_listener *listener;
	u64 handle;
	ktime_t due;
	ktime_t returned;
};

/**
 * struct omega_device - the state that all files share
 * @budget: the memory of the whole module
 * @fabric: the shared fabric
 * @waiters: connects that wait for @fabric to change
 * @link_mbps: the rate of messages, or 0; read and written without a lock
 * @lock: guards the fields below, and all listeners and senders. It is never
 *	held together with a stage lock. One lock for all is what lets a multicast
 *	be queued everywhere or nowhere; no byte is copied under it.
 * @ports: one for each port of @fabric
 * @progress: moves whenever a sender that found no room might fare otherwise
 * @stalled: senders that wait for @progress, or for @fabric to change
 * @messages: deliveries queued
 * @bytes: the bytes in those
 * @dropped_bytes: the bytes in deliveries that were never read
 */
struct omega_device {
	struct omega_budget budget;
	struct omega_fabric *fabric;
	wait_queue_head_t waiters;
	unsigned int link_mbps;

	spinlock_t lock;	/* see above */
	struct omega_port *ports;
	unsigned long progress;
	wait_queue_head_t stalled;
	u64 messages;
	u64 bytes;
	u64 dropped_bytes;
};

extern struct omega_device omega_dev;

/**
 * struct omega_listener - the receiving side of a file
 * @port: the port, or %OMEGA_NONE
 * @streams: it takes one stream at a time
 * @broken: the sender of the open stream has closed, and no read has said so
 * @peer_src: the source of the open or broken stream
 * @peer: NULL, or the sender whose stream is open
 * @peer_node: in the &omega_sender.streams of @peer
 * @queue: deliveries, oldest first
 * @weight: their bytes and overhead
 * @reading: held to copy and remove the head of @queue, which meanwhile stays
 * @readers: wait here for a message
 */
struct omega_listener {
	u32 port;
	bool streams;
	bool broken;
	u32 peer_src;
	struct omega_sender *peer;
	struct list_head peer_node;
	struct list_head queue;
	u32 weight;
	struct mutex reading;	/* see above */
	wait_queue_head_t readers;
};

/**
 * struct omega_sender - the sending side of a file
 * @streams: listeners at which it has a stream open
 * @stalled: its last send found no room
 * @stalled_at: &omega_device.progress at that time
 * @unread: its deliveries that are still queued
 * @dropped: its deliveries that were never read
 * @dropped_bytes: the bytes in those
 * @drainers: wait here for @unread to be 0
 */
struct omega_sender {
	struct list_head streams;
	bool stalled;
	unsigned long stalled_at;
	u64 unread;
	u64 dropped;
	u64 dropped_bytes;
	wait_queue_head_t drainers;
};

/**
 * struct omega_file - an open /dev/omega
 * @refs: one until it is closed, and one for each message that it sent
 * @filp: the file, until it is closed
 * @client: its fabric and circuits
 * @waiters: connects that wait for its private fabric to change
 * @listener: its receiving side
 * @sender: its sending side
 */
struct omega_file {
	struct kref refs;
	const struct file *filp;
	struct omega_client client;
	wait_queue_head_t waiters;
	struct omega_listener listener;
	struct omega_sender sender;
};

extern const struct file_operations omega_file_operations;

void omega_file_put(struct omega_file *file);
const struct attribute_group **omega_sysfs_groups(void);

static inline struct omega_file *omega_file_of(struct omega_client *client)
{
	return container_of(client, struct omega_file, client);
}

static inline bool omega_file_may_wait(const struct omega_file *file, u32 flags)
{
	return !(flags & OMEGA_MESSAGE_DONTWAIT) && !(READ_ONCE(file->filp->f_flags) & O_NONBLOCK);
}

/* Wakes all sleepers, but no poll() that waits only for input. Most calls find nobody. */
static inline void omega_wake(wait_queue_head_t *queue)
{
	/* The barrier in this pairs with the one that a sleeper has before its test. */
	if (wq_has_sleeper(queue))
		wake_up_interruptible_poll(queue, EPOLLOUT | EPOLLWRNORM);
}

#endif /* OMEGA_DEVICE_H */
