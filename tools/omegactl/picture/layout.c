// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Chooses the switches that a panel shows, and spreads them over its height. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "layout.h"

/* Where @row is among those shown, or where it belongs. */
static uint32_t column_rank(const struct column *column, uint32_t row)
{
	uint32_t i = 0;

	while (i < column->count && column->rows[i] < row)
		i++;
	return i;
}

static bool column_shows(const struct column *column, uint32_t line)
{
	const uint32_t i = column_rank(column, line / column->size);

	return i < column->count && column->rows[i] == line / column->size;
}

static __noreturn void die_too_many(const struct omega_wiring *wiring)
{
	die("too many paths to draw: above %u ports only the paths asked for are drawn,\n"
	    "and there is room for %u of them here; name fewer requests",
	    PICTURE_WHOLE_PORTS, LAYOUT_MAX_LINES / wiring->network.radix);
}

static void show_line(struct layout *layout, uint32_t level, uint32_t line)
{
	struct column *column = &layout->columns[level];
	const uint32_t row = line / column->size, i = column_rank(column, row);

	if (column_shows(column, line))
		return;
	if (column_lines(column) == LAYOUT_MAX_LINES)
		die_too_many(layout->wiring);
	memmove(&column->rows[i + 1], &column->rows[i], (column->count++ - i) * sizeof(row));
	column->rows[i] = row;
}

static void add_legs(struct layout *layout, const struct picture_route *route,
		     const struct omega_request *entry)
{
	const struct omega_wiring *wiring = layout->wiring;
	const uint32_t ports = wiring->network.ports, stop = route->answer.link;
	const uint32_t last = route_granted(route) ? wiring->stages : stop / ports;
	struct leg leg = { .route = route, .line = entry->src };
	struct omega_path way;

	omega_wiring_follow(wiring, entry->src, route->answer.path, entry->dst, &way);
	for (; leg.level <= last; leg.level++) {
		if (leg.level) {
			leg.in = omega_wiring_shuffle(wiring, leg.level - 1, leg.line);
			leg.line = way.hops[leg.level - 1].link % ports;
		}
		show_line(layout, leg.level, leg.line);

		/* Of a refused multicast, one branch shows where it stopped. */
		leg.stops = !route_granted(route) && leg.level == last;
		if (leg.stops && leg.line != stop % ports)
			break;
		layout->legs = xgrow(layout->legs, layout->leg_count, sizeof(leg));
		layout->legs[layout->leg_count++] = leg;
	}
}

static void add_routes(struct layout *layout, const struct picture_panel *panel)
{
	for (size_t number = 0; number < panel->count; number++) {
		const struct picture_route *route = &panel->routes[number];

		for (uint32_t i = 0; i < route->count; i++)
			add_legs(layout, route, &route->entries[i]);
	}
}

static void add_faults(struct layout *layout, const struct picture *picture)
{
	const uint32_t ports = layout->wiring->network.ports;

	for (uint32_t i = 0; i < picture->fault_count; i++) {
		uint32_t first, count;

		if (omega_wiring_fault_links(layout->wiring, &picture->faults[i], &first, &count))
			die_errno("cannot draw a fault");
		if (!column_shows(&layout->columns[first / ports], first % ports))
			continue;
		layout->damage = xgrow(layout->damage, layout->damage_count,
				       sizeof(*layout->damage));
		layout->damage[layout->damage_count++] = (struct damage) {
			.whole_switch = picture->faults[i].kind == OMEGA_FAULT_SWITCH,
			.level = first / ports,
			.line = first % ports,
		};
	}
}

void layout_init(struct layout *layout, const struct picture *picture,
		 const struct picture_panel *panel, double pitch, double gap)
{
	const struct omega_wiring *wiring = picture->wiring;

	*layout = (struct layout) {
		.wiring = wiring,
		.whole = wiring->network.ports <= PICTURE_WHOLE_PORTS,
		.pitch = pitch,
		/* Never NULL, since loops find its end by adding to it. */
		.legs = xcalloc(1, sizeof(*layout->legs)),
	};
	if (!layout->whole && !panel->count)
		die("nothing to draw: above %u ports only the paths asked for are drawn;\n"
		    "name some requests, as in 1:2",
		    PICTURE_WHOLE_PORTS);

	/* All the sources are spaced like the lines of the first stage, as in a textbook. */
	layout->columns[0].size = layout->whole ? wiring->switch_size[0] : 1;
	for (uint32_t stage = 0; stage < wiring->stages; stage++)
		layout->columns[stage + 1].size = wiring->switch_size[stage];
	for (uint32_t link = 0; layout->whole && link < wiring->links; link++)
		show_line(layout, link / wiring->network.ports, link % wiring->network.ports);
	add_routes(layout, panel);
	add_faults(layout, picture);

	for (uint32_t level = 0; level <= wiring->stages; level++) {
		const struct column *column = &layout->columns[level];

		layout->height = fmax(layout->height, column->count * (column->size * pitch + gap));
	}
}

void layout_destroy(struct layout *layout)
{
	free(layout->legs);
	free(layout->damage);
}

double layout_y(const struct layout *layout, uint32_t level, uint32_t line)
{
	const struct column *column = &layout->columns[level];
	const uint32_t rank = column_rank(column, line / column->size);

	return layout->height * (rank + 0.5) / column->count +
	       layout->pitch * (line % column->size - (column->size - 1) / 2.0);
}

double layout_end_y(const struct layout *layout, uint32_t level, uint32_t line)
{
	const uint32_t end = omega_wiring_shuffle(layout->wiring, level, line);

	if (level < layout->wiring->stages)
		return layout_y(layout, level + 1, end);
	/* Where only some destinations are shown, each stands beside its own link. */
	return layout_y(layout, level, layout->whole ? end : line);
}

bool layout_is_straight(const struct layout *layout, uint32_t level)
{
	const struct column *column = &layout->columns[level];

	if (!layout->whole)
		return level == layout->wiring->stages;
	for (uint32_t line = 0; line < column_lines(column); line++)
		if (layout_end_y(layout, level, line) != layout_y(layout, level, line))
			return false;
	return true;
}

const struct picture_route *layout_route_at(const struct layout *layout, uint32_t level,
					    uint32_t line)
{
	const struct picture_route *route = NULL;

	for (const struct leg *leg = layout->legs; leg < layout->legs + layout->leg_count; leg++)
		if (leg->level == level && leg->line == line && !leg->stops &&
		    (!route || route_granted(leg->route)))
			route = leg->route;
	return route;
}
