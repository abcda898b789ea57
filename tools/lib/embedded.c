// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What dev/ is to the module: the host of the ioctl table. */
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include <linux/futex.h>
#include <linux/minmax.h>
#include <linux/sched/signal.h>

#include "core/cmd.h"
#include "embedded.h"
#include "internal.h"

/* The host's functions have the arguments that the module needs. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define NSEC_PER_SEC	1000000000

/**
 * struct omega_embedded - one session's engine
 * @client: its state
 * @interrupt: stands for a pending signal
 * @sleepers: threads in omega_host_wait()
 * @wakeups: the futex that they sleep on
 */
struct omega_embedded {
	struct omega_client client;
	atomic_bool interrupt;
	atomic_uint sleepers;
	atomic_uint wakeups;
};

/* The engine whose call this thread is in, as the kernel has a current task. */
static _Thread_local struct omega_embedded *current;

struct omega_embedded *omega_embedded_open(void)
{
	struct omega_embedded *engine = calloc(1, sizeof(*engine));

	if (engine)
		omega_cmd_open(&engine->client, NULL, NULL);
	return engine;
}

void omega_embedded_close(struct omega_embedded *engine)
{
	omega_cmd_close(&engine->client);
	free(engine);
}

int omega_embedded_call(struct omega_embedded *engine, unsigned long command, void *argument)
{
	int err;

	current = engine;
	err = omega_cmd_call(&engine->client, command, argument);
	current = NULL;
	if (err == -EINTR)
		engine->interrupt = false;
	return omega_result(err);
}

static void wake(struct omega_embedded *engine)
{
	engine->wakeups++;
	if (engine->sleepers)
		syscall(SYS_futex, &engine->wakeups, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void omega_embedded_interrupt(struct omega_embedded *engine)
{
	engine->interrupt = true;
	wake(engine);
}

bool omega_embedded_interrupted(void)
{
	return current && current->interrupt;
}

static u64 now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (u64)now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

int omega_host_wait(struct omega_client *client, u32 changes, u64 *timeout_ns)
{
	const struct timespec timeout = {
		.tv_sec = min(*timeout_ns / NSEC_PER_SEC, INT_MAX),
		.tv_nsec = *timeout_ns % NSEC_PER_SEC,
	};
	u64 slept = now_ns();
	unsigned int wakeups;
	bool signalled = false;

	current->sleepers++;
	wakeups = current->wakeups;
	if (omega_fabric_changes(client->fabric) == changes && !current->interrupt)
		signalled = syscall(SYS_futex, &current->wakeups, FUTEX_WAIT_PRIVATE, wakeups,
				    &timeout) && errno == EINTR;
	current->sleepers--;

	slept = now_ns() - slept;
	if (*timeout_ns != OMEGA_FOREVER)
		*timeout_ns -= min(slept, *timeout_ns);
	return signalled ? -EINTR : 0;
}

void omega_host_answered(struct omega_client *client, const struct omega_request *requests,
			 const struct omega_answer *answers, u32 count)
{
}

void omega_host_released(struct omega_client *client, const u64 *handles, u32 count)
{
	wake(current);
}

void omega_host_faulted(struct omega_client *client, u32 flags, const struct omega_fault *faults,
			u32 count)
{
	wake(current);
}

void omega_host_describe(struct omega_info *info)
{
}

/* Messages need the shared fabric, so the table refuses these before they are reached. */
static int no_messages(struct omega_client *client, union omega_arg *arg)
{
	return -EOPNOTSUPP;
}

#define __no_messages __attribute__((alias("no_messages")))

int omega_host_listen(struct omega_client *client, union omega_arg *arg) __no_messages;
int omega_host_send(struct omega_client *client, union omega_arg *arg) __no_messages;
int omega_host_receive(struct omega_client *client, union omega_arg *arg) __no_messages;
int omega_host_drain(struct omega_client *client, union omega_arg *arg) __no_messages;
int omega_host_totals(struct omega_client *client, union omega_arg *arg) __no_messages;
