// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl exec: a command, on the host of a port. */
#include <string.h>

#include "fabric/child.h"
#include "hosts/spaces.h"
#include "parse/values.h"

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	const char **port = state->input;

	if (key != ARGP_KEY_ARG)
		return ARGP_ERR_UNKNOWN;
	if (*port)
		die("put -- before the command, as in: omegactl exec %s -- %s", *port, arg);
	/* A host's name will do for its port. */
	*port = strncmp(arg, "port", 4) ? arg : arg + 4;
	return 0;
}

static const struct argp argp = {
	.parser = parse_option,
	.args_doc = "PORT -- COMMAND...",
	.doc =
		"Run a command on one of the hosts that 'omegactl run --hosts' made.\vThe command takes omegactl's place, so its process, output and exit status are those of exec.",
	.children = (const struct argp_child[]) { { .argp = &shared_argp }, {} },
};

int cmd_exec(int argc, char **argv)
{
	const char *port = NULL;
	struct target target;
	struct child child;

	parse_arguments(&argp, child_split(&child, argc, argv), argv, &port);
	if (!port || !child.argv)
		die("give a port and a command, as in: omegactl exec 3 -- ping port5");
	target_open(&target, NULL, TARGET_SHARED);
	spaces_enter_host(&target, parse_port("PORT", port, target.wiring));
	target_close(&target);
	child_exec(child.argv);
}
