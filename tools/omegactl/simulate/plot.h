/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The curves of a sweep, or of runs over time. */
#ifndef OMEGACTL_SIMULATE_PLOT_H
#define OMEGACTL_SIMULATE_PLOT_H

#include "run.h"

/* --plot, --plot-x and --plot-y. A command has one plot. */
void add_plot_options(void);
bool plot_is_wanted(void);

/*
 * Dies now, rather than after the sweep, of all that can be foreseen. Any @run of @grid
 * will do. Like the others, it does nothing if no plot is wanted.
 */
void plot_start(const struct grid *grid, const struct run *run);
void plot_add(uint32_t point, const struct run *run);
/* Writes the file. */
void plot_finish(void);

#endif
