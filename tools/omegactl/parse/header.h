/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The names of columns, and what a line says of their order. */
#ifndef OMEGACTL_HEADER_H
#define OMEGACTL_HEADER_H

#include "parse/cells.h"

/* In the order that they have when no header names them. */
enum column {
	COLUMN_CYCLE,
	COLUMN_SRC,
	COLUMN_DST,
	COLUMN_RATE,
	COLUMN_LENGTH,
	COLUMN_PATH,
	COLUMN_REQUEST,		/* the rows of a multicast share its number */
	COLUMNS,
};

#define COLUMN_BIT(column)	(1U << (column))
#define NO_CELL			(-1)
/* In bytes. A longer text names nothing. */
#define MAX_HEADER		16384

/* A kind of file. */
struct schema {
	const char *header;	/* its needed columns, in their usual order */
	unsigned int optional;	/* COLUMN_BIT() of those that only a header can add */
	enum column first;	/* the needed ones run from this */
	enum column last;	/* to this */
	bool notation;		/* a line may hold requests, such as 1:2 */
	bool matrix;		/* the file may have a row and a column for each port */
};

static inline unsigned int schema_width(const struct schema *schema)
{
	return schema->last - schema->first + 1;
}

struct header {
	int cell[COLUMNS];	/* where each column is in a row, or NO_CELL */
	unsigned int width;	/* cells in a row */
	unsigned int ignored;	/* cells with a name of no use */
	char separator;
	bool understood;	/* it names every needed column, and none twice */
	bool names_some;
	bool rearranged;	/* its columns are not just the usual ones, in their order */
	bool wordy;		/* a name stands in what could be a sentence */
	bool linked;		/* its cells are the words of one, as in "sorted by time" */
	bool numbered;		/* it could be a row, as "src=0 dst=3" is */
	bool percent;		/* the rates are in hundredths */
};

/* What a file without a header has. */
struct header header_usual(const struct schema *schema);

/*
 * Reads @text as a header with as many cells as @row, or if that is NULL with any
 * number. Returns false if it cannot be cut so.
 */
bool header_read(struct header *header, const struct schema *schema, struct word text,
		 const struct cells *row);

/* Whether the name or the unit of a column of rates says that they are in hundredths. */
bool says_percent(struct word cell);

/* The column that the first name in @text stands for, or COLUMNS. */
enum column first_named(const struct schema *schema, struct word text);

/*
 * Whether @text lists the source and the destination, and its columns are not in the
 * usual order. In a @comment, which may be any sentence, only neighbours make a list.
 */
bool lists_other_order(const struct schema *schema, const char *text, bool comment);

#endif
