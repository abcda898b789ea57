/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef OMEGA_TESTING_HAMMER_H
#define OMEGA_TESTING_HAMMER_H

#include <libomega.h>

/*
 * Has threads race on the idle fabric of @session for @rounds each, with
 * connects, waits, batches, sets, multicasts, releases, faults and snapshots,
 * and checks that no link is ever granted twice and that the counters balance.
 * With more than one of @processes, each opens the shared fabric for itself.
 */
void hammer(struct omega *session, unsigned int processes, unsigned int rounds);

#endif
