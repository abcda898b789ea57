// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Box-drawing characters and colours for the terminal. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "canvas.h"
#include "cli.h"

enum { LEFT = 1, RIGHT = 2, UP = 4, DOWN = 8 };

/* A character, or else the @arms of a line drawn with @pen. */
struct canvas_cell {
	char text[5];
	unsigned char arms;
	struct pen pen;
};

void canvas_init(struct canvas *canvas, int width, int height)
{
	const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");

	*canvas = (struct canvas) {
		.width = width,
		.height = height,
		.coloured = isatty(STDOUT_FILENO) && !(no_colour && *no_colour) &&
			    !(terminal && !strcmp(terminal, "dumb")),
		.cells = xcalloc((size_t)width * height, sizeof(*canvas->cells)),
	};
}

static struct canvas_cell *cell_at(const struct canvas *canvas, int x, int y)
{
	return &canvas->cells[y * canvas->width + x];
}

void canvas_text(struct canvas *canvas, int x, int y, uint32_t colour, const char *text)
{
	for (size_t length; *text && x < canvas->width; text += length) {
		struct canvas_cell *cell = cell_at(canvas, x++, y);

		for (length = 1; (text[length] & 0xc0) == 0x80;)
			length++;
		*cell = (struct canvas_cell) { .pen.colour = colour };
		memcpy(cell->text, text, length);
	}
}

/* The stronger line passes in front of the weaker, which is not seen in that cell. */
static void add_arm(struct canvas_cell *cell, unsigned int arm, struct pen pen)
{
	if (*cell->text || pen.stroke < cell->pen.stroke)
		return;
	if (pen.stroke > cell->pen.stroke)
		cell->arms = 0;
	cell->arms |= arm;
	cell->pen = pen;
}

void canvas_line(struct canvas *canvas, int x, int y, int to_x, int to_y, struct pen pen)
{
	const int dx = (to_x > x) - (to_x < x), dy = (to_y > y) - (to_y < y);
	const unsigned int ahead = dx > 0 ? RIGHT : dx < 0 ? LEFT : dy > 0 ? DOWN : UP;
	const unsigned int behind = ahead ^ (dx ? LEFT | RIGHT : UP | DOWN);

	for (; x != to_x || y != to_y; x += dx, y += dy) {
		add_arm(cell_at(canvas, x, y), ahead, pen);
		add_arm(cell_at(canvas, x + dx, y + dy), behind, pen);
	}
}

static const char *cell_text(const struct canvas_cell *cell)
{
	static const char *const lines[][16] = {
		[STROKE_NONE] = { " " },
		[STROKE_LIGHT] = { " ", "─", "─", "─", "│", "┘", "└", "┴",
				   "│", "┐", "┌", "┬", "│", "┤", "├", "┼" },
		[STROKE_DOUBLE] = { " ", "═", "═", "═", "║", "╝", "╚", "╩",
				    "║", "╗", "╔", "╦", "║", "╣", "╠", "╬" },
		[STROKE_HEAVY] = { " ", "━", "━", "━", "┃", "┛", "┗", "┻",
				   "┃", "┓", "┏", "┳", "┃", "┫", "┣", "╋" },
	};

	return *cell->text ? cell->text : lines[cell->pen.stroke][cell->arms];
}

/* The nearest of the six levels in the cube of a 256-colour terminal: 0, 95, 135, ... */
static unsigned int cube_level(uint32_t value)
{
	value &= 0xff;
	return value < 48 ? 0 : value < 115 ? 1 : (value - 35) / 40;
}

static void set_colour(const struct canvas *canvas, uint32_t colour)
{
	if (!canvas->coloured)
		return;
	if (colour == PLAIN)
		fputs("\033[0m", stdout);
	else if (colour == FAINT)
		fputs("\033[0;2m", stdout);
	else
		printf("\033[0;38;5;%um", 16 + 36 * cube_level(colour >> 16) +
		       6 * cube_level(colour >> 8) + cube_level(colour));
}

void canvas_say(const struct canvas *canvas, uint32_t colour, const char *text)
{
	set_colour(canvas, colour);
	fputs(text, stdout);
	set_colour(canvas, PLAIN);
}

void canvas_print(const struct canvas *canvas, int left, int right)
{
	for (int y = 0; y < canvas->height; y++) {
		uint32_t colour = PLAIN;
		int end = right;

		while (end > left && *cell_text(cell_at(canvas, end - 1, y)) == ' ')
			end--;
		for (int x = left; x < end; x++) {
			const struct canvas_cell *cell = cell_at(canvas, x, y);
			const char *text = cell_text(cell);

			if (*text != ' ' && cell->pen.colour != colour) {
				colour = cell->pen.colour;
				set_colour(canvas, colour);
			}
			fputs(text, stdout);
		}
		set_colour(canvas, PLAIN);
		putchar('\n');
	}
}
