/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Broken links and switches. */
#ifndef OMEGA_FAULTS_H
#define OMEGA_FAULTS_H

#include <linux/kernel.h>

#include "omega_fabric.h"

/* Of &omega_fault_set.bits. */
static inline size_t omega_fault_bytes(const struct omega_geometry *geo)
{
	return DIV_ROUND_UP(2 * geo->links, 64) * sizeof(u64);
}

u32 omega_faults_change(struct omega_fabric *fabric, struct omega_fault_set *set, u32 flags,
			const struct omega_fault *faults, u32 count);
u32 omega_faults_list(struct omega_fabric *fabric, struct omega_fault *faults, u32 room);

#endif /* OMEGA_FAULTS_H */
