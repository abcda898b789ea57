// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Makes a geometry, checks numbers from outside against it, and answers questions on it. */
#include <linux/errno.h>
#include <linux/log2.h>
#include <linux/minmax.h>
#include <linux/nospec.h>

#include "core/geometry.h"

int omega_geometry_init(struct omega_geometry *geo, const struct omega_network *network)
{
	const u32 ports = network->ports, radix = network->radix, extra = network->extra_stages;
	u32 port_bits, radix_bits, path_bits, left;

	if (network->pad)
		return -EINVAL;
	if (!is_power_of_2(ports) || ports > OMEGA_MAX_PORTS)
		return -EDOM;
	if (!is_power_of_2(radix) || radix < 2 || radix > OMEGA_MAX_RADIX || radix > ports)
		return -EDOM;

	port_bits = ilog2(ports);
	radix_bits = ilog2(radix);
	if (extra > OMEGA_MAX_STAGES)
		return -EDOM;
	path_bits = extra * radix_bits;
	if (path_bits >= port_bits || path_bits > ilog2(OMEGA_MAX_PATHS))
		return -EDOM;

	*geo = (struct omega_geometry) {
		.network = *network,
		.paths = 1U << path_bits,
		.port_bits = port_bits,
		.path_bits = path_bits,
		.shift = { path_bits + port_bits },
	};
	for (left = geo->shift[0]; left; geo->shift[++geo->stages] = left) {
		geo->digit_bits[geo->stages] = min(radix_bits, left);
		left -= geo->digit_bits[geo->stages];
	}
	geo->links = (geo->stages + 1) * ports;
	return 0;
}

/*
 * An output is its input XOR the tag. The first inputs are the source's bits,
 * which gives the path number; source and path number then give the rest.
 */
static int resolve_xor_tag(const struct omega_geometry *geo, struct omega_request *request)
{
	const u32 tag = request->dst, inputs = request->src << geo->path_bits;

	if (tag >> geo->shift[0])
		return -ERANGE;
	request->path = (inputs ^ tag) >> geo->port_bits;
	request->dst = omega_low_bits((inputs | request->path) ^ tag, geo->port_bits);
	request->flags ^= OMEGA_REQUEST_XOR | OMEGA_REQUEST_PATH;
	return 0;
}

/* The part of omega_geometry_resolve() that a request with no flags or path can skip. */
int omega_geometry_resolve_flags(const struct omega_geometry *geo, struct omega_request *request)
{
	if (request->path && !(request->flags & OMEGA_REQUEST_PATH))
		return -EINVAL;

	switch (request->flags & ~OMEGA_REQUEST_NEW_PASS) {
	case 0:
		return 0;
	case OMEGA_REQUEST_PATH:
		return request->path < geo->paths ? 0 : -ERANGE;
	case OMEGA_REQUEST_XOR:
		return resolve_xor_tag(geo, request);
	default:
		return request->flags == OMEGA_REQUEST_BRANCH ? 0 : -EINVAL;
	}
}

/**
 * omega_geometry_fault_links() - check a fault, and find the links it breaks
 * @geo: the network
 * @fault: from a user
 * @first: set to the first link broken
 * @count: set to how many are, in a row
 *
 * Every path through a switch leaves by one of its outputs, so to break those
 * is to break the switch.
 *
 * Return: 0, -EINVAL or -ERANGE.
 */
int omega_geometry_fault_links(const struct omega_geometry *geo, const struct omega_fault *fault,
			       u32 *first, u32 *count)
{
	u32 stage = fault->index >> geo->port_bits, row, bits;

	switch (fault->kind) {
	case OMEGA_FAULT_LINK:
		if (fault->index >= geo->links)
			return -ERANGE;
		*first = array_index_nospec(fault->index, geo->links);
		*count = 1;
		return 0;
	case OMEGA_FAULT_SWITCH:
		if (stage >= geo->stages)
			return -ERANGE;
		stage = array_index_nospec(stage, geo->stages);
		bits = geo->digit_bits[stage];
		row = omega_low_bits(fault->index, geo->port_bits);
		if (row >= geo->network.ports >> bits)
			return -ERANGE;
		*first = (stage + 1) << geo->port_bits |
			 omega_low_bits(row << bits, geo->port_bits);
		*count = 1U << bits;
		return 0;
	default:
		return -EINVAL;
	}
}

/* The routes that take @link, from any one source that can reach it. */
struct omega_fan omega_geometry_fan(const struct omega_geometry *geo, u32 link)
{
	const u32 bits = geo->port_bits, shift = geo->shift[omega_link_level(geo, link)];
	const u64 route = (u64)omega_low_bits(link, bits) << shift;
	const u32 path = omega_low_bits(route >> bits, geo->path_bits), free = 1U << shift;

	/* The window ends before the destination: the path's last bits are free too. */
	if (shift >= bits)
		return (struct omega_fan) { path, path + (free >> bits), 1, 0, geo->network.ports };

	/* If the window starts inside the path number, its first bits are free. */
	return (struct omega_fan) { path, geo->paths, free, omega_low_bits(route, bits), free };
}

/* How many switches of @stage can be reached from ports 0 to @sources - 1. */
u32 omega_geometry_switches(const struct omega_geometry *geo, u32 stage, u32 sources)
{
	const u32 bits = omega_source_bits(geo, stage + 1);

	/* A row is what is left of the source, and then outputs, which can be any. */
	return min(sources, 1U << bits) << (geo->port_bits - geo->digit_bits[stage] - bits);
}

void omega_geometry_mirror(struct omega_geometry *mirror, const struct omega_geometry *geo)
{
	*mirror = *geo;
	for (u32 stage = 0; stage < geo->stages; stage++) {
		mirror->digit_bits[stage] = geo->digit_bits[geo->stages - 1 - stage];
		mirror->shift[stage + 1] = mirror->shift[stage] - mirror->digit_bits[stage];
	}
}

/* Fills in each port's number in the mirror. */
void omega_geometry_mirror_ports(const struct omega_geometry *geo, u16 *mirrored)
{
	mirrored[0] = 0;
	for (u32 port = 1; port < geo->network.ports; port++)
		mirrored[port] = mirrored[port / 2] / 2 + port % 2 * geo->network.ports / 2;
}
