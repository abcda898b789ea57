// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A pipe to gnuplot. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli.h"
#include "gnuplot.h"
#include "output/output.h"
#include "output/save.h"

/* Of a PNG, in pixels. */
#define SLIDE_WIDTH 1920

void gnuplot_start(struct gnuplot *gnuplot)
{
	char *const argv[] = { "gnuplot", "--default-settings", NULL };
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t fatal;
	int ends[2];

	gnuplot->output = memfd_create("plot", MFD_CLOEXEC);
	if (gnuplot->output < 0 || pipe2(ends, O_CLOEXEC))
		die_errno("cannot make a pipe to gnuplot");

	/* The script is in UTF-8, and gnuplot warns if its locale is not. */
	setenv("LC_ALL", "C.UTF-8", true);

	/* gnuplot succeeds after a failed write, so a limit on file sizes must end it. */
	sigemptyset(&fatal);
	sigaddset(&fatal, SIGXFSZ);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigdefault(&attributes, &fatal);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, gnuplot->output, STDOUT_FILENO);
	errno = posix_spawnp(&gnuplot->pid, argv[0], &actions, &attributes, argv, environ);
	if (errno == ENOENT)
		die("--plot needs gnuplot; install it, as with 'sudo apt install gnuplot-nox'");
	if (errno)
		die_errno("cannot start gnuplot");
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);

	close(ends[0]);
	gnuplot->script = fdopen(ends[1], "w");
	if (!gnuplot->script)
		die_errno("cannot write to gnuplot");
}

void gnuplot_terminal(struct gnuplot *gnuplot, const char *file, int width, int height)
{
	const double zoom = (double)SLIDE_WIDTH / width;
	const char *format = strrchr(file, '.');

	fputs("set encoding utf8\nset terminal ", gnuplot->script);
	if (!strcasecmp(format, ".pdf"))
		fprintf(gnuplot->script, "pdfcairo size %gin,%gin fontscale 0.55 linewidth 1.4",
			width / 100.0, height / 100.0);
	else if (!strcasecmp(format, ".png"))
		fprintf(gnuplot->script,
			"pngcairo size %d,%.0f fontscale %g linewidth %g pointscale %g",
			SLIDE_WIDTH, zoom * height, 0.8 * zoom, zoom, zoom);
	else
		fprintf(gnuplot->script, "svg size %d,%d", width, height);
	fputs(" noenhanced font 'sans,13' background 'white'\n", gnuplot->script);
}

/* Quotes, backquotes and @ all act within strings, so no punctuation goes as itself. */
void gnuplot_string(struct gnuplot *gnuplot, const char *before, const char *text,
		    const char *after)
{
	char *utf8 __autofree = as_utf8(text);

	fprintf(gnuplot->script, "%s\"", before);
	for (const unsigned char *c = (const unsigned char *)utf8; *c; c++) {
		if (isalpha(*c) || *c >= 0x80)
			putc(*c, gnuplot->script);
		else
			fprintf(gnuplot->script, "\\%03o", *c == '\n' || isprint(*c) ? *c : '?');
	}
	fprintf(gnuplot->script, "\"%s", after);
}

void gnuplot_save(struct gnuplot *gnuplot, const char *file)
{
	const bool sent = !fclose(gnuplot->script);
	void *picture;
	off_t size;
	int status;

	if (waitpid(gnuplot->pid, &status, 0) < 0 || status || !sent)
		die("gnuplot failed, so '%s' was not written", file);

	size = lseek(gnuplot->output, 0, SEEK_END);
	picture = mmap(NULL, size, PROT_READ, MAP_PRIVATE, gnuplot->output, 0);
	if (picture == MAP_FAILED)
		die_errno("cannot read what gnuplot drew");
	save(file, picture, size);
	munmap(picture, size);
	close(gnuplot->output);
}
