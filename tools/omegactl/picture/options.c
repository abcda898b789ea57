// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The options of a picture in a file. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "output/output.h"
#include "parse/arguments.h"
#include "picture/picture.h"

/* In characters. Above the widest drawing, this many still fit the 14,400 points of a PDF. */
#define MAX_TITLE	120

static void take_title(const struct cli_option *option, const char *text)
{
	struct picture_options *options = option->into;
	char *title = as_utf8(strcmp(text, "none") ? text : "");
	size_t characters = 0;

	for (char *c = title; *c; c++) {
		characters += (*c & 0xc0) != 0x80;
		if (iscntrl((unsigned char)*c))
			*c = ' ';
	}
	if (characters > MAX_TITLE)
		die("--title has room for %u characters, not %zu", MAX_TITLE, characters);
	free(options->title);
	options->title = title;
}

static void check_file(const struct cli_option *, const char *text)
{
	picture_check_file(text);
}

void add_picture_options(struct picture_options *options)
{
	ADD_OPTIONS(GROUP_FIRST,
		    { "--output", "FILE", "Draw the picture in FILE: .svg, .png or .pdf",
		      .letter = 'o', .text = &options->file, .take = check_file },
		    { "--title", "TEXT", "The title of the picture in FILE, or none",
		      .take = take_title, .into = options });
}

void picture_check_options(const struct picture_options *options)
{
	if (options->title && !options->file)
		die("--title is for a picture in a file; add -o FILE");
}
