/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Options, results and the cells of a table, by the names that CSV gives them. */
#ifndef OMEGACTL_SIMULATE_COLUMNS_H
#define OMEGACTL_SIMULATE_COLUMNS_H

#include "measures.h"
#include "tables.h"

/* A column is an &enum option_id, or one of these plus the place of a measure or a cell. */
#define FIRST_MEASURE	OPTIONS
#define FIRST_CELL	(FIRST_MEASURE + MAX_MEASURES)
#define MAX_COLUMNS	(FIRST_CELL + MAX_CELLS)

/* Where columns get their values. Without a table, @row has no cells. */
struct record {
	const struct run *run;
	struct measures measures;
	struct row row;
};

/* The figures of @run and, unless @table is NULL, that table's first row. */
void record_init(struct record *record, const struct run *run, const struct run_table *table);

/* A cell comes before a result of the same name. Dies if there is none; @what is the option. */
unsigned int column_find(const char *what, const char *name, const struct record *record);

struct measure column_get(const struct record *record, unsigned int column);

struct columns {
	unsigned int items[MAX_COLUMNS];
	unsigned int count;
};

/* Appends the columns that @list names, with commas between, but none twice. */
void columns_parse(struct columns *columns, const char *what, const char *list,
		   const struct record *record);

/**
 * struct selection - what --columns leaves of a result
 * @table: whose rows are shown; if NULL, a result is one row
 * @columns: the swept options, the table's first column, and those named
 * @names: of each
 * @widths: of each in text
 */
struct selection {
	const struct run_table *table;
	struct columns columns;
	char *names[MAX_COLUMNS];
	unsigned char widths[MAX_COLUMNS];
};

/* Any @run of @grid will do. */
void selection_init(struct selection *selection, const char *list, const struct grid *grid,
		    const struct run *run);

/* Writes a whole result. Each row starts with the @count fields of @lead. */
void selection_show(const struct selection *selection, const struct run *run,
		    const struct field *lead, unsigned int count);

#endif
