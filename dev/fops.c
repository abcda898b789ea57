// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/module.h>

#include "core/cmd.h"
#include "dev/fops.h"
#include "dev/message/listener.h"
#include "dev/message/sender.h"
#include "dev/net/net.h"
#include "dev/users.h"

static int omega_file_open(struct inode *inode, struct file *filp)
{
	struct omega_file *file = omega_file_new(filp);

	if (!file)
		return -ENOMEM;
	omega_listener_open(&file->listener);
	omega_sender_open(&file->sender);
	filp->private_data = file;
	return stream_open(inode, filp);
}

static int omega_file_release(struct inode *inode, struct file *filp)
{
	struct omega_file *file = filp->private_data;

	/* Circuits go first: whoever sees the stream break may want their links. */
	omega_cmd_close(&file->client);
	if (file->client.fabric) {
		omega_sender_close(file);
		omega_listener_close(file);
		omega_net_close(file);
		omega_file_detach(file);
	}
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
	int err;

	omega_file_note_caller(file);
	err = omega_cmd_call(&file->client, command, user);
	return err == -EINTR && may_restart(command, user) ? -ERESTARTNOHAND : err;
}

static ssize_t omega_file_read(struct file *filp, char __user *data, size_t count, loff_t *offset)
{
	struct omega_receive receive = {
		.data = (uintptr_t)data,
		.capacity = min_t(size_t, count, OMEGA_MAX_MESSAGE),
	};
	int err;

	omega_file_note_caller(filp->private_data);
	err = omega_listener_receive(filp->private_data, &receive);
	return err ?: (ssize_t)receive.length;
}

/* Only the file's own queues are polled, so idle files cost others nothing. */
static __poll_t omega_file_poll(struct file *filp, poll_table *table)
{
	struct omega_file *file = filp->private_data;
	__poll_t events = 0;

	poll_wait(filp, &file->listener.readers, table);
	poll_wait(filp, &file->writers, table);
	/* Pairs with the barrier in wq_has_sleeper(). */
	smp_mb();

	if (READ_ONCE(file->listener.readable))
		events |= EPOLLIN | EPOLLRDNORM;
	if (!READ_ONCE(file->refused) || atomic_read(&file->answered) || omega_sender_poll(file))
		events |= EPOLLOUT | EPOLLWRNORM;
	/* Whoever cuts a circuit wakes the pollers afterwards. */
	if (data_race(file->client.owner.cut))
		events |= EPOLLPRI;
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
	.show_fdinfo = omega_show_fdinfo,
};
