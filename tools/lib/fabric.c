// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The calls on circuits and faults, as functions. */
#include <stdlib.h>

#include "internal.h"

int omega_info(struct omega *session, struct omega_info *info)
{
	*info = (struct omega_info) { .size = sizeof(*info) };
	return omega_call(session, OMEGA_IOC_INFO, info);
}

int omega_connect(struct omega *session, const struct omega_request *request,
		  uint64_t timeout_ns, struct omega_answer *answer)
{
	struct omega_connect connect = {
		.size = sizeof(connect),
		.request = *request,
		.timeout_ns = timeout_ns,
	};

	if (omega_call(session, OMEGA_IOC_CONNECT, &connect))
		return -1;
	*answer = connect.answer;
	return 0;
}

static struct omega_connect_batch batch_of(const struct omega_request *requests, uint32_t count,
					   struct omega_answer *answers)
{
	return (struct omega_connect_batch) {
		.size = sizeof(struct omega_connect_batch),
		.count = count,
		.requests = (uintptr_t)requests,
		.answers = (uintptr_t)answers,
	};
}

int omega_connect_batch(struct omega *session, const struct omega_request *requests,
			uint32_t count, struct omega_answer *answers)
{
	for (uint32_t done = 0; done < count;) {
		struct omega_connect_batch batch = batch_of(requests + done, count - done,
							    answers + done);

		if (omega_call(session, OMEGA_IOC_CONNECT_BATCH, &batch) && errno != EINTR)
			return -1;
		done += batch.done;
	}
	return 0;
}

int omega_connect_set(struct omega *session, const struct omega_request *requests,
		      uint32_t count, uint64_t timeout_ns, struct omega_answer *answers)
{
	struct omega_connect_batch batch = batch_of(requests, count, answers);

	batch.flags = OMEGA_BATCH_ALL_OR_NONE;
	batch.timeout_ns = timeout_ns;
	return omega_call(session, OMEGA_IOC_CONNECT_BATCH, &batch);
}

int omega_connect_poll(struct omega *session, const struct omega_request *requests,
		       uint32_t count, struct omega_answer *answers)
{
	struct omega_connect_batch batch = batch_of(requests, count, answers);

	batch.flags = OMEGA_BATCH_ALL_OR_NONE | OMEGA_BATCH_POLL;
	return omega_call(session, OMEGA_IOC_CONNECT_BATCH, &batch);
}

int omega_release(struct omega *session, uint64_t handle)
{
	struct omega_release release = { .size = sizeof(release), .handle = handle };

	return omega_call(session, OMEGA_IOC_RELEASE, &release);
}

int omega_release_all(struct omega *session)
{
	struct omega_release_batch batch = { .size = sizeof(batch), .flags = OMEGA_RELEASE_ALL };

	return omega_call(session, OMEGA_IOC_RELEASE_BATCH, &batch);
}

int omega_snapshot(struct omega *session, struct omega_counters *counters,
		   struct omega_stage_state *stages, struct omega_circuit_state *circuits,
		   struct omega_link_state *links)
{
	struct omega_snapshot snapshot = {
		.size = sizeof(snapshot),
		.stages = (uintptr_t)stages,
		.circuits = (uintptr_t)circuits,
		.links = (uintptr_t)links,
	};

	if (omega_call(session, OMEGA_IOC_SNAPSHOT, &snapshot))
		return -1;
	if (counters)
		*counters = snapshot.counters;
	return 0;
}

int omega_set_faults(struct omega *session, uint32_t flags, const struct omega_fault *faults,
		     uint32_t count)
{
	struct omega_faults list = {
		.size = sizeof(list),
		.flags = flags,
		.count = count,
		.faults = (uintptr_t)faults,
	};

	return omega_call(session, OMEGA_IOC_SET_FAULTS, &list);
}

/* Repeats a call that lists things until all fit, as others may add some meanwhile. */
static void *get_list(struct omega *session, unsigned long command, void *argument, __u64 *array,
		      uint32_t *count, const uint32_t *total, size_t item_size)
{
	void *items = NULL;

	do {
		free(items);
		*count = *total + 16;
		items = calloc(*count, item_size);
		*array = (uintptr_t)items;
		if (!items || omega_call(session, command, argument)) {
			free(items);
			return NULL;
		}
	} while (*total > *count);
	return items;
}

struct omega_fault *omega_get_faults(struct omega *session, uint32_t *count)
{
	struct omega_faults list = { .size = sizeof(list) };
	struct omega_fault *faults = get_list(session, OMEGA_IOC_GET_FAULTS, &list, &list.faults,
					      &list.count, &list.total, sizeof(*faults));

	*count = list.total;
	return faults;
}

struct omega_user *omega_get_users(struct omega *session, struct omega_users *totals)
{
	struct omega_users list = { .size = sizeof(list) };
	struct omega_user *users = get_list(session, OMEGA_IOC_USERS, &list, &list.users,
					    &list.count, &list.total, sizeof(*users));

	*totals = list;
	return users;
}
