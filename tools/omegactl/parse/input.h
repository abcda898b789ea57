/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The lines of a file, as plain text. */
#ifndef OMEGACTL_INPUT_H
#define OMEGACTL_INPUT_H

#include "parse/words.h"

/* Turns the arrows, dashes, spaces, quotes and wide forms of typeset text into ASCII. */
void plain_text(char *text);

struct input {
	struct place place;	/* of the last line read */
	int fd;
	char *buffer;
	size_t size;
	size_t start;		/* buffer[start] to buffer[end] are unread, and the latter is NUL */
	size_t end;
	bool after_return;	/* the last line ended in CR, so an LF may belong to it */
};

/* @path is "-" for standard input. */
void input_open(struct input *input, const char *path);
/* The next line, as plain_text() and without its ending, or NULL. It lasts until the next call. */
char *input_line(struct input *input);
void input_close(struct input *input);

#endif
