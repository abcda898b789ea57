/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Whether a timed run has settled, and how long one must be to do so. */
#ifndef OMEGACTL_SIMULATE_SETTLE_H
#define OMEGACTL_SIMULATE_SETTLE_H

#include "run.h"

/* Whether the measured cycles of a timed run show a steady state. */
bool settle_is_steady(const struct run *run);

/* The most cycles that a try may measure. */
uint64_t settle_longest(const struct run *run);

/* The cycles to measure in the first try, once run->sim.bytes_needed is known. */
uint64_t settle_first(const struct run *run);

/*
 * Judges the try that has just run, after tries that took @work steps with it.
 * Sets run->settled, and returns the cycles to measure in the next, or 0 if
 * this one is the last.
 */
uint64_t settle_next(struct run *run, uint64_t work);

#endif
