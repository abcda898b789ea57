// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl: finds the command, and sees that its output was written. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "info", cmd_info, "Describe a fabric" },
	{ "stats", cmd_stats, "Show the shared fabric's counters and users" },
	{ "run", cmd_run, "Run a command on a shared fabric of its own" },
	{ "exec", cmd_exec, "Run a command on one of a fabric's hosts" },
	{ "top", cmd_top, "Watch a shared fabric's rates, queues and users" },
	{ "list", cmd_list, "List the shared fabrics" },
	{ "route", cmd_route, "Claim circuits in order, explain each, and release them" },
	{ "hold", cmd_hold, "Keep circuits while a command runs" },
	{ "fault", cmd_fault, "Break, mend and list links and switches" },
	{ "plan", cmd_plan, "Split requests into the fewest conflict-free passes" },
	{ "draw", cmd_draw, "Draw the network and its circuits" },
	{ "send", cmd_send, "Send standard input across the shared fabric" },
	{ "recv", cmd_recv, "Write what arrives at a port to standard output" },
	{ "sim", cmd_sim, "Simulate packet traffic" },
	{ "sweep", cmd_sweep, "Simulate over lists and ranges of options" },
	{ "machines", cmd_machines, "List the presets for real machines" },
};

static void usage(FILE *stream)
{
	fputs("Usage: omegactl COMMAND [OPTION...] [ARGUMENT...]\n"
	      "Route, plan, draw and simulate on an Omega network.\n\n"
	      "Commands:\n", stream);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(stream, "  %-10s%s\n", commands[i].name, commands[i].summary);
	fputs("\n'omegactl COMMAND --help' lists a command's options, and 'omegactl --version'\n"
	      "gives the release. To begin, try: omegactl route --ports 8 1:2\n", stream);
}

static void check_output(void)
{
	const bool failed_before = ferror(stdout);

	if (fflush(stdout))
		note("cannot write to standard output: %s", strerror(errno));
	else if (failed_before)
		note("cannot write to standard output");
	else
		return;
	_exit(STATUS_ERROR);
}

/* Were a standard stream closed, the device could take its number. This one fails when used. */
static void reserve_standard_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/", O_PATH | O_CLOEXEC) < 0)
			die_errno("cannot reserve file descriptor %d", fd);
}

static int run(const char *name, int argc, char **argv)
{
	static char title[32];

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (strcmp(name, commands[i].name))
			continue;
		snprintf(title, sizeof(title), "omegactl %s", name);
		argv[0] = title;
		return commands[i].run(argc, argv);
	}
	if (name[0] == '-')
		die("the command comes before its options, as in: omegactl route --ports 16 1:2");
	die("there is no command '%s'; 'omegactl --help' lists them", name);
}

int main(int argc, char **argv)
{
	static char buffer[1 << 16];
	const char *name;

	reserve_standard_streams();
	setvbuf(stdout, buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof(buffer));
	atexit(check_output);

	if (argc < 2) {
		usage(stderr);
		return STATUS_ERROR;
	}
	name = argv[1];
	if (!strcmp(name, "help") && argc > 2)
		return run(argv[2], 2, (char *[]){ NULL, "--help", NULL });

	if (!strcmp(name, "help") || !strcmp(name, "--help") || !strcmp(name, "-h"))
		usage(stdout);
	else if (!strcmp(name, "--version") || !strcmp(name, "-V"))
		puts("omegactl " OMEGA_RELEASE);
	else
		return run(name, argc - 1, argv + 1);
	return STATUS_DONE;
}
