/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Runs the points of a sweep on several threads, and hands them back in order. */
#ifndef OMEGACTL_SIMULATE_POOL_H
#define OMEGACTL_SIMULATE_POOL_H

#include "run.h"

/*
 * Runs @count @points of @grid, each of which has passed run_check(), on @jobs threads.
 * It calls @finished on the caller's thread for item @index of @points, in order.
 *
 * Shows progress if standard error is a terminal. On SIGINT or SIGTERM it hands
 * back every point that has finished, and then lets the signal end the process.
 */
void pool_run(const struct grid *grid, const uint32_t *points, uint32_t count, uint32_t jobs,
	      void (*finished)(uint32_t index, const struct run *run));

#endif
