/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef OMEGA_SIM_ARRAYS_H
#define OMEGA_SIM_ARRAYS_H

#include "sim/state.h"

/* Both copy @count items, ours of @size bytes, from item @first of the caller's @array on. */
int omega_sim_read(struct sim *sim, void *items, u32 size, const struct omega_sim_array *array,
		   u32 first, u32 count);
int omega_sim_write(struct sim *sim, const void *items, u32 size,
		    const struct omega_sim_array *array, u32 first, u32 count);

#endif /* OMEGA_SIM_ARRAYS_H */
