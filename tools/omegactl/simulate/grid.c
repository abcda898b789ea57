// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The command line of sim and sweep: the values of each option, and their combinations. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>
#include <unistd.h>

#include "grid.h"
#include "parse/network.h"
#include "parse/preset.h"
#include "parse/requests.h"
#include "parse/values.h"

#define DIGITS "0123456789"

static __noreturn void die_too_many(void)
{
	die("a sweep has at most %d points; take longer steps, or split it", GRID_MAX_POINTS);
}

static void axis_add(struct axis *axis, char *value)
{
	if (axis->count == GRID_MAX_POINTS)
		die_too_many();
	axis->values = xgrow(axis->values, axis->count, sizeof(*axis->values));
	axis->values[axis->count++] = value;
}

static void axis_clear(struct axis *axis)
{
	while (axis->count)
		free(axis->values[--axis->count]);
	free(axis->values);
	axis->values = NULL;
}

/* Cuts the next piece from @rest as strsep() does, without the spaces around it. */
static char *next_piece(char **rest, const char *separator)
{
	char *piece = strsep(rest, separator), *end;

	if (!piece)
		return NULL;
	piece += strspn(piece, " \t");
	for (end = piece + strlen(piece); end > piece && isblank((unsigned char)end[-1]); end--)
		end[-1] = '\0';
	return piece;
}

/* FROM:TO:STEP, in whole numbers or billionths, so that no rounding adds or loses a point. */
static void axis_add_range(struct axis *axis, enum option_id id, char *range)
{
	const struct sim_option *option = &sim_options[id];
	const bool whole = option->kind <= KIND_POWER;
	uint64_t value = option_parse(id, next_piece(&range, ":"));
	const uint64_t last = option_parse(id, next_piece(&range, ":"));
	const char *text = next_piece(&range, ":");
	uint64_t factor = 1, step = 0;

	if (range || (!text && !whole))
		die("%s: write a range as FROM:TO:STEP, such as %s", option->flag,
		    whole ? "1:9:2" : "0.1:0.9:0.1");
	if (!text)
		text = option->kind == KIND_POWER ? "x2" : "1";
	if (tolower((unsigned char)*text) == 'x')
		factor = parse_count(option->flag, text + 1, 2, UINT32_MAX);
	else
		step = whole ? parse_count(option->flag, text, 0, INT64_MAX) :
			       option_parse(id, text);
	if (value > last)
		die("%s: the range runs backwards; put the smaller end first", option->flag);
	if (!step && (factor == 1 || !value))
		die("%s: the step '%s' never leaves the start of the range", option->flag, text);
	if (step && (last - value) / step >= GRID_MAX_POINTS)
		die_too_many();

	while (value <= last) {
		if (whole)
			axis_add(axis, xasprintf("%" PRIu64, value));
		else
			axis_add(axis, xasprintf("%" PRIu64 ".%09" PRIu64, value / OMEGA_SIM_ONE,
						 value % OMEGA_SIM_ONE));
		if (value > last / factor)
			break;
		value = value * factor + step;
	}
}

/* 1,000 is no list of 1 and 0, nor 0,01 of 0 and 1, and the ports 0010:0111 are not 10 to 111. */
static void refuse_leading_zero(enum option_id id, const char *list, const char *item)
{
	if (item[0] != '0' || !isdigit((unsigned char)item[1]))
		return;
	if (id != OPT_HOT_PORT)
		die("%s: in '%s' commas part the values; write each in plain digits%s",
		    sim_options[id].flag, list,
		    sim_options[id].kind <= KIND_POWER ? "" : ", with a point for decimals");
	if (strchr(item, ':'))
		die("--hot-port: write the range '%s' in decimal, with no leading zero", item);
}

/* Reads a number such as 2,500. Returns where it ends, or NULL if none is at @text. */
static const char *read_grouped(const char *text, uint64_t *value)
{
	const size_t lead = strspn(text, DIGITS);
	const char *end = text + lead;

	if (!lead || lead > 3 || *text == '0')
		return NULL;
	*value = atoi(text);
	for (; *end == ',' && strspn(end + 1, DIGITS) == 3 && *value < UINT32_MAX; end += 4)
		*value = *value * 1000 + atoi(end + 1);
	return end > text + lead ? end : NULL;
}

/* Looks for a stretch of @list, between blanks and colons, that is all such numbers. */
static void find_grouped(struct axis *axis, const char *list)
{
	/* No list has an item such as 000, and refuse_leading_zero() says so. */
	if (strstr(list, ",0"))
		return;
	for (const char *at = list; *at; at += strcspn(at, " :"), at += strspn(at, " :")) {
		uint64_t first, other;
		const char *end = read_grouped(at, &first);

		while (end && *end == ',' && isdigit((unsigned char)end[1]))
			end = read_grouped(end + 1, &other);
		if (end && strchr(" :,", *end) && (!axis->grouped || first < axis->grouped_value)) {
			axis->grouped = list;
			axis->grouped_value = first;
		}
	}
}

static uint64_t most_ports(const struct grid *grid)
{
	const struct axis *ports = &grid->axes[OPT_PORTS], *named = &grid->axes[OPT_MACHINE];
	uint64_t most = parse_ports(sim_options[OPT_PORTS].fallback);

	for (uint32_t i = 0; i < ports->count; i++)
		most = MAX(most, parse_ports(ports->values[i]));
	for (uint32_t i = 0; !ports->count && i < named->count; i++)
		if (strcasecmp(named->values[i], "none"))
			most = MAX(most, parse_ports(machine_value(machine_find(named->values[i]),
								   "--ports")));
	return most;
}

/* 2,500 is ambiguous just if the option can be 2500. */
static void refuse_grouped(const struct grid *grid, enum option_id id)
{
	const struct sim_option *option = &sim_options[id];
	const struct axis *axis = &grid->axes[id];
	const uint64_t value = axis->grouped_value;

	if (!axis->grouped)
		return;
	if (id == OPT_PORTS ? powerof2(value) && value <= OMEGA_MAX_PORTS :
			      value <= (option->per_port ? most_ports(grid) : option->max))
		die("%s: '%s' is ambiguous: it may be a list, or the number %" PRIu64 ";\n"
		    "write a number without commas, and a list with a space after each, in quotes",
		    option->flag, axis->grouped, value);
}

static void axis_add_list(struct axis *axis, enum option_id id, const char *text)
{
	const struct sim_option *option = &sim_options[id];
	char *list = xasprintf("%s", text), *rest = list, *item;

	if (option->kind == KIND_TEXT || (option->kind == KIND_PATH && !access(text, F_OK))) {
		axis_add(axis, list);
		return;
	}
	while ((item = next_piece(&rest, ","))) {
		if (!*item)
			die("%s: the list '%s' has an empty item", option->flag, text);
		if (option->kind <= KIND_REAL)
			refuse_leading_zero(id, text, item);
		if (option->kind <= KIND_REAL && strchr(item, ':'))
			axis_add_range(axis, id, item);
		else
			axis_add(axis, xasprintf("%s", item));
	}
	free(list);
}

/* Makes @axis each of its values followed by each of @more. */
static void axis_join(struct axis *axis, const char *separator, const struct axis *more)
{
	struct axis joined = {};

	for (uint32_t i = 0; i < axis->count; i++)
		for (uint32_t j = 0; j < more->count; j++)
			axis_add(&joined, xasprintf("%s%s%s", axis->values[i], separator,
						    more->values[j]));
	axis_clear(axis);
	*axis = joined;
}

/*
 * Faults and requests add up. Any other option that comes again lengthens its
 * list, or where there are no lists replaces the value.
 */
static void grid_add(struct grid *grid, enum option_id id, const char *text)
{
	struct axis *axis = &grid->axes[id], more = {};
	const bool adds_up = axis->count && (id == OPT_FAULT || id == OPT_REQUESTS);

	if (!axis->count)
		grid->typed[grid->typed_count++] = id;
	if (!adds_up && !grid->lists)
		axis_clear(axis);
	if (grid->lists && sim_options[id].kind <= KIND_REAL) {
		find_grouped(axis, text);
		refuse_grouped(grid, id);
	}

	if (grid->lists)
		axis_add_list(adds_up ? &more : axis, id, text);
	else
		axis_add(adds_up ? &more : axis, xasprintf("%s", text));
	if (adds_up)
		axis_join(axis, id == OPT_FAULT ? "+" : " ", &more);
	axis_clear(&more);
}

void grid_finish(struct grid *grid)
{
	uint64_t points = 1;

	for (unsigned int i = 0; i < grid->typed_count; i++) {
		const enum option_id id = grid->typed[i];

		/* Once more, now that the ports are known. */
		refuse_grouped(grid, id);
		if (grid->axes[id].count > 1)
			grid->swept[grid->swept_count++] = id;
		points *= grid->axes[id].count;
		if (points > GRID_MAX_POINTS)
			die_too_many();
	}
	grid->points = points;
	if (grid->axes[OPT_INTERVAL].count)
		grid->details |= INTERVALS;
}

void grid_check_tables(const struct grid *grid)
{
	if (out_format == FORMAT_CSV && grid->details & (grid->details - 1))
		die("CSV holds one table; give one --per- option or --interval, or use --json");
}

/* argp wants --memory=off, but people also write --memory off. */
static const char *flag_value(struct argp_state *state)
{
	const char *next = state->next < state->argc ? state->argv[state->next] : "";

	if (strncasecmp(next, "on", 2) && strncasecmp(next, "off", 3))
		return "on";
	state->next++;
	return next;
}

/* Takes the words that the shell has split off an unquoted list of destinations, too. */
static void grid_add_dests(struct grid *grid, const char *first, struct argp_state *state)
{
	struct text text = {};

	text_add(&text, "%s", first);
	for (; state->next < state->argc; state->next++) {
		const char *word = state->argv[state->next];

		if ((word[0] == '-' && word[1]) || !is_dests_word(word))
			break;
		text_add(&text, " %s", word);
	}
	grid_add(grid, OPT_DESTS, text.bytes);
	free(text.bytes);
}

static void take_option(const struct cli_option *option, const char *text)
{
	if (option->id == OPT_DESTS)
		grid_add_dests(option->into, text, option->state);
	else
		grid_add(option->into, option->id, text ?: flag_value(option->state));
}

static void take_engine(const struct cli_option *option, const char *text)
{
	*(enum omega_engine *)option->into = parse_engine(text);
}

static void take_detail(const struct cli_option *option, const char *)
{
	*(unsigned int *)option->into |= option->id;
}

void add_grid_options(struct grid *grid)
{
	enum option_group group = GROUP_NETWORK - 1;

	for (enum option_id id = 0; id < OPTIONS; id++) {
		if (sim_options[id].heading)
			ADD_OPTIONS(++group, { .help = sim_options[id].heading });
		add_sim_option(group, id, take_option, grid);
	}
	ADD_OPTIONS(GROUP_NETWORK,
		    { "--engine", "NAME",
		      "kernel or embedded (default: the kernel if the device opens)",
		      .take = take_engine, .into = &grid->engine });
	ADD_OPTIONS(GROUP_TABLES, { .help = "Tables:" },
		    { "--per-stage", NULL,
		      "A row of CSV for each stage; text and JSON always have them",
		      .take = take_detail, .into = &grid->details, .id = PER_STAGE },
		    { "--per-port", NULL, "Each port's load",
		      .take = take_detail, .into = &grid->details, .id = PER_PORT },
		    { "--per-link", NULL, "Each link's traffic and queue",
		      .take = take_detail, .into = &grid->details, .id = PER_LINK },
		    { "--per-packet", NULL, "What became of each packet of a trace",
		      .take = take_detail, .into = &grid->details, .id = PER_PACKET },
		    { "--columns", "LIST",
		      "Show only these columns of the result or its table, and the swept options",
		      .text = &grid->columns });
	add_output_options();
}

uint32_t grid_index(const struct grid *grid, uint32_t point, enum option_id id)
{
	for (unsigned int i = grid->swept_count; i--;) {
		const uint32_t count = grid->axes[grid->swept[i]].count;

		if (grid->swept[i] == id)
			return point % count;
		point /= count;
	}
	return 0;
}

void grid_point(const struct grid *grid, uint32_t point, const char *given[OPTIONS])
{
	for (enum option_id id = 0; id < OPTIONS; id++) {
		const struct axis *axis = &grid->axes[id];

		given[id] = axis->count ? axis->values[grid_index(grid, point, id)] : NULL;
	}
}

uint64_t grid_fixed(const struct grid *grid)
{
	uint64_t mask = 0;

	for (enum option_id id = 0; id < OPTIONS; id++)
		if (grid->axes[id].count == 1)
			mask |= OPTION_BIT(id);
	return mask;
}
