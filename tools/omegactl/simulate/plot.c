// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The curves of a sweep, or of runs over time. Time or one swept option runs
 * along each curve, and each combination of the others has a curve of its own.
 */
#include <math.h>
#include <signal.h>
#include <stdlib.h>

#include "chart.h"
#include "columns.h"
#include "picture/picture.h"
#include "plot.h"

/* An option with more values than this gets round numbers for its ticks. */
#define MAX_TICKS 17
/* One that is not on the x axis has up to this many values written beside their points. */
#define MAX_MARKS 8

/* In place of an option, as what runs along a curve. */
#define TIME OPTIONS

static const struct {
	const char *column;
	const char *title;
} theories[THEORIES] = {
	{ "theory_patel", "Patel's formula" },
	{ "theory_hot_spot_bound", "hot-spot bound" },
};

/**
 * struct plot - a plot in the making
 * @file: where it goes, or NULL
 * @x_name: --plot-x, or NULL
 * @y_names: --plot-y, or NULL
 * @grid: the sweep
 * @along: the option that runs along each curve, or %TIME
 * @intervals: with %TIME, their table
 * @by_class: a lone run over time has a curve for each class of traffic
 * @x: the column on the x axis
 * @y: the column of each series, or MAX_COLUMNS
 * @latencies: a bit for each series that is a latency which the user did not ask for
 * @spare: the series after the last panel takes the first's place, if that has no values
 * @chart: so far. If @x is an option, a sample's x is the number of its value,
 *	or NAN if the option does not apply; and there is a tick for each value.
 * @gnuplot: draws it
 */
static struct plot {
	const char *file;
	const char *x_name;
	const char *y_names;
	const struct grid *grid;
	enum option_id along;
	const struct run_table *intervals;
	bool by_class;
	unsigned int x;
	unsigned int y[MAX_SERIES];
	unsigned int latencies;
	bool spare;
	struct chart chart;
	struct gnuplot gnuplot;
} plot;

void add_plot_options(void)
{
	ADD_OPTIONS(GROUP_PLOTS, { .help = "Plots:" },
		    { "--plot", "FILE",
		      "Plot a sweep, or with --interval the course of time, as .svg, .png or .pdf",
		      .text = &plot.file },
		    { "--plot-x", "COLUMN",
		      "A sweep's x axis (default: load if it is swept, or else the last option that is)",
		      .text = &plot.x_name },
		    { "--plot-y", "LIST",
		      "A panel for each of these columns (default: latency and accepted load)",
		      .text = &plot.y_names });
}

static enum option_id choose_along(const struct grid *grid)
{
	enum option_id along = grid->swept[0];

	if (grid->axes[OPT_LOAD].count > 1)
		return OPT_LOAD;
	if (grid->axes[OPT_FLOWS_SCALE].count > 1)
		return OPT_FLOWS_SCALE;
	for (unsigned int i = 1; i < grid->swept_count; i++)
		if (grid->swept[i] != OPT_SEED)
			along = grid->swept[i];
	return along;
}

static void choose_x(const char *name, const struct record *record)
{
	const struct grid *grid = plot.grid;
	struct chart *chart = &plot.chart;

	if (plot.intervals) {
		if (name && column_find("--plot-x", name, record) != FIRST_CELL)
			die("--plot-x: with --interval the x axis is time; drop one of them");
		plot.along = TIME;
		plot.x = FIRST_CELL;
		chart->x_axis = X_TIME;
		chart->x_title = xasprintf("Time after the warm-up (cycles)");
		return;
	}
	if (!grid->swept_count)
		die("--plot needs --interval, or a sweep over several values,\n"
		    "such as --load 0.1:0.9:0.1");
	plot.along = choose_along(grid);
	plot.x = name ? column_find("--plot-x", name, record) : plot.along;
	if (plot.x >= OPTIONS) {
		chart->marked = sim_options[plot.along].kind <= KIND_POWER &&
				grid->axes[plot.along].count <= MAX_MARKS;
		return;
	}
	if (grid->axes[plot.x].count < 2)
		die("--plot-x: %s is not swept; give it a list or a range", name);
	plot.along = plot.x;
	chart->tick_count = grid->axes[plot.x].count;
	chart->ticks = xcalloc(chart->tick_count, sizeof(*chart->ticks));
}

/* Theory goes over the accepted load if that has a panel, and then needs none of its own. */
static void overlay_theories(struct columns *y, const struct record *record)
{
	const unsigned int accepted = column_find("--plot-y", "accepted", record);
	unsigned int kept = 0;
	bool overlaid = false;

	for (unsigned int i = 0; i < y->count; i++)
		overlaid |= y->items[i] == accepted;
	for (unsigned int i = 0; overlaid && i < THEORIES; i++) {
		plot.y[MAX_PANELS + i] = column_find("--plot-y", theories[i].column, record);
		plot.chart.titles[MAX_PANELS + i] = xasprintf("%s", theories[i].title);
	}
	for (unsigned int i = 0; i < y->count; i++) {
		bool is_theory = false;

		for (unsigned int series = MAX_PANELS; series < MAX_SERIES; series++)
			is_theory |= y->items[i] == plot.y[series];
		if (y->items[i] == accepted)
			plot.chart.theorised = kept;
		if (!is_theory)
			y->items[kept++] = y->items[i];
	}
	y->count = kept;
}

static void choose_y(const char *names, const struct record *record)
{
	const char *usual = plot.intervals ? "accepted,network_latency" :
					      "latency_mean,accepted,network_latency_mean";
	const unsigned int slowdown = column_find("--plot-y", "memory_slowdown", record);
	struct columns y = {};

	for (unsigned int i = 0; i < MAX_SERIES; i++)
		plot.y[i] = MAX_COLUMNS;
	columns_parse(&y, "--plot-y", names ?: usual, record);
	if (!plot.intervals)
		overlay_theories(&y, record);
	if (y.count > MAX_PANELS)
		die("--plot-y: a plot has at most %d panels; name fewer columns", MAX_PANELS);

	for (unsigned int i = 0; i < y.count; i++) {
		if (plot.intervals && y.items[i] <= FIRST_CELL)
			die("--plot-y: with --interval, name a column of its table,\n"
			    "such as accepted or cold_network_latency");
		if (y.items[i] < OPTIONS)
			die("--plot-y: %s is an option; name a result, such as accepted",
			    sim_options[y.items[i]].key);
		plot.y[i] = y.items[i];
		plot.chart.shown[i] = i;
		/* A slowdown is measured from 1, and all else from 0. */
		plot.chart.bases[i] = y.items[i] == slowdown;
	}
	plot.latencies = names ? 0 : plot.intervals ? 1 << 1 : 1 << 0 | 1 << 2;
	plot.spare = !names && !plot.intervals;
	plot.by_class = !names && plot.intervals && plot.grid->points == 1;
	plot.chart.panels = y.count - plot.spare;
}

bool plot_is_wanted(void)
{
	return plot.file;
}

void plot_start(const struct grid *grid, const struct run *run)
{
	struct record record;
	uint32_t curves;

	if (!plot.file && (plot.x_name || plot.y_names))
		die("--plot-x and --plot-y apply only with --plot FILE");
	if (!plot.file)
		return;

	plot.grid = grid;
	plot.intervals = run_table_next(NULL, grid->details & INTERVALS);
	record_init(&record, run, plot.intervals);
	choose_x(plot.x_name, &record);
	choose_y(plot.y_names, &record);

	curves = grid->points / (plot.intervals ? 1 : grid->axes[plot.along].count);
	if (curves > MAX_CURVES)
		die("--plot would draw %u curves, and at most %d fit; sweep fewer values", curves,
		    MAX_CURVES);
	picture_check_file(plot.file);
	gnuplot_start(&plot.gnuplot);
}

/* Returns the field as a number, or NAN, and names its axis unless that is done. */
static double read_field(const struct field *field, char **title)
{
	if (!*title && field->label)
		*title = field->unit ? xasprintf("%s (%s)", field->label, field->unit) :
				       xasprintf("%s", field->label);
	if (field->absent)
		return NAN;
	return field->type == FIELD_UINT ? field->uint :
	       field->type == FIELD_REAL ? field->real :
	       field->type == FIELD_BOOL ? field->truth : NAN;
}

static void curve_add(struct curve *curve, const struct sample *sample)
{
	curve->samples = xgrow(curve->samples, curve->count, sizeof(*sample));
	curve->samples[curve->count++] = *sample;
}

/* The columns are taken @shift places on. */
static void add_sample(struct curve *curve, double x, const struct record *record,
		       unsigned int shift)
{
	/* Under drop only packets that met no other arrive, so their latency would flatter it. */
	const unsigned int hidden = record->run->sim.flow == OMEGA_SIM_DROP ? plot.latencies : 0;
	struct sample sample = { .x = x };

	if (plot.chart.marked)
		sample.mark = record->run->settings.of[plot.along].number;

	for (unsigned int i = 0; i < MAX_SERIES; i++) {
		struct measure y;

		sample.y[i] = NAN;
		if (plot.y[i] == MAX_COLUMNS || hidden & 1 << i)
			continue;
		y = column_get(record, plot.y[i] + shift);
		sample.y[i] = read_field(&y.field, &plot.chart.titles[i]);
		sample.ci95[i] = isfinite(y.ci95) ? y.ci95 : 0;
	}
	curve_add(curve, &sample);
}

static struct curve *find_curve(uint32_t point, const struct settings *settings)
{
	const struct grid *grid = plot.grid;
	struct chart *chart = &plot.chart;
	unsigned int number = 0;
	uint64_t others = 0;

	for (unsigned int i = 0; i < grid->swept_count; i++) {
		const enum option_id id = grid->swept[i];

		if (id == plot.along)
			continue;
		chart->hues = grid->axes[id].count;
		number = number * chart->hues + grid_index(grid, point, id);
		others |= OPTION_BIT(id);
	}
	if (!chart->curves[number].label)
		chart->curves[number].label = settings_in_words(settings, others, SIZE_MAX);
	return &chart->curves[number];
}

static void add_point(uint32_t point, const struct record *record)
{
	const struct settings *settings = &record->run->settings;
	const struct measure measure = column_get(record, plot.x);
	struct chart *chart = &plot.chart;
	double x = read_field(&measure.field, &chart->x_title);

	if (plot.x < OPTIONS && !settings->of[plot.x].unused) {
		const uint32_t index = grid_index(plot.grid, point, plot.x);

		if (isnan(x) || measure.field.type == FIELD_BOOL)
			chart->x_axis = X_CATEGORIES;
		if (!chart->ticks[index].label)
			chart->ticks[index] = (struct tick){ x, settings_value(settings, plot.x) };
		x = index;
	} else if (plot.x < OPTIONS) {
		x = NAN;
	}
	add_sample(find_curve(point, settings), x, record, 0);
}

/* A sample stands in the middle of its interval. */
static void add_intervals(struct curve *curve, struct record *record, unsigned int shift)
{
	const struct omega_sim *sim = &record->run->sim;

	for (uint32_t i = 0; i < sim->intervals.count; i++) {
		const double from = i * sim->interval, to = fmin(from + sim->interval, sim->cycles);

		plot.intervals->fill(&record->row, record->run, i);
		add_sample(curve, (from + to) / 2, record, shift);
	}
}

/* After its cycle, an interval has two cells for each class. */
static void add_classes(struct record *record)
{
	static const char *const classes[] = {
		"all packets", "hot packets", "cold packets", "bystanders' packets",
	};

	plot.chart.hues = ARRAY_SIZE(classes);
	for (unsigned int i = 0; i < ARRAY_SIZE(classes); i++) {
		if (record->row.cells[1 + 2 * i].absent)
			continue;
		plot.chart.curves[i].label = xasprintf("%s", classes[i]);
		add_intervals(&plot.chart.curves[i], record, 2 * i);
	}
}

/* The caption has the options that all points share. A hot spell that they share is shaded. */
static void add_caption(const struct settings *settings)
{
	const uint64_t spell = OPTION_BIT(OPT_HOT_FROM) | OPTION_BIT(OPT_HOT_UNTIL);
	const struct axis *axes = plot.grid->axes;
	const struct setting *of = settings->of;
	uint64_t shared = grid_fixed(plot.grid);
	struct chart *chart = &plot.chart;

	if (!axes[OPT_PORTS].count && !axes[OPT_MACHINE].count)
		shared |= OPTION_BIT(OPT_PORTS);
	if (plot.intervals && shared & spell && axes[OPT_HOT_FROM].count < 2 &&
	    axes[OPT_HOT_UNTIL].count < 2) {
		chart->band[0] = of[OPT_HOT_FROM].number;
		chart->band[1] = of[OPT_HOT_UNTIL].number ?: of[OPT_CYCLES].number;
		chart->band_label = "hot spot";
		shared &= ~spell;
	}
	chart->caption = settings_in_words(settings, shared, CAPTION_WIDTH);
	if (chart->marked) {
		char *options = chart->caption;

		chart->caption = xasprintf("%s%s%s: the number at each point", options,
					   *options ? "\n" : "", sim_options[plot.along].title);
		free(options);
	}
}

void plot_add(uint32_t point, const struct run *run)
{
	struct record record;

	if (!plot.file)
		return;
	record_init(&record, run, plot.intervals);
	if (plot.by_class)
		add_classes(&record);
	else if (plot.intervals)
		add_intervals(find_curve(point, &run->settings), &record, 0);
	else
		add_point(point, &record);
	if (!plot.chart.caption)
		add_caption(&run->settings);
}

/* Samples and ticks both start with their x. */
static int compare_x(const void *a, const void *b)
{
	const double left = *(const double *)a, right = *(const double *)b;

	return (left > right) - (left < right);
}

/* A curve to which the option does not apply has one run for all its values: a level line. */
static void place_curve(const struct chart *chart, struct curve *curve)
{
	const struct sample first = curve->samples[0];

	if (isnan(first.x)) {
		curve->count = 0;
		for (uint32_t i = 0; i < chart->tick_count; i++) {
			curve_add(curve, &first);
			curve->samples[i].x = i;
		}
	}
	for (uint32_t i = 0; i < curve->count; i++)
		curve->samples[i].x = chart->ticks[(uint32_t)curve->samples[i].x].x;
	qsort(curve->samples, curve->count, sizeof(*curve->samples), compare_x);
}

/* Whole numbers get a tick each, and a logarithmic axis if they multiply rather than add. */
static void place_option(struct chart *chart, enum option_kind kind)
{
	struct tick *ticks = chart->ticks;
	const uint32_t last = chart->tick_count - 1;

	for (uint32_t i = 0; i <= last; i++) {
		ticks[i].label = ticks[i].label ?: xasprintf("%s", "");
		if (chart->x_axis == X_CATEGORIES)
			ticks[i].x = i;
	}
	for (unsigned int i = 0; i < MAX_CURVES; i++)
		if (chart->curves[i].count)
			place_curve(chart, &chart->curves[i]);
	if (chart->x_axis == X_CATEGORIES)
		return;

	qsort(ticks, last + 1, sizeof(*ticks), compare_x);
	if (kind <= KIND_POWER && ticks[0].x &&
	    (kind == KIND_POWER ||
	     ticks[last].x - ticks[last - 1].x >= 2 * (ticks[1].x - ticks[0].x)))
		chart->x_axis = X_LOGARITHMIC;
	if (kind > KIND_POWER || last >= MAX_TICKS)
		while (chart->tick_count)
			free(ticks[--chart->tick_count].label);
}

void plot_finish(void)
{
	const unsigned int latency_panel = plot.intervals ? 1 : 0;
	struct chart *chart = &plot.chart;

	if (!plot.file)
		return;
	if (plot.x < OPTIONS)
		place_option(chart, sim_options[plot.x].kind);
	for (unsigned int i = 0; i < chart->panels; i++)
		if (!chart->titles[i])
			chart->titles[i] = xasprintf("No such traffic");
	if (plot.spare && !chart_has(chart, 0))
		chart->shown[0] = chart->panels;
	/* Of the two usual panels, one for latencies goes if it is empty. */
	if (plot.latencies && !chart_has(chart, chart->shown[latency_panel]))
		chart->shown[latency_panel] = chart->shown[--chart->panels];

	/* If gnuplot fails, live to say so. */
	signal(SIGPIPE, SIG_IGN);
	chart_write(chart, &plot.gnuplot, plot.file);
	gnuplot_save(&plot.gnuplot, plot.file);
}
