/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef OMEGA_COMPAT_MATH_H
#define OMEGA_COMPAT_MATH_H

#include <linux/types.h>

static inline u32 int_sqrt64(u64 x)
{
	u32 root = 0;

	for (u32 bit = 1U << 31; bit; bit >>= 1)
		if ((u64)(root | bit) * (root | bit) <= x)
			root |= bit;
	return root;
}

#endif
