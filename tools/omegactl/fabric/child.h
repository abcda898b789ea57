/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The COMMAND after "--", which runs while omegactl keeps something in place. */
#ifndef OMEGACTL_CHILD_H
#define OMEGACTL_CHILD_H

#include <signal.h>

struct child {
	char **argv;		/* NULL if there is no command */
	sigset_t old_mask;
};

/* Takes the command off the end of the arguments, and returns how many are left. */
int child_split(struct child *child, int argc, char **argv);

/* From here on, signals that would end omegactl are kept for the command. */
void child_defer_signals(struct child *child);

/* Runs the command, after child_defer_signals(). Returns its status as a shell would. */
int child_run(const struct child *child);

#endif
