// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * --dests: the destination of each source in turn, or a permutation in two rows.
 *
 * Entries are numbered as they come. Only at the end does the shape of the rows, which
 * end at a line end, a closing bracket or a semicolon, show which of the two it was.
 */
#include <string.h>

#include "parse/notation.h"

static const struct schema schema = { .first = COLUMN_SRC, .last = COLUMN_DST };

struct dests {
	struct notation *parser;
	uint32_t first;		/* entry of the parser's list at which these start */
	uint32_t count;		/* of places read, gaps included */
	uint32_t rows;		/* that have ended */
	uint32_t row_start;	/* @count at the start of this row */
	uint32_t width;		/* of each row so far, or 0 if they differ */
	bool counted;		/* a line above them gave the number of ports */
	bool has_sources;	/* the first row is labelled so */
	bool semicolons;	/* they part the entries of this row, and so do not end it */
};

static void end_row(struct dests *dests)
{
	const uint32_t width = dests->count - dests->row_start;

	if (width)
		dests->width = !dests->rows++ || dests->width == width ? width : 0;
	dests->row_start = dests->count;
	dests->semicolons = false;
}

static __noreturn void refuse_surplus(const struct notation *parser)
{
	place_die(parser->place,
		  "more destinations than the %u ports; give one for each source, or set --ports",
		  parser->wiring->network.ports);
}

static void take_entry(struct dests *dests)
{
	struct notation *parser = dests->parser;

	if (dests->count == 2 * parser->wiring->network.ports)
		refuse_surplus(parser);
	if (parser->at[0] == '-' && !is_digit(parser->at[1]))
		parser->at++;
	else
		notation_take_destinations(parser, dests->count);
	dests->count++;
}

static void read_text(struct dests *dests, const char *text)
{
	struct notation *parser = dests->parser;

	for (parser->at = after_name(text); *parser->at;) {
		const char c = *parser->at;

		if (c == '#') {
			parser->at += strcspn(parser->at, "\n");
			continue;
		}
		if (!is_blank(c) && !is_quote(c) && !is_separator(c) && !is_opening(c) &&
		    !is_closing(c)) {
			notation_quote_here(parser, text);
			take_entry(dests);
			/* The reader of an entry looks past blanks, and a line end is one. */
			while (is_blank(parser->at[-1]))
				parser->at--;
			continue;
		}
		parser->at++;
		if (c == ')' && parser->at[strspn(parser->at, " ")] == '(')
			place_die(parser->place, "these are cycles; give them without --dests");
		dests->semicolons |= c == ';' && dests->count == dests->row_start + 1;
		if (c == '\n' || is_closing(c) || (c == ';' && !dests->semicolons))
			end_row(dests);
	}
	end_row(dests);
}

/* A title that is really a part of the list would leave it short, so any will do. */
static bool is_title(const struct place *place, const char *line)
{
	const char *const rest = after_name(line);
	const size_t digits = strspn(rest, "0123456789");
	const struct word text = whole_word(rest);
	const struct cells column = cells_shape(1);
	struct header header;

	if (digits && is_separator(rest[digits]))
		return false;
	if (!has_prose(text) && !line_is_date(line) &&
	    (has_number(text) || strcasestr(rest, "all") ||
	     !rest[strspn(rest, "-()[]{} " SEPARATORS)]))
		return false;
	if (header_read(&header, &schema, whole_word(line), &column) &&
	    header.cell[COLUMN_SRC] != NO_CELL && !header.wordy)
		place_die(place,
			  "--dests lists destinations, not sources; give rows of SRC DST to -f");
	if (header_read(&header, &schema, whole_word(line), NULL) && header.understood &&
	    !header.wordy && header.separator)
		place_die(place, "this is the header of a request file; give the file to -f");
	note_title(place);
	return true;
}

/* Being no port, the number of ports can stand above the list, to count it. */
static bool is_count(const struct dests *dests, const char *line)
{
	const size_t digits = strspn(line, "0123456789");
	uint64_t count;

	return line[0] != '0' && !line[digits + strspn(line + digits, " " SEPARATORS)] &&
	       word_to_decimal((struct word){ line, digits }, &count) &&
	       count == dests->parser->wiring->network.ports;
}

/* The ports in a row such as "Output: 2 0 3 1". If @line is none, all of it. */
static const char *after_label(struct dests *dests, const char *line)
{
	const struct word label = { line, strcspn(line, "0123456789-") };
	const char *const ports = line + label.length;
	const enum column column = first_named(&schema, label);
	struct word others = whole_word(ports + strcspn(ports, " " SEPARATORS));

	if (column == COLUMNS || !has_number(others) || take_letters(&others).length)
		return line;
	if (column == COLUMN_SRC && dests->count)
		place_die(dests->parser->place, "put the sources above their destinations");
	dests->has_sources |= column == COLUMN_SRC;
	return ports;
}

static void read_file(struct dests *dests, const char *path)
{
	struct notation *parser = dests->parser;
	struct place *const outside = parser->place;
	struct input input;
	char *line;

	input_open(&input, path);
	parser->place = &input.place;
	while ((line = input_line(&input))) {
		const char *row;

		if (line_is_empty(line) || line_comment(line))
			continue;
		line[line_content(line).length] = '\0';
		row = after_label(dests, line);
		if (!dests->count && !dests->counted && is_count(dests, after_name(row)))
			dests->counted = true;
		else if (dests->count || !is_title(&input.place, row))
			read_text(dests, row);
	}
	parser->place = outside;
	input_close(&input);
}

/* Whether the first @count places each hold one port, and count up from that of the first. */
static bool counts_up(const struct dests *dests, uint32_t count)
{
	const struct request_list *list = dests->parser->list;
	const struct omega_request *entry = list->items + dests->first;

	for (uint32_t i = 0; i < count; i++)
		if (dests->first + i == list->count || entry[i].src != i ||
		    entry[i].dst != entry->dst + i)
			return false;
	return true;
}

/* Whether the upper of two rows has different ports, and the lower no others. */
static bool is_two_row_notation(const struct dests *dests)
{
	bool *above __autofree = xcalloc(dests->parser->wiring->network.ports, sizeof(*above));
	const struct request_list *list = dests->parser->list;
	const struct omega_request *entry = list->items + dests->first;
	const uint32_t count = list->count - dests->first;
	bool good = count >= dests->width;

	for (uint32_t i = 0; good && i < count; i++) {
		const bool upper = i < dests->width;

		good = upper ? entry[i].src == i && !entry[i].flags && !above[entry[i].dst] :
			       entry[i].src >= dests->width && above[entry[i].dst];
		above[entry[i].dst] = true;
	}
	return good;
}

/* Gives each entry of the lower row the source above it, and drops the upper row. */
static void join_rows(struct dests *dests)
{
	struct request_list *list = dests->parser->list;
	struct omega_request *upper = list->items + dests->first, *lower = upper + dests->width;

	list->count -= dests->width;
	for (uint32_t i = 0; i < list->count - dests->first; i++)
		lower[i].src = upper[lower[i].src - dests->width].dst;
	memmove(upper, lower, (list->count - dests->first) * sizeof(*lower));
}

void dests_read(struct notation *parser, const char *text)
{
	const uint32_t ports = parser->wiring->network.ports;
	struct dests dests = { .parser = parser, .first = parser->list->count };
	bool two_rows;

	parser->place->name = "--dests";
	if (text[0] == '@')
		read_file(&dests, text + 1);
	else
		read_text(&dests, text);
	parser->place->text = text;

	two_rows = dests.rows == 2 && dests.width > 1 && parser->list->count > dests.first;
	if (two_rows && dests.width == ports && is_two_row_notation(&dests)) {
		join_rows(&dests);
		return;
	}
	if (two_rows && dests.width < ports &&
	    (is_two_row_notation(&dests) ||
	     (counts_up(&dests, dests.width) && parser->list->items[dests.first].dst < 2 &&
	      !counts_up(&dests, dests.count))))
		place_die(parser->place,
			  "this could be two-row notation for %u sources, but there are %u ports;\n"
			  "set --ports, or if it is one list, write it on one line",
			  dests.width, ports);
	if (dests.has_sources)
		place_die(parser->place,
			  "a row of sources has each of the %u ports once, and their destinations below",
			  ports);
	if (dests.rows > 2 && dests.width == 2)
		place_die(parser->place,
			  "these could be rows of SRC DST; give those to -f, or write a list on one line");
	if (dests.count > ports)
		refuse_surplus(parser);
	if (dests.counted && dests.count + 1 == ports)
		place_die(parser->place, "it starts with %u, but ports run from 0 to %u;\n"
			  "if yours are numbered from 1, subtract 1 from each", ports, ports - 1);
	if (dests.count < ports)
		place_die(parser->place,
			  "%u destination%s for %u ports; give one for each source, with - for none, or set --ports",
			  dests.count, plural(dests.count), ports);
}
