// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The ioctls: copy in, check, call, copy out. */
#include <linux/capability.h>
#include <linux/err.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/nospec.h>
#include <linux/pagemap.h>
#include <linux/uaccess.h>

#include "core/cmd.h"
#include "sim/sim.h"

/* No struct will grow to this, so the check that its excess is zero is bounded. */
#define MAX_STRUCT_BYTES	4096

static void *copy_array_in(struct omega_client *client, u64 address, size_t bytes)
{
	void *array = omega_budget_alloc_raw(&client->budget, bytes);

	if (!IS_ERR(array) && copy_from_user(array, u64_to_user_ptr(address), bytes)) {
		omega_budget_free(&client->budget, array, bytes);
		return ERR_PTR(-EFAULT);
	}
	return array;
}

static int copy_array_out(u64 address, const void *array, size_t bytes)
{
	return copy_to_user(u64_to_user_ptr(address), array, bytes) ? -EFAULT : 0;
}

/* A batch yields between steps only, so it gets somewhere however many signals come. */
static int yield_after(u32 done)
{
	return done ? omega_yield() : 0;
}

static int cmd_info(struct omega_client *client, union omega_arg *arg)
{
	/* Pairs with the cmpxchg() in cmd_private(). */
	const struct omega_fabric *fabric = smp_load_acquire(&client->fabric) ?: client->shared;

	arg->info = (struct omega_info) {
		.size = arg->info.size,
		.version = OMEGA_ABI_VERSION,
		.features = OMEGA_FEATURE_FABRIC | OMEGA_FEATURE_SIMULATE,
		.state = fabric != client->shared ? OMEGA_INFO_PRIVATE : 0,
		.max_batch = OMEGA_MAX_BATCH,
		.max_set = OMEGA_MAX_SET,
		.file_bytes = client->budget.limit,
	};
	if (fabric) {
		arg->info.network = fabric->geo.network;
		arg->info.stages = fabric->geo.stages;
		arg->info.paths = fabric->geo.paths;
	}
	omega_host_describe(&arg->info);
	return 0;
}

static int cmd_private(struct omega_client *client, union omega_arg *arg)
{
	struct omega_geometry geo;
	struct omega_fabric *fabric;
	int err;

	err = omega_geometry_init(&geo, &arg->private.network);
	if (err)
		return err;
	if (READ_ONCE(client->fabric))
		return -EBUSY;

	fabric = omega_budget_alloc(&client->budget, omega_fabric_size(&geo));
	if (IS_ERR(fabric))
		return PTR_ERR(fabric);
	omega_fabric_init(fabric, &geo);

	if (cmpxchg(&client->fabric, NULL, fabric)) {
		omega_budget_free(&client->budget, fabric, omega_fabric_size(&geo));
		return -EBUSY;
	}
	return 0;
}

/* Asks for one request, or else a set, until it is answered or time runs out. */
static __always_inline int claim(struct omega_client *client, const struct omega_request *requests,
				 u32 count, struct omega_answer *answers, u64 *timeout_ns)
{
	struct omega_fabric *fabric = client->fabric;
	int err;

	do {
		const u32 changes = omega_fabric_changes(fabric);

		if (count == 1 ?
		    omega_fabric_claim(fabric, &client->owner, requests, answers, *timeout_ns) :
		    omega_fabric_claim_set(fabric, &client->owner, requests, count, answers,
					   *timeout_ns)) {
			omega_host_answered(client, requests, answers, count);
			return 0;
		}
		err = omega_host_wait(client, changes, timeout_ns) ?: omega_yield();
	} while (!err);
	return err;
}

static int release(struct omega_client *client, u64 handle, u64 *refusals)
{
	int err = omega_fabric_release(client->fabric, &client->owner, handle, refusals);

	if (!err)
		omega_host_released(client, &handle, 1);
	return err;
}

/* Releases a chunk of @handles from index @done on, and moves @done. */
static int release_step(struct omega_client *client, const u64 *handles, u32 count, u32 *done)
{
	u32 step;
	int err;

	err = omega_fabric_release_chunk(client->fabric, &client->owner, handles + *done,
					 count - *done, &step);
	omega_host_released(client, handles + *done, step);
	*done += step;
	return err;
}

/* A close comes this way, so it needs no memory and ignores signals. */
static noinline void release_all(struct omega_client *client)
{
	u64 handles[OMEGA_HANDLES];

	for (u32 cursor = 0; cursor != OMEGA_NONE; omega_yield()) {
		const u32 count = omega_fabric_handles(client->fabric, &client->owner, &cursor,
						       handles);

		/* Another thread may have released one since it was listed. */
		for (u32 done = 0; done < count;)
			if (release_step(client, handles, count, &done))
				done++;
	}
}

/* Releases the circuits of answers that could not be given to the caller. */
static void take_back(struct omega_client *client, const struct omega_answer *answers, u32 count)
{
	u64 refusals;

	for (u32 i = 0; i < count; i++) {
		if (answers[i].handle)
			release(client, answers[i].handle, &refusals);
		omega_yield();
	}
}

static int cmd_connect(struct omega_client *client, union omega_arg *arg)
{
	struct omega_request request = arg->connect.request;

	if (request.flags & (OMEGA_REQUEST_BRANCH | OMEGA_REQUEST_NEW_PASS))
		return -EINVAL;
	return omega_geometry_resolve(&client->fabric->geo, &request) ?:
	       claim(client, &request, 1, &arg->connect.answer, &arg->connect.timeout_ns);
}

static int cmd_release(struct omega_client *client, union omega_arg *arg)
{
	return release(client, arg->release.handle, &arg->release.refusals);
}

/*
 * Resolves a batch. What is decided in one step, a multicast or the whole of a
 * set, must be of bounded size. Returns the most entries in a step, or an error.
 */
static int check_batch(const struct omega_geometry *geo, struct omega_request *requests, u32 count,
		       bool set)
{
	u32 entries = 0, paths = 0, widest = 1;
	const struct omega_request *head = NULL;

	for (struct omega_request *each = requests; each < requests + count; each++) {
		const int err = omega_geometry_resolve(geo, each);

		if (err)
			return err;
		/* A request on its own is within the limits. */
		if (likely(!each->flags && !set)) {
			head = each;
			entries = 1;
			paths = geo->paths;
			continue;
		}
		if (each->flags != OMEGA_REQUEST_BRANCH)
			head = each;
		else if (!head || each->src != head->src)
			return -EINVAL;
		if (set && each->flags & OMEGA_REQUEST_NEW_PASS)
			return -EINVAL;

		if (head == each && !set) {
			entries = 0;
			paths = 0;
		}
		entries++;
		paths += omega_request_paths(geo, head);
		if (entries > OMEGA_MAX_SET || paths > OMEGA_MAX_SET_PATHS)
			return -E2BIG;
		widest = max(widest, entries);
	}
	return widest;
}

/* Answers the next step of a batch into @answers, and hands those to the caller. */
static int answer_step(struct omega_client *client, struct omega_connect_batch *batch,
		       const struct omega_request *requests, struct omega_answer *answers)
{
	u32 count = batch->count - batch->done;
	int err;

	if (batch->flags & OMEGA_BATCH_ALL_OR_NONE) {
		err = claim(client, requests, count, answers, &batch->timeout_ns);
		if (err)
			return err;
	} else {
		if (requests->flags & OMEGA_REQUEST_NEW_PASS)
			release_all(client);
		count = omega_fabric_claim_chunk(client->fabric, &client->owner, requests, count,
						 answers);
		omega_host_answered(client, requests, answers, count);
	}

	err = copy_array_out(batch->answers + (u64)batch->done * sizeof(*answers), answers,
			     count * sizeof(*answers));
	if (err)
		take_back(client, answers, count);
	else
		batch->done += count;
	return err;
}

static int answer_batch(struct omega_client *client, struct omega_connect_batch *batch,
			struct omega_request *requests)
{
	const int widest = check_batch(&client->fabric->geo, requests, batch->count,
				       batch->flags & OMEGA_BATCH_ALL_OR_NONE);
	struct omega_answer *answers;
	size_t bytes;
	int err = 0;

	if (widest < 0)
		return widest;
	if (fault_in_writeable(u64_to_user_ptr(batch->answers), batch->count * sizeof(*answers)))
		return -EFAULT;

	bytes = min_t(u32, batch->count, OMEGA_CHUNK - 1 + widest) * sizeof(*answers);
	answers = omega_budget_alloc_raw(&client->budget, bytes);
	if (IS_ERR(answers))
		return PTR_ERR(answers);

	while (!err && batch->done < batch->count)
		err = yield_after(batch->done) ?:
		      answer_step(client, batch, requests + batch->done, answers);
	omega_budget_free(&client->budget, answers, bytes);
	return err;
}

static int cmd_connect_batch(struct omega_client *client, union omega_arg *arg)
{
	struct omega_connect_batch *batch = &arg->connect_batch;
	struct omega_request *requests;
	int err;

	batch->done = 0;
	if (batch->timeout_ns && !(batch->flags & OMEGA_BATCH_ALL_OR_NONE))
		return -EINVAL;
	if (batch->count > OMEGA_MAX_BATCH)
		return -E2BIG;
	if (!batch->count)
		return 0;

	requests = copy_array_in(client, batch->requests, batch->count * sizeof(*requests));
	if (IS_ERR(requests))
		return PTR_ERR(requests);
	err = answer_batch(client, batch, requests);
	omega_budget_free(&client->budget, requests, batch->count * sizeof(*requests));
	return err;
}

static int cmd_release_batch(struct omega_client *client, union omega_arg *arg)
{
	struct omega_release_batch *batch = &arg->release_batch;
	u64 *handles;
	int err = 0;

	batch->done = 0;
	if (batch->flags & OMEGA_RELEASE_ALL) {
		if (batch->count || batch->handles)
			return -EINVAL;
		release_all(client);
		return 0;
	}
	if (batch->count > OMEGA_MAX_BATCH)
		return -E2BIG;

	handles = copy_array_in(client, batch->handles, batch->count * sizeof(*handles));
	if (IS_ERR(handles))
		return PTR_ERR(handles);
	while (!err && batch->done < batch->count)
		err = yield_after(batch->done) ?:
		      release_step(client, handles, batch->count, &batch->done);
	omega_budget_free(&client->budget, handles, batch->count * sizeof(*handles));
	return err;
}

static int cmd_snapshot(struct omega_client *client, union omega_arg *arg)
{
	const struct omega_geometry *geo = &client->fabric->geo;
	struct omega_snapshot *snapshot = &arg->snapshot;
	const u32 ports = geo->network.ports;
	struct omega_view view;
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
	err = copy_array_out(snapshot->stages, view.stages, stages) ?:
	      copy_array_out(snapshot->circuits, view.circuits, circuits) ?:
	      copy_array_out(snapshot->links, view.links, links);
	omega_budget_free(&client->budget, block, stages + circuits + links);
	return err;
}

static int cmd_set_faults(struct omega_client *client, union omega_arg *arg)
{
	struct omega_faults *list = &arg->faults;
	struct omega_fault *faults;
	u32 first, links;
	int err = 0;

	if (list->flags == (OMEGA_FAULTS_CLEAR | OMEGA_FAULTS_REPLACE))
		return -EINVAL;
	if (list->count > OMEGA_MAX_FAULTS)
		return -E2BIG;
	if (!omega_client_is_private(client) && !capable(CAP_SYS_ADMIN))
		return -EPERM;

	faults = copy_array_in(client, list->faults, list->count * sizeof(*faults));
	if (IS_ERR(faults))
		return PTR_ERR(faults);
	for (u32 i = 0; !err && i < list->count; i++)
		err = omega_geometry_fault_links(&client->fabric->geo, &faults[i], &first, &links);
	if (!err) {
		list->total = omega_fabric_set_faults(client->fabric, list->flags, faults,
						      list->count);
		omega_host_faulted(client, list->flags, faults, list->count);
	}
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
	list->total = omega_fabric_get_faults(client->fabric, faults, room);
	err = copy_array_out(list->faults, faults, min(room, list->total) * sizeof(*faults));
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
 * @command: the ioctl, which gives the size of its struct and whether that goes
 *	back to the caller. A struct that grows will need its first size here too.
 * @run: the handler, which works on a copy of the struct
 * @needs: which fabric it works on
 * @flags: the flags that it knows
 */
struct omega_cmd {
	u32 command;
	int (*run)(struct omega_client *client, union omega_arg *arg);
	enum omega_needs needs;
	u32 flags;
};

static const struct omega_cmd commands[] = {
	[0x00] = { OMEGA_IOC_INFO, cmd_info, NEEDS_NOTHING, 0 },
	[0x01] = { OMEGA_IOC_PRIVATE, cmd_private, NEEDS_NOTHING, 0 },
	[0x02] = { OMEGA_IOC_CONNECT, cmd_connect, NEEDS_FABRIC, 0 },
	[0x03] = { OMEGA_IOC_RELEASE, cmd_release, NEEDS_FABRIC, 0 },
	[0x04] = { OMEGA_IOC_CONNECT_BATCH, cmd_connect_batch, NEEDS_FABRIC,
		   OMEGA_BATCH_ALL_OR_NONE },
	[0x05] = { OMEGA_IOC_RELEASE_BATCH, cmd_release_batch, NEEDS_FABRIC, OMEGA_RELEASE_ALL },
	[0x06] = { OMEGA_IOC_SNAPSHOT, cmd_snapshot, NEEDS_FABRIC, 0 },
	[0x07] = { OMEGA_IOC_SET_FAULTS, cmd_set_faults, NEEDS_FABRIC,
		   OMEGA_FAULTS_CLEAR | OMEGA_FAULTS_REPLACE },
	[0x08] = { OMEGA_IOC_GET_FAULTS, cmd_get_faults, NEEDS_FABRIC, 0 },
	[0x10] = { OMEGA_IOC_LISTEN, omega_host_listen, NEEDS_SHARED, OMEGA_LISTEN_STREAMS },
	[0x11] = { OMEGA_IOC_SEND, omega_host_send, NEEDS_SHARED,
		   OMEGA_MESSAGE_DONTWAIT | OMEGA_MESSAGE_MORE | OMEGA_MESSAGE_CONTINUES },
	[0x12] = { OMEGA_IOC_RECEIVE, omega_host_receive, NEEDS_SHARED, OMEGA_MESSAGE_DONTWAIT },
	[0x13] = { OMEGA_IOC_DRAIN, omega_host_drain, NEEDS_SHARED, OMEGA_MESSAGE_DONTWAIT },
	[0x14] = { OMEGA_IOC_TOTALS, omega_host_totals, NEEDS_SHARED, 0 },
	/* The simulator checks its own flags, with the options that they depend on. */
	[0x20] = { OMEGA_IOC_SIMULATE, cmd_simulate, NEEDS_NOTHING, U32_MAX },
};

/* A client that has not asked for a private fabric by now gets the shared one. */
static int settle_fabric(struct omega_client *client, enum omega_needs needs)
{
	const struct omega_fabric *fabric;

	if (needs == NEEDS_NOTHING)
		return 0;
	/* Pairs with the cmpxchg() in cmd_private(). */
	fabric = smp_load_acquire(&client->fabric);
	if (unlikely(!fabric)) {
		if (!client->shared)
			return -ENODEV;
		fabric = cmpxchg(&client->fabric, NULL, client->shared) ?: client->shared;
	}
	return needs == NEEDS_SHARED && fabric != client->shared ? -EOPNOTSUPP : 0;
}

static bool writes_back(const struct omega_cmd *cmd)
{
	return _IOC_DIR(cmd->command) & _IOC_READ;
}

static __always_inline int copy_arg_in(const struct omega_cmd *cmd, union omega_arg *arg,
				       u32 __user *user)
{
	const u32 known = _IOC_SIZE(cmd->command), last = known / sizeof(u32) - 1;
	u32 size;
	int err;

	if (get_user(size, user))
		return -EFAULT;
	if (size < known)
		return -EINVAL;
	if (size > MAX_STRUCT_BYTES)
		return -E2BIG;
	err = copy_struct_from_user(arg, known, user, size);
	if (err)
		return err;
	if (arg->head.flags & ~cmd->flags)
		return -EINVAL;

	/* Touch both ends, so that a struct which is read-only changes nothing. */
	if (writes_back(cmd) && (put_user(size, user) || put_user(((u32 *)arg)[last], user + last)))
		return -EFAULT;
	return 0;
}

static __always_inline int call(struct omega_client *client, const struct omega_cmd *cmd,
				union omega_arg *arg, void __user *user)
{
	int err;

	err = copy_arg_in(cmd, arg, user) ?: settle_fabric(client, cmd->needs);
	if (err)
		return err;

	err = cmd->run(client, arg);
	if (writes_back(cmd) && copy_to_user(user, arg, _IOC_SIZE(cmd->command))) {
		if (!err && cmd->run == cmd_connect)
			take_back(client, &arg->connect.answer, 1);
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

void omega_cmd_open(struct omega_client *client, struct omega_fabric *shared,
		    struct omega_budget *budget)
{
	*client = (struct omega_client) {
		.shared = shared,
		.budget = { .limit = OMEGA_FILE_BYTES, .parent = budget },
	};
}

void omega_cmd_close(struct omega_client *client)
{
	if (omega_client_is_private(client))
		omega_budget_free(&client->budget, client->fabric,
				  omega_fabric_size(&client->fabric->geo));
	else if (client->fabric)
		release_all(client);
}
