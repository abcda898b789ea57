/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Cairo, as the pictures use it. Lengths are in points. */
#ifndef OMEGACTL_PICTURE_FIGURE_H
#define OMEGACTL_PICTURE_FIGURE_H

#include <cairo.h>

#include "picture/picture.h"

#define PAPER		0xffffff
#define INK		0x1f2430
#define FAINT_INK	0x6b7280
#define TEXT_SIZE	12

/* Draws something, anywhere. It must draw the same each time. */
typedef void figure_fn(cairo_t *cr, const void *data);

/* The box that holds all that @paint draws. */
cairo_rectangle_t figure_measure(figure_fn *paint, const void *data);
/* The box that holds both. */
cairo_rectangle_t figure_union(cairo_rectangle_t a, cairo_rectangle_t b);

/* One page: what @paint draws of @data, which lies within @body. */
struct figure {
	figure_fn *paint;
	const void *data;
	cairo_rectangle_t body;
};

/* Only a PDF can have several. */
bool figure_has_pages(const char *file);

/* Writes @count @pages, each just large enough for its body and the titles of @picture. */
void figure_write(const char *file, const struct picture *picture, const struct figure *pages,
		  size_t count);

void figure_colour(cairo_t *cr, uint32_t colour);
/* Strokes the current path, and forgets it. */
void figure_stroke(cairo_t *cr, uint32_t colour, double width);

enum text_style {
	TEXT_LEFT = 0,
	TEXT_CENTRE = 1 << 0,
	TEXT_RIGHT = 1 << 1,
	TEXT_BOLD = 1 << 2,
};

/* Draws @text with its middle at height @y, and returns its width. */
double figure_text(cairo_t *cr, double x, double y, double size, unsigned int style,
		   uint32_t colour, const char *text);
double figure_text_width(cairo_t *cr, double size, unsigned int style, const char *text);

#endif /* OMEGACTL_PICTURE_FIGURE_H */
