// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The file operations of /dev/omega. */
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/slab.h>

#include "dev/device.h"
#include "dev/message/message.h"

static int omega_file_open(struct inode *inode, struct file *filp)
{
	struct omega_file *file = kzalloc(sizeof(*file), GFP_KERNEL_ACCOUNT);

	if (!file)
		return -ENOMEM;

	kref_init(&file->refs);
	file->filp = filp;
	omega_cmd_open(&file->client, omega_dev.fabric, &omega_dev.budget);
	init_waitqueue_head(&file->waiters);
	omega_listener_open(&file->listener);
	omega_sender_open(&file->sender);
	filp->private_data = file;
	return stream_open(inode, filp);
}

static void omega_file_free(struct kref *refs)
{
	kfree(container_of(refs, struct omega_file, refs));
}

void omega_file_put(struct omega_file *file)
{
	kref_put(&file->refs, omega_file_free);
}

static int omega_file_release(struct inode *inode, struct file *filp)
{
	struct omega_file *file = filp->private_data;

	/* Circuits go first: whoever sees the stream break may want their links. */
	omega_cmd_close(&file->client);
	omega_sender_close(&file->sender);
	omega_listener_close(&file->listener);
	omega_file_put(file);
	return 0;
}

/*
 * A command that gave up early has left its argument fit to be run again, but
 * for a batch that is part done. So a process that is stopped and continued
 * need not see EINTR.
 */
static bool may_restart(unsigned int command, const struct omega_connect_batch __user *batch)
{
	u32 done;

	switch (_IOC_NR(command)) {
	case _IOC_NR(OMEGA_IOC_CONNECT_BATCH):
		return !get_user(done, &batch->done) && !done;
	case _IOC_NR(OMEGA_IOC_RELEASE_BATCH):
		return false;
	default:
		return true;
	}
}

static long omega_file_ioctl(struct file *filp, unsigned int command, unsigned long address)
{
	struct omega_file *file = filp->private_data;
	void __user *user = (void __user *)address;
	const int err = omega_cmd_call(&file->client, command, user);

	return err == -EINTR && may_restart(command, user) ? -ERESTARTNOHAND : err;
}

static ssize_t omega_file_read(struct file *filp, char __user *data, size_t count, loff_t *offset)
{
	struct omega_receive receive = {
		.data = (uintptr_t)data,
		.capacity = min_t(size_t, count, OMEGA_MAX_MESSAGE),
	};
	const int err = omega_listener_receive(filp->private_data, &receive);

	return err ?: (ssize_t)receive.length;
}

static __poll_t omega_file_poll(struct file *filp, poll_table *table)
{
	struct omega_file *file = filp->private_data;
	__poll_t events = 0;

	poll_wait(filp, &file->listener.readers, table);
	poll_wait(filp, &omega_dev.stalled, table);

	spin_lock(&omega_dev.lock);
	if (omega_listener_readable(&file->listener))
		events |= EPOLLIN | EPOLLRDNORM;
	if (!file->sender.stalled || file->sender.stalled_at != omega_dev.progress)
		events |= EPOLLOUT | EPOLLWRNORM;
	spin_unlock(&omega_dev.lock);
	return events;
}

const struct file_operations omega_file_operations = {
	.owner = THIS_MODULE,
	.open = omega_file_open,
	.release = omega_file_release,
	.read = omega_file_read,
	.poll = omega_file_poll,
	.unlocked_ioctl = omega_file_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};
