// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Lays the wires of each topology one by one, and searches them for paths. */
#include "harness.h"
#include "models/wires.h"

/* Within each @block of lines, deals them out in turn to @piles piles. */
static uint32_t deal(uint32_t line, uint32_t block, uint32_t piles)
{
	const uint32_t card = line % block;

	return line - card + card % piles * (block / piles) + card / piles;
}

/* The destinations that one output of @stage can reach. */
static uint32_t reach_after(const struct omega_wiring *wiring, uint32_t stage)
{
	uint32_t reach = wiring->network.ports;

	for (uint32_t i = 0; i <= stage; i++)
		reach /= wiring->switch_size[i];
	return reach;
}

/*
 * In the cube a line keeps its number throughout. A switch joins those that differ
 * in its stage's digit, and the switches stand in the order of their first lines.
 */
static void find_cube_pins(const struct omega_wiring *wiring, uint32_t stage, uint32_t *pins)
{
	const uint32_t size = wiring->switch_size[stage], weight = reach_after(wiring, stage);

	for (uint32_t line = 0, pin = 0; line < wiring->network.ports; line++)
		for (uint32_t digit = 0; line / weight % size == 0 && digit < size; digit++)
			pins[line + digit * weight] = pin++;
}

static uint32_t cube_end(const struct omega_wiring *wiring, uint32_t level, uint32_t pin)
{
	uint32_t pins[WIRES_PORTS], line = pin;

	if (level) {
		find_cube_pins(wiring, level - 1, pins);
		for (line = 0; pins[line] != pin;)
			line++;
	}
	if (level == wiring->stages)
		return line;
	find_cube_pins(wiring, level, pins);
	return pins[line];
}

/* The n-fly exchanges two digits. Before a stage of smaller switches it has the cube's wires. */
static uint32_t fly_end(const struct omega_wiring *wiring, uint32_t level, uint32_t line)
{
	const uint32_t radix = wiring->network.radix, weight = reach_after(wiring, level - 1);
	const uint32_t low = line % radix, high = line / weight % radix;

	if (wiring->switch_size[level] != radix)
		return cube_end(wiring, level, line);
	return line - low - high * weight + high + low * weight;
}

static uint32_t wire_end(const struct omega_wiring *wiring, enum omega_topology topology,
			 uint32_t level, uint32_t line)
{
	const uint32_t ports = wiring->network.ports, *sizes = wiring->switch_size;
	const bool first = !level, last = level == wiring->stages;

	switch (topology) {
	case OMEGA_TOPOLOGY_OMEGA:
		return last ? line : deal(line, ports, ports / sizes[level]);
	case OMEGA_TOPOLOGY_DELTA:
		return first || last ? line : deal(line, ports, ports / sizes[level]);
	case OMEGA_TOPOLOGY_FLIP:
		return first ? line : deal(line, ports, sizes[level - 1]);
	case OMEGA_TOPOLOGY_BASELINE:
		return first ? line : deal(line, reach_after(wiring, level - 1) * sizes[level - 1],
					   sizes[level - 1]);
	case OMEGA_TOPOLOGY_BUTTERFLY:
		return first || last ? line : fly_end(wiring, level, line);
	default:
		return cube_end(wiring, level, line);
	}
}

void wires_random(struct wires *wires, enum omega_topology topology)
{
	const struct omega_wiring *omega = walk_random_wiring(WIRES_PORT_BITS, 1);

	wires->wiring = omega_topology_new(&omega->network, topology);
	CHECK(wires->wiring);
	for (uint32_t level = 0; level <= omega->stages; level++)
		for (uint32_t line = 0; line < omega->network.ports; line++)
			wires->ends[level][line] = wire_end(omega, topology, level, line);
}

/* Returns how many paths lead from @line at @level to @dst, and fills in @walk from there on. */
static uint32_t search(const struct wires *wires, uint32_t level, uint32_t line, uint32_t dst,
		       struct walk *walk)
{
	const struct omega_wiring *wiring = wires->wiring;
	const uint32_t end = wires->ends[level][line];
	uint32_t found = level == wiring->stages && end == dst;

	if (level < wiring->stages) {
		const uint32_t size = wiring->switch_size[level];

		for (uint32_t out = 0; out < size; out++)
			found += search(wires, level + 1, end / size * size + out, dst, walk);
		if (found) {
			walk->switches[level] = level * wiring->network.ports + end / size;
			walk->inputs[level] = end % size;
		}
	}
	if (found)
		walk->links[level] = level * wiring->network.ports + line;
	return found;
}

struct walk wires_walk(const struct wires *wires, uint32_t src, uint32_t dst)
{
	struct walk walk = {};

	CHECK_EQ(search(wires, 0, src, dst, &walk), 1);
	return walk;
}
