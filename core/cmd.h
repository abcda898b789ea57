/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The ioctl table, and what it needs from its host: the module or the library. */
#ifndef OMEGA_CMD_H
#define OMEGA_CMD_H

#include <linux/types.h>

#include "core/budget.h"
#include "omega_fabric.h"

/**
 * struct omega_client - one open file, or one embedded session
 * @shared: the shared fabric, or NULL if the host has none
 * @fabric: the one in use; NULL at first, then set once with cmpxchg()
 * @owner: its identity in @fabric
 * @budget: the memory that its fabric and its calls may take
 */
struct omega_client {
	struct omega_fabric *shared;
	struct omega_fabric *fabric;
	struct omega_owner owner;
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
	struct omega_connect connect;
	struct omega_release release;
	struct omega_connect_batch connect_batch;
	struct omega_release_batch release_batch;
	struct omega_snapshot snapshot;
	struct omega_faults faults;
	struct omega_listen listen;
	struct omega_send send;
	struct omega_receive receive;
	struct omega_drain drain;
	struct omega_totals totals;
	struct omega_sim sim;
};

void omega_cmd_open(struct omega_client *client, struct omega_fabric *shared,
		    struct omega_budget *budget);
void omega_cmd_close(struct omega_client *client);
int omega_cmd_call(struct omega_client *client, unsigned int command, void __user *user);

static inline bool omega_client_is_private(const struct omega_client *client)
{
	const struct omega_fabric *fabric = READ_ONCE(client->fabric);

	return fabric && fabric != client->shared;
}

/*
 * The host defines the rest; none is called with a stage lock held. It hears of
 * each result, to trace it and to wake those who wait.
 */
void omega_host_answered(struct omega_client *client, const struct omega_request *requests,
			 const struct omega_answer *answers, u32 count);
void omega_host_released(struct omega_client *client, const u64 *handles, u32 count);
void omega_host_faulted(struct omega_client *client, u32 flags, const struct omega_fault *faults,
			u32 count);

/*
 * Sleeps until omega_fabric_changes() differs from @changes or @timeout_ns has
 * passed, and takes the time slept off @timeout_ns. Returns 0 or -EINTR.
 */
int omega_host_wait(struct omega_client *client, u32 changes, u64 *timeout_ns);

/* Messages go between processes, so they are wholly the host's. */
void omega_host_describe(struct omega_info *info);
int omega_host_listen(struct omega_client *client, union omega_arg *arg);
int omega_host_send(struct omega_client *client, union omega_arg *arg);
int omega_host_receive(struct omega_client *client, union omega_arg *arg);
int omega_host_drain(struct omega_client *client, union omega_arg *arg);
int omega_host_totals(struct omega_client *client, union omega_arg *arg);

#endif /* OMEGA_CMD_H */
