/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Files of requests, traces and flows as tables: titles, a header, comments and rows. */
#ifndef OMEGACTL_TABLE_H
#define OMEGACTL_TABLE_H

#include "parse/preamble.h"

struct table {
	struct input input;
	struct preamble preamble;
	struct header header;	/* the one in force */
	char separator;
	unsigned int headers;	/* that have been in force, not counting the usual one */
	unsigned long rows;	/* read so far */
	unsigned long rows_uncounted;	/* of those, what the caller found to be labels */
	bool is_matrix;		/* known from the first row on */

	/* The last row read: */
	const char *line;	/* without its comment */
	struct cells cells;
	bool fits;		/* it has the header's cells, and so @row is filled */
	struct word row[COLUMNS];	/* a column that the file lacks is empty */
	struct digits digits[COLUMNS];
};

/* @path is "-" for standard input. @header is the value of --header, or NULL. */
void table_open(struct table *table, const char *path, const struct schema *schema,
		const char *header, uint32_t ports);
/*
 * Reads the next row, if there is one. One that does not fit is left to the caller,
 * unless a header has rearranged the columns: then it is refused.
 */
bool table_next(struct table *table);
void table_close(struct table *table);

#endif
