/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Curves in panels that share an x axis, drawn by gnuplot. */
#ifndef OMEGACTL_SIMULATE_CHART_H
#define OMEGACTL_SIMULATE_CHART_H

#include <stdint.h>

#include "gnuplot.h"

#define MAX_PANELS	4
#define MAX_CURVES	48
#define THEORIES	2
/* A sample's values: one for each panel, and then one for each theory. */
#define MAX_SERIES	(MAX_PANELS + THEORIES)

/* Characters that fit in a line of the caption. */
#define CAPTION_WIDTH	120

/* A value that is NAN is not drawn. */
struct sample {
	double x;
	uint64_t mark;
	double y[MAX_SERIES];
	double ci95[MAX_SERIES];
};

/* One with no @label is not drawn. An empty label is left out of the legend. */
struct curve {
	char *label;
	struct sample *samples;
	uint32_t count;
};

struct tick {
	double x;
	char *label;
};

enum x_axis {
	X_LINEAR,
	X_LOGARITHMIC,
	X_CATEGORIES,		/* x counts from 0, and samples are not joined */
	X_TIME,			/* linear, with too many samples to mark each */
};

/**
 * struct chart - starts as zeros
 * @caption: on top
 * @marked: each sample has its mark written beside it
 * @x_axis: its kind
 * @x_title: under it
 * @ticks: on it, in order; with none, gnuplot picks round numbers
 * @tick_count: how many those are
 * @titles: of each series: its y axis, or the name of its theory
 * @bases: where each series' y axis starts, if it is linear
 * @panels: how many are drawn
 * @shown: the series in each
 * @theorised: the series over whose curves the theories go
 * @curves: each has its own colour, dashes and marker
 * @hues: curves cycle through this many colours, and then change their dashes
 * @band: from and to: a stretch of the x axis that is shaded, if it is not empty
 * @band_label: says what that is
 */
struct chart {
	char *caption;
	bool marked;
	enum x_axis x_axis;
	char *x_title;
	struct tick *ticks;
	uint32_t tick_count;
	char *titles[MAX_SERIES];
	double bases[MAX_PANELS];
	unsigned int panels;
	unsigned int shown[MAX_PANELS];
	unsigned int theorised;
	struct curve curves[MAX_CURVES];
	unsigned int hues;
	double band[2];
	const char *band_label;
};

/* Whether any curve has a value in @series. */
bool chart_has(const struct chart *chart, unsigned int series);

/* Writes the script that draws @chart in the format of @file. */
void chart_write(const struct chart *chart, struct gnuplot *gnuplot, const char *file);

#endif
