/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A network, shaded by how full its queues are or how busy its links. */
#ifndef OMEGACTL_PICTURE_SHADES_H
#define OMEGACTL_PICTURE_SHADES_H

#include "diagram.h"

/* How dark a link is, from 0 to 1. */
double shades_amount(const struct picture *picture, uint32_t level, uint32_t line);

/* Shades the links and switches that @diagram shows, and marks any hot spot. */
void shades_paint(cairo_t *cr, const struct diagram *diagram, const struct picture *picture);
/* The scale of shades, from height @y down, in a size that suits a drawing of @width. */
void shades_paint_key(cairo_t *cr, const struct picture_shades *shades, double y, double width);
/* A network too large for wires, as a column of bands for each stage. @data is its picture. */
void shades_paint_map(cairo_t *cr, const void *data);

#endif /* OMEGACTL_PICTURE_SHADES_H */
