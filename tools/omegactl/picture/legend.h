/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The colours of a picture, and the words that explain them. */
#ifndef OMEGACTL_PICTURE_LEGEND_H
#define OMEGACTL_PICTURE_LEGEND_H

#include "picture/picture.h"

/* Colours are 0xRRGGBB. This one is a share @amount of the way from @from to @to. */
uint32_t colour_mix(uint32_t from, uint32_t to, double amount);
uint32_t route_colour(const struct picture_route *route);

enum legend_symbol {
	LEGEND_NONE,
	LEGEND_ROUTE,
	LEGEND_FAULT,
};

struct legend_item {
	enum legend_symbol symbol;
	const struct picture_route *route;
	char text[160];
};

#define LEGEND_MAX_ITEMS 80

/* Each adds to the @count @items, and returns the new count. */
size_t legend_add_routes(struct legend_item *items, size_t count,
			 const struct picture_panel *panel);
size_t legend_add_faults(struct legend_item *items, size_t count, const struct picture *picture);

#endif /* OMEGACTL_PICTURE_LEGEND_H */
