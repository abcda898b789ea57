/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A grid of characters, in which lines join up by themselves. */
#ifndef OMEGACTL_PICTURE_CANVAS_H
#define OMEGACTL_PICTURE_CANVAS_H

#include <stdint.h>

/* Besides 0xRRGGBB. */
#define PLAIN	0x1000000
#define FAINT	0x2000000

/* Where lines meet, the later in this list shows. */
enum stroke { STROKE_NONE, STROKE_LIGHT, STROKE_DOUBLE, STROKE_HEAVY };

struct pen {
	enum stroke stroke;
	uint32_t colour;
};

struct canvas {
	int width;
	int height;
	bool coloured;
	struct canvas_cell *cells;	/* for free() */
};

/* It is coloured if standard output is a terminal and NO_COLOR does not forbid it. */
void canvas_init(struct canvas *canvas, int width, int height);

/* Writes UTF-8, a character to a cell, over whatever is there. */
void canvas_text(struct canvas *canvas, int x, int y, uint32_t colour, const char *text);
/* Joins the middles of two cells in one row or column. */
void canvas_line(struct canvas *canvas, int x, int y, int to_x, int to_y, struct pen pen);

/* Prints the columns from @left up to @right. */
void canvas_print(const struct canvas *canvas, int left, int right);
/* Prints @text where the cursor is, as the canvas would. */
void canvas_say(const struct canvas *canvas, uint32_t colour, const char *text);

#endif /* OMEGACTL_PICTURE_CANVAS_H */
