// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Lines, numbers, and errors that say where they are. */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "parse/input.h"

#define FIRST_BUFFER	(64U << 10)
/* Room for the largest batch on one line. */
#define MAX_LINE	(32U << 20)
#define MAX_EXCERPT	64

struct word whole_word(const char *text)
{
	return (struct word){ text, strlen(text) };
}

struct word take_letters(struct word *text)
{
	const char *const end = text->text + text->length;
	const char *first = text->text, *last;

	while (first < end && !is_letter(*first))
		first++;
	for (last = first; last < end && is_letter(*last);)
		last++;
	*text = (struct word){ last, end - last };
	return (struct word){ first, last - first };
}

bool listed(const char *list, struct word word)
{
	while (word.length && *list) {
		const char *const end = strchrnul(list, ' ');

		if ((size_t)(end - list) == word.length &&
		    !strncasecmp(list, word.text, word.length))
			return true;
		list = end + !!*end;
	}
	return false;
}

struct excerpt excerpt(struct word word)
{
	size_t length = word.length < MAX_EXCERPT ? word.length : MAX_EXCERPT;
	struct excerpt shown = {};

	/* Cut between UTF-8 characters. */
	while (length && length < word.length && (word.text[length] & 0xc0) == 0x80)
		length--;
	for (size_t i = 0; i < length; i++) {
		const unsigned char c = word.text[i];

		shown.text[i] = is_blank(c) ? ' ' : c < ' ' || c == 0x7f ? '?' : c;
	}
	if (length < word.length)
		memcpy(shown.text + length, "...", 3);
	return shown;
}

static __printf(3, 0) void locate(char message[static 1024], const struct place *place,
				  const char *format, va_list args)
{
	int used = 0;

	if (place->line)
		used = sprintf(message, "%.400s:%lu: ", place->name, place->line);
	else if (place->name)
		used = sprintf(message, "%.400s: ", place->name);
	if (place->text)
		used += sprintf(message + used, "\"%s\": ", excerpt(whole_word(place->text)).text);
	vsnprintf(message + used, 1024 - used, format, args);
}

void place_note(const struct place *place, const char *format, ...)
{
	char message[1024];
	va_list args;

	va_start(args, format);
	locate(message, place, format, args);
	va_end(args);
	note("%s", message);
}

void place_die(const struct place *place, const char *format, ...)
{
	char message[1024];
	va_list args;

	va_start(args, format);
	locate(message, place, format, args);
	va_end(args);
	die("%s", message);
}

/* Half the world reads 1.200 as twelve hundred, and the other half reads 1,200 so. */
static bool has_lone_mark(const char *text)
{
	const size_t whole = strspn(text, "0123456789");

	return whole && whole < 4 && text[0] != '0' && strlen(text) == whole + 4 &&
	       strchr(".,", text[whole]) && strspn(text + whole + 1, "0123456789") == 3;
}

bool real_to_decimal(struct word word, uint64_t *value)
{
	const struct excerpt copy = excerpt(word);
	double real;
	char *end;

	if (!is_digit(copy.text[0]) || strspn(copy.text, "0123456789.eE+") != word.length ||
	    has_lone_mark(copy.text))
		return false;
	real = strtod(copy.text, &end);
	if (*end || end[-1] == '.' || real != floor(real))
		return false;
	*value = real < 0x1p53 ? (uint64_t)real : UINT64_MAX;
	return true;
}

void refuse_lone_mark(const struct place *place, struct word word, const char *noun)
{
	const struct excerpt shown = excerpt(word);
	const int whole = word.length - 4;

	if (has_lone_mark(shown.text))
		place_die(place,
			  "'%s' is not a %s: it could be %.*s%s or a fraction; write plain digits",
			  shown.text, noun, whole, shown.text, shown.text + whole + 1);
}

static bool word_to_binary(struct word word, uint64_t *value)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < word.length; i++) {
		if (word.text[i] != '0' && word.text[i] != '1')
			return false;
		sum = sum >> 32 ? sum : 2 * sum + (word.text[i] - '0');
	}
	*value = sum;
	return word.length;
}

uint32_t word_to_number(const struct place *place, struct word word, const char *noun,
			uint32_t bits)
{
	const uint32_t last = (1U << bits) - 1;
	const bool decimal_first = word.length == 1 || (word.length && word.text[0] != '0');
	uint64_t value = 0;
	bool from_one;

	/* Binary of the right width that starts with 1 is never in range as decimal. */
	if (decimal_first && word_to_decimal(word, &value) && value <= last)
		return value;

	if (word.length > 2 && !strncasecmp(word.text, "0b", 2) &&
	    word_to_binary((struct word){ word.text + 2, word.length - 2 }, &value)) {
		/* Any width will do. */
	} else if (word.length > 1 && word_to_binary(word, &value)) {
		if (word.length != bits && !decimal_first)
			place_die(place,
				  "%s %s looks binary, but has %zu digits and a %s here has %u; write all %u, or 0b%s, or decimal with no leading zero",
				  noun, excerpt(word).text, word.length, noun, bits, bits,
				  excerpt(word).text);
		if (word.length != bits)
			place_die(place,
				  "%s %s is out of range: %ss run from 0 to %u, and in binary have %u digit%s or follow 0b",
				  noun, excerpt(word).text, noun, last, bits, plural(bits));
	} else if (!word.length) {
		place_die(place, "a %s is missing; give a number from 0 to %u", noun, last);
	} else if (!word_to_decimal(word, &value)) {
		refuse_lone_mark(place, word, noun);
		place_die(place, "'%s' is not a %s; give a number from 0 to %u", excerpt(word).text,
			  noun, last);
	}

	from_one = value == last + 1ULL && !strcmp(noun, "port");
	if (value > last)
		place_die(place, "%s %s is out of range: %ss run from 0 to %u on this network%s",
			  noun, excerpt(word).text, noun, last,
			  from_one ? ";\nif yours are numbered from 1, subtract 1 from each" : "");
	return value;
}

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
