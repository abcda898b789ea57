// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The life of a file, its choice of fabric, and the process behind it. */
#include <linux/capability.h>
#include <linux/slab.h>

#include "core/cmd.h"
#include "dev/file.h"

struct omega_file *omega_file_new(const struct file *filp)
{
	struct omega_file *file = kzalloc(sizeof(*file), GFP_KERNEL_ACCOUNT);

	if (!file)
		return NULL;
	file->account = omega_account_get();
	if (!file->account) {
		kfree(file);
		return NULL;
	}

	omega_cmd_open(&file->client, &file->account->jobs);
	file->client.owner = (struct omega_owner) { .heir = &file->heir, .file = file };
	file->courier = file->client.owner;
	file->heir.file = file;
	file->pid = get_pid(task_tgid(current));
	spin_lock_init(&file->pid_lock);
	kref_init(&file->refs);
	file->filp = filp;
	INIT_LIST_HEAD(&file->node);
	init_waitqueue_head(&file->writers);
	xa_init_flags(&file->polled, XA_FLAGS_ACCOUNT);
	mutex_init(&file->polled_lock);
	INIT_LIST_HEAD(&file->interfaces);
	return file;
}

static void free_file(struct kref *refs)
{
	struct omega_file *file = container_of(refs, struct omega_file, refs);

	omega_account_put(file->account);
	put_pid(file->pid);
	kfree(file);
}

/* May sleep. */
void omega_file_put(struct omega_file *file)
{
	kref_put(&file->refs, free_file);
}

/* Takes over the caller's reference to @instance, which may be an error. */
static int attach(struct omega_file *file, struct omega_instance *instance)
{
	int err;

	if (IS_ERR(instance))
		return PTR_ERR(instance);

	mutex_lock(&instance->lock);
	err = omega_client_attach(&file->client, &instance->fabric);
	if (!err)
		list_add_tail(&file->node, &instance->files);
	mutex_unlock(&instance->lock);
	if (err)
		omega_instance_put(instance);
	return err;
}

void omega_file_detach(struct omega_file *file)
{
	struct omega_instance *instance = omega_file_instance(file);

	mutex_lock(&instance->lock);
	list_del(&file->node);
	mutex_unlock(&instance->lock);
	omega_instance_put(instance);
}

int omega_host_use_default(struct omega_client *client)
{
	refcount_inc(&omega_default->refs);
	return attach(omega_file_of(client), omega_default);
}

int omega_host_make_private(struct omega_client *client, const struct omega_geometry *geo)
{
	struct omega_file *file = omega_file_of(client);

	return attach(file, omega_instance_new(geo, file->account));
}

int omega_host_create(struct omega_client *client, union omega_arg *arg)
{
	struct omega_file *file = omega_file_of(client);
	struct omega_create *create = &arg->create;
	struct omega_instance *instance;
	struct omega_geometry geo;
	int err;

	err = create->pad ? -EINVAL : omega_geometry_init(&geo, &create->network);
	if (err)
		return err;
	if (create->link_mbps > OMEGA_MAX_LINK_MBPS)
		return -E2BIG;
	if (omega_client_fabric(client))
		return -EBUSY;

	instance = omega_instance_new(&geo, file->account);
	if (IS_ERR(instance))
		return PTR_ERR(instance);
	err = omega_instance_publish(instance, create->name, create->link_mbps, 0);
	if (err) {
		omega_instance_put(instance);
		return err;
	}
	memcpy(create->name, instance->name, sizeof(create->name));
	return attach(file, instance);
}

int omega_host_join(struct omega_client *client, union omega_arg *arg)
{
	struct omega_instance *instance = omega_instance_find(arg->join.name);

	if (!IS_ERR(instance) && !instance->is_default && !omega_instance_obeys(instance)) {
		omega_instance_put(instance);
		return -EPERM;
	}
	return attach(omega_file_of(client), instance);
}

/* Any other fabric was the file's to make or to join. */
bool omega_host_may_break(const struct omega_client *client)
{
	return !omega_instance_of(client->fabric)->is_default || capable(CAP_SYS_ADMIN);
}

void omega_file_set_pid(struct omega_file *file)
{
	struct pid *old;

	spin_lock(&file->pid_lock);
	old = file->pid;
	WRITE_ONCE(file->pid, get_pid(task_tgid(current)));
	spin_unlock(&file->pid_lock);
	put_pid(old);
}

/* 0 if @ns does not see that process. */
pid_t omega_file_pid(struct omega_file *file, struct pid_namespace *ns)
{
	pid_t pid;

	spin_lock(&file->pid_lock);
	pid = pid_nr_ns(file->pid, ns);
	spin_unlock(&file->pid_lock);
	return pid;
}
