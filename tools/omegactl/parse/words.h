/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Pieces of text: reading them as numbers, and quoting them in errors. */
#ifndef OMEGACTL_WORDS_H
#define OMEGACTL_WORDS_H

#include <stdckdint.h>
#include <stdint.h>

#include "cli.h"

/* Where some text came from. Any member may be zero. */
struct place {
	const char *name;	/* a file or an option */
	unsigned long line;
	const char *text;
};

/* Writes what a message about @place starts with, and returns its length. */
int place_name(char message[static 1024], const struct place *place);

/* A piece of a line. */
struct word {
	const char *text;
	size_t length;
};

/* Someone's text, cut short and without control characters, for a message. */
struct excerpt {
	char text[80];
};

struct excerpt excerpt(struct word word);
struct word whole_word(const char *text);

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static inline bool is_quote(char c)
{
	return c == '"' || c == '\'';
}

static inline bool is_separator(char c)
{
	return c == ',' || c == ';' || c == '|';
}

static inline bool is_opening(char c)
{
	return c == '(' || c == '[' || c == '{';
}

static inline bool is_closing(char c)
{
	return c == ')' || c == ']' || c == '}';
}

/* Takes the next run of letters off @text. It is empty if there is none. */
struct word take_letters(struct word *text);
/* Whether @text leaves a double quote open. */
bool has_odd_quotes(const char *text);
/* Whether @word is in @list, which has blanks between its words. Letter case does not count. */
bool listed(const char *list, struct word word);

/* Reads a whole number as spreadsheets write it: 12.0 or 1.2e+01. */
bool real_to_decimal(struct word word, uint64_t *value);

/* The same, or plain 12. Too large a number is UINT64_MAX. */
static inline bool word_to_decimal(struct word word, uint64_t *value)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < word.length; i++) {
		const uint64_t digit = word.text[i] - '0';

		if (digit > 9)
			return real_to_decimal(word, value);
		if (ckd_mul(&sum, sum, 10) || ckd_add(&sum, sum, digit))
			sum = UINT64_MAX;
	}
	*value = sum;
	return word.length;
}

/* Dies if @word is no @noun for being like 1.200, whose mark could be read in two ways. */
void refuse_lone_mark(const struct place *place, struct word word, const char *noun);

/* Reads a @noun of @bits binary digits, in decimal or binary, or dies. */
uint32_t word_to_number(const struct place *place, struct word word, const char *noun,
			uint32_t bits);

#endif
