// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Sums up a run, and copies the results out. */
#include <linux/errno.h>
#include <linux/string.h>

#include "sim/arrays.h"
#include "sim/flow/flow.h"
#include "sim/run.h"

#define BUFFER_WORDS	64

/* Fills in @item, which is zeroed. */
typedef void fill_fn(const struct sim *sim, u32 index, void *item);

static noinline int write_array(struct sim *sim, const struct omega_sim_array *array, u32 size,
				fill_fn *fill)
{
	u64 buffer[BUFFER_WORDS];
	int err = 0;

	for (u32 done = 0, count; !err && done < array->count; done += count) {
		count = min_t(u32, array->count - done, sizeof(buffer) / size);
		memset(buffer, 0, sizeof(buffer));
		for (u32 i = 0; i < count; i++)
			fill(sim, done + i, (u8 *)buffer + i * size);
		err = omega_sim_write(sim, buffer, size, array, done, count);
	}
	return err;
}

/* The mean load of @links that were filled for @busy cycles between them. */
static u64 load(const struct sim *sim, u64 busy, u32 links)
{
	return omega_sim_stats_load(busy, sim->result.cycles, links);
}

/* The cycles that the packets which @port made would fill. */
static u64 offered_cycles(const struct sim *sim, u32 port)
{
	const struct sim_source *source = &sim->forward.sources[port];

	return sim_has_messages(sim) ? sim->messages.accounts[port].offered :
				       (u64)(source->made - source->early) * sim->options.length;
}

static void fill_port(const struct sim *sim, u32 index, void *item)
{
	const struct sim_source *source = &sim->forward.sources[index];
	struct omega_sim_port *port = item;
	u64 sent;

	port->offered = source->made - source->early;
	port->sent = source->made - sim->unsent[index];
	port->received = sim->sinks[index].packets;
	port->flags = sim->traffic.roles[index];
	if (sim_has(sim, OMEGA_SIM_MEMORY))
		port->word = sim->memory.modules[index].word;

	sent = port->sent * sim->options.length;
	if (sim_has_messages(sim))
		sent = offered_cycles(sim, index) - sim->messages.accounts[index].lost;
	port->offered_load = load(sim, offered_cycles(sim, index), 1);
	port->sent_load = load(sim, sent, 1);
	port->received_load = load(sim, sim->busy_is_count ? port->received :
							     sim->sinks[index].busy, 1);
}

/* The mean slots in use in one of @queues of @level, which had @slot_cycles between them. */
static u64 occupancy(const struct sim *sim, u32 level, u64 slot_cycles, u32 queues)
{
	return sim_has_queues(sim, level) ?
	       div_u64(omega_sim_stats_ratio(slot_cycles, sim->result.cycles), queues) : 0;
}

static void fill_stage(const struct sim *sim, u32 index, void *item)
{
	const u32 offset = sim_has(sim, OMEGA_SIM_OUTPUT_QUEUES);
	const u32 own = index + offset, twin = sim_geo(sim)->stages - 1 - index + offset;
	const struct sim_level *levels = sim->forward.levels, *mirror = sim->mirror.levels;
	struct omega_sim_stage *stage = item;

	stage->packets = levels[index + 1].packets;
	stage->blocked = levels[index + 1].blocked;
	stage->combined = levels[own].combined;
	stage->occupancy = occupancy(sim, own, levels[own].occupancy, sim->lines);
	stage->reply_occupancy = occupancy(sim, twin, mirror[twin].occupancy, sim->lines);
}

static void fill_link(const struct sim *sim, u32 index, void *item)
{
	const u32 level = omega_link_level(sim_geo(sim), index), ports = sim_ports(sim);
	const struct omega_sim_link *lines = sim->forward.levels[level].links;
	struct omega_sim_link *link = item;

	for (u32 line = index & (ports - 1); line < sim->lines; line += ports) {
		link->packets += lines[line].packets;
		link->occupancy += lines[line].occupancy;
		link->load += lines[line].load;
	}
	link->occupancy = occupancy(sim, level, link->occupancy, sim->planes);
	link->load = load(sim, sim->flow->flits ? link->load : link->packets * sim->options.length,
			  sim->planes);
}

static void fill_mark(const struct sim *sim, u32 index, void *item)
{
	const struct sim_mark *own = &sim->stats.marks[index];
	struct omega_sim_mark *mark = item;

	mark->cycle = own->cycle;
	mark->queued = own->queued;
	mark->in_flight = own->in_flight;
	for (u32 class = 0; class < SIM_CLASSES; class++) {
		mark->count += own->count[class];
		mark->latency += own->sum[class][SIM_LATENCY];
		mark->network_latency += own->sum[class][SIM_NETWORK_LATENCY];
	}
}

/* Books all slots in use as filled now (@sign -1) or freed now (1). */
int omega_sim_book_slots(struct sim *sim, int sign)
{
	for (struct sim_net *net = sim->nets; net; net = net->next) {
		for (u32 index = 0; index <= sim_last_level(sim); index++) {
			struct sim_level *level = &net->levels[index];

			if (!sim_has_queues(sim, index))
				continue;
			for (u32 line = 0; line < sim->lines && !sim_spend(sim, 1); line++) {
				const s64 time = (s64)sign * sim->now *
						 sim->flow->slots_used(sim, net, index, line);

				level->occupancy += time;
				if (level->links)
					level->links[line].occupancy += time;
			}
		}
	}
	return sim->err;
}

/* Counts the packets that are in the networks and modules, by looking. */
static u64 count_in_flight(struct sim *sim)
{
	u64 count = sim_has(sim, OMEGA_SIM_MEMORY) ? omega_sim_memory_count(sim) : 0;

	for (struct sim_net *net = sim->nets; net; net = net->next)
		for (u32 level = 0; level <= sim_last_level(sim) && !sim_spend(sim, sim->lines);
		     level++)
			count += sim->flow->count(sim, net, level);
	return count;
}

static int count_packets(struct sim *sim)
{
	struct omega_sim_result *result = &sim->result;
	const bool in_bulk = omega_sim_traffic_far_behind(sim);
	u64 taken = 0, offered = 0;

	result->in_flight = count_in_flight(sim);
	for (u32 port = 0; port < sim_ports(sim) && !sim->err; port++) {
		const struct sim_source *source = &sim->forward.sources[port];
		const u32 made = source->made;

		if (sim->end != SIM_NEVER)
			omega_sim_traffic_catch_up(sim, port, in_bulk);
		sim->unsent[port] += source->made - made;
		taken += made;
		result->generated += source->made;
		offered += offered_cycles(sim, port);
	}
	if (sim->err)
		return sim->err;
	if (taken != sim_ended(sim) + result->in_flight)
		return -EIO;

	/* The packet that a source is offering has not left it. */
	if (sim_has(sim, OMEGA_SIM_OUTPUT_QUEUES))
		result->in_flight -= sim->flow->count(sim, &sim->forward, 0);
	result->queued = result->generated - sim_ended(sim) - result->in_flight;
	result->delivered = sim->delivered;
	result->dropped = sim->dropped;
	result->unreachable = sim->unreachable;
	result->retries = sim->retries;
	result->offered = load(sim, offered, sim->traffic.sources);
	return 0;
}

static void count_hops(struct sim *sim)
{
	struct omega_sim_result *result = &sim->result;

	result->hops = sim->early_hops;
	result->combined = sim->early_combined;
	for (struct sim_net *net = sim->nets; net; net = net->next) {
		for (u32 stage = 0; stage < net->geo.stages; stage++)
			result->hops += net->levels[stage + 1].packets;
		for (u32 level = 0; level <= sim_last_level(sim); level++)
			result->combined += net->levels[level].combined;
	}
}

/* Each switch that a source can reach has a twin in the mirror. */
static void count_cost(struct sim *sim)
{
	const struct omega_sim *options = &sim->options;
	const struct omega_geometry *geo = sim_geo(sim);
	const u32 nets = sim_has(sim, OMEGA_SIM_MEMORY) ? 2 : 1;
	const u32 slots = nets * options->buffer * (options->lanes ?: 1) + options->wait_buffer;
	struct omega_sim_result *result = &sim->result;

	for (u32 plane = 0; plane < sim->planes; plane++) {
		const u32 sources = DIV_ROUND_UP((options->sources ?: sim_ports(sim)) - plane,
						 sim->planes);

		for (u32 stage = 0; stage < geo->stages; stage++) {
			const u64 switches = omega_geometry_switches(geo, stage, sources);
			const u64 inputs = switches << geo->digit_bits[stage];

			result->switches += nets * switches;
			result->crosspoints += nets * inputs << geo->digit_bits[stage];
			result->buffer_slots += inputs * slots;
		}
	}
}

enum group { ALL, HOT, COLD, BYSTANDERS };

static struct sim_classes classes_of(const struct sim *sim, enum group group)
{
	const u32 bystanders = sim->options.bystanders, others = sim->traffic.sources - bystanders;

	switch (group) {
	case HOT:
		return (struct sim_classes) { SIM_HOT, SIM_HOT,
					      sim->options.hot_fraction ? others : 0 };
	case COLD:
		return (struct sim_classes) { SIM_COLD, SIM_COLD, others };
	case BYSTANDERS:
		return (struct sim_classes) { SIM_BYSTANDER, SIM_BYSTANDER, bystanders };
	default:
		return (struct sim_classes) { 0, SIM_CLASSES - 1, sim->traffic.sources };
	}
}

int omega_sim_report_interval(struct sim *sim, u32 index, const struct sim_mark *from,
			      const struct sim_mark *to)
{
	const struct omega_sim_interval interval = {
		.cycle = from->cycle,
		.all = omega_sim_stats_sample(classes_of(sim, ALL), from, to),
		.hot = omega_sim_stats_sample(classes_of(sim, HOT), from, to),
		.cold = omega_sim_stats_sample(classes_of(sim, COLD), from, to),
		.bystanders = omega_sim_stats_sample(classes_of(sim, BYSTANDERS), from, to),
	};

	return omega_sim_write(sim, &interval, sizeof(interval), &sim->options.intervals, index,
			       1) ?: omega_sim_yield(sim);
}

int omega_sim_report(struct sim *sim)
{
	const struct omega_sim *options = &sim->options;
	struct omega_sim_result *result = &sim->result;
	int err;

	result->idle_latency = sim->idle_latency;
	result->cycles = sim->stats.marks[SIM_PERIODS].cycle;
	count_hops(sim);
	count_cost(sim);
	err = omega_sim_book_slots(sim, 1) ?: count_packets(sim);
	if (!err && sim_has(sim, OMEGA_SIM_MEMORY))
		err = omega_sim_memory_report(sim);
	if (err)
		return err;

	if (omega_sim_stats_saturated(sim))
		result->flags |= OMEGA_SIM_SATURATED;
	omega_sim_stats_class(sim, classes_of(sim, ALL), &result->all);
	omega_sim_stats_class(sim, classes_of(sim, HOT), &result->hot);
	omega_sim_stats_class(sim, classes_of(sim, COLD), &result->cold);
	omega_sim_stats_class(sim, classes_of(sim, BYSTANDERS), &result->bystanders);
	result->work = sim->work;

	return omega_sim_write(sim, result, sizeof(*result), &options->result, 0, 1) ?:
	       omega_sim_write(sim, sim->memory.accesses, sizeof(*sim->memory.accesses),
			       &options->accesses, 0, options->accesses.count) ?:
	       write_array(sim, &options->ports, sizeof(struct omega_sim_port), fill_port) ?:
	       write_array(sim, &options->stages, sizeof(struct omega_sim_stage), fill_stage) ?:
	       write_array(sim, &options->links, sizeof(struct omega_sim_link), fill_link) ?:
	       write_array(sim, &options->marks, sizeof(struct omega_sim_mark), fill_mark);
}
