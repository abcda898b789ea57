// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Slices of a sweep, and putting their rows together again. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "grid.h"
#include "parse/input.h"
#include "parse/values.h"
#include "shard.h"

/* The blanks after a column of text. */
#define GAP		2
#define TAG_FORMAT	"%u/%u:%u:%u:%x"
#define SHARDS_LISTED	64

/* The rows of one point, as the whole sweep would have written them. */
struct point {
	struct text text;
	uint32_t rows;
	uint32_t rows_wanted;
	const char *path;
};

/**
 * struct merge - the rows read so far
 * @first: the shard of the first of them
 * @header: of CSV or text
 * @points: as many as @first says
 * @last: the point of the row before, unless a header or a file has come between
 */
struct merge {
	struct shard first;
	struct point header;
	struct point *points;
	struct point *last;
};

/* The bytes of a line that only a shard writes. */
struct cut {
	int from;
	int to;
};

void take_shard(const struct cli_option *option, const char *text)
{
	struct shard *shard = option->into;
	const char *slash = strchr(text, '/');

	if (!slash)
		die("--shard: write '%s' as I/N, such as 1/4 for the first of four", text);
	shard->count = parse_count("--shard", slash + 1, 1, GRID_MAX_POINTS);
	shard->number = parse_count("--shard", phrase("%.*s", (int)(slash - text), text).text,
				    1, shard->count);
}

/* Fowler, Noll and Vo's step. The NUL counts too, and keeps the texts apart. */
void shard_cover(struct shard *shard, const char *text)
{
	do
		shard->checksum = (shard->checksum ^ (unsigned char)*text) * 16777619U;
	while (*text++);
}

struct phrase shard_tag(const struct shard *shard, uint32_t rows)
{
	return phrase(TAG_FORMAT, shard->number, shard->count, shard->points, rows,
		      shard->checksum);
}

/* Finds the second cell of a header or a row in any format, and copies out the first two. */
static bool read_lead(const char *line, char point[8], char tag[64], struct cut *cut)
{
	char start[128];

	/* sscanf() would measure the whole of a long line. */
	snprintf(start, sizeof(start), "%.*s", (int)sizeof(start) - 1, line);
	*cut = (struct cut){};
	if (sscanf(start, "{\"point\":%7[0-9],%n\"shard\":\"%63[^\"]\",%n", point, &cut->from, tag,
		   &cut->to) == 2)
		return cut->to;
	if (sscanf(start, "%7[^, ],%n%63[^,],%n", point, &cut->from, tag, &cut->to) == 2)
		return cut->to;
	if (sscanf(start, "%7s %63s", point, tag) != 2)
		return false;
	*cut = (struct cut){ 0, POINT_WIDTH + GAP + strlen(tag) + GAP };
	if (strlen(tag) < SHARD_WIDTH)
		cut->to += SHARD_WIDTH - strlen(tag);
	return cut->to < (int)strlen(start);
}

static void append(struct point *point, const char *text, size_t length)
{
	memcpy(text_room(&point->text, length), text, length);
	point->text.length += length;
}

static struct point *find_point(struct merge *merge, const struct place *place, uint32_t number,
				const struct shard *shard)
{
	struct point *point;

	if (!merge->points) {
		merge->first = *shard;
		merge->points = xcalloc(shard->points, sizeof(*merge->points));
	}
	if (shard->checksum != merge->first.checksum || shard->points != merge->first.points)
		place_die(place, "this row is from another sweep than the rows before it;\n"
			  "give every shard the same options, in the same order");

	point = &merge->points[number - 1];
	if (point->rows && (point != merge->last || point->rows == point->rows_wanted))
		place_die(place, "shard %u/%u is repeated: point %u is in %s already",
			  shard->number, shard->count, number, point->path);
	point->rows++;
	point->rows_wanted = shard->rows;
	point->path = place->name;
	return point;
}

/* Files the header or row that starts with @line. Returns where the rest of it goes. */
static struct point *add_row(struct merge *merge, const struct place *place, const char *line)
{
	struct point *point = &merge->header;
	char number[8], tag[64];
	struct shard shard;
	struct cut cut;
	const bool led = read_lead(line, number, tag, &cut);

	if (led && !strcmp(number, "point") && !strcmp(tag, "shard"))
		point->text.length = 0;
	else if (led && sscanf(tag, TAG_FORMAT, &shard.number, &shard.count, &shard.points,
			       &shard.rows, &shard.checksum) == 5 &&
		 shard.count - 1 < GRID_MAX_POINTS && shard.points <= GRID_MAX_POINTS &&
		 atoi(number) - 1U < shard.points)
		point = find_point(merge, place, atoi(number), &shard);
	else
		place_die(place, "this is no row of 'omegactl sweep --shard';\n"
			  "give its standard output alone, as it was written");

	append(point, line, cut.from);
	append(point, line + cut.to, strlen(line + cut.to));
	merge->last = point;
	return cut.from && *line != '{' ? point : NULL;
}

static void read_shards(struct merge *merge, const char *path)
{
	const bool piped = !strcmp(path, "-");
	struct place place = { .name = piped ? "standard input" : path };
	FILE *stream = piped ? stdin : fopen(path, "re");
	/* A row of CSV goes on past the end of a line that leaves a quote open. */
	struct point *open_row = NULL;
	char *line = NULL;
	ssize_t length;
	size_t size;

	merge->last = NULL;
	while (stream && (length = getline(&line, &size, stream)) > 0) {
		place.line++;
		if (line[length - 1] != '\n')
			place_die(&place, "the last row is cut short; run that shard again");
		if (open_row) {
			append(open_row, line, length);
			open_row = has_odd_quotes(line) ? NULL : open_row;
		} else if (line[strspn(line, "\r\n")]) {
			open_row = add_row(merge, &place, line);
			open_row = open_row && has_odd_quotes(line) ? open_row : NULL;
		}
	}
	if (!stream || ferror(stream))
		die_errno("cannot read %s", place.name);
	if (open_row)
		place_die(&place, "the last row is cut short; run that shard again");
	free(line);
	if (!piped)
		fclose(stream);
}

static bool shard_is_whole(const struct merge *merge, uint32_t index)
{
	for (; index < merge->first.points; index += merge->first.count)
		if (!merge->points[index].rows ||
		    merge->points[index].rows != merge->points[index].rows_wanted)
			return false;
	return true;
}

/* Names the shards as Slurm's --array takes them. */
static void require_every_shard(const struct merge *merge)
{
	struct text list = {};
	uint32_t missing = 0;

	if (!merge->points)
		die("--merge found no rows; name the files that 'omegactl sweep --shard' wrote");
	for (uint32_t i = 0; i < merge->first.count; i++)
		if (!shard_is_whole(merge, i) && missing++ < SHARDS_LISTED)
			text_add(&list, "%s%u", list.length ? "," : "", i + 1);
	if (missing)
		die("%u of %u shards %s missing or unfinished; run again: %s%s", missing,
		    merge->first.count, missing == 1 ? "is" : "are", list.bytes,
		    missing > SHARDS_LISTED ? " and more" : "");
}

static void write_point(struct point *point)
{
	if (point->text.length)
		fwrite(point->text.bytes, 1, point->text.length, stdout);
	free(point->text.bytes);
}

void shards_merge(char *const *paths, unsigned int count)
{
	struct merge merge = {};

	if (!count)
		read_shards(&merge, "-");
	for (unsigned int i = 0; i < count; i++)
		read_shards(&merge, paths[i]);
	require_every_shard(&merge);

	write_point(&merge.header);
	for (uint32_t i = 0; i < merge.first.points; i++)
		write_point(&merge.points[i]);
	free(merge.points);
	out_flush();
}
