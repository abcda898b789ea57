/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Each topology as a table of wires, laid as the books describe it. Paths are
 * found by search, so it knows nothing of tags or of relabelling.
 */
#ifndef OMEGA_TESTING_WIRES_H
#define OMEGA_TESTING_WIRES_H

#include <libomega_topology.h>

#include "models/walk.h"

#define WIRES_PORT_BITS	7
#define WIRES_PORTS	128

/* @ends has, for each level and line, the input that it feeds, or the destination. */
struct wires {
	const struct omega_wiring *wiring;
	uint32_t ends[WIRES_PORT_BITS + 1][WIRES_PORTS];
};

/* Lays the wires of a network of any geometry that fits. Free its wiring afterwards. */
void wires_random(struct wires *wires, enum omega_topology topology);
/* The path from @src to @dst. It checks that there is exactly one. */
struct walk wires_walk(const struct wires *wires, uint32_t src, uint32_t dst);

#endif
