// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Follows a path switch by switch. */
#include "harness.h"
#include "models/walk.h"

struct walk walk_path(const struct omega_wiring *wiring, uint32_t src, uint32_t path, uint32_t dst)
{
	const uint32_t ports = wiring->network.ports, tag = path * ports + dst;
	uint32_t line = src, weight = wiring->paths * ports;
	struct walk walk = { .links = { src } };

	for (uint32_t stage = 0; stage < wiring->stages; stage++) {
		/* Cut the lines into as many piles as a switch has inputs; deal one from each. */
		const uint32_t size = wiring->switch_size[stage], pile = ports / size;
		const uint32_t row = line % pile;

		walk.inputs[stage] = line / pile;
		walk.switches[stage] = stage * ports + row;
		weight /= size;
		line = row * size + tag / weight % size;
		walk.links[stage + 1] = (stage + 1) * ports + line;
	}
	CHECK_EQ(line, dst);
	return walk;
}

bool walk_is_healthy(const struct omega_wiring *wiring, const struct walk *walk,
		     const struct omega_fault *faults, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		const uint32_t *parts = faults[i].kind == OMEGA_FAULT_LINK ? walk->links :
									     walk->switches;

		if (parts[faults[i].index / wiring->network.ports] == faults[i].index)
			return false;
	}
	return true;
}

/* NULL if there is no such network. */
static const struct omega_wiring *find_wiring(const struct omega_network *network)
{
	static const struct omega_wiring *made[32][OMEGA_MAX_RADIX + 1][OMEGA_MAX_STAGES];
	auto kept = &made[__builtin_ctz(network->ports)][network->radix][network->extra_stages];

	*kept = *kept ?: omega_wiring_new(network);
	return *kept;
}

const struct omega_wiring *walk_network(const struct omega_network *network)
{
	CHECK(find_wiring(network));
	return find_wiring(network);
}

const struct omega_wiring *walk_wiring(uint32_t ports, uint32_t radix, uint32_t extra_stages)
{
	return walk_network(&(struct omega_network) { ports, radix, extra_stages, 0 });
}

const struct omega_wiring *walk_random_wiring(uint32_t port_bits, uint32_t paths)
{
	for (;;) {
		const struct omega_network network = {
			.ports = 2U << test_random_below(port_bits),
			.radix = test_random_below(2) ? 2 : 2U << test_random_below(4),
			.extra_stages = test_random_below(1 + test_random_below(9)),
		};
		const struct omega_wiring *wiring = find_wiring(&network);

		if (wiring && wiring->paths <= paths)
			return wiring;
	}
}

struct omega_fault walk_random_fault(const struct omega_wiring *wiring)
{
	const uint32_t ports = wiring->network.ports, stage = test_random_below(wiring->stages);

	if (test_random_below(3))
		return (struct omega_fault) { OMEGA_FAULT_LINK, test_random_below(wiring->links) };
	return (struct omega_fault) {
		OMEGA_FAULT_SWITCH,
		stage * ports + test_random_below(ports / wiring->switch_size[stage]),
	};
}
