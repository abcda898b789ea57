// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The memory of messages. They outlive their sender's file, but its user still pays. */
#include <linux/uaccess.h>

#include "dev/message/message.h"

/* Shorter data follows its header. Longer data is apart, so 64 KiB takes no more than that. */
#define INLINE_BYTES	1024

static size_t inline_bytes(u32 length)
{
	return length <= INLINE_BYTES ? length : 0;
}

static size_t block_bytes(u32 fanout, u32 length)
{
	return sizeof(struct omega_message) + inline_bytes(length) +
	       fanout * (sizeof(struct omega_delivery) + sizeof(u16));
}

/* Copies in what @send describes, addressed to the destinations of its circuit. */
struct omega_message *omega_message_new(struct omega_file *from, const struct omega_owner *owner,
					const struct omega_send *send)
{
	struct omega_budget *budget = &from->account->messages;
	struct omega_fabric *fabric = from->client.fabric;
	struct omega_message *message;
	int fanout, err;

	fanout = omega_fabric_destinations(fabric, owner, send->handle, NULL);
	if (fanout < 0)
		return ERR_PTR(fanout);
	message = omega_budget_alloc_raw(budget, block_bytes(fanout, send->length));
	if (IS_ERR(message))
		return message;

	kref_get(&from->refs);
	refcount_set(&message->refs, 1);
	message->from = from;
	message->owner = owner;
	message->handle = send->handle;
	message->turn = NULL;
	message->flying = false;
	message->length = send->length;
	message->src = omega_handle_src(fabric, send->handle);
	message->stream = send->flags & (OMEGA_MESSAGE_MORE | OMEGA_MESSAGE_CONTINUES);
	message->fanout = fanout;
	message->dsts = (u16 *)&message->deliveries[fanout];
	if (send->length <= INLINE_BYTES)
		message->data = &message->dsts[fanout];
	else
		message->data = omega_budget_alloc_raw(budget, send->length);

	/* A handle is never reused, so if the circuit is still there, its fanout is the same. */
	if (IS_ERR(message->data))
		err = PTR_ERR(message->data);
	else if (copy_from_user(message->data, u64_to_user_ptr(send->data), send->length))
		err = -EFAULT;
	else
		err = omega_fabric_destinations(fabric, owner, send->handle, message->dsts);
	if (err < 0) {
		omega_message_put(message);
		return ERR_PTR(err);
	}
	return message;
}

/* May sleep. */
void omega_message_put(struct omega_message *message)
{
	struct omega_file *from = message->from;
	struct omega_budget *budget = &from->account->messages;

	if (!refcount_dec_and_test(&message->refs))
		return;
	if (message->length > INLINE_BYTES)
		omega_budget_free(budget, message->data, message->length);
	omega_budget_free(budget, message, block_bytes(message->fanout, message->length));
	omega_file_put(from);
}
