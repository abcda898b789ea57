/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Pictures of a network. The end of a file's name chooses its format: .svg,
 * .png or .pdf. On an error these functions say why, and exit with status 2.
 */
#ifndef OMEGACTL_PICTURE_H
#define OMEGACTL_PICTURE_H

#include <libomega.h>

#include "output/explain.h"

/* Checks, before long work, that a picture can be written to @file. Changes nothing. */
void picture_check_file(const char *file);
/* How many panels @file can hold. */
uint32_t picture_max_panels(const char *file);

struct picture_options {
	const char *file;
	char *title;		/* "" for none */
};

/* -o and --title, which are to be checked once they are parsed. */
void add_picture_options(struct picture_options *options);
void picture_check_options(const struct picture_options *options);

/* Up to this size the whole network is drawn; beyond it, only the routes. */
#define PICTURE_WHOLE_PORTS	64
#define PICTURE_HUES		8
#define PICTURE_MAX_ENTRIES	4096

/**
 * struct picture_route - a circuit, or a request that was refused
 * @entries: the request, and its branches
 * @count: how many entries those are
 * @colour: routes with different numbers get different colours
 * @cut: it is a circuit that a fault has cut
 * @answer: its status and path, and if refused, the link at which it stopped
 * @remark: what the legend adds to its name
 */
struct picture_route {
	const struct omega_request *entries;
	uint32_t count;
	uint32_t colour;
	bool cut;
	struct omega_answer answer;
	struct phrase remark;
};

static inline bool route_granted(const struct picture_route *route)
{
	return route->answer.status == OMEGA_GRANTED;
}

/* One drawing of the network, whose @title may be NULL. */
struct picture_panel {
	const char *title;
	const struct picture_route *routes;
	size_t count;
};

/**
 * struct picture_shades - how full or how busy each link is
 * @amounts: for each link, from 0 to 1
 * @meaning: the words above the scale
 * @capacity: what the scale calls an amount of 1, or 0 for percentages
 * @at_inputs: each link's queue is at the input that it feeds. The links into
 *	the ports then have none, and their amounts are how busy they are.
 * @hot_port: a port to mark, or %OMEGA_NONE
 */
struct picture_shades {
	double *amounts;
	const char *meaning;
	uint32_t capacity;
	bool at_inputs;
	uint32_t hot_port;
};

/**
 * struct picture - all that is drawn
 * @wiring: the network
 * @faults: what is broken
 * @fault_count: entries in @faults
 * @title: if it is empty, the subtitle is left out too
 * @subtitle: a line below it
 * @panels: the drawings
 * @panel_count: how many, at least one
 * @settings: NULL, or &switches.inputs, to draw inside the switches of a whole network
 * @shades: NULL, or how to shade it; in a large network, only if there are no routes
 */
struct picture {
	const struct omega_wiring *wiring;
	const struct omega_fault *faults;
	uint32_t fault_count;
	const char *title;
	const char *subtitle;
	const struct picture_panel *panels;
	size_t panel_count;
	const uint8_t *settings;
	const struct picture_shades *shades;
};

void picture_write(const char *file, const struct picture *picture);
/* Draws the first panel, without titles, on standard output. */
void picture_print(const struct picture *picture);

/*
 * Watches the queues of a fabric's hosts for a fifth of a second. The caller frees
 * the amounts, which are NULL if there are no hosts or they have no queues.
 */
struct picture_shades picture_watch_queues(const struct target *target);

/* How full the queues of a simulation were or, if it has none, how busy its @links. */
struct picture_shades picture_shade_load(const struct omega_wiring *wiring,
					 const struct omega_sim *sim,
					 const struct omega_sim_link *links);

#endif /* OMEGACTL_PICTURE_H */
