/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The IP packets of a shared fabric, for stats and top. */
#ifndef OMEGACTL_HOSTS_TRAFFIC_H
#define OMEGACTL_HOSTS_TRAFFIC_H

#include "fabric/target.h"

struct traffic {
	struct omega_traffic totals;
	struct omega_port_traffic *ports;
	uint32_t *queues;
};

/* Dies if it cannot, saying that it could not do @action. */
struct traffic traffic_read(const struct target *target, const char *action);
void traffic_free(struct traffic *traffic);

/* Whether @port has a host, or has had traffic. */
bool traffic_shows(const struct traffic *traffic, uint32_t port);

/* None of these is for CSV. Text leaves out what has nothing to show. */
void out_packets(const struct traffic *traffic);
/* The @most fullest queues, the fullest first. */
void out_queues(const struct target *target, const struct traffic *traffic, uint32_t most);
/* Reads the traffic, and gives all of the above and each host's counters. */
void out_hosts(const struct target *target);

#endif
