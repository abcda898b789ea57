/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Reading a fabric at one instant. */
#ifndef OMEGA_SNAPSHOT_H
#define OMEGA_SNAPSHOT_H

#include "omega_fabric.h"

/**
 * struct omega_view - where a snapshot goes
 * @counters: the totals
 * @waited: claims that have begun to wait
 * @wait_ns: the time spent by those that are done
 * @stage_waited: NULL, or room for each stage
 * @stages: NULL, or room for each stage
 * @circuits: NULL, or room for each source
 * @links: NULL, or room for each link
 */
struct omega_view {
	struct omega_counters counters;
	u64 waited;
	u64 wait_ns;
	u64 *stage_waited;
	struct omega_stage_state *stages;
	struct omega_circuit_state *circuits;
	struct omega_link_state *links;
};

void omega_fabric_snapshot(struct omega_fabric *fabric, const struct omega_owner *owner,
			   struct omega_view *view);

#endif /* OMEGA_SNAPSHOT_H */
