// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Files that the user asked for. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "output/save.h"

void save_check(const char *file)
{
	char *copy = xasprintf("%s", file);
	struct stat status;
	bool writable;

	if (stat(file, &status)) {
		writable = errno == ENOENT && !access(dirname(copy), W_OK);
	} else {
		errno = EISDIR;
		writable = !S_ISDIR(status.st_mode) && !access(file, W_OK);
	}
	free(copy);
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
void save(const char *file, const void *bytes, size_t length)
{
	const int fd = open(file, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
	FILE *stream = fd < 0 ? NULL : fdopen(fd, "w");
	struct stat status;

	if (!stream || fstat(fd, &status) ||
	    (S_ISREG(status.st_mode) && reserve(fd, status.st_size, length)) ||
	    fwrite(bytes, 1, length, stream) != length || fclose(stream))
		die_errno("cannot write %s", file);
}
