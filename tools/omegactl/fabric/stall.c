// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Finding what a sender is waiting for, and saying so. */
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "fabric/stall.h"
#include "system.h"

static const struct phrase for_fault = { "a fault to be mended" };

static struct phrase for_link(const struct stall_watch *watch, const struct users *users,
			      uint32_t link, uint32_t holder_src)
{
	const struct omega_user *holder = users_circuit(users, holder_src);
	const struct name name = name_link(watch->target->wiring, link);

	if (!holder)
		return phrase("its turn at link %s", name.text);
	return phrase("link %s, which %u:%u holds%s", name.text, holder->src, holder->dst,
		      name_process(holder).text);
}

/* The destination that has no listener, or else the one with the most left to read. */
static uint32_t slowest_port(const struct stall_watch *watch, const struct users *users)
{
	const struct omega_user *slowest = NULL;

	for (uint32_t i = 0; i < watch->list->count; i++) {
		const uint32_t port = watch->list->items[i].dst;
		const struct omega_user *listener = users_listener(users, port);

		if (!listener)
			return port;
		if (!slowest || listener->count > slowest->count)
			slowest = listener;
	}
	return slowest ? slowest->dst : 0;
}

static struct phrase for_port(const struct stall_watch *watch, const struct users *users,
			      uint32_t port)
{
	const struct omega_user *listener = users_listener(users, port);

	if (!listener)
		return phrase("a listener at port %u", port);
	return phrase("the listener at port %u%s to %s", port, name_process(listener).text,
		      watch->step == STEP_OPEN ? "finish with another sender" : "read");
}

static bool has_faults(const struct target *target)
{
	struct omega_faults faults = { .size = sizeof(faults) };

	return !omega_call(target->session, OMEGA_IOC_GET_FAULTS, &faults) && faults.total;
}

/* It is empty if the sender turns out not to be waiting. */
static struct phrase explain_now(const struct stall_watch *watch, const struct users *users)
{
	const uint32_t port = slowest_port(watch, users);

	for (const struct omega_user *user = users->items; user != users->end; user++) {
		if ((pid_t)user->pid != getpid())
			continue;
		if (user->kind == OMEGA_USER_WAITER)
			return for_link(watch, users, user->link, user->holder_src);
		if (user->kind == OMEGA_USER_SENDER)
			return for_port(watch, users, user->dst);
		if (user->kind == OMEGA_USER_CIRCUIT)
			return (struct phrase) {};
	}
	if (watch->step == STEP_DRAIN || !users_listener(users, port))
		return for_port(watch, users, port);
	/* The fabric does not list those that wait for a repair. */
	return has_faults(watch->target) ? for_fault : (struct phrase) {};
}

struct phrase stall_explain(const struct stall_watch *watch, const struct omega_deliver *outcome)
{
	struct users users __cleanup(users_free) = {};

	if (!users_read(&users, watch->target))
		return phrase("the fabric");
	if (!outcome)
		return explain_now(watch, &users);
	if (outcome->delay == OMEGA_DELAY_FAULT)
		return for_fault;
	if (outcome->delay == OMEGA_DELAY_CIRCUIT)
		return for_link(watch, &users, outcome->answer.link, outcome->answer.holder_src);
	return for_port(watch, &users, slowest_port(watch, &users));
}

/* Returns false once the watch is stopped. */
static bool sleep_until(struct stall_watch *watch, uint64_t ns)
{
	const struct timespec until = timespec_of(ns);

	return sem_clockwait(&watch->stop, CLOCK_MONOTONIC, &until);
}

static void *watch_steps(void *argument)
{
	struct stall_watch *watch = argument;
	const struct name name = name_request(watch->list->items, watch->list->count);
	struct phrase told = {};
	uint64_t next;

	do {
		const uint64_t since = watch->since_ns, now = clock_ns(CLOCK_MONOTONIC);
		struct phrase stall;

		next = (since ?: now) + STALL_NS;
		if (next > now)
			continue;
		next = now + STALL_NS;
		stall = stall_explain(watch, NULL);
		if (since != watch->since_ns || !stall.text[0] || !strcmp(stall.text, told.text))
			continue;
		told = stall;
		note("%s is waiting for %s", name.text, told.text);
	} while (sleep_until(watch, next));
	return NULL;
}

void stall_watch_start(struct stall_watch *watch, const struct target *target,
		       const struct request_list *list)
{
	*watch = (struct stall_watch) { .target = target, .list = list };
	sem_init(&watch->stop, 0, 0);
	/* Signals are for the sender, whose waits they end. */
	if (!start_deaf_thread(&watch->thread, watch_steps, watch))
		die_errno("cannot start a thread");
}

void stall_watch_stop(struct stall_watch *watch)
{
	sem_post(&watch->stop);
	pthread_join(watch->thread, NULL);
	sem_destroy(&watch->stop);
}

void stall_step_begin(struct stall_watch *watch, enum send_step step)
{
	watch->step = step;
	watch->since_ns = clock_ns(CLOCK_MONOTONIC);
}

uint64_t stall_step_ns(const struct stall_watch *watch)
{
	return clock_ns(CLOCK_MONOTONIC) - watch->since_ns;
}

void stall_step_end(struct stall_watch *watch)
{
	watch->since_ns = 0;
}
