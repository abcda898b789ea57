/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A claim from start to end, with any sleep in between. */
#ifndef OMEGA_WAIT_H
#define OMEGA_WAIT_H

#include "core/client.h"

int omega_wait(struct omega_client *client, const struct omega_claim *claim, u64 *timeout_ns);

/* Returns 0 once it is answered, -EINTR or -ENOMEM. Any wait is taken off @timeout_ns. */
static __always_inline int omega_claim(struct omega_client *client, const struct omega_claim *claim,
				       u64 *timeout_ns)
{
	int err = 0;

	if (!omega_fabric_claim(client->fabric, claim, *timeout_ns))
		err = omega_wait(client, claim, timeout_ns);
	if (!err)
		omega_host_answered(client, claim->requests, claim->answers, claim->count);
	return err;
}

static inline void omega_spend_timeout(u64 *timeout_ns, u64 spent_ns)
{
	if (*timeout_ns != OMEGA_FOREVER)
		*timeout_ns -= min(*timeout_ns, spent_ns);
}

#endif /* OMEGA_WAIT_H */
