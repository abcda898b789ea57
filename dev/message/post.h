/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What instances and files keep for messages. &omega_instance.lock guards all of it. */
#ifndef OMEGA_POST_H
#define OMEGA_POST_H

#include <linux/hrtimer.h>
#include <linux/mutex.h>
#include <linux/rbtree.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

/* A queue below this takes one more message of any size, so short ones cannot starve long. */
#define OMEGA_QUEUE_BYTES	(256 << 10)

/**
 * struct omega_port - a port, as messages see it
 * @listener: NULL, or who receives what is sent to it
 * @parked: turns of its messages that no call is busy with
 * @flights: its messages that are on their way, with no call waiting for them
 * @handle: the circuit that it last sent on
 * @due: when that circuit is done with all that it was given
 * @returned: when that circuit's last blocking send returned
 */
struct omega_port {
	struct omega_listener *listener;
	struct hlist_head parked;
	u32 flights;
	u64 handle;
	ktime_t due;
	ktime_t returned;
};

/**
 * struct omega_post - an instance's messages
 * @ports: one for each port; NULL if it is private
 * @flights: messages that are on their way, by when they arrive
 * @timer: for the first of those
 * @landing: what @timer starts, since the locks need a task
 * @messages: deliveries queued
 * @bytes: the bytes in those
 * @dropped_bytes: the bytes in deliveries that were never read
 */
struct omega_post {
	struct omega_port *ports;
	struct rb_root_cached flights;
	struct hrtimer timer;
	struct work_struct landing;
	u64 messages;
	u64 bytes;
	u64 dropped_bytes;
};

/**
 * struct omega_listener - the receiving side of a file
 * @port: the port, or %OMEGA_NONE
 * @streams: it takes one stream at a time
 * @broken: the sender of the open stream has closed, and no read has said so
 * @readable: a read would not wait; readers look at this without the lock
 * @peer_src: the source of the open or broken stream
 * @peer: NULL, or the sender whose stream is open
 * @peer_node: in the &omega_sender.streams of @peer
 * @queue: deliveries, oldest first
 * @length: how many
 * @weight: their bytes and overhead
 * @line: places of those that wait for room, oldest first
 * @promised: the weight of the room that places have been given
 * @reading: held to copy and remove the head of @queue, which meanwhile stays
 * @readers: wait here for a message
 */
struct omega_listener {
	u32 port;
	bool streams;
	bool broken;
	bool readable;
	u32 peer_src;
	struct omega_sender *peer;
	struct list_head peer_node;
	struct list_head queue;
	u32 length;
	u32 weight;
	struct list_head line;
	u32 promised;
	struct mutex reading;	/* see above */
	wait_queue_head_t readers;
};

/**
 * struct omega_sender - the sending side of a file
 * @streams: listeners at which it has a stream open
 * @turns: its messages that wait for room
 * @ready: parked ones of those that are worth trying again
 * @polls: how often poll() has looked at @ready
 * @sleepers: its calls that wait for room while they hold a circuit
 * @unread: its deliveries that are still queued; drainers read this without the lock
 * @dropped: its deliveries that were never read
 * @dropped_bytes: the bytes in those
 * @drainers: wait here for its messages to arrive, or to be read
 */
struct omega_sender {
	struct list_head streams;
	struct list_head turns;
	struct list_head ready;
	u32 polls;
	atomic_t sleepers;
	unsigned long unread;
	u64 dropped;
	u64 dropped_bytes;
	wait_queue_head_t drainers;
};

/* Whether the stream that is open at @listener keeps out @sender's messages from @src. */
static inline bool omega_listener_excludes(const struct omega_listener *listener,
					   const struct omega_sender *sender, u32 src)
{
	if (listener->peer)
		return listener->peer != sender || listener->peer_src != src;
	return listener->broken;
}

#endif /* OMEGA_POST_H */
