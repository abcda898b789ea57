// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Results as text, JSON or CSV. */
#include <jansson.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "output/names.h"
#include "output/output.h"
#include "parse/arguments.h"

#define MAX_DEPTH	16
#define LABEL_WIDTH	18
/* Enough to tell results apart, and few enough that 0.3 stays 0.3. */
#define REAL_DIGITS	15

enum format out_format;

/* What will close each JSON object or array that is open, outermost first. */
static char closers[MAX_DEPTH];
static unsigned int depth;
static bool needs_comma;

/* In CSV, the names and the cells of the result's own fields, each followed by a comma. */
static struct text csv_names, csv_cells;

static bool has_header, has_table;
static const char *table_title = "";

static void take_format(const struct cli_option *option, const char *)
{
	if (out_format != FORMAT_TEXT && (int)out_format != option->id)
		die("give --json or --csv, not both");
	out_format = option->id;
}

void add_output_options(void)
{
	ADD_OPTIONS(GROUP_OUTPUT, { .help = "Output:" },
		    { "--json", NULL, "Write JSON, one result a line",
		      .take = take_format, .id = FORMAT_JSON },
		    { "--csv", NULL, "Write CSV, with a header",
		      .take = take_format, .id = FORMAT_CSV });
}

static void put(const char *text)
{
	while (*text)
		putchar_unlocked(*text++);
}

static bool is_null(const struct field *field)
{
	return field->absent || field->type == FIELD_NULL ||
	       (field->type == FIELD_REAL && !isfinite(field->real)) ||
	       (field->type == FIELD_STRING && !field->string);
}

/* The value of a field that is not null, before any quoting. */
static const char *spell(const struct field *field, struct name *buffer)
{
	const bool for_people = out_format == FORMAT_TEXT;

	switch (field->type) {
	case FIELD_UINT:
		put_decimal(buffer->text, field->uint);
		return buffer->text;
	case FIELD_REAL:
		if (for_people && field->decimals)
			snprintf(buffer->text, sizeof(buffer->text), "%.*f", field->decimals,
				 field->real);
		else
			snprintf(buffer->text, sizeof(buffer->text), "%.*g",
				 for_people ? 6 : REAL_DIGITS, field->real);
		return buffer->text;
	case FIELD_BOOL:
		if (for_people)
			return field->truth ? "yes" : "no";
		return field->truth ? "true" : "false";
	default:
		return field->string;
	}
}

/* Jansson refuses what is not UTF-8, and so serves as the test. */
char *as_utf8(const char *text)
{
	json_t *valid = json_string(text);
	char *copy = xasprintf("%s", text);

	for (char *c = copy; !valid && *c; c++)
		*c = *c & 0x80 ? '?' : *c;
	json_decref(valid);
	return copy;
}

/* JSON */

/* The millions of names and tags need no escaping, and are not worth an object each. */
static void json_put_string(const char *text)
{
	char *utf8 __autofree = NULL;
	const char *plain = text;
	json_t *string;

	while (*plain >= ' ' && *plain <= '~' && *plain != '"' && *plain != '\\')
		plain++;
	if (!*plain) {
		putchar_unlocked('"');
		put(text);
		putchar_unlocked('"');
		return;
	}
	utf8 = as_utf8(text);
	string = json_string(utf8);
	if (json_dumpf(string, stdout, JSON_ENCODE_ANY))
		die_errno("cannot write to standard output");
	json_decref(string);
}

/* Starts a member whose name is @key up to any dot, or an element if that is empty. */
static void json_put_key(const char *key)
{
	if (needs_comma)
		putchar_unlocked(',');
	needs_comma = true;
	if (!key || !*key)
		return;
	putchar_unlocked('"');
	while (*key && *key != '.')
		putchar_unlocked(*key++);
	putchar_unlocked('"');
	putchar_unlocked(':');
}

static void json_open(const char *key, char opener, char closer)
{
	if (out_format != FORMAT_JSON)
		return;
	json_put_key(key);
	putchar_unlocked(opener);
	closers[depth++] = closer;
	needs_comma = false;
}

void out_object(const char *key)
{
	json_open(key, '{', '}');
}

void out_array(const char *key)
{
	json_open(key, '[', ']');
}

void out_close(void)
{
	if (out_format != FORMAT_JSON)
		return;
	putchar_unlocked(closers[--depth]);
	needs_comma = true;
}

/* Closes the objects of key @last that @key is not in, and opens its own. Returns its last part. */
static const char *json_nest(const char *last, const char *key)
{
	const char *name = key;
	size_t same = 0;

	for (; last[same] && last[same] == key[same]; same++)
		if (key[same] == '.')
			name = key + same + 1;
	for (last += same; *last; last++)
		if (*last == '.')
			out_close();
	for (key += same; *key; key++) {
		if (*key == '.') {
			out_object(name);
			name = key + 1;
		}
	}
	return name;
}

static void json_fields(const struct field *fields, size_t count)
{
	const char *nested = "";
	struct name buffer;

	for (const struct field *field = fields; field < fields + count; field++) {
		const char *name;

		if (!field->key || field->absent)
			continue;
		name = *nested || strchr(field->key, '.') ? json_nest(nested, field->key) :
							    field->key;
		nested = name == field->key ? "" : field->key;
		json_put_key(name);
		if (is_null(field))
			put("null");
		else if (field->type == FIELD_STRING)
			json_put_string(field->string);
		else
			put(spell(field, &buffer));
	}
	json_nest(nested, "");
}

/* CSV */

static void csv_add(struct text *line, char c)
{
	text_room(line, 1);
	line->bytes[line->length++] = c;
}

static void csv_add_names(const struct field *fields, size_t count)
{
	for (const struct field *field = fields; field < fields + count; field++) {
		if (!field->key)
			continue;
		for (const char *c = field->key; *c; c++)
			csv_add(&csv_names, *c == '.' ? '_' : *c);
		csv_add(&csv_names, ',');
	}
}

static void csv_add_cell(const char *cell, bool is_text)
{
	const bool quoted = is_text && strpbrk(cell, ",\"\r\n");

	if (quoted)
		csv_add(&csv_cells, '"');
	/* Keep a spreadsheet from running someone's text as a formula. */
	if (is_text && *cell && cell[1] && strchr("=+-@\t\r", *cell))
		csv_add(&csv_cells, '\'');
	for (; *cell; cell++) {
		if (*cell == '"')
			csv_add(&csv_cells, '"');
		csv_add(&csv_cells, *cell);
	}
	if (quoted)
		csv_add(&csv_cells, '"');
	csv_add(&csv_cells, ',');
}

static void csv_add_cells(const struct field *fields, size_t count)
{
	struct name buffer;

	for (const struct field *field = fields; field < fields + count; field++)
		if (field->key)
			csv_add_cell(is_null(field) ? "" : spell(field, &buffer),
				     field->type == FIELD_STRING);
}

static void csv_put_line(const struct text *line)
{
	if (line->length)
		fwrite_unlocked(line->bytes, 1, line->length - 1, stdout);
	putchar_unlocked('\n');
}

static void csv_row(const struct field *fields, size_t count)
{
	const size_t lead = csv_cells.length;

	csv_add_cells(fields, count);
	csv_put_line(&csv_cells);
	csv_cells.length = lead;
}

/* Text */

static void text_lines(const struct field *fields, size_t count)
{
	struct name buffer;

	for (const struct field *field = fields; field < fields + count; field++) {
		if (!field->label || field->absent)
			continue;
		printf("%-*s %s", LABEL_WIDTH, field->label,
		       is_null(field) ? "-" : spell(field, &buffer));
		if (field->unit && !is_null(field))
			printf(" %s", field->unit);
		putchar('\n');
	}
}

/* Strings stand to the left of their columns, and all else to the right. */
static void text_columns(const struct field *fields, size_t count, bool is_header)
{
	struct name buffer;
	int blanks = 0;

	for (const struct field *field = fields; field < fields + count; field++) {
		const char *cell;
		int spare;

		if (!field->label)
			continue;
		cell = is_header ? field->label : is_null(field) ? "-" : spell(field, &buffer);
		spare = strlen(field->label);
		spare = (field->width > spare ? field->width : spare) - (int)strlen(cell);
		spare = spare > 0 ? spare : 0;
		if (field->type != FIELD_STRING) {
			blanks += spare;
			spare = 0;
		}
		for (; *cell && blanks; blanks--)
			putchar_unlocked(' ');
		put(cell);
		blanks += spare + 2;
	}
	putchar_unlocked('\n');
}

void out_text(const char *format, ...)
{
	va_list args;

	if (out_format != FORMAT_TEXT)
		return;
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
}

/* Any format */

void out_begin(void)
{
	needs_comma = false;
	has_table = false;
	csv_names.length = 0;
	csv_cells.length = 0;
	out_object(NULL);
}

void out_end(void)
{
	out_close();
	if (out_format == FORMAT_JSON)
		putchar('\n');
	if (out_format == FORMAT_CSV && !has_table)
		out_row(NULL, 0);
	out_flush();
}

void out_flush(void)
{
	if (fflush(stdout) || ferror(stdout))
		die_errno("cannot write to standard output");
}

void out_fields(const struct field *fields, size_t count)
{
	switch (out_format) {
	case FORMAT_TEXT:
		text_lines(fields, count);
		break;
	case FORMAT_JSON:
		json_fields(fields, count);
		break;
	case FORMAT_CSV:
		csv_add_names(fields, count);
		csv_add_cells(fields, count);
		break;
	}
}

void out_table_more(const char *key)
{
	out_array(key);
	has_table = true;
}

void out_titled_table(const char *key, const char *title)
{
	out_table_more(key);
	table_title = title;
	if (out_format == FORMAT_TEXT)
		has_header = false;
}

void out_table(const char *key)
{
	out_titled_table(key, "");
}

void out_header(const struct field *fields, size_t count)
{
	if (has_header)
		return;
	has_header = true;
	if (out_format == FORMAT_TEXT) {
		put(table_title);
		text_columns(fields, count, true);
	} else if (out_format == FORMAT_CSV) {
		csv_add_names(fields, count);
		csv_put_line(&csv_names);
	}
}

void out_row(const struct field *fields, size_t count)
{
	out_header(fields, count);
	switch (out_format) {
	case FORMAT_TEXT:
		text_columns(fields, count, false);
		break;
	case FORMAT_JSON:
		out_object(NULL);
		json_fields(fields, count);
		out_close();
		break;
	case FORMAT_CSV:
		csv_row(fields, count);
		break;
	}
	/* A table can be very long; do not write the rest of it to a full disk. */
	if (ferror_unlocked(stdout))
		out_flush();
}
