// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What dev/ is to the module: the host of the ioctl table. */
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include <linux/futex.h>
#include <linux/ktime.h>
#include <linux/minmax.h>
#include <linux/sched/signal.h>

#include "core/cmd.h"
#include "internal.h"

/* The host's functions have the arguments that the module needs. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

/**
 * struct omega_embedded - one session's engine
 * @client: its state
 * @budget: the memory of its fabric
 * @interrupt: stands for a pending signal
 * @sleepers: threads in omega_host_sleep()
 * @wakeups: the futex that they sleep on
 */
struct omega_embedded {
	struct omega_client client;
	struct omega_budget budget;
	atomic_bool interrupt;
	atomic_uint sleepers;
	atomic_uint wakeups;
};

/* The engine whose call this thread is in, as the kernel has a current task. */
static _Thread_local struct omega_embedded *current;

struct omega_embedded *omega_embedded_open(void)
{
	struct omega_embedded *engine = calloc(1, sizeof(*engine));

	if (engine) {
		engine->budget.limit = OMEGA_FILE_BYTES;
		omega_cmd_open(&engine->client, NULL);
	}
	return engine;
}

static void free_fabric(struct omega_fabric *fabric)
{
	omega_fabric_destroy(fabric);
	omega_budget_free(fabric->budget, fabric, omega_fabric_size(&fabric->geo));
}

void omega_embedded_close(struct omega_embedded *engine)
{
	omega_cmd_close(&engine->client);
	if (engine->client.fabric)
		free_fabric(engine->client.fabric);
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

/* All the sleepers of a session are one: omega_interrupt() must reach each of them. */
void *omega_host_sleeper(void)
{
	return current;
}

void omega_host_wake(void *sleeper)
{
	struct omega_embedded *engine = sleeper;

	engine->wakeups++;
	if (engine->sleepers)
		syscall(SYS_futex, &engine->wakeups, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void omega_embedded_interrupt(struct omega_embedded *engine)
{
	engine->interrupt = true;
	omega_host_wake(engine);
}

bool omega_embedded_interrupted(void)
{
	return current && current->interrupt;
}

int omega_host_sleep(const bool *done, u64 deadline)
{
	const struct timespec until = {
		.tv_sec = min(deadline / NSEC_PER_SEC, INT_MAX),
		.tv_nsec = deadline % NSEC_PER_SEC,
	};
	unsigned int wakeups;
	bool signalled = false;

	current->sleepers++;
	wakeups = current->wakeups;
	if (!READ_ONCE(*done) && !current->interrupt)
		signalled = syscall(SYS_futex, &current->wakeups, FUTEX_WAIT_BITSET_PRIVATE,
				    wakeups, &until, NULL, FUTEX_BITSET_MATCH_ANY) &&
			    errno == EINTR;
	current->sleepers--;
	return signalled || current->interrupt ? -EINTR : 0;
}

int omega_host_make_private(struct omega_client *client, const struct omega_geometry *geo)
{
	struct omega_fabric *fabric = omega_budget_alloc(&current->budget, omega_fabric_size(geo));
	int err;

	if (IS_ERR(fabric))
		return PTR_ERR(fabric);
	omega_fabric_init(fabric, geo, &current->budget);
	err = omega_client_attach(client, fabric);
	if (err)
		free_fabric(fabric);
	return err;
}

int omega_host_use_default(struct omega_client *client)
{
	return -ENODEV;
}

void omega_host_describe(struct omega_client *client, struct omega_info *info)
{
}

bool omega_host_may_break(const struct omega_client *client)
{
	return true;
}

void omega_host_answered(struct omega_client *client, const struct omega_request *requests,
			 const struct omega_answer *answers, u32 count)
{
}

void omega_host_released(struct omega_client *client, const u64 *handles, u32 count, u32 flags)
{
}

bool omega_host_minds_releases(const struct omega_client *client)
{
	return false;
}

void omega_host_faulted(struct omega_client *client, u32 flags, const struct omega_fault *faults,
			u32 count)
{
}

/* The rest needs a shared fabric, which lives in the kernel. */
int omega_host_poll(struct omega_client *client, const struct omega_claim *claim)
{
	return -EOPNOTSUPP;
}

bool omega_host_collect(struct omega_client *client, const struct omega_claim *claim)
{
	return false;
}

void omega_host_stop_polling(struct omega_client *client)
{
}

static int kernel_only(struct omega_client *client, union omega_arg *arg)
{
	return -EOPNOTSUPP;
}

#define __kernel_only __attribute__((alias("kernel_only")))

int omega_host_create(struct omega_client *client, union omega_arg *arg) __kernel_only;
int omega_host_join(struct omega_client *client, union omega_arg *arg) __kernel_only;
int omega_host_users(struct omega_client *client, union omega_arg *arg) __kernel_only;
int omega_host_listen(struct omega_client *client, union omega_arg *arg) __kernel_only;
int omega_host_send(struct omega_client *client, union omega_arg *arg) __kernel_only;
int omega_host_receive(struct omega_client *client, union omega_arg *arg) __kernel_only;
int omega_host_drain(struct omega_client *client, union omega_arg *arg) __kernel_only;
int omega_host_totals(struct omega_client *client, union omega_arg *arg) __kernel_only;
int omega_host_deliver(struct omega_client *client, union omega_arg *arg) __kernel_only;
int omega_host_attach(struct omega_client *client, union omega_arg *arg) __kernel_only;
int omega_host_locate(struct omega_client *client, union omega_arg *arg) __kernel_only;
int omega_host_traffic(struct omega_client *client, union omega_arg *arg) __kernel_only;
