// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl sim: run packets through a network, and report what became of them. */
#include <stdlib.h>

#include "fabric/session.h"
#include "parse/arguments.h"
#include "picture/picture.h"
#include "simulate/columns.h"
#include "simulate/plot.h"

static struct {
	struct grid grid;
	struct picture_options picture;
} config;

static void parse_options(int argc, char **argv)
{
	add_grid_options(&config.grid);
	add_plot_options();
	add_picture_options(&config.picture);
	parse_arguments(argc, argv, "[REQUEST...]",
			"Simulate packets, and report throughput and latency.\n"
			"\vRequests, such as 0:5 or (0,7,6)(1,3), give each source one destination.\n"
			"The picture of -o shades the network by how full its queues were.\n"
			"An option that does not apply is refused.");
	picture_check_options(&config.picture);
	grid_finish(&config.grid);
}

/* The caption has the options whose bits are in @shown. */
static void draw_run(const struct run *run, uint64_t shown)
{
	char *typed __autofree = settings_in_words(&run->settings, shown, SIZE_MAX);
	char *caption __autofree = as_utf8(typed);
	const struct omega_wiring *wiring = run->settings.wiring;
	const char *state = run->result.flags & OMEGA_SIM_SATURATED ? ": saturated" :
			    run->sim.cycles && !run->settled ? ": not settled" : "";
	const struct phrase title = phrase("%s%s", name_network(wiring).text, state);
	const struct picture_shades shades = picture_shade_load(wiring, &run->sim, run->links);

	picture_write(config.picture.file, &(const struct picture) {
		.wiring = wiring,
		.faults = run->faults,
		.fault_count = run->sim.faults.count,
		.title = config.picture.title ?: title.text,
		.subtitle = caption,
		.panels = &(const struct picture_panel) {},
		.panel_count = 1,
		.shades = &shades,
	});
	free(shades.amounts);
}

int cmd_sim(int argc, char **argv)
{
	static struct selection selection;
	const char *given[OPTIONS];
	struct omega *session;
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
	plot_start(&config.grid, run);

	session = session_open(NULL, config.grid.engine);
	run_execute(run, session);
	run_require(run);

	if (config.grid.columns)
		selection_show(&selection, run, NULL, 0);
	else
		report_run(run, config.grid.details, NULL, 0);
	if (config.picture.file)
		draw_run(run, (grid_fixed(&config.grid) | OPTION_BIT(OPT_LOAD)) & ~GEOMETRY_BITS);
	plot_add(0, run);
	plot_finish();

	run_free(run);
	omega_close(session);
	return STATUS_DONE;
}
