/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The Network options, and the geometry that they choose. */
#ifndef OMEGACTL_NETWORK_H
#define OMEGACTL_NETWORK_H

#include <argp.h>

#include <libomega_topology.h>

#include "cli.h"

struct machine;

/* Starts as zeros. What was not given stays zero. */
struct network_options {
	bool given;			/* any of the group was */
	bool extra_stages_given;
	struct omega_network network;
	enum omega_topology topology;
	const struct machine *machine;
	enum omega_engine engine;
	const char **faults;		/* as typed; see parse_faults() */
	size_t fault_count;
};

/* A child parser whose input is a struct network_options. Like the others, it has its heading. */
extern const struct argp network_argp;
/* The same with --topology. */
extern const struct argp topology_argp;
/* For commands of the shared fabric: --fabric, but no Network option. It takes no input. */
extern const struct argp shared_argp;

/* The value of --engine. */
enum omega_engine parse_engine(const char *text);

/* The defaults, overridden by the machine, overridden by the options; checked. */
struct omega_network network_choose(const struct network_options *options);
/* Dies with the remedy if no network has this geometry. */
void network_check(const struct omega_network *network);

#endif
