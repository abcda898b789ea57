/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The command line of sim and sweep: the values of each option, and their combinations. */
#ifndef OMEGACTL_SIMULATE_GRID_H
#define OMEGACTL_SIMULATE_GRID_H

#include "options.h"

#define GRID_MAX_POINTS 1000000

/* Tables that a result can have, and its picture. */
enum detail {
	PER_STAGE = 1 << 0,
	PER_PORT = 1 << 1,
	PER_LINK = 1 << 2,
	PER_PACKET = 1 << 3,
	INTERVALS = 1 << 4,
	PICTURE = 1 << 5,
};

struct axis {
	char **values;
	uint32_t count;		/* 0 if the option was not given */
	const char *grouped;	/* a list as typed, if it also reads as digits in groups */
	uint64_t grouped_value;	/* the first number of that reading */
};

/**
 * struct grid - starts as zeros but for @lists
 * @lists: take lists and ranges; if not, the grid is one point
 * @axes: the values of each option
 * @swept: the options that have several, in the order typed. The last changes fastest.
 * @swept_count: how many those are
 * @points: combinations of values
 * @engine: --engine
 * @details: &enum detail
 * @columns: --columns, or NULL
 * @typed: all the options that were given, in order
 * @typed_count: how many those are
 */
struct grid {
	bool lists;
	struct axis axes[OPTIONS];
	enum option_id swept[OPTIONS];
	unsigned int swept_count;
	uint32_t points;
	enum omega_engine engine;
	unsigned int details;
	const char *columns;
	enum option_id typed[OPTIONS];
	unsigned int typed_count;
};

/* The Output options are among them. Once they are parsed, the grid is to be finished. */
void add_grid_options(struct grid *grid);
void grid_finish(struct grid *grid);

/* Dies if out_format cannot hold the tables that were asked for. */
void grid_check_tables(const struct grid *grid);

/* Which of the values of option @id is that of @point. */
uint32_t grid_index(const struct grid *grid, uint32_t point, enum option_id id);

/* The options of @point as typed, NULL for those not given. */
void grid_point(const struct grid *grid, uint32_t point, const char *given[OPTIONS]);

/* The bits of the options that were given a single value. */
uint64_t grid_fixed(const struct grid *grid);

#endif
