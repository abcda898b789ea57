// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Contested links with several paths, multicasts and faults, against a walk along every path. */
#include <libomega_plan.h>

#include "harness.h"
#include "models/walk.h"

#define PORT_BITS	5
#define ENTRIES		24
#define FAULTS		4
#define LINKS		(2 * PORT_BITS << PORT_BITS)

static void random_requests(const struct omega_wiring *wiring, struct omega_request *entries)
{
	for (uint32_t i = 0; i < ENTRIES; i++) {
		entries[i] = (struct omega_request) {
			.src = test_random_below(wiring->network.ports),
			.dst = test_random_below(wiring->network.ports),
		};
		if (i && !test_random_below(4)) {
			entries[i].src = entries[i - 1].src;
			entries[i].flags = OMEGA_REQUEST_BRANCH;
		} else if (!test_random_below(3)) {
			entries[i].path = test_random_below(wiring->paths);
			entries[i].flags = OMEGA_REQUEST_PATH;
		}
	}
}

/* Sets @bit in @needs for each link that all the usable paths of one request cross. */
static void mark_needs(const struct omega_wiring *wiring, const struct omega_request *request,
		       uint32_t length, const struct omega_fault *faults, uint32_t fault_count,
		       uint32_t bit, uint32_t *needs)
{
	uint64_t crossed[LINKS] = {}, usable = 0;

	for (uint32_t path = 0; path < wiring->paths; path++) {
		bool healthy = request->flags != OMEGA_REQUEST_PATH || request->path == path;

		for (uint32_t i = 0; i < length; i++) {
			const struct walk walk =
				walk_path(wiring, request->src, path, request[i].dst);

			healthy &= walk_is_healthy(wiring, &walk, faults, fault_count);
			for (uint32_t level = 0; level <= wiring->stages; level++)
				crossed[walk.links[level]] |= 1ULL << path;
		}
		usable |= (uint64_t)healthy << path;
	}
	for (uint32_t link = 0; usable && link < wiring->links; link++)
		if ((crossed[link] & usable) == usable)
			needs[link] |= bit;
}

TEST(a_link_is_contested_if_no_usable_path_avoids_it)
{
	for (int round = 0; round < 2000; round++) {
		const struct omega_wiring *wiring = walk_random_wiring(PORT_BITS, 16);
		const uint32_t fault_count = test_random_below(FAULTS + 1);
		struct omega_request entries[ENTRIES];
		struct omega_fault faults[FAULTS];
		uint32_t needs[LINKS] = {}, count, contested = 0;
		struct omega_conflict *found;

		random_requests(wiring, entries);
		for (uint32_t i = 0; i < FAULTS; i++)
			faults[i] = walk_random_fault(wiring);
		for (uint32_t i = 0, length; i < ENTRIES; i += length) {
			length = omega_request_length(entries, ENTRIES, i);
			mark_needs(wiring, &entries[i], length, faults, fault_count, 1U << i,
				   needs);
		}
		for (uint32_t link = 0; link < wiring->links; link++)
			contested += __builtin_popcount(needs[link]) > 1;

		found = omega_conflicts(wiring, entries, ENTRIES, faults, fault_count, 0, &count);
		CHECK(found);
		CHECK_EQ(count, contested);
		for (uint32_t i = 0; i < count; i++) {
			uint32_t listed = 0;

			CHECK(found[i].count > 1 && (!i || found[i].index > found[i - 1].index));
			for (uint32_t j = 0; j < found[i].count; j++)
				listed += 1U << found[i].origins[j];
			CHECK_EQ(listed, needs[found[i].index]);
		}
		free(found);
		omega_wiring_free(wiring);
	}
}
