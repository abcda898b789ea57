// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The lines of a file, as plain text. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "parse/input.h"

#define FIRST_BUFFER	(64U << 10)
/* Room for the largest batch on one line. */
#define MAX_LINE	(32U << 20)

/* Chinese and Japanese keyboards type U+FF01 to U+FF5E for the ASCII from ! to ~. */
static char from_wide_form(const char *text)
{
	if (strncmp(text, "\uff01", 3) < 0 || strncmp(text, "\uff5e", 3) > 0 || !text[2])
		return '\0';
	return ((text[1] & 1) << 6 | (text[2] & 0x3f)) + ' ';
}

void plain_text(char *text)
{
	static const char *const spellings[][2] = {
		{ "\ufeff", "" }, { "\u200b", "" }, { "\u00a0", " " }, { "\u202f", " " },
		{ "\u2009", " " }, { "\u3000", " " },
		{ "\u2013", "-" }, { "\u2014", "-" }, { "\u2212", "-" },
		{ "\u2192", "->" }, { "\u27f6", "->" }, { "\u21a6", "->" }, { "\u21d2", "->" },
		{ "\u2018", "'" }, { "\u2019", "'" }, { "\u201c", "\"" }, { "\u201d", "\"" },
	};
	char *to = text;

	while (*text) {
		size_t i = *text & 0x80 ? 0 : ARRAY_SIZE(spellings);

		if (!i && from_wide_form(text)) {
			*to++ = from_wide_form(text);
			text += 3;
			continue;
		}
		while (i < ARRAY_SIZE(spellings) &&
		       strncmp(text, spellings[i][0], strlen(spellings[i][0])))
			i++;
		if (i == ARRAY_SIZE(spellings)) {
			*to++ = *text++;
			continue;
		}
		to = mempcpy(to, spellings[i][1], strlen(spellings[i][1]));
		text += strlen(spellings[i][0]);
	}
	*to = '\0';
}

void input_open(struct input *input, const char *path)
{
	const bool standard = !strcmp(path, "-");

	*input = (struct input) {
		.place.name = standard ? "standard input" : path,
		.fd = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC),
		.size = FIRST_BUFFER,
	};
	if (input->fd < 0)
		die_errno("cannot open %s", path);
	input->buffer = xcalloc(input->size + 1, 1);
}

void input_close(struct input *input)
{
	if (input->fd != STDIN_FILENO)
		close(input->fd);
	free(input->buffer);
}

/* Moves what is unread to the front, and reads more. At the end of the file, returns false. */
static bool refill(struct input *input)
{
	ssize_t got;

	input->end -= input->start;
	if (input->start)
		memmove(input->buffer, input->buffer + input->start, input->end);
	input->start = 0;
	if (input->end == input->size) {
		if (input->size == MAX_LINE)
			place_die(&input->place, "the line is longer than %u MiB; break it up",
				  MAX_LINE >> 20);
		input->size *= 2;
		input->buffer = xreallocarray(input->buffer, input->size + 1, 1);
	}

	got = TEMP_FAILURE_RETRY(read(input->fd, input->buffer + input->end,
				      input->size - input->end));
	if (got < 0)
		die_errno("cannot read %s", input->place.name);
	input->end += got;
	input->buffer[input->end] = '\0';
	return got;
}

/* The first test clears all but control characters. */
static bool ends_line(unsigned char c)
{
	return c <= '\r' && (!c || c == '\n' || c == '\r');
}

char *input_line(struct input *input)
{
	unsigned char seen = 0;
	size_t length = 0;
	char *line;

	input->place.line++;
	input->place.text = NULL;
	if (input->start == input->end && !refill(input))
		return NULL;
	if (input->after_return && input->buffer[input->start] == '\n' &&
	    ++input->start == input->end && !refill(input))
		return NULL;

	do {
		line = input->buffer + input->start;
		for (; !ends_line(line[length]); length++)
			seen |= line[length];
	} while (input->start + length == input->end && refill(input));

	line = input->buffer + input->start;
	input->start += length;
	if (input->start < input->end) {
		if (!line[length])
			place_die(&input->place,
				  "a NUL byte: this is UTF-16 or a binary file; save it as UTF-8 text or CSV");
		input->start++;
	}
	input->after_return = line[length] == '\r';
	line[length] = '\0';
	if (seen & 0x80)
		plain_text(line);
	input->place.text = line;
	return line;
}
