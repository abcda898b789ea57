// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Links, switches, ports, faults and legends: what all pictures of a network share. */
#include <math.h>

#include "diagram.h"
#include "output/names.h"

/* A link runs level for this long at each end. */
#define STUB		16
#define SWITCH_EDGE	0x5f6878
#define ROUTE_WIDTH	3.2
#define MARK_RADIUS	7.5

void diagram_init(struct diagram *diagram, const struct picture *picture,
		  const struct picture_panel *panel)
{
	const struct omega_wiring *wiring = picture->wiring;
	const bool roomy = wiring->network.ports <= 16;
	struct layout *layout = &diagram->layout;
	double shuffle;

	layout_init(layout, picture, panel, roomy ? 26 : 17, roomy ? 26 : 21);
	diagram->box = 44 + 5 * (wiring->network.radix - 2);
	/* The fewer the stages, the wider each may be: aim at the shape of a slide. */
	shuffle = fmax(layout->whole ? 104 : 60,
		       fmin(1.45 * layout->height / wiring->stages - diagram->box,
			    0.6 * layout->height));
	for (uint32_t level = 0; level <= wiring->stages; level++) {
		diagram->x[level] = level ? diagram->width + diagram->box : 0;
		diagram->width = diagram->x[level] +
				 (layout_is_straight(layout, level) ? 2 * STUB : shuffle);
	}
}

void diagram_trace_link(cairo_t *cr, const struct diagram *diagram, uint32_t level, uint32_t line)
{
	const struct layout *layout = &diagram->layout;
	const double x = diagram->x[level], y = layout_y(layout, level, line);
	const double end_x = level < layout->wiring->stages ? diagram->x[level + 1] - diagram->box :
							      diagram->width;
	const double end_y = layout_end_y(layout, level, line);

	cairo_move_to(cr, x, y);
	cairo_line_to(cr, x + STUB, y);
	cairo_line_to(cr, end_x - STUB, end_y);
	cairo_line_to(cr, end_x, end_y);
}

static cairo_rectangle_t switch_box(const struct diagram *diagram, uint32_t level, uint32_t line)
{
	const struct layout *layout = &diagram->layout;

	return (cairo_rectangle_t) {
		.x = diagram->x[level] - diagram->box,
		.y = layout_y(layout, level, line) - layout->pitch / 2,
		.width = diagram->box,
		.height = layout->columns[level].size * layout->pitch,
	};
}

static void trace_box(cairo_t *cr, const cairo_rectangle_t *box)
{
	const double r = 5, left = box->x + r, right = box->x + box->width - r;
	const double top = box->y + r, bottom = box->y + box->height - r;

	cairo_new_sub_path(cr);
	cairo_arc(cr, right, top, r, -M_PI_2, 0);
	cairo_arc(cr, right, bottom, r, 0, M_PI_2);
	cairo_arc(cr, left, bottom, r, M_PI_2, M_PI);
	cairo_arc(cr, left, top, r, M_PI, 3 * M_PI_2);
	cairo_close_path(cr);
}

void diagram_switch(cairo_t *cr, const struct diagram *diagram, uint32_t level, uint32_t line,
		    uint32_t fill)
{
	const cairo_rectangle_t box = switch_box(diagram, level, line);
	const uint32_t row = line / diagram->layout.columns[level].size;

	trace_box(cr, &box);
	figure_colour(cr, fill);
	cairo_fill_preserve(cr);
	figure_stroke(cr, SWITCH_EDGE, 1.1);
	figure_text(cr, box.x + box.width / 2, box.y - 8, 11, TEXT_CENTRE | TEXT_BOLD, INK,
		    name_switch(level - 1, row).text);
}

/* A port in binary, and further out in decimal: in the colour of its route, if it has one. */
static void label_port(cairo_t *cr, const struct diagram *diagram, uint32_t level, uint32_t line)
{
	const struct layout *layout = &diagram->layout;
	const struct picture_route *route = layout_route_at(layout, level, line);
	const uint32_t port = layout_port(layout, level, line);
	const double y = level ? layout_end_y(layout, level, line) : layout_y(layout, level, line);
	const double way = level ? 1 : -1;
	const unsigned int side = level ? TEXT_LEFT : TEXT_RIGHT;
	double x = (level ? diagram->width : 0) + 9 * way;

	if (!route && !layout->whole && level)
		return;
	x += way * figure_text(cr, x, y, 11, side, FAINT_INK,
			       name_binary(port, layout->wiring->port_bits).text);
	x += 8 * way;
	figure_text(cr, x, y, 13, side | (route ? TEXT_BOLD : 0), INK, phrase("%u", port).text);
	if (!route || !level)
		return;

	/* Colour alone must not be what tells two circuits apart. */
	x += figure_text_width(cr, 13, TEXT_BOLD,
			       phrase("%u", layout->wiring->network.ports - 1).text) + 8;
	figure_text(cr, x, y, 11, TEXT_BOLD, colour_mix(route_colour(route), 0, 0.15),
		    phrase("from %u", route->entries->src).text);
}

void diagram_ports(cairo_t *cr, const struct diagram *diagram)
{
	const struct layout *layout = &diagram->layout;

	for (uint32_t level = 0; level <= layout->wiring->stages; level += layout->wiring->stages)
		for (uint32_t i = 0; i < column_lines(&layout->columns[level]); i++)
			label_port(cr, diagram, level, column_line(&layout->columns[level], i));
}

static void draw_disc(cairo_t *cr, double x, double y, uint32_t fill, uint32_t edge)
{
	cairo_new_sub_path(cr);
	cairo_arc(cr, x, y, MARK_RADIUS, 0, 2 * M_PI);
	figure_colour(cr, fill);
	cairo_fill_preserve(cr);
	figure_stroke(cr, edge, 1.4);
}

/* A lightning bolt on a black disc. */
static void mark_fault(cairo_t *cr, double x, double y)
{
	static const double bolt[][2] = {
		{ 1.6, -5.6 }, { -3.4, 1 }, { -0.4, 1 }, { -1.6, 5.6 }, { 3.4, -1 }, { 0.4, -1 },
	};

	draw_disc(cr, x, y, INK, INK);
	for (unsigned int i = 0; i < sizeof(bolt) / sizeof(*bolt); i++)
		cairo_line_to(cr, x + bolt[i][0], y + bolt[i][1]);
	figure_colour(cr, 0xf0e442);
	cairo_fill(cr);
}

static void hatch_switch(cairo_t *cr, const cairo_rectangle_t *box)
{
	cairo_save(cr);
	trace_box(cr, box);
	cairo_clip(cr);
	for (double x = box->x - box->height; x < box->x + box->width; x += 7) {
		cairo_move_to(cr, x, box->y + box->height);
		cairo_rel_line_to(cr, box->height, -box->height);
	}
	figure_stroke(cr, SWITCH_EDGE, 1);
	cairo_restore(cr);
	trace_box(cr, box);
	figure_stroke(cr, INK, 1.8);
	mark_fault(cr, box->x + box->width, box->y + box->height / 2);
}

void diagram_faults(cairo_t *cr, const struct diagram *diagram)
{
	const struct layout *layout = &diagram->layout;

	for (size_t i = 0; i < layout->damage_count; i++) {
		const struct damage *damage = &layout->damage[i];

		if (damage->whole_switch) {
			const cairo_rectangle_t box = switch_box(diagram, damage->level,
								 damage->line);

			hatch_switch(cr, &box);
		} else {
			mark_fault(cr, diagram->x[damage->level] + STUB,
				   layout_y(layout, damage->level, damage->line));
		}
	}
}

void diagram_stroke_route(cairo_t *cr, const struct picture_route *route)
{
	static const double dashes[] = { 4, 6.5 }, dots[] = { 0.1, 5.5 };

	if (route->cut)
		cairo_set_dash(cr, dots, 2, 0);
	else if (!route_granted(route))
		cairo_set_dash(cr, dashes, 2, 0);
	figure_stroke(cr, route_colour(route),
		      route_granted(route) ? ROUTE_WIDTH : ROUTE_WIDTH - 0.6);
	cairo_set_dash(cr, NULL, 0, 0);
}

void diagram_stop(cairo_t *cr, double x, double y, const struct picture_route *route)
{
	const double arm = 3;

	draw_disc(cr, x, y, route_colour(route), PAPER);
	cairo_move_to(cr, x - arm, y - arm);
	cairo_line_to(cr, x + arm, y + arm);
	cairo_move_to(cr, x - arm, y + arm);
	cairo_line_to(cr, x + arm, y - arm);
	figure_stroke(cr, PAPER, 1.9);
}

static void draw_symbol(cairo_t *cr, double x, double y, const struct legend_item *item)
{
	if (item->is_fault)
		mark_fault(cr, x + 18, y);
	if (!item->route)
		return;
	cairo_move_to(cr, x, y);
	cairo_rel_line_to(cr, 24, 0);
	diagram_stroke_route(cr, item->route);
	if (!route_granted(item->route))
		diagram_stop(cr, x + 18, y, item->route);
}

double diagram_legend(cairo_t *cr, double y, double width, const struct legend *legend)
{
	/* Items start on a grid, so that rows of like ones make columns. */
	const double symbol = 32, grid = 44, row = 21;
	const struct legend_item *end = legend->items + legend->count;
	double x = 0;

	for (const struct legend_item *item = legend->items; item < end; item++) {
		const char *text = item->words.text;
		const double length = symbol + figure_text_width(cr, TEXT_SIZE, 0, text);

		if (x && x + length > width) {
			x = 0;
			y += row;
		}
		draw_symbol(cr, x, y + row / 2, item);
		figure_text(cr, x + symbol, y + row / 2, TEXT_SIZE, TEXT_LEFT, INK, text);
		x += grid * ceil((length + 14) / grid);
	}
	return legend->count ? y + row : y;
}
