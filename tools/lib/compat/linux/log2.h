/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef OMEGA_COMPAT_LOG2_H
#define OMEGA_COMPAT_LOG2_H

#include <linux/bitops.h>

#define ilog2(n)		(fls64(n) - 1)

static inline bool is_power_of_2(unsigned long n)
{
	return n && !(n & (n - 1));
}

#endif
