// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The options of a picture in a file. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "output/output.h"
#include "picture/picture.h"

/* In characters. Above the widest drawing, this many still fit the 14,400 points of a PDF. */
#define MAX_TITLE	120
#define KEY_TITLE	0x1380

static char *parse_title(const char *text)
{
	char *title = as_utf8(strcmp(text, "none") ? text : "");
	size_t characters = 0;

	for (char *c = title; *c; c++) {
		characters += (*c & 0xc0) != 0x80;
		if (iscntrl((unsigned char)*c))
			*c = ' ';
	}
	if (characters > MAX_TITLE)
		die("--title has room for %u characters, not %zu", MAX_TITLE, characters);
	return title;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct picture_options *options = state->input;

	switch (key) {
	case 'o':
		picture_check_file(arg);
		options->file = arg;
		break;
	case KEY_TITLE:
		free(options->title);
		options->title = parse_title(arg);
		break;
	case ARGP_KEY_END:
		if (options->title && !options->file)
			die("--title is for a picture in a file; add -o FILE");
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

const struct argp picture_argp = {
	.options = (const struct argp_option[]) {
		{ "output", 'o', "FILE", 0, "Draw the picture in FILE: .svg, .png or .pdf", 0 },
		{ "title", KEY_TITLE, "TEXT", 0, "The title of the picture in FILE, or none", 0 },
		{}
	},
	.parser = parse_option,
};
