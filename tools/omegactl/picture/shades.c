// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A network, shaded by how full its queues are or how busy its links. */
#include <math.h>

#include "cli.h"
#include "output/names.h"
#include "shades.h"

/* Links are drawn in this many sweeps, the fullest last. Those below the first stay idle wires. */
#define SWEEPS		16
/* A large network is drawn as a column of bands for each level. */
#define BANDS		128
#define MAP_HEIGHT	384.0
#define MAP_WIDTH	760.0
#define SCALE_WIDTH	240.0

static double amount_at(const struct picture *picture, uint32_t level, uint32_t line)
{
	return fmin(1, picture->shades->amounts[level * picture->wiring->network.ports + line]);
}

/* A switch takes the shade of its fullest queue, which is at an input or an output. */
static double switch_amount(const struct picture *picture, uint32_t stage, uint32_t row)
{
	const struct omega_wiring *wiring = picture->wiring;
	const bool at_inputs = picture->shades->at_inputs;
	double fullest = 0;

	for (uint32_t line = 0; line < wiring->network.ports; line++) {
		const uint32_t pin = at_inputs ? omega_wiring_shuffle(wiring, stage, line) : line;

		if (pin / wiring->switch_size[stage] == row)
			fullest = fmax(fullest, amount_at(picture, stage + !at_inputs, line));
	}
	return fullest;
}

/* A link into a port has no input queue. It answers for those before it, as far as it is busy. */
double shades_amount(const struct picture *picture, uint32_t level, uint32_t line)
{
	const struct omega_wiring *wiring = picture->wiring;

	if (level < wiring->stages || !picture->shades->at_inputs)
		return amount_at(picture, level, line);
	return amount_at(picture, level, line) *
	       switch_amount(picture, level - 1, line / wiring->switch_size[level - 1]);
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

void shades_paint_key(cairo_t *cr, const struct picture_shades *shades, double y, double width)
{
	const double scale = fmax(1, width / 1000);

	cairo_save(cr);
	cairo_translate(cr, 0, y);
	cairo_scale(cr, scale, scale);
	cairo_translate(cr, 0, 16);
	figure_text(cr, 0, 0, TEXT_SIZE, TEXT_LEFT, INK, shades->meaning);
	/* Each step runs to the end, under the next, so that no seams show. */
	for (double x = 0; x < SCALE_WIDTH; x += 4)
		fill_rectangle(cr, x, 12, SCALE_WIDTH - x, 12, shade(x / (SCALE_WIDTH - 4)));
	for (double amount = 0; amount <= 1; amount += 0.25) {
		const struct phrase label = !shades->capacity ? phrase("%g%%", amount * 100) :
			phrase("%g%s", amount * shades->capacity, amount < 1 ? "" : " (full)");

		figure_text(cr, amount * SCALE_WIDTH, 35, 11, TEXT_CENTRE, FAINT_INK, label.text);
	}
	cairo_restore(cr);
}

static void paint_links(cairo_t *cr, const struct diagram *diagram, const struct picture *picture)
{
	const uint32_t ports = picture->wiring->network.ports;

	for (int sweep = 1; sweep <= SWEEPS; sweep++) {
		for (uint32_t link = 0; link < picture->wiring->links; link++) {
			const double amount = shades_amount(picture, link / ports, link % ports);

			if ((int)(amount * SWEEPS) != sweep)
				continue;
			diagram_trace_link(cr, diagram, link / ports, link % ports);
			figure_stroke(cr, shade(amount), 1.4 + 3 * amount);
		}
	}
}

void shades_paint(cairo_t *cr, const struct diagram *diagram, const struct picture *picture)
{
	const struct omega_wiring *wiring = picture->wiring;
	const uint32_t hot_port = picture->shades->hot_port;

	paint_links(cr, diagram, picture);
	for (uint32_t stage = 0; stage < wiring->stages; stage++) {
		const uint32_t size = wiring->switch_size[stage];

		for (uint32_t row = 0; row < wiring->network.ports / size; row++)
			diagram_switch(cr, diagram, stage + 1, row * size,
				       shade(switch_amount(picture, stage, row)));
	}
	if (hot_port != OMEGA_NONE)
		figure_text(cr, diagram->width + 7 * wiring->port_bits + 42,
			    layout_y(&diagram->layout, wiring->stages, hot_port), 13, TEXT_BOLD,
			    shade(0.75), "hot spot");
}

/*
 * A line ends in the bits of the destination that are routed so far. With those
 * turned to the front, the links that lead to one port lie side by side.
 */
static void paint_bands(cairo_t *cr, const struct picture *picture, uint32_t level,
			uint32_t routed_bits, double x, double width)
{
	const uint32_t ports = picture->wiring->network.ports, bits = picture->wiring->port_bits;
	double fullest[BANDS] = {};

	for (uint32_t line = 0; line < ports; line++) {
		const uint32_t place = (line >> routed_bits | line << (bits - routed_bits)) % ports;
		double *band = &fullest[place / (ports / BANDS)];

		*band = fmax(*band, amount_at(picture, level, line));
	}
	for (uint32_t band = 0; band < BANDS; band++) {
		const double y = MAP_HEIGHT * band / BANDS;

		fill_rectangle(cr, x, y, width, fmin(MAP_HEIGHT - y, 2 * MAP_HEIGHT / BANDS),
			       shade(fullest[band]));
	}
}

void shades_paint_map(cairo_t *cr, const void *data)
{
	const struct picture *picture = data;
	const struct omega_wiring *wiring = picture->wiring;
	const bool at_outputs = !picture->shades->at_inputs;
	const uint32_t ports = wiring->network.ports;
	const double step = MAP_WIDTH / wiring->stages;
	int routed = wiring->port_bits - wiring->tag_bits;
	struct legend legend;
	double y;

	for (uint32_t stage = 0; stage < wiring->stages; stage++) {
		const int before = routed;

		routed += __builtin_ctz(wiring->switch_size[stage]);
		paint_bands(cr, picture, stage + at_outputs, fmax(0, at_outputs ? routed : before),
			    stage * step, step - 4);
		figure_text(cr, (stage + 0.5) * step - 2, -12, 13, TEXT_CENTRE | TEXT_BOLD, INK,
			    phrase("%c", name_stage(stage)).text);
	}
	for (uint32_t quarter = 0; quarter <= 4; quarter++)
		figure_text(cr, MAP_WIDTH + 4, MAP_HEIGHT * quarter / 4, 11, TEXT_LEFT, FAINT_INK,
			    phrase("port %u", quarter * ports / 4 - quarter / 4).text);
	figure_text(cr, 0, MAP_HEIGHT + 18, TEXT_SIZE, TEXT_LEFT, FAINT_INK,
		    phrase("%s. A band shows the fullest of %u.",
			   "Links are in the order of their destinations", ports / BANDS).text);
	legend_init(&legend, picture, picture->panels);
	y = diagram_legend(cr, MAP_HEIGHT + 32, MAP_WIDTH, &legend);
	shades_paint_key(cr, picture->shades, y, MAP_WIDTH);
}
