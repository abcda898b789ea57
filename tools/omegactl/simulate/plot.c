// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The curves of a sweep. One swept option runs along each curve, and each
 * combination of the others has a curve of its own.
 */
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "gnuplot.h"
#include "picture/picture.h"
#include "plot.h"

#define MAX_PANELS	4
#define MAX_CURVES	48

/* Sizes in pixels. */
#define PANEL_WIDTH	520
#define PANEL_HEIGHT	360
#define X_AXIS_SPACE	80
#define Y_AXIS_SPACE	100
#define LETTER_WIDTH	8
#define LINE_HEIGHT	20

/* Okabe and Ito's, which colour-blind readers can tell apart; their yellow is too pale. */
static const char *const colours[] = {
	"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000",
};

/* gnuplot's circle, square, triangles and diamond: filled, then hollow. */
static const int markers[] = { 7, 5, 9, 11, 13, 6, 4, 8, 10, 12 };

struct sample {
	uint32_t along;		/* which value of the option that runs along the curve */
	double x;
	double y[MAX_PANELS];
	double ci95[MAX_PANELS];
};

struct curve {
	char *label;
	struct sample *samples;
	uint32_t count;
};

/* What an axis shows. With no values, @min is above @max. */
struct scale {
	char *title;
	double min;
	double max;
};

/**
 * struct plot - a plot in the making
 * @file: where it goes
 * @grid: the sweep
 * @along: the option that runs along each curve
 * @x: the column on the x axis
 * @y: the column of each panel
 * @spare: the last of @y is drawn only in place of the first, if that has no values
 * @categories: x is not a number at every point, so the values go side by side
 * @names: for @categories, of each value of @along
 * @x_scale: the x axis
 * @y_scales: the y axes
 * @curves: one for each combination of the other swept options; some stay empty
 * @hues: curves cycle through this many colours, and then change their dashes
 * @caption: the options that all points share
 * @gnuplot: draws it
 */
struct plot {
	const char *file;
	const struct grid *grid;
	enum option_id along;
	unsigned int x;
	struct columns y;
	bool spare;
	bool categories;
	char **names;
	struct scale x_scale;
	struct scale y_scales[MAX_PANELS];
	struct curve curves[MAX_CURVES];
	unsigned int hues;
	char *caption;
	struct gnuplot gnuplot;
};

static enum option_id choose_along(const struct grid *grid)
{
	enum option_id along = grid->swept[0];

	if (grid->axes[OPT_LOAD].count > 1)
		return OPT_LOAD;
	for (unsigned int i = 1; i < grid->swept_count; i++)
		if (grid->swept[i] != OPT_SEED)
			along = grid->swept[i];
	return along;
}

struct plot *plot_new(const struct plot_options *options, const struct grid *grid,
		      const struct measures *measures)
{
	struct plot *plot = xcalloc(1, sizeof(*plot));

	if (!grid->swept_count)
		die("--plot needs an option with several values, such as --load 0.1:0.9:0.1");
	plot->file = options->file;
	plot->grid = grid;
	plot->along = choose_along(grid);
	plot->x = options->x ? column_find("--plot-x", options->x, measures) : plot->along;
	if (plot->x < OPTIONS) {
		if (grid->axes[plot->x].count < 2)
			die("--plot-x: %s is not swept; give it a list or a range", options->x);
		plot->along = plot->x;
	}
	plot->names = xcalloc(grid->axes[plot->along].count, sizeof(*plot->names));

	columns_parse(&plot->y, "--plot-y",
		      options->y ?: "latency_mean,accepted,network_latency_mean", measures);
	plot->spare = !options->y;
	if (plot->y.count > MAX_PANELS)
		die("--plot-y: a plot has at most %d panels; name fewer columns", MAX_PANELS);
	for (unsigned int i = 0; i < plot->y.count; i++)
		if (plot->y.items[i] < OPTIONS)
			die("--plot-y: %s is an option; name a result, such as accepted",
			    sim_options[plot->y.items[i]].key);
	if (grid->points / grid->axes[plot->along].count > MAX_CURVES)
		die("--plot would draw %u curves, and at most %d fit; sweep fewer values",
		    grid->points / grid->axes[plot->along].count, MAX_CURVES);

	picture_check_file(plot->file);
	gnuplot_start(&plot->gnuplot);
	return plot;
}

/* Returns the field as a number, or NAN, and stretches the axis to hold it. */
static double scale_add(struct scale *scale, const struct field *field)
{
	double value = NAN;

	if (!scale->title)
		*scale = (struct scale) {
			.title = field->unit ? xasprintf("%s (%s)", field->label, field->unit) :
					       xasprintf("%s", field->label),
			.min = INFINITY,
			.max = -INFINITY,
		};
	if (field->absent)
		return NAN;
	if (field->type == FIELD_UINT)
		value = field->uint;
	else if (field->type == FIELD_REAL)
		value = field->real;
	else if (field->type == FIELD_BOOL)
		value = field->truth;
	scale->min = fmin(scale->min, value);
	scale->max = fmax(scale->max, value);
	return value;
}

static struct curve *find_curve(struct plot *plot, uint32_t point, const struct settings *settings)
{
	const struct grid *grid = plot->grid;
	unsigned int number = 0;
	uint64_t others = 0;

	for (unsigned int i = 0; i < grid->swept_count; i++) {
		const enum option_id id = grid->swept[i];

		if (id == plot->along)
			continue;
		plot->hues = grid->axes[id].count;
		number = number * plot->hues + grid_index(grid, point, id);
		others |= OPTION_BIT(id);
	}
	if (!plot->curves[number].label)
		plot->curves[number].label = settings_describe(settings, others, SIZE_MAX);
	return &plot->curves[number];
}

void plot_add(struct plot *plot, uint32_t point, const struct run *run,
	      const struct measures *measures)
{
	const struct measure x = column_get(run, measures, plot->x);
	struct curve *curve = find_curve(plot, point, &run->settings);
	struct sample sample = {
		.along = grid_index(plot->grid, point, plot->along),
		.x = scale_add(&plot->x_scale, &x.field),
	};

	for (unsigned int i = 0; i < plot->y.count; i++) {
		const struct measure y = column_get(run, measures, plot->y.items[i]);

		sample.y[i] = scale_add(&plot->y_scales[i], &y.field);
		sample.ci95[i] = isfinite(y.ci95) ? y.ci95 : 0;
		plot->y_scales[i].max = fmax(plot->y_scales[i].max, sample.y[i] + sample.ci95[i]);
	}

	if (run->settings.of[plot->along].unused) {
		/* The one run stands for every value: a level line. */
		sample.along = OMEGA_NONE;
	} else if (plot->x < OPTIONS) {
		plot->categories |= isnan(sample.x) || x.field.type == FIELD_BOOL;
		if (!plot->names[sample.along])
			plot->names[sample.along] = settings_value(&run->settings, plot->along);
	}
	curve->samples = xgrow(curve->samples, curve->count, sizeof(sample));
	curve->samples[curve->count++] = sample;

	if (!plot->caption) {
		const unsigned int across = MIN(plot->y.count - plot->spare, 2);
		const struct axis *axes = plot->grid->axes;
		uint64_t shared = grid_fixed(plot->grid);

		if (!axes[OPT_PORTS].count && !axes[OPT_MACHINE].count)
			shared |= OPTION_BIT(OPT_PORTS);
		plot->caption = settings_describe(&run->settings, shared,
						  across * PANEL_WIDTH / LETTER_WIDTH);
	}
}

/* Values that span more than a factor of 30 get a logarithmic axis. */
static bool is_wide(const struct scale *scale)
{
	return scale->min > 0 && scale->max > 30 * scale->min;
}

static void write_x_axis(struct plot *plot)
{
	const uint32_t count = plot->grid->axes[plot->along].count;
	const struct scale *scale = &plot->x_scale;
	struct gnuplot *gnuplot = &plot->gnuplot;

	gnuplot_string(gnuplot, "set xlabel ", scale->title, "\n");
	if (plot->categories) {
		fprintf(gnuplot->script, "set xrange [-0.5:%u - 0.5]\nset xtics (", count);
		for (uint32_t i = 0; i < count; i++) {
			gnuplot_string(gnuplot, i ? ", " : "", plot->names[i] ?: "", "");
			fprintf(gnuplot->script, " %u", i);
		}
		fprintf(gnuplot->script, ")%s\n", count > 5 ? " rotate by 30 right" : "");
	} else if (scale->min > scale->max) {
		fputs("set xrange [0:1]\n", gnuplot->script);
	} else if (plot->x < OPTIONS && is_wide(scale) &&
		   sim_options[plot->x].kind <= KIND_POWER) {
		fprintf(gnuplot->script, "set logscale x 2\nset xrange [%g:%g]\nset xtics %d\n",
			scale->min / 1.3, scale->max * 1.3, scale->max > 256 * scale->min ? 4 : 2);
	} else {
		fprintf(gnuplot->script, "set xrange [0:%g]\n", scale->max ? 1.04 * scale->max : 1);
	}
}

static void write_y_axis(struct plot *plot, unsigned int panel)
{
	const struct scale *scale = &plot->y_scales[panel];
	FILE *script = plot->gnuplot.script;

	gnuplot_string(&plot->gnuplot, "set ylabel ", scale->title, "\n");
	fputs("unset logscale y\n", script);
	if (scale->min > scale->max) {
		note("no point has a value for the panel '%s'", scale->title);
		fputs("set yrange [0:1]\n", script);
	} else if (is_wide(scale)) {
		fprintf(script, "set yrange [%g:%g]\nset logscale y\n", scale->min / 1.5,
			scale->max * 1.5);
	} else {
		/* Ratios are measured from 1, and all else from 0. */
		const double base = scale->min >= 1 && scale->max < 2;

		fprintf(script, "set yrange [%g:%g]\n", base,
			base + (scale->max > base ? 1.08 * (scale->max - base) : 1));
	}
}

static int compare_samples(const void *a, const void *b)
{
	const double left = ((const struct sample *)a)->x, right = ((const struct sample *)b)->x;

	return (left > right) - (left < right);
}

/* Writes a block of data that is named for the panel and the curve. */
static void write_curve(struct plot *plot, unsigned int panel, unsigned int number)
{
	struct curve *curve = &plot->curves[number];
	const uint32_t last = plot->grid->axes[plot->along].count - 1;
	FILE *script = plot->gnuplot.script;

	if (plot->x < OPTIONS && !plot->categories)
		qsort(curve->samples, curve->count, sizeof(*curve->samples), compare_samples);
	fprintf(script, "$data%u_%u << END\n", panel, number);
	for (uint32_t i = 0; i < curve->count; i++) {
		const struct sample *sample = &curve->samples[i];
		double xs[2] = { plot->categories ? sample->along : sample->x };
		unsigned int ends = 1;

		if (sample->along == OMEGA_NONE && plot->x < OPTIONS) {
			xs[0] = plot->categories ? 0 : plot->x_scale.min;
			xs[ends++] = plot->categories ? last : plot->x_scale.max;
		}
		for (unsigned int end = 0; end < ends; end++)
			if (isfinite(xs[end]) && isfinite(sample->y[panel]))
				fprintf(script, "%.9g %.9g %.9g\n", xs[end], sample->y[panel],
					sample->ci95[panel]);
	}
	/* A point far outside the axes, since gnuplot warns of a curve with none. */
	fputs("\n1e30 1e30 0\nEND\n", script);
}

static void write_panel(struct plot *plot, unsigned int panel)
{
	const unsigned int hues = MIN(plot->hues ?: 1, ARRAY_SIZE(colours));
	FILE *script = plot->gnuplot.script;
	const char *separator = "plot ";

	write_y_axis(plot, panel);
	for (unsigned int i = 0; i < MAX_CURVES; i++)
		if (plot->curves[i].count)
			write_curve(plot, panel, i);

	for (unsigned int i = 0; i < MAX_CURVES; i++) {
		const char *label = plot->curves[i].label, *colour = colours[i % hues];

		if (!label)
			continue;
		fprintf(script, "%s$data%u_%u with yerrorbars lc '%s' pt 0 notitle, ", separator,
			panel, i, colour);
		fprintf(script, "$data%u_%u with %s lw 2 dt %u lc '%s' pt %d", panel, i,
			plot->categories ? "points" : "linespoints", i / hues % 5 + 1, colour,
			markers[i % hues % 5 + i / hues % 2 * 5]);
		gnuplot_string(&plot->gnuplot, " title ", *label ? label : "none", "");
		separator = ", ";
	}
	putc('\n', script);
}

/* The caption is on top, the panels two abreast, and the legend to their right. */
static void write_script(struct plot *plot)
{
	const unsigned int panels = plot->y.count - plot->spare;
	const int across = panels > 1 ? 2 : 1, down = (panels + 1) / 2;
	const struct scale *first = &plot->y_scales[0];
	int legend = 20, legend_height = 0, top = 50, width, height;
	FILE *script = plot->gnuplot.script;

	for (const char *c = plot->caption; *c; c++)
		if (*c == '\n')
			top += LINE_HEIGHT;
	for (unsigned int i = 0; plot->hues && i < MAX_CURVES; i++) {
		if (!plot->curves[i].count)
			continue;
		legend = MAX(legend, 80 + LETTER_WIDTH * (int)strlen(plot->curves[i].label));
		legend_height += LINE_HEIGHT;
	}
	width = (panels > 1 ? 2 : 1.25) * PANEL_WIDTH + legend;
	height = top + MAX(down * PANEL_HEIGHT, legend_height + LINE_HEIGHT);

	gnuplot_terminal(&plot->gnuplot, plot->file, width, height);
	fputs("set grid lc '#dddddd' lt 1\nset border 3\nset tics nomirror out\nunset key\n"
	      "set errorbars 0.6 dt 1\n", script);
	gnuplot_string(&plot->gnuplot, "set label 1 ", plot->caption, "");
	fprintf(script, " at screen %g, %g textcolor '#444444'\n", (double)Y_AXIS_SPACE / width,
		1 - (double)LINE_HEIGHT / height);
	fprintf(script, "set multiplot layout %d, %d margins %g, %g, %g, %g spacing %g, %g\n", down,
		across, (double)Y_AXIS_SPACE / width, 1 - (double)legend / width,
		(double)X_AXIS_SPACE / height, 1 - (double)top / height,
		(double)Y_AXIS_SPACE / width, (double)X_AXIS_SPACE / height);
	write_x_axis(plot);

	if (plot->hues)
		fprintf(script, "set key at screen %g, %g left top Left reverse\n",
			1 - (legend - 10.0) / width, 1 - (double)top / height);
	for (unsigned int panel = 0; panel < panels; panel++) {
		const bool swap = !panel && plot->spare && first->min > first->max;

		write_panel(plot, swap ? panels : panel);
		fputs("unset key\nunset label 1\n", script);
	}
	fputs("unset multiplot\n", script);
}

void plot_finish(struct plot *plot)
{
	/* If gnuplot fails, live to say so. */
	signal(SIGPIPE, SIG_IGN);
	write_script(plot);
	gnuplot_save(&plot->gnuplot, plot->file);

	for (unsigned int i = 0; i < MAX_CURVES; i++) {
		free(plot->curves[i].label);
		free(plot->curves[i].samples);
	}
	for (unsigned int i = 0; i < MAX_PANELS; i++)
		free(plot->y_scales[i].title);
	for (uint32_t i = 0; i < plot->grid->axes[plot->along].count; i++)
		free(plot->names[i]);
	free(plot->names);
	free(plot->x_scale.title);
	free(plot->caption);
	free(plot);
}
