/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A deliberately naive network to test the real one against: shuffles are tables
 * made by dealing cards, a path is walked switch by switch, and digits come from
 * division. It shares no code with core/geometry.h.
 */
#ifndef OMEGA_KUNIT_NAIVE_H
#define OMEGA_KUNIT_NAIVE_H

#include <kunit/test.h>
#include <linux/prandom.h>

#include "uapi/omega.h"

struct naive_wiring {
	u32 ports;
	u32 stages;
	u32 paths;
	u32 size[OMEGA_MAX_STAGES];
	const u32 *shuffle[OMEGA_MAX_STAGES];
};

/* Level 0 of @link is the source's line; the other arrays go by stage. */
struct naive_walk {
	u32 link[OMEGA_MAX_STAGES + 1];
	u32 row[OMEGA_MAX_STAGES];
	u32 in[OMEGA_MAX_STAGES];
	u32 out[OMEGA_MAX_STAGES];
	u32 xor_tag;
};

bool naive_network_exists(const struct omega_network *network);
void naive_wire(struct kunit *test, struct naive_wiring *wiring,
		const struct omega_network *network);
void naive_unwire(struct kunit *test, struct naive_wiring *wiring);
void naive_walk(const struct naive_wiring *wiring, u32 src, u32 path, u32 dst,
		struct naive_walk *walk);

static inline u32 random_below(struct rnd_state *random, u32 bound)
{
	return prandom_u32_state(random) % bound;
}

#endif /* OMEGA_KUNIT_NAIVE_H */
