/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What a network is made of, and how many permutations it passes. */
#ifndef OMEGACTL_COUNTS_H
#define OMEGACTL_COUNTS_H

#include "fabric/target.h"

void out_counts(const struct target *target);

#endif
