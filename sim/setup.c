// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Makes a network: first its options, then its size, then its memory. */
#include <linux/err.h>
#include <linux/errno.h>
#include <linux/nospec.h>
#include <linux/string.h>

#include "core/budget.h"
#include "sim/flow/flow.h"
#include "sim/run.h"

/* Bytes that are cleared between two chances for other tasks to run. */
#define CHUNK_BYTES	262144U

static const struct sim_flow *flow_of(const struct omega_sim *options)
{
	switch (options->flow) {
	case OMEGA_SIM_BUFFERED:
		return options->flags & OMEGA_SIM_DAMQ ? &omega_sim_damq : &omega_sim_buffered;
	case OMEGA_SIM_WORMHOLE:
		return &omega_sim_wormhole;
	default:
		return &omega_sim_contest;
	}
}

static size_t state_words(const struct sim_flow *flow)
{
	return DIV_ROUND_UP(flow->state_size, sizeof(u64));
}

/* Of a struct sim, with the states of a network and a mirror. */
static size_t own_bytes(const struct sim_flow *flow)
{
	return sizeof(struct sim) + 2 * state_words(flow) * sizeof(u64);
}

static void configure(struct sim *sim)
{
	const struct omega_sim *options = &sim->options;

	sim->planes = options->planes ?: 1;
	sim->lines = sim->planes * sim_ports(sim);
	sim->warmup = options->warmup;
	sim->end = options->cycles ? options->warmup + options->cycles : SIM_NEVER;
	sim->horizon = OMEGA_SIM_MAX_CYCLES;
	sim->idle_latency = sim->flow->idle_latency(sim);
	sim->busy_is_count = options->length == 1 && !sim->flow->flits && !sim_has_messages(sim) &&
			     !sim_has(sim, OMEGA_SIM_MEMORY);
	sim->forward.state = sim->flow_states;
	sim->nets = &sim->forward;
	if (!sim_has(sim, OMEGA_SIM_MEMORY))
		return;

	sim->idle_latency = 2 * sim->idle_latency + options->memory_cycles;
	omega_geometry_mirror(&sim->mirror.geo, sim_geo(sim));
	sim->mirror.state = sim->flow_states + state_words(sim->flow);
	sim->mirror.next = &sim->forward;
	sim->nets = &sim->mirror;
}

/* Checks @options, and makes a network with no arrays yet. @owner is NULL for a run. */
struct sim *omega_sim_new(const struct omega_sim *options, const struct omega_sim_owner *owner,
			  struct omega_budget *budget)
{
	const struct sim_flow *flow = flow_of(options);
	struct omega_geometry geo;
	struct sim *sim;
	int err;

	err = omega_geometry_init(&geo, &options->network) ?:
	      omega_sim_options_check(options, &geo, owner);
	if (err)
		return ERR_PTR(err);

	sim = omega_budget_alloc(budget, own_bytes(flow));
	if (IS_ERR(sim))
		return sim;

	sim->budget = budget;
	sim->flow = flow;
	sim->forward.geo = geo;
	sim->options = *options;
	sim->options.hot_port = array_index_nospec(options->hot_port, geo.network.ports);
	sim->owner = owner ? *owner : (struct omega_sim_owner) { .slots = options->trace.count };
	configure(sim);
	return sim;
}

void omega_sim_destroy(struct sim *sim)
{
	for (u32 i = 0; i < SIM_BLOCKS; i++)
		omega_budget_free(sim->budget, sim->blocks[i], sim->block_bytes[i]);
	omega_budget_free(sim->budget, sim, own_bytes(sim->flow));
}

/* The most packets that the networks and the memory modules can hold. */
static u64 capacity(const struct sim *sim)
{
	const u64 one_net = sim->flow->capacity(sim);
	const u32 per_port = SIM_MODULE_SLOTS + sim_geo(sim)->stages * sim->options.wait_buffer;

	return sim_has(sim, OMEGA_SIM_MEMORY) ? 2 * one_net + (u64)per_port * sim_ports(sim) :
						one_net;
}

/* Deals out all the arrays but those of packets and messages. */
static void layout(struct sim *sim, struct sim_arena *arena)
{
	const u32 ports = sim_ports(sim);

	sim_arena_array(arena, sim->unsent, ports);
	sim_arena_array(arena, sim->sinks, ports);
	sim_arena_array(arena, sim->entries, sim->planes > 1 ? ports : 0);
	sim_arena_array(arena, sim->merges, sim->planes > 1 ? ports : 0);
	omega_sim_traffic_layout(sim, arena);
	if (sim_has(sim, OMEGA_SIM_MEMORY))
		omega_sim_memory_layout(sim, arena);
	for (u32 level = 0; sim->options.links.count && level <= sim_last_level(sim); level++)
		sim_arena_array(arena, sim->forward.levels[level].links, sim->lines);

	for (struct sim_net *net = sim->nets; net; net = net->next) {
		sim_arena_array(arena, net->sources, ports);
		sim->flow->layout(sim, net, arena);
	}
}

/* Returns all the bytes that a network takes whose traffic has at most @packets at once. */
u64 omega_sim_size(struct sim *sim, u64 packets)
{
	const u64 pool = 1 + min_t(u64, packets, capacity(sim)), slots = 1ULL + sim->owner.slots;
	u64 *bytes = sim->block_bytes, total = own_bytes(sim->flow);
	struct sim_arena arena = {};

	layout(sim, &arena);
	bytes[SIM_ARENA] = arena.used;
	bytes[SIM_POOL] = pool * sizeof(*sim->pool);
	bytes[SIM_TIMES] = pool * sizeof(*sim->times);
	bytes[SIM_SPARES] = pool * sizeof(*sim->spares);
	if (sim_has(sim, OMEGA_SIM_MEMORY))
		bytes[SIM_REQUESTS] = pool * sizeof(*sim->memory.requests);
	if (sim_has_messages(sim)) {
		bytes[SIM_SLOT_OF] = pool * sizeof(*sim->messages.slot_of);
		bytes[SIM_SLOTS] = slots * sizeof(*sim->messages.slots);
		if (!sim->options.trace.count)
			bytes[SIM_TICKETS] = slots * sizeof(*sim->messages.tickets);
	}

	for (u32 i = 0; i < SIM_BLOCKS; i++)
		total += bytes[i];
	return total;
}

int omega_sim_clear(struct sim *sim, void *memory, u32 bytes)
{
	for (u32 done = 0; done < bytes && !omega_sim_yield(sim); done += CHUNK_BYTES)
		memset(memory + done, 0, min(bytes - done, CHUNK_BYTES));
	return sim->err;
}

static int allocate(struct sim *sim)
{
	void **blocks = sim->blocks;
	struct sim_arena arena = {};

	for (u32 i = 0; i < SIM_BLOCKS; i++) {
		if (!sim->block_bytes[i])
			continue;
		blocks[i] = omega_budget_alloc_raw(sim->budget, sim->block_bytes[i]);
		if (IS_ERR(blocks[i]))
			return PTR_ERR(blocks[i]);
		if (omega_sim_yield(sim))
			return sim->err;
	}

	sim->pool = blocks[SIM_POOL];
	sim->times = blocks[SIM_TIMES];
	sim->spares = blocks[SIM_SPARES];
	sim->memory.requests = blocks[SIM_REQUESTS];
	sim->messages.slot_of = blocks[SIM_SLOT_OF];
	sim->messages.slots = blocks[SIM_SLOTS];
	sim->messages.tickets = blocks[SIM_TICKETS];
	arena.base = blocks[SIM_ARENA];
	layout(sim, &arena);
	return omega_sim_clear(sim, arena.base, arena.used);
}

/* Takes the memory that omega_sim_size() found, and makes the network ready for cycle 0. */
int omega_sim_build(struct sim *sim)
{
	int err = allocate(sim);

	for (u32 port = 0; !err && sim->entries && port < sim_ports(sim); port++)
		sim->entries[port] = port % sim->planes * sim_ports(sim) + port / sim->planes;

	for (struct sim_net *net = sim->nets; !err && net; net = net->next) {
		for (u32 port = 0; port < sim_ports(sim); port++) {
			net->sources[port].birth = SIM_NEVER;
			net->sources[port].next = SIM_SOURCE_IDLE;
		}
		if (sim->flow->init)
			sim->flow->init(sim, net);
		err = sim->err;
	}
	return err ?: omega_sim_traffic_init(sim) ?:
	       sim_has(sim, OMEGA_SIM_MEMORY) ? omega_sim_memory_init(sim) : 0;
}
