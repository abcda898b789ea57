// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Gives each route a colour and a caption. */
#include <math.h>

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

static void add_route(struct legend *legend, const struct picture_route *route)
{
	legend->items[legend->count++] = (struct legend_item) {
		.route = route,
		.words = phrase("%s%s%s", name_request(route->entries, route->count).text,
				*route->remark.text ? " " : "", route->remark.text),
	};
}

static struct phrase name_faults(const struct picture *picture)
{
	struct phrase words = { "broken:" };

	for (uint32_t i = 0; i < picture->fault_count; i++) {
		if (i == MAX_FAULTS_NAMED)
			return phrase("%s and %u more", words.text, picture->fault_count - i);
		words = phrase("%s%s %s", words.text, i ? "," : "",
			       name_fault(picture->wiring, &picture->faults[i]).text);
	}
	return words;
}

/* Circuits come first, and all fit. Refusals have the room that is left. */
void legend_init(struct legend *legend, const struct picture *picture,
		 const struct picture_panel *panel)
{
	size_t left;

	legend->count = 0;
	for (int granted = 1; granted >= 0; granted--)
		for (size_t i = 0; i < panel->count && legend->count < LEGEND_MAX_ITEMS - 2; i++)
			if (route_granted(&panel->routes[i]) == granted)
				add_route(legend, &panel->routes[i]);
	left = panel->count - legend->count;
	if (left)
		legend->items[legend->count++] =
			(struct legend_item) { .words = phrase("and %zu more", left) };
	if (picture->fault_count)
		legend->items[legend->count++] =
			(struct legend_item) { .is_fault = true, .words = name_faults(picture) };
}
