// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The COMMAND after "--". */
#include <errno.h>
#include <spawn.h>
#include <stdbool.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli.h"
#include "fabric/child.h"

enum {
	STATUS_CANNOT_RUN = 126,
	STATUS_NOT_FOUND = 127,
	STATUS_SIGNALLED = 128,
};

int child_split(struct child *child, int argc, char **argv)
{
	child->argv = NULL;
	for (int i = 1; i < argc; i++) {
		if (strcmp(argv[i], "--"))
			continue;
		if (i + 1 == argc)
			die("give a command after --, or leave it out");
		child->argv = argv + i + 1;
		argv[i] = NULL;
		return i;
	}
	return argc;
}

static sigset_t deferred_signals(void)
{
	static const int signals[] = {
		SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE,
	};
	sigset_t set;

	sigemptyset(&set);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaddset(&set, signals[i]);
	return set;
}

void child_defer_signals(struct child *child)
{
	const sigset_t set = deferred_signals();

	/* Were it inherited as ignored, the command's status would be lost. */
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &set, &child->old_mask);
}

static int wait_passing_signals(pid_t pid)
{
	const sigset_t set = deferred_signals();
	siginfo_t info;
	int status;

	while (waitpid(pid, &status, WNOHANG) != pid) {
		const int number = sigwaitinfo(&set, &info);
		/* The terminal sends these to the command itself. */
		const bool typed = (number == SIGINT || number == SIGQUIT) &&
				   info.si_code == SI_KERNEL;

		if (number > 0 && number != SIGCHLD && !typed)
			kill(pid, number);
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_SIGNALLED + WTERMSIG(status);
}

int child_run(const struct child *child)
{
	posix_spawnattr_t attributes;
	sigset_t pending;
	pid_t pid;
	int error;

	/* A Ctrl-C that came before the command did would never reach it. */
	sigpending(&pending);
	if (sigismember(&pending, SIGINT))
		return STATUS_SIGNALLED + SIGINT;

	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	posix_spawnattr_setsigmask(&attributes, &child->old_mask);
	error = posix_spawnp(&pid, child->argv[0], NULL, &attributes, child->argv, environ);
	posix_spawnattr_destroy(&attributes);
	if (!error)
		return wait_passing_signals(pid);

	note("cannot run %s: %s", child->argv[0], strerror(error));
	return error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}
