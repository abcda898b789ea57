// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Other wirings, as relabellings of the Omega network.
 *
 * In each of them, the wires between two stages only move the bits of a line's
 * number, and a switch replaces the lowest digit by its output. So a line always
 * holds the outputs taken so far, and the digits of the source that are yet to
 * be replaced. Topologies differ only in where they keep those bits.
 * omega_wiring_shuffle() defines each one, and the relabelling follows from it.
 */
#include "wiring.h"

const char *omega_topology_name(enum omega_topology topology)
{
	static const char *const names[OMEGA_TOPOLOGIES] = {
		[OMEGA_TOPOLOGY_OMEGA] = "omega",
		[OMEGA_TOPOLOGY_CUBE] = "cube",
		[OMEGA_TOPOLOGY_FLIP] = "flip",
		[OMEGA_TOPOLOGY_BASELINE] = "baseline",
		[OMEGA_TOPOLOGY_DELTA] = "delta",
		[OMEGA_TOPOLOGY_BUTTERFLY] = "butterfly",
	};

	return (unsigned int)topology < OMEGA_TOPOLOGIES ? names[topology] : NULL;
}

enum omega_topology omega_wiring_topology(const struct omega_wiring *wiring)
{
	return wiring_of(wiring)->topology;
}

/* Of the low @width bits of @line, makes the first @high and the last @low change places. */
static u32 swap_ends(u32 line, u32 width, u32 high, u32 low)
{
	const u32 block = omega_low_bits(line, width);
	const u32 middle = omega_low_bits(block, width - high) >> low;

	return (line - block) | omega_low_bits(block, low) << (width - low) | middle << high |
	       block >> (width - high);
}

uint32_t omega_wiring_shuffle(const struct omega_wiring *wiring, uint32_t stage, uint32_t line)
{
	const struct omega_geometry *geo = omega_wiring_geometry(wiring);
	const enum omega_topology topology = omega_wiring_topology(wiring);
	/* The digit that the stage before has set, and the bits that it found unrouted. */
	const u32 set = stage ? geo->digit_bits[stage - 1] : 0, unrouted = geo->shift[stage] + set;

	if (topology == OMEGA_TOPOLOGY_FLIP)
		return swap_ends(line, geo->port_bits, 0, set);
	if (stage == geo->stages)
		return line;

	switch (topology) {
	case OMEGA_TOPOLOGY_BASELINE:
		return swap_ends(line, unrouted, 0, set);
	case OMEGA_TOPOLOGY_DELTA:
		return stage ? omega_shuffle(geo, stage, line) : line;
	case OMEGA_TOPOLOGY_BUTTERFLY:
		return stage ? swap_ends(line, unrouted, geo->digit_bits[stage], set) : line;
	case OMEGA_TOPOLOGY_CUBE:
		return swap_ends(line, unrouted, geo->digit_bits[stage], set);
	default:
		return omega_shuffle(geo, stage, line);
	}
}

/* A fabric's source is its inputs to all stages in a row. Finds the one that @bit is part of. */
static u32 source_image(const struct wiring *wiring, u32 bit)
{
	for (u32 stage = 0;; stage++) {
		bit = omega_wiring_shuffle(&wiring->public, stage, bit);
		if (bit < wiring->public.switch_size[stage])
			return bit << wiring->geo.shift[stage + 1];
	}
}

/* Takes one bit of a line through both networks side by side, and notes where it is in each. */
static void trace_bit(struct wiring *wiring, u32 bit)
{
	const struct omega_geometry *geo = &wiring->geo;
	u32 image = source_image(wiring, bit);

	for (u32 level = 0;; level++) {
		wiring->moves[OMEGA_TO_FABRIC][level][__builtin_ctz(bit)] = image;
		wiring->moves[OMEGA_FROM_FABRIC][level][__builtin_ctz(image)] = bit;
		if (level > geo->stages)
			return;
		bit = omega_wiring_shuffle(&wiring->public, level, bit);
		if (level < geo->stages)
			image = omega_shuffle(geo, level, image);
	}
}

const struct omega_wiring *omega_topology_new(const struct omega_network *network,
					      enum omega_topology topology)
{
	struct wiring *wiring;

	if (topology == OMEGA_TOPOLOGY_OMEGA)
		return omega_wiring_new(network);
	if (!omega_topology_name(topology) || network->extra_stages) {
		errno = omega_topology_name(topology) ? EDOM : EINVAL;
		return NULL;
	}
	wiring = (struct wiring *)omega_wiring_new(network);
	if (!wiring)
		return NULL;
	wiring->topology = topology;
	for (u32 bit = 1; bit < network->ports; bit *= 2)
		trace_bit(wiring, bit);
	return &wiring->public;
}

/* Moves the bits of @number that make a line, and keeps those above. */
static u32 relabel(const struct omega_wiring *wiring, enum omega_direction direction, u32 level,
		   u32 number)
{
	u32 line = omega_low_bits(number, wiring->port_bits);

	if (omega_wiring_topology(wiring) == OMEGA_TOPOLOGY_OMEGA)
		return number;
	for (number -= line; line; line &= line - 1)
		number |= wiring_of(wiring)->moves[direction][level][__builtin_ctz(line)];
	return number;
}

uint32_t omega_relabel_link(const struct omega_wiring *wiring, enum omega_direction direction,
			    uint32_t link)
{
	if (link >= wiring->links)
		return link;
	return relabel(wiring, direction, link >> wiring->port_bits, link);
}

uint32_t omega_relabel_dst(const struct omega_wiring *wiring, enum omega_direction direction,
			   uint32_t dst)
{
	return relabel(wiring, direction, wiring->stages + 1, dst);
}

struct omega_request omega_relabel_request(const struct omega_wiring *wiring,
					   enum omega_direction direction,
					   struct omega_request request)
{
	request.src = omega_relabel_link(wiring, direction, request.src);
	if (!(request.flags & OMEGA_REQUEST_XOR))
		request.dst = omega_relabel_dst(wiring, direction, request.dst);
	return request;
}

/* A switch goes where its first output does. */
struct omega_fault omega_relabel_fault(const struct omega_wiring *wiring,
				       enum omega_direction direction, struct omega_fault fault)
{
	const u32 ports = wiring->network.ports;
	u32 link, outputs;

	if (omega_geometry_fault_links(omega_wiring_geometry(wiring), &fault, &link, &outputs))
		return fault;
	link = omega_relabel_link(wiring, direction, link);
	if (fault.kind == OMEGA_FAULT_LINK)
		fault.index = link;
	else
		fault.index = (link / ports - 1) * ports + link % ports / outputs;
	return fault;
}

struct omega_answer omega_relabel_answer(const struct omega_wiring *wiring,
					 struct omega_answer answer)
{
	answer.dst = omega_relabel_dst(wiring, OMEGA_FROM_FABRIC, answer.dst);
	answer.link = omega_relabel_link(wiring, OMEGA_FROM_FABRIC, answer.link);
	answer.holder_src = omega_relabel_link(wiring, OMEGA_FROM_FABRIC, answer.holder_src);
	answer.holder_dst = omega_relabel_dst(wiring, OMEGA_FROM_FABRIC, answer.holder_dst);
	return answer;
}
