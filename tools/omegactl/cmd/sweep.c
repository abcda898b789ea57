// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl sweep: simulate every combination of lists and ranges of options. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fabric/session.h"
#include "parse/arguments.h"
#include "simulate/columns.h"
#include "simulate/plot.h"
#include "simulate/pool.h"
#include "simulate/shard.h"

#define MAX_JOBS 1024
#define SUMMARY "accepted,saturated,settled,latency_mean,latency_ci95,network_latency_mean"

/**
 * struct sweep - the command's options and state
 * @grid: the options of the simulator
 * @jobs: --jobs, or 0 for all cores
 * @sharded: --shard was given
 * @shard: the slice to run; without --shard, the first of one
 * @points: those of the grid in this slice
 * @count: how many they are
 * @most_bytes: memory that the largest of them needs
 * @selection: what a row shows; with no columns, everything
 */
static struct sweep {
	struct grid grid;
	uint32_t jobs;
	bool sharded;
	struct shard shard;

	uint32_t *points;
	uint32_t count;
	uint64_t most_bytes;
	struct selection selection;
} sweep = { .grid.lists = true, .shard = { .number = 1, .count = 1 } };

static __noreturn void merge_and_exit(const struct cli_option *option, const char *)
{
	const struct argp_state *state = option->state;

	for (int i = 1; i < state->argc; i++)
		if (i == 1 ? state->next != 2 : !strncmp(state->argv[i], "--", 2))
			die("--merge takes only files, and keeps their format;\n"
			    "write: omegactl sweep --merge FILE...");
	shards_merge(state->argv + 2, state->argc - 2);
	exit(STATUS_DONE);
}

static void parse_options(int argc, char **argv)
{
	ADD_OPTIONS(GROUP_FIRST,
		    { "--jobs", "N", "Points to run at once (default: one for each core)",
		      .letter = 'j', .count = &sweep.jobs, .max = MAX_JOBS },
		    { "--shard", "I/N", "Run only slice I of N, counting from 1",
		      .given = &sweep.sharded, .take = take_shard, .into = &sweep.shard },
		    { "--merge", NULL,
		      "Join the shards in the files that follow, or on standard input, into the whole sweep",
		      .take = merge_and_exit });
	add_grid_options(&sweep.grid);
	add_plot_options();
	parse_arguments(argc, argv, "[REQUEST...]\n--merge [FILE...]",
			"Simulate every combination of the values given, on all cores.\n"
			"\vAny option of the simulator takes a list, as in --flow drop,retry.\n"
			"Numbers also take ranges: --load 0.1:0.9:0.1, or --buffer 1:64:x2.\n"
			"Rows come in a fixed order, the last option changing fastest:\n"
			"a summary on a terminal, and otherwise CSV.");
	grid_finish(&sweep.grid);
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
static void choose_points(const struct settings *first, struct omega *session)
{
	const struct grid *grid = &sweep.grid;
	struct shard *shard = &sweep.shard;
	uint64_t used = 0;

	for (uint32_t point = 0; point < grid->points; point++) {
		struct run *run = run_new(grid, point);

		for (enum option_id id = 0; id < OPTIONS; id++)
			if (!run->settings.of[id].unused)
				used |= OPTION_BIT(id);
		if (!is_repeat(grid, point, &run->settings)) {
			const uint64_t bytes = run_check(run, session);

			if (bytes > sweep.most_bytes)
				sweep.most_bytes = bytes;
			if (shard->points++ % shard->count == shard->number - 1) {
				sweep.points = xgrow(sweep.points, sweep.count, sizeof(point));
				sweep.points[sweep.count++] = point;
			}
		}
		run_free(run);
	}

	for (enum option_id id = 0; id < OPTIONS; id++)
		for (uint32_t i = 0; !(used & OPTION_BIT(id)) && i < grid->axes[id].count; i++)
			settings_require(first, id, grid->axes[id].values[i]);
}

/* People at a terminal get a summary. A file or a pipe gets everything, as CSV. */
static void choose_columns(const struct run *first)
{
	const struct grid *grid = &sweep.grid;
	const char *names = grid->columns;

	if (!names && out_format == FORMAT_TEXT) {
		if (isatty(STDOUT_FILENO) && !grid->details)
			names = SUMMARY;
		else
			out_format = FORMAT_CSV;
	}
	grid_check_tables(grid);
	if (names)
		selection_init(&sweep.selection, names, grid, first);
}

/* The checksum covers all that decides the rows, and not the jobs or the engine. */
static void sum_options(struct shard *shard, const struct grid *grid)
{
	char *output __autofree = xasprintf(OMEGA_RELEASE " %d %u %s", out_format, grid->details,
				 grid->columns ?: "");

	shard_cover(shard, output);
	for (unsigned int i = 0; i < grid->typed_count; i++) {
		const struct axis *axis = &grid->axes[grid->typed[i]];

		shard_cover(shard, sim_options[grid->typed[i]].flag);
		for (uint32_t value = 0; value < axis->count; value++)
			shard_cover(shard, axis->values[value]);
	}
}

/* No more than there are points, nor than fit in half the module's memory, or the machine's. */
static uint32_t choose_jobs(void)
{
	const uint64_t ram = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
	const uint64_t room = (run_limits(sweep.grid.engine).module_bytes ?: ram) / 2;
	const uint64_t fit = room / sweep.most_bytes;
	uint32_t jobs = sweep.jobs;
	cpu_set_t cores;

	if (!jobs)
		jobs = sched_getaffinity(0, sizeof(cores), &cores) ? MAX_JOBS : CPU_COUNT(&cores);
	if (jobs > sweep.count)
		jobs = sweep.count;
	return jobs <= fit ? jobs : fit ?: 1;
}

static void show_point(uint32_t index, const struct run *run)
{
	const struct run_table *table = run_table_next(NULL, sweep.grid.details);
	/* Unless it is a shard's, text has no need to number its points. */
	const unsigned int leads = sweep.sharded ? 2 : out_format != FORMAT_TEXT;
	const uint32_t rows = table && out_format != FORMAT_JSON ? run_table_rows(table, run) : 1;
	const struct phrase tag = shard_tag(&sweep.shard, rows);
	const struct field lead[] = {
		F_UINT("point", "point", index * sweep.shard.count + sweep.shard.number,
		       .width = POINT_WIDTH),
		F_STRING("shard", "shard", tag.text, .width = SHARD_WIDTH),
	};

	plot_add(sweep.points[index], run);
	if (sweep.selection.columns.count)
		selection_show(&sweep.selection, run, lead, leads);
	else
		report_run(run, sweep.grid.details, lead, leads);
}

static void prepare(void)
{
	struct run *first = run_new(&sweep.grid, 0);
	struct omega *session;

	if (plot_is_wanted() && sweep.shard.count > 1)
		die("--plot needs every point, and --shard runs only some; drop one of them");

	session = session_open(NULL, sweep.grid.engine);
	choose_columns(first);
	choose_points(&first->settings, session);
	omega_close(session);
	sum_options(&sweep.shard, &sweep.grid);
	plot_start(&sweep.grid, first);
	run_free(first);
}

int cmd_sweep(int argc, char **argv)
{
	parse_options(argc, argv);
	prepare();

	if (sweep.count)
		pool_run(&sweep.grid, sweep.points, sweep.count, choose_jobs(), show_point);
	plot_finish();
	return STATUS_DONE;
}
