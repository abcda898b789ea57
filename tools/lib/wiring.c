// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The engine's geometry, offered to programs. */
#include <stdlib.h>

#include "wiring.h"

const struct omega_wiring *omega_wiring_new(const struct omega_network *network)
{
	struct omega_geometry geo;
	struct wiring *wiring;

	if (omega_result(omega_geometry_init(&geo, network)))
		return NULL;
	wiring = malloc(sizeof(*wiring));
	if (!wiring)
		return NULL;

	wiring->geo = geo;
	wiring->topology = OMEGA_TOPOLOGY_OMEGA;
	wiring->public = (struct omega_wiring) {
		.network = geo.network,
		.stages = geo.stages,
		.paths = geo.paths,
		.links = geo.links,
		.port_bits = geo.port_bits,
		.tag_bits = geo.path_bits + geo.port_bits,
	};
	for (uint32_t stage = 0; stage < geo.stages; stage++)
		wiring->public.switch_size[stage] = 1U << geo.digit_bits[stage];
	return &wiring->public;
}

void omega_wiring_free(const struct omega_wiring *wiring)
{
	free((void *)wiring);
}

int omega_wiring_resolve(const struct omega_wiring *wiring, struct omega_request *request)
{
	struct omega_request image = omega_relabel_request(wiring, OMEGA_TO_FABRIC, *request);

	if (omega_result(omega_geometry_resolve(omega_wiring_geometry(wiring), &image)))
		return -1;
	*request = omega_relabel_request(wiring, OMEGA_FROM_FABRIC, image);
	return 0;
}

void omega_wiring_follow(const struct omega_wiring *wiring, uint32_t src, uint32_t path,
			 uint32_t dst, struct omega_path *way)
{
	const struct omega_geometry *geo = omega_wiring_geometry(wiring);
	const uint64_t route = omega_route(geo, omega_relabel_link(wiring, OMEGA_TO_FABRIC, src),
					   path, omega_relabel_dst(wiring, OMEGA_TO_FABRIC, dst));

	way->dest_tag = omega_route_dest_tag(geo, route);
	way->xor_tag = omega_route_xor_tag(geo, route);
	for (uint32_t stage = 0; stage < geo->stages; stage++) {
		uint32_t link = omega_route_link(geo, route, stage + 1);

		if (wiring_of(wiring)->topology != OMEGA_TOPOLOGY_OMEGA)
			link = omega_relabel_link(wiring, OMEGA_FROM_FABRIC, link);
		way->hops[stage] = (struct omega_hop) {
			.row = omega_low_bits(link, geo->port_bits) >> geo->digit_bits[stage],
			.in = omega_route_input(geo, route, stage),
			.out = omega_route_output(geo, route, stage),
			.link = link,
		};
	}
}

int omega_wiring_fault_links(const struct omega_wiring *wiring, const struct omega_fault *fault,
			     uint32_t *first, uint32_t *count)
{
	return omega_result(omega_geometry_fault_links(omega_wiring_geometry(wiring), fault,
						       first, count));
}
