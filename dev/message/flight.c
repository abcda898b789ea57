// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Such a message is queued at once, but cannot be read until it is due. Its circuit
 * is pinned until then, so whatever else is sent to those ports arrives later.
 */
#include "dev/compat.h"
#include "dev/message/flight.h"
#include "dev/message/listener.h"
#include "dev/net/net.h"

static struct omega_message *message_of(const struct rb_node *node)
{
	return rb_entry_safe(node, struct omega_message, flight);
}

static bool arrives_before(struct rb_node *a, const struct rb_node *b)
{
	return message_of(a)->due < message_of(b)->due;
}

/* Needs the instance's lock. Returns 0, or -ENOENT if the circuit has just gone. */
int omega_flight_start(struct omega_message *message)
{
	struct omega_instance *instance = omega_file_instance(message->from);
	struct omega_post *post = &instance->post;
	const int err = omega_fabric_pin(&instance->fabric, message->owner, message->handle);

	if (err)
		return err;
	refcount_inc(&message->refs);
	message->flying = true;
	post->ports[message->src].flights++;
	if (rb_add_cached(&message->flight, &post->flights, arrives_before))
		hrtimer_start(&post->timer, message->due, HRTIMER_MODE_ABS);
	return 0;
}

static void land(struct omega_instance *instance, struct omega_message *message)
	__must_hold(&instance->lock)
{
	struct omega_fabric *fabric = &instance->fabric;
	struct omega_file *from = message->from;
	u64 refusals;

	rb_erase_cached(&message->flight, &instance->post.flights);
	message->flying = false;
	if (!--instance->post.ports[message->src].flights) {
		omega_fabric_unpin(fabric, message->src);
		if (!omega_fabric_release(fabric, &from->heir, message->handle, &refusals)) {
			omega_wake(&from->sender.drainers);
			omega_net_changed(instance);
		}
	}
	for (u32 i = 0; i < message->fanout; i++)
		if (omega_message_listener(message, i))
			omega_listener_notify(omega_message_listener(message, i));
}

/* Lands what is due by @now, and sets the timer for the rest. */
static void land_all(struct omega_instance *instance, ktime_t now)
{
	struct omega_post *post = &instance->post;
	struct omega_message *message;

	mutex_lock(&instance->lock);
	while ((message = message_of(rb_first_cached(&post->flights))) && message->due <= now) {
		land(instance, message);
		mutex_unlock(&instance->lock);
		omega_message_put(message);
		cond_resched();
		mutex_lock(&instance->lock);
	}
	if (message)
		hrtimer_start(&post->timer, message->due, HRTIMER_MODE_ABS);
	mutex_unlock(&instance->lock);
}

static void land_due(struct work_struct *work)
{
	land_all(container_of(work, struct omega_instance, post.landing), ktime_get());
}

static enum hrtimer_restart ring(struct hrtimer *timer)
{
	queue_work(system_highpri_wq, &container_of(timer, struct omega_post, timer)->landing);
	return HRTIMER_NORESTART;
}

void omega_flights_init(struct omega_post *post)
{
	omega_hrtimer_setup(&post->timer, ring);
	INIT_WORK(&post->landing, land_due);
}

/* For an instance that has no files left. With no flights, nothing sets the timer again. */
void omega_flights_end(struct omega_instance *instance)
{
	land_all(instance, KTIME_MAX);
	hrtimer_cancel(&instance->post.timer);
	cancel_work_sync(&instance->post.landing);
}
