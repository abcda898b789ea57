// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Options, results and the cells of a table, by the names that CSV gives them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "columns.h"

#define NUMBER_WIDTH	8
#define MAX_WIDTH	60
#define MAX_LEAD	2

void record_init(struct record *record, const struct run *run, const struct run_table *table)
{
	record->run = run;
	measures_collect(&record->measures, run);
	record->row.count = 0;
	if (table)
		table->fill(&record->row, run, 0);
}

struct measure column_get(const struct record *record, unsigned int column)
{
	if (column >= FIRST_CELL)
		return (struct measure){ record->row.cells[column - FIRST_CELL], .ci95 = NAN };
	if (column >= FIRST_MEASURE)
		return record->measures.items[column - FIRST_MEASURE];
	return (struct measure){ settings_field(&record->run->settings, column), .ci95 = NAN };
}

/* For free(). */
static char *column_name(const char *key)
{
	char *name = xasprintf("%s", key);

	for (char *c = name; (c = strpbrk(c, ".-"));)
		*c = '_';
	return name;
}

unsigned int column_find(const char *what, const char *name, const struct record *record)
{
	char *wanted __autofree = column_name(name);
	const unsigned int cells = record->row.count;

	for (unsigned int i = 0; i < cells + FIRST_MEASURE + record->measures.count; i++) {
		const unsigned int column = i < cells ? FIRST_CELL + i : i - cells;

		char *its __autofree = column_name(column_get(record, column).field.key);

		if (!strcasecmp(wanted, its))
			return column;
	}
	die("%s: no option or result is called '%s';\n"
	    "use a name from the header of --csv, such as load, accepted or latency_mean",
	    what, name);
}

static void columns_add(struct columns *columns, unsigned int column)
{
	for (unsigned int i = 0; i < columns->count; i++)
		if (columns->items[i] == column)
			return;
	columns->items[columns->count++] = column;
}

void columns_parse(struct columns *columns, const char *what, const char *list,
		   const struct record *record)
{
	char *copy = xasprintf("%s", list), *rest, *name = strtok_r(copy, ", ", &rest);

	if (!name)
		die("%s: name a column, such as accepted", what);
	for (; name; name = strtok_r(NULL, ", ", &rest))
		columns_add(columns, column_find(what, name, record));
	free(copy);
}

/* Rows are written as they come, so a column must be wide enough for those to come. */
static size_t column_width(const struct grid *grid, unsigned int column, const struct field *field)
{
	size_t width = MAX(field->width, NUMBER_WIDTH);

	if (column >= OPTIONS || sim_options[column].kind <= KIND_REAL)
		return width;
	for (uint32_t i = 0; i < grid->axes[column].count; i++)
		width = MAX(width, strnlen(grid->axes[column].values[i], MAX_WIDTH));
	return width;
}

void selection_init(struct selection *selection, const char *list, const struct grid *grid,
		    const struct run *run)
{
	struct columns *columns = &selection->columns;
	struct record record;

	*selection = (struct selection){ .table = run_table_next(NULL, grid->details) };
	if (run_table_next(selection->table, grid->details))
		die("--columns makes one table; give one --per- option, or --interval");
	record_init(&record, run, selection->table);

	for (unsigned int i = 0; i < grid->swept_count; i++)
		columns_add(columns, grid->swept[i]);
	if (selection->table)
		columns_add(columns, FIRST_CELL);
	columns_parse(columns, "--columns", list, &record);

	for (unsigned int i = 0; i < columns->count; i++) {
		const struct field field = column_get(&record, columns->items[i]).field;

		selection->names[i] = column_name(field.key);
		selection->widths[i] = column_width(grid, columns->items[i], &field);
	}
}

/* Fills @fields with the chosen columns from @first up to @end. Returns how many they are. */
static unsigned int select_fields(struct field *fields, const struct selection *selection,
				  const struct record *record, unsigned int first, unsigned int end)
{
	unsigned int count = 0;

	for (unsigned int i = 0; i < selection->columns.count; i++) {
		const unsigned int column = selection->columns.items[i];
		struct field *field = &fields[count];

		if (column < first || column >= end)
			continue;
		*field = column_get(record, column).field;
		if (field->absent && out_format == FORMAT_JSON)
			*field = F_NULL(NULL, NULL);
		field->key = selection->names[i];
		field->label = selection->names[i];
		field->width = selection->widths[i];
		count++;
	}
	return count;
}

/* JSON gives the run's own columns once, and then its table. Text and CSV repeat them. */
void selection_show(const struct selection *selection, const struct run *run,
		    const struct field *lead, unsigned int count)
{
	const struct run_table *table = selection->table;
	const uint32_t rows = table ? run_table_rows(table, run) : out_format != FORMAT_JSON;
	const bool nested = out_format == FORMAT_JSON;
	struct field fields[MAX_LEAD + MAX_COLUMNS];
	struct record record;

	record_init(&record, run, table);
	for (unsigned int i = 0; i < count; i++)
		fields[i] = lead[i];

	out_begin();
	if (nested) {
		out_fields(fields, count + select_fields(fields + count, selection, &record, 0,
							 FIRST_CELL));
		count = 0;
	}
	if (rows)
		out_table_more(table ? table->key : NULL);
	for (uint32_t i = 0; i < rows; i++) {
		if (table)
			table->fill(&record.row, run, i);
		out_row(fields, count + select_fields(fields + count, selection, &record,
						      nested ? FIRST_CELL : 0, MAX_COLUMNS));
	}
	if (rows)
		out_close();
	out_end();
}
