/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The Flow control options, for any command that runs the simulator's rules. */
#ifndef OMEGACTL_SIMULATE_FLOW_H
#define OMEGACTL_SIMULATE_FLOW_H

#include "options.h"

struct machine;

/* Starts as zeros. */
struct flow_options {
	const char *first;		/* the flag of the first that was given, or NULL */
	const char *given[OPTIONS];
};

/* All but --length. */
void add_flow_options(struct flow_options *options);

/*
 * Sets the flow control of @sim, whose network is set already, from @options,
 * or else from @machine if there is one, or else from the defaults. It dies of
 * a bad value, or of an option that does not apply.
 */
void flow_choose(struct omega_sim *sim, const struct flow_options *options,
		 const struct machine *machine);

/* Sets the members and flags of @sim that the Flow control options decide, but its length. */
void flow_fill(struct omega_sim *sim, const struct settings *settings);

#endif
