/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The parts of a line: its label, its cells and its comment. */
#ifndef OMEGACTL_CELLS_H
#define OMEGACTL_CELLS_H

#include "parse/input.h"

/* Besides one character that parts every two cells, and may leave some empty: */
#define BY_BLANKS	' '
#define BY_ANY		'\0'	/* any run of blanks and separators */

/* In the order in which they are tried: a comma is the likeliest to stand inside a cell. */
#define SEPARATORS	"\t;|,"

/* Starts as zeros. */
struct cells {
	struct word *word;	/* enough of them for a row of the largest matrix */
	unsigned int capacity;
	unsigned int count;
	unsigned int used;	/* without the empty ones at the end */
	unsigned int filled;	/* without any empty one */
};

static inline void cells_free(struct cells *cells)
{
	free(cells->word);
}

/* Only the shape of a row with @width cells. */
static inline struct cells cells_shape(unsigned int width)
{
	return (struct cells){ .count = width, .used = width, .filled = width };
}

void cells_split(struct cells *cells, struct word text, char separator);
/*
 * The same in one quick pass, if @line is @width runs of digits with one @separator between
 * each two, as nearly every row is. Otherwise it returns false, and spoils @cells.
 */
bool cells_split_digits(struct cells *cells, const char *line, char separator, unsigned int width);
/* Splits @text at the first separator that gives @least cells, and returns that. */
char cells_split_any(struct cells *cells, struct word text, unsigned int least);
/* Drops the empty cells. */
void cells_squeeze(struct cells *cells);

/* Whether all of @cells would be under a header of @width, and none be missing. */
static inline bool cells_span(const struct cells *cells, unsigned int width)
{
	return cells->used <= width && width <= cells->count;
}

struct digits {
	char text[24];
};

/*
 * Whether @cell is a number with its thousands marked, as in 1,200. If so, fills @digits.
 * One of @decimal_marks, alone, is no such mark.
 */
bool cell_ungroup(struct word cell, const char *decimal_marks, struct digits *digits);

/* If all of @line is a comment, the text after its mark. Otherwise NULL. */
const char *line_comment(const char *line);
/* @line without the comment at its end. */
struct word line_content(const char *line);
/* Whether @line has nothing but separators, or is a rule or a fence, as in Markdown. */
bool line_is_empty(const char *line);
/* Whether @line is only a date in digits, with or without the time of day. */
bool line_is_date(const char *line);

/* What follows the label in "Pass 2: 4:7 5:1", as plan prints it. With no label, @text. */
const char *after_pass_label(const char *text);
/* The same for the name in "P = (1 2 3)". */
const char *after_name(const char *text);

/* Whether @text has a digit, or what programs write for a number that they lack. */
bool has_number(struct word text);
/* Whether @text has three letters together, which no number or request has. */
bool has_prose(struct word text);

#endif
