/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Text that is put together in memory. */
#ifndef OMEGACTL_TEXT_H
#define OMEGACTL_TEXT_H

#include "cli.h"

/* A few words, by value. Those of phrase(...).text last until the end of that statement. */
struct phrase {
	char text[160];
};

__printf(1, 2) struct phrase phrase(const char *format, ...);

/* Of any length. It starts as zeros. Once added to, @bytes is a string, for free(). */
struct text {
	char *bytes;
	size_t length;
	size_t size;
};

/* Makes room for @more bytes and a NUL, and returns where they go. */
static inline char *text_room(struct text *text, size_t more)
{
	if (text->length + more >= text->size) {
		text->size += text->size + more + 1;
		text->bytes = xreallocarray(text->bytes, text->size, 1);
	}
	return text->bytes + text->length;
}

__printf(2, 3) void text_add(struct text *text, const char *format, ...);

#endif
