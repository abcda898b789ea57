/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The hosts of "omegactl run": their options, their start and their end. */
#ifndef OMEGACTL_HOSTS_H
#define OMEGACTL_HOSTS_H

#include "fabric/target.h"
#include "simulate/flow.h"

/* Starts as zeros. */
struct hosts {
	const char *count_text;
	const char *cell_text;
	struct flow_options flow;

	/* What hosts_choose() makes of those. */
	uint32_t count;
	struct omega_rules rules;
};

void add_host_options(struct hosts *hosts);

/* Dies of an option that is bad, or that does not apply. */
void hosts_choose(struct hosts *hosts, const struct network_options *options);

/* Makes the hosts, if any were asked for, and moves this process to that of port 0. */
void hosts_start(const struct hosts *hosts, const struct target *target);

/* Says so if the fabric has not kept up with the clock. */
void hosts_end(const struct hosts *hosts, const struct target *target);

#endif
