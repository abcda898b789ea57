// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The wormhole flow control, but for its cycle: where the lanes are, and what is in them. */
#include "sim/flow/wormhole.h"

/* A lane of one slot that comes back a cycle late takes a flit only every other cycle. */
static u32 idle_latency(const struct sim *sim)
{
	const bool stutters = sim->options.buffer == 1 && !sim_has(sim, OMEGA_SIM_INSTANT_CREDIT);

	return sim_geo(sim)->stages + ((sim->options.length - 1) << stutters);
}

/* A packet has at least one lane. */
static u64 capacity(const struct sim *sim)
{
	return (u64)sim->lines * sim_geo(sim)->stages * sim->options.lanes;
}

static u32 link_shift(const struct sim_wormhole *wormhole)
{
	return SIM_LINK_SHIFT + wormhole->word_bits;
}

static void layout(struct sim *sim, struct sim_net *net, struct sim_arena *arena)
{
	const u64 links = (u64)sim->lines * (net->geo.stages + 1), lanes = sim->options.lanes;
	struct sim_wormhole *wormhole = net->state;

	wormhole->word_bits = fls((net->geo.network.radix * lanes - 1) / 64);
	sim_arena_array(arena, wormhole->links, links << link_shift(wormhole));
	sim_arena_array(arena, wormhole->lanes, links * lanes);
	sim_arena_array(arena, wormhole->packets, links * lanes);
	sim_arena_array(arena, wormhole->winners, sim->lines);
	sim_arena_array(arena, wormhole->ends, sim->lines);
	sim_arena_array(arena, wormhole->arrivals, sim_ports(sim));
	for (u32 index = 0; index <= net->geo.stages; index++)
		sim_agenda_layout(&wormhole->tiers[index].agenda, arena, sim->lines);
}

static u32 offset_of(const struct sim *sim, const struct sim_net *net, u32 level, u32 line)
{
	return (level * sim->lines + line) << link_shift(net->state);
}

static struct sim_link *link_on(const struct sim *sim, const struct sim_net *net, u32 level,
				u32 line)
{
	const struct sim_wormhole *wormhole = net->state;

	return sim_link_at(wormhole->links, offset_of(sim, net, level, line));
}

static struct sim_lane *lanes_of(const struct sim_net *net, const struct sim_link *link)
{
	const struct sim_wormhole *wormhole = net->state;

	return sim_lane_at(wormhole->lanes, link->lanes);
}

static void wire(struct sim *sim, struct sim_net *net, u32 level, u32 line)
{
	const u32 lanes = sim->options.lanes, offset = offset_of(sim, net, level, line);
	const struct omega_exchange stage = omega_exchange(&net->geo, level, 0);
	const u32 input = omega_exchange_input(&stage, line);
	const u32 row = (level + 1) * sim->lines + omega_exchange_plane(&stage, line) +
			omega_exchange_first_output(&stage, line);
	struct sim_link *link = link_on(sim, net, level, line);
	const struct sim_wormhole *wormhole = net->state;

	*link = (struct sim_link) {
		.lanes = (row + input) * lanes * sizeof(struct sim_lane),
		.free = BIT(lanes) - 1,
		.winner = (64 << wormhole->word_bits) - 1,
		.asleep = true,
	};
	for (u32 lane = 0; lane < lanes && level < net->geo.stages; lane++)
		lanes_of(net, link)[lane] =
			(struct sim_lane) { .link = offset, .place = input * lanes + lane };
	for (u32 lane = 0; lane < lanes && !level; lane++)
		wormhole->lanes[line * lanes + lane] =
			(struct sim_lane) { .wants = offset, .place = lane };
}

static void init(struct sim *sim, struct sim_net *net)
{
	struct sim_wormhole *wormhole = net->state;

	wormhole->last = &wormhole->tiers[net->geo.stages];
	wormhole->extras = wormhole->word_bits || sim->options.links.count;
	for (u32 index = 0; index <= net->geo.stages; index++) {
		struct sim_tier *tier = &wormhole->tiers[index];

		tier->index = index;
		tier->bytes = sim->lines << link_shift(wormhole);
		tier->row = index ? ~tier[-1].stage.outputs : U32_MAX;
		tier->stage = omega_exchange(&net->geo, index, link_shift(wormhole));
		tier->level = &net->levels[index];
		for (u32 line = 0; line < sim->lines && !sim_spend(sim, sim->options.lanes); line++)
			wire(sim, net, index, line);
	}
}

static u32 slots_used(const struct sim *sim, const struct sim_net *net, u32 level, u32 line)
{
	const struct sim_lane *lanes = lanes_of(net, link_on(sim, net, level, line));
	u32 flits = 0;

	for (u32 lane = 0; lane < sim->options.lanes; lane++)
		flits += lanes[lane].flits & ~SIM_FED;
	return flits;
}

/* A packet counts in the first lane that it still has. */
static u64 count(const struct sim *sim, const struct sim_net *net, u32 level)
{
	u64 packets = 0;

	for (u32 line = 0; level < net->geo.stages && line < sim->lines; line++) {
		const struct sim_link *link = link_on(sim, net, level, line);

		for (u32 held = link->free ^ (BIT(sim->options.lanes) - 1); held; held &= held - 1)
			packets += !level || !(lanes_of(net, link)[__ffs(held)].flits & SIM_FED);
	}
	return packets;
}

const struct sim_flow omega_sim_wormhole = {
	.state_size = sizeof(struct sim_wormhole),
	.flits = true,
	.idle_latency = idle_latency,
	.capacity = capacity,
	.layout = layout,
	.init = init,
	.cycle = omega_sim_wormhole_cycle,
	.slots_used = slots_used,
	.count = count,
};
