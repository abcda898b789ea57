// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Files that the user asked for. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "output/save.h"

void save_check(const char *file)
{
	char *copy __autofree = xasprintf("%s", file);
	struct stat status;
	bool writable;

	if (stat(file, &status)) {
		writable = errno == ENOENT && !access(dirname(copy), W_OK);
	} else {
		errno = EISDIR;
		writable = !S_ISDIR(status.st_mode) && !access(file, W_OK);
	}
	if (!writable)
		die_errno("cannot write %s", file);
}

/* Gives the file its new length, with all of its blocks, or leaves it as it was. */
static int reserve(int fd, off_t old_length, off_t length)
{
	const int error = posix_fallocate(fd, 0, length);

	if (ftruncate(fd, error ? old_length : length))
		return -1;
	errno = error;
	return error ? -1 : 0;
}

/* It writes in place, not by renaming, so that the file keeps its links, owner and mode. */
static bool write_file(const char *file, const void *bytes, size_t length)
{
	const int fd = open(file, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
	FILE *stream = fd < 0 ? NULL : fdopen(fd, "w");
	struct stat status;

	return stream && !fstat(fd, &status) &&
	       (!S_ISREG(status.st_mode) || !reserve(fd, status.st_size, length)) &&
	       fwrite(bytes, 1, length, stream) == length && !fclose(stream);
}

void save(const char *file, const void *bytes, size_t length)
{
	const bool is_new = access(file, F_OK) && errno == ENOENT;
	/* A limit on file sizes must be an error to clean up after, not the end of the process. */
	const sighandler_t on_limit = signal(SIGXFSZ, SIG_IGN);

	if (!write_file(file, bytes, length)) {
		const int error = errno;
		char made[PATH_MAX];

		/* Behind a symbolic link, the new file is its target. */
		if (is_new && realpath(file, made))
			unlink(made);
		errno = error;
		die_errno("cannot write %s", file);
	}
	signal(SIGXFSZ, on_limit);
}
