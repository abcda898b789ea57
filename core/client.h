/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Whoever makes calls, and what those need from their host: the module or the library. */
#ifndef OMEGA_CLIENT_H
#define OMEGA_CLIENT_H

#include <linux/atomic.h>
#include <linux/err.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/uaccess.h>

#include "omega_fabric.h"

/**
 * struct omega_client - one open file, or one embedded session
 * @fabric: the one in use; NULL at first, then set once by omega_client_attach()
 * @polled: its claims that wait in the queue while it does not sleep
 * @owner: its identity in @fabric
 * @faults: its own; their bits are NULL until it has had one
 * @budget: the memory that its calls may take
 */
struct omega_client {
	struct omega_fabric *fabric;
	u32 polled;
	struct omega_owner owner;
	struct omega_fault_set faults;
	struct omega_budget budget;
};

/* Room for the argument of any command. */
union omega_arg {
	struct {
		u32 size;
		u32 flags;
	} head;
	struct omega_info info;
	struct omega_private private;
	struct omega_create create;
	struct omega_join join;
	struct omega_connect connect;
	struct omega_release release;
	struct omega_connect_batch connect_batch;
	struct omega_release_batch release_batch;
	struct omega_snapshot snapshot;
	struct omega_faults faults;
	struct omega_users users;
	struct omega_listen listen;
	struct omega_send send;
	struct omega_receive receive;
	struct omega_drain drain;
	struct omega_totals totals;
	struct omega_deliver deliver;
	struct omega_sim sim;
	struct omega_attach attach;
	struct omega_locate locate;
	struct omega_traffic traffic;
};

/* Returns 0, or -EBUSY if @client has a fabric already. */
static inline int omega_client_attach(struct omega_client *client, struct omega_fabric *fabric)
{
	return cmpxchg(&client->fabric, NULL, fabric) ? -EBUSY : 0;
}

static inline struct omega_fabric *omega_client_fabric(const struct omega_client *client)
{
	/* Pairs with the cmpxchg() in omega_client_attach(). */
	return smp_load_acquire(&client->fabric);
}

static inline void *omega_array_in(struct omega_client *client, u64 address, size_t bytes)
{
	void *array = omega_budget_alloc_raw(&client->budget, bytes);

	if (!IS_ERR(array) && copy_from_user(array, u64_to_user_ptr(address), bytes)) {
		omega_budget_free(&client->budget, array, bytes);
		return ERR_PTR(-EFAULT);
	}
	return array;
}

static inline int omega_array_out(u64 address, const void *array, size_t bytes)
{
	return copy_to_user(u64_to_user_ptr(address), array, bytes) ? -EFAULT : 0;
}

/*
 * The host defines the rest. Only omega_host_wake() is called behind the gate.
 * These give @client a private fabric, or the default one.
 */
int omega_host_make_private(struct omega_client *client, const struct omega_geometry *geo);
int omega_host_use_default(struct omega_client *client);
void omega_host_describe(struct omega_client *client, struct omega_info *info);
bool omega_host_may_break(const struct omega_client *client);

/* The host hears of each result, to trace it and to tell whom it concerns. */
void omega_host_answered(struct omega_client *client, const struct omega_request *requests,
			 const struct omega_answer *answers, u32 count);
void omega_host_released(struct omega_client *client, const u64 *handles, u32 count, u32 flags);
bool omega_host_minds_releases(const struct omega_client *client);
void omega_host_faulted(struct omega_client *client, u32 flags, const struct omega_fault *faults,
			u32 count);

/*
 * Unless @done, sleeps until this thread's sleeper is woken or ktime_get_ns()
 * reaches @deadline, or perhaps less. Returns 0 or -EINTR.
 */
int omega_host_sleep(const bool *done, u64 deadline);
void *omega_host_sleeper(void);
void omega_host_wake(void *sleeper);

/*
 * Claims that are polled for. omega_host_collect() ends the one from the source
 * of @claim, if any, and returns whether that gave @claim its answers.
 */
int omega_host_poll(struct omega_client *client, const struct omega_claim *claim);
bool omega_host_collect(struct omega_client *client, const struct omega_claim *claim);
void omega_host_stop_polling(struct omega_client *client);

/* What goes between processes is wholly the host's. */
int omega_host_create(struct omega_client *client, union omega_arg *arg);
int omega_host_join(struct omega_client *client, union omega_arg *arg);
int omega_host_users(struct omega_client *client, union omega_arg *arg);
int omega_host_listen(struct omega_client *client, union omega_arg *arg);
int omega_host_send(struct omega_client *client, union omega_arg *arg);
int omega_host_receive(struct omega_client *client, union omega_arg *arg);
int omega_host_drain(struct omega_client *client, union omega_arg *arg);
int omega_host_totals(struct omega_client *client, union omega_arg *arg);
int omega_host_deliver(struct omega_client *client, union omega_arg *arg);
int omega_host_attach(struct omega_client *client, union omega_arg *arg);
int omega_host_locate(struct omega_client *client, union omega_arg *arg);
int omega_host_traffic(struct omega_client *client, union omega_arg *arg);

#endif /* OMEGA_CLIENT_H */
