/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A fabric's faults and the pairs that they cut off, as info and fault show them. */
#ifndef OMEGACTL_DAMAGE_H
#define OMEGACTL_DAMAGE_H

#include "fabric/target.h"

void add_pairs_option(bool *pairs);

/* JSON lists them at once. Returns them with blanks between, for free(), or NULL if none. */
char *out_fault_names(const struct target *target);

/* Names the faults and counts the pairs cut off; if @pairs, ends with a table of those. */
void out_damage(const struct target *target, bool pairs);

#endif
