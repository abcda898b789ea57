// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A network without queues. The packets that are due contest the links stage by
 * stage, and one that wins them all holds its path for its length. Drop and retry
 * differ only in what becomes of a loser.
 */
#include "sim/flow/flow.h"

/**
 * struct contest - the state of such a network
 * @trying: for each source, the packet that it has not yet got through, or 0
 * @routes: those still in this cycle's contest, then those that lost. Above a
 *	route's source is its plane.
 * @lots: for each route that is still in
 * @claims: for each line, the best lot; all 0 between stages
 * @arrivals: the packets that won
 * @held_until: with long packets, for each level, when each line is free
 */
struct contest {
	u32 *trying;
	u64 *routes;
	u32 *lots;
	u32 *claims;
	u32 *arrivals;
	u32 *held_until[SIM_MAX_LEVELS];
};

static u32 idle_latency(const struct sim *sim)
{
	return sim->options.length;
}

static u64 capacity(const struct sim *sim)
{
	return sim_ports(sim);
}

/* With planes, there is one more contest after the last stage, for the destinations. */
static u32 last_contest(const struct sim *sim, const struct sim_net *net)
{
	return net->geo.stages + (sim->planes > 1 && net == &sim->forward);
}

static void layout(struct sim *sim, struct sim_net *net, struct sim_arena *arena)
{
	struct contest *contest = net->state;
	const u32 ports = sim_ports(sim);

	sim_arena_array(arena, contest->trying, ports);
	/* Each of the two lists is written one past its end. */
	sim_arena_array(arena, contest->routes, 2 * (ports + 1));
	sim_arena_array(arena, contest->lots, ports);
	sim_arena_array(arena, contest->claims, sim->lines);
	sim_arena_array(arena, contest->arrivals, ports);
	for (u32 level = 1; sim->options.length > 1 && level <= last_contest(sim, net); level++)
		sim_arena_array(arena, contest->held_until[level], sim->lines);
}

/* The line at level 0 for packet @id of source @port. */
static __always_inline u32 first_line(const struct sim *sim, const struct sim_net *net, u32 port,
				      u32 id, const bool planes)
{
	if (!planes)
		return port;
	return net == &sim->forward ? sim_entry_line(sim, port) : sim_reply_line(sim, port, id);
}

static __always_inline u32 port_of(const struct sim *sim, const struct sim_net *net, u64 route,
				   const bool planes)
{
	const u32 line = omega_route_source(&net->geo, route);

	if (!planes)
		return line;
	return net == &sim->forward ? sim_entry_port(sim, line) : line & (sim_ports(sim) - 1);
}

/* Gives a packet that has lost a new path. Returns false if it cannot try now. */
static noinline bool reroute(struct sim *sim, struct contest *contest, u32 port)
{
	const u32 id = contest->trying[port];

	switch (omega_sim_pick_path(sim, port, &sim->pool[id].tag)) {
	case OMEGA_PATH_OPEN:
		return true;
	case OMEGA_PATH_HELD:
		omega_sim_park(sim, port);
		return false;
	default:
		contest->trying[port] = 0;
		omega_sim_give_up(sim, port, id);
		return false;
	}
}

/* Lists the routes of the sources that are due, from @cursor on. Returns how many. */
static __always_inline u32 gather(struct sim *sim, struct sim_net *net, u32 cursor,
				  const bool planes)
{
	const bool new_paths = net == &sim->forward && (net->geo.paths > 1 ||
							sim->owner.path_state);
	struct contest *contest = net->state;
	const u32 now = sim->now;
	u32 port, count = 0;

	while (sim_calendar_next(sim, net, now, &cursor, &port)) {
		u32 id = contest->trying[port];

		if (!id) {
			id = sim_take(sim, net, port);
			contest->trying[port] = id;
		} else if (new_paths && !reroute(sim, contest, port)) {
			continue;
		}
		if (likely(id))
			contest->routes[count++] =
				omega_tag_route(&net->geo, first_line(sim, net, port, id, planes),
						sim->pool[id].tag & SIM_TAG_OUTPUTS);
	}
	return count;
}

/*
 * Each route draws a lot, and the best lot for a line of @level wins it, unless the
 * line is held. A lot ends in its place in the list, which makes it unique; 0 is no
 * lot. Returns how many won.
 */
static __always_inline u32 draw_lots(struct sim *sim, const struct sim_net *net, u32 level,
				     u32 count, u64 *losers, const bool held, const bool planes)
{
	const struct contest *contest = net->state;
	const u32 *const held_until = contest->held_until[level];
	const struct omega_window window = omega_window(&net->geo, level);
	const u32 places = sim_ports(sim) - 1, now = sim->now;
	u32 *const lots = contest->lots, *const claims = contest->claims;
	u64 *const routes = contest->routes, random = sim_random(&sim->random);
	size_t won = 0;

	/* At a light load, most routes have no rival. */
	if (count == 1) {
		losers[0] = routes[0];
		return !held || now >= held_until[omega_window_line(&window, routes[0], planes)];
	}

	for (u32 i = 0; i < count; i++) {
		const u32 line = omega_window_line(&window, routes[i], planes);
		u32 lot;

		/* The top bits of a linear congruential generator are its good ones. */
		random = random * 6364136223846793005ULL + 1442695040888963407ULL;
		lot = ((u32)(random >> 32) & ~places) | BIT(31) | i;
		lots[i] = lot;
		if (held)
			lot = sim_select(now < held_until[line], 0, lot);
		claims[line] = max(claims[line], lot);
	}

	for (size_t i = 0; i < count; i++) {
		const u64 route = routes[i];
		u32 *claim = &claims[omega_window_line(&window, route, planes)];
		const size_t wins = *claim == lots[i];

		/* The winner clears the claim. A branch would be a coin toss. */
		*claim &= wins - 1;
		routes[won] = route;
		losers[i - won] = route;
		won += wins;
	}
	return won;
}

/* Takes @count routes through every stage, and lists the @losers. Returns how many won. */
static __always_inline u32 cross_stages(struct sim *sim, struct sim_net *net, u32 count,
					u64 *losers, const bool held, const bool planes)
{
	struct sim_level *level = net->levels;

	for (u32 index = 1; count && index <= net->geo.stages; index++) {
		const u32 won = draw_lots(sim, net, index, count, losers, held, planes);

		level++;
		level->packets += won;
		level->blocked += count - won;
		sim_spend(sim, count);
		losers += count - won;
		count = won;
	}
	return count;
}

/* A try that its destination refuses for another plane's has not crossed the last stage. */
static noinline u32 cross_planes(struct sim *sim, struct sim_net *net, u32 count, u64 *losers)
{
	struct sim_level *last = &net->levels[net->geo.stages];
	const bool held = sim->options.length > 1;
	const u32 through = cross_stages(sim, net, count, losers, held, true);
	u32 won;

	if (!through || net == &sim->mirror)
		return through;
	won = draw_lots(sim, net, last_contest(sim, net), through, losers + count - through, held,
			false);
	last->packets -= through - won;
	last->blocked += through - won;
	sim_spend(sim, through);
	return won;
}

static __always_inline void lose(struct sim *sim, struct sim_net *net, u64 route, const bool planes)
{
	const u32 port = port_of(sim, net, route, planes), backoff = sim->options.backoff;
	const u32 now = sim->now, link_free = now + sim->options.length;
	struct contest *contest = net->state;

	if (sim->options.flow == OMEGA_SIM_RETRY) {
		sim->retries++;
		sim_calendar_add(net, port, now + 1 +
				 (backoff ? sim_random_below(&sim->random, backoff + 1) : 0));
		return;
	}

	/* The source does not know, and sends the whole packet. */
	omega_sim_lose(sim, port, contest->trying[port], OMEGA_SIM_DROPPED, link_free);
	contest->trying[port] = 0;
	sim_source_schedule(net, port, link_free);
}

/* Returns the packet that has won @route. */
static __always_inline u32 win(struct sim *sim, struct sim_net *net, u64 route, const bool planes)
{
	const struct omega_geometry *geo = &net->geo;
	const u32 port = port_of(sim, net, route, planes), stages = geo->stages;
	const u32 plane = planes ? omega_route_source(geo, route) & -sim_ports(sim) : 0;
	const u32 link_free = sim->now + sim->options.length;
	struct contest *contest = net->state;
	const u32 id = contest->trying[port];

	if (sim->options.length > 1) {
		u32 *const *held_until = contest->held_until;

		for (u32 level = 1; level <= stages; level++)
			held_until[level][plane + omega_route_line(geo, route, level)] = link_free;
		if (planes && held_until[stages + 1])
			held_until[stages + 1][omega_route_line(geo, route, stages)] = link_free;
	}
	for (u32 level = 0; net->levels->links && level <= stages; level++)
		net->levels[level].links[plane + omega_route_line(geo, route, level)].packets++;

	contest->trying[port] = 0;
	sim_source_schedule(net, port, link_free);
	return id;
}

static bool module_is_full(const struct sim *sim, const struct sim_net *net, u64 route)
{
	return net == &sim->forward && sim_has(sim, OMEGA_SIM_MEMORY) &&
	       sim_module_is_full(sim, route & (sim_ports(sim) - 1));
}

static __always_inline bool cycle_with(struct sim *sim, struct sim_net *net, const bool planes)
{
	const struct contest *contest = net->state;
	const u32 cursor = sim_calendar_open(net, sim->now);
	u64 *const losers = contest->routes + sim_ports(sim) + 1;
	u32 tries, count, lost, arrived = 0;

	if (!cursor)
		return false;

	tries = gather(sim, net, cursor, planes);
	if (planes)
		count = cross_planes(sim, net, tries, losers);
	else if (sim->options.length > 1)
		count = cross_stages(sim, net, tries, losers, true, false);
	else
		count = cross_stages(sim, net, tries, losers, false, false);

	lost = tries - count;
	for (u32 i = 0; i < count; i++) {
		if (module_is_full(sim, net, contest->routes[i]))
			losers[lost++] = contest->routes[i];
		else
			contest->arrivals[arrived++] = win(sim, net, contest->routes[i], planes);
	}
	if (arrived)
		omega_sim_deliver(sim, net, contest->arrivals, arrived,
				  sim->now + sim->options.length);
	for (u32 i = 0; i < lost; i++)
		lose(sim, net, losers[i], planes);
	return true;
}

/* Compiled with and without planes, so that one network pays nothing for them. */
static bool cycle(struct sim *sim, struct sim_net *net)
{
	return sim->planes > 1 ? cycle_with(sim, net, true) : cycle_with(sim, net, false);
}

static u64 count(const struct sim *sim, const struct sim_net *net, u32 level)
{
	const struct contest *contest = net->state;
	u64 packets = 0;

	for (u32 port = 0; !level && port < sim_ports(sim); port++)
		packets += !!contest->trying[port];
	return packets;
}

static void rewind_holds(struct sim *sim, struct sim_net *net, u32 cycles)
{
	const struct contest *contest = net->state;

	for (u32 level = 1; sim->options.length > 1 && level <= last_contest(sim, net); level++) {
		for (u32 line = 0; line < sim->lines; line++)
			sim_rewind(&contest->held_until[level][line], cycles);
		sim_spend(sim, sim->lines);
	}
}

const struct sim_flow omega_sim_contest = {
	.state_size = sizeof(struct contest),
	.idle_latency = idle_latency,
	.capacity = capacity,
	.layout = layout,
	.cycle = cycle,
	.count = count,
	.rewind = rewind_holds,
};
