/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Slices of a sweep, and putting their rows together again. */
#ifndef OMEGACTL_SIMULATE_SHARD_H
#define OMEGACTL_SIMULATE_SHARD_H

#include "output/output.h"
#include "parse/arguments.h"

/* In text, the two columns that lead a row are this wide. */
#define POINT_WIDTH	7
#define SHARD_WIDTH	28

/**
 * struct shard - what each row of a slice says of itself
 * @number: of the slice, from 1
 * @count: of slices
 * @points: in the whole sweep
 * @rows: that this row's point has
 * @checksum: of the command line, to tell one sweep from another
 */
struct shard {
	uint32_t number;
	uint32_t count;
	uint32_t points;
	uint32_t rows;
	uint32_t checksum;
};

/* Sets the number and count of @option's struct shard from the value of --shard. */
void take_shard(const struct cli_option *option, const char *text);

/* Adds @text to what @shard's checksum covers. */
void shard_cover(struct shard *shard, const char *text);

/* The cell 'shard' of a point that has @rows rows. */
struct phrase shard_tag(const struct shard *shard, uint32_t rows);

/* Writes what the whole sweep would have, or else dies and writes nothing. */
void shards_merge(char *const *paths, unsigned int count);

#endif
