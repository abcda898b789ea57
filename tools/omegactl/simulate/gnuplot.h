/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A pipe to gnuplot. */
#ifndef OMEGACTL_SIMULATE_GNUPLOT_H
#define OMEGACTL_SIMULATE_GNUPLOT_H

#include <stdio.h>
#include <sys/types.h>

/* The picture goes to @output, a file in memory, so a failure spoils nothing. */
struct gnuplot {
	FILE *script;
	int output;
	pid_t pid;
};

/* Dies if gnuplot is not installed. */
void gnuplot_start(struct gnuplot *gnuplot);

/* Chooses the format by the end of @file, and the size in pixels. A PNG is scaled to a slide. */
void gnuplot_terminal(struct gnuplot *gnuplot, const char *file, int width, int height);

/* Writes @before, @text as a string that gnuplot cannot take for anything else, and @after. */
void gnuplot_string(struct gnuplot *gnuplot, const char *before, const char *text,
		    const char *after);

/* Waits for the picture, and saves it. */
void gnuplot_save(struct gnuplot *gnuplot, const char *file);

#endif
