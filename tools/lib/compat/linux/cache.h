/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef OMEGA_COMPAT_CACHE_H
#define OMEGA_COMPAT_CACHE_H

#define ____cacheline_aligned_in_smp

#endif
