/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef OMEGA_COMPAT_SPINLOCK_H
#define OMEGA_COMPAT_SPINLOCK_H

#include <pthread.h>

/* A thread can be preempted while it holds a lock, so its rivals must sleep. */
#define spinlock_t			pthread_mutex_t
#define spin_lock_init(lock)		pthread_mutex_init(lock, NULL)
#define spin_lock			pthread_mutex_lock
#define spin_unlock			pthread_mutex_unlock

struct lock_class_key {
	char unused;
};

#define lockdep_set_class(lock, key)	((void)(key))
#define lockdep_assert(condition)	((void)0)

#endif
