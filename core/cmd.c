// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The ioctls: copy in, check, call, copy out. */
#include <linux/nospec.h>

#include "core/cmd.h"
#include "core/connect.h"
#include "core/faults.h"
#include "core/snapshot.h"
#include "sim/sim.h"

/* No struct will grow to this, so the check that its excess is zero is bounded. */
#define MAX_STRUCT_BYTES	4096

static int cmd_info(struct omega_client *client, union omega_arg *arg)
{
	const struct omega_fabric *fabric = omega_client_fabric(client);

	arg->info = (struct omega_info) {
		.size = arg->info.size,
		.version = OMEGA_ABI_VERSION,
		.features = OMEGA_FEATURE_FABRIC | OMEGA_FEATURE_SIMULATE,
		.max_batch = OMEGA_MAX_BATCH,
		.max_set = OMEGA_MAX_SET,
		.file_bytes = client->budget.limit,
	};
	if (fabric)
		omega_fabric_describe(fabric, &arg->info);
	omega_host_describe(client, &arg->info);
	return 0;
}

static int cmd_private(struct omega_client *client, union omega_arg *arg)
{
	struct omega_geometry geo;
	const int err = omega_geometry_init(&geo, &arg->private.network);

	if (err)
		return err;
	return omega_client_fabric(client) ? -EBUSY : omega_host_make_private(client, &geo);
}

static int cmd_snapshot(struct omega_client *client, union omega_arg *arg)
{
	const struct omega_geometry *geo = &client->fabric->geo;
	struct omega_snapshot *snapshot = &arg->snapshot;
	const u32 ports = geo->network.ports;
	struct omega_view view = {};
	const size_t stages = snapshot->stages ? geo->stages * sizeof(*view.stages) : 0;
	const size_t circuits = snapshot->circuits ? ports * sizeof(*view.circuits) : 0;
	const size_t links = snapshot->links ? geo->links * sizeof(*view.links) : 0;
	void *block;
	int err;

	block = omega_budget_alloc_raw(&client->budget, stages + circuits + links);
	if (IS_ERR(block))
		return PTR_ERR(block);
	view.stages = stages ? block : NULL;
	view.circuits = circuits ? block + stages : NULL;
	view.links = links ? block + stages + circuits : NULL;

	omega_fabric_snapshot(client->fabric, &client->owner, &view);
	snapshot->counters = view.counters;
	err = omega_array_out(snapshot->stages, view.stages, stages) ?:
	      omega_array_out(snapshot->circuits, view.circuits, circuits) ?:
	      omega_array_out(snapshot->links, view.links, links);
	omega_budget_free(&client->budget, block, stages + circuits + links);
	return err;
}

static int make_own_faults(struct omega_client *client)
{
	const size_t bytes = omega_fault_bytes(&client->fabric->geo);
	u64 *bits;

	/* Pairs with the cmpxchg() below. */
	if (smp_load_acquire(&client->faults.bits))
		return 0;
	bits = omega_budget_alloc(&client->budget, bytes);
	if (IS_ERR(bits))
		return PTR_ERR(bits);
	if (cmpxchg(&client->faults.bits, NULL, bits))
		omega_budget_free(&client->budget, bits, bytes);
	return 0;
}

static u32 change_faults(struct omega_client *client, u32 flags, const struct omega_fault *faults,
			 u32 count)
{
	struct omega_fabric *fabric = client->fabric;
	struct omega_fault_set *set = flags & OMEGA_FAULTS_OWN ? &client->faults : &fabric->lasting;
	const u32 total = omega_faults_change(fabric, set, flags, faults, count);

	omega_host_faulted(client, flags, faults, count);
	return total;
}

static int cmd_set_faults(struct omega_client *client, union omega_arg *arg)
{
	struct omega_faults *list = &arg->faults;
	struct omega_fault *faults;
	u32 first, links;
	int err;

	if (list->flags & OMEGA_FAULTS_CLEAR && list->flags & OMEGA_FAULTS_REPLACE)
		return -EINVAL;
	if (list->count > OMEGA_MAX_FAULTS)
		return -E2BIG;
	if (!omega_host_may_break(client))
		return -EPERM;

	faults = omega_array_in(client, list->faults, list->count * sizeof(*faults));
	if (IS_ERR(faults))
		return PTR_ERR(faults);
	err = list->flags & OMEGA_FAULTS_OWN ? make_own_faults(client) : 0;
	for (u32 i = 0; !err && i < list->count; i++)
		err = omega_geometry_fault_links(&client->fabric->geo, &faults[i], &first, &links);
	if (!err)
		list->total = change_faults(client, list->flags, faults, list->count);
	omega_budget_free(&client->budget, faults, list->count * sizeof(*faults));
	return err;
}

static int cmd_get_faults(struct omega_client *client, union omega_arg *arg)
{
	struct omega_faults *list = &arg->faults;
	const u32 room = min(list->count, 2 * client->fabric->geo.links);
	struct omega_fault *faults;
	int err;

	faults = omega_budget_alloc_raw(&client->budget, room * sizeof(*faults));
	if (IS_ERR(faults))
		return PTR_ERR(faults);
	list->total = omega_faults_list(client->fabric, faults, room);
	err = omega_array_out(list->faults, faults, min(room, list->total) * sizeof(*faults));
	omega_budget_free(&client->budget, faults, room * sizeof(*faults));
	return err;
}

static int cmd_simulate(struct omega_client *client, union omega_arg *arg)
{
	return omega_sim_run(&arg->sim, &client->budget);
}

enum omega_needs {
	NEEDS_NOTHING,
	NEEDS_FABRIC,
	NEEDS_SHARED,
};

/**
 * struct omega_cmd - a row of the table, which the ioctl's number indexes
 * @command: the ioctl, which gives the size of its struct today and whether that
 *	goes back to the caller
 * @first_size: the size that the struct first had, which never changes
 * @run: the handler, which works on a copy of the struct, zero beyond the caller's
 * @needs: which fabric it works on
 * @flags: the flags that it knows
 */
struct omega_cmd {
	u32 command;
	u32 first_size;
	int (*run)(struct omega_client *client, union omega_arg *arg);
	enum omega_needs needs;
	u32 flags;
};

/* @last is the member of union omega_arg with which the struct first ended. */
#define ROW(name, last, ...) \
	[_IOC_NR(OMEGA_IOC_##name)] = \
	{ OMEGA_IOC_##name, offsetofend(union omega_arg, last), __VA_ARGS__ }

#define STREAM_FLAGS	(OMEGA_MESSAGE_MORE | OMEGA_MESSAGE_CONTINUES)

static const struct omega_cmd commands[] = {
	ROW(INFO, info.module_bytes, cmd_info, NEEDS_NOTHING, 0),
	ROW(PRIVATE, private.network, cmd_private, NEEDS_NOTHING, 0),
	ROW(CREATE, create.name, omega_host_create, NEEDS_NOTHING, 0),
	ROW(JOIN, join.name, omega_host_join, NEEDS_NOTHING, 0),
	ROW(CONNECT, connect.answer, omega_cmd_connect, NEEDS_FABRIC, OMEGA_CONNECT_POLL),
	ROW(RELEASE, release.refusals, omega_cmd_release, NEEDS_FABRIC, OMEGA_RELEASE_DONTWAIT),
	ROW(CONNECT_BATCH, connect_batch.timeout_ns, omega_cmd_connect_batch, NEEDS_FABRIC,
	    OMEGA_BATCH_ALL_OR_NONE | OMEGA_BATCH_POLL),
	ROW(RELEASE_BATCH, release_batch.handles, omega_cmd_release_batch, NEEDS_FABRIC,
	    OMEGA_RELEASE_ALL | OMEGA_RELEASE_DONTWAIT),
	ROW(SNAPSHOT, snapshot.counters, cmd_snapshot, NEEDS_FABRIC, 0),
	ROW(SET_FAULTS, faults.faults, cmd_set_faults, NEEDS_FABRIC,
	    OMEGA_FAULTS_CLEAR | OMEGA_FAULTS_REPLACE | OMEGA_FAULTS_OWN),
	ROW(GET_FAULTS, faults.faults, cmd_get_faults, NEEDS_FABRIC, 0),
	ROW(USERS, users.stage_waited, omega_host_users, NEEDS_SHARED, 0),
	ROW(LISTEN, listen.pad, omega_host_listen, NEEDS_SHARED, OMEGA_LISTEN_STREAMS),
	ROW(SEND, send.pad, omega_host_send, NEEDS_SHARED, OMEGA_MESSAGE_DONTWAIT | STREAM_FLAGS),
	ROW(RECEIVE, receive.stream, omega_host_receive, NEEDS_SHARED, OMEGA_MESSAGE_DONTWAIT),
	ROW(DRAIN, drain.dropped_bytes, omega_host_drain, NEEDS_SHARED, OMEGA_MESSAGE_DONTWAIT),
	ROW(TOTALS, totals.dropped_bytes, omega_host_totals, NEEDS_SHARED, 0),
	ROW(DELIVER, deliver.pad, omega_host_deliver, NEEDS_SHARED,
	    OMEGA_DELIVER_OUTLAST | STREAM_FLAGS),
	/* The simulator checks its own flags, with the options that they depend on. */
	ROW(SIMULATE, sim.accesses, cmd_simulate, NEEDS_NOTHING, U32_MAX),
	ROW(ATTACH, attach.rules, omega_host_attach, NEEDS_SHARED, OMEGA_ATTACH_KEEP),
	ROW(LOCATE, locate.netns, omega_host_locate, NEEDS_SHARED, 0),
	ROW(TRAFFIC, traffic.losses, omega_host_traffic, NEEDS_SHARED, 0),
};

/* A client that has not chosen a fabric by now gets the default one. */
static __always_inline int settle_fabric(struct omega_client *client, enum omega_needs needs)
{
	if (needs == NEEDS_NOTHING)
		return 0;
	while (unlikely(!omega_client_fabric(client))) {
		const int err = omega_host_use_default(client);

		if (err && err != -EBUSY)
			return err;
	}
	return needs == NEEDS_SHARED && !client->fabric->shared ? -EOPNOTSUPP : 0;
}

static bool writes_back(const struct omega_cmd *cmd)
{
	return _IOC_DIR(cmd->command) & _IOC_READ;
}

/* No page is smaller than the largest struct. */
static bool same_page(const u32 __user *first, const u32 __user *last)
{
	return ((uintptr_t)first ^ ((uintptr_t)(last + 1) - 1)) < MAX_STRUCT_BYTES;
}

/* Returns the bytes of the struct that both the caller and the module know, or an error. */
static __always_inline int copy_arg_in(const struct omega_cmd *cmd, union omega_arg *arg,
				       u32 __user *user)
{
	u32 known = _IOC_SIZE(cmd->command), size, last;
	int err;

	if (get_user(size, user))
		return -EFAULT;
	if (size < cmd->first_size)
		return -EINVAL;
	if (size > MAX_STRUCT_BYTES)
		return -E2BIG;
	err = copy_struct_from_user(arg, known, user, size);
	if (err)
		return err;
	if (arg->head.flags & ~cmd->flags)
		return -EINVAL;

	known = min(known, size);
	last = known / sizeof(u32) - 1;
	/* Touch each of its pages, so that a struct which is read-only changes nothing. */
	if (writes_back(cmd) &&
	    (put_user(size, user) ||
	     (!same_page(user, user + last) && put_user(((u32 *)arg)[last], user + last))))
		return -EFAULT;
	return known;
}

static __always_inline int call(struct omega_client *client, const struct omega_cmd *cmd,
				union omega_arg *arg, void __user *user)
{
	const int size = copy_arg_in(cmd, arg, user);
	int err;

	err = size < 0 ? size : settle_fabric(client, cmd->needs);
	if (err)
		return err;

	err = cmd->run(client, arg);
	if (writes_back(cmd) && copy_to_user(user, arg, size)) {
		if (!err && cmd->run == omega_cmd_connect)
			omega_take_back(client, &arg->connect.answer, 1);
		return -EFAULT;
	}
	return err;
}

/* Returns 0 or a negative errno. */
int omega_cmd_call(struct omega_client *client, unsigned int command, void __user *user)
{
	const unsigned int nr = _IOC_NR(command);
	const struct omega_cmd *cmd;
	union omega_arg arg;

	/* With a constant row, copies need no check of their size and the call is direct. */
	if (command == OMEGA_IOC_CONNECT)
		return call(client, &commands[_IOC_NR(OMEGA_IOC_CONNECT)], &arg, user);
	if (command == OMEGA_IOC_RELEASE)
		return call(client, &commands[_IOC_NR(OMEGA_IOC_RELEASE)], &arg, user);

	if (_IOC_TYPE(command) != OMEGA_IOC_MAGIC || nr >= ARRAY_SIZE(commands))
		return -ENOTTY;
	cmd = &commands[array_index_nospec(nr, ARRAY_SIZE(commands))];
	return cmd->run ? call(client, cmd, &arg, user) : -ENOTTY;
}

/* @client is zeros. @budget, if any, is charged for its calls as well. */
void omega_cmd_open(struct omega_client *client, struct omega_budget *budget)
{
	client->budget.limit = OMEGA_FILE_BYTES;
	client->budget.parent = budget;
	client->faults.owner = &client->owner;
	INIT_LIST_HEAD(&client->faults.node);
}

/* Gives back what @client has in its fabric, which the host then lets go of. */
void omega_cmd_close(struct omega_client *client)
{
	if (!client->fabric)
		return;
	if (client->fabric->shared) {
		omega_give_back_all(client, OMEGA_RELEASE_DONTWAIT);
		if (client->faults.count)
			change_faults(client, OMEGA_FAULTS_OWN | OMEGA_FAULTS_REPLACE, NULL, 0);
	}
	omega_budget_free(&client->budget, client->faults.bits,
			  omega_fault_bytes(&client->fabric->geo));
}
