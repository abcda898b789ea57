// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Request and trace files as tables.
 *
 * Only three kinds of line are not rows: blanks and comments, headers that name
 * the columns, and titles above the first row. A title is reported, since it
 * could be a row gone wrong. Anything else goes to the caller, to read or refuse.
 */
#include <ctype.h>
#include <string.h>

#include "parse/table.h"

#define MAX_CELLS 256

/* What a header's cell may be, other than a column. */
enum {
	CELL_OTHER = COLUMNS,
	CELL_FILLER,
};

/* "request" is a common word in titles, so survey() takes it only as a whole cell. */
static const char *const column_names[COLUMN_REQUEST] = {
	[COLUMN_CYCLE] = "cycle cycles time timestamp tick clock t",
	[COLUMN_SRC] = "src source sources from input in sender origin s",
	[COLUMN_DST] = "dst dest destination destinations to output out receiver target sink d",
	[COLUMN_PATH] = "path",
};

/* Words that add nothing to a name, as in "source port". */
#define FILLERS "port ports node id number no address addr injection columns format and pairs table"

/* What programs write in a cell that has no value. After a #, these start no comment. */
#define NON_NUMBERS "nan inf infinity null none"
#define CELL_ERRORS "n/a value! ref! div/0! name? num! null! spill!"

struct cells {
	unsigned int count;	/* may exceed MAX_CELLS */
	unsigned int used;	/* without the empty ones at the end */
	struct word word[MAX_CELLS];
};

static bool ends_cell(char c, char separator)
{
	if (!c || c == '#')
		return true;
	return separator ? c == separator : is_blank(c) || is_separator(c);
}

static const char *closing_quote(const char *open)
{
	const char *quote = strchr(open + 1, *open);

	while (quote && quote[1] == *open)
		quote = strchr(quote + 2, *open);
	return quote;
}

static struct word trimmed(const char *start, const char *end)
{
	while (start < end && (is_blank(*start) || is_quote(*start)))
		start++;
	while (start < end && (is_blank(end[-1]) || is_quote(end[-1])))
		end--;
	return (struct word){ start, end - start };
}

static void split(const char *text, char separator, struct cells *cells)
{
	cells->count = 0;
	cells->used = 0;
	do {
		const char *start;
		struct word word;

		while (*text == ' ')
			text++;
		start = text;
		if (*text == '"')
			text = closing_quote(text) ?: text;
		while (is_digit(*text) || !ends_cell(*text, separator))
			text++;

		word = trimmed(start, text);
		if (!word.length && !separator)
			continue;
		if (cells->count < MAX_CELLS)
			cells->word[cells->count] = word;
		cells->count++;
		if (word.length)
			cells->used = cells->count;
	} while (*text && *text++ != '#');
}

/* Whether @word is in @list; @with_filler, also if a filler is run on to it. */
static bool listed(const char *list, struct word word, bool with_filler)
{
	while (*list) {
		const size_t length = strcspn(list, " ");

		if (length <= word.length && !strncasecmp(list, word.text, length)) {
			const struct word rest = { word.text + length, word.length - length };

			if (!rest.length ||
			    (with_filler && length > 2 && listed(FILLERS, rest, false)))
				return true;
		}
		list += length + strspn(list + length, " ");
	}
	return false;
}

/* The next run of letters and digits from *@at, which is empty at @end. */
static struct word next_name(const char **at, const char *end)
{
	const char *start = *at;

	while (start < end && !isalnum((unsigned char)*start))
		start++;
	for (*at = start; *at < end && isalnum((unsigned char)**at);)
		++*at;
	return (struct word){ start, *at - start };
}

/* Which column "src", "Source port" or "srcPort" names. */
static int column_named(const struct table *table, struct word cell)
{
	const char *at = cell.text, *end = at + cell.length;
	int found = CELL_FILLER;
	struct word name;

	while ((name = next_name(&at, end)).length) {
		int column = table->first;

		if (listed(FILLERS, name, false))
			continue;
		while (column < COLUMN_REQUEST && !listed(column_names[column], name, true))
			column++;
		if (column == COLUMN_REQUEST)
			return CELL_OTHER;
		if (column == COLUMN_PATH && table->first == COLUMN_CYCLE)
			return CELL_OTHER;
		if (found != CELL_FILLER && found != column)
			return CELL_OTHER;
		found = column;
	}
	return found;
}

static struct layout usual_layout(const struct table *table)
{
	struct layout layout = { .cell = { NO_CELL, NO_CELL, NO_CELL, NO_CELL, NO_CELL } };

	for (int column = table->first; column <= COLUMN_DST; column++)
		layout.cell[column] = layout.width++;
	return layout;
}

static const char *usual_header(const struct table *table)
{
	return table->first == COLUMN_CYCLE ? "cycle,src,dst" : "src,dst";
}

/* A header that has no separators: each word is a cell, but for a filler beside a name. */
static void split_words(const struct table *table, const char *text, struct cells *cells)
{
	const char *end = text + strcspn(text, "#");
	bool after_name = false;
	struct word name;

	cells->used = 0;
	while (cells->used < MAX_CELLS && (name = next_name(&text, end)).length) {
		const int column = column_named(table, name);

		if (column != CELL_FILLER || (!after_name && *text != ':'))
			cells->word[cells->used++] = name;
		after_name = column < COLUMNS;
	}
}

/* What a line has of a header. */
struct header {
	struct cells cells;
	struct layout layout;
	unsigned int named;	/* cells that name a column */
	unsigned int others;	/* those with other words */
	unsigned int missing;	/* columns that must be there and are not */
	bool misplaced;		/* some name is not in its usual cell */
	bool repeated;
};

/* Returns false if @text has a number for a cell, as only rows and titles do. */
static bool survey(const struct table *table, const char *text, struct header *header)
{
	const struct layout usual = usual_layout(table);
	const char *separator = strpbrk(text, ",;|\t");
	struct layout *layout = &header->layout;

	*header = (struct header){ .layout.separator = separator ? *separator : 0 };
	memset(layout->cell, NO_CELL, sizeof(layout->cell));
	if (separator)
		split(text, *separator, &header->cells);
	else
		split_words(table, text, &header->cells);
	layout->width = header->cells.used;
	if (layout->width > MAX_CELLS)
		return false;

	for (int i = 0; i < (int)layout->width; i++) {
		const struct word cell = header->cells.word[i];
		const int column = column_named(table, cell);

		if (cell.length && is_digit(cell.text[0]))
			return false;
		if (separator && table->first == COLUMN_SRC && listed("request", cell, false)) {
			layout->cell[COLUMN_REQUEST] = i;
			continue;
		}
		if (column >= COLUMNS) {
			header->others += cell.length > 0;
			continue;
		}
		header->named++;
		header->repeated |= layout->cell[column] != NO_CELL;
		header->misplaced |= usual.cell[column] != i;
		layout->cell[column] = i;
	}
	for (int column = table->first; column <= COLUMN_DST; column++)
		header->missing += layout->cell[column] == NO_CELL;
	return true;
}

static void adopt(struct table *table, const struct header *header)
{
	const struct layout usual = usual_layout(table);

	table->layout = header->layout;
	table->rearranged = header->misplaced || header->layout.width != usual.width;
	/* Only further columns can be empty, or hold blanks. */
	if (header->layout.width == usual.width)
		table->layout.separator = 0;
}

/* NumPy and gnuplot users put the header in a comment. */
static void read_comment(struct table *table, const char *text)
{
	struct header header;

	if (!table->started && !table->headers &&
	    survey(table, text + strspn(text, "# "), &header) && !header.missing &&
	    !header.repeated && header.others <= (header.layout.separator && header.misplaced))
		adopt(table, &header);
}

static bool read_header(struct table *table, const char *line)
{
	const unsigned int needed = usual_layout(table).width;
	const struct place *place = &table->input.place;
	struct header header;

	if (!survey(table, line, &header) || !header.named)
		return false;

	if (header.missing || header.repeated) {
		/* As a title it would leave the usual order in force: is that what it says? */
		if (header.misplaced && header.named >= header.others &&
		    (header.layout.separator || header.layout.width == needed))
			place_die(place,
				  "this header does not tell the columns apart; name them %s, in any order, or put # before it if it is a title",
				  usual_header(table));
		return false;
	}
	if (!header.layout.separator && header.others >= header.named)
		return false;

	if (header.others)
		place_note(place, "%u column%s of no use here will be ignored", header.others,
			   plural(header.others));
	adopt(table, &header);
	table->headers++;
	return true;
}

/* The length of a date such as 2024-01-31 12:30 at @text, or 0. */
static size_t date_length(const char *text)
{
	const char *at = text;

	for (int part = 0; part < 3; part++) {
		const size_t digits = strspn(at, "0123456789");

		at += digits;
		if (!digits || digits > 4 || (part < 2 && (!*at || !strchr("-/.", *at++))))
			return 0;
	}
	return at - text + strspn(at, " T0123456789:");
}

/* A title has words, and is neither a row with a slip in it nor a request with a label. */
static bool is_title(const char *line)
{
	const char *at = line, *end = line + strcspn(line, "#");
	unsigned int words = 0, numbers = 0;
	bool has_digits = false;
	struct word name;

	for (const char *c = line; c < end; c++)
		has_digits |= is_digit(*c);
	while ((name = next_name(&at, end)).length) {
		const size_t date = date_length(name.text);

		if (date) {
			at = name.text + date;
			words++;
		} else if (is_digit(name.text[0])) {
			/* To start with a number is what a row would do. */
			numbers += words || numbers ? 1 : 2;
		} else {
			words += name.length >= 3 && !listed(NON_NUMBERS, name, false);
		}
	}
	return !has_digits || (words && words >= numbers);
}

void table_open(struct table *table, const char *path, enum column first)
{
	*table = (struct table){ .first = first };
	table->layout = usual_layout(table);
	input_open(&table->input, path);
}

static bool is_row(struct table *table, const char *line)
{
	const char *text = line;

	while (is_blank(*text) || is_separator(*text) || is_quote(*text))
		text++;
	if ((table->started && is_digit(*text)) || after_pass_label(line) != line)
		return true;
	if (*text == '#') {
		const struct word cell = { text + 1, strcspn(text + 1, " \t,;|\"") };

		if (listed(CELL_ERRORS, cell, false))
			place_die(&table->input.place,
				  "a spreadsheet's error stands where a number should; mend the cell");
		read_comment(table, text);
		return false;
	}
	/* Text pasted from Markdown may still have its fences. */
	if (!*text || !strcmp(text, "```") || read_header(table, line))
		return false;
	if (table->started || table->headers || table->rearranged)
		return true;
	if (is_title(line)) {
		place_note(&table->input.place, "taken as a title, not a row");
		return false;
	}
	if (isalpha((unsigned char)*text))
		place_die(&table->input.place,
			  "this is neither a row nor plainly a title; mend it, or put # before it");
	return true;
}

const char *table_line(struct table *table)
{
	const char *line;

	do {
		line = input_line(&table->input);
	} while (line && !is_row(table, line));
	table->started = true;
	return line;
}

bool table_row(const struct table *table, const char *line, struct word row[COLUMNS])
{
	const struct layout *layout = &table->layout;
	struct cells cells;

	split(line, layout->separator, &cells);
	if (cells.count < layout->width || cells.used > layout->width) {
		if (!table->rearranged)
			return false;
		place_die(&table->input.place,
			  "this row has %u cell%s, but the header has %u; make them match",
			  cells.used, plural(cells.used), layout->width);
	}
	for (int column = 0; column < COLUMNS; column++) {
		const int cell = layout->cell[column];

		row[column] = cell == NO_CELL ? (struct word){ line, 0 } : cells.word[cell];
	}
	return true;
}
