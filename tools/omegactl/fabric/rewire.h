/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A fabric as --topology shows it. The target is in that wiring's numbers; its session is not. */
#ifndef OMEGACTL_REWIRE_H
#define OMEGACTL_REWIRE_H

#include "fabric/target.h"
#include "parse/requests.h"

/* target_open(), for the options that topology_argp has read. */
void rewired_open(struct target *target, const struct network_options *options,
		  enum target_kind kind);

/* Claims the requests in order, or as a set. Returns an answer for every entry, for free(). */
struct omega_answer *rewired_claim(struct target *target, const struct request_list *list,
				   bool all_or_none);

/* out_target(), and for programs the topology, which text has in the network's name. */
void out_rewired(const struct target *target);

#endif
