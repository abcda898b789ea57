// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/math64.h>

#include "dev/message/flight.h"
#include "dev/message/listener.h"
#include "dev/message/sender.h"
#include "dev/message/turn.h"

/* The longest pause after which a send may still count as following the last one. */
#define MAX_GAP_NS	NSEC_PER_MSEC
/* How far a circuit may fall behind its schedule and still catch up. */
#define MAX_LAG_NS	(50 * NSEC_PER_MSEC)

void omega_sender_open(struct omega_sender *sender)
{
	INIT_LIST_HEAD(&sender->streams);
	INIT_LIST_HEAD(&sender->turns);
	INIT_LIST_HEAD(&sender->ready);
	init_waitqueue_head(&sender->drainers);
}

void omega_sender_close(struct omega_file *file)
{
	struct omega_instance *instance = omega_file_instance(file);
	struct omega_listener *listener, *next_listener;
	struct omega_sender *sender = &file->sender;
	struct omega_turn *turn, *next;
	LIST_HEAD(ended);

	mutex_lock(&instance->lock);
	list_for_each_entry_safe(listener, next_listener, &sender->streams, peer_node)
		omega_listener_break_stream(listener);
	list_for_each_entry_safe(turn, next, &sender->turns, node) {
		omega_turn_leave(turn);
		list_add(&turn->node, &ended);
	}
	mutex_unlock(&instance->lock);

	list_for_each_entry_safe(turn, next, &ended, node)
		omega_turn_free(turn);
}

/* Whether a send that was refused is worth trying again. */
bool omega_sender_poll(struct omega_file *file)
{
	struct omega_instance *instance = omega_file_shared(file);
	bool ready;

	if (!instance)
		return false;
	mutex_lock(&instance->lock);
	file->sender.polls++;
	ready = !list_empty(&file->sender.ready);
	mutex_unlock(&instance->lock);
	return ready;
}

static struct omega_port *port_of(const struct omega_message *message)
{
	return &omega_file_instance(message->from)->post.ports[message->src];
}

/*
 * Books @duration on the circuit of @message, and sets when that ends. A timer may
 * be late by as much as a short message takes, so a blocking send that follows the
 * last one closely starts when that one was due to end, not when it did.
 */
static void book(struct omega_message *message, s64 duration, bool blocking)
{
	struct omega_port *port = port_of(message);
	ktime_t earliest = message->ready;

	if (port->handle != message->handle) {
		port->handle = message->handle;
		port->due = earliest;
	} else if (blocking && earliest - port->returned <= min_t(s64, duration / 2, MAX_GAP_NS)) {
		earliest -= max_t(s64, duration, MAX_LAG_NS);
	}
	port->due = max(port->due, earliest) + duration;
	message->due = port->due;
}

/* Returns 0 if @message can be queued now, and -EAGAIN if later. A turn that it ends is @spent. */
static int admit(struct omega_message *message, struct omega_turn **spent)
{
	const int err = omega_message_check(message) ?: omega_listeners_accept(message);

	if (!message->turn)
		message->turn = omega_turn_unpark(message);
	if (err)
		return err;

	if (message->turn && !message->turn->fanout) {
		omega_turn_join(message->turn, message);
	} else if (message->turn && !omega_turn_fits(message->turn, message)) {
		omega_turn_leave(message->turn);
		*spent = message->turn;
		message->turn = NULL;
	}
	return omega_turn_has_come(message) ? 0 : -EAGAIN;
}

/* What to do with a message that is admitted. */
enum step {
	BOOK = 1 << 0,
	FLY = 1 << 1,
	QUEUE = 1 << 2,
};

/* Takes @steps if @message is admitted now. After -EAGAIN it has a turn. */
static int offer(struct omega_message *message, unsigned int steps, s64 duration)
{
	struct omega_instance *instance = omega_file_instance(message->from);

	for (;;) {
		struct omega_turn *spent = NULL, *turn;
		int err;

		mutex_lock(&instance->lock);
		err = admit(message, &spent);
		if (!err && steps & BOOK)
			book(message, duration, !(steps & FLY));
		if (!err && steps & FLY)
			err = omega_flight_start(message);
		if (!err && steps & QUEUE)
			omega_listeners_queue(message);
		mutex_unlock(&instance->lock);
		omega_turn_free(spent);

		if (err != -EAGAIN || message->turn)
			return err;
		turn = omega_turn_new(message);
		if (IS_ERR(turn))
			return PTR_ERR(turn);
		message->turn = turn;
	}
}

/* Sleeps until the turn of @message comes, its circuit goes, or a signal is pending. */
static void await_turn(const struct omega_message *message)
{
	DEFINE_WAIT_FUNC(wait, woken_wake_function);
	struct omega_file *file = message->from;

	add_wait_queue(&file->writers, &wait);
	atomic_inc(&file->sender.sleepers);
	/* Pairs with the barrier in omega_wake(). */
	smp_mb__after_atomic();
	while (READ_ONCE(message->turn->refusals) && !omega_message_check(message) &&
	       !signal_pending(current))
		wait_woken(&wait, TASK_INTERRUPTIBLE, MAX_SCHEDULE_TIMEOUT);
	atomic_dec(&file->sender.sleepers);
	remove_wait_queue(&file->writers, &wait);
}

/* As offer(), but a send in full waits for its turn. */
static int offer_in_turn(struct omega_message *message, enum omega_manner manner,
			 unsigned int steps, s64 duration)
{
	int err;

	while ((err = offer(message, steps, duration)) == -EAGAIN && manner == OMEGA_IN_FULL) {
		await_turn(message);
		if (omega_yield())
			return -ERESTARTSYS;
		message->ready = ktime_get();
	}
	return err;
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

static int send_paced(struct omega_message *message, enum omega_manner manner, s64 duration)
{
	struct omega_instance *instance = omega_file_instance(message->from);
	struct omega_port *port = port_of(message);
	int err;

	/* Spend no time on a message that would be turned away. */
	err = offer_in_turn(message, manner, BOOK, duration);
	if (err)
		return err;

	err = sleep_until(message->due) ?: offer_in_turn(message, manner, QUEUE, 0);
	if (err == -ERESTARTSYS && manner == OMEGA_IF_ROOM && !fatal_signal_pending(current))
		err = offer(message, FLY | QUEUE, 0);

	mutex_lock(&instance->lock);
	port->returned = ktime_get();
	/* Cancel the booking, so that a restart goes on from where this got to. */
	if (err == -ERESTARTSYS && port->due == message->due)
		port->due -= duration;
	mutex_unlock(&instance->lock);
	return err;
}

/* Sends @message over its circuit, from its time @ready on. */
int omega_sender_send(struct omega_message *message, enum omega_manner manner)
{
	const u32 mbps = READ_ONCE(omega_file_instance(message->from)->link_mbps);
	s64 duration;

	if (!mbps || !message->length)
		return offer_in_turn(message, manner, QUEUE, 0);

	message->ready = message->ready ?: ktime_get();
	duration = div_u64((u64)message->length * BITS_PER_BYTE * NSEC_PER_USEC, mbps);
	if (manner == OMEGA_AT_ONCE)
		return offer(message, BOOK | FLY | QUEUE, duration);
	return send_paced(message, manner, duration);
}

/* Ends the call that sent @message. Its turn is kept if the caller is likely to come back. */
void omega_sender_finish(struct omega_message *message, int err)
{
	struct omega_instance *instance = omega_file_instance(message->from);
	struct omega_turn *spent = message->turn;

	if (spent) {
		mutex_lock(&instance->lock);
		if (err == -EAGAIN || err == -ERESTARTSYS) {
			/* Another thread may have parked one meanwhile. */
			spent = omega_turn_unpark(message);
			omega_turn_park(message->turn);
		}
		if (spent)
			omega_turn_leave(spent);
		mutex_unlock(&instance->lock);
		omega_turn_free(spent);
	}
	omega_message_put(message);
}

int omega_host_send(struct omega_client *client, union omega_arg *arg)
{
	struct omega_file *file = omega_file_of(client);
	const ktime_t called = READ_ONCE(omega_file_instance(file)->link_mbps) ? ktime_get() : 0;
	const struct omega_send *send = &arg->send;
	const bool may_wait = omega_file_may_wait(file, send->flags & OMEGA_MESSAGE_DONTWAIT);
	struct omega_message *message;
	int err;

	if (send->pad)
		return -EINVAL;
	if (send->length > OMEGA_MAX_MESSAGE)
		return -E2BIG;
	message = omega_message_new(file, &client->owner, send);
	if (IS_ERR(message))
		return PTR_ERR(message);
	message->ready = called;

	err = omega_sender_send(message, may_wait ? OMEGA_IN_FULL : OMEGA_AT_ONCE);
	omega_sender_finish(message, err);
	WRITE_ONCE(file->refused, err == -EAGAIN);
	return err;
}

static bool drained(struct omega_file *file, struct omega_drain *drain)
{
	struct omega_instance *instance = omega_file_instance(file);

	mutex_lock(&instance->lock);
	drain->unread = file->sender.unread;
	drain->dropped = file->sender.dropped;
	drain->dropped_bytes = file->sender.dropped_bytes;
	mutex_unlock(&instance->lock);
	return !drain->unread;
}

int omega_host_drain(struct omega_client *client, union omega_arg *arg)
{
	struct omega_file *file = omega_file_of(client);
	struct omega_sender *sender = &file->sender;

	while (!drained(file, &arg->drain)) {
		if (!omega_file_may_wait(file, arg->drain.flags & OMEGA_MESSAGE_DONTWAIT))
			return -EAGAIN;
		if (wait_event_interruptible(sender->drainers, !READ_ONCE(sender->unread)))
			return -ERESTARTSYS;
	}
	return 0;
}
