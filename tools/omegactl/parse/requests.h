/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The Requests options, and the list of requests that they make. */
#ifndef OMEGACTL_REQUESTS_H
#define OMEGACTL_REQUESTS_H

#include <libomega_plan.h>

#include "parse/arguments.h"

enum request_origin {
	FROM_ARGUMENT,
	FROM_DESTS,
	FROM_SWITCHES,
	FROM_PATTERN,
	FROM_FILE,		/* "-" is standard input */
};

struct request_source {
	enum request_origin origin;
	const char *text;
};

/* Starts as zeros. Nothing is read until the network is known. */
struct request_options {
	struct request_source *sources;
	size_t count;
	uint64_t seed;
	const char *header;	/* of every file, in place of its own */
};

/* All the words that are no options, --dests, --switches, --pattern, --seed, -f and --header. */
void add_request_options(struct request_options *options);
/* Adds @text to the struct request_options of @option, whose id is its origin. */
void take_requests(const struct cli_option *option, const char *text);

/* For a command with options of its own. @text must last. */
void requests_add(struct request_options *options, enum request_origin origin, const char *text);

/*
 * Every entry is in range, and ready for omega_connect_batch(). An XOR tag has
 * become a destination and a path. OMEGA_REQUEST_PATH is set only in a network
 * that has several paths.
 */
struct request_list {
	struct omega_request *items;
	uint32_t count;		/* entries: a multicast has one for each destination */
	uint32_t implied;	/* ports that no cycle named, and so map to themselves */
	bool cycles;		/* some brackets were read as cycles */
	struct switches *switches;	/* from --switches, or NULL */
};

/*
 * Reads all sources in their order, and frees those of @options. If @required,
 * it falls back on standard input, unless that is a terminal, and dies if there
 * are no requests.
 */
void requests_load(struct request_list *list, struct request_options *options,
		   const struct omega_wiring *wiring, bool required);
void requests_free(struct request_list *list);

static inline uint32_t request_length(const struct request_list *list, uint32_t first)
{
	return omega_request_length(list->items, list->count, first);
}

/* Whether an @argument after --dests goes on with its list, and starts no request. */
bool is_dests_word(const char *argument);

/* Fills @dests, one for each port, with a named pattern, or dies with the remedy. */
void pattern_fill(const char *name, uint32_t ports, uint64_t seed, uint32_t *dests);

/*
 * Reads rows of CYCLE SRC DST from @path, or standard input for "-". Returns at least
 * one, sorted by cycle and otherwise in the file's order, at an address for free().
 * @header is the value of --header, or NULL. @longest gets the greatest length.
 */
struct omega_sim_array trace_load(const char *path, const char *header,
				  const struct omega_wiring *wiring, uint32_t *longest);
struct omega_sim_packet trace_packet(const struct omega_sim_array *trace, size_t index);

struct flow {
	uint32_t src;
	uint32_t dst;
	double rate;		/* finite and above 0, but not yet known to be a share */
};

/*
 * Reads rows of SRC DST RATE, or a matrix of rates, in the same way. Returns at least
 * one flow, sorted by source and destination and with each pair once, for free().
 */
struct flow *flows_load(const char *path, const char *header, const struct omega_wiring *wiring,
			size_t *count);

#endif
