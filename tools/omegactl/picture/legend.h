/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The colours of a picture, and the words that explain them. */
#ifndef OMEGACTL_PICTURE_LEGEND_H
#define OMEGACTL_PICTURE_LEGEND_H

#include "picture/picture.h"

/* Colours are 0xRRGGBB. This one is a share @amount of the way from @from to @to. */
uint32_t colour_mix(uint32_t from, uint32_t to, double amount);
uint32_t route_colour(const struct picture_route *route);

#define LEGEND_MAX_ITEMS 80

/* An item is of a route, of the faults, or only words. */
struct legend {
	struct legend_item {
		const struct picture_route *route;
		bool is_fault;
		struct phrase words;
	} items[LEGEND_MAX_ITEMS];
	size_t count;
};

void legend_init(struct legend *legend, const struct picture *picture,
		 const struct picture_panel *panel);

#endif /* OMEGACTL_PICTURE_LEGEND_H */
