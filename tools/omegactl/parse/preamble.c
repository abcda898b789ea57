// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The lines above a table's first row. The header is the nearest that has as many cells
 * as the row and names every needed column. The rest are titles, unless taking one for a
 * title could lose a row or swap two columns: then the file is refused.
 */
#include <stdlib.h>
#include <string.h>

#include "parse/preamble.h"

#define MAX_TITLES	100
/* Of the comments that name a column. Prose this long has no header at its far end. */
#define MAX_COMMENTS	100

struct upper_line {
	struct upper_line *above;
	struct place place;
	char text[];
};

void note_ignored(const struct place *place, const struct header *header)
{
	if (header->ignored)
		place_note(place, "%u column%s of no use here will be ignored", header->ignored,
			   plural(header->ignored));
}

void note_title(const struct place *place)
{
	place_note(place, "taken as a title, not a row");
}

void preamble_init(struct preamble *preamble, const struct schema *schema,
		   const char *header, uint32_t ports)
{
	const struct place place = { .name = "--header", .text = header };

	*preamble = (struct preamble) {
		.schema = schema, .ports = ports, .given = header,
	};
	if (!header)
		return;
	if (!header_read(&preamble->header, schema, whole_word(header), NULL) ||
	    !preamble->header.understood)
		place_die(&place,
			  "name each of %s once, in the file's order, with - for any other column",
			  schema->header);
	note_ignored(&place, &preamble->header);
}

bool read_header(struct header *header, const struct schema *schema, const char *line,
		 const struct cells *row)
{
	const char *const comment = line_comment(line);

	if (comment)
		return header_read(header, schema, line_content(comment), row) &&
		       header->understood && !header->numbered && !header->wordy;

	/* With separators it is plainly a header, and a row that does not fit is at fault. */
	if (header_read(header, schema, line_content(line), NULL) && header->understood &&
	    !header->numbered && !header->wordy && (!row || is_separator(header->separator)))
		return true;
	return header_read(header, schema, line_content(line), row) && header->understood &&
	       !header->numbered;
}

/* One outside the comments comes first. */
static const struct upper_line *find_header(const struct preamble *preamble,
					    const struct cells *row, struct header *header)
{
	for (int comments = 0; comments < 2; comments++)
		for (const struct upper_line *line = preamble->lines; line; line = line->above)
			if (!!line_comment(line->text) == comments &&
			    read_header(header, preamble->schema, line->text, row))
				return line;
	return NULL;
}

/* On two ports, three numbers are no row of a matrix with its label. */
static bool is_matrix_row(const struct preamble *preamble, const struct cells *row)
{
	const unsigned int ports = preamble->ports;

	return preamble->schema->matrix && !preamble->given &&
	       (row->filled == ports ||
		(row->filled == ports + 1 && (ports > 2 || !is_digit(row->word[0].text[0]))));
}

static bool has_number_in(const struct cells *row, int cell)
{
	return (unsigned int)cell < row->used && (unsigned int)cell < row->capacity &&
	       has_number(row->word[cell]);
}

/* A row has words only in its label, or in columns that a header has named. */
static bool is_row_with_words(const struct preamble *preamble, struct word text)
{
	struct header header = preamble->header;
	struct cells row __cleanup(cells_free) = {};

	cells_split_any(&row, text, schema_width(preamble->schema));
	if (preamble->given)
		return cells_span(&row, header.width) &&
		       (has_number_in(&row, header.cell[COLUMN_SRC]) ||
			has_number_in(&row, header.cell[COLUMN_DST]));
	if (find_header(preamble, &row, &header))
		return has_number_in(&row, header.cell[COLUMN_SRC]) ||
		       has_number_in(&row, header.cell[COLUMN_DST]) ||
		       !cells_span(&row, header.width);
	return is_matrix_row(preamble, &row) && has_number_in(&row, 1) &&
	       has_number_in(&row, row.used - 1);
}

static bool is_row(const struct preamble *preamble, const char *line)
{
	const struct word text = line_content(line);
	const char *const rest = after_name(line);

	if (after_pass_label(line) != line)
		return true;
	/* A list may open on a line of its own. */
	if (preamble->schema->notation && is_opening(*rest) && rest < line + text.length &&
	    !has_prose((struct word){ rest, line + text.length - rest }) &&
	    (has_number(text) || !strpbrk(rest, ")]}")))
		return true;
	if (!has_number(text))
		return false;
	/* "N = 8" is a title, and "P = 1:2" a row. */
	if (has_prose(text) || (strcspn(line, "=") < text.length && !strpbrk(rest, ":>^")))
		return is_row_with_words(preamble, text);
	return true;
}

static struct upper_line *copy_line(const struct place *place, struct upper_line *above)
{
	const size_t length = strnlen(place->text, MAX_HEADER + 1);
	struct upper_line *line = xcalloc(1, sizeof(*line) + length + 1);

	line->above = above;
	line->place = *place;
	line->place.text = memcpy(line->text, place->text, length);
	return line;
}

static bool to_count(const char *line, uint64_t *count)
{
	struct cells cells __cleanup(cells_free) = {};

	cells_split(&cells, line_content(line), BY_ANY);
	return cells.count == 1 && !is_separator(*line) && word_to_decimal(cells.word[0], count);
}

static __noreturn void refuse_row(const struct preamble *preamble, const struct place *place)
{
	place_die(place,
		  "this is neither a row of plain numbers nor plainly a title or a header;\n"
		  "mend it, or put # before it and name the columns, as in --header %s",
		  preamble->schema->header);
}

static void forget_furthest_comment(struct preamble *preamble)
{
	struct upper_line **furthest = NULL, *line;

	for (struct upper_line **link = &preamble->lines; *link; link = &(*link)->above)
		if (line_comment((*link)->text))
			furthest = link;
	line = *furthest;
	*furthest = line->above;
	free(line);
}

bool preamble_take(struct preamble *preamble, const struct place *place)
{
	const char *const comment = line_comment(place->text);
	struct header header;
	uint64_t count;

	if (line_is_date(place->text) && ++preamble->titles <= MAX_TITLES) {
		note_title(place);
		return true;
	}
	if (!comment && !preamble->count && to_count(place->text, &count) &&
	    (!preamble->titles || !find_header(preamble, NULL, &header))) {
		preamble->count = copy_line(place, NULL);
		return true;
	}
	if (!comment && is_row(preamble, place->text))
		return false;

	preamble->last = place->line;
	if (comment && first_named(preamble->schema, whole_word(comment)) == COLUMNS)
		return true;
	if (comment && ++preamble->comments > MAX_COMMENTS)
		forget_furthest_comment(preamble);
	if (!comment && ++preamble->titles > MAX_TITLES)
		refuse_row(preamble, place);
	preamble->lines = copy_line(place, preamble->lines);
	return true;
}

/* Whether @text would be a row without its words, as "from 0 to 3" would. */
static bool hides_row(const struct preamble *preamble, struct word text)
{
	const char *at = text.text, *const end = at + text.length;
	unsigned int ports = 0, others = 0;
	uint64_t value;

	while ((at += strcspn(at, "0123456789")) < end) {
		struct word number = { .text = at };

		/* A date, or a fraction, is one number. */
		while (is_digit(*at) || (*at && strchr("-./", *at) && is_digit(at[1])))
			at++;
		number.length = at - number.text;
		if (word_to_decimal(number, &value) &&
		    (value < preamble->ports || strspn(number.text, "01") == number.length))
			ports++;
		else
			others++;
	}
	return ports >= 2 && others <= schema_width(preamble->schema) - 2;
}

/* Whether @text, which is no header and no comment, stands as one would above @row. */
static bool title_is_header(const struct preamble *preamble, struct word text,
			    const struct cells *row)
{
	const char separator = preamble->separator;
	struct cells cells __cleanup(cells_free) = {};
	struct header header;

	if (!header_read(&header, preamble->schema, text, row) || header.linked)
		return false;
	if (header.names_some)
		return true;

	/* With no name to go by, cut it as the rows are. */
	cells_split(&cells, text, is_separator(separator) || header.separator == separator ?
		    separator : BY_ANY);
	return cells.used == row->filled || cells_span(row, cells.used);
}

/* The same for a comment. A sentence is one only if it would rearrange the columns. */
static bool comment_is_header(const struct preamble *preamble, const char *text,
			      const struct cells *row)
{
	struct header header;

	if (!header_read(&header, preamble->schema, line_content(text), row) || header.linked)
		return false;
	if (header.wordy || header.numbered)
		return header.understood && header.rearranged;
	return header.names_some;
}

static __noreturn void refuse_header(const struct preamble *preamble,
				     const struct upper_line *line)
{
	const bool comment = line_comment(line->text);

	if (!comment && has_number(line_content(line->text)))
		refuse_row(preamble, &line->place);
	place_die(&line->place,
		  "this stands as a header, but does not tell the columns apart;\n"
		  "name them in their order, here or as in --header %s%s", preamble->schema->header,
		  comment ? "" : ", or put # before a title");
}

/* A row of units holds no number, but can change what the numbers mean. */
static void read_units(struct preamble *preamble, const struct upper_line *line)
{
	struct header *header = &preamble->header;
	const int rate = header->cell[COLUMN_RATE], length = header->cell[COLUMN_LENGTH];
	struct cells units __cleanup(cells_free) = {};
	struct excerpt unit = {};

	cells_split(&units, line_content(line->text), header->separator);
	if (rate != NO_CELL && (unsigned int)rate < units.used)
		header->percent |= says_percent(units.word[rate]);
	if (length != NO_CELL && (unsigned int)length < units.used)
		unit = excerpt(units.word[length]);
	if (strcasestr(unit.text, "byte") || strcasestr(unit.text, "bit"))
		place_die(&line->place,
			  "a length is in cycles; convert it, or ignore it by - in --header");
	place_note(&line->place, "taken as a row of units");
}

static void report(struct preamble *preamble, const struct upper_line *line,
		   const struct upper_line *header)
{
	if (!line)
		return;
	report(preamble, line->above, header);
	if (line == header)
		note_ignored(&line->place, &preamble->header);
	else if (line_comment(line->text))
		return;
	else if (header && !line_comment(header->text) && line->place.line > header->place.line)
		read_units(preamble, line);
	else
		note_title(&line->place);
}

/* The nearest line that is no comment. */
static const struct upper_line *nearest_title(const struct preamble *preamble)
{
	const struct upper_line *line = preamble->lines;

	while (line && line_comment(line->text))
		line = line->above;
	return line;
}

/* The column that @line describes as "Column 2: source" does, and its @number. Or COLUMNS. */
static enum column legend_entry(const struct schema *schema, const struct upper_line *line,
				unsigned long *number)
{
	const char *const digits = line->text + strcspn(line->text, "0123456789");
	char *rest;

	if (first_named(schema, (struct word){ line->text, digits - line->text }) != COLUMNS)
		return COLUMNS;
	*number = strtoul(digits, &rest, 10);
	return first_named(schema, whole_word(rest));
}

/* Whether @line and the one above it number two columns against their usual order. */
static bool legend_in_other_order(const struct schema *schema, const struct upper_line *line)
{
	unsigned long upper_number = 0, number = 0;
	const enum column upper = line->above ? legend_entry(schema, line->above, &upper_number) :
				  COLUMNS;

	return upper != COLUMNS && legend_entry(schema, line, &number) < upper &&
	       number == upper_number + 1;
}

static void refuse_other_order(const struct preamble *preamble)
{
	for (const struct upper_line *line = preamble->lines; line; line = line->above)
		if (lists_other_order(preamble->schema, line->text, line_comment(line->text)) ||
		    legend_in_other_order(preamble->schema, line))
			place_die(&line->place,
				  "this names columns in another order than the usual, but is no header for these rows;\n"
				  "give it a cell for each of theirs, or name them as in --header %s",
				  preamble->schema->header);
}

/* Rows under "src,dst,bytes,count" are no matrix, though there be four on four ports. */
static bool has_port_columns(const struct preamble *preamble, const struct cells *row)
{
	const struct upper_line *const line = preamble->lines;
	struct header header;

	return line && row->filled > 2 &&
	       header_read(&header, preamble->schema,
			   line_content(line_comment(line->text) ?: line->text), row) &&
	       !header.linked && header.cell[COLUMN_SRC] != NO_CELL &&
	       header.cell[COLUMN_DST] != NO_CELL;
}

static bool has_second_cell(const char *line)
{
	return strcspn(line, ",;|") < line_content(line).length;
}

static bool starts_no_number(const struct cells *row)
{
	for (unsigned int i = 0; i < row->used && i < row->capacity; i++)
		if (row->word[i].length && !is_letter(row->word[i].text[0]))
			return false;
	return true;
}

/* Dies if a line below the header @found, if any, could be a row or a header itself. */
static void check_below(const struct preamble *preamble, const struct upper_line *found,
			const struct cells *row, bool order_matters)
{
	const struct upper_line *const title = nearest_title(preamble), *last = preamble->lines;

	order_matters &= !preamble->given && row->filled >= schema_width(preamble->schema);
	if (title && (!found || title->place.line > found->place.line)) {
		const struct word text = line_content(title->text);

		if (hides_row(preamble, text))
			refuse_row(preamble, &title->place);
		if (order_matters && (!found || line_comment(found->text)) &&
		    title_is_header(preamble, text, row))
			refuse_header(preamble, title);
	}
	if (order_matters && !found && last != title && last->place.line == preamble->last &&
	    comment_is_header(preamble, line_comment(last->text), row))
		refuse_header(preamble, last);
}

bool preamble_settle(struct preamble *preamble, const struct place *place, bool *is_matrix)
{
	const struct schema *schema = preamble->schema;
	const unsigned int width = schema_width(schema);
	const struct cells usual = cells_shape(width);
	const struct word text = line_content(place->text);
	const bool notation = schema->notation && strcspn(text.text, ":>^([{") < text.length;
	const struct upper_line *found;
	struct header header;
	struct cells row __cleanup(cells_free) = {};

	preamble->separator = cells_split_any(&row, text,
					      schema->matrix && preamble->ports == 2 ? 2 : width);
	found = find_header(preamble, &row, &header);
	/* A header that fits SRC DST fits SRC:DST too. */
	if (!found && notation)
		found = find_header(preamble, &usual, &header);
	*is_matrix = !found && is_matrix_row(preamble, &row) && !has_port_columns(preamble, &row);

	if (!found && !*is_matrix && !notation && starts_no_number(&row))
		refuse_row(preamble, place);
	if (!*is_matrix)
		check_below(preamble, found, &row, !notation);
	if (!found && !preamble->given)
		refuse_other_order(preamble);
	if (!found && width == 2 && row.filled == 2 && preamble->count &&
	    has_second_cell(preamble->count->text))
		place_die(&preamble->count->place,
			  "this could count the rows, or be one that lacks a port; mend it, or put # before it");

	if (!preamble->given)
		preamble->header = found ? header : header_usual(schema);
	if (preamble->header.separator && strchr(place->text, preamble->header.separator))
		preamble->separator = preamble->header.separator;
	report(preamble, preamble->lines, preamble->given ? NULL : found);
	return found || preamble->given;
}

void preamble_finish(struct preamble *preamble, unsigned long rows)
{
	const struct upper_line *const title = nearest_title(preamble);
	uint64_t count;

	if (!rows && title && has_number(line_content(title->text)))
		refuse_row(preamble, &title->place);
	if (preamble->count && to_count(preamble->count->text, &count) && count != rows)
		place_die(&preamble->count->place,
			  "this is no row, nor the number of the %lu below it; mend it, or put # before it",
			  rows);
	free(preamble->count);
	for (struct upper_line *line = preamble->lines, *above; line; line = above) {
		above = line->above;
		free(line);
	}
}
