/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A naive model of the paths through a network. It deals cards to
 * shuffle, and shares no arithmetic with the library.
 */
#ifndef OMEGA_TESTING_WALK_H
#define OMEGA_TESTING_WALK_H

#include <libomega.h>

/* The links of a path, by level; for each stage, its switch and the input taken. */
struct walk {
	uint32_t links[OMEGA_MAX_STAGES + 1];
	uint32_t switches[OMEGA_MAX_STAGES];
	uint32_t inputs[OMEGA_MAX_STAGES];
};

struct walk walk_path(const struct omega_wiring *wiring, uint32_t src, uint32_t path, uint32_t dst);
bool walk_is_healthy(const struct omega_wiring *wiring, const struct walk *walk,
		     const struct omega_fault *faults, uint32_t count);

/* A wiring is made once, and lasts as long as the test. */
const struct omega_wiring *walk_network(const struct omega_network *network);
const struct omega_wiring *walk_wiring(uint32_t ports, uint32_t radix, uint32_t extra_stages);
/* Any geometry of at most 2^@port_bits ports and @paths paths. */
const struct omega_wiring *walk_random_wiring(uint32_t port_bits, uint32_t paths);
struct omega_fault walk_random_fault(const struct omega_wiring *wiring);

#endif
