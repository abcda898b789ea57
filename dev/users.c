// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/pid_namespace.h>

#include "core/snapshot.h"
#include "core/stages.h"
#include "core/waiter.h"
#include "dev/message/turn.h"
#include "dev/users.h"

/* No more uses than this are worth room: a caller may ask for any number. */
#define MOST_USERS	(OMEGA_FILE_BYTES / 2 / sizeof(struct omega_user))

/**
 * struct census - a walk over the uses of a fabric
 * @instance: the fabric
 * @only: NULL, or the one file that matters
 * @ns: the pid namespace of whoever asks
 * @note: is told of each use, while nothing changes
 * @total: uses so far
 * @room: for a list, its size
 * @users: for a list
 * @seq: for fdinfo
 */
struct census {
	struct omega_instance *instance;
	const struct omega_file *only;
	struct pid_namespace *ns;
	void (*note)(const struct census *census, const struct omega_user *user);
	u32 total;
	u32 room;
	struct omega_user *users;
	struct seq_file *seq;
};

static struct omega_user use(u32 kind, u32 src, u32 dst, u32 count)
{
	return (struct omega_user) { kind, 0, src, dst, count, OMEGA_NONE, OMEGA_NONE };
}

static void count_use(struct census *census, struct omega_file *file, struct omega_user user)
{
	if (census->only && census->only != file)
		return;
	omega_pause(census->total);
	user.pid = omega_file_pid(file, census->ns);
	census->note(census, &user);
	census->total++;
}

static void count_waiter(struct census *census, const struct omega_waiter *waiter)
{
	const struct omega_fabric *fabric = &census->instance->fabric;
	const struct omega_request *request = &waiter->claim.requests[waiter->entry];
	struct omega_user user = use(OMEGA_USER_WAITER, request->src, request->dst,
				     waiter->claim.count);

	user.link = waiter->obstacles[0].link;
	if (omega_link_busy(fabric, user.link))
		user.holder_src = omega_holder_src(fabric, user.link);
	count_use(census, waiter->claim.owner->file, user);
}

static void count_fabric(struct census *census)
{
	struct omega_fabric *fabric = &census->instance->fabric;
	const struct omega_fault_set *set;
	const struct omega_waiter *waiter;

	omega_close_gate(fabric);
	for (u32 first = 0; first < fabric->geo.network.ports; first += 64) {
		for (u64 bits = fabric->sending[first / 64]; bits; bits &= bits - 1) {
			const u32 src = first + __ffs64(bits);
			const struct omega_circuit *circuit = &fabric->circuits[src];

			count_use(census, circuit->owner->file,
				  use(OMEGA_USER_CIRCUIT, src, circuit->dst, circuit->fanout));
		}
	}
	list_for_each_entry(waiter, &fabric->waiters, node)
		count_waiter(census, waiter);
	list_for_each_entry(set, &fabric->fault_sets, node)
		if (set->owner)
			count_use(census, set->owner->file,
				  use(OMEGA_USER_FAULTS, OMEGA_NONE, OMEGA_NONE, set->count));
	omega_open_gate(fabric);
}

static void count_messages(struct census *census, struct omega_file *file)
	__must_hold(&census->instance->lock)
{
	const struct omega_listener *listener = &file->listener;
	const struct omega_turn *turn;

	if (listener->port != OMEGA_NONE)
		count_use(census, file,
			  use(OMEGA_USER_LISTENER, OMEGA_NONE, listener->port, listener->length));
	list_for_each_entry(turn, &file->sender.turns, node)
		if (turn->refusals)
			count_use(census, file, use(OMEGA_USER_SENDER, turn->src,
						    omega_turn_refused_at(turn), turn->fanout));
}

static void store_use(const struct census *census, const struct omega_user *user)
{
	if (census->total < census->room)
		census->users[census->total] = *user;
}

int omega_host_users(struct omega_client *client, union omega_arg *arg)
{
	struct omega_instance *instance = omega_instance_of(client->fabric);
	struct omega_users *list = &arg->users;
	struct omega_view view = { .stage_waited = list->stage_waited };
	struct census census = {
		.instance = instance,
		.ns = task_active_pid_ns(current),
		.note = store_use,
		.room = min_t(u32, list->count, MOST_USERS),
	};
	struct omega_file *file;
	int err;

	census.users = omega_budget_alloc_raw(&client->budget, census.room * sizeof(*census.users));
	if (IS_ERR(census.users))
		return PTR_ERR(census.users);

	mutex_lock(&instance->lock);
	count_fabric(&census);
	list_for_each_entry(file, &instance->files, node)
		count_messages(&census, file);
	mutex_unlock(&instance->lock);

	memset(list->stage_waited, 0, sizeof(list->stage_waited));
	omega_fabric_snapshot(client->fabric, NULL, &view);
	list->waited = view.waited;
	list->wait_ns = view.wait_ns;
	list->total = census.total;
	err = omega_array_out(list->users, census.users,
			      min(census.room, census.total) * sizeof(*census.users));
	omega_budget_free(&client->budget, census.users, census.room * sizeof(*census.users));
	return err;
}

static void show_waiter(const struct census *census, const struct omega_user *user)
{
	const struct omega_circuit *circuit = omega_link_circuit(&census->instance->fabric,
								 user->link);

	seq_printf(census->seq, "waiter:\t%u:%u link %u", user->src, user->dst, user->link);
	if (circuit)
		seq_printf(census->seq, " held by %u:%u pid %d\n", user->holder_src, circuit->dst,
			   omega_file_pid(circuit->owner->file, census->ns));
	else
		seq_puts(census->seq, " not held\n");
}

static void show_use(const struct census *census, const struct omega_user *user)
{
	struct seq_file *seq = census->seq;

	switch (user->kind) {
	case OMEGA_USER_CIRCUIT:
		seq_printf(seq, "circuit:\t%u:%u fanout %u\n", user->src, user->dst, user->count);
		break;
	case OMEGA_USER_WAITER:
		show_waiter(census, user);
		break;
	case OMEGA_USER_LISTENER:
		seq_printf(seq, "listener:\t%u queued %u\n", user->dst, user->count);
		break;
	case OMEGA_USER_SENDER:
		seq_printf(seq, "sender:\t%u:%u\n", user->src, user->dst);
		break;
	case OMEGA_USER_FAULTS:
		seq_printf(seq, "faults:\t%u\n", user->count);
		break;
	}
}

void omega_show_fdinfo(struct seq_file *seq, struct file *filp)
{
	struct omega_file *file = filp->private_data;
	struct omega_fabric *fabric = omega_client_fabric(&file->client);
	struct census census = {
		.only = file,
		.ns = task_active_pid_ns(current),
		.note = show_use,
		.seq = seq,
	};

	if (!fabric)
		return;
	census.instance = omega_instance_of(fabric);
	seq_printf(seq, "fabric:\t%s\nprocess:\t%d\n", census.instance->name,
		   omega_file_pid(file, census.ns));

	mutex_lock(&census.instance->lock);
	count_fabric(&census);
	count_messages(&census, file);
	mutex_unlock(&census.instance->lock);
}
