/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The command line: a command adds its options, and those that it shares, and then parses. */
#ifndef OMEGACTL_ARGUMENTS_H
#define OMEGACTL_ARGUMENTS_H

#include <argp.h>
#include <stdint.h>

#include "cli.h"

/* The parts of --help, in its order. The simulator numbers its own from GROUP_NETWORK on. */
enum option_group {
	GROUP_FIRST = 1,
	GROUP_COMMAND,
	GROUP_NETWORK,
	GROUP_HOSTS,
	GROUP_FLOW,
	GROUP_REQUESTS,
	GROUP_TABLES = 30,
	GROUP_PLOTS,
	GROUP_OUTPUT,
};

/**
 * struct cli_option - an option, and where its value goes: to each place that is not NULL
 * @flag: as typed, with its dashes. A row without one is a heading or, with @take,
 *	stands for the words that are no options.
 * @argument: in --help; NULL if it takes none
 * @help: in --help
 * @letter: its short form, if any
 * @flags: argp's
 * @given: becomes true
 * @text: gets the value as typed
 * @count: gets it as a whole number from 1 to @max
 * @max: see @count
 * @ns: gets it as a time, in nanoseconds
 * @take: is called with the value, and may take more words from @state
 * @into: for @take
 * @id: for @take
 * @state: argp's, while the arguments are parsed
 */
struct cli_option {
	const char *flag;
	const char *argument;
	const char *help;
	char letter;
	int flags;
	bool *given;
	const char **text;
	uint32_t *count;
	uint32_t max;
	uint64_t *ns;
	void (*take)(const struct cli_option *option, const char *text);
	void *into;
	int id;
	struct argp_state *state;
};

/* Adds the rows of @rows, up to an empty one. */
void add_options(enum option_group group, const struct cli_option *rows);
#define ADD_OPTIONS(group, ...) add_options(group, (const struct cli_option[]) { __VA_ARGS__, {} })

/* Takes the arguments in their order, and returns only if they are good. The rest is for --help. */
void parse_arguments(int argc, char **argv, const char *usage, const char *help);

#endif
