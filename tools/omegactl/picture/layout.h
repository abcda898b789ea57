/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What a panel shows and at what height, for the terminal and for Cairo alike. */
#ifndef OMEGACTL_PICTURE_LAYOUT_H
#define OMEGACTL_PICTURE_LAYOUT_H

#include "picture/picture.h"

#define LAYOUT_MAX_LINES 128

/* The switches of a stage that are shown, from the top. Each has @size lines. */
struct column {
	uint32_t size;
	uint32_t count;
	uint32_t rows[LAYOUT_MAX_LINES];
};

/**
 * struct leg - a route's way through one switch and along the link that leaves it
 * @route: whose it is
 * @level: of the link; at level 0 there is no switch
 * @in: the line by which it enters the switch
 * @line: the link's line
 * @stops: the route was refused here, and never got the link
 */
struct leg {
	const struct picture_route *route;
	uint32_t level;
	uint32_t in;
	uint32_t line;
	bool stops;
};

/* A switch or link that is shown and broken: @line is the first that it breaks at @level. */
struct damage {
	bool whole_switch;
	uint32_t level;
	uint32_t line;
};

/**
 * struct layout - one panel
 * @wiring: the network
 * @whole: all of it is shown, not only what the routes touch
 * @columns: for each level, what its links leave from: the sources, then each stage
 * @legs: of all routes
 * @leg_count: entries in @legs
 * @damage: the faults in sight
 * @damage_count: entries in @damage
 * @pitch: from one line of a switch to the next
 * @height: of every column
 */
struct layout {
	const struct omega_wiring *wiring;
	bool whole;
	struct column columns[OMEGA_MAX_STAGES + 1];
	struct leg *legs;
	size_t leg_count;
	struct damage *damage;
	size_t damage_count;
	double pitch;
	double height;
};

/* Dies if the panel would not be legible. Switches are at least @gap apart. */
void layout_init(struct layout *layout, const struct picture *picture,
		 const struct picture_panel *panel, double pitch, double gap);
void layout_destroy(struct layout *layout);

/* The height of a line that is shown, on either side of the switches at @level. */
double layout_y(const struct layout *layout, uint32_t level, uint32_t line);
/* The height at which the link that leaves @level on @line ends. */
double layout_end_y(const struct layout *layout, uint32_t level, uint32_t line);
/* Whether all the links of @level end at the height at which they start. */
bool layout_is_straight(const struct layout *layout, uint32_t level);

/* The port at the outer end of a line of the first or the last level. */
static inline uint32_t layout_port(const struct layout *layout, uint32_t level, uint32_t line)
{
	return level ? omega_wiring_shuffle(layout->wiring, level, line) : line;
}

/* Line number @i, from the top, of those that @column shows. */
static inline uint32_t column_line(const struct column *column, uint32_t i)
{
	return column->rows[i / column->size] * column->size + i % column->size;
}

static inline uint32_t column_lines(const struct column *column)
{
	return column->count * column->size;
}

/* The route to name at a link: the circuit on it, else a refusal that got that far, or NULL. */
const struct picture_route *layout_route_at(const struct layout *layout, uint32_t level,
					    uint32_t line);

#endif /* OMEGACTL_PICTURE_LAYOUT_H */
