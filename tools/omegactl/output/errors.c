// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Messages on standard error, and allocation that cannot fail. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>

#include "parse/words.h"

static __printf(3, 0) void report(const struct place *place, int error, const char *format,
				  va_list args)
{
	char message[1024];
	const int used = place ? place_name(message, place) : 0;

	vsnprintf(message + used, sizeof(message) - used, format, args);
	fprintf(stderr, "omegactl: %s%s%s\n", message, error ? ": " : "",
		error ? strerror(error) : "");
}

static __noreturn void give_up(void)
{
	/* One message is enough, if it was the output that failed. */
	fflush(stdout);
	__fpurge(stdout);
	clearerr(stdout);
	exit(STATUS_ERROR);
}

void place_note(const struct place *place, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report(place, 0, format, args);
	va_end(args);
}

void place_die(const struct place *place, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report(place, 0, format, args);
	va_end(args);
	give_up();
}

void die_errno(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report(NULL, errno, format, args);
	va_end(args);
	give_up();
}

static void *allocated(void *memory)
{
	if (!memory)
		die("out of memory");
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return allocated(calloc(count ?: 1, size));
}

void *xreallocarray(void *array, size_t count, size_t size)
{
	return allocated(reallocarray(array, count ?: 1, size));
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;
	int length;

	va_start(args, format);
	length = vasprintf(&text, format, args);
	va_end(args);
	return allocated(length < 0 ? NULL : text);
}
