// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Finding what a sender is waiting for, and saying so. */
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "fabric/stall.h"

#define NSEC_PER_SEC	1000000000

static uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

static __printf(1, 2) struct stall stall_of(const char *format, ...)
{
	struct stall stall;
	va_list args;

	va_start(args, format);
	vsnprintf(stall.text, sizeof(stall.text), format, args);
	va_end(args);
	return stall;
}

static struct stall for_link(const struct stall_watch *watch, const struct users *users,
			     uint32_t link, uint32_t holder_src)
{
	const struct omega_user *holder = users_circuit(users, holder_src);
	const struct name name = name_link(watch->target->wiring, link);

	if (!holder)
		return stall_of("its turn at link %s", name.text);
	return stall_of("link %s, which %u:%u holds%s", name.text, holder->src, holder->dst,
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

static struct stall for_port(const struct stall_watch *watch, const struct users *users,
			     uint32_t port)
{
	const struct omega_user *listener = users_listener(users, port);

	if (!listener)
		return stall_of("a listener at port %u", port);
	return stall_of("the listener at port %u%s to %s", port, name_process(listener).text,
			watch->step == STEP_OPEN ? "finish with another sender" : "read");
}

static struct stall for_fault(void)
{
	return stall_of("a fault to be mended");
}

static bool has_faults(const struct target *target)
{
	struct omega_faults faults = { .size = sizeof(faults) };

	return !omega_call(target->session, OMEGA_IOC_GET_FAULTS, &faults) && faults.total;
}

/* It is empty if the sender turns out not to be waiting. */
static struct stall explain_now(const struct stall_watch *watch, const struct users *users)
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
			return (struct stall) {};
	}
	if (watch->step == STEP_DRAIN || !users_listener(users, port))
		return for_port(watch, users, port);
	/* The fabric does not list those that wait for a repair. */
	return has_faults(watch->target) ? for_fault() : (struct stall) {};
}

struct stall stall_explain(const struct stall_watch *watch, const struct omega_deliver *outcome)
{
	struct users users = {};
	struct stall stall;

	if (!users_read(&users, watch->target))
		stall = stall_of("the fabric");
	else if (!outcome)
		stall = explain_now(watch, &users);
	else if (outcome->delay == OMEGA_DELAY_FAULT)
		stall = for_fault();
	else if (outcome->delay == OMEGA_DELAY_CIRCUIT)
		stall = for_link(watch, &users, outcome->answer.link, outcome->answer.holder_src);
	else
		stall = for_port(watch, &users, slowest_port(watch, &users));
	users_free(&users);
	return stall;
}

/* Returns false once the watch is stopped. */
static bool sleep_until(struct stall_watch *watch, uint64_t ns)
{
	const struct timespec until = { ns / NSEC_PER_SEC, ns % NSEC_PER_SEC };

	return sem_clockwait(&watch->stop, CLOCK_MONOTONIC, &until);
}

static void *watch_steps(void *argument)
{
	struct stall_watch *watch = argument;
	const struct name name = name_request(watch->list->items, watch->list->count);
	struct stall told = {};
	uint64_t next;

	do {
		const uint64_t since = watch->since_ns, now = now_ns();
		struct stall stall;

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
	sigset_t all, before;

	*watch = (struct stall_watch) { .target = target, .list = list };
	sem_init(&watch->stop, 0, 0);
	/* Signals are for the sender, whose waits they end. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	errno = pthread_create(&watch->thread, NULL, watch_steps, watch);
	if (errno)
		die_errno("cannot start a thread");
	pthread_sigmask(SIG_SETMASK, &before, NULL);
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
	watch->since_ns = now_ns();
}

uint64_t stall_step_ns(const struct stall_watch *watch)
{
	return now_ns() - watch->since_ns;
}

void stall_step_end(struct stall_watch *watch)
{
	watch->since_ns = 0;
}
