/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The COMMAND after "--", which runs while omegactl keeps something in place. */
#ifndef OMEGACTL_CHILD_H
#define OMEGACTL_CHILD_H

#include "cli.h"

/* Takes the command off the end of the arguments, and returns it, or NULL if there is none. */
char **child_split(int *argc, char **argv);

/*
 * Runs the command, to which signals that would end omegactl are passed. Returns its
 * status as a shell would. If it or omegactl is killed, omegactl's files stay open
 * until the command and all its descendants are dead. If it @is_job, what it starts
 * ends with it even if nobody is killed.
 */
int child_run(char **argv, bool is_job);

/* Becomes the command, or says why not and exits as a shell would. */
__noreturn void child_exec(char **argv);

#endif
