/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef OMEGA_COMPAT_SLAB_H
#define OMEGA_COMPAT_SLAB_H

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#include <linux/types.h>

#define GFP_KERNEL_ACCOUNT	0
#define __GFP_RETRY_MAYFAIL	0
#define __GFP_NOWARN		0
#define __GFP_ZERO		1

#define HUGE_PAGE_BYTES		((uintptr_t)2 << 20)

#define kvfree			free

/*
 * A big network is walked in no order, so a big block asks for huge pages, to spare
 * the TLB. One of zeros does not, since most of it may never be touched.
 */
static inline void *kvmalloc(size_t bytes, gfp_t gfp)
{
	void *memory = gfp & __GFP_ZERO ? calloc(1, bytes) : malloc(bytes);
	const size_t lead = -(uintptr_t)memory % HUGE_PAGE_BYTES;

	if (memory && !(gfp & __GFP_ZERO) && bytes >= lead + HUGE_PAGE_BYTES)
		madvise(memory + lead, (bytes - lead) & -HUGE_PAGE_BYTES, MADV_HUGEPAGE);
	return memory;
}

#endif
