/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Clocks and threads. */
#ifndef OMEGACTL_SYSTEM_H
#define OMEGACTL_SYSTEM_H

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <time.h>

#define NS_PER_SECOND 1000000000ULL

static inline uint64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static inline struct timespec timespec_of(uint64_t ns)
{
	return (struct timespec) { ns / NS_PER_SECOND, ns % NS_PER_SECOND };
}

/* Starts a thread that takes no signals. If it cannot, it returns false with errno set. */
static inline bool start_deaf_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
	sigset_t all, before;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	errno = pthread_create(thread, NULL, run, argument);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return !errno;
}

#endif
