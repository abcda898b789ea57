// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The calls on messages, as functions. */
#include "internal.h"

int omega_listen(struct omega *session, uint32_t port, uint32_t flags)
{
	struct omega_listen listen = { .size = sizeof(listen), .flags = flags, .port = port };

	return omega_call(session, OMEGA_IOC_LISTEN, &listen);
}

int omega_send(struct omega *session, uint64_t handle, const void *data, uint32_t length,
	       uint32_t flags)
{
	struct omega_send send = {
		.size = sizeof(send),
		.flags = flags,
		.handle = handle,
		.data = (uintptr_t)data,
		.length = length,
	};

	return omega_call(session, OMEGA_IOC_SEND, &send);
}

int omega_receive(struct omega *session, void *data, uint32_t capacity,
		  struct omega_receive *message)
{
	*message = (struct omega_receive) {
		.size = sizeof(*message),
		.data = (uintptr_t)data,
		.capacity = capacity,
	};
	return omega_call(session, OMEGA_IOC_RECEIVE, message);
}

int omega_drain(struct omega *session)
{
	struct omega_drain drain = { .size = sizeof(drain) };
	__u64 reported = __atomic_load_n(&session->dropped, __ATOMIC_RELAXED);

	if (omega_call(session, OMEGA_IOC_DRAIN, &drain))
		return -1;
	/* Of the threads that see a loss, one reports it. */
	while (reported < drain.dropped)
		if (__atomic_compare_exchange_n(&session->dropped, &reported, drain.dropped, true,
						__ATOMIC_RELAXED, __ATOMIC_RELAXED))
			return omega_result(-ECONNRESET);
	return 0;
}

int omega_deliver_timed(struct omega *session, const struct omega_request *requests,
			uint32_t count, const void *data, uint32_t length, uint32_t flags,
			uint64_t timeout_ns, struct omega_deliver *outcome)
{
	struct omega_deliver deliver = {
		.size = sizeof(deliver),
		.flags = flags,
		.requests = (uintptr_t)requests,
		.data = (uintptr_t)data,
		.count = count,
		.length = length,
		.timeout_ns = timeout_ns,
	};
	const int result = omega_call(session, OMEGA_IOC_DELIVER, &deliver);

	if (outcome)
		*outcome = deliver;
	return result;
}

int omega_deliver(struct omega *session, const struct omega_request *requests, uint32_t count,
		  const void *data, uint32_t length, uint32_t flags)
{
	return omega_deliver_timed(session, requests, count, data, length, flags, OMEGA_FOREVER,
				   NULL);
}
