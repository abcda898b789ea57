/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The COMMAND after "--", which runs while omegactl keeps something in place. */
#ifndef OMEGACTL_CHILD_H
#define OMEGACTL_CHILD_H

#include <signal.h>

#include "cli.h"

struct child {
	char **argv;		/* NULL if there is no command */
	bool is_job;		/* what it starts ends with it, even if nobody is killed */
	sigset_t old_mask;
};

/* Takes the command off the end of the arguments, and returns how many are left. */
int child_split(struct child *child, int argc, char **argv);

/* From here on, signals that would end omegactl are kept for the command. */
void child_defer_signals(struct child *child);

/*
 * Runs the command, after child_defer_signals(). Returns its status as a shell
 * would. If it or omegactl is killed, omegactl's files stay open until the
 * command and all its descendants are dead.
 */
int child_run(const struct child *child);

/* Becomes the command, or says why not and exits as a shell would. */
__noreturn void child_exec(char **argv);

#endif
