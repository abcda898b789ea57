// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/nospec.h>

#include "dev/message/listener.h"
#include "dev/message/turn.h"
#include "dev/trace.h"

void omega_listener_open(struct omega_listener *listener)
{
	listener->port = OMEGA_NONE;
	INIT_LIST_HEAD(&listener->peer_node);
	INIT_LIST_HEAD(&listener->queue);
	INIT_LIST_HEAD(&listener->line);
	mutex_init(&listener->reading);
	init_waitqueue_head(&listener->readers);
}

int omega_host_listen(struct omega_client *client, union omega_arg *arg)
{
	struct omega_listener *listener = &omega_file_of(client)->listener;
	struct omega_instance *instance = omega_instance_of(client->fabric);
	const u32 ports = client->fabric->geo.network.ports;
	struct omega_port *port;
	int err = 0;

	if (arg->listen.pad)
		return -EINVAL;
	if (arg->listen.port >= ports)
		return -ERANGE;
	port = &instance->post.ports[array_index_nospec(arg->listen.port, ports)];

	mutex_lock(&instance->lock);
	if (listener->port != OMEGA_NONE) {
		err = -EISCONN;
	} else if (port->listener) {
		err = -EADDRINUSE;
	} else {
		port->listener = listener;
		listener->streams = arg->listen.flags & OMEGA_LISTEN_STREAMS;
		/* Pairs with the load in omega_listener_receive(). */
		smp_store_release(&listener->port, arg->listen.port);
	}
	mutex_unlock(&instance->lock);
	return err;
}

static struct omega_delivery *oldest(struct omega_listener *listener)
{
	return list_first_entry_or_null(&listener->queue, struct omega_delivery, node);
}

static void update_readable(struct omega_listener *listener)
{
	const struct omega_delivery *delivery = oldest(listener);

	WRITE_ONCE(listener->readable, delivery ? !delivery->message->flying : listener->broken);
}

/* To be called whenever there may be something new to read. */
void omega_listener_notify(struct omega_listener *listener)
{
	update_readable(listener);
	/* The barrier in this pairs with the one that a reader has before its test. */
	if (listener->readable && wq_has_sleeper(&listener->readers))
		wake_up_interruptible_sync_poll(&listener->readers, EPOLLIN | EPOLLRDNORM);
}

static void untie(struct omega_listener *listener)
{
	listener->peer = NULL;
	list_del_init(&listener->peer_node);
}

void omega_listener_break_stream(struct omega_listener *listener)
{
	untie(listener);
	listener->broken = true;
	omega_listener_notify(listener);
}

/* Returns 0 if every destination has a listener that will take @message, now or later. */
int omega_listeners_accept(const struct omega_message *message)
{
	const bool continues = message->stream & OMEGA_MESSAGE_CONTINUES;

	for (u32 i = 0; i < message->fanout; i++) {
		const struct omega_listener *listener = omega_message_listener(message, i);
		bool open;

		if (!listener)
			return -ECONNREFUSED;
		open = listener->peer == &message->from->sender &&
		       listener->peer_src == message->src;
		if (listener->streams && continues != open)
			return open ? -EINVAL : -ECONNRESET;
	}
	return 0;
}

static void follow_stream(struct omega_listener *listener, const struct omega_message *message)
{
	if (message->stream == OMEGA_MESSAGE_MORE) {
		listener->peer = &message->from->sender;
		listener->peer_src = message->src;
		list_add(&listener->peer_node, &listener->peer->streams);
	} else if (message->stream == OMEGA_MESSAGE_CONTINUES) {
		untie(listener);
		omega_line_advance(listener);
	}
}

/* Queues a message whose turn has come. */
void omega_listeners_queue(struct omega_message *message)
{
	struct omega_instance *instance = omega_file_instance(message->from);
	struct omega_sender *sender = &message->from->sender;

	lockdep_assert_held(&instance->lock);
	for (u32 i = 0; i < message->fanout; i++) {
		struct omega_listener *listener = omega_message_listener(message, i);

		if (message->length || !(message->stream & OMEGA_MESSAGE_MORE)) {
			refcount_inc(&message->refs);
			message->deliveries[i].message = message;
			list_add_tail(&message->deliveries[i].node, &listener->queue);
			listener->length++;
			listener->weight += omega_message_weight(message);
			WRITE_ONCE(sender->unread, sender->unread + 1);
			instance->post.messages++;
			instance->post.bytes += message->length;
			trace_omega_message(instance->name, message->src, listener->port,
					    message->length);
			omega_listener_notify(listener);
		}
		if (listener->streams)
			follow_stream(listener, message);
	}
}

/* Takes a delivery off the queue. The caller then owns its reference to the message. */
static void dequeue(struct omega_listener *listener, struct omega_delivery *delivery)
{
	struct omega_sender *sender = &delivery->message->from->sender;

	list_del(&delivery->node);
	listener->length--;
	listener->weight -= omega_message_weight(delivery->message);
	WRITE_ONCE(sender->unread, sender->unread - 1);
	if (!sender->unread)
		omega_wake(&sender->drainers);
}

/* Returns the oldest delivery, which stays queued, or an error. */
static struct omega_delivery *peek(struct omega_file *file, struct omega_receive *receive)
{
	struct omega_instance *instance = omega_file_instance(file);
	struct omega_listener *listener = &file->listener;
	struct omega_delivery *delivery;

	lockdep_assert_held(&listener->reading);
	mutex_lock(&instance->lock);
	delivery = listener->readable ? oldest(listener) : ERR_PTR(-EAGAIN);
	if (!delivery) {
		delivery = ERR_PTR(-ECONNRESET);
		receive->src = listener->peer_src;
		listener->broken = false;
		update_readable(listener);
		omega_line_advance(listener);
	}
	mutex_unlock(&instance->lock);
	return delivery;
}

static int take_message(struct omega_file *file, struct omega_receive *receive)
{
	struct omega_instance *instance = omega_file_instance(file);
	struct omega_delivery *delivery = peek(file, receive);
	struct omega_listener *listener = &file->listener;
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

	mutex_lock(&instance->lock);
	dequeue(listener, delivery);
	update_readable(listener);
	omega_line_advance(listener);
	mutex_unlock(&instance->lock);
	omega_message_put(message);
	return 0;
}

int omega_listener_receive(struct omega_file *file, struct omega_receive *receive)
{
	struct omega_listener *listener = &file->listener;
	const bool may_wait = omega_file_may_wait(file, receive->flags & OMEGA_MESSAGE_DONTWAIT);
	int err;

	/* Pairs with the store in omega_host_listen(): a listener has a fabric. */
	if (smp_load_acquire(&listener->port) == OMEGA_NONE)
		return -ENOTCONN;

	do {
		if (may_wait &&
		    wait_event_interruptible(listener->readers, READ_ONCE(listener->readable)))
			return -ERESTARTSYS;
		if (mutex_lock_interruptible(&listener->reading))
			return -ERESTARTSYS;
		err = take_message(file, receive);
		mutex_unlock(&listener->reading);
	} while (err == -EAGAIN && may_wait);
	return err;
}

int omega_host_receive(struct omega_client *client, union omega_arg *arg)
{
	return omega_listener_receive(omega_file_of(client), &arg->receive);
}

/* Gives up the port and drops its queue in one step, so no later listener sees any of it. */
void omega_listener_close(struct omega_file *file)
{
	struct omega_instance *instance = omega_file_instance(file);
	struct omega_listener *listener = &file->listener;
	struct omega_delivery *delivery, *next;
	LIST_HEAD(dropped);

	if (listener->port == OMEGA_NONE)
		return;

	mutex_lock(&instance->lock);
	instance->post.ports[listener->port].listener = NULL;
	untie(listener);
	list_for_each_entry_safe(delivery, next, &listener->queue, node) {
		const struct omega_message *message = delivery->message;

		message->from->sender.dropped++;
		message->from->sender.dropped_bytes += message->length;
		instance->post.dropped_bytes += message->length;
		dequeue(listener, delivery);
		list_add(&delivery->node, &dropped);
	}
	omega_line_dismiss(listener);
	mutex_unlock(&instance->lock);

	list_for_each_entry_safe(delivery, next, &dropped, node)
		omega_message_put(delivery->message);
}

int omega_host_totals(struct omega_client *client, union omega_arg *arg)
{
	struct omega_instance *instance = omega_instance_of(client->fabric);

	mutex_lock(&instance->lock);
	arg->totals.messages = instance->post.messages;
	arg->totals.bytes = instance->post.bytes;
	arg->totals.dropped_bytes = instance->post.dropped_bytes;
	mutex_unlock(&instance->lock);
	return 0;
}
