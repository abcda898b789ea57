// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The rows of a table. Below the first, any line but a comment or a new header is one. */
#include <string.h>

#include "parse/table.h"

void table_open(struct table *table, const char *path, const struct schema *schema,
		const char *header, uint32_t ports)
{
	*table = (struct table){};
	preamble_init(&table->preamble, schema, header, ports);
	input_open(&table->input, path);
}

void table_close(struct table *table)
{
	preamble_finish(&table->preamble, table->rows - table->rows_uncounted);
	cells_free(&table->cells);
	input_close(&table->input);
}

/* A point may start a fraction, and so may a comma where semicolons part cells. */
static const char *decimal_marks(const struct table *table)
{
	return table->separator == ';' ? ".," : ".";
}

static bool has_grouped_cell(struct table *table)
{
	for (unsigned int i = 0; i < table->cells.used && i < table->header.width; i++)
		if (cell_ungroup(table->cells.word[i], decimal_marks(table), table->digits))
			return true;
	return false;
}

/* Where no cell can be empty or hold a blank, any run of separators parts two. */
static void split_loosely(struct table *table, struct word text)
{
	struct cells *cells = &table->cells;

	if (cells->filled == table->header.width) {
		if (cells->used != cells->filled)
			cells_squeeze(cells);
	} else if (!has_grouped_cell(table)) {
		cells_split(cells, text, BY_ANY);
		if (cells->count != table->header.width)
			cells_split(cells, text, table->separator);
	}
}

/* Programs print a row as "(0, 5)". In a request file, only a header tells that from a cycle. */
static void unwrap(struct table *table)
{
	struct word *first = table->cells.word, *last = first + table->header.width - 1;

	if (first->length && is_opening(first->text[0]) && last->length &&
	    is_closing(last->text[last->length - 1]) && table->separator == ',' &&
	    (table->headers || table->header.width > 2)) {
		*first = (struct word){ first->text + 1, first->length - 1 };
		last->length--;
	}
}

static void pick_columns(struct table *table)
{
	for (enum column column = 0; column < COLUMNS; column++)
		if (table->header.cell[column] != NO_CELL)
			table->row[column] = table->cells.word[table->header.cell[column]];
}

static bool find_columns(struct table *table, struct word text)
{
	const struct header *header = &table->header;
	const struct cells *cells = &table->cells;

	cells_split(&table->cells, text, table->separator);
	if (table->is_matrix)
		return false;
	if (header->width == schema_width(table->preamble.schema) ||
	    (table->separator != header->separator && !cells_span(cells, header->width)))
		split_loosely(table, text);
	if (!cells_span(cells, header->width))
		return false;
	unwrap(table);
	pick_columns(table);

	for (enum column column = 0; column < COLUMNS; column++) {
		struct word *cell = &table->row[column];

		if (cell->length > 4 && column != COLUMN_RATE &&
		    cell_ungroup(*cell, decimal_marks(table), &table->digits[column]))
			*cell = whole_word(table->digits[column].text);
	}
	return true;
}

static void adopt(struct table *table, const struct header *header)
{
	table->header = *header;
	table->headers++;
	memset(table->row, 0, sizeof(table->row));
}

/*
 * Files may be joined, each with its own header. One in a comment must fit the rows
 * above it, and have no number, as the remarks on a million rows may.
 */
static bool takes_header(struct table *table, const char *line)
{
	const struct cells row = cells_shape(table->header.width);
	const bool comment = line_comment(line);
	struct header header;

	if (table->is_matrix || (comment && has_number(whole_word(line))) ||
	    !read_header(&header, table->preamble.schema, line, comment ? &row : NULL))
		return false;
	if (table->preamble.given)
		return true;
	if (!comment && header.separator)
		table->separator = header.separator;
	note_ignored(&table->input.place, &header);
	adopt(table, &header);
	return true;
}

static void begin(struct table *table)
{
	if (preamble_settle(&table->preamble, &table->input.place, &table->is_matrix))
		adopt(table, &table->preamble.header);
	else
		table->header = table->preamble.header;
	table->separator = table->preamble.separator;
}

/* Among further columns, what is no row may still have numbers in the right cells. */
static void check_row(const struct table *table, const char *line)
{
	const struct place *place = &table->input.place;
	const struct word *first = table->cells.word;

	if (table->fits) {
		while (!first->length && first + 1 < table->cells.word + table->cells.used)
			first++;
		if (!is_digit(first->text[0]) && listed("total totals", *first))
			place_die(place, "this is a row of totals; delete it, or put # before it");
		return;
	}
	if (has_odd_quotes(line))
		place_die(place, "a quoted cell runs over a line end; keep each row on one line");
	place_die(place, "this row has %u cell%s, but the header has %u; make them match",
		  table->cells.used, plural(table->cells.used), table->header.width);
}

static bool take_row(struct table *table, char *line)
{
	const bool notation = table->preamble.schema->notation && !table->header.rearranged;
	struct word text = { line, 0 };
	bool requests = false, marked = false;

	for (char c; (c = line[text.length]); text.length++) {
		if (is_digit(c))
			continue;
		requests |= c == ':' || c == '>' || c == '^';
		marked |= c == '#' || c == '%' || c == '/';
	}
	if (marked) {
		text = line_content(line);
		requests = strcspn(line, ":>^") < text.length;
	}
	table->fits = !(notation && requests) && find_columns(table, text);
	if (!is_digit(*line) && !(table->fits && has_number(table->row[COLUMN_SRC])) &&
	    has_prose(text) && takes_header(table, line))
		return false;
	if (table->header.rearranged)
		check_row(table, line);
	line[text.length] = '\0';
	return true;
}

static bool take_plain_row(struct table *table, const char *line)
{
	if (table->is_matrix ||
	    !cells_split_digits(&table->cells, line, table->separator, table->header.width))
		return false;
	pick_columns(table);
	table->fits = true;
	return true;
}

bool table_next(struct table *table)
{
	char *line;

	while ((line = input_line(&table->input))) {
		if (!is_digit(*line) && line_is_empty(line))
			continue;
		if (!table->rows) {
			if (preamble_take(&table->preamble, &table->input.place))
				continue;
			begin(table);
		}
		if (!is_digit(*line) && line_comment(line)) {
			takes_header(table, line);
		} else if (take_plain_row(table, line) || take_row(table, line)) {
			table->line = line;
			table->rows++;
			return true;
		}
	}
	return false;
}
