/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What lies behind a struct omega_wiring. */
#ifndef LIBOMEGA_WIRING_H
#define LIBOMEGA_WIRING_H

#include "internal.h"
#include "libomega_topology.h"

#define MAX_PORT_BITS 16

/**
 * struct wiring - a network, and how its numbers differ from a fabric's
 * @public: what programs see
 * @geo: the Omega network with the same switches
 * @topology: how these are joined here
 * @moves: for each direction, and each level and then the destinations, what
 *	each bit of a line's number becomes. The Omega network needs none.
 */
struct wiring {
	struct omega_wiring public;
	struct omega_geometry geo;
	enum omega_topology topology;
	u16 moves[2][MAX_PORT_BITS + 2][MAX_PORT_BITS];
};

static inline const struct wiring *wiring_of(const struct omega_wiring *public)
{
	return (const struct wiring *)public;
}

static inline const struct omega_geometry *omega_wiring_geometry(const struct omega_wiring *public)
{
	return &wiring_of(public)->geo;
}

#endif /* LIBOMEGA_WIRING_H */
