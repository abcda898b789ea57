// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Which path a packet takes, given the faults and what the network's owner says. */
#include <linux/string.h>

#include "sim/arrays.h"
#include "sim/flow/planes.h"
#include "sim/traffic/source.h"

/* Paths drawn blindly before the open ones are listed. */
#define PATH_GUESSES	4

int omega_sim_read_faults(struct sim *sim)
{
	for (u32 i = 0; i < sim->options.faults.count; i++) {
		struct omega_fault fault;
		u32 first, count;
		int err;

		err = omega_sim_read(sim, &fault, sizeof(fault), &sim->options.faults, i, 1) ?:
		      omega_geometry_fault_links(sim_geo(sim), &fault, &first, &count);
		if (err)
			return err;
		memset(&sim->traffic.broken[first], true, count);
	}
	return 0;
}

static __always_inline enum omega_path_state state_of(const struct sim *sim, u32 src, u32 path,
						      u32 dst)
{
	const struct omega_geometry *geo = sim_geo(sim);
	const u64 route = omega_route(geo, src, path, dst);

	for (u32 level = 0; sim->traffic.broken && level <= geo->stages; level++)
		if (sim->traffic.broken[omega_route_link(geo, route, level)])
			return OMEGA_PATH_BROKEN;
	return sim->owner.path_state ? sim->owner.path_state(sim->owner.context, route) :
				       OMEGA_PATH_OPEN;
}

/* Picks an open path, each with the same chance. Returns the best state that any has. */
static noinline enum omega_path_state pick_open_path(struct sim *sim, u32 src, u32 dst, u32 *picked)
{
	enum omega_path_state best = OMEGA_PATH_BROKEN;
	const u32 paths = sim_geo(sim)->paths;
	u32 open = 0;

	for (u32 guess = 0; guess < PATH_GUESSES; guess++) {
		*picked = sim_random_below(&sim->random, paths);
		if (state_of(sim, src, *picked, dst) == OMEGA_PATH_OPEN)
			return OMEGA_PATH_OPEN;
	}

	sim_spend(sim, paths);
	for (u32 path = 0; path < paths; path++) {
		const enum omega_path_state state = state_of(sim, src, path, dst);

		best = min(best, state);
		if (state == OMEGA_PATH_OPEN && (!open++ || !sim_random_below(&sim->random, open)))
			*picked = path;
	}
	return best;
}

/* Puts a new random path in the @tag of a packet of @port, if any is open. */
enum omega_path_state omega_sim_pick_path(struct sim *sim, u32 port, u32 *tag)
{
	const u32 last_port = sim_ports(sim) - 1, dst = *tag & last_port;
	const u32 src = sim_entry_line(sim, port) & last_port;
	enum omega_path_state state = OMEGA_PATH_OPEN;
	u32 path = 0;

	if (sim_geo(sim)->paths == 1)
		return state_of(sim, src, 0, dst);
	if (sim->traffic.broken || sim->owner.path_state)
		state = pick_open_path(sim, src, dst, &path);
	else
		path = sim_random_below(&sim->random, sim_geo(sim)->paths);

	if (state == OMEGA_PATH_OPEN)
		*tag = (*tag & ~SIM_TAG_OUTPUTS) | omega_route(sim_geo(sim), 0, path, dst);
	return state;
}

/* Gives back a source whose paths are held. It is not looked at until they change. */
void omega_sim_park(struct sim *sim, u32 port)
{
	sim->forward.sources[port].next = sim->traffic.parked;
	sim->traffic.parked = port + 1;
}

void omega_sim_paths_changed(struct sim *sim)
{
	while (sim->traffic.parked) {
		const u32 port = sim->traffic.parked - 1;

		sim->traffic.parked = sim->forward.sources[port].next;
		sim_calendar_add(&sim->forward, port, sim->now);
		sim->wake = sim->now;
	}
}
