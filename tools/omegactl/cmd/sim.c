// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl sim: run packets through a network, and report what became of them. */
#include <stdlib.h>

#include "fabric/session.h"
#include "parse/arguments.h"
#include "picture/picture.h"
#include "simulate/columns.h"
#include "simulate/plot.h"
#include "simulate/report.h"

static struct {
	struct grid grid;
	struct plot_options plot;
	struct picture_options picture;
} config;

static void parse_options(int argc, char **argv)
{
	add_grid_options(&config.grid);
	add_plot_options(&config.plot);
	add_picture_options(&config.picture);
	parse_arguments(argc, argv, "[REQUEST...]",
			"Simulate packets, and report throughput and latency.\n"
			"\vRequests, such as 0:5 or (0,7,6)(1,3), give each source one destination.\n"
			"The picture of -o shades the network by how full its queues were.\n"
			"An option that does not apply is refused.");
	picture_check_options(&config.picture);
	grid_finish(&config.grid);
}

static void draw_run(const struct run *run)
{
	const uint64_t geometry = OPTION_BIT(OPT_PORTS) | OPTION_BIT(OPT_RADIX) |
				  OPTION_BIT(OPT_EXTRA_STAGES);
	const uint64_t shown = grid_fixed(&config.grid) | OPTION_BIT(OPT_LOAD);
	char *typed = settings_in_words(&run->settings, shown & ~geometry, SIZE_MAX);
	char *caption = as_utf8(typed);

	picture_draw_load(config.picture.file, &(struct picture_load) {
		.wiring = run->settings.wiring,
		.sim = &run->sim,
		.state = run->result.flags & OMEGA_SIM_SATURATED ? "saturated" :
			 run->sim.cycles && !run->settled ? "not settled" : NULL,
		.links = run->links,
		.title = config.picture.title,
		.caption = caption,
	});
	free(caption);
	free(typed);
}

int cmd_sim(int argc, char **argv)
{
	struct selection selection = {};
	const char *given[OPTIONS];
	struct omega *session;
	struct plot *plot;
	struct run *run;

	parse_options(argc, argv);
	grid_check_tables(&config.grid);
	if (config.picture.file)
		config.grid.details |= PICTURE;
	run = run_new(&config.grid, 0);
	grid_point(&config.grid, 0, given);
	for (enum option_id id = 0; id < OPTIONS; id++)
		settings_require(&run->settings, id, given[id]);
	if (config.grid.columns)
		selection_init(&selection, config.grid.columns, &config.grid, run);
	plot = plot_new(&config.plot, &config.grid, run);

	session = session_open(NULL, config.grid.engine);
	run_execute(run, session);
	run_require(run);

	if (config.grid.columns) {
		selection_show(&selection, run, NULL, 0);
	} else {
		out_begin();
		report_run(run, config.grid.details);
		out_end();
	}
	if (config.picture.file)
		draw_run(run);
	if (plot) {
		plot_add(plot, 0, run);
		plot_finish(plot);
	}

	selection_free(&selection);
	run_free(run);
	omega_close(session);
	grid_free(&config.grid);
	return STATUS_DONE;
}
