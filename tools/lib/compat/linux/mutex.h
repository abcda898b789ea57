/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef OMEGA_COMPAT_MUTEX_H
#define OMEGA_COMPAT_MUTEX_H

#include <pthread.h>

struct mutex {
	pthread_mutex_t lock;
};

#define mutex_init(mutex)	pthread_mutex_init(&(mutex)->lock, NULL)
#define mutex_lock(mutex)	pthread_mutex_lock(&(mutex)->lock)
#define mutex_unlock(mutex)	pthread_mutex_unlock(&(mutex)->lock)
#define might_lock(mutex)	((void)0)

#endif
