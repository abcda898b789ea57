// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl sweep: simulate every combination of lists and ranges of options. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "fabric/target.h"
#include "parse/values.h"
#include "simulate/measures.h"
#include "simulate/plot.h"
#include "simulate/pool.h"
#include "simulate/report.h"

#define MAX_JOBS 1024
#define NUMBER_WIDTH 8
#define MAX_WIDTH 60
#define SUMMARY "accepted,saturated,latency_mean,latency_ci95,network_latency_mean"

/**
 * struct sweep - the command's options and state
 * @grid: the options of the simulator
 * @jobs: --jobs, or 0 for all cores
 * @shard: which slice to run, from 0
 * @shards: of how many
 * @column_names: --columns
 * @plot_options: --plot and its kin
 * @session: for checking points, and naming the engine
 * @points: those of the grid in this slice
 * @count: how many they are
 * @most_bytes: memory that the largest of them needs
 * @columns: what a row shows; if none, everything
 * @widths: of each of @columns in text
 * @plot: NULL without --plot
 */
struct sweep {
	struct grid grid;
	uint32_t jobs;
	uint32_t shard;
	uint32_t shards;
	const char *column_names;
	struct plot_options plot_options;

	struct omega *session;
	uint32_t *points;
	uint32_t count;
	uint64_t most_bytes;
	struct columns columns;
	unsigned char widths[MAX_COLUMNS];
	struct plot *plot;
};

enum { KEY_SHARD = 0x100, KEY_COLUMNS, KEY_PLOT, KEY_PLOT_X, KEY_PLOT_Y };

static const struct argp_option options[] = {
	{ "jobs", 'j', "N", 0, "Points to run at once (default: one for each core)", 0 },
	{ "shard", KEY_SHARD, "I/N", 0, "Run only slice I of N, counting from 1", 0 },
	{ "columns", KEY_COLUMNS, "LIST", 0,
	  "Show only the swept options and these columns, as text unless told otherwise", 0 },
	{ "plot", KEY_PLOT, "FILE", 0, "Plot with gnuplot, as .svg, .png or .pdf", 0 },
	{ "plot-x", KEY_PLOT_X, "COLUMN", 0,
	  "The x axis (default: load if it is swept, or else the last option that is)", 0 },
	{ "plot-y", KEY_PLOT_Y, "LIST", 0,
	  "A panel for each of these columns (default: latency_mean,accepted)", 0 },
	{}
};

static void parse_shard(struct sweep *sweep, const char *text)
{
	const char *slash = strchr(text, '/');
	char *slice;

	if (!slash)
		die("--shard: write '%s' as I/N, such as 1/4 for the first of four", text);
	slice = xasprintf("%.*s", (int)(slash - text), text);
	sweep->shards = parse_count("--shard", slash + 1, 1, GRID_MAX_POINTS);
	sweep->shard = parse_count("--shard", slice, 1, sweep->shards) - 1;
	free(slice);
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct sweep *sweep = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &sweep->grid;
		return 0;
	case 'j':
		sweep->jobs = parse_count("--jobs", arg, 1, MAX_JOBS);
		return 0;
	case KEY_SHARD:
		parse_shard(sweep, arg);
		return 0;
	case KEY_COLUMNS:
		sweep->column_names = arg;
		return 0;
	case KEY_PLOT:
		sweep->plot_options.file = arg;
		return 0;
	case KEY_PLOT_X:
		sweep->plot_options.x = arg;
		return 0;
	case KEY_PLOT_Y:
		sweep->plot_options.y = arg;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

/* Values of an option that does not apply all give one run, and the first stands for them. */
static bool is_repeat(const struct grid *grid, uint32_t point, const struct settings *settings)
{
	for (unsigned int i = 0; i < grid->swept_count; i++)
		if (settings->of[grid->swept[i]].unused && grid_index(grid, point, grid->swept[i]))
			return true;
	return false;
}

/*
 * Checks every point, those of other shards too so that all shards agree, and
 * lists this shard's. An option must apply to at least one point.
 */
static void choose_points(struct sweep *sweep, const struct settings *first)
{
	const struct grid *grid = &sweep->grid;
	uint32_t distinct = 0;
	uint64_t used = 0;

	for (uint32_t point = 0; point < grid->points; point++) {
		struct run *run = run_new(grid, point);

		for (enum option_id id = 0; id < OPTIONS; id++)
			if (!run->settings.of[id].unused)
				used |= OPTION_BIT(id);
		if (!is_repeat(grid, point, &run->settings)) {
			const uint64_t bytes = run_check(run, sweep->session);

			if (bytes > sweep->most_bytes)
				sweep->most_bytes = bytes;
			if (distinct++ % sweep->shards == sweep->shard) {
				sweep->points = xgrow(sweep->points, sweep->count, sizeof(point));
				sweep->points[sweep->count++] = point;
			}
		}
		run_free(run);
	}

	for (enum option_id id = 0; id < OPTIONS; id++)
		for (uint32_t i = 0; !(used & OPTION_BIT(id)) && i < grid->axes[id].count; i++)
			settings_require(first, id, grid->axes[id].values[i]);
}

/* Rows are written as they come, so a column must be wide enough for those to come. */
static size_t column_width(const struct grid *grid, unsigned int column)
{
	size_t width = NUMBER_WIDTH;

	if (column >= OPTIONS || sim_options[column].kind <= KIND_REAL)
		return width;
	for (uint32_t i = 0; i < grid->axes[column].count; i++)
		width = MAX(width, strnlen(grid->axes[column].values[i], MAX_WIDTH));
	return width;
}

/* People at a terminal get a summary. A file or a pipe gets everything, as CSV. */
static void choose_columns(struct sweep *sweep, const struct measures *measures)
{
	const struct grid *grid = &sweep->grid;
	const char *names = sweep->column_names;

	if (names && grid->details)
		die("--columns does not go with a --per- option; drop one of them");
	if (!names && out_format == FORMAT_TEXT) {
		if (isatty(STDOUT_FILENO) && !grid->details)
			names = SUMMARY;
		else
			out_format = FORMAT_CSV;
	}
	grid_check_tables(grid);
	if (!names)
		return;

	for (unsigned int i = 0; i < grid->swept_count; i++)
		columns_add(&sweep->columns, grid->swept[i]);
	columns_parse(&sweep->columns, "--columns", names, measures);
	for (unsigned int i = 0; i < sweep->columns.count; i++)
		sweep->widths[i] = column_width(grid, sweep->columns.items[i]);
}

/* No more than there are points, nor than fit in the module's memory or half the machine's. */
static uint32_t choose_jobs(const struct sweep *sweep)
{
	const uint64_t ram = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
	const uint64_t room = run_limits(sweep->grid.engine).module_bytes ?: ram / 2;
	const uint64_t fit = room / sweep->most_bytes;
	uint32_t jobs = sweep->jobs;
	cpu_set_t cores;

	if (!jobs)
		jobs = sched_getaffinity(0, sizeof(cores), &cores) ? MAX_JOBS : CPU_COUNT(&cores);
	if (jobs > sweep->count)
		jobs = sweep->count;
	return jobs <= fit ? jobs : fit ?: 1;
}

static void show_columns(const struct sweep *sweep, const struct run *run,
			 const struct measures *measures)
{
	struct field fields[MAX_COLUMNS] = {};
	char *names[MAX_COLUMNS];
	const unsigned int count = sweep->columns.count;

	for (unsigned int i = 0; i < count; i++) {
		struct field *field = &fields[i];

		*field = column_get(run, measures, sweep->columns.items[i]).field;
		names[i] = column_name(field);
		field->key = names[i];
		field->label = names[i];
		field->width = sweep->widths[i];
		if (field->absent && out_format == FORMAT_JSON)
			*field = F_NULL(names[i], NULL);
	}
	if (out_format == FORMAT_TEXT)
		out_row(fields, count);
	else
		out_fields(fields, count);
	for (unsigned int i = 0; i < count; i++)
		free(names[i]);
}

static void show_point(void *context, uint32_t index, const struct run *run)
{
	const struct sweep *sweep = context;
	struct measures measures;

	measures_collect(&measures, run);
	if (sweep->plot)
		plot_add(sweep->plot, sweep->points[index], run, &measures);
	if (out_format == FORMAT_TEXT) {
		show_columns(sweep, run, &measures);
		out_flush();
		return;
	}

	out_begin();
	OUT_FIELDS(F_UINT("point", NULL, index * sweep->shards + sweep->shard + 1));
	if (sweep->columns.count)
		show_columns(sweep, run, &measures);
	else
		report_run(run, sweep->session, sweep->grid.details);
	out_end();
}

static void prepare(struct sweep *sweep)
{
	const struct plot_options *plot = &sweep->plot_options;
	struct run *first = run_new(&sweep->grid, 0);
	struct measures measures;

	if (!plot->file && (plot->x || plot->y))
		die("--plot-x and --plot-y apply only with --plot FILE");
	if (plot->file && sweep->shards > 1)
		die("--plot needs every point, and --shard runs only some; drop one of them");

	sweep->session = session_open(NULL, sweep->grid.engine);
	measures_collect(&measures, first);
	choose_columns(sweep, &measures);
	choose_points(sweep, &first->settings);
	if (plot->file)
		sweep->plot = plot_new(plot, &sweep->grid, &measures);
	run_free(first);
}

int cmd_sweep(int argc, char **argv)
{
	const struct argp_child children[] = { { .argp = grid_argp() }, {} };
	const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = "[REQUEST...]",
		.doc = "Simulate every combination of the values given, on all cores.\n"
		       "\vAny option of the simulator takes a list, as in --flow drop,retry.\n"
		       "Numbers also take ranges: --load 0.1:0.9:0.1, or --buffer 1:64:x2.\n"
		       "Rows come in a fixed order, the last option changing fastest:\n"
		       "a summary on a terminal, and otherwise CSV.",
		.children = children,
	};
	struct sweep sweep = { .grid.lists = true, .shards = 1 };

	parse_arguments(&argp, argc, argv, &sweep);
	prepare(&sweep);

	if (out_format == FORMAT_TEXT) {
		out_begin();
		out_table("points");
	}
	if (sweep.count)
		pool_run(&(struct sweep_work) {
			.grid = &sweep.grid,
			.points = sweep.points,
			.count = sweep.count,
			.jobs = choose_jobs(&sweep),
			.finished = show_point,
			.context = &sweep,
		});
	if (out_format == FORMAT_TEXT) {
		out_close();
		out_end();
	}
	if (sweep.plot)
		plot_finish(sweep.plot);

	free(sweep.points);
	omega_close(sweep.session);
	grid_free(&sweep.grid);
	return STATUS_DONE;
}
