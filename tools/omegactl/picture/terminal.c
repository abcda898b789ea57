// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Routes through the network, drawn in characters. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "canvas.h"
#include "channel.h"
#include "cli.h"
#include "legend.h"
#include "output/names.h"
#include "parse/switches.h"
#include "shades.h"

#define DEFAULT_WIDTH	100
#define MARK_STOP	"✗"
#define MARK_FAULT	"↯"

/* How the shuffles are shown: the first of these that fits. */
enum style {
	ALL_LINKS,
	USED_LINKS,
	NUMBERS,	/* no wires, but at each input the source of the route on it */
};

/**
 * struct sheet - a panel in characters
 * @layout: its heights, in rows
 * @style: how the shuffles are shown
 * @digits: in the highest port number
 * @inside: the width of a switch, less its sides
 * @channels: the wires before each stage, and any after the last
 * @x: for each level, the first column of its links; then the width of all
 * @exit: the column in which the last links reach their ports
 * @canvas: what is drawn
 */
struct sheet {
	struct layout layout;
	enum style style;
	int digits;
	int inside;
	struct channel channels[OMEGA_MAX_STAGES + 1];
	int x[OMEGA_MAX_STAGES + 2];
	int exit;
	struct canvas canvas;
};

static int screen_width(void)
{
	const char *columns = getenv("COLUMNS");
	struct winsize window;

	if (columns && atoi(columns) > 0)
		return atoi(columns);
	return !ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) && window.ws_col ? window.ws_col :
									     DEFAULT_WIDTH;
}

static struct pen pen_of(const struct picture_route *route)
{
	if (!route)
		return (struct pen) { STROKE_LIGHT, FAINT };
	return (struct pen) {
		.stroke = route_granted(route) ? STROKE_HEAVY : STROKE_DOUBLE,
		.colour = route_colour(route),
	};
}

/* The left side of the switches at @level. */
static int switch_x(const struct sheet *sheet, uint32_t level)
{
	return sheet->x[level] - sheet->inside - 2;
}

static bool lay_channel(struct sheet *sheet, uint32_t level)
{
	const struct layout *layout = &sheet->layout;
	struct channel *channel = &sheet->channels[level];

	*channel = (struct channel) { .tracks = sheet->digits + 2 };
	if (sheet->style == NUMBERS)
		return true;
	for (uint32_t i = 0; i < column_lines(&layout->columns[level]); i++) {
		const uint32_t line = column_line(&layout->columns[level], i);

		if (sheet->style == ALL_LINKS || layout_route_at(layout, level, line))
			channel_add(channel, line, layout_y(layout, level, line),
				    layout_end_y(layout, level, line));
	}
	return channel_route(channel, layout->height);
}

static bool has_exit_wires(const struct sheet *sheet)
{
	return sheet->style != NUMBERS &&
	       !layout_is_straight(&sheet->layout, sheet->layout.wiring->stages);
}

/* Returns whether the wires could be laid; then @x is set. */
static bool lay_out(struct sheet *sheet, enum style style)
{
	const struct omega_wiring *wiring = sheet->layout.wiring;
	const int label = sheet->digits + wiring->port_bits + 2;

	sheet->style = style;
	sheet->x[0] = label;
	for (uint32_t level = 0; level < wiring->stages; level++) {
		if (!lay_channel(sheet, level))
			return false;
		sheet->x[level + 1] = sheet->x[level] + sheet->channels[level].tracks + 2 +
				      sheet->inside + 2;
	}
	sheet->exit = sheet->x[wiring->stages];
	if (has_exit_wires(sheet)) {
		if (!lay_channel(sheet, wiring->stages))
			return false;
		sheet->exit += sheet->channels[wiring->stages].tracks + 1;
	}
	sheet->x[wiring->stages + 1] = sheet->exit + 2 + label + strlen(" from ") + sheet->digits;
	return true;
}

/*
 * A part of a large network may go on in further strips. A whole one should be
 * seen at once, unless it @needs_all of its links to be read.
 */
static void choose_style(struct sheet *sheet, int width, bool needs_all)
{
	const int *total = &sheet->x[sheet->layout.wiring->stages + 1];
	const bool whole = sheet->layout.whole;

	if (whole && lay_out(sheet, ALL_LINKS) && (needs_all || *total <= width))
		return;
	if (lay_out(sheet, USED_LINKS) && (!whole || *total <= width))
		return;
	lay_out(sheet, NUMBERS);
}

static void draw_switch(struct sheet *sheet, uint32_t level, uint32_t row)
{
	const int size = sheet->layout.columns[level].size;
	const int left = switch_x(sheet, level), right = sheet->x[level] - 1;
	const int top = (int)layout_y(&sheet->layout, level, row * size) - 1;
	const int bottom = top + size + 1;
	const struct name name = name_switch(level - 1, row);
	const struct pen pen = { STROKE_LIGHT, PLAIN };
	struct canvas *canvas = &sheet->canvas;

	canvas_line(canvas, left, top, right, top, pen);
	canvas_line(canvas, left, bottom, right, bottom, pen);
	canvas_line(canvas, left, top, left, bottom, pen);
	canvas_line(canvas, right, top, right, bottom, pen);
	for (int y = top + 1; y < bottom; y++) {
		canvas_text(canvas, left, y, PLAIN, "┤");
		canvas_text(canvas, right, y, PLAIN, "├");
	}
	canvas_text(canvas, left + 1 + (sheet->inside - strlen(name.text)) / 2, top, PLAIN,
		    name.text);
}

static void draw_wires(struct sheet *sheet, uint32_t level)
{
	const struct channel *channel = &sheet->channels[level];
	const bool last = level == sheet->layout.wiring->stages;

	for (unsigned int i = 0; i < channel->wires; i++) {
		const struct pen pen =
			pen_of(layout_route_at(&sheet->layout, level, channel->lines[i]));
		int x = sheet->x[level], y = channel->bends[i].from;

		for (const struct bend *bend = &channel->bends[i]; bend; bend = bend->rest) {
			const int track = sheet->x[level] + 1 + bend->track;

			canvas_line(&sheet->canvas, x, y, track, y, pen);
			canvas_line(&sheet->canvas, track, y, track, bend->to, pen);
			x = track;
			y = bend->to;
		}
		canvas_line(&sheet->canvas, x, y, last ? sheet->exit : switch_x(sheet, level + 1),
			    y, pen);
	}
}

/*
 * A 2x2 switch shows its setting as lines; a larger one names the input of each
 * output. If @forks, the input of @leg also feeds the output straight ahead.
 */
static void draw_setting(struct sheet *sheet, const struct leg *leg, struct pen pen, bool forks)
{
	const struct layout *layout = &sheet->layout;
	const uint32_t size = layout->columns[leg->level].size;
	const int in = layout_y(layout, leg->level, leg->in);
	const int out = layout_y(layout, leg->level, leg->line);
	const int left = switch_x(sheet, leg->level), right = sheet->x[leg->level] - 1;
	const int middle = left + sheet->inside / 2;
	struct canvas *canvas = &sheet->canvas;

	if (size > 2) {
		canvas_text(canvas, right - 3 - (leg->in % size > 9) - (leg->line % size > 9), out,
			    pen.colour, phrase("%u→%u", leg->in % size, leg->line % size).text);
	} else if (in == out) {
		canvas_line(canvas, left, in, right, in, pen);
	} else if (forks) {
		canvas_line(canvas, middle, in, middle, out, pen);
		canvas_line(canvas, middle, out, right, out, pen);
	} else {
		canvas_text(canvas, middle, in, pen.colour, in < out ? "╲" : "╱");
		canvas_text(canvas, middle + 1, out, pen.colour, in < out ? "╲" : "╱");
		canvas_line(canvas, left, in, middle, in, pen);
		canvas_line(canvas, middle + 1, out, right, out, pen);
	}
}

static void draw_settings(struct sheet *sheet, const uint8_t *inputs)
{
	const struct omega_wiring *wiring = sheet->layout.wiring;
	const uint32_t ports = wiring->network.ports;

	for (uint32_t link = ports; link < wiring->links; link++) {
		const uint32_t first = link - link % wiring->switch_size[link / ports - 1];
		const struct leg leg = {
			.level = link / ports,
			.in = first % ports + inputs[link],
			.line = link % ports,
		};

		if (inputs[link] != SWITCH_IDLE)
			draw_setting(sheet, &leg, (struct pen) { STROKE_HEAVY, PLAIN },
				     inputs[first + inputs[link]] == inputs[link]);
	}
}

/* In place of a wire: a stub where it leaves, and its route's source where it arrives. */
static void draw_number(struct sheet *sheet, const struct leg *leg)
{
	const struct layout *layout = &sheet->layout;
	const int x = sheet->x[leg->level], y = layout_y(layout, leg->level, leg->line);
	const int end = switch_x(sheet, leg->level + 1);
	const int end_y = layout_end_y(layout, leg->level, leg->line);
	const struct pen pen = pen_of(leg->route);

	if (layout_route_at(layout, leg->level, leg->line) != leg->route)
		return;
	canvas_text(&sheet->canvas, end - 1 - sheet->digits, end_y, pen.colour,
		    phrase("%*u", sheet->digits, leg->route->entries->src).text);
	canvas_line(&sheet->canvas, end - 1, end_y, end, end_y, pen);
	canvas_text(&sheet->canvas, x, y, pen.colour, route_granted(leg->route) ? "━" : "═");
}

static void draw_ports(struct sheet *sheet, uint32_t level)
{
	const struct layout *layout = &sheet->layout;
	const int bits = layout->wiring->port_bits;
	const int x = level ? sheet->exit + 3 : 0;
	const bool wired = level && has_exit_wires(sheet);

	for (uint32_t i = 0; i < column_lines(&layout->columns[level]); i++) {
		const uint32_t line = column_line(&layout->columns[level], i);
		const uint32_t port = layout_port(layout, level, line);
		const struct picture_route *route = layout_route_at(layout, level, line);
		const int y = layout_y(layout, level, wired ? port : line);

		if (level && !route && !layout->whole)
			continue;
		canvas_text(&sheet->canvas, level ? x + bits + 1 : x, y,
			    route ? route_colour(route) : PLAIN,
			    phrase("%*u", sheet->digits, port).text);
		canvas_text(&sheet->canvas, level ? x : x + sheet->digits + 1, y, FAINT,
			    name_binary(port, bits).text);
		if (level)
			canvas_line(&sheet->canvas, x - 3, y, x - 2, y, pen_of(route));
		if (level && route)
			canvas_text(&sheet->canvas, x + bits + sheet->digits + 2, y,
				    route_colour(route),
				    phrase("from %u", route->entries->src).text);
	}
}

/* A bar stands on each link whose queue is not about empty, beside the switch that has it. */
static void draw_queues(struct sheet *sheet, const struct picture *picture)
{
	static const char *const bars[] = {
		"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█",
	};
	const struct layout *layout = &sheet->layout;

	for (uint32_t level = 0; level <= layout->wiring->stages; level++) {
		const bool at_end = picture->shades->at_inputs && level < layout->wiring->stages;
		const int x = at_end ? switch_x(sheet, level + 1) - 1 : sheet->x[level];

		for (uint32_t line = 0; line < layout->wiring->network.ports; line++) {
			const double amount = shades_amount(picture, level, line);
			const int eighths = lround(amount * ARRAY_SIZE(bars));

			if (eighths)
				canvas_text(&sheet->canvas, x,
					    (at_end ? layout_end_y : layout_y)(layout, level, line),
					    PLAIN, bars[eighths - 1]);
		}
	}
}

/* A broken switch is filled with marks. */
static void draw_damage(struct sheet *sheet, const struct damage *damage)
{
	const int x = sheet->x[damage->level];
	const int top = layout_y(&sheet->layout, damage->level, damage->line);
	const int size = sheet->layout.columns[damage->level].size;

	if (!damage->whole_switch) {
		canvas_text(&sheet->canvas, x, top, PLAIN, MARK_FAULT);
		return;
	}
	for (int y = top; y < top + size; y++)
		for (int i = 0; i < sheet->inside; i++)
			canvas_text(&sheet->canvas, x - 2 - i, y, PLAIN, MARK_FAULT);
}

static void draw_marks(struct sheet *sheet)
{
	const struct layout *layout = &sheet->layout;

	for (size_t i = 0; i < layout->damage_count; i++)
		draw_damage(sheet, &layout->damage[i]);
	for (const struct leg *leg = layout->legs; leg < layout->legs + layout->leg_count; leg++)
		if (leg->stops)
			canvas_text(&sheet->canvas,
				    leg->level ? switch_x(sheet, leg->level) : sheet->x[0] - 1,
				    layout_y(layout, leg->level, leg->level ? leg->in : leg->line),
				    route_colour(leg->route), MARK_STOP);
}

static void draw_sheet(struct sheet *sheet, const struct picture *picture)
{
	const struct layout *layout = &sheet->layout;
	const uint32_t stages = layout->wiring->stages;

	for (uint32_t level = 1; level <= stages; level++) {
		for (uint32_t i = 0; i < layout->columns[level].count; i++)
			draw_switch(sheet, level, layout->columns[level].rows[i]);
		draw_wires(sheet, level - 1);
	}
	if (has_exit_wires(sheet))
		draw_wires(sheet, stages);
	if (picture->settings)
		draw_settings(sheet, picture->settings);
	for (const struct leg *leg = layout->legs; leg < layout->legs + layout->leg_count; leg++) {
		if (leg->level && route_granted(leg->route))
			draw_setting(sheet, leg, pen_of(leg->route),
				     layout_route_at(layout, leg->level, leg->in) == leg->route);
		if (sheet->style == NUMBERS && leg->level < stages && !leg->stops)
			draw_number(sheet, leg);
	}
	draw_ports(sheet, 0);
	draw_ports(sheet, stages);
	if (picture->shades && layout->whole)
		draw_queues(sheet, picture);
	draw_marks(sheet);
}

/* What is too wide is cut after a stage, and goes on below. */
static void print_strips(const struct sheet *sheet, int width)
{
	const uint32_t stages = sheet->layout.wiring->stages;
	int left = 0;

	for (uint32_t level = 1; level <= stages; level++) {
		const int right = sheet->x[level + (level == stages)] + (level < stages);
		const int next = level + 1 < stages ? sheet->x[level + 1] + 1 : sheet->canvas.width;

		if (level < stages && next - left <= width)
			continue;
		putchar('\n');
		canvas_print(&sheet->canvas, left, right);
		left = right - 1;
	}
}

static void print_legend(const struct sheet *sheet, const struct picture *picture, int width)
{
	struct legend legend;
	int x = 0;

	legend_init(&legend, picture, picture->panels);
	for (size_t i = 0; i < legend.count; i++) {
		const struct legend_item *item = &legend.items[i];
		const int length = 3 + strlen(item->words.text);

		if (!x || x + 3 + length > width) {
			putchar('\n');
			x = 0;
		} else {
			x += printf("   ");
		}
		if (item->route)
			canvas_say(&sheet->canvas, route_colour(item->route),
				   route_granted(item->route) ? "━━ " : "═" MARK_STOP " ");
		printf("%s%s", item->is_fault ? MARK_FAULT " " : "", item->words.text);
		x += length;
	}
	if (legend.count)
		putchar('\n');

	if (picture->shades && sheet->layout.whole)
		printf("▁▄█ %s: up to %u\n", picture->shades->meaning,
		       picture->shades->capacity);
	if (!sheet->layout.whole)
		printf("Only the switches on these paths are drawn.\n");
	if (sheet->style == NUMBERS)
		printf("No room for links: inputs show their sources. Try -o FILE.svg.\n");
	else if (sheet->style == USED_LINKS && sheet->layout.whole)
		printf("No room for idle links: try a wider window, or -o FILE.svg.\n");
}

void picture_print(const struct picture *picture)
{
	const struct omega_wiring *wiring = picture->wiring;
	struct sheet *sheet __autofree = xcalloc(1, sizeof(*sheet));
	const int width = screen_width();
	const uint32_t last = wiring->stages - 1;
	const int name = strlen(name_switch(last, wiring->network.ports /
						  wiring->switch_size[last] - 1).text);

	sheet->digits = snprintf(NULL, 0, "%u", wiring->network.ports - 1);
	sheet->inside = MAX(name + name % 2, wiring->network.radix > 8 ? 6 : 4);
	layout_init(&sheet->layout, picture, picture->panels, 1, 2);
	choose_style(sheet, width, picture->settings);
	canvas_init(&sheet->canvas, sheet->x[wiring->stages + 1], sheet->layout.height);
	draw_sheet(sheet, picture);
	print_strips(sheet, width);
	print_legend(sheet, picture, width);
	free(sheet->canvas.cells);
	layout_destroy(&sheet->layout);
}
