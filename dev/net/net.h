/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Hosts: what the rest of the module calls. All of it is for process context. */
#ifndef OMEGA_NET_H
#define OMEGA_NET_H

#include "dev/instance.h"

struct omega_file;

/**
 * struct omega_net_counters - what sysfs shows
 * @packets: IP packets delivered
 * @dropped_packets: IP packets lost
 * @max_lag_ns: the furthest that the fabric has been behind the clock
 */
struct omega_net_counters {
	u64 packets;
	u64 dropped_packets;
	u64 max_lag_ns;
};

int omega_net_register(void);
void omega_net_unregister(void);

/* Removes the interfaces of @file, which is closing, and still has its instance. */
void omega_net_close(struct omega_file *file);
/* After the last file of @instance has closed. */
void omega_net_destroy(struct omega_instance *instance);

/* NULL if the instance has never had a host. */
static inline struct omega_net *omega_net_of(struct omega_instance *instance)
{
	/* Pairs with the cmpxchg() that sets it. */
	return smp_load_acquire(&instance->net);
}

void omega_net_look_again(struct omega_net *net);

/* After a release, or a change of faults or of the rate. It does not sleep. */
static inline void omega_net_changed(struct omega_instance *instance)
{
	struct omega_net *net = omega_net_of(instance);

	if (net)
		omega_net_look_again(net);
}

static inline u64 omega_obstructed_ns(const struct omega_instance *instance)
{
	return atomic64_read(&instance->obstructed_ns);
}

/* After a claim, or a change of faults. Only the first matters. */
static inline void omega_net_obstructed(struct omega_instance *instance)
{
	if (unlikely(!omega_obstructed_ns(instance))) {
		atomic64_cmpxchg(&instance->obstructed_ns, 0, ktime_get_ns());
		omega_net_changed(instance);
	}
}

struct omega_net_counters omega_net_counters(struct omega_instance *instance);

#endif /* OMEGA_NET_H */
