// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A simulated network, shaded by how full its queues were or how busy its links. */
#include "cli.h"
#include "picture/picture.h"

struct picture_shades picture_shade_load(const struct omega_wiring *wiring,
					 const struct omega_sim *sim,
					 const struct omega_sim_link *links)
{
	const uint32_t last = wiring->links - wiring->network.ports;
	struct picture_shades shades = {
		.amounts = xcalloc(wiring->links, sizeof(*shades.amounts)),
		.meaning = !sim->buffer ? "Share of its cycles in which a link delivered" :
			   sim->lanes ? "Mean flits in a link's lanes" :
					"Mean packets in a link's queue",
		.capacity = sim->buffer * (sim->lanes ?: 1),
		.at_inputs = sim->buffer && !(sim->flags & OMEGA_SIM_OUTPUT_QUEUES),
		.hot_port = sim->hot_fraction ? sim->hot_port : OMEGA_NONE,
	};

	for (uint32_t i = 0; i < wiring->links; i++) {
		const struct omega_sim_link *link = &links[i];

		/* A port's links, one from each plane, share its cycles. */
		if (i >= last && (shades.at_inputs || !shades.capacity))
			shades.amounts[i] = link->load * (sim->planes ?: 1);
		else if (shades.capacity)
			shades.amounts[i] = (double)link->occupancy / shades.capacity;
		else
			shades.amounts[i] = link->load;
		shades.amounts[i] /= OMEGA_SIM_ONE;
	}
	return shades;
}
