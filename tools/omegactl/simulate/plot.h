/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The curves of a sweep, or of runs over time. */
#ifndef OMEGACTL_SIMULATE_PLOT_H
#define OMEGACTL_SIMULATE_PLOT_H

#include "run.h"

/* As typed, or NULL. */
struct plot_options {
	const char *file;
	const char *x;
	const char *y;
};

void add_plot_options(struct plot_options *options);

struct plot;

/*
 * Returns NULL if no plot was asked for. It dies now, rather than after the
 * sweep, of all that can be foreseen. Any @run of @grid will do.
 */
struct plot *plot_new(const struct plot_options *options, const struct grid *grid,
		      const struct run *run);

void plot_add(struct plot *plot, uint32_t point, const struct run *run);

/* Writes the file, and frees @plot. */
void plot_finish(struct plot *plot);

#endif
