/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Messages, on their way from dev/sender.c to dev/listener.c. */
#ifndef OMEGA_MESSAGE_H
#define OMEGA_MESSAGE_H

#include <linux/refcount.h>

#include "dev/device.h"

/* A message's place in one listener's queue. */
struct omega_delivery {
	struct list_head node;
	struct omega_message *message;
};

/**
 * struct omega_message - bytes in transit, shared by all their destinations
 * @refs: one for the send in progress, and one for each queued delivery
 * @from: the file that sent it
 * @ready: when its time on the links may start: copying it in is part of that
 * @data: the bytes
 * @length: how many
 * @src: the source port
 * @stream: %OMEGA_MESSAGE_MORE and %OMEGA_MESSAGE_CONTINUES
 * @fanout: the number of destinations
 * @dsts: those destinations
 * @deliveries: one for each
 *
 * All but @refs and the nodes of @deliveries is constant once it is queued.
 */
struct omega_message {
	refcount_t refs;
	struct omega_file *from;
	ktime_t ready;
	void *data;
	u32 length;
	u32 src;
	u32 stream;
	u32 fanout;
	u16 *dsts;
	struct omega_delivery deliveries[];
};

struct omega_message *omega_message_new(struct omega_file *from, const struct omega_send *send);
void omega_message_put(struct omega_message *message);

void omega_listener_open(struct omega_listener *listener);
void omega_listener_close(struct omega_listener *listener);
int omega_listener_admits(const struct omega_message *message);
void omega_listener_deliver(struct omega_message *message);
void omega_listener_break_stream(struct omega_listener *listener);
int omega_listener_receive(struct omega_file *file, struct omega_receive *receive);

void omega_sender_open(struct omega_sender *sender);
void omega_sender_close(struct omega_sender *sender);

/* Waiters call this without the lock, and take it before they act. */
static inline bool omega_listener_readable(const struct omega_listener *listener)
{
	return !list_empty(&listener->queue) || READ_ONCE(listener->broken);
}

#endif /* OMEGA_MESSAGE_H */
