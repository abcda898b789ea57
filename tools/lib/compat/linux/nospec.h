/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef OMEGA_COMPAT_NOSPEC_H
#define OMEGA_COMPAT_NOSPEC_H

#define array_index_nospec(index, size)	(index)
#define barrier_nospec()		((void)0)

#endif
