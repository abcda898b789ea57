// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The command line, read by argp from one table of options. */
#include <assert.h>
#include <string.h>

#include "parse/arguments.h"
#include "parse/values.h"

#define MAX_OPTIONS	128
/* The keys below this are letters. */
#define FIRST_KEY	0x100

static struct cli_option options[MAX_OPTIONS], operand;
static struct argp_option argp_options[MAX_OPTIONS + 1];
static unsigned int count;

void add_options(enum option_group group, const struct cli_option *rows)
{
	for (const struct cli_option *row = rows; row->flag || row->help || row->take; row++) {
		if (!row->flag && row->take) {
			operand = *row;
			continue;
		}
		assert(count < MAX_OPTIONS);
		argp_options[count] = (struct argp_option) {
			.name = row->flag ? row->flag + 2 : NULL,
			.key = row->flag ? row->letter ?: FIRST_KEY + (int)count : 0,
			.arg = row->argument,
			.flags = row->flags,
			.doc = row->help,
			.group = group,
		};
		options[count++] = *row;
	}
}

static struct cli_option *find_option(int key)
{
	if (key == ARGP_KEY_ARG)
		return operand.take ? &operand : NULL;
	for (unsigned int i = 0; i < count; i++)
		if (argp_options[i].key == key)
			return &options[i];
	return NULL;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	struct cli_option *option = find_option(key);

	if (!option)
		return ARGP_ERR_UNKNOWN;
	option->state = state;
	if (option->given)
		*option->given = true;
	if (option->text)
		*option->text = text;
	if (option->count)
		*option->count = parse_count(option->flag, text, 1, option->max);
	if (option->ns)
		*option->ns = parse_seconds(option->flag, text);
	if (option->take)
		option->take(option, text);
	return 0;
}

void parse_arguments(int argc, char **argv, const char *usage, const char *help)
{
	const struct argp argp = {
		.options = argp_options, .parser = parse_option, .args_doc = usage, .doc = help,
	};
	int error;

	/* In 1 '->' 2, the arrow is no option. */
	for (int i = 1; i < argc; i++)
		if (!strcmp(argv[i], "->"))
			argv[i] = " ->";

	argp_err_exit_status = STATUS_ERROR;
	error = argp_parse(&argp, argc, argv, ARGP_IN_ORDER, NULL, NULL);
	if (error)
		die("cannot read the arguments: %s", strerror(error));
}
