// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Deliveries: a circuit for the time of one message, as on the BBN Butterfly. */
#include "core/connect.h"
#include "core/wait.h"
#include "dev/message/sender.h"
#include "dev/message/turn.h"

/**
 * struct delivery - a call in progress
 * @file: the caller
 * @call: its argument
 * @claim: for the circuit
 * @message: NULL until the first circuit has shown its destinations
 */
struct delivery {
	struct omega_file *file;
	struct omega_deliver *call;
	struct omega_claim claim;
	struct omega_message *message;
};

static bool worth_trying(const struct delivery *delivery, u32 fault_changes)
{
	if (delivery->call->delay == OMEGA_DELAY_ROOM)
		return !READ_ONCE(delivery->message->turn->refusals);
	return READ_ONCE(omega_file_instance(delivery->file)->fault_changes) != fault_changes;
}

/* Sleeps, with no circuit, until it is worth another try. Returns -EAGAIN then. */
static int sit_out(struct delivery *delivery, enum omega_delay delay, u32 fault_changes)
{
	struct omega_deliver *call = delivery->call;
	const u64 start = ktime_get_ns();
	int err;

	call->delay = delay;
	if (!call->timeout_ns)
		return -ETIMEDOUT;
	err = wait_event_interruptible_hrtimeout(delivery->file->writers,
						 worth_trying(delivery, fault_changes),
						 min_t(u64, call->timeout_ns, KTIME_MAX));
	omega_spend_timeout(&call->timeout_ns, ktime_get_ns() - start);
	return err == -ERESTARTSYS || omega_yield() ? -ERESTARTSYS : -EAGAIN;
}

static int send_over(struct delivery *delivery, u64 handle)
{
	struct omega_file *file = delivery->file;
	const ktime_t granted = ktime_get();

	if (!delivery->message) {
		const struct omega_send send = {
			.flags = delivery->call->flags,
			.handle = handle,
			.data = delivery->call->data,
			.length = delivery->call->length,
		};
		struct omega_message *message = omega_message_new(file, &file->courier, &send);

		if (IS_ERR(message))
			return PTR_ERR(message);
		delivery->message = message;
	}
	delivery->message->handle = handle;
	delivery->message->ready = granted;
	return omega_sender_send(delivery->message, OMEGA_IF_ROOM);
}

/* Returns -EAGAIN if there should be another try. */
static int try_once(struct delivery *delivery)
{
	struct omega_file *file = delivery->file;
	const u32 fault_changes = READ_ONCE(omega_file_instance(file)->fault_changes);
	const struct omega_answer *answer = delivery->claim.answers;
	struct omega_deliver *call = delivery->call;
	u64 refusals;
	int err;

	err = omega_claim(&file->client, &delivery->claim, &call->timeout_ns);
	if (err)
		return err == -EINTR ? -ERESTARTSYS : err;
	call->answer = *answer;
	call->answer.handle = 0;

	if (answer->status == OMEGA_UNREACHABLE)
		return call->flags & OMEGA_DELIVER_OUTLAST ?
		       sit_out(delivery, OMEGA_DELAY_FAULT, fault_changes) : -EHOSTUNREACH;
	/* With time left, only the file's own circuits end a wait. */
	if (answer->status == OMEGA_BLOCKED) {
		call->delay = OMEGA_DELAY_CIRCUIT;
		return call->timeout_ns ? -EDEADLK : -ETIMEDOUT;
	}

	err = send_over(delivery, answer->handle);
	omega_fabric_release(file->client.fabric, &file->courier, answer->handle, &refusals);
	omega_host_released(&file->client, &answer->handle, 1, OMEGA_RELEASE_DONTWAIT);
	if (err == -EAGAIN)
		return sit_out(delivery, OMEGA_DELAY_ROOM, fault_changes);
	return err == -ENOLINK ? -EAGAIN : err;
}

static int deliver(struct omega_file *file, struct omega_deliver *call,
		   struct omega_request *requests, struct omega_answer *answers)
{
	struct delivery delivery = {
		.file = file,
		.call = call,
		.claim = { &file->courier, &file->client.owner, requests, answers, call->count },
	};
	int err;

	if (copy_from_user(requests, u64_to_user_ptr(call->requests),
			   call->count * sizeof(*requests)))
		return -EFAULT;
	if (omega_request_fanout(requests, call->count) != call->count)
		return -EINVAL;
	err = omega_check_batch(&file->client.fabric->geo, requests, call->count, true);
	if (err < 0)
		return err;

	do
		err = try_once(&delivery);
	while (err == -EAGAIN);

	if (delivery.message)
		omega_sender_finish(delivery.message, err);
	if (err != -ETIMEDOUT)
		call->delay = 0;
	return err;
}

int omega_host_deliver(struct omega_client *client, union omega_arg *arg)
{
	struct omega_file *file = omega_file_of(client);
	struct omega_budget *budget = &file->account->messages;
	struct omega_deliver *call = &arg->deliver;
	struct omega_answer *answers;
	size_t bytes;
	int err;

	if (call->pad || !call->count)
		return -EINVAL;
	if (call->count > OMEGA_MAX_SET || call->length > OMEGA_MAX_MESSAGE)
		return -E2BIG;

	bytes = call->count * (sizeof(*answers) + sizeof(struct omega_request));
	answers = omega_budget_alloc_raw(budget, bytes);
	if (IS_ERR(answers))
		return PTR_ERR(answers);
	err = deliver(file, call, (void *)&answers[call->count], answers);
	omega_budget_free(budget, answers, bytes);
	return err;
}
