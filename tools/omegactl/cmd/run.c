// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl run: a named fabric, for as long as a command runs. */
#include <stdlib.h>

#include "fabric/child.h"
#include "fabric/target.h"
#include "hosts/hosts.h"
#include "parse/preset.h"
#include "parse/values.h"

#define DEFAULT_MBPS	32

struct config {
	struct network_options network;
	struct hosts hosts;
	const char *name;
	const char *mbps;
};

enum {
	KEY_NAME = 0x100,
	KEY_MBPS,
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct config *config = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &config->network;
		state->child_inputs[1] = &config->hosts;
		break;
	case KEY_NAME:
		config->name = parse_fabric_name("--name", arg);
		break;
	case KEY_MBPS:
		config->mbps = arg;
		break;
	case ARGP_KEY_ARG:
		die("put -- before the command, as in: omegactl run --ports 16 -- %s", arg);
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

static struct argp_child children[] = { { .argp = &network_argp }, {}, {} };

static const struct argp argp = {
	.options = (const struct argp_option[]) {
		{ "name", KEY_NAME, "NAME", 0, "The fabric's name (default: a free one)", 1 },
		{ "mbps", KEY_MBPS, "RATE", 0,
		  "The rate of its links in Mbit/s, or 0 for no pacing (default 32)", 1 },
		{}
	},
	.parser = parse_option,
	.args_doc = "-- COMMAND...",
	.doc =
		"Run a command on a shared fabric of its own.\vOMEGA_FABRIC names the fabric to the command, and only its user may join it. The output and exit status are the command's. Whatever it leaves running is killed a second after it ends, and the fabric goes with its last user.",
	.children = children,
};

static uint32_t choose_mbps(const struct config *config)
{
	if (config->mbps)
		return parse_count("--mbps", config->mbps, 0, OMEGA_MAX_LINK_MBPS);
	return config->network.machine ? machine_mbps(config->network.machine) : DEFAULT_MBPS;
}

int cmd_run(int argc, char **argv)
{
	struct config config = {};
	struct target target;
	struct child child;
	int status;

	children[1].argp = hosts_argp();
	parse_arguments(&argp, child_split(&child, argc, argv), argv, &config);
	if (!child.argv)
		die("give a command to run, as in: omegactl run --ports 16 -- ./test.sh");
	child.is_job = true;
	hosts_choose(&config.hosts, &config.network);
	target_create(&target, &config.network, config.name, choose_mbps(&config));
	hosts_start(&config.hosts, &target);

	child_defer_signals(&child);
	status = child_run(&child);
	hosts_end(&config.hosts, &target);

	free(config.network.faults);
	target_close(&target);
	return status;
}
