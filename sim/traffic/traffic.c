// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Random traffic: who sends what, and when. */
#include <linux/errno.h>

#include "sim/arrays.h"
#include "sim/memory/memory.h"
#include "sim/traffic/messages.h"
#include "sim/traffic/rates.h"

/* A source's stream has its port's number. */
#define STREAM_BYSTANDERS	OMEGA_MAX_PORTS
#define STREAM_NETWORK		(OMEGA_MAX_PORTS + 1)

/* Cycles whose packets are counted in one go. */
#define SKIP_CYCLES		65536
/* Packets that are counted in the time of one step of work. */
#define DRAWS_PER_STEP		4

void omega_sim_traffic_layout(struct sim *sim, struct sim_arena *arena)
{
	const struct omega_sim *options = &sim->options;
	struct sim_traffic *traffic = &sim->traffic;
	const u32 ports = sim_ports(sim);

	sim_arena_array(arena, traffic->roles, ports);
	sim_arena_array(arena, traffic->dests, options->dests.count);
	sim_arena_array(arena, traffic->senders, options->flows.count ? ports : 0);
	sim_arena_array(arena, traffic->rates, options->flows.count);
	sim_arena_array(arena, traffic->demand, sim_has_messages(sim) ? 0 : ports);
	sim_arena_array(arena, traffic->broken, options->faults.count ? sim_geo(sim)->links : 0);
	sim_arena_array(arena, sim->messages.accounts, sim_has_messages(sim) ? ports : 0);
}

static int read_dests(struct sim *sim)
{
	const u32 count = sim->options.dests.count;
	u32 *dests = sim->traffic.dests;
	int err;

	err = omega_sim_read(sim, dests, sizeof(*dests), &sim->options.dests, 0, count);
	for (u32 port = 0; !err && port < count; port++)
		if (dests[port] >= count && dests[port] != OMEGA_SIM_SILENT)
			err = -ERANGE;
	return err;
}

/* What source @port offers, in billionths. */
u32 omega_sim_traffic_load(const struct sim *sim, u32 port)
{
	return sim->traffic.senders ? sim->traffic.senders[port].load : sim->options.load;
}

/*
 * The scale of the gaps after bursts that leave @load on average. Of a burst of B
 * packets, B - 1 follow back to back, and what is left of its B / @load packet times
 * is the way from its last packet to the next burst.
 */
static u64 gap_scale(const struct sim *sim, u32 load)
{
	const u32 idle = OMEGA_SIM_ONE - load;
	u64 fraction, whole;

	whole = div64_u64_rem(sim->options.burst ?: OMEGA_SIM_ONE, OMEGA_SIM_ONE, &fraction);
	return omega_sim_gaps_scale(load, (whole * idle + div_u64(fraction * idle, OMEGA_SIM_ONE) +
					   load) * sim->options.length);
}

/* sim_source_draw() with bursts or flows. */
void omega_sim_traffic_draw(const struct sim *sim, u32 port, struct sim_source *source, u32 from)
{
	const struct sim_traffic *traffic = &sim->traffic;
	u64 random, birth = from;

	if (traffic->burst_below && source->made &&
	    (u32)sim_random(&source->random) < traffic->burst_below) {
		birth += sim->options.length - 1;
	} else {
		random = sim_random(&source->random);
		birth += omega_sim_gaps_compute(&traffic->gaps, traffic->senders ?
						traffic->senders[port].scale : traffic->gaps.scale,
						random >> 32);
		source->bits = random;
	}
	source->birth = min_t(u64, birth, SIM_NEVER);
}

static void pick_sources(struct sim *sim)
{
	const u32 count = sim->options.sources ?: sim_ports(sim);
	u64 random = sim_random_stream(sim->options.seed, STREAM_BYSTANDERS);
	struct sim_traffic *traffic = &sim->traffic;
	u32 bystanders = sim->options.bystanders;

	for (u32 port = 0; port < count && !sim_spend(sim, 1); port++) {
		const u32 load = omega_sim_traffic_load(sim, port);
		struct sim_source *source = &sim->forward.sources[port];

		if (!load || (traffic->dests && traffic->dests[port] == OMEGA_SIM_SILENT))
			continue;
		traffic->sources++;
		traffic->roles[port] = OMEGA_SIM_PORT_SOURCE;
		if (sim_random_below(&random, count - port) < bystanders) {
			traffic->roles[port] |= OMEGA_SIM_PORT_BYSTANDER;
			bystanders--;
		}
		if (traffic->senders)
			traffic->senders[port].scale = gap_scale(sim, load);
		if (traffic->dests)
			traffic->demand[traffic->dests[port] & (sim_ports(sim) - 1)] += load;
		source->random = sim_random_stream(sim->options.seed, port);
		sim_source_draw(sim, port, source, 0);
		sim_source_wake(&sim->forward, port);
	}
}

/* @load times @share, both in billionths. */
static u64 part_of(u64 load, u32 share)
{
	return mul_u64_u32_shr(load, div_u64((u64)share << 31, OMEGA_SIM_ONE), 31);
}

/* The most load that is addressed to one destination while the hot spot is on or off. */
static u64 most_demand(const struct sim *sim, u32 hot_fraction)
{
	const struct sim_traffic *traffic = &sim->traffic;
	const u64 bystanders = (u64)sim->options.bystanders * sim->options.load;
	const u32 ports = sim_ports(sim);
	u64 others = 0, most = 0, spread;

	for (u32 port = 0; port < ports; port++)
		if (traffic->roles[port] == OMEGA_SIM_PORT_SOURCE)
			others += omega_sim_traffic_load(sim, port);
	spread = traffic->dests || traffic->senders ? 0 : others >> sim_geo(sim)->port_bits;

	for (u32 port = 0; port < ports; port++) {
		u64 demand = part_of(traffic->demand[port] + spread, OMEGA_SIM_ONE - hot_fraction);

		if (port != sim->options.hot_port)
			demand += div_u64(bystanders, ports - 1);
		else if (!sim_has(sim, OMEGA_SIM_COMBINING))
			demand += part_of(others, hot_fraction);
		most = max(most, demand);
	}
	return most;
}

/*
 * Whether the backlog must grow without end, however short the run that would have to
 * show it. A source that makes long packets at random times cannot fill its link, and
 * a destination or a memory module cannot take more than one packet at a time.
 */
static bool is_overloaded(const struct sim *sim)
{
	const struct omega_sim *options = &sim->options;
	const u32 service = max(options->length, options->memory_cycles);

	/* A packet that has no path asks for nothing. */
	if (options->faults.count)
		return false;

	for (u32 port = 0; options->length > 1 && port < sim_ports(sim); port++)
		if (sim->traffic.roles[port] && omega_sim_traffic_load(sim, port) == OMEGA_SIM_ONE)
			return true;
	if (options->flow == OMEGA_SIM_DROP)
		return false;
	return most_demand(sim, options->hot_until || options->hot_from >= sim->end ?
				0 : options->hot_fraction) * service >
	       (u64)OMEGA_SIM_ONE * options->length;
}

int omega_sim_traffic_init(struct sim *sim)
{
	const struct omega_sim *options = &sim->options;
	struct sim_traffic *traffic = &sim->traffic;
	int err;

	sim->random = sim_random_stream(options->seed, STREAM_NETWORK);
	traffic->choice_of_path = traffic->broken || sim->owner.path_state ||
				  sim_geo(sim)->paths > 1;
	err = omega_sim_read_faults(sim) ?: read_dests(sim) ?: omega_sim_read_rates(sim);
	if (err || sim_has_messages(sim))
		return err;

	traffic->hot_below = div_u64((u64)options->hot_fraction << 32, OMEGA_SIM_ONE);
	traffic->hot_from = options->hot_from;
	traffic->hot_cycles = (options->hot_until ?: SIM_NEVER) - options->hot_from;
	if (options->burst > OMEGA_SIM_ONE)
		traffic->burst_below = -div64_u64((u64)OMEGA_SIM_ONE << 32, options->burst);
	traffic->shaped = traffic->burst_below || traffic->senders;
	traffic->uniform = !options->hot_fraction && !options->bystanders && !options->quota &&
			   !traffic->dests && !traffic->shaped && !traffic->choice_of_path &&
			   !sim_has(sim, OMEGA_SIM_MEMORY);
	omega_sim_gaps_init(&traffic->gaps, options->load ? gap_scale(sim, options->load) : 0);
	pick_sources(sim);
	traffic->overloaded = is_overloaded(sim);
	return sim->err ?: traffic->sources ? 0 : -EINVAL;
}

/* The class and destination of the packet that @source, at @port, has drawn. */
static u32 tag_of(const struct sim *sim, u32 port, const struct sim_source *source)
{
	const struct sim_traffic *traffic = &sim->traffic;
	const u32 hot_port = sim->options.hot_port, bits = source->bits;
	const u32 hot_tag = SIM_HOT << SIM_TAG_CLASS_SHIFT | hot_port;
	u32 dst;

	if (traffic->roles[port] & OMEGA_SIM_PORT_BYSTANDER) {
		dst = sim_below(bits, sim_ports(sim) - 1);
		return (u32)SIM_BYSTANDER << SIM_TAG_CLASS_SHIFT | (dst + (dst >= hot_port));
	}
	if (traffic->senders)
		dst = omega_sim_rates_pick(sim, port, bits);
	else
		dst = (traffic->dests ? traffic->dests[port] : bits) & (sim_ports(sim) - 1);
	if (source->birth - traffic->hot_from >= traffic->hot_cycles)
		return dst;
	return sim_select(bits < traffic->hot_below, hot_tag, dst);
}

/* Counts the packet that a random source has drawn, and draws the next if there is one. */
static __always_inline void draw_next(struct sim *sim, u32 port)
{
	struct sim_source *source = &sim->forward.sources[port];

	sim_source_count(sim, source);
	if (source->made == sim->options.quota)
		source->birth = SIM_NEVER;
	else if (sim->options.outstanding)
		omega_sim_memory_draw(sim, port, source->birth + 1);
	else
		sim_source_draw(sim, port, source, source->birth + 1);
}

/* sim_source_take() for any random traffic. */
u32 omega_sim_traffic_take(struct sim *sim, u32 port)
{
	struct sim_source *source = &sim->forward.sources[port];
	const u32 id = sim_source_make(sim, source, tag_of(sim, port, source));

	if (sim_has(sim, OMEGA_SIM_MEMORY))
		sim_memory_request(sim, id, port, source->made);
	draw_next(sim, port);

	if (likely(sim_pick_path(sim, port, &sim->pool[id].tag) == OMEGA_PATH_OPEN))
		return id;
	return omega_sim_give_up(sim, port, id);
}

/* Counts as made, without making them, the packets of @source from before cycle @limit. */
static void skip_packets(struct sim *sim, struct sim_source *source, u32 limit)
{
	while (source->birth < limit && !sim->err) {
		const u32 stop = source->birth + min_t(u32, limit - source->birth, SKIP_CYCLES);
		u64 birth = source->birth;
		const u32 count = omega_sim_gaps_skip(&sim->traffic.gaps, &source->random, &birth,
						      stop);

		source->birth = min_t(u64, birth, SIM_NEVER);
		source->made += count;
		/* At full load nothing is drawn. */
		sim_spend(sim, 1 + (sim->traffic.gaps.scale ? count / DRAWS_PER_STEP : 0));
	}
}

/* How many packets source @port makes in @cycles, by one draw for them all. */
static u32 packets_in(struct sim *sim, u32 port, u32 cycles)
{
	const u64 chance = div64_u64((u64)omega_sim_traffic_load(sim, port) << 32,
				     (u64)OMEGA_SIM_ONE * sim->options.length);

	return chance > U32_MAX ? cycles :
	       omega_sim_binomial(&sim->forward.sources[port].random, cycles, chance);
}

/* Whether to draw each packet that is left at the sources would take longer than the run did. */
bool omega_sim_traffic_far_behind(const struct sim *sim)
{
	return !sim->options.outstanding && !sim->traffic.burst_below &&
	       sim->stats.marks[SIM_PERIODS].queued > DRAWS_PER_STEP * sim->work;
}

/* After a timed run, counts as made the packets that are still queued at @port. */
void omega_sim_traffic_catch_up(struct sim *sim, u32 port, bool in_bulk)
{
	struct sim_source *source = &sim->forward.sources[port];

	if (in_bulk && source->birth < sim->end) {
		const u32 measured_from = max(source->birth + 1, sim->warmup);
		const u32 early = packets_in(sim, port, measured_from - source->birth - 1);

		sim_source_count(sim, source);
		source->early += early;
		source->made += early + packets_in(sim, port, sim->end - measured_from);
		sim_spend(sim, 16);
	} else if (sim->options.outstanding || sim->traffic.shaped) {
		while (source->birth < sim->end && !sim_spend(sim, 1))
			draw_next(sim, port);
	} else {
		if (source->birth < sim->warmup) {
			skip_packets(sim, source, sim->warmup);
			source->early = source->made;
		}
		skip_packets(sim, source, sim->end);
	}
}
