// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Claims that wait in the queue while their file goes on with other things. */
#include <linux/ktime.h>

#include "core/connect.h"
#include "core/queue.h"
#include "dev/file.h"

/**
 * struct omega_polled - a claim, with its answers and requests following in one block
 * @file: whose it is
 * @waiter: its place in the queue
 * @insist: ends its politeness, as a sleeper would for itself
 * @answers: one for each entry
 */
struct omega_polled {
	struct omega_file *file;
	struct omega_waiter *waiter;
	struct delayed_work insist;
	struct omega_answer answers[];
};

static size_t polled_bytes(u32 count)
{
	return sizeof(struct omega_polled) +
	       count * (sizeof(struct omega_answer) + sizeof(struct omega_request));
}

static void announce(void *sleeper)
{
	struct omega_file *file = sleeper;

	atomic_inc(&file->answered);
	omega_wake(&file->writers);
}

static void insist(struct work_struct *work)
{
	struct omega_polled *polled = container_of(work, struct omega_polled, insist.work);

	omega_queue_insist(polled->file->client.fabric, polled->waiter);
}

static void free_polled(struct omega_polled *polled, u32 count)
{
	struct omega_client *client = &polled->file->client;

	if (!IS_ERR(polled->waiter))
		omega_waiter_free(client->fabric, polled->waiter, &client->budget);
	omega_budget_free(&client->budget, polled, polled_bytes(count));
}

static struct omega_polled *start(struct omega_file *file, const struct omega_claim *claim)
	__must_hold(&file->polled_lock)
{
	struct omega_client *client = &file->client;
	struct omega_claim copy = *claim;
	struct omega_polled *polled;
	int err;

	polled = omega_budget_alloc_raw(&client->budget, polled_bytes(claim->count));
	if (IS_ERR(polled))
		return polled;
	copy.answers = polled->answers;
	copy.requests = memcpy(&polled->answers[claim->count], claim->requests,
			       claim->count * sizeof(*claim->requests));
	polled->file = file;
	polled->waiter = omega_waiter_new(client->fabric, &copy, &client->budget);
	err = PTR_ERR_OR_ZERO(polled->waiter) ?:
	      xa_insert(&file->polled, claim->requests->src, polled, GFP_KERNEL_ACCOUNT);
	if (err) {
		free_polled(polled, claim->count);
		return ERR_PTR(err);
	}

	WRITE_ONCE(client->polled, client->polled + 1);
	polled->waiter->wake = announce;
	polled->waiter->sleeper = file;
	omega_queue_join(client->fabric, polled->waiter, ktime_get_ns());
	INIT_DELAYED_WORK(&polled->insist, insist);
	schedule_delayed_work(&polled->insist, nsecs_to_jiffies(OMEGA_POLITE_NS));
	return polled;
}

static bool asks_the_same(const struct omega_polled *polled, const struct omega_claim *claim)
{
	const struct omega_claim *own = &polled->waiter->claim;

	return claim && claim->count == own->count &&
	       !memcmp(claim->requests, own->requests, own->count * sizeof(*own->requests));
}

/* Returns whether @heir, if there is one, now has its answers. Otherwise nobody will. */
static bool end(struct omega_file *file, struct omega_polled *polled,
		const struct omega_claim *heir) __must_hold(&file->polled_lock)
{
	const struct omega_claim *claim = &polled->waiter->claim;
	struct omega_client *client = &file->client;
	bool handed = false;

	cancel_delayed_work_sync(&polled->insist);
	omega_queue_leave(client->fabric, polled->waiter, false, ktime_get_ns());
	xa_erase(&file->polled, claim->requests->src);
	WRITE_ONCE(client->polled, client->polled - 1);
	WRITE_ONCE(file->refused, false);

	if (omega_waiter_answered(polled->waiter)) {
		atomic_dec(&file->answered);
		omega_host_answered(client, claim->requests, claim->answers, claim->count);
		handed = asks_the_same(polled, heir);
		if (handed)
			memcpy(heir->answers, claim->answers,
			       claim->count * sizeof(*claim->answers));
		else
			omega_take_back(client, claim->answers, claim->count);
	}
	free_polled(polled, claim->count);
	return handed;
}

static int poll_for(struct omega_file *file, const struct omega_claim *claim)
	__must_hold(&file->polled_lock)
{
	struct omega_polled *polled = xa_load(&file->polled, claim->requests->src);

	if (polled && !asks_the_same(polled, claim)) {
		end(file, polled, NULL);
		polled = NULL;
	}
	if (!polled) {
		if (omega_fabric_claim(file->client.fabric, claim, true)) {
			omega_host_answered(&file->client, claim->requests, claim->answers,
					    claim->count);
			return 0;
		}
		polled = start(file, claim);
		if (IS_ERR(polled))
			return PTR_ERR(polled);
	}

	if (!omega_waiter_answered(polled->waiter)) {
		WRITE_ONCE(file->refused, true);
		return -EAGAIN;
	}
	end(file, polled, claim);
	return 0;
}

int omega_host_poll(struct omega_client *client, const struct omega_claim *claim)
{
	struct omega_file *file = omega_file_of(client);
	int err;

	mutex_lock(&file->polled_lock);
	err = poll_for(file, claim);
	mutex_unlock(&file->polled_lock);
	return err;
}

bool omega_host_collect(struct omega_client *client, const struct omega_claim *claim)
{
	struct omega_file *file = omega_file_of(client);
	struct omega_polled *polled;
	bool answered;

	mutex_lock(&file->polled_lock);
	polled = xa_load(&file->polled, claim->requests->src);
	answered = polled && end(file, polled, claim);
	mutex_unlock(&file->polled_lock);
	return answered;
}

void omega_host_stop_polling(struct omega_client *client)
{
	struct omega_file *file = omega_file_of(client);
	struct omega_polled *polled;
	unsigned long src;

	mutex_lock(&file->polled_lock);
	xa_for_each(&file->polled, src, polled) {
		end(file, polled, NULL);
		cond_resched();
	}
	mutex_unlock(&file->polled_lock);
}
