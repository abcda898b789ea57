/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Messages, on their way from senders to listeners. */
#ifndef OMEGA_MESSAGE_H
#define OMEGA_MESSAGE_H

#include <linux/refcount.h>

#include "dev/file.h"

/* A message's place in one listener's queue. */
struct omega_delivery {
	struct list_head node;
	struct omega_message *message;
};

/**
 * struct omega_message - bytes in transit, shared by all their destinations
 * @refs: one for the send in progress, one for a flight, and one for each queued delivery
 * @from: the file that sent it
 * @owner: who holds its circuit
 * @handle: that circuit
 * @turn: NULL, or its turn for room
 * @ready: when its time on the links may start: copying it in is part of that
 * @due: when that time ends
 * @flight: in &omega_post.flights, while @flying
 * @flying: it is queued, but cannot be read before @due
 * @data: the bytes
 * @length: how many
 * @src: the source port
 * @stream: %OMEGA_MESSAGE_MORE and %OMEGA_MESSAGE_CONTINUES
 * @fanout: the number of destinations
 * @dsts: those destinations
 * @deliveries: one for each
 */
struct omega_message {
	refcount_t refs;
	struct omega_file *from;
	const struct omega_owner *owner;
	u64 handle;
	struct omega_turn *turn;
	ktime_t ready;
	ktime_t due;
	struct rb_node flight;
	bool flying;
	void *data;
	u32 length;
	u32 src;
	u32 stream;
	u32 fanout;
	u16 *dsts;
	struct omega_delivery deliveries[];
};

struct omega_message *omega_message_new(struct omega_file *from, const struct omega_owner *owner,
					const struct omega_send *send);
void omega_message_put(struct omega_message *message);

/* What it takes of a queue: with overhead, so that empty messages fill one too. */
static inline u32 omega_message_weight(const struct omega_message *message)
{
	return message->length + 256;
}

/* NULL, or who listens at its destination number @i. */
static inline struct omega_listener *omega_message_listener(const struct omega_message *message,
							    u32 i)
{
	return omega_file_instance(message->from)->post.ports[message->dsts[i]].listener;
}

/* Returns 0 while its circuit can take it, or else -ENOENT or -ENOLINK. */
static inline int omega_message_check(const struct omega_message *message)
{
	const int fanout = omega_fabric_destinations(message->from->client.fabric, message->owner,
						     message->handle, NULL);

	return min(fanout, 0);
}

#endif /* OMEGA_MESSAGE_H */
