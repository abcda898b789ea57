// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Routes through the network, drawn with Cairo in a grid of panels. */
#include <math.h>
#include <stdlib.h>

#include "cli.h"
#include "parse/switches.h"
#include "shades.h"

#define PANEL_GAP	36
/* A page of a PDF takes the panels that fit in this, or one. */
#define PAGE_WIDTH	2880
#define PAGE_HEIGHT	1620

struct panel {
	const struct picture *picture;
	const char *title;
	struct diagram diagram;
	struct legend legend;
};

/* The panels of a page. Each gets a @cell, which is large enough for any of them. */
struct grid {
	struct panel *panels;
	size_t count;
	size_t columns;
	cairo_rectangle_t cell;
};

static void paint_idle_links(cairo_t *cr, const struct diagram *diagram)
{
	const struct layout *layout = &diagram->layout;

	for (uint32_t level = 0; level <= layout->wiring->stages; level++) {
		const struct column *column = &layout->columns[level];

		for (uint32_t i = 0; i < column_lines(column); i++) {
			const uint32_t line = column_line(column, i);

			if (layout->whole) {
				diagram_trace_link(cr, diagram, level, line);
			} else if (level) {
				/* Its other ends are out of sight, so a switch just gets pins. */
				cairo_move_to(cr, diagram->x[level] + 7,
					      layout_y(layout, level, line));
				cairo_rel_line_to(cr, -diagram->box - 14, 0);
			}
		}
	}
	figure_stroke(cr, IDLE_WIRE, 1.1);
}

static void paint_switches(cairo_t *cr, const struct diagram *diagram)
{
	const struct layout *layout = &diagram->layout;

	for (uint32_t level = 1; level <= layout->wiring->stages; level++) {
		const struct column *column = &layout->columns[level];

		for (uint32_t i = 0; i < column->count; i++)
			diagram_switch(cr, diagram, level, column->rows[i] * column->size,
				       IDLE_SWITCH);
	}
}

/* A refusal stops just inside the switch whose output it wanted, or on its own line. */
static double stop_x(const struct diagram *diagram, const struct leg *leg)
{
	return leg->level ? diagram->x[leg->level] - diagram->box + 5 : 1;
}

/* Adds the way through a switch at @level, from line @from on its left to @to on its right. */
static void trace_setting(cairo_t *cr, const struct diagram *diagram, uint32_t level, uint32_t from,
			  uint32_t to)
{
	const double right = diagram->x[level], left = right - diagram->box;
	const double in = layout_y(&diagram->layout, level, from);
	const double out = layout_y(&diagram->layout, level, to);

	cairo_move_to(cr, left, in);
	cairo_line_to(cr, left + 6, in);
	cairo_line_to(cr, right - 6, out);
	cairo_line_to(cr, right, out);
}

static void paint_settings(cairo_t *cr, const struct diagram *diagram, const uint8_t *inputs)
{
	const struct omega_wiring *wiring = diagram->layout.wiring;
	const uint32_t ports = wiring->network.ports;

	for (uint32_t link = ports; link < wiring->links; link++) {
		const uint32_t level = link / ports, line = link % ports;

		if (inputs[link] != SWITCH_IDLE)
			trace_setting(cr, diagram, level,
				      line - line % wiring->switch_size[level - 1] + inputs[link],
				      line);
	}
	figure_stroke(cr, INK, 2);
}

static void trace_leg(cairo_t *cr, const struct diagram *diagram, const struct leg *leg)
{
	if (leg->level)
		trace_setting(cr, diagram, leg->level, leg->in, leg->line);
	if (!leg->stops)
		diagram_trace_link(cr, diagram, leg->level, leg->line);
}

static void paint_routes(cairo_t *cr, const struct diagram *diagram, bool granted)
{
	const struct leg *end = diagram->layout.legs + diagram->layout.leg_count;

	for (const struct leg *leg = diagram->layout.legs; leg < end; leg++) {
		if (route_granted(leg->route) != granted)
			continue;
		trace_leg(cr, diagram, leg);
		if (leg + 1 == end || leg[1].route != leg->route)
			diagram_stroke_route(cr, leg->route);
	}
}

static void paint_stops(cairo_t *cr, const struct diagram *diagram)
{
	const struct layout *layout = &diagram->layout;

	for (const struct leg *leg = layout->legs; leg < layout->legs + layout->leg_count; leg++)
		if (leg->stops)
			diagram_stop(cr, stop_x(diagram, leg),
				     layout_y(layout, leg->level, leg->level ? leg->in : leg->line),
				     leg->route);
}

static void paint_panel(cairo_t *cr, const void *data)
{
	const struct panel *panel = data;
	const struct diagram *diagram = &panel->diagram;
	const struct picture *picture = panel->picture;
	const bool shaded = picture->shades && diagram->layout.whole;
	const double scale = fmax(1, diagram->width / 900);
	double y;

	if (panel->title)
		figure_text(cr, 0, -20 * scale, 15 * scale, TEXT_BOLD, INK, panel->title);
	paint_idle_links(cr, diagram);
	if (shaded)
		shades_paint(cr, diagram, picture);
	else
		paint_switches(cr, diagram);
	if (picture->settings)
		paint_settings(cr, diagram, picture->settings);
	/* Dashes go on top, where a refusal had got a link that is now another's. */
	paint_routes(cr, diagram, true);
	paint_routes(cr, diagram, false);
	diagram_faults(cr, diagram);
	paint_stops(cr, diagram);
	diagram_ports(cr, diagram);
	y = diagram_legend(cr, diagram->layout.height, diagram->width + 60, &panel->legend);
	if (shaded)
		shades_paint_key(cr, picture->shades, y, diagram->width);
}

static void paint_grid(cairo_t *cr, const void *data)
{
	const struct grid *grid = data;

	for (size_t i = 0; i < grid->count; i++) {
		const size_t row = i / grid->columns, column = i % grid->columns;

		cairo_save(cr);
		cairo_translate(cr, column * (grid->cell.width + PANEL_GAP),
				row * (grid->cell.height + PANEL_GAP));
		paint_panel(cr, &grid->panels[i]);
		cairo_restore(cr);
	}
}

/* As near to the 16:9 of a slide as whole panels allow, with the rows evenly filled. */
static size_t choose_columns(const struct grid *grid)
{
	const double ideal = sqrt(grid->count * grid->cell.height / grid->cell.width * 16 / 9);
	const double rows = ceil(grid->count / fmax(1, ceil(ideal - 0.25)));

	return ceil(grid->count / rows);
}

static cairo_rectangle_t grid_body(const struct grid *grid)
{
	const size_t rows = (grid->count + grid->columns - 1) / grid->columns;
	cairo_rectangle_t body = grid->cell;

	body.width += (grid->columns - 1) * (body.width + PANEL_GAP);
	body.height += (rows - 1) * (body.height + PANEL_GAP);
	return body;
}

/* Makes @grid that of the first page. */
static void fit_page(struct grid *grid)
{
	const size_t columns = fmax(1, PAGE_WIDTH / (grid->cell.width + PANEL_GAP));
	const size_t rows = fmax(1, PAGE_HEIGHT / (grid->cell.height + PANEL_GAP));

	if (grid->count > columns * rows) {
		grid->count = columns * rows;
		grid->columns = columns;
	}
}

/* All pages have one size, however few panels are left for the last. */
static void write_pages(const char *file, const struct picture *picture, const struct grid *first)
{
	const size_t count = (picture->panel_count + first->count - 1) / first->count;
	struct figure *pages __autofree = xcalloc(count, sizeof(*pages));
	struct grid *grids __autofree = xcalloc(count, sizeof(*grids));

	for (size_t i = 0; i < count; i++) {
		grids[i] = *first;
		grids[i].panels += i * first->count;
		grids[i].count = fmin(first->count, picture->panel_count - i * first->count);
		pages[i] = (struct figure) { paint_grid, &grids[i], grid_body(first) };
	}
	figure_write(file, picture, pages, count);
}

static void write_panels(const char *file, const struct picture *picture)
{
	struct grid grid = {
		.panels = xcalloc(picture->panel_count, sizeof(*grid.panels)),
		.count = picture->panel_count,
	};

	for (size_t i = 0; i < grid.count; i++) {
		struct panel *panel = &grid.panels[i];

		panel->picture = picture;
		panel->title = picture->panels[i].title;
		diagram_init(&panel->diagram, picture, &picture->panels[i]);
		legend_init(&panel->legend, picture, &picture->panels[i]);
		grid.cell = figure_union(grid.cell, figure_measure(paint_panel, panel));
	}
	grid.columns = choose_columns(&grid);
	if (figure_has_pages(file))
		fit_page(&grid);

	write_pages(file, picture, &grid);
	for (size_t i = 0; i < picture->panel_count; i++)
		layout_destroy(&grid.panels[i].diagram.layout);
	free(grid.panels);
}

void picture_write(const char *file, const struct picture *picture)
{
	struct figure map = { .paint = shades_paint_map, .data = picture };

	if (!picture->shades || picture->panels->count ||
	    picture->wiring->network.ports <= PICTURE_WHOLE_PORTS) {
		write_panels(file, picture);
		return;
	}
	map.body = figure_measure(map.paint, map.data);
	figure_write(file, picture, &map, 1);
}
