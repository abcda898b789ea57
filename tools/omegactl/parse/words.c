// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Pieces of text: reading them as numbers, and quoting them in errors. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "parse/words.h"

#define MAX_EXCERPT 64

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

bool has_odd_quotes(const char *text)
{
	bool odd = false;

	for (; (text = strchr(text, '"')); text++)
		odd = !odd;
	return odd;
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

int place_name(char message[static 1024], const struct place *place)
{
	int used = 0;

	if (place->line)
		used = sprintf(message, "%.400s:%lu: ", place->name, place->line);
	else if (place->name)
		used = sprintf(message, "%.400s: ", place->name);
	if (place->text)
		used += sprintf(message + used, "\"%s\": ", excerpt(whole_word(place->text)).text);
	return used;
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
