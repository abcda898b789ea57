// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The Requests options, and the reading of each kind of source. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <libomega_pattern.h>

#include "output/text.h"
#include "parse/notation.h"
#include "parse/switches.h"
#include "parse/values.h"

void requests_add(struct request_options *options, enum request_origin origin, const char *text)
{
	options->sources = xgrow(options->sources, options->count, sizeof(*options->sources));
	options->sources[options->count++] = (struct request_source){ origin, text };
}

void take_requests(const struct cli_option *option, const char *text)
{
	requests_add(option->into, option->id, text);
}

static void take_seed(const struct cli_option *option, const char *text)
{
	*(uint64_t *)option->into = parse_count(option->flag, text, 0, UINT64_MAX);
}

void add_request_options(struct request_options *options)
{
	options->seed = 1;
	ADD_OPTIONS(GROUP_REQUESTS, { .take = take_requests, .into = options, .id = FROM_ARGUMENT },
		    { .help =
		      "Requests: SRC:DST, SRC^XORTAG, SRC:DST@PATH, the multicast SRC:DST+DST or SRC:all, cycles such as '(0 7 6)(1 3)', or:"
		    },
		    { "--dests", "LIST",
		      "The destination of each source in turn, or - for none; @FILE reads the list",
		      .take = take_requests, .into = options, .id = FROM_DESTS },
		    { "--switches", "LIST",
		      "Each stage's settings from the top, 0 straight and 1 crossed, as in 1000,1110,0001; @FILE reads them",
		      .take = take_requests, .into = options, .id = FROM_SWITCHES },
		    { "--pattern", "NAME",
		      "A named pattern, such as bitrev, shuffle, transpose, shift:K or randperm",
		      .take = take_requests, .into = options, .id = FROM_PATTERN },
		    { "--seed", "N", "Chooses among the random patterns (default 1)",
		      .take = take_seed, .into = &options->seed },
		    { "--file", "FILE", "Read requests from FILE, or from standard input for -",
		      .letter = 'f', .take = take_requests, .into = options, .id = FROM_FILE },
		    { "--header", "NAMES",
		      "The columns of FILE, as in dst,src; - for one to ignore",
		      .text = &options->header });
}

/* The library reads the K of shift:K as decimal, and people may write it as they do a port. */
static char *with_decimal_shift(const char *name, uint32_t bits)
{
	const struct place place = { .name = "--pattern", .text = name };
	const size_t prefix = strlen("shift:");
	const struct word k = whole_word(strncasecmp(name, "shift:", prefix) ? "" : name + prefix);

	if (k.length < 2 || (*k.text != '0' && (k.length != bits || strspn(k.text, "01") != bits)))
		return xasprintf("%s", name);
	return xasprintf("%.*s%u", (int)(k.text - name), name,
			 word_to_number(&place, k, "shift", bits));
}

void pattern_fill(const char *name, uint32_t ports, uint64_t seed, uint32_t *dests)
{
	char *plain __autofree = with_decimal_shift(name, __builtin_ctz(ports));
	const struct place place = { .name = "--pattern", .text = name };
	const int error = omega_pattern(plain, ports, seed, dests) ? errno : 0;
	struct text names = {};

	if (!error)
		return;
	if (error == EDOM)
		place_die(&place,
			  "it swaps the halves of a port's bits, so --ports must be a power of 4, not %u",
			  ports);
	if (error == ERANGE)
		place_die(&place, "ports here have bits 0 to %u", __builtin_ctz(ports) - 1);
	if (!strncasecmp(name, "hot", 3))
		place_die(&place,
			  "a hot spot is no pattern, but a share of the packets of sim or sweep;\n"
			  "give those --hot-fraction 5%% --hot-port 0, or list requests, as in 1:0 2:0");
	for (unsigned int i = 0; omega_pattern_name(i); i++)
		text_add(&names, "%s%s", i ? ", " : "", omega_pattern_name(i));
	place_die(&place, "there is no such pattern; choose from %s", names.bytes);
}

static void load_pattern(struct notation *parser, const char *name, uint64_t seed)
{
	uint32_t *dests __autofree = xcalloc(parser->wiring->network.ports, sizeof(*dests));
	const uint32_t ports = parser->wiring->network.ports;

	pattern_fill(name, ports, seed, dests);
	for (uint32_t src = 0; src < ports; src++)
		notation_add(parser, src, dests[src]);
}

static void load_switches(struct notation *parser, const char *text)
{
	struct request_list *list = parser->list;

	if (list->switches)
		die("--switches sets every switch, so give it once");
	list->switches = switches_read(text, parser->wiring);
	for (uint32_t i = 0; i < list->switches->count; i++)
		*notation_add(parser, 0, 0) = list->switches->requests[i];
}

/* Two cells may be the halves of a cycle, as in "(0 5)", or of a pair in a list. */
static bool has_brackets(const struct word row[COLUMNS])
{
	const struct word src = row[COLUMN_SRC], dst = row[COLUMN_DST];

	return (src.length && !is_digit(src.text[0]) && strpbrk(src.text, "([{")) ||
	       (dst.length && is_closing(dst.text[dst.length - 1]));
}

static void load_file(struct notation *parser, const char *path, const char *header)
{
	static const struct schema schema = {
		.header = "src,dst",
		.first = COLUMN_SRC,
		.last = COLUMN_DST,
		.optional = COLUMN_BIT(COLUMN_PATH) | COLUMN_BIT(COLUMN_REQUEST),
		.notation = true,
	};
	struct place *const outside = parser->place;
	unsigned int headers = 0;
	struct table table;

	table_open(&table, path, &schema, header, parser->wiring->network.ports);
	parser->place = &table.input.place;
	while (table_next(&table)) {
		if (headers != table.headers) {
			headers = table.headers;
			parser->table_at = parser->list->count;
		}
		if (table.fits && (table.header.rearranged || !has_brackets(table.row)))
			notation_read_cells(parser, table.row);
		else
			notation_read(parser, table.line, true);
	}
	parser->place = outside;
	table_close(&table);
}

static bool is_standard_input(const struct request_source *source)
{
	return source->origin == FROM_ARGUMENT && !strcmp(source->text, "-");
}

bool is_dests_word(const char *argument)
{
	return !strpbrk(argument, ":^>(") && !strstr(argument, "\u2192");
}

/* Whether the shell has split @next off the text that @first begins. */
static bool continues(const struct request_source *first, const struct request_source *next)
{
	if (next->origin != FROM_ARGUMENT)
		return false;
	if (first->origin != FROM_ARGUMENT)
		return is_dests_word(next->text);
	return !is_standard_input(next);
}

/* Joins *@source and all that continue it, and leaves *@source at the last of them. */
static char *join_sources(const struct request_source **source, const struct request_source *end)
{
	const struct request_source *const first = *source;
	struct text text = {};

	text_add(&text, "%s", first->text);
	while (*source + 1 < end && continues(first, *source + 1))
		text_add(&text, " %s", (++*source)->text);
	plain_text(text.bytes);
	return text.bytes;
}

void requests_load(struct request_list *list, struct request_options *options,
		   const struct omega_wiring *wiring, bool required)
{
	bool has_file = false;

	*list = (struct request_list){};
	if (required && !options->count && !isatty(STDIN_FILENO))
		requests_add(options, FROM_FILE, "-");

	for (size_t i = 0; i < options->count; i++) {
		char *text __autofree = NULL;
		const struct request_source *source = &options->sources[i];
		const enum request_origin origin = source->origin;
		struct place place = {};
		struct notation parser = { .wiring = wiring, .list = list, .place = &place };

		if (origin == FROM_FILE || is_standard_input(source)) {
			load_file(&parser, source->text, options->header);
			has_file = true;
		} else if (origin == FROM_PATTERN) {
			load_pattern(&parser, source->text, options->seed);
		} else {
			text = join_sources(&source, options->sources + options->count);
			i = source - options->sources;
			place.text = text;
			if (origin == FROM_DESTS)
				dests_read(&parser, text);
			else if (origin == FROM_SWITCHES)
				load_switches(&parser, text);
			else
				notation_read(&parser, text, false);
		}
		notation_finish(&parser);
	}

	free(options->sources);
	options->sources = NULL;
	options->count = 0;
	if (options->header && !has_file)
		die("--header names the columns of a request file; give one with -f");
	if (required && !list->count)
		die("there are no requests; give some, as in 1:2, or use --dests, --pattern or -f");
}

void requests_free(struct request_list *list)
{
	free(list->items);
	free(list->switches);
}
