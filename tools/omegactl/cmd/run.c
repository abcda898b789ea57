// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl run: a named fabric, for as long as a command runs. */
#include "fabric/child.h"
#include "fabric/target.h"
#include "hosts/hosts.h"
#include "parse/arguments.h"
#include "parse/preset.h"
#include "parse/values.h"

#define DEFAULT_MBPS	32

static struct {
	struct network_options network;
	struct hosts hosts;
	const char *name;
	const char *mbps;
} config;

static void refuse_word(const struct cli_option *, const char *text)
{
	die("put -- before the command, as in: omegactl run --ports 16 -- %s", text);
}

static void check_name(const struct cli_option *option, const char *text)
{
	check_fabric_name(option->flag, text);
}

static void parse_options(int argc, char **argv)
{
	ADD_OPTIONS(GROUP_COMMAND, { .take = refuse_word },
		    { "--name", "NAME", "The fabric's name (default: a free one)",
		      .text = &config.name, .take = check_name },
		    { "--mbps", "RATE",
		      "The rate of its links in Mbit/s, or 0 for no pacing (default 32)",
		      .text = &config.mbps });
	add_network_options(&config.network);
	add_host_options(&config.hosts);
	parse_arguments(argc, argv, "-- COMMAND...",
			"Run a command on a shared fabric of its own.\vOMEGA_FABRIC names the fabric to the command, and only its user may join it. The output and exit status are the command's. Whatever it leaves running is killed a second after it ends, and the fabric goes with its last user.");
}

static uint32_t choose_mbps(void)
{
	if (config.mbps)
		return parse_count("--mbps", config.mbps, 0, OMEGA_MAX_LINK_MBPS);
	return config.network.machine ? machine_mbps(config.network.machine) : DEFAULT_MBPS;
}

int cmd_run(int argc, char **argv)
{
	char **command = child_split(&argc, argv);
	struct target target __cleanup(target_close) = {};
	int status;

	parse_options(argc, argv);
	if (!command)
		die("give a command to run, as in: omegactl run --ports 16 -- ./test.sh");
	hosts_choose(&config.hosts, &config.network);
	target_create(&target, &config.network, config.name, choose_mbps());
	hosts_start(&config.hosts, &target);

	status = child_run(command, true);
	hosts_end(&config.hosts, &target);

	return status;
}
