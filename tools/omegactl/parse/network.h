/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The Network options, and the geometry that they choose. */
#ifndef OMEGACTL_NETWORK_H
#define OMEGACTL_NETWORK_H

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

void add_network_options(struct network_options *options);
/* The same with --topology. */
void add_topology_options(struct network_options *options);
/* For commands of the shared fabric: --fabric, but no Network option. */
void add_shared_options(void);

/* The value of --engine. */
enum omega_engine parse_engine(const char *text);

/* The defaults, overridden by the machine, overridden by the options; checked. */
struct omega_network network_choose(const struct network_options *options);
/* Dies with the remedy if no network has this geometry. */
void network_check(const struct omega_network *network);
/* For omega_wiring_free(). */
const struct omega_wiring *network_wiring(const struct omega_network *network,
					  enum omega_topology topology);

#endif
