// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Pairwise combining. A fetch-and-add of f that finds one of e in its queue
 * stays behind in the wait buffer, and the other goes on as e + f. When the
 * reply Y comes back through the same switch, the one that waited gets Y + e.
 *
 * A request may take in a partner at every stage. They form a stack, through
 * the partners' packets, which are in no queue while they wait.
 */
#include "sim/memory/memory.h"

static void set_split_level(struct sim_packet *packet, u32 level)
{
	packet->tag = (packet->tag & ~SIM_TAG_SPLIT) | level << SIM_TAG_SPLIT_SHIFT;
}

/* A hot request reaches a queue of level @index. Returns true if it combined, and needs no slot. */
bool omega_sim_combine_enter(struct sim *sim, u32 index, u32 line, u32 id)
{
	struct sim_level *level = &sim->forward.levels[index];
	struct sim_combiner *combiner = &level->combiners[line];
	struct sim_request *request = &sim->memory.requests[id], *host;
	const u32 host_id = combiner->newest;
	u64 before;

	if (!combiner->lone || combiner->waiting == sim->options.wait_buffer) {
		request->older = combiner->newest;
		combiner->newest = id;
		combiner->lone++;
		return false;
	}

	host = &sim->memory.requests[host_id];
	combiner->newest = host->older;
	combiner->lone--;
	combiner->waiting++;
	level->combined++;

	before = host->value;
	host->value += request->value;
	request->value = before;
	request->waits_at = line;
	request->waits_level = index;

	sim->pool[id].next = sim_split_level(&sim->pool[host_id]) ? host->partner : 0;
	host->partner = id;
	set_split_level(&sim->pool[host_id], level->split);
	return true;
}

static struct sim_level *waiting_level(struct sim *sim, u32 id)
{
	return &sim->forward.levels[sim->memory.requests[id].waits_level];
}

/* Returns the reply for the last partner of reply @host_id. */
u32 omega_sim_combine_split(struct sim *sim, u32 host_id)
{
	struct sim_request *host = &sim->memory.requests[host_id];
	const u32 id = host->partner, earlier = sim->pool[id].next;
	struct sim_request *request = &sim->memory.requests[id];

	host->partner = earlier;
	set_split_level(&sim->pool[host_id], earlier ? waiting_level(sim, earlier)->split : 0);

	waiting_level(sim, id)->combiners[request->waits_at].waiting--;
	request->value += host->value;
	omega_sim_memory_turn_round(sim, id);
	return id;
}
