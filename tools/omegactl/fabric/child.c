// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The COMMAND after "--". Between it and omegactl stands a keeper: a fork that
 * shares omegactl's open files and adopts the command's orphans. Whichever of
 * the two is killed, the other kills what is left before those files close.
 */
#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fabric/child.h"

/* What a command leaves running has this long to finish: a "| tee log", say. */
#define GRACE_SECONDS	1

enum {
	STATUS_CANNOT_RUN = 126,
	STATUS_NOT_FOUND = 127,
	STATUS_SIGNALLED = 128,
};

char **child_split(int *argc, char **argv)
{
	for (int i = 1; i < *argc; i++) {
		if (strcmp(argv[i], "--"))
			continue;
		if (i + 1 == *argc)
			die("give a command after --, or leave it out");
		argv[i] = NULL;
		*argc = i;
		return argv + i + 1;
	}
	return NULL;
}

/* Blocked from the start of child_run(), and taken with sigwaitinfo(). */
static sigset_t deferred;

/* Returns the mask that was in force. */
static sigset_t defer_signals(void)
{
	static const int signals[] = {
		SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE,
	};
	sigset_t before;

	sigemptyset(&deferred);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaddset(&deferred, signals[i]);
	/* Were it inherited as ignored, the command's status would be lost. */
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &deferred, &before);
	return before;
}

static __noreturn void cannot_run(const char *command)
{
	const int error = errno;

	note("cannot run %s: %s", command, strerror(error));
	_exit(error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN);
}

void child_exec(char **argv)
{
	execvp(argv[0], argv);
	cannot_run(argv[0]);
}

static int shell_status(int status)
{
	return WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_SIGNALLED + WTERMSIG(status);
}

/* In a child of fork_tied(), the process that forked it. */
static pid_t parent;

static bool is_orphan(void)
{
	return getppid() != parent;
}

/* A fork() whose child gets the signal @number when its parent dies. */
static pid_t fork_tied(const char *command, int number)
{
	const pid_t self = getpid(), pid = fork();

	if (pid < 0)
		cannot_run(command);
	if (!pid) {
		parent = self;
		prctl(PR_SET_PDEATHSIG, number);
		if (is_orphan())
			_exit(STATUS_CANNOT_RUN);
	}
	return pid;
}

/* waitid() knows only children, and their ids pass to nobody else until they are reaped. */
static void kill_children(void)
{
	DIR *processes = opendir("/proc");
	const struct dirent *entry;
	siginfo_t info;

	if (!processes)
		return;
	while ((entry = readdir(processes))) {
		const pid_t pid = atoi(entry->d_name);

		if (pid > 0 && !waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT))
			kill(pid, SIGKILL);
	}
	closedir(processes);
}

/* Reaps the children that have ended, and returns whether any is left. */
static bool has_children(void)
{
	pid_t pid;

	do {
		pid = waitpid(-1, NULL, WNOHANG);
	} while (pid > 0);
	return !pid;
}

/* The children of the dead become the caller's, so this goes down a generation at a time. */
static void kill_descendants(void)
{
	while (has_children()) {
		kill_children();
		wait(NULL);
	}
}

static void await_leftovers(void)
{
	alarm(GRACE_SECONDS);
	while (has_children() && !is_orphan() && sigwaitinfo(&deferred, NULL) != SIGALRM)
		;
}

/* Returns the command's wait status, and sets @killed if a signal was meant to end it. */
static int watch_command(pid_t command, bool *killed)
{
	siginfo_t info;
	int status;

	for (;;) {
		const pid_t ended = waitpid(-1, &status, WNOHANG);

		if (ended == command)
			break;
		if (ended)
			continue;
		if (is_orphan())
			kill(command, SIGKILL);
		if (sigwaitinfo(&deferred, &info) < 0 || info.si_signo == SIGCHLD)
			continue;
		*killed = true;
		if (info.si_code != SI_QUEUE)
			kill(command, info.si_signo);
	}
	*killed |= WIFSIGNALED(status) || is_orphan();
	return status;
}

static __noreturn void keep(char **argv, bool is_job, const sigset_t *mask)
{
	bool killed = false;
	pid_t command;
	int status;

	prctl(PR_SET_CHILD_SUBREAPER, 1);
	command = fork_tied(argv[0], SIGKILL);
	if (!command) {
		sigprocmask(SIG_SETMASK, mask, NULL);
		child_exec(argv);
	}

	/* Whoever kills omegactl by its name or its process group spares the keeper. */
	prctl(PR_SET_NAME, "omega-keeper");
	setsid();

	status = watch_command(command, &killed);
	if (killed || is_job) {
		await_leftovers();
		kill_descendants();
	}
	_exit(shell_status(status));
}

static int watch_keeper(pid_t keeper)
{
	siginfo_t info;
	int status;

	while (waitpid(keeper, &status, WNOHANG) != keeper) {
		const int number = sigwaitinfo(&deferred, &info);

		/* The terminal sends these to the command itself, so the keeper only takes note. */
		if ((number == SIGINT || number == SIGQUIT) && info.si_code == SI_KERNEL)
			sigqueue(keeper, number, (union sigval) {});
		else if (number > 0 && number != SIGCHLD)
			kill(keeper, number);
	}
	if (WIFSIGNALED(status))
		kill_descendants();
	return shell_status(status);
}

int child_run(char **argv, bool is_job)
{
	const sigset_t mask = defer_signals();
	sigset_t pending;
	pid_t keeper;

	/* A Ctrl-C that came before the command did would never reach it. */
	sigpending(&pending);
	if (sigismember(&pending, SIGINT))
		return STATUS_SIGNALLED + SIGINT;

	prctl(PR_SET_CHILD_SUBREAPER, 1);
	keeper = fork_tied(argv[0], SIGCHLD);
	if (!keeper)
		keep(argv, is_job, &mask);
	return watch_keeper(keeper);
}
