/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The lines above a table's first row, of which one may be its header. */
#ifndef OMEGACTL_PREAMBLE_H
#define OMEGACTL_PREAMBLE_H

#include "parse/header.h"

struct upper_line;

struct preamble {
	const struct schema *schema;
	uint32_t ports;
	bool given;		/* --header has supplied @header */
	struct header header;
	char separator;		/* of the first row's cells */
	struct upper_line *lines;	/* the nearest first */
	unsigned int titles;	/* those that are no comments */
	unsigned int comments;	/* those that are: only comments that name a column are kept */
	unsigned long last;	/* the number of the last line, kept or not */
	struct upper_line *count;	/* a line that only counts the rows */
};

/* @header is the value of --header, or NULL. */
void preamble_init(struct preamble *preamble, const struct schema *schema,
		   const char *header, uint32_t ports);
/* Keeps the line at @place, and returns true, unless it is the first row. */
bool preamble_take(struct preamble *preamble, const struct place *place);
/*
 * Returns whether there is a header for the first row, at @place, and if so leaves it in
 * preamble->header. Reports the titles, and dies if a line is neither.
 */
bool preamble_settle(struct preamble *preamble, const struct place *place, bool *is_matrix);
/* Dies if the lines do not agree with the number of @rows that followed, and frees them. */
void preamble_finish(struct preamble *preamble, unsigned long rows);

/* Whether @line, comment or not, is a header for rows like @row, or for any if that is NULL. */
bool read_header(struct header *header, const struct schema *schema, const char *line,
		 const struct cells *row);
/* Reports the columns of the header at @place that will be ignored. */
void note_ignored(const struct place *place, const struct header *header);
void note_title(const struct place *place);

#endif
