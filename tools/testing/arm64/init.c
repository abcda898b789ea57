// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The first process of a guest that cannot run the host's programs: loads, tests and unloads. */
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void verdict(const char *name, long failure)
{
	printf("%sok - %s\n", failure ? "not " : "", name);
	fflush(stdout);
}

static int run(const char *program)
{
	const pid_t child = fork();
	int status = -1;

	if (!child) {
		execl(program, program, NULL);
		err(1, "%s", program);
	}
	waitpid(child, &status, 0);
	return status;
}

int main(void)
{
	glob_t tests;

	if (mount("dev", "/dev", "devtmpfs", 0, NULL) || mount("proc", "/proc", "proc", 0, NULL) ||
	    mount("sys", "/sys", "sysfs", 0, NULL) || glob("/*_test", 0, NULL, &tests))
		err(1, "setting up");

	verdict("insmod", syscall(SYS_finit_module, open("/omega.ko", O_RDONLY), "", 0));
	for (size_t i = 0; i < tests.gl_pathc; i++)
		verdict(tests.gl_pathv[i], run(tests.gl_pathv[i]));
	verdict("rmmod", syscall(SYS_delete_module, "omega", O_NONBLOCK));
	return reboot(RB_POWER_OFF);
}
