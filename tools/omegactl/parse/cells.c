// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The parts of a line: its label, its cells and its comment. */
#include <regex.h>
#include <string.h>

#include <libomega.h>

#include "parse/cells.h"

/* A row of the largest matrix, with a label and a separator at either end. */
#define MAX_CELLS	(OMEGA_MAX_PORTS + 3)
#define PADDING		" \t,;|\"'"

/* What programs write in a cell that has no value. After a #, the latter start no comment. */
#define NON_NUMBERS	"nan inf infinity null none"
#define CELL_ERRORS	"n/a value! ref! div/0! name? num! null! spill!"

#define DATE	"([0-9]{4}([-/.][0-9]{1,2}){2}|([0-9]{1,2}[-/.]){2}[0-9]{2,4})"
#define TIME	"[0-9]{1,2}(:[0-9]{2}){1,2}([.][0-9]+)? ?([A-Z]+|[-+][0-9:]+)?"

/* The quote that closes the one at @open, or else @open. */
static const char *closing_quote(const char *open, const char *end)
{
	for (const char *at = open + 1; (at = memchr(at, '"', end - at)); at += 2)
		if (at + 1 == end || at[1] != '"')
			return at;
	return open;
}

static bool ends_cell(char c, char separator)
{
	if (separator == BY_ANY)
		return is_blank(c) || is_separator(c);
	return separator == BY_BLANKS ? is_blank(c) : c == separator;
}

static void add_cell(struct cells *cells, struct word cell)
{
	if (cells->count == cells->capacity && cells->count < MAX_CELLS) {
		cells->capacity = 2 * cells->capacity ?: 16;
		cells->word = xreallocarray(cells->word, cells->capacity, sizeof(*cells->word));
	}
	if (cells->count < cells->capacity)
		cells->word[cells->count] = cell;
	cells->count++;
	if (cell.length) {
		cells->used = cells->count;
		cells->filled++;
	}
}

/* The cell from @first on, without its padding. Leaves *@next at the separator after it. */
static struct word take_cell(const char **next, const char *first, const char *end, char separator)
{
	const char *last;

	while (first < end && *first == ' ')
		first++;
	last = first < end && *first == '"' ? closing_quote(first, end) : first;
	while (last < end && !ends_cell(*last, separator))
		last++;
	*next = last;

	while (last > first && (is_blank(last[-1]) || is_quote(last[-1]) || is_separator(last[-1])))
		last--;
	while (first < last && (is_blank(*first) || is_quote(*first)))
		first++;
	return (struct word){ first, last - first };
}

void cells_split(struct cells *cells, struct word text, char separator)
{
	const bool keeps_empty = separator != BY_ANY && separator != BY_BLANKS;
	const char *const end = text.text + text.length;

	cells->count = 0;
	cells->used = 0;
	cells->filled = 0;
	for (const char *at = text.text; at <= end; at++) {
		struct word cell = { .text = at };

		/* Most cells are plain numbers. */
		while (at < end && is_digit(*at))
			at++;
		cell.length = at - cell.text;
		if (at < end && *at != separator)
			cell = take_cell(&at, cell.text, end, separator);
		if (cell.length || keeps_empty)
			add_cell(cells, cell);
	}
}

bool cells_split_digits(struct cells *cells, const char *line, char separator, unsigned int width)
{
	if (width > cells->capacity)
		return false;
	for (struct word *cell = cells->word, *last = cell + width - 1;; cell++, line++) {
		cell->text = line;
		while (is_digit(*line))
			line++;
		cell->length = line - cell->text;
		if (!cell->length)
			return false;
		if (cell == last)
			break;
		if (!*line || *line != separator)
			return false;
	}
	cells->count = width;
	cells->used = width;
	cells->filled = width;
	return !*line;
}

char cells_split_any(struct cells *cells, struct word text, unsigned int least)
{
	for (const char *separator = SEPARATORS " ";; separator++) {
		cells_split(cells, text, *separator);
		if (cells->filled >= least || *separator == BY_ANY)
			return *separator;
	}
}

void cells_squeeze(struct cells *cells)
{
	unsigned int kept = 0;

	for (unsigned int i = 0; i < cells->used && i < cells->capacity; i++)
		if (cells->word[i].length)
			cells->word[kept++] = cells->word[i];
	cells->count = kept;
	cells->used = kept;
	cells->filled = kept;
}

bool cell_ungroup(struct word cell, const char *decimal_marks, struct digits *digits)
{
	size_t length = 0;
	char mark;

	if (cell.length < 5 || cell.length >= sizeof(digits->text) || !(cell.length % 4))
		return false;
	mark = cell.text[cell.length - 4];
	if (is_digit(mark) || !strchr(",. '_", mark) || cell.text[0] == '0')
		return false;
	if (cell.length < 8 && strchr(decimal_marks, mark))
		return false;

	for (size_t i = 0; i < cell.length; i++) {
		const bool at_mark = !((cell.length - i) % 4);

		if (at_mark ? cell.text[i] != mark : !is_digit(cell.text[i]))
			return false;
		if (!at_mark)
			digits->text[length++] = cell.text[i];
	}
	digits->text[length] = '\0';
	return true;
}

static bool is_cell_error(const char *at)
{
	struct word error = { at + 1, 0 };

	if (*at != '#')
		return false;
	while (!strchr(PADDING "#", error.text[error.length]))
		error.length++;
	return listed(CELL_ERRORS, error);
}

const char *line_comment(const char *line)
{
	line += strspn(line, PADDING);
	if (*line == '%' || (*line == '#' && !is_cell_error(line)) || !strncmp(line, "//", 2))
		return line + strspn(line, "#%/");
	return NULL;
}

/* These marks have other uses too: "Port #,", "30%", "30 %;" and "file://". */
static bool starts_comment(const char *at, char before)
{
	const char *next;

	if (*at == '#')
		return !is_separator(at[1]) && !is_cell_error(at);
	if (*at == '/')
		return at[1] == '/' && (is_blank(before) || is_digit(before));
	next = at + 1 + strspn(at + 1, " ");
	return is_blank(before) && !strchr(SEPARATORS ")]", *next);
}

struct word line_content(const char *line)
{
	const char *const end = line + strlen(line);
	const char *at = line;

	for (; *(at += strcspn(at, "#%/\"")); at++) {
		const char before = at > line ? at[-1] : ' ';

		if (*at != '"' && starts_comment(at, before))
			break;
		if (*at == '"' && ends_cell(before, BY_ANY))
			at = closing_quote(at, end);
	}
	return (struct word){ line, at - line };
}

bool line_is_empty(const char *line)
{
	line += strspn(line, PADDING);
	if (!strncmp(line, "```", 3))
		return !has_number(whole_word(line));
	return !*line || (!line[strspn(line, PADDING "-=+:")] &&
			  (strstr(line, "---") || strstr(line, "===")));
}

bool line_is_date(const char *line)
{
	regex_t date;
	bool matches;

	line += strspn(line, PADDING);
	if (!is_digit(*line) || !strchr("-/.", line[strspn(line, "0123456789")]))
		return false;
	if (regcomp(&date, "^" DATE "([ T,]+" TIME ")?[" PADDING "]*$", REG_EXTENDED | REG_NOSUB))
		die("out of memory");
	matches = !regexec(&date, line, 0, NULL, 0);
	regfree(&date);
	return matches;
}

const char *after_pass_label(const char *text)
{
	const char *end;

	if (is_digit(*text) || strncasecmp(text, "pass ", 5))
		return text;
	end = text + 5 + strspn(text + 5, "0123456789");
	return end[0] == ':' && end[1] == ' ' && is_digit(end[2]) ? end + 2 : text;
}

const char *after_name(const char *text)
{
	const char *name = text, *sign, *rest;

	while (is_blank(*name) || is_quote(*name))
		name++;
	if (!is_letter(*name) && !(*name & 0x80))
		return text;
	sign = name + strcspn(name, "=:([{");
	rest = sign + strspn(sign, "=: \t");
	if (rest > sign && is_opening(*rest))
		return rest;
	return *sign == '=' && is_blank(rest[-1]) ? rest : text;
}

bool has_number(struct word text)
{
	struct word letters;

	for (size_t i = 0; i < text.length; i++)
		if (is_digit(text.text[i]) || is_cell_error(text.text + i))
			return true;
	letters = take_letters(&text);
	return listed(NON_NUMBERS, letters) && !has_prose(text);
}

bool has_prose(struct word text)
{
	struct word letters;

	while ((letters = take_letters(&text)).length)
		if (letters.length >= 3 && !listed("all " NON_NUMBERS, letters))
			return true;
	return false;
}
