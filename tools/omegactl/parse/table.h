/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Request and trace files as tables: titles, headers, comments and cells. */
#ifndef OMEGACTL_TABLE_H
#define OMEGACTL_TABLE_H

#include "parse/input.h"

/* In the order that they have when no header names them. */
enum column {
	COLUMN_CYCLE,		/* traces only */
	COLUMN_SRC,
	COLUMN_DST,
	COLUMN_PATH,		/* requests only, and only under a header */
	COLUMN_REQUEST,		/* the same; the rows of a multicast share its number */
	COLUMNS,
};

#define NO_CELL (-1)

struct layout {
	int cell[COLUMNS];	/* where each column is in a row, or NO_CELL */
	unsigned int width;	/* cells in a row */
	char separator;		/* 0: any run of blanks and separators */
};

struct table {
	struct input input;
	enum column first;	/* the columns from this to COLUMN_DST must be there */
	struct layout layout;
	unsigned int headers;	/* read so far, outside comments */
	bool rearranged;	/* the layout is not the usual one */
	bool started;		/* a row has been read */
};

void table_open(struct table *table, const char *path, enum column first);
/* The next line that should be a row, or NULL. */
const char *table_line(struct table *table);
/*
 * Finds the columns in @line; one that it lacks is empty. If the cells do not
 * fit, it dies under a header that rearranged them, and otherwise returns false.
 */
bool table_row(const struct table *table, const char *line, struct word row[COLUMNS]);

#endif
