// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/ktime.h>

#include "core/queue.h"
#include "core/wait.h"

/* Sleeps until @waiter is answered, or the clock shows @deadline. Returns 0 or -EINTR. */
static int sleep_until(const struct omega_waiter *waiter, u64 deadline)
{
	int err = 0;

	while (!err && !omega_waiter_answered(waiter) && ktime_get_ns() < deadline)
		err = omega_host_sleep(&waiter->answered, deadline);
	return err;
}

int omega_wait(struct omega_client *client, const struct omega_claim *claim, u64 *timeout_ns)
{
	struct omega_fabric *fabric = client->fabric;
	struct omega_waiter *waiter = omega_waiter_new(fabric, claim, &client->budget);
	const u64 start = ktime_get_ns();
	const u64 deadline = start + min(*timeout_ns, U64_MAX - start);
	u64 polite_until, end;
	int err;

	if (IS_ERR(waiter))
		return PTR_ERR(waiter);
	waiter->wake = omega_host_wake;
	waiter->sleeper = omega_host_sleeper();
	omega_queue_join(fabric, waiter, start);

	polite_until = waiter->ticket + OMEGA_POLITE_NS;
	err = sleep_until(waiter, min(deadline, polite_until));
	if (!err && !omega_waiter_answered(waiter) && polite_until < deadline) {
		omega_queue_insist(fabric, waiter);
		err = sleep_until(waiter, deadline);
	}

	end = ktime_get_ns();
	omega_queue_leave(fabric, waiter, !err, end);
	omega_spend_timeout(timeout_ns, end - start);
	if (waiter->answered)
		err = 0;
	omega_waiter_free(fabric, waiter, &client->budget);
	return err;
}
