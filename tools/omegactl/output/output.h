/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Results as text, JSON or CSV, from one table of fields. All is streamed to
 * standard output, so printf() mixes with it and no result is held in memory.
 *
 *	out_begin();
 *	out_target(&target);
 *	OUT_FIELDS(F_UINT("passes", "Passes", passes),
 *		   F_REAL("latency.mean", "Latency", mean, .unit = "cycles", .decimals = 2));
 *	out_table("stages");
 *	for (...)
 *		OUT_ROW(F_UINT("stage", "Stage", stage), F_UINT("busy", "Busy", busy));
 *	out_close();
 *	out_end();
 *
 * JSON: a result is one object on one line, so several make JSON lines.
 * CSV: a result is one row, or if it has a table (one at most), that table's
 * rows, each led by the fields that came before. The header is written once.
 * Text: a line or a column for each field that has a label.
 */
#ifndef OMEGACTL_OUTPUT_H
#define OMEGACTL_OUTPUT_H

#include <stdint.h>

#include "output/text.h"

enum format {
	FORMAT_TEXT,
	FORMAT_JSON,
	FORMAT_CSV,
};

extern enum format out_format;

/* --json and --csv, which set out_format. */
void add_output_options(void);

enum field_type {
	FIELD_UINT,
	FIELD_REAL,		/* null unless finite */
	FIELD_BOOL,
	FIELD_STRING,		/* null if NULL */
	FIELD_NULL,
};

/**
 * struct field - one value of a result
 * @key: its name in JSON and CSV, or NULL for text alone. "latency.mean" is a
 *	member of the object "latency" and the column "latency_mean"; the
 *	members of one object must be neighbours in one call.
 * @label: its name in text, or NULL to leave it out there
 * @unit: follows it on a line of text
 * @type: which member of the union holds it
 * @absent: it does not apply: JSON and lines of text omit it, and its cell is empty
 * @decimals: of a real in text; 0 for as many as it needs, up to 6 digits
 * @width: the least width of its column in text
 */
struct field {
	const char *key;
	const char *label;
	const char *unit;
	enum field_type type;
	bool absent;
	unsigned char decimals;
	unsigned char width;
	union {
		uint64_t uint;
		double real;
		bool truth;
		const char *string;
	};
};

/* After the value come any other members, as in .unit = "cycles". */
#define FIELD(k, l, t, ...) ((struct field){ .key = (k), .label = (l), .type = (t), __VA_ARGS__ })
#define F_UINT(k, l, ...)	FIELD(k, l, FIELD_UINT, .uint = __VA_ARGS__)
#define F_REAL(k, l, ...)	FIELD(k, l, FIELD_REAL, .real = __VA_ARGS__)
#define F_BOOL(k, l, ...)	FIELD(k, l, FIELD_BOOL, .truth = __VA_ARGS__)
#define F_STRING(k, l, ...)	FIELD(k, l, FIELD_STRING, .string = __VA_ARGS__)
#define F_NULL(k, l)		FIELD(k, l, FIELD_NULL)

/* Calls @put, such as out_row(), on a list of fields. */
#define FIELD_ARRAY(...) ((const struct field[]){ __VA_ARGS__ })
#define PUT_FIELDS(put, ...) put(FIELD_ARRAY(__VA_ARGS__), ARRAY_SIZE(FIELD_ARRAY(__VA_ARGS__)))
#define OUT_FIELDS(...)	PUT_FIELDS(out_fields, __VA_ARGS__)
#define OUT_ROW(...)	PUT_FIELDS(out_row, __VA_ARGS__)

void out_begin(void);
/* Ends the result and flushes it. */
void out_end(void);
/* Dies if standard output cannot be written. */
void out_flush(void);

/* In a JSON array, fields whose key is "" are its elements. */
void out_fields(const struct field *fields, size_t count);

/* Opens an array of rows. They all have the same fields. */
void out_table(const char *key);
/* The same, with a @title that text puts above the header, and so only if there is one. */
void out_titled_table(const char *key, const char *title);
/* The same, but in text its rows go on under the header of the table before, if there was one. */
void out_table_more(const char *key);
/* The table's header, which its first row would write; for a table that may stay empty. */
void out_header(const struct field *fields, size_t count);
void out_row(const struct field *fields, size_t count);

/* Nesting that only JSON shows. Inside an array @key is NULL. */
void out_object(const char *key);
void out_array(const char *key);

/* Closes the innermost table, object or array. */
void out_close(void);

/* JSON, SVG and Cairo take only UTF-8, and a file's name need not be that. For free(). */
char *as_utf8(const char *text);

/* printf(), in text alone. */
__printf(1, 2) void out_text(const char *format, ...);

#endif
