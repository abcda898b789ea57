// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl exec: a command, on the host of a port. */
#include <string.h>

#include "fabric/child.h"
#include "hosts/spaces.h"
#include "parse/arguments.h"
#include "parse/values.h"

static const char *port;

static void take_port(const struct cli_option *, const char *text)
{
	if (port)
		die("put -- before the command, as in: omegactl exec %s -- %s", port, text);
	/* A host's name will do for its port. */
	port = strncmp(text, "port", 4) ? text : text + 4;
}

static void parse_options(int argc, char **argv)
{
	ADD_OPTIONS(GROUP_COMMAND, { .take = take_port });
	add_shared_options();
	parse_arguments(argc, argv, "PORT -- COMMAND...",
			"Run a command on one of the hosts that 'omegactl run --hosts' made.\vThe command takes omegactl's place, so its process, output and exit status are those of exec.");
}

int cmd_exec(int argc, char **argv)
{
	char **command = child_split(&argc, argv);
	struct target target;

	parse_options(argc, argv);
	if (!port || !command)
		die("give a port and a command, as in: omegactl exec 3 -- ping port5");
	target_open(&target, NULL, TARGET_SHARED);
	spaces_enter_host(&target, parse_port("PORT", port, target.wiring));
	target_close(&target);
	child_exec(command);
}
