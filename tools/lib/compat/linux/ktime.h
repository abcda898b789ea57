/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef OMEGA_COMPAT_KTIME_H
#define OMEGA_COMPAT_KTIME_H

#include <time.h>

#include <linux/types.h>

#define NSEC_PER_SEC	1000000000

static inline u64 ktime_get_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (u64)now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

#endif
