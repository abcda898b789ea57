// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The lives and names of instances. */
#include <linux/cred.h>
#include <linux/ctype.h>
#include <linux/mutex.h>

#include "dev/instance.h"
#include "dev/message/flight.h"
#include "dev/net/net.h"
#include "dev/sysfs.h"

struct omega_instance *omega_default;

/* An instance has its place here and in sysfs, or neither. */
static LIST_HEAD(named);
static DEFINE_MUTEX(names_lock);

static size_t instance_bytes(const struct omega_geometry *geo)
{
	return offsetof(struct omega_instance, fabric) + omega_fabric_size(geo);
}

static size_t ports_bytes(const struct omega_instance *instance)
{
	return instance->fabric.geo.network.ports * sizeof(*instance->post.ports);
}

static struct omega_budget *budget_of(struct omega_account *account)
{
	return account ? &account->jobs : &omega_module_budget;
}

/* It is private until it is published. With no @account it is the default one. */
struct omega_instance *omega_instance_new(const struct omega_geometry *geo,
					  struct omega_account *account)
{
	struct omega_instance *instance;

	instance = omega_budget_alloc(budget_of(account), instance_bytes(geo));
	if (IS_ERR(instance))
		return instance;
	refcount_set(&instance->refs, 1);
	instance->is_default = !account;
	instance->maker = account ? current_euid() : GLOBAL_ROOT_UID;
	instance->account = account;
	if (account)
		kref_get(&account->refs);
	instance->budget.limit = OMEGA_FILE_BYTES;
	instance->budget.parent = budget_of(account);
	mutex_init(&instance->lock);
	INIT_LIST_HEAD(&instance->files);
	omega_flights_init(&instance->post);
	omega_fabric_init(&instance->fabric, geo, &instance->budget);
	return instance;
}

static bool is_name(const char *name)
{
	const size_t length = strnlen(name, OMEGA_NAME_BYTES);

	for (size_t i = 0; i < length; i++)
		if (!(isascii(name[i]) && isalnum(name[i])) && !(i && strchr("._-", name[i])))
			return false;
	return length && length < OMEGA_NAME_BYTES;
}

static struct omega_instance *look_up(const char *name) __must_hold(&names_lock)
{
	struct omega_instance *instance;

	list_for_each_entry(instance, &named, node)
		if (!strcmp(instance->name, name))
			return instance;
	return NULL;
}

/* Numbers are not used again, so a stale name finds no other job's fabric. */
static void choose_name(char *name) __must_hold(&names_lock)
{
	static u64 last;

	do
		snprintf(name, OMEGA_NAME_BYTES, "job%llu", ++last);
	while (look_up(name));
}

static int add_name(struct omega_instance *instance, const char *name, dev_t devt)
	__must_hold(&names_lock)
{
	int err;

	if (look_up(name))
		return -EEXIST;
	strscpy(instance->name, name, sizeof(instance->name));
	if (!*name)
		choose_name(instance->name);

	err = omega_sysfs_add(instance, devt);
	if (!err)
		list_add_tail(&instance->node, &named);
	return err;
}

/* Lets others find it, by @name or if that is empty by a new one. @devt is 0 or /dev/omega. */
int omega_instance_publish(struct omega_instance *instance, const char *name, u32 link_mbps,
			   dev_t devt)
{
	int err;

	if (*name && !is_name(name))
		return -EINVAL;
	instance->post.ports = omega_budget_alloc(&instance->budget, ports_bytes(instance));
	if (IS_ERR(instance->post.ports))
		return PTR_ERR(instance->post.ports);
	instance->link_mbps = link_mbps;
	instance->fabric.shared = true;

	mutex_lock(&names_lock);
	err = add_name(instance, name, devt);
	mutex_unlock(&names_lock);
	return err;
}

/* Returns a reference, or an error. */
struct omega_instance *omega_instance_find(const char *name)
{
	struct omega_instance *instance;

	if (!is_name(name))
		return ERR_PTR(-EINVAL);
	mutex_lock(&names_lock);
	instance = look_up(name);
	if (instance)
		refcount_inc(&instance->refs);
	mutex_unlock(&names_lock);
	return instance ?: ERR_PTR(-ENXIO);
}

static void destroy(struct omega_instance *instance)
{
	struct omega_account *account = instance->account;

	omega_flights_end(instance);
	omega_net_destroy(instance);
	omega_fabric_destroy(&instance->fabric);
	omega_budget_free(&instance->budget, instance->post.ports, ports_bytes(instance));
	omega_budget_free(budget_of(account), instance, instance_bytes(&instance->fabric.geo));
	omega_account_put(account);
}

/* May sleep. */
void omega_instance_put(struct omega_instance *instance)
{
	if (!refcount_dec_and_mutex_lock(&instance->refs, &names_lock))
		return;
	if (instance->device) {
		list_del(&instance->node);
		omega_sysfs_remove(instance);
	}
	mutex_unlock(&names_lock);
	destroy(instance);
}
