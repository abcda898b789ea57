// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "core/snapshot.h"
#include "core/stages.h"

static void view_counters(const struct omega_fabric *fabric, struct omega_counters *counters)
{
	counters->granted = fabric->answers[OMEGA_GRANTED];
	counters->blocked = fabric->answers[OMEGA_BLOCKED];
	counters->unreachable = fabric->answers[OMEGA_UNREACHABLE];
	counters->withdrawn = fabric->answers[OMEGA_WITHDRAWN];
	counters->released = fabric->released;
	counters->active = counters->granted - counters->released;
	counters->requests = counters->granted + counters->blocked + counters->unreachable +
			     counters->withdrawn;
}

static struct omega_circuit_state view_circuit(const struct omega_circuit *circuit,
					       const struct omega_owner *owner)
{
	if (!circuit->owner)
		return (struct omega_circuit_state) {};
	return (struct omega_circuit_state) {
		.fanout = circuit->fanout,
		.dst = circuit->dst,
		.path = circuit->path,
		.flags = (circuit->owner == owner ? OMEGA_CIRCUIT_MINE : 0) |
			 (circuit->flags & OMEGA_CUT ? OMEGA_CIRCUIT_CUT : 0),
	};
}

static void view_level(const struct omega_fabric *fabric, u32 level, struct omega_link_state *links)
{
	const struct omega_geometry *geo = &fabric->geo;

	for (u32 link = level << geo->port_bits; omega_link_level(geo, link) == level; link++) {
		const struct omega_link low = fabric->links[link];
		const struct omega_carry high = fabric->carries[link];
		const u64 inputs = (u64)low.holder << geo->port_bits;
		const bool busy = omega_link_busy(fabric, link);

		omega_pause(link);
		links[link] = (struct omega_link_state) {
			.granted = (u64)high.granted << 16 | low.granted,
			.blocked = (u64)high.blocked << 16 | low.blocked,
			.holder = busy ? omega_holder_src(fabric, link) : OMEGA_NONE,
			.input = busy && level ? omega_route_input(geo, inputs, level - 1) : 0,
			.faults = fabric->faults[link],
		};
	}
}

void omega_fabric_snapshot(struct omega_fabric *fabric, const struct omega_owner *owner,
			   struct omega_view *view)
{
	omega_close_gate(fabric);
	view_counters(fabric, &view->counters);
	view->waited = 0;
	view->wait_ns = fabric->wait_ns;
	for (u32 src = 0; view->circuits && src < fabric->geo.network.ports; src++)
		view->circuits[src] = view_circuit(&fabric->circuits[src], owner);
	if (view->links)
		view_level(fabric, 0, view->links);

	for (u32 stage = 0; stage < fabric->geo.stages; stage++) {
		view->waited += fabric->stage[stage].waited;
		if (view->stage_waited)
			view->stage_waited[stage] = fabric->stage[stage].waited;
		if (view->stages)
			view->stages[stage] = (struct omega_stage_state) {
				.blocked = fabric->stage[stage].blocked,
				.busy_links = view->counters.active +
					      fabric->stage[stage].branch_links,
			};
		if (view->links)
			view_level(fabric, stage + 1, view->links);
	}
	omega_open_gate(fabric);
}
