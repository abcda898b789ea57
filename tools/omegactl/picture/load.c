// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A simulated network, shaded by how full its queues were or how busy its links. */
#include <stdlib.h>

#include "cli.h"
#include "output/names.h"
#include "picture/picture.h"

static struct picture_shades shades_of(const struct picture_load *load)
{
	const struct omega_wiring *wiring = load->wiring;
	const struct omega_sim *sim = load->sim;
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
		const struct omega_sim_link *link = &load->links[i];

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

void picture_draw_load(const char *file, const struct picture_load *load)
{
	char *title = xasprintf("%s%s%s", name_network(load->wiring).text, load->state ? ": " : "",
				load->state ?: "");
	const struct picture_shades shades = shades_of(load);

	picture_write(file, &(const struct picture) {
		.wiring = load->wiring,
		.faults = (const struct omega_fault *)(uintptr_t)load->sim->faults.addr,
		.fault_count = load->sim->faults.count,
		.title = load->title ?: title,
		.subtitle = load->caption,
		.panels = &(const struct picture_panel) {},
		.panel_count = 1,
		.shades = &shades,
	});
	free(shades.amounts);
	free(title);
}
