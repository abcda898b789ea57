/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* An instance: a fabric, and all that the module keeps with it. */
#ifndef OMEGA_INSTANCE_H
#define OMEGA_INSTANCE_H

#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/refcount.h>
#include <linux/sysfs.h>

#include "dev/account.h"
#include "dev/message/post.h"
#include "omega_fabric.h"

/**
 * struct omega_instance - the default fabric, a named one or a private one
 * @refs: one for each file that uses it; the module has one for the default
 * @node: among those that have names
 * @name: empty if it is private
 * @is_default: it is the one that the module was loaded with
 * @maker: the user who made it
 * @account: who pays for it; NULL for the default
 * @budget: pays for what it needs after it is made
 * @link_mbps: the rate of its links, or 0; read and written without a lock
 * @device: its directory in sysfs, if it has a name
 * @groups: the files in that
 * @lock: guards @files, @fault_changes and @post, with all listeners, senders
 *	and turns. One lock for all is what lets a multicast be queued everywhere or
 *	nowhere; no byte is copied under it. The gate and stage locks nest inside it.
 * @files: those that use it
 * @fault_changes: how often its faults have been set
 * @post: its messages
 * @net: its live network, or NULL
 * @obstructed_ns: when it first had a circuit or a fault, or 0
 * @fabric: last, since its arrays follow
 */
struct omega_instance {
	refcount_t refs;
	struct list_head node;
	char name[OMEGA_NAME_BYTES];
	bool is_default;
	kuid_t maker;
	struct omega_account *account;
	struct omega_budget budget;
	unsigned int link_mbps;
	struct device *device;
	const struct attribute_group *groups[2 + OMEGA_MAX_STAGES + 1];

	struct mutex lock;	/* see above */
	struct list_head files;
	u32 fault_changes;
	struct omega_post post;
	struct omega_net *net;
	atomic64_t obstructed_ns;

	struct omega_fabric fabric;
};

/* There while the module is loaded. */
extern struct omega_instance *omega_default;

struct omega_instance *omega_instance_new(const struct omega_geometry *geo,
					  struct omega_account *account);
int omega_instance_publish(struct omega_instance *instance, const char *name, u32 link_mbps,
			   dev_t devt);
struct omega_instance *omega_instance_find(const char *name);
void omega_instance_put(struct omega_instance *instance);

/* Whether the caller is in charge of it. */
static inline bool omega_instance_obeys(const struct omega_instance *instance)
{
	return (!instance->is_default && uid_eq(current_euid(), instance->maker)) ||
	       capable(CAP_SYS_ADMIN);
}

static inline struct omega_instance *omega_instance_of(struct omega_fabric *fabric)
{
	return container_of(fabric, struct omega_instance, fabric);
}

#endif /* OMEGA_INSTANCE_H */
