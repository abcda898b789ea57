// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Gives each route a colour and a caption. */
#include <math.h>
#include <stdio.h>

#include "cli.h"
#include "legend.h"
#include "output/names.h"

#define MAX_FAULTS_NAMED 8

uint32_t colour_mix(uint32_t from, uint32_t to, double amount)
{
	uint32_t colour = 0;

	for (int shift = 0; shift < 24; shift += 8)
		colour |= lround((from >> shift & 0xff) * (1 - amount) +
				 (to >> shift & 0xff) * amount) << shift;
	return colour;
}

/*
 * Six hues of the Okabe-Ito palette, made for colour-blind readers, then violet
 * and wine in place of its yellow and black, which vanish on paper or on a dark
 * terminal. Further routes get darker and lighter shades of the same.
 */
uint32_t route_colour(const struct picture_route *route)
{
	static const uint32_t hues[PICTURE_HUES] = {
		0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00, 0x56b4e9, 0x785ef0, 0x882255,
	};
	static const double shades[] = { 0, -0.36, 0.36, -0.18, 0.18, -0.52, 0.27, -0.27 };
	const uint32_t round = route->colour / PICTURE_HUES;
	const double shade = shades[round % ARRAY_SIZE(shades)];
	/* Shuffles bring sources 0, 8, 16, ... side by side, so each round starts elsewhere. */
	const uint32_t hue = hues[(route->colour + 3 * round) % PICTURE_HUES];

	return colour_mix(hue, shade > 0 ? 0xffffff : 0, fabs(shade));
}

static void describe_route(struct legend_item *item, const struct picture_route *route)
{
	*item = (struct legend_item) { .symbol = LEGEND_ROUTE, .route = route };
	snprintf(item->text, sizeof(item->text), "%s%s%s",
		 name_request(route->entries, route->count).text, *route->remark.text ? " " : "",
		 route->remark.text);
}

/* Circuits come first, and all fit. Refusals have the room that is left. */
size_t legend_add_routes(struct legend_item *items, size_t count, const struct picture_panel *panel)
{
	size_t left = panel->count;

	for (int granted = 1; granted >= 0; granted--) {
		for (size_t i = 0; i < panel->count && count < LEGEND_MAX_ITEMS - 2; i++) {
			if (route_granted(&panel->routes[i]) == granted) {
				describe_route(&items[count++], &panel->routes[i]);
				left--;
			}
		}
	}
	if (left) {
		items[count] = (struct legend_item) { .symbol = LEGEND_NONE };
		snprintf(items[count++].text, sizeof(items->text), "and %zu more", left);
	}
	return count;
}

size_t legend_add_faults(struct legend_item *items, size_t count, const struct picture *picture)
{
	struct legend_item *item = &items[count];
	const size_t room = sizeof(item->text);
	size_t used = 0;
	uint32_t i;

	if (!picture->fault_count)
		return count;
	*item = (struct legend_item) { .symbol = LEGEND_FAULT };
	for (i = 0; i < picture->fault_count && i < MAX_FAULTS_NAMED; i++)
		used += snprintf(item->text + used, room - used, "%s %.12s", i ? "," : "broken:",
				 name_fault(picture->wiring, &picture->faults[i]).text);
	if (i < picture->fault_count)
		snprintf(item->text + used, room - used, " and %u more", picture->fault_count - i);
	return count + 1;
}
