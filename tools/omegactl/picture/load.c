// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A simulated network, shaded by how full its queues were or how busy its links. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli.h"
#include "diagram.h"
#include "output/names.h"

/* Links are drawn in this many sweeps, the fullest last. */
#define SWEEPS		16
/* A large network is drawn as a column of bands for each level. */
#define BANDS		128
#define MAP_HEIGHT	384.0
#define MAP_WIDTH	760.0
#define SCALE_WIDTH	240.0

struct shading {
	const struct picture_load *load;
	struct picture picture;
	struct diagram diagram;
};

static bool has_queues(const struct picture_load *load)
{
	return load->sim->flow == OMEGA_SIM_BUFFERED;
}

/* From 0 to 1. */
static double fullness(const struct picture_load *load, uint32_t level, uint32_t line)
{
	const struct omega_sim_link *link =
		&load->links[level * load->wiring->network.ports + line];

	if (has_queues(load))
		return fmin(1, (double)link->occupancy / OMEGA_SIM_ONE / load->sim->buffer);
	return fmin(1, (double)link->packets * load->sim->length / fmax(1, load->result->cycles));
}

/* It only gets darker, so it reads the same without colour. */
static uint32_t shade(double amount)
{
	static const uint32_t ramp[] = { 0xd7dce4, 0xf8c35c, 0xee7b3a, 0xb5324f, 0x3f1060 };
	const double place = amount * (ARRAY_SIZE(ramp) - 1);
	const unsigned int step = fmin(place, ARRAY_SIZE(ramp) - 2);

	return colour_mix(ramp[step], ramp[step + 1], place - step);
}

static void fill_rectangle(cairo_t *cr, double x, double y, double width, double height,
			   uint32_t colour)
{
	cairo_rectangle(cr, x, y, width, height);
	figure_colour(cr, colour);
	cairo_fill(cr);
}

/* The scale of shades, with the faults beside it. */
static void paint_key(cairo_t *cr, const struct shading *shading, double y, double width)
{
	const struct picture_load *load = shading->load;
	const double scale = fmax(1, width / 1000);
	struct legend_item faults;
	char text[32];

	cairo_save(cr);
	cairo_translate(cr, 0, y);
	cairo_scale(cr, scale, scale);
	cairo_translate(cr, 0, 16);
	figure_text(cr, 0, 0, TEXT_SIZE, TEXT_LEFT, INK,
		    has_queues(load) ? "Mean packets in a link's queue" :
				       "Share of its cycles in which a link delivered");
	/* Each step runs to the end, under the next, so that no seams show. */
	for (double x = 0; x < SCALE_WIDTH; x += 4)
		fill_rectangle(cr, x, 12, SCALE_WIDTH - x, 12, shade(x / (SCALE_WIDTH - 4)));
	for (double amount = 0; amount <= 1; amount += 0.25) {
		if (has_queues(load))
			snprintf(text, sizeof(text), "%g%s", amount * load->sim->buffer,
				 amount < 1 ? "" : " (full)");
		else
			snprintf(text, sizeof(text), "%g%%", amount * 100);
		figure_text(cr, amount * SCALE_WIDTH, 35, 11, TEXT_CENTRE, FAINT_INK, text);
	}
	cairo_translate(cr, SCALE_WIDTH + 40, 0);
	diagram_legend(cr, 18, width, &faults, legend_add_faults(&faults, 0, &shading->picture));
	cairo_restore(cr);
}

static void paint_links(cairo_t *cr, const struct shading *shading)
{
	const struct omega_wiring *wiring = shading->load->wiring;
	const uint32_t ports = wiring->network.ports;

	for (int sweep = 0; sweep <= SWEEPS; sweep++) {
		for (uint32_t link = 0; link < wiring->links; link++) {
			const double amount = fullness(shading->load, link / ports, link % ports);

			if ((int)(amount * SWEEPS) != sweep)
				continue;
			diagram_trace_link(cr, &shading->diagram, link / ports, link % ports);
			figure_stroke(cr, shade(amount), 1.4 + 3 * amount);
		}
	}
}

/* A switch takes the shade of its fullest queue, which is at an input or an output. */
static void paint_switches(cairo_t *cr, const struct shading *shading, uint32_t stage)
{
	const struct picture_load *load = shading->load;
	const uint32_t ports = load->wiring->network.ports, size = load->wiring->switch_size[stage];
	const bool at_inputs = has_queues(load) && !(load->sim->flags & OMEGA_SIM_OUTPUT_QUEUES);
	double fullest[PICTURE_WHOLE_PORTS] = {};

	for (uint32_t line = 0; line < ports; line++) {
		const uint32_t pin = at_inputs ? omega_wiring_shuffle(load->wiring, stage, line) :
						 line;

		fullest[pin / size] = fmax(fullest[pin / size],
					   fullness(load, stage + !at_inputs, line));
	}
	for (uint32_t row = 0; row < ports / size; row++)
		diagram_switch(cr, &shading->diagram, stage + 1, row * size, shade(fullest[row]));
}

static void paint_network(cairo_t *cr, const void *data)
{
	const struct shading *shading = data;
	const struct diagram *diagram = &shading->diagram;
	const struct omega_wiring *wiring = shading->load->wiring;
	const struct omega_sim *sim = shading->load->sim;

	paint_links(cr, shading);
	for (uint32_t stage = 0; stage < wiring->stages; stage++)
		paint_switches(cr, shading, stage);
	diagram_faults(cr, diagram);
	diagram_ports(cr, diagram);
	if (sim->hot_fraction)
		figure_text(cr, diagram->width + 7 * wiring->port_bits + 42,
			    layout_y(&diagram->layout, wiring->stages, sim->hot_port), 13,
			    TEXT_BOLD, shade(0.75), "hot spot");
	paint_key(cr, shading, diagram->layout.height, diagram->width);
}

/*
 * A line ends in the bits of the destination that are routed so far. With those
 * turned to the front, the links that lead to one port lie side by side.
 */
static void paint_bands(cairo_t *cr, const struct picture_load *load, uint32_t level,
			uint32_t routed_bits, double x, double width)
{
	const uint32_t ports = load->wiring->network.ports, bits = load->wiring->port_bits;
	double fullest[BANDS] = {};

	for (uint32_t line = 0; line < ports; line++) {
		const uint32_t place = (line >> routed_bits | line << (bits - routed_bits)) % ports;
		double *band = &fullest[place / (ports / BANDS)];

		*band = fmax(*band, fullness(load, level, line));
	}
	for (uint32_t band = 0; band < BANDS; band++) {
		const double y = MAP_HEIGHT * band / BANDS;

		fill_rectangle(cr, x, y, width, fmin(MAP_HEIGHT - y, 2 * MAP_HEIGHT / BANDS),
			       shade(fullest[band]));
	}
}

static void paint_map(cairo_t *cr, const void *data)
{
	const struct shading *shading = data;
	const struct picture_load *load = shading->load;
	const struct omega_wiring *wiring = load->wiring;
	const bool at_outputs = !has_queues(load) || load->sim->flags & OMEGA_SIM_OUTPUT_QUEUES;
	const uint32_t ports = wiring->network.ports;
	const double step = MAP_WIDTH / wiring->stages;
	int routed = wiring->port_bits - wiring->tag_bits;
	char text[160];

	for (uint32_t stage = 0; stage < wiring->stages; stage++) {
		const int before = routed;

		routed += __builtin_ctz(wiring->switch_size[stage]);
		paint_bands(cr, load, stage + at_outputs, fmax(0, at_outputs ? routed : before),
			    stage * step, step - 4);
		snprintf(text, sizeof(text), "%c", name_stage(stage));
		figure_text(cr, (stage + 0.5) * step - 2, -12, 13, TEXT_CENTRE | TEXT_BOLD, INK,
			    text);
	}
	for (uint32_t quarter = 0; quarter <= 4; quarter++) {
		snprintf(text, sizeof(text), "port %u", quarter * ports / 4 - quarter / 4);
		figure_text(cr, MAP_WIDTH + 4, MAP_HEIGHT * quarter / 4, 11, TEXT_LEFT, FAINT_INK,
			    text);
	}
	snprintf(text, sizeof(text),
		 "Links are in the order of their destinations. A band shows the fullest of %u.",
		 ports / BANDS);
	figure_text(cr, 0, MAP_HEIGHT + 18, TEXT_SIZE, TEXT_LEFT, FAINT_INK, text);
	paint_key(cr, shading, MAP_HEIGHT + 32, MAP_WIDTH);
}

void picture_draw_load(const char *file, const struct picture_load *load)
{
	const bool whole = load->wiring->network.ports <= PICTURE_WHOLE_PORTS;
	char *title = xasprintf("%s%s", name_network(load->wiring).text,
				load->result->flags & OMEGA_SIM_SATURATED ? ": saturated" : "");
	struct shading shading = {
		.load = load,
		.picture = {
			.wiring = load->wiring,
			.faults = (const struct omega_fault *)(uintptr_t)load->sim->faults.addr,
			.fault_count = load->sim->faults.count,
		},
	};

	if (whole)
		diagram_init(&shading.diagram, &shading.picture, &(const struct picture_panel) {});
	figure_write(file, title, load->caption, whole ? paint_network : paint_map, &shading);
	layout_destroy(&shading.diagram.layout);
	free(title);
}
