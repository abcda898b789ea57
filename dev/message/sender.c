// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Senders: waiting for room, taking a message's time on the links, and learning its fate. */
#include <linux/hrtimer.h>
#include <linux/math64.h>
#include <linux/sched/signal.h>

#include "dev/message/message.h"

/* The longest pause after which a send may still count as following the last one. */
#define MAX_GAP_NS	NSEC_PER_MSEC
/* How far a circuit may fall behind its schedule and still catch up. */
#define MAX_LAG_NS	(50 * NSEC_PER_MSEC)

void omega_sender_open(struct omega_sender *sender)
{
	INIT_LIST_HEAD(&sender->streams);
	init_waitqueue_head(&sender->drainers);
}

void omega_sender_close(struct omega_sender *sender)
{
	struct omega_listener *listener, *next;

	spin_lock(&omega_dev.lock);
	list_for_each_entry_safe(listener, next, &sender->streams, peer_node)
		omega_listener_break_stream(listener);
	spin_unlock(&omega_dev.lock);
}

/*
 * Books @duration on a circuit from @earliest on, and returns when it ends. A timer
 * may be late by as much as a short message takes, so a send that follows the last
 * one closely starts when that one was due to end, not when it did.
 */
static ktime_t book(struct omega_port *port, u64 handle, ktime_t earliest, s64 duration)
{
	ktime_t due;

	spin_lock(&omega_dev.lock);
	if (port->handle != handle) {
		port->handle = handle;
		port->due = earliest;
	} else if (earliest - port->returned <= min_t(s64, duration / 2, MAX_GAP_NS)) {
		earliest -= max_t(s64, duration, MAX_LAG_NS);
	}
	due = max(port->due, earliest) + duration;
	port->due = due;
	spin_unlock(&omega_dev.lock);
	return due;
}

/* Waits until every destination has room for @message; with @deliver, queues it then. */
static int offer(struct omega_message *message, const struct omega_send *send, bool deliver)
{
	struct omega_file *file = message->from;
	struct omega_fabric *fabric = omega_dev.fabric;

	for (;;) {
		const u32 changes = omega_fabric_changes(fabric);
		unsigned long progress;
		int err;

		err = omega_fabric_destinations(fabric, &file->client.owner, send->handle, NULL);
		if (err < 0)
			return err;

		spin_lock(&omega_dev.lock);
		err = omega_listener_admits(message);
		if (!err && deliver)
			omega_listener_deliver(message);
		progress = omega_dev.progress;
		file->sender.stalled = err == -EAGAIN;
		file->sender.stalled_at = progress;
		spin_unlock(&omega_dev.lock);

		if (err != -EAGAIN || !omega_file_may_wait(file, send->flags))
			return err;
		if (wait_event_interruptible(omega_dev.stalled,
					     READ_ONCE(omega_dev.progress) != progress ||
					     omega_fabric_changes(fabric) != changes) ||
		    omega_yield())
			return -ERESTARTSYS;
		message->ready = ktime_get();
	}
}

static int sleep_until(ktime_t due)
{
	while (ktime_get() < due) {
		if (signal_pending(current))
			return -ERESTARTSYS;
		set_current_state(TASK_INTERRUPTIBLE);
		schedule_hrtimeout(&due, HRTIMER_MODE_ABS);
	}
	return 0;
}

static int send_paced(struct omega_message *message, const struct omega_send *send, u32 mbps)
{
	const s64 duration = div_u64((u64)message->length * BITS_PER_BYTE * NSEC_PER_USEC, mbps);
	struct omega_port *port = &omega_dev.ports[message->src];
	ktime_t due;
	int err;

	/* Spend no time on a message that would be turned away. */
	err = offer(message, send, false);
	if (err)
		return err;

	due = book(port, send->handle, message->ready, duration);
	err = sleep_until(due) ?: offer(message, send, true);

	spin_lock(&omega_dev.lock);
	port->returned = ktime_get();
	/* Cancel the booking, so that a restart goes on from where this got to. */
	if (err == -ERESTARTSYS && port->due == due)
		port->due -= duration;
	spin_unlock(&omega_dev.lock);
	return err;
}

int omega_host_send(struct omega_client *client, union omega_arg *arg)
{
	const u32 mbps = READ_ONCE(omega_dev.link_mbps);
	const ktime_t called = mbps ? ktime_get() : 0;
	const struct omega_send *send = &arg->send;
	struct omega_message *message;
	int err;

	if (send->pad)
		return -EINVAL;
	if (send->length > OMEGA_MAX_MESSAGE)
		return -E2BIG;
	message = omega_message_new(omega_file_of(client), send);
	if (IS_ERR(message))
		return PTR_ERR(message);
	message->ready = called;

	err = mbps && send->length ? send_paced(message, send, mbps) : offer(message, send, true);
	omega_message_put(message);
	return err;
}

static bool drained(const struct omega_sender *sender, struct omega_drain *drain)
{
	spin_lock(&omega_dev.lock);
	drain->unread = sender->unread;
	drain->dropped = sender->dropped;
	drain->dropped_bytes = sender->dropped_bytes;
	spin_unlock(&omega_dev.lock);
	return !drain->unread;
}

int omega_host_drain(struct omega_client *client, union omega_arg *arg)
{
	struct omega_file *file = omega_file_of(client);

	if (!omega_file_may_wait(file, arg->drain.flags))
		return drained(&file->sender, &arg->drain) ? 0 : -EAGAIN;
	return wait_event_interruptible(file->sender.drainers, drained(&file->sender, &arg->drain));
}
