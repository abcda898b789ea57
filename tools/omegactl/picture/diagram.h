/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The parts of a network, drawn with Cairo where a layout puts them. */
#ifndef OMEGACTL_PICTURE_DIAGRAM_H
#define OMEGACTL_PICTURE_DIAGRAM_H

#include "figure.h"
#include "layout.h"
#include "legend.h"

/* Its contrast with the paper is above 3 to 1, so that it survives a printer or a projector. */
#define IDLE_WIRE	0x7f8896
#define IDLE_SWITCH	0xf4f6f9

/**
 * struct diagram - a layout, and its widths. The sources' lines start at x = 0.
 * @layout: the heights
 * @box: the width of a switch
 * @x: for each level, where its links start: the right side of its switches
 * @width: where the last links end
 */
struct diagram {
	struct layout layout;
	double box;
	double x[OMEGA_MAX_STAGES + 1];
	double width;
};

void diagram_init(struct diagram *diagram, const struct picture *picture,
		  const struct picture_panel *panel);

/* Adds a link to the current path. */
void diagram_trace_link(cairo_t *cr, const struct diagram *diagram, uint32_t level, uint32_t line);

/* Draws the switch at @level whose first line is @line, and its name. */
void diagram_switch(cairo_t *cr, const struct diagram *diagram, uint32_t level, uint32_t line,
		    uint32_t fill);
/* Numbers the ports on both sides. */
void diagram_ports(cairo_t *cr, const struct diagram *diagram);
void diagram_faults(cairo_t *cr, const struct diagram *diagram);

/* Strokes the current path: solid for a circuit, dashed for a refusal. */
void diagram_stroke_route(cairo_t *cr, const struct picture_route *route);
/* Marks where a refused route stops. */
void diagram_stop(cairo_t *cr, double x, double y, const struct picture_route *route);

/* Sets the items in rows of at most @width, from x = 0 and height @y down. Returns their end. */
double diagram_legend(cairo_t *cr, double y, double width, const struct legend *legend);

#endif /* OMEGACTL_PICTURE_DIAGRAM_H */
