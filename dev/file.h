/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* An open /dev/omega. */
#ifndef OMEGA_FILE_H
#define OMEGA_FILE_H

#include <linux/fs.h>
#include <linux/poll.h>
#include <linux/sched/signal.h>
#include <linux/xarray.h>

#include "core/client.h"
#include "dev/instance.h"

/**
 * struct omega_file - an open /dev/omega
 * @client: its fabric, circuits and faults
 * @pid: the process that last called on it
 * @pid_lock: guards @pid, and nests inside every other lock
 * @refs: one until it is closed, and one for each message that it sent
 * @filp: the file, until it is closed
 * @account: who pays for it
 * @node: in &omega_instance.files
 * @courier: holds the circuits of its deliveries
 * @heir: holds those that it has released while messages are on their way
 * @refused: its latest send or polled claim failed with EAGAIN
 * @writers: wait here for all but messages and draining
 * @polled: its &struct omega_polled, by source
 * @polled_lock: guards @polled and &omega_client.polled
 * @answered: how many of @polled are
 * @listener: its receiving side
 * @sender: its sending side
 * @interfaces: the network interfaces that it made
 */
struct omega_file {
	struct omega_client client;
	struct pid *pid;
	spinlock_t pid_lock;	/* see above */
	struct kref refs;
	const struct file *filp;
	struct omega_account *account;
	struct list_head node;
	struct omega_owner courier;
	struct omega_owner heir;
	bool refused;
	wait_queue_head_t writers;
	struct xarray polled;
	struct mutex polled_lock;	/* see above */
	atomic_t answered;
	struct omega_listener listener;
	struct omega_sender sender;
	struct list_head interfaces;
};

struct omega_file *omega_file_new(const struct file *filp);
void omega_file_put(struct omega_file *file);
void omega_file_detach(struct omega_file *file);
void omega_file_set_pid(struct omega_file *file);
pid_t omega_file_pid(struct omega_file *file, struct pid_namespace *ns);

static inline struct omega_file *omega_file_of(struct omega_client *client)
{
	return container_of(client, struct omega_file, client);
}

/* Of a file that has one. */
static inline struct omega_instance *omega_file_instance(const struct omega_file *file)
{
	return omega_instance_of(file->client.fabric);
}

/* NULL if it has no fabric yet, or a private one. */
static inline struct omega_instance *omega_file_shared(const struct omega_file *file)
{
	struct omega_fabric *fabric = omega_client_fabric(&file->client);

	return fabric && fabric->shared ? omega_instance_of(fabric) : NULL;
}

static inline void omega_file_note_caller(struct omega_file *file)
{
	if (unlikely(READ_ONCE(file->pid) != task_tgid(current)))
		omega_file_set_pid(file);
}

static inline bool omega_file_may_wait(const struct omega_file *file, bool dontwait)
{
	return !dontwait && !(READ_ONCE(file->filp->f_flags) & O_NONBLOCK);
}

/* Wakes all sleepers, but no poll() that waits only for input. Most calls find nobody. */
static inline void omega_wake(wait_queue_head_t *queue)
{
	/* The barrier in this pairs with the one that a sleeper has before its test. */
	if (wq_has_sleeper(queue))
		wake_up_interruptible_poll(queue, EPOLLOUT | EPOLLWRNORM | EPOLLPRI);
}

#endif /* OMEGA_FILE_H */
