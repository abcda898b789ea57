// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Lays out a run's memory, and turns its clock. */
#include <linux/err.h>
#include <linux/errno.h>
#include <linux/nospec.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "core/budget.h"
#include "sim/flow.h"
#include "sim/sim.h"

/* Bytes that are cleared or copied in one go, and in the time of one step of work. */
#define CHUNK_BYTES	65536U
#define BYTES_PER_STEP	16

/* A big allocation cannot be interrupted, so a run's memory comes in parts. */
enum block { ARENA, POOL, TIMES, SPARES, REQUESTS, BLOCKS };

/* From the first error on, every sim_spend() comes here and returns it. */
int omega_sim_yield(struct sim *sim)
{
	sim->err = sim->err ?: omega_yield();
	if (!sim->err)
		sim->next_yield = sim->work + SIM_WORK_PER_YIELD;
	return sim->err;
}

/* Copies @count items from the caller's @array, from item @first on. */
int omega_sim_read(struct sim *sim, void *to, const struct omega_sim_array *array, u32 first,
		   u32 count)
{
	const u64 from = array->addr + (u64)first * array->item_size;
	const u32 total = count * array->item_size;

	for (u32 done = 0, bytes; done < total && !sim->err; done += bytes) {
		bytes = min(total - done, CHUNK_BYTES);
		if (!array->addr || copy_from_user(to + done, u64_to_user_ptr(from + done), bytes))
			return -EFAULT;
		sim_spend(sim, DIV_ROUND_UP(bytes, BYTES_PER_STEP));
	}
	return sim->err;
}

static int clear(struct sim *sim, void *memory, u32 total)
{
	for (u32 done = 0, bytes; done < total && !sim->err; done += bytes) {
		bytes = min(total - done, CHUNK_BYTES);
		memset(memory + done, 0, bytes);
		sim_spend(sim, bytes / BYTES_PER_STEP);
	}
	return sim->err;
}

/* Gives a network its stages, and puts it first in the order in which they run. */
static void shape(struct sim *sim, struct sim_net *net)
{
	const u32 stages = sim->geo.stages;

	net->last = &net->levels[stages + sim_has(sim, OMEGA_SIM_OUTPUT_QUEUES)];
	net->last->index = net->last - net->levels;
	net->levels[0].shift = sim->geo.shift[0];
	for (u32 i = 1; i <= stages; i++) {
		struct sim_level *level = &net->levels[i];

		level->index = i;
		level->digit_bits = sim->geo.digit_bits[net == &sim->mirror ? stages - i : i - 1];
		level->shift = level[-1].shift - level->digit_bits;
	}
	net->next = sim->nets;
	sim->nets = net;
}

static void configure(struct sim *sim)
{
	const struct omega_sim *options = &sim->options;

	sim->warmup = options->warmup;
	sim->end = options->cycles ? options->warmup + options->cycles : SIM_NEVER;
	sim->plain = options->cycles && options->length == 1 && !options->links.count &&
		     !(options->flags & ~OMEGA_SIM_INSTANT_CREDIT);

	sim->idle_latency = options->length + (sim_is_buffered(sim) ? sim->geo.stages - 1 : 0);
	if (sim_has(sim, OMEGA_SIM_MEMORY))
		sim->idle_latency = 2 * sim->idle_latency + options->memory_cycles;

	shape(sim, &sim->forward);
	if (sim_has(sim, OMEGA_SIM_MEMORY))
		shape(sim, &sim->mirror);
}

/* The most packets that can exist at once. */
static u64 most_packets(struct sim *sim)
{
	const struct omega_sim *options = &sim->options;
	u64 per_port = sim_has(sim, OMEGA_SIM_MEMORY) ? SIM_MODULE_SLOTS : 0;

	if (sim_is_trace(sim))
		return options->trace.count;

	for (struct sim_net *net = sim->nets; net; net = net->next)
		per_port += sim->geo.stages * options->buffer + 1;
	per_port += sim->geo.stages * options->wait_buffer;
	return min(per_port << sim->geo.port_bits,
		   (u64)(options->sources ?: sim_ports(sim)) *
		   min(options->quota ?: sim->end, options->outstanding ?: U32_MAX));
}

/* Deals out all the arrays but the packets'. */
static void layout(struct sim *sim, struct sim_arena *arena)
{
	const u32 ports = sim_ports(sim);

	sim_arena_array(arena, sim->unsent, ports);
	sim_arena_array(arena, sim->received, ports);
	omega_sim_traffic_layout(sim, arena);
	if (sim_has(sim, OMEGA_SIM_MEMORY))
		omega_sim_memory_layout(sim, arena);
	for (u32 level = 0; sim->options.links.count && level <= sim->forward.last->index; level++)
		sim_arena_array(arena, sim->forward.levels[level].links, ports);

	for (struct sim_net *net = sim->nets; net; net = net->next) {
		sim_arena_array(arena, net->sources, ports);
		if (sim_is_buffered(sim))
			omega_sim_queues_layout(sim, net, arena);
		else
			omega_sim_contest_layout(sim, net, arena);
	}
}

static int init(struct sim *sim, void *const *blocks)
{
	struct sim_arena arena = { .base = blocks[ARENA] };

	sim->pool = blocks[POOL];
	sim->times = blocks[TIMES];
	sim->spares = blocks[SPARES];
	sim->memory.requests = blocks[REQUESTS];
	layout(sim, &arena);
	if (clear(sim, arena.base, arena.used))
		return sim->err;

	for (struct sim_net *net = sim->nets; net; net = net->next) {
		for (u32 line = 0; line < sim_ports(sim); line++) {
			net->sources[line].birth = SIM_NEVER;
			net->sources[line].next = SIM_SOURCE_IDLE;
		}
		if (sim_is_buffered(sim) && omega_sim_queues_init(sim, net))
			return sim->err;
	}
	return omega_sim_traffic_init(sim) ?:
	       sim_has(sim, OMEGA_SIM_MEMORY) ? omega_sim_memory_init(sim) : 0;
}

/* The earliest of @limit and the times due on one page of a calendar. */
static u32 earliest_on_page(struct sim *sim, struct sim_net *net, u32 cycle, u32 limit)
{
	for (u32 next = *sim_calendar_page(net, cycle); next; next = net->sources[next - 1].next) {
		limit = min(limit, net->sources[next - 1].due);
		sim->work++;
	}
	return limit;
}

/* After a cycle in which nothing happened: the next in which something does, up to @limit. */
static u32 next_event(struct sim *sim, u32 limit)
{
	const u32 lap_end = sim->now + SIM_CALENDAR_CYCLES;
	u32 cycle;

	for (struct sim_net *net = sim->nets; net; net = net->next)
		limit = min(limit, omega_sim_queues_next_tail(sim, net));

	/* One lap of the calendar meets every source. */
	for (cycle = sim->now + 1; cycle < limit && cycle <= lap_end; cycle++) {
		limit = earliest_on_page(sim, &sim->forward, cycle, limit);
		limit = earliest_on_page(sim, &sim->mirror, cycle, limit);
	}
	sim->work += (cycle - sim->now) / 16;
	return limit;
}

/* Runs until cycle @stop, or until @packets have ended. */
static int run_until(struct sim *sim, u32 stop, u64 packets)
{
	while (sim->now < stop && sim_ended(sim) < packets && !sim_spend(sim, 4)) {
		const u32 next_line = sim_is_trace(sim) ? omega_sim_trace_make(sim) : SIM_NEVER;
		const u64 work = sim->work;

		for (struct sim_net *net = sim->nets; net; net = net->next) {
			if (sim->err)
				break;
			if (sim_is_buffered(sim))
				omega_sim_buffered_cycle(sim, net);
			else
				omega_sim_contest_cycle(sim, net);
		}

		sim->now = sim->work != work ? sim->now + 1 : next_event(sim, min(stop, next_line));
	}
	return sim->err;
}

/* Forgets what was counted in the warm-up. */
static int start_measuring(struct sim *sim)
{
	const u32 ports = sim_ports(sim);

	memset(sim->stats.histograms, 0, sizeof(sim->stats.histograms));
	memset(sim->received, 0, ports * sizeof(*sim->received));
	for (u32 port = 0; port < ports; port++)
		sim->unsent[port] = sim->forward.sources[port].made;

	for (struct sim_net *net = sim->nets; net; net = net->next) {
		for (u32 stage = 0; stage < sim->geo.stages; stage++)
			sim->early_hops += net->levels[stage + 1].packets;
		for (struct sim_level *level = net->levels; level <= net->last; level++) {
			sim->early_combined += level->combined;
			level->packets = 0;
			level->blocked = 0;
			level->combined = 0;
			level->occupancy = 0;
			if (level->links)
				clear(sim, level->links, ports * sizeof(*level->links));
		}
		if (sim_is_buffered(sim))
			omega_sim_queues_settle(sim, net, -1);
	}
	return sim->err;
}

static int run_timed(struct sim *sim)
{
	if (run_until(sim, sim->warmup, U64_MAX) || start_measuring(sim))
		return sim->err;

	for (u32 period = 0; period <= SIM_PERIODS; period++) {
		if (run_until(sim, sim->warmup + div_u64(sim->options.cycles * period, SIM_PERIODS),
			      U64_MAX) || sim_spend(sim, sim_ports(sim)))
			return sim->err;
		omega_sim_stats_mark(sim, period);
	}
	return 0;
}

static int run_to_the_end(struct sim *sim)
{
	const u64 packets = sim->options.trace.count ?: sim->traffic.sources * sim->options.quota;

	if (run_until(sim, OMEGA_SIM_MAX_CYCLES, packets))
		return sim->err;
	if (sim_ended(sim) < packets)
		return -E2BIG;

	/* The last tails have yet to leave their queues. */
	if (run_until(sim, sim->last_fate + 1, U64_MAX))
		return sim->err;
	omega_sim_stats_mark(sim, SIM_PERIODS);
	return 0;
}

static u64 size_blocks(struct sim *sim, u64 *bytes)
{
	const u64 packets = 1 + most_packets(sim);
	struct sim_arena arena = {};

	layout(sim, &arena);
	bytes[ARENA] = arena.used;
	bytes[POOL] = packets * sizeof(struct sim_packet);
	bytes[TIMES] = packets * sizeof(struct sim_times);
	bytes[SPARES] = sim_is_trace(sim) ? 0 : packets * sizeof(*sim->spares);
	bytes[REQUESTS] = sim_has(sim, OMEGA_SIM_MEMORY) ? packets * sizeof(struct sim_request) : 0;
	return bytes[ARENA] + bytes[POOL] + bytes[TIMES] + bytes[SPARES] + bytes[REQUESTS];
}

static int run(struct sim *sim, struct omega_sim *options, struct omega_budget *budget)
{
	void *blocks[BLOCKS] = {};
	u64 bytes[BLOCKS];
	int err = 0;

	configure(sim);
	options->bytes_needed += size_blocks(sim, bytes);
	if (options->bytes_needed > OMEGA_FILE_BYTES)
		return -E2BIG;
	if (sim_has(sim, OMEGA_SIM_DRY_RUN))
		return 0;

	for (u32 i = 0; !err && i < BLOCKS && bytes[i]; i++) {
		blocks[i] = omega_budget_alloc_raw(budget, bytes[i]);
		err = IS_ERR(blocks[i]) ? PTR_ERR(blocks[i]) : omega_sim_yield(sim);
	}

	err = err ?: init(sim, blocks) ?:
	      (options->cycles ? run_timed(sim) : run_to_the_end(sim)) ?:
	      omega_sim_report(sim);
	if (err == -E2BIG)
		options->bytes_needed = 0;

	for (u32 i = 0; i < BLOCKS; i++)
		omega_budget_free(budget, blocks[i], bytes[i]);
	return err;
}

/**
 * omega_sim_run() - carry out OMEGA_IOC_SIMULATE
 * @options: the caller's request, copied in; only @options->bytes_needed changes
 * @budget: to charge the run's memory to
 *
 * Return: 0, or a negative errno as &struct omega_sim lists them.
 */
int omega_sim_run(struct omega_sim *options, struct omega_budget *budget)
{
	struct omega_geometry geo;
	struct sim *sim;
	int err;

	options->bytes_needed = 0;
	err = omega_geometry_init(&geo, &options->network) ?:
	      omega_sim_options_check(options, &geo);
	if (err)
		return err;

	options->bytes_needed = sizeof(*sim);
	sim = omega_budget_alloc(budget, sizeof(*sim));
	if (IS_ERR(sim))
		return PTR_ERR(sim);

	sim->geo = geo;
	sim->options = *options;
	sim->options.hot_port = array_index_nospec(options->hot_port, geo.network.ports);
	err = run(sim, options, budget);
	omega_budget_free(budget, sim, sizeof(*sim));
	return err;
}
