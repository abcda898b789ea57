// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What the module does for the ioctl table: sleep, trace results, and tell whom they concern. */
#include "dev/file.h"
#include "dev/message/turn.h"
#include "dev/net/net.h"

#define CREATE_TRACE_POINTS
#include "dev/trace.h"

void omega_host_describe(struct omega_client *client, struct omega_info *info)
{
	const struct omega_instance *shared = omega_file_shared(omega_file_of(client));

	if (!info->stages)
		omega_fabric_describe(&omega_default->fabric, info);
	info->features |= OMEGA_FEATURE_MESSAGES | OMEGA_FEATURE_JOBS | OMEGA_FEATURE_HOSTS;
	info->link_mbps = READ_ONCE((shared ?: omega_default)->link_mbps);
	info->max_message = OMEGA_MAX_MESSAGE;
	info->queue_bytes = OMEGA_QUEUE_BYTES;
	info->module_bytes = omega_module_budget.limit;
}

int omega_host_sleep(const bool *done, u64 deadline)
{
	ktime_t until = min_t(u64, deadline, KTIME_MAX);

	set_current_state(TASK_INTERRUPTIBLE);
	if (!READ_ONCE(*done))
		schedule_hrtimeout(until == KTIME_MAX ? NULL : &until, HRTIMER_MODE_ABS);
	__set_current_state(TASK_RUNNING);
	return signal_pending(current) ? -EINTR : 0;
}

void *omega_host_sleeper(void)
{
	return current;
}

/* The task cannot end meanwhile: it closes the gate before it goes on. */
void omega_host_wake(void *sleeper)
{
	wake_up_process(sleeper);
}

void omega_host_answered(struct omega_client *client, const struct omega_request *requests,
			 const struct omega_answer *answers, u32 count)
{
	struct omega_instance *instance = omega_instance_of(client->fabric);
	const char *name = instance->name;
	u64 handle = 0;

	omega_net_obstructed(instance);
	if (!trace_omega_connect_enabled() && !trace_omega_refusal_enabled())
		return;

	for (u32 i = 0; i < count; i++) {
		handle = answers[i].handle ?: handle;
		if (answers[i].status == OMEGA_GRANTED)
			trace_omega_connect(name, requests[i].src, &answers[i], handle);
		else
			trace_omega_refusal(name, requests[i].src, &answers[i]);
	}
}

static bool lingers(const struct omega_file *file)
{
	/* Whoever lowers this wakes the file's drainers afterwards. */
	return data_race(file->heir.circuits);
}

void omega_host_released(struct omega_client *client, const u64 *handles, u32 count, u32 flags)
{
	struct omega_file *file = omega_file_of(client);
	struct omega_instance *instance = omega_file_instance(file);

	for (u32 i = 0; trace_omega_release_enabled() && i < count; i++)
		if (handles[i])
			trace_omega_release(instance->name,
					    omega_handle_src(client->fabric, handles[i]),
					    handles[i]);
	omega_net_changed(instance);

	/* The stage lock orders this read after the count of one who saw the circuit. */
	if (unlikely(atomic_read(&file->sender.sleepers)))
		omega_wake(&file->writers);
	if (unlikely(lingers(file)) && omega_file_may_wait(file, flags & OMEGA_RELEASE_DONTWAIT))
		wait_event_interruptible(file->sender.drainers, !lingers(file));
}

/* A private fabric has no messages and no hosts. */
bool omega_host_minds_releases(const struct omega_client *client)
{
	return client->fabric->shared || trace_omega_release_enabled();
}

static void trace_faults(const char *name, u32 flags, const struct omega_fault *faults, u32 count)
{
	const struct omega_fault all = {
		.kind = flags & OMEGA_FAULTS_OWN ? OMEGA_TRACE_OWN : OMEGA_TRACE_ALL,
	};

	if (flags & OMEGA_FAULTS_REPLACE)
		trace_omega_fault(name, &all, false);
	for (u32 i = 0; i < count; i++)
		trace_omega_fault(name, &faults[i], !(flags & OMEGA_FAULTS_CLEAR));
}

/* A fault may have cut any circuit, or opened any way, so every sender looks again. */
void omega_host_faulted(struct omega_client *client, u32 flags, const struct omega_fault *faults,
			u32 count)
{
	struct omega_instance *instance = omega_instance_of(client->fabric);
	struct omega_file *file;

	trace_faults(instance->name, flags, faults, count);
	omega_net_obstructed(instance);
	omega_net_changed(instance);

	mutex_lock(&instance->lock);
	WRITE_ONCE(instance->fault_changes, instance->fault_changes + 1);
	list_for_each_entry(file, &instance->files, node) {
		omega_turns_retry(&file->sender);
		omega_wake(&file->writers);
	}
	mutex_unlock(&instance->lock);
}
