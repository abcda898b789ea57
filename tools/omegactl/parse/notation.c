// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The notation of requests:
 *
 *	text	= [ name "=" ] { request | cycle | list }
 *	request	= port ( ":" | arrow ) dests [ "@" path ] | port "^" tag
 *	dests	= "all" | port { "+" port }
 *	cycle	= "(" { port } ")"
 *	list	= "[" { request | "(" port "," dests ")" | "[" port dests "]" } "]"
 *
 * Blanks and quotes may stand between any two of these, and commas and semicolons
 * between requests, cycles and the ports of a cycle. Braces are square brackets, and
 * so are parentheses around parentheses.
 */
#include <stdlib.h>
#include <string.h>

#include "parse/notation.h"

/* In a long line, a message quotes from the request at fault. */
#define QUOTE_FROM_START 40
#define PAIRS "[(0, 5), (2, 1)]"

static void skip_blanks(struct notation *parser)
{
	while (is_blank(*parser->at) || is_quote(*parser->at))
		parser->at++;
}

/* Moves to the next item, if there is one. */
static bool more_items(struct notation *parser)
{
	for (;; parser->at++) {
		const char c = *parser->at;

		if (c == '#')
			parser->at += strcspn(parser->at, "\n") - 1;
		else if (c == '[' || c == '{' || (c == '(' && parser->at[1] == '('))
			parser->depth++;
		else if (c == ']' || c == '}' || (c == ')' && parser->depth))
			parser->depth -= parser->depth > 0;
		else if (c == ',')
			parser->adjoins = false;
		else if (!is_blank(c) && !is_quote(c) && !is_separator(c))
			return c;
	}
}

static bool take(struct notation *parser, char mark)
{
	skip_blanks(parser);
	if (*parser->at != mark)
		return false;
	parser->at++;
	return true;
}

/* Of the ->, --> or => at @text, or 0. */
static size_t arrow_length(const char *text)
{
	const size_t shaft = text[0] == '-' ? 1 + (text[1] == '-') : text[0] == '=';

	return shaft && text[shaft] == '>' ? shaft + 1 : 0;
}

static bool take_arrow(struct notation *parser)
{
	size_t length;

	if (take(parser, ':'))
		return true;
	length = arrow_length(parser->at);
	parser->at += length;
	return length;
}

static struct word take_word(struct notation *parser)
{
	const char *start, *end;

	skip_blanks(parser);
	start = parser->at;
	for (end = start;; end++) {
		/* The sign in 1.2e+01 makes no multicast. */
		if (is_digit(*end) || (*end == '+' && end > start && (end[-1] | 0x20) == 'e'))
			continue;
		if (is_blank(*end) || strchr(":,;|+@^()[]{}#\"'", *end) || arrow_length(end))
			break;
	}
	parser->at = end;
	return (struct word){ start, end - start };
}

static uint32_t to_port(const struct notation *parser, struct word word)
{
	return word_to_number(parser->place, word, "port", parser->wiring->port_bits);
}

static uint32_t take_port(struct notation *parser)
{
	return to_port(parser, take_word(parser));
}

struct omega_request *notation_add(struct notation *parser, uint32_t src, uint32_t dst)
{
	struct request_list *list = parser->list;

	if (list->count == OMEGA_MAX_BATCH)
		place_die(parser->place, "more than %u requests; split them into several runs",
			  OMEGA_MAX_BATCH);
	list->items = xgrow(list->items, list->count, sizeof(*list->items));
	list->items[list->count] = (struct omega_request){ .src = src, .dst = dst };
	return &list->items[list->count++];
}

static void set_path(const struct notation *parser, uint32_t entry, uint32_t path)
{
	struct omega_request *request = &parser->list->items[entry];

	request->path = path;
	request->flags = parser->wiring->paths > 1 ? OMEGA_REQUEST_PATH : 0;
}

static uint32_t to_path(const struct notation *parser, struct word word)
{
	const struct omega_wiring *wiring = parser->wiring;
	uint64_t path;

	if (wiring->paths == 1 && word_to_decimal(word, &path) && path)
		place_die(parser->place,
			  "this network has only path 0; --extra-stages gives each pair more");
	return word_to_number(parser->place, word, "path", wiring->tag_bits - wiring->port_bits);
}

static uint32_t *table_of_ports(const struct notation *parser)
{
	const uint32_t ports = parser->wiring->network.ports;

	return memset(xcalloc(ports, sizeof(uint32_t)), 0xff, ports * sizeof(uint32_t));
}

static void add_branch(struct notation *parser, uint32_t first, uint32_t dst)
{
	const struct omega_request head = parser->list->items[first];

	if (!parser->branched)
		parser->branched = table_of_ports(parser);
	if (dst == head.dst || parser->branched[dst] == first)
		place_die(parser->place, "port %u is in this multicast twice; name it once", dst);
	parser->branched[dst] = first;
	notation_add(parser, head.src, dst)->flags = OMEGA_REQUEST_BRANCH;
}

static bool is_all(struct word word)
{
	return word.length == 3 && !is_digit(word.text[0]) && listed("all", word);
}

void notation_take_destinations(struct notation *parser, uint32_t src)
{
	const uint32_t first = parser->list->count;
	const struct word word = take_word(parser);
	const bool all = is_all(word);

	notation_add(parser, src, all ? 0 : to_port(parser, word));
	for (uint32_t dst = 1; all && dst < parser->wiring->network.ports; dst++)
		add_branch(parser, first, dst);
	while (take(parser, '+'))
		add_branch(parser, first, take_port(parser));
	if (take(parser, '@'))
		set_path(parser, first, to_path(parser, take_word(parser)));
}

static void take_xor_tag(struct notation *parser, uint32_t src)
{
	struct omega_request request = {
		.src = src,
		.dst = word_to_number(parser->place, take_word(parser), "tag",
				      parser->wiring->tag_bits),
		.flags = OMEGA_REQUEST_XOR,
	};

	if (omega_wiring_resolve(parser->wiring, &request))
		die_errno("cannot follow an XOR tag");
	if (take(parser, '+') || take(parser, '@'))
		place_die(parser->place,
			  "an XOR tag fixes the destination and the path; use SRC:DST with + or @");
	notation_add(parser, src, request.dst);
	set_path(parser, parser->list->count - 1, request.path);
}

/* Books write (076) for (0 7 6). Read as one port, it would quietly move nothing. */
static void refuse_run_together(const struct notation *parser)
{
	const struct word digits = { parser->at, strspn(parser->at, "0123456789") };
	const uint32_t bits = parser->wiring->port_bits;
	uint64_t port;

	if (digits.length < 2 || digits.text[digits.length] != ')' ||
	    (digits.length == bits && strspn(digits.text, "01") == bits))
		return;
	word_to_decimal(digits, &port);
	if (digits.text[0] == '0' || port >= parser->wiring->network.ports)
		place_die(parser->place,
			  "(%s) names no one port here; put spaces or commas between the ports of a cycle, as in (0 7 6)",
			  excerpt(digits).text);
}

static void take_cycle(struct notation *parser)
{
	const char *const start = parser->at;
	const bool listed_apart = !parser->adjoins;
	uint32_t first = OMEGA_NONE, last = OMEGA_NONE, length = 0;

	refuse_run_together(parser);
	if (!parser->cycles) {
		parser->cycles = table_of_ports(parser);
		parser->cycles_at = parser->list->count;
	}
	while (more_items(parser) && *parser->at != '(') {
		uint32_t port;

		if (take(parser, ')')) {
			parser->groups++;
			parser->tuples += listed_apart && length == 2 &&
					  memchr(start, ',', parser->at - start);
			parser->adjoins = true;
			return;
		}
		port = take_port(parser);
		length++;
		if (parser->cycles[port] != OMEGA_NONE)
			place_die(parser->place,
				  "port %u is in the cycles twice; a permutation names each port once%s",
				  port, parser->tuples ? ",\nand pairs go in a list: " PAIRS : "");
		if (take_arrow(parser))
			place_die(parser->place,
				  "a cycle lists ports, as in (0 7 6); write SRC:DST without parentheses");
		if (first == OMEGA_NONE)
			first = port;
		else
			parser->cycles[last] = port;
		parser->cycles[port] = first;
		last = port;
	}
	place_die(parser->place, "a cycle is not closed; end it with )");
}

/* In a list, as programs print one, a bracket is no cycle. */
static void take_pair(struct notation *parser)
{
	const uint32_t src = take_port(parser);

	if (take(parser, ',')) {
		notation_take_destinations(parser, src);
		if (take(parser, ')') && *parser->at != '(')
			return;
	}
	place_die(parser->place,
		  "in a list, each (SRC, DST) is a pair, with a comma before the next;\n"
		  "write cycles without the outer brackets");
}

/* @text is all that the caller gave. */
static __noreturn void refuse(const struct notation *parser, const char *text, bool is_row)
{
	const bool numbers = *text && !text[strspn(text, "0123456789-[]{}\"' " SEPARATORS)];

	if (is_row)
		place_die(parser->place, "this is not a request; write SRC DST or SRC:DST, %s%s",
			  numbers ? "give a list of destinations as --dests @FILE" :
			  "put # before a comment",
			  ",\nor name further columns in a header, as in --header src,dst,-");
	if (numbers)
		place_die(parser->place,
			  "these are bare ports; write SRC:DST, or give a list of destinations with --dests");
	place_die(parser->place,
		  "this is not a request; write SRC:DST, SRC^XORTAG, SRC:DST@PATH, SRC:DST+DST or a cycle such as '(0 7 6)'");
}

/* Of 1->2 3->4 without quotes, a shell leaves 1- 3-. In 1- 2 it has had no part. */
static bool lost_to_shell(struct word word)
{
	const char *next = word.text + word.length + strspn(word.text + word.length, " ");

	next += strspn(next, "0123456789b");
	return is_digit(word.text[0]) && word.text[word.length - 1] == '-' &&
	       (next == word.text + word.length || (*next && strchr("-:^(", *next)));
}

static uint32_t take_source(struct notation *parser, const char *text, bool is_row)
{
	const struct word word = take_word(parser);

	if (!word.length)
		refuse(parser, text, is_row);
	if (!is_row && lost_to_shell(word))
		place_die(parser->place,
			  "the shell took > for a redirection; quote the request, or write SRC:DST");
	if (!is_row && (is_letter(*word.text) || memchr(word.text + 1, '-', word.length - 1)))
		place_die(parser->place,
			  "'%s' is not a port; write SRC:DST in plain numbers, as in 1:6",
			  excerpt(word).text);
	return to_port(parser, word);
}

static void take_request(struct notation *parser, const char *text, bool is_row, bool is_first)
{
	const char *before = parser->at;
	const uint32_t src = take_source(parser, text, is_row);
	bool bracketed;

	if (take_arrow(parser)) {
		notation_take_destinations(parser, src);
		return;
	}
	if (take(parser, '^')) {
		take_xor_tag(parser, src);
		return;
	}

	while (before > text && (is_blank(before[-1]) || is_quote(before[-1])))
		before--;
	bracketed = parser->depth > 1 && before > text && is_opening(before[-1]);
	if (!(bracketed || (is_row && is_first)) || is_closing(*parser->at) || !more_items(parser))
		refuse(parser, text, is_row);
	notation_take_destinations(parser, src);
	if (bracketed ? !is_closing(*parser->at) : more_items(parser))
		refuse(parser, text, is_row);
}

void notation_quote_here(struct notation *parser, const char *text)
{
	if (parser->at - text > QUOTE_FROM_START)
		parser->place->text = parser->at;
}

void notation_read(struct notation *parser, const char *text, bool is_row)
{
	parser->at = after_pass_label(text);
	if (parser->at == text && after_name(text) != text) {
		if (parser->named)
			place_die(parser->place,
				  "this is a second named set of requests; give each a run of its own");
		parser->named = true;
		parser->at = after_name(text);
	}
	parser->adjoins = false;
	for (bool is_first = parser->at == text; more_items(parser); is_first = false) {
		notation_quote_here(parser, text);
		if (!take(parser, '('))
			take_request(parser, text, is_row, is_first);
		else if (parser->depth)
			take_pair(parser);
		else
			take_cycle(parser);
	}
}

/*
 * The entry that began the multicast of which @row is a further destination, or
 * OMEGA_NONE. A request cell that holds no number is only someone's label.
 */
static uint32_t find_multicast(struct notation *parser, const struct word row[COLUMNS],
			       uint32_t src)
{
	const struct request_list *list = parser->list;
	uint64_t number;
	uint32_t after;

	if (!word_to_decimal(row[COLUMN_REQUEST], &number) || number >= OMEGA_MAX_BATCH)
		return OMEGA_NONE;
	if (!parser->numbered)
		parser->numbered = xcalloc(OMEGA_MAX_BATCH, sizeof(*parser->numbered));

	after = parser->numbered[number];
	if (after <= parser->table_at || list->items[after - 1].src != src) {
		parser->numbered[number] = list->count + 1;
		return OMEGA_NONE;
	}
	if (after - 1 != parser->latest)
		place_die(parser->place,
			  "the rows of multicast %ju are apart; sort the file by its request column",
			  (uintmax_t)number);
	return after - 1;
}

void notation_read_cells(struct notation *parser, const struct word row[COLUMNS])
{
	const struct word dst = row[COLUMN_DST], path = row[COLUMN_PATH];
	const uint32_t first = parser->list->count, port = to_port(parser, row[COLUMN_SRC]);
	const uint32_t multicast = find_multicast(parser, row, port);

	if (multicast != OMEGA_NONE) {
		if (path.length && to_path(parser, path) != parser->list->items[multicast].path)
			place_die(parser->place,
				  "a multicast has one path; give all of its rows the same");
		add_branch(parser, multicast, to_port(parser, dst));
		return;
	}
	parser->latest = first;

	/* Anything but a multicast or a path must be a port, or is refused as one. */
	if (!memchr(dst.text, '+', dst.length) && !memchr(dst.text, '@', dst.length) &&
	    !is_all(dst)) {
		notation_add(parser, port, to_port(parser, dst));
	} else {
		parser->at = dst.text;
		notation_take_destinations(parser, port);
		if (parser->at < dst.text + dst.length)
			refuse(parser, "", true);
	}
	if (path.length)
		set_path(parser, first, to_path(parser, path));
}

static void insert_permutation(struct notation *parser)
{
	const uint32_t ports = parser->wiring->network.ports;
	struct request_list *list = parser->list;
	const uint32_t later = list->count - parser->cycles_at;
	struct omega_request *permutation;

	list->cycles = true;
	for (uint32_t port = 0; port < ports; port++)
		notation_add(parser, 0, 0);
	permutation = list->items + parser->cycles_at;
	memmove(permutation + ports, permutation, later * sizeof(*permutation));

	for (uint32_t port = 0; port < ports; port++) {
		const bool named = parser->cycles[port] != OMEGA_NONE;

		list->implied += !named;
		permutation[port] = (struct omega_request) {
			.src = port,
			.dst = named ? parser->cycles[port] : port,
		};
	}
}

void notation_finish(struct notation *parser)
{
	if (parser->groups > 1 && parser->tuples == parser->groups)
		die("brackets with commas or line ends between them could be pairs or cycles;\n"
		    "write pairs as " PAIRS " or 0:5 2:1, and cycles as (0,5)(2,1)");
	if (parser->cycles)
		insert_permutation(parser);
	free(parser->cycles);
	free(parser->branched);
	free(parser->numbered);
}
