// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Curves in panels that share an x axis, drawn by gnuplot. */
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "chart.h"
#include "cli.h"

/* Sizes in pixels of an SVG. The whole has the shape of a slide, unless it needs more height. */
#define WIDTH		1120
#define HEIGHT		630
#define PANEL_HEIGHT	340
#define X_AXIS_SPACE	80
#define Y_AXIS_SPACE	100
#define MARGIN		30
#define LETTER_WIDTH	9
#define LINE_HEIGHT	22
#define SAMPLE_WIDTH	64

/* Letters that fit along the x axis of a lone panel. */
#define AXIS_LETTERS	100

/* Okabe and Ito's, which colour-blind readers can tell apart; their yellow is too pale. */
static const char *const colours[] = {
	"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#666666",
};

/* gnuplot's circle, square, triangles and diamond: filled, then hollow. */
static const int markers[] = { 7, 5, 9, 11, 13, 6, 4, 8, 10, 12 };

/* With no values, @min is above @max. */
struct range {
	double min;
	double max;
};

#define NO_VALUES ((struct range){ INFINITY, -INFINITY })

/* A line of the legend, and how gnuplot is to draw what it names. */
struct entry {
	const char *label;
	const char *colour;
	char style[96];
};

static bool is_drawn(const struct sample *sample, unsigned int series)
{
	return isfinite(sample->x) && isfinite(sample->y[series]);
}

static uint32_t count_drawn(const struct curve *curve, unsigned int series)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < curve->count; i++)
		count += is_drawn(&curve->samples[i], series);
	return count;
}

bool chart_has(const struct chart *chart, unsigned int series)
{
	for (unsigned int i = 0; i < MAX_CURVES; i++)
		if (count_drawn(&chart->curves[i], series))
			return true;
	return false;
}

/* Of the x values if @series is MAX_SERIES. */
static struct range find_range(const struct chart *chart, unsigned int series)
{
	struct range range = NO_VALUES;

	for (unsigned int number = 0; number < MAX_CURVES; number++) {
		const struct curve *curve = &chart->curves[number];

		for (uint32_t i = 0; i < curve->count; i++) {
			const struct sample *sample = &curve->samples[i];
			const bool is_x = series == MAX_SERIES;
			const double value = is_x ? sample->x : sample->y[series];

			range.min = fmin(range.min, value);
			range.max = fmax(range.max, value + (is_x ? 0 : sample->ci95[series]));
		}
	}
	return range;
}

/* Such values are best seen on a logarithmic axis. */
static bool is_wide(struct range range)
{
	return range.min > 0 && range.max > 30 * range.min;
}

static struct entry curve_entry(const struct chart *chart, unsigned int number)
{
	const unsigned int hues = MIN(chart->hues ?: 1, ARRAY_SIZE(colours));
	struct entry entry = { chart->curves[number].label, .colour = colours[number % hues] };
	int length;

	length = sprintf(entry.style, "%s lw 2 dt %u lc '%s'",
			 chart->x_axis == X_TIME ? "lines" :
			 chart->x_axis == X_CATEGORIES ? "points" : "linespoints",
			 number / hues % 5 + 1, entry.colour);
	if (chart->x_axis != X_TIME)
		sprintf(entry.style + length, " pt %d",
			markers[number % hues % 5 + number / hues % 2 * 5]);
	return entry;
}

/* Thin and black, so that it shows on top of a curve that agrees with it. */
static struct entry theory_entry(const struct chart *chart, unsigned int theory)
{
	struct entry entry = { .label = chart->titles[MAX_PANELS + theory] };

	if (chart->x_axis == X_CATEGORIES)
		sprintf(entry.style, "points lc 'black' pt %u ps 2", theory + 1);
	else
		sprintf(entry.style, "lines lc 'black' lw 1.2 dt %u", theory ? 1 : 2);
	return entry;
}

/* Leaves out as many labels as it takes for the rest not to touch. */
static void write_ticks(const struct chart *chart, struct gnuplot *gnuplot)
{
	const unsigned int room = AXIS_LETTERS / (chart->panels > 1 ? 2 : 1);
	const bool named = chart->x_axis == X_CATEGORIES;
	size_t widest = 0, crowding;

	for (uint32_t i = 0; i < chart->tick_count; i++)
		widest = MAX(widest, strlen(chart->ticks[i].label) + 1);
	crowding = howmany(widest * chart->tick_count, room);

	fputs("set xtics (", gnuplot->script);
	for (uint32_t i = 0; i < chart->tick_count; i++) {
		gnuplot_string(gnuplot, i ? ", " : "",
			       named || i % crowding == 0 ? chart->ticks[i].label : "", "");
		fprintf(gnuplot->script, " %.9g", chart->ticks[i].x);
	}
	fprintf(gnuplot->script, ")%s\n", named && crowding > 1 ? " rotate by 25 right" : "");
}

static void write_x_axis(const struct chart *chart, struct gnuplot *gnuplot)
{
	const struct range range = find_range(chart, MAX_SERIES);
	FILE *script = gnuplot->script;

	gnuplot_string(gnuplot, "set xlabel ", chart->x_title, "\n");
	if (chart->x_axis == X_CATEGORIES)
		fprintf(script, "set xrange [-0.5:%u - 0.5]\n", chart->tick_count);
	else if (chart->x_axis == X_LOGARITHMIC || (chart->marked && is_wide(range)))
		fprintf(script, "set xrange [%g:%g]\nset logscale x\n", range.min / 1.2,
			range.max * 1.2);
	else
		fprintf(script, "set xrange [0:%g]\n", range.max > 0 ? 1.04 * range.max : 1);
	if (chart->tick_count)
		write_ticks(chart, gnuplot);

	if (chart->band[0] < chart->band[1]) {
		fprintf(script, "set object 1 rectangle from %.0f, graph 0 to %.0f, graph 1 %s\n",
			chart->band[0], chart->band[1], "behind fc '#fbeee0' fs solid noborder");
		gnuplot_string(gnuplot, "set label 2 ", chart->band_label, "");
		fprintf(script, " at %.0f, graph 1 center offset 0, 0.6 textcolor '#8a4a10'\n",
			(chart->band[0] + chart->band[1]) / 2);
	}
}

static void write_y_axis(const struct chart *chart, struct gnuplot *gnuplot, unsigned int series)
{
	const struct range range = find_range(chart, series);
	FILE *script = gnuplot->script;

	gnuplot_string(gnuplot, "set ylabel ", chart->titles[series], "\n");
	fputs("unset logscale y\n", script);
	if (range.min > range.max) {
		note("no point has a value for the panel '%s'", chart->titles[series]);
		fputs("set yrange [0:1]\n", script);
	} else if (chart->x_axis != X_TIME && is_wide(range)) {
		fprintf(script, "set yrange [%g:%g]\nset logscale y\n", range.min / 1.5,
			range.max * 1.5);
	} else {
		const double base = chart->bases[series];

		fprintf(script, "set yrange [%g:%g]\n", base,
			base + (range.max > base ? 1.08 * (range.max - base) : 1));
	}
}

static void write_sample(const struct chart *chart, FILE *script, const struct sample *sample,
			 unsigned int series)
{
	fprintf(script, "%.9g %.9g %.9g", sample->x, sample->y[series], sample->ci95[series]);
	if (chart->marked)
		fprintf(script, " %" PRIu64, sample->mark);
	putc('\n', script);
}

/* Samples that share a pixel look just like the least and the greatest of them. */
static void write_extremes(const struct chart *chart, FILE *script, const struct sample *first,
			   uint32_t count, unsigned int series)
{
	const struct sample *low = NULL, *high = NULL;

	for (const struct sample *s = first; s < first + count; s++) {
		if (!is_drawn(s, series))
			continue;
		low = !low || s->y[series] < low->y[series] ? s : low;
		high = !high || s->y[series] > high->y[series] ? s : high;
	}
	if (low)
		write_sample(chart, script, MIN(low, high), series);
	else if (chart->x_axis == X_TIME)
		putc('\n', script);
	if (low != high)
		write_sample(chart, script, MAX(low, high), series);
}

/* Writes a block of data that is named for the panel or theory, and for the curve. */
static void write_data(const struct chart *chart, FILE *script, unsigned int place,
		       unsigned int number)
{
	const unsigned int series = place < MAX_PANELS ? chart->shown[place] : place;
	const struct curve *curve = &chart->curves[number];
	const uint32_t step = chart->x_axis == X_TIME ? howmany(curve->count, WIDTH) : 1;

	if (!count_drawn(curve, series))
		return;
	fprintf(script, "$data%u_%u << END\n", place, number);
	for (uint32_t i = 0; i < curve->count; i += step)
		write_extremes(chart, script, &curve->samples[i], MIN(step, curve->count - i),
			       series);
	/* A point far outside the axes, since gnuplot warns of a curve with none inside. */
	fputs("\n1e30 1e30 0\nEND\n", script);
}

static void write_panel(const struct chart *chart, struct gnuplot *gnuplot, unsigned int panel)
{
	const unsigned int series = chart->shown[panel];
	const unsigned int theories = series == chart->theorised ? THEORIES : 0;
	FILE *script = gnuplot->script;

	write_y_axis(chart, gnuplot, series);
	fputs("plot '+' using (1e30):(1e30) with dots", script);
	for (unsigned int i = 0; i < MAX_CURVES; i++) {
		const struct entry entry = curve_entry(chart, i);

		if (!count_drawn(&chart->curves[i], series))
			continue;
		if (chart->x_axis != X_TIME)
			fprintf(script, ", $data%u_%u using 1:2:3 with yerrorbars lc '%s' pt 0",
				panel, i, entry.colour);
		fprintf(script, ", $data%u_%u with %s", panel, i, entry.style);
		if (chart->marked)
			fprintf(script, ", $data%u_%u using 1:2:4 with labels %s tc '%s'", panel, i,
				"left offset 0.5, -0.6 font ',11'", entry.colour);
	}
	for (unsigned int theory = 0; theory < theories; theory++)
		for (unsigned int i = 0; i < MAX_CURVES; i++)
			if (count_drawn(&chart->curves[i], MAX_PANELS + theory))
				fprintf(script, ", $data%u_%u with %s", MAX_PANELS + theory, i,
					theory_entry(chart, theory).style);
	putc('\n', script);
}

/* The legend lists only what is drawn. Returns how many entries it has. */
static unsigned int list_entries(const struct chart *chart, struct entry *entries)
{
	unsigned int count = 0;

	for (unsigned int i = 0; i < MAX_CURVES; i++) {
		const struct curve *curve = &chart->curves[i];
		uint32_t drawn = 0;

		if (!curve->label || !*curve->label)
			continue;
		for (unsigned int panel = 0; panel < chart->panels; panel++)
			drawn += count_drawn(curve, chart->shown[panel]);
		if (drawn)
			entries[count++] = curve_entry(chart, i);
		else
			note("nothing is drawn for '%s', which has no such result", curve->label);
	}
	for (unsigned int theory = 0; theory < THEORIES; theory++)
		if (chart_has(chart, MAX_PANELS + theory))
			entries[count++] = theory_entry(chart, theory);
	return count;
}

/* Each entry is a plot of its own with nothing in it, so that it stands just where it is put. */
static void write_entry(struct gnuplot *gnuplot, const struct entry *entry, double x, double y)
{
	fprintf(gnuplot->script, "set key at screen %g, %g left top Left reverse samplen 3\n", x,
		y);
	fprintf(gnuplot->script, "plot [0:1] [0:1] keyentry with %s", entry->style);
	gnuplot_string(gnuplot, " title ", entry->label, ", 2 notitle\n");
}

static void write_margins(FILE *script, double left, double right, double bottom, double top)
{
	fprintf(script, "set lmargin at screen %g\nset rmargin at screen %g\n", left, right);
	fprintf(script, "set bmargin at screen %g\nset tmargin at screen %g\n", bottom, top);
}

/* The caption is on top, the panels two abreast, and the legend beneath them. */
void chart_write(const struct chart *chart, struct gnuplot *gnuplot, const char *file)
{
	const unsigned int across = chart->panels > 1 ? 2 : 1, down = (chart->panels + 1) / 2;
	struct entry entries[MAX_CURVES + THEORIES];
	const unsigned int count = list_entries(chart, entries);
	unsigned int top = 2 * MARGIN, entry_width = 1, abreast, legend;
	double height, panel_width, panel_height;
	FILE *script = gnuplot->script;

	for (const char *c = chart->caption; (c = strchr(c, '\n')); c++)
		top += LINE_HEIGHT;
	for (unsigned int i = 0; i < count; i++)
		entry_width = MAX(entry_width,
				  SAMPLE_WIDTH + LETTER_WIDTH * strlen(entries[i].label));
	abreast = MAX((WIDTH - Y_AXIS_SPACE) / entry_width, 1);
	/* Curves of one colour go under one another. */
	while (count > abreast && count > chart->hues + THEORIES && chart->hues % abreast)
		abreast--;
	legend = howmany(count, abreast) * LINE_HEIGHT + MARGIN / 2;
	height = MAX(HEIGHT, top + down * PANEL_HEIGHT + legend);
	panel_width = (WIDTH - MARGIN) / across;
	panel_height = (height - top - legend) / down;

	gnuplot_terminal(gnuplot, file, WIDTH, height);
	for (unsigned int place = 0; place < MAX_SERIES; place++)
		for (unsigned int i = 0; i < MAX_CURVES; i++)
			if (place < chart->panels || place >= MAX_PANELS)
				write_data(chart, script, place, i);

	fputs("set multiplot\nunset border\nunset tics\n", script);
	for (unsigned int i = 0; i < count; i++)
		write_entry(gnuplot, &entries[i],
			    (double)(Y_AXIS_SPACE - 10 + i % abreast * entry_width) / WIDTH,
			    (legend - i / abreast * LINE_HEIGHT) / height);

	fputs("unset key\nset border 3\nset grid lc '#dddddd' lt 1\nset errorbars 0.6 dt 1\n"
	      "set xtics nomirror out scale 0.7, 0.4\n"
	      "set ytics nomirror out scale 0.7, 0.4\n", script);
	gnuplot_string(gnuplot, "set label 1 ", chart->caption, "");
	fprintf(script, " at screen %g, %g textcolor '#444444'\n", (double)Y_AXIS_SPACE / WIDTH,
		1 - LINE_HEIGHT / height);
	write_x_axis(chart, gnuplot);
	for (unsigned int panel = 0; panel < chart->panels; panel++) {
		const double left = panel % 2 * panel_width;
		const double upper = height - top - panel / 2 * panel_height;

		write_margins(script, (left + Y_AXIS_SPACE) / WIDTH, (left + panel_width) / WIDTH,
			      (upper - panel_height + X_AXIS_SPACE) / height, upper / height);
		write_panel(chart, gnuplot, panel);
		fputs("unset label 1\n", script);
	}
	fputs("unset multiplot\n", script);
}
