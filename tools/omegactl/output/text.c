// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Text that is put together in memory. */
#include <stdarg.h>
#include <stdio.h>

#include "output/text.h"

struct phrase phrase(const char *format, ...)
{
	struct phrase phrase;
	va_list args;

	va_start(args, format);
	vsnprintf(phrase.text, sizeof(phrase.text), format, args);
	va_end(args);
	return phrase;
}

void text_add(struct text *text, const char *format, ...)
{
	va_list args, again;
	int length;

	va_start(args, format);
	va_copy(again, args);
	length = vsnprintf(NULL, 0, format, args);
	text->length += vsprintf(text_room(text, length), format, again);
	va_end(again);
	va_end(args);
}
