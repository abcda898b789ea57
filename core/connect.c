// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The commands on circuits: single ones, sets and batches. */
#include <linux/nospec.h>
#include <linux/pagemap.h>

#include "core/connect.h"
#include "core/wait.h"

/* A batch yields between steps only, so it gets somewhere however many signals come. */
static int yield_after(u32 done)
{
	return done ? omega_yield() : 0;
}

/* Asks for one request, or else a set. */
static __always_inline int ask(struct omega_client *client, const struct omega_request *requests,
			       u32 count, struct omega_answer *answers, u64 *timeout_ns, bool poll)
{
	const struct omega_claim claim = {
		.owner = &client->owner,
		.requests = requests,
		.answers = answers,
		.count = count,
	};

	if (unlikely(poll)) {
		if (*timeout_ns)
			return -EINVAL;
		return client->fabric->shared ? omega_host_poll(client, &claim) : -EOPNOTSUPP;
	}
	if (unlikely(READ_ONCE(client->polled)) && omega_host_collect(client, &claim))
		return 0;
	return omega_claim(client, &claim, timeout_ns);
}

static int release(struct omega_client *client, u64 handle, u32 flags, u64 *refusals)
{
	int err = omega_fabric_release(client->fabric, &client->owner, handle, refusals);

	if (!err)
		omega_host_released(client, &handle, 1, flags);
	return err;
}

/* Releases a chunk of @handles from index @done on, and moves @done. */
static int release_step(struct omega_client *client, const u64 *handles, u32 count, u32 flags,
			u32 *done)
{
	u32 step;
	int err;

	err = omega_fabric_release_chunk(client->fabric, &client->owner, handles + *done,
					 count - *done, &step);
	omega_host_released(client, handles + *done, step, flags);
	*done += step;
	return err;
}

/* A close comes this way, so it needs no memory and ignores signals. */
void omega_give_back_all(struct omega_client *client, u32 flags)
{
	u64 handles[OMEGA_HANDLES];

	if (READ_ONCE(client->polled))
		omega_host_stop_polling(client);
	if (!omega_host_minds_releases(client) && omega_fabric_wipe(client->fabric, &client->owner))
		return;
	for (u32 cursor = 0; cursor != OMEGA_NONE; omega_yield()) {
		const u32 count = omega_fabric_handles(client->fabric, &client->owner, &cursor,
						       handles);

		/* Another thread may have released one since it was listed. */
		for (u32 done = 0; done < count;)
			if (release_step(client, handles, count, flags, &done))
				done++;
	}
}

/* Releases the circuits of answers that could not be given to the caller. */
void omega_take_back(struct omega_client *client, const struct omega_answer *answers, u32 count)
{
	u64 refusals;

	for (u32 i = 0; i < count; i++) {
		if (answers[i].handle)
			release(client, answers[i].handle, OMEGA_RELEASE_DONTWAIT, &refusals);
		omega_yield();
	}
}

int omega_cmd_connect(struct omega_client *client, union omega_arg *arg)
{
	struct omega_connect *connect = &arg->connect;
	struct omega_request request = connect->request;

	if (request.flags & (OMEGA_REQUEST_BRANCH | OMEGA_REQUEST_NEW_PASS))
		return -EINVAL;
	return omega_geometry_resolve(&client->fabric->geo, &request) ?:
	       ask(client, &request, 1, &connect->answer, &connect->timeout_ns,
		   connect->flags & OMEGA_CONNECT_POLL);
}

int omega_cmd_release(struct omega_client *client, union omega_arg *arg)
{
	return release(client, arg->release.handle, arg->release.flags, &arg->release.refusals);
}

/* Whether each is a request on its own between two ports, with nothing to resolve. */
static bool all_plain(const struct omega_geometry *geo, const struct omega_request *requests,
		      u32 count)
{
	u32 ports = 0, path = 0, flags = 0;

	for (u32 i = 0; i < count; i++) {
		ports |= requests[i].src | requests[i].dst;
		path |= requests[i].path;
		flags |= requests[i].flags;
	}
	if (ports >= geo->network.ports || path || flags & ~OMEGA_REQUEST_NEW_PASS)
		return false;
	barrier_nospec();
	return true;
}

/*
 * Resolves a batch. What is decided in one step, a multicast or the whole of a
 * set, must be of bounded size. Returns the most entries in a step, or an error.
 */
int omega_check_batch(const struct omega_geometry *geo, struct omega_request *requests, u32 count,
		      bool set)
{
	u32 entries = 0, paths = 0, widest = 1;
	const struct omega_request *head = NULL;

	if (!set && all_plain(geo, requests, count))
		return widest;
	for (struct omega_request *each = requests; each < requests + count; each++) {
		const int err = omega_geometry_resolve(geo, each);

		if (err)
			return err;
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
		err = ask(client, requests, count, answers, &batch->timeout_ns,
			  batch->flags & OMEGA_BATCH_POLL);
		if (err)
			return err;
	} else {
		if (requests->flags & OMEGA_REQUEST_NEW_PASS)
			omega_give_back_all(client, 0);
		count = omega_fabric_claim_chunk(client->fabric, &client->owner, requests, count,
						 answers);
		omega_host_answered(client, requests, answers, count);
	}

	err = omega_array_out(batch->answers + (u64)batch->done * sizeof(*answers), answers,
			      count * sizeof(*answers));
	if (err)
		omega_take_back(client, answers, count);
	else
		batch->done += count;
	return err;
}

static int answer_batch(struct omega_client *client, struct omega_connect_batch *batch,
			struct omega_request *requests)
{
	const int widest = omega_check_batch(&client->fabric->geo, requests, batch->count,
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

int omega_cmd_connect_batch(struct omega_client *client, union omega_arg *arg)
{
	struct omega_connect_batch *batch = &arg->connect_batch;
	struct omega_request *requests;
	int err;

	batch->done = 0;
	if ((batch->timeout_ns || batch->flags) && !(batch->flags & OMEGA_BATCH_ALL_OR_NONE))
		return -EINVAL;
	if (batch->count > OMEGA_MAX_BATCH)
		return -E2BIG;
	if (!batch->count)
		return 0;

	requests = omega_array_in(client, batch->requests, batch->count * sizeof(*requests));
	if (IS_ERR(requests))
		return PTR_ERR(requests);
	err = answer_batch(client, batch, requests);
	omega_budget_free(&client->budget, requests, batch->count * sizeof(*requests));
	return err;
}

int omega_cmd_release_batch(struct omega_client *client, union omega_arg *arg)
{
	struct omega_release_batch *batch = &arg->release_batch;
	u64 *handles;
	int err = 0;

	batch->done = 0;
	if (batch->flags & OMEGA_RELEASE_ALL) {
		if (batch->count || batch->handles)
			return -EINVAL;
		omega_give_back_all(client, batch->flags);
		return 0;
	}
	if (batch->count > OMEGA_MAX_BATCH)
		return -E2BIG;

	handles = omega_array_in(client, batch->handles, batch->count * sizeof(*handles));
	if (IS_ERR(handles))
		return PTR_ERR(handles);
	while (!err && batch->done < batch->count)
		err = yield_after(batch->done) ?:
		      release_step(client, handles, batch->count, batch->flags, &batch->done);
	omega_budget_free(&client->budget, handles, batch->count * sizeof(*handles));
	return err;
}

