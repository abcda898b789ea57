// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Listeners: a port, its queue of messages, and the stream that is open at it. */
#include <linux/nospec.h>
#include <linux/poll.h>
#include <linux/uaccess.h>

#include "dev/message/message.h"
#include "dev/trace.h"

/* A queue below this takes one more message of any size, so short ones cannot starve long. */
#define QUEUE_BYTES	(256 << 10)
/* What a message weighs besides its data, so that empty ones fill a queue too. */
#define OVERHEAD_BYTES	256

void omega_listener_open(struct omega_listener *listener)
{
	listener->port = OMEGA_NONE;
	INIT_LIST_HEAD(&listener->peer_node);
	INIT_LIST_HEAD(&listener->queue);
	mutex_init(&listener->reading);
	init_waitqueue_head(&listener->readers);
}

int omega_host_listen(struct omega_client *client, union omega_arg *arg)
{
	struct omega_listener *listener = &omega_file_of(client)->listener;
	const u32 ports = omega_dev.fabric->geo.network.ports;
	struct omega_port *port;
	int err = 0;

	if (arg->listen.pad)
		return -EINVAL;
	if (arg->listen.port >= ports)
		return -ERANGE;
	port = &omega_dev.ports[array_index_nospec(arg->listen.port, ports)];

	spin_lock(&omega_dev.lock);
	if (listener->port != OMEGA_NONE) {
		err = -EISCONN;
	} else if (port->listener) {
		err = -EADDRINUSE;
	} else {
		port->listener = listener;
		listener->streams = arg->listen.flags & OMEGA_LISTEN_STREAMS;
		WRITE_ONCE(listener->port, arg->listen.port);
	}
	spin_unlock(&omega_dev.lock);
	return err;
}

static void note_progress(void)
{
	lockdep_assert_held(&omega_dev.lock);
	WRITE_ONCE(omega_dev.progress, omega_dev.progress + 1);
	omega_wake(&omega_dev.stalled);
}

static void wake_readers(struct omega_listener *listener) __must_hold(&omega_dev.lock)
{
	/* The barrier in this pairs with the one that a reader has before its test. */
	if (wq_has_sleeper(&listener->readers))
		wake_up_interruptible_sync_poll(&listener->readers, EPOLLIN | EPOLLRDNORM);
}

static void untie(struct omega_listener *listener) __must_hold(&omega_dev.lock)
{
	listener->peer = NULL;
	list_del_init(&listener->peer_node);
}

void omega_listener_break_stream(struct omega_listener *listener) __must_hold(&omega_dev.lock)
{
	untie(listener);
	WRITE_ONCE(listener->broken, true);
	wake_readers(listener);
}

static int admits(const struct omega_listener *listener, const struct omega_message *message)
{
	if (!listener)
		return -ECONNREFUSED;

	if (listener->streams) {
		const bool continues = message->stream & OMEGA_MESSAGE_CONTINUES;
		const bool open = listener->peer == &message->from->sender &&
				  listener->peer_src == message->src;

		if (continues != open)
			return open ? -EINVAL : -ECONNRESET;
		if (!open && (listener->peer || listener->broken))
			return -EAGAIN;
	}
	return listener->weight < QUEUE_BYTES ? 0 : -EAGAIN;
}

/* Returns 0 if all destinations can take @message now, and -EAGAIN if all may later. */
int omega_listener_admits(const struct omega_message *message) __must_hold(&omega_dev.lock)
{
	int result = 0;

	lockdep_assert_held(&omega_dev.lock);
	for (u32 i = 0; i < message->fanout; i++) {
		const int err = admits(omega_dev.ports[message->dsts[i]].listener, message);

		if (err && err != -EAGAIN)
			return err;
		result = result ?: err;
	}
	return result;
}

static void follow_stream(struct omega_listener *listener, const struct omega_message *message)
	__must_hold(&omega_dev.lock)
{
	if (message->stream == OMEGA_MESSAGE_MORE) {
		listener->peer = &message->from->sender;
		listener->peer_src = message->src;
		list_add(&listener->peer_node, &listener->peer->streams);
	} else if (message->stream == OMEGA_MESSAGE_CONTINUES) {
		untie(listener);
		note_progress();
	}
}

/* Queues a message that omega_listener_admits() has just allowed. */
void omega_listener_deliver(struct omega_message *message) __must_hold(&omega_dev.lock)
{
	for (u32 i = 0; i < message->fanout; i++) {
		struct omega_listener *listener = omega_dev.ports[message->dsts[i]].listener;

		if (listener->streams)
			follow_stream(listener, message);
		if (!message->length && message->stream & OMEGA_MESSAGE_MORE)
			continue;

		refcount_inc(&message->refs);
		message->deliveries[i].message = message;
		list_add_tail(&message->deliveries[i].node, &listener->queue);
		listener->weight += message->length + OVERHEAD_BYTES;
		message->from->sender.unread++;
		omega_dev.messages++;
		omega_dev.bytes += message->length;
		trace_omega_message(message->src, listener->port, message->length);
		wake_readers(listener);
	}
}

/* Takes a delivery off the queue. The caller then owns its reference to the message. */
static void dequeue(struct omega_listener *listener, struct omega_delivery *delivery)
	__must_hold(&omega_dev.lock)
{
	struct omega_sender *sender = &delivery->message->from->sender;
	const bool was_full = listener->weight >= QUEUE_BYTES;

	list_del(&delivery->node);
	listener->weight -= delivery->message->length + OVERHEAD_BYTES;
	if (was_full && listener->weight < QUEUE_BYTES)
		note_progress();
	if (!--sender->unread)
		omega_wake(&sender->drainers);
}

/* Returns the oldest delivery, which stays queued, or an error. */
static struct omega_delivery *peek(struct omega_listener *listener, struct omega_receive *receive)
{
	struct omega_delivery *delivery = ERR_PTR(-EAGAIN);

	lockdep_assert_held(&listener->reading);
	spin_lock(&omega_dev.lock);
	if (!list_empty(&listener->queue)) {
		delivery = list_first_entry(&listener->queue, struct omega_delivery, node);
	} else if (listener->broken) {
		delivery = ERR_PTR(-ECONNRESET);
		receive->src = listener->peer_src;
		WRITE_ONCE(listener->broken, false);
		note_progress();
	}
	spin_unlock(&omega_dev.lock);
	return delivery;
}

static int take_message(struct omega_listener *listener, struct omega_receive *receive)
{
	struct omega_delivery *delivery = peek(listener, receive);
	struct omega_message *message;

	if (IS_ERR(delivery))
		return PTR_ERR(delivery);
	message = delivery->message;
	receive->length = message->length;
	receive->src = message->src;
	receive->stream = message->stream;
	if (message->length > receive->capacity)
		return -EMSGSIZE;
	if (copy_to_user(u64_to_user_ptr(receive->data), message->data, message->length))
		return -EFAULT;

	spin_lock(&omega_dev.lock);
	dequeue(listener, delivery);
	spin_unlock(&omega_dev.lock);
	omega_message_put(message);
	return 0;
}

int omega_listener_receive(struct omega_file *file, struct omega_receive *receive)
{
	struct omega_listener *listener = &file->listener;
	const bool may_wait = omega_file_may_wait(file, receive->flags);
	int err;

	if (READ_ONCE(listener->port) == OMEGA_NONE)
		return -ENOTCONN;

	do {
		if (may_wait &&
		    wait_event_interruptible(listener->readers, omega_listener_readable(listener)))
			return -ERESTARTSYS;
		if (mutex_lock_interruptible(&listener->reading))
			return -ERESTARTSYS;
		err = take_message(listener, receive);
		mutex_unlock(&listener->reading);
	} while (err == -EAGAIN && may_wait);
	return err;
}

int omega_host_receive(struct omega_client *client, union omega_arg *arg)
{
	return omega_listener_receive(omega_file_of(client), &arg->receive);
}

/* Gives up the port and drops its queue in one step, so no later listener sees any of it. */
void omega_listener_close(struct omega_listener *listener)
{
	struct omega_delivery *delivery, *next;
	LIST_HEAD(dropped);

	if (listener->port == OMEGA_NONE)
		return;

	spin_lock(&omega_dev.lock);
	omega_dev.ports[listener->port].listener = NULL;
	untie(listener);
	list_for_each_entry_safe(delivery, next, &listener->queue, node) {
		const struct omega_message *message = delivery->message;

		message->from->sender.dropped++;
		message->from->sender.dropped_bytes += message->length;
		omega_dev.dropped_bytes += message->length;
		dequeue(listener, delivery);
		list_add(&delivery->node, &dropped);
	}
	note_progress();
	spin_unlock(&omega_dev.lock);

	list_for_each_entry_safe(delivery, next, &dropped, node)
		omega_message_put(delivery->message);
}

int omega_host_totals(struct omega_client *client, union omega_arg *arg)
{
	spin_lock(&omega_dev.lock);
	arg->totals.messages = omega_dev.messages;
	arg->totals.bytes = omega_dev.bytes;
	arg->totals.dropped_bytes = omega_dev.dropped_bytes;
	spin_unlock(&omega_dev.lock);
	return 0;
}

void omega_host_describe(struct omega_info *info)
{
	info->features |= OMEGA_FEATURE_MESSAGES;
	info->link_mbps = READ_ONCE(omega_dev.link_mbps);
	info->max_message = OMEGA_MAX_MESSAGE;
	info->queue_bytes = QUEUE_BYTES;
	info->module_bytes = omega_dev.budget.limit;
}
