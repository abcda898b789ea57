/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* All that differs between the kernels that the module builds on. */
#ifndef OMEGA_COMPAT_H
#define OMEGA_COMPAT_H

#include <linux/hrtimer.h>
#include <linux/version.h>

/* Before the name of a device in the callbacks of a class. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 2, 0)
#define OMEGA_CLASS_CONST
#else
#define OMEGA_CLASS_CONST const
#endif

static inline void omega_hrtimer_setup(struct hrtimer *timer,
				       enum hrtimer_restart (*function)(struct hrtimer *timer))
{
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 13, 0)
	hrtimer_init(timer, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
	timer->function = function;
#else
	hrtimer_setup(timer, function, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
#endif
}

#endif /* OMEGA_COMPAT_H */
