// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Checks all of a request that can be checked without reading its arrays. */
#include <linux/errno.h>
#include <linux/nospec.h>

#include "sim/run.h"

#define MAX_ITEM_BYTES	4096

/* The flags that each flow control takes. */
static const u32 flow_flags[] = {
	[OMEGA_SIM_BUFFERED] = OMEGA_SIM_OUTPUT_QUEUES | OMEGA_SIM_INSTANT_CREDIT |
			       OMEGA_SIM_MEMORY | OMEGA_SIM_COMBINING | OMEGA_SIM_DAMQ,
	[OMEGA_SIM_DROP] = 0,
	[OMEGA_SIM_RETRY] = OMEGA_SIM_MEMORY,
	[OMEGA_SIM_WORMHOLE] = OMEGA_SIM_INSTANT_CREDIT,
};

/* An option must be given where it applies, and only there. */
static bool needed(u64 value, bool applies)
{
	return !!value == applies;
}

static bool optional(u64 value, bool applies)
{
	return !value || applies;
}

static bool flags_apply(const struct omega_sim *sim)
{
	const u32 flows = ARRAY_SIZE(flow_flags);

	return sim->flow < flows && !(sim->flags & ~OMEGA_SIM_DRY_RUN &
				      ~flow_flags[array_index_nospec(sim->flow, flows)]);
}

static bool network_options_apply(const struct omega_sim *sim)
{
	const bool memory = sim->flags & OMEGA_SIM_MEMORY, lanes = sim->flow == OMEGA_SIM_WORMHOLE;

	return !sim->pad && flags_apply(sim) &&
	       optional(sim->flags & OMEGA_SIM_DAMQ,
			!memory && !(sim->flags & OMEGA_SIM_OUTPUT_QUEUES)) &&
	       needed(sim->length, true) &&
	       needed(sim->buffer, sim->flow == OMEGA_SIM_BUFFERED || lanes) &&
	       needed(sim->lanes, lanes) &&
	       optional(sim->backoff, sim->flow == OMEGA_SIM_RETRY) &&
	       optional(sim->outstanding | (sim->flags & OMEGA_SIM_COMBINING), memory) &&
	       needed(sim->memory_cycles, memory) &&
	       needed(sim->wait_buffer, sim->flags & OMEGA_SIM_COMBINING);
}

static bool traffic_options_apply(const struct omega_sim *sim, bool stepped)
{
	const bool random = sim->cycles || sim->quota, alike = random && !sim->flows.count;

	return !!sim->cycles + !!sim->quota + !!sim->trace.count + stepped == 1 &&
	       optional(sim->flags & OMEGA_SIM_DRY_RUN, !stepped) &&
	       optional(sim->warmup | sim->interval, sim->cycles) &&
	       needed(sim->load, alike) &&
	       optional(sim->sources | sim->dests.count, alike) &&
	       optional(sim->bystanders, alike && !sim->dests.count) &&
	       optional(sim->flows.count | sim->burst | (sim->flags & OMEGA_SIM_MEMORY), random) &&
	       optional(sim->hot_fraction | sim->hot_port, random) &&
	       optional(sim->hot_from, random) &&
	       optional(sim->hot_until, random && sim->hot_until > sim->hot_from);
}

/* An array is left out altogether, or has just @count items of at least @least bytes. */
static bool fits(const struct omega_sim_array *array, u64 count, size_t least)
{
	if (!array->count)
		return !array->addr && !array->item_size;
	return array->count == count && array->item_size >= least &&
	       array->item_size <= MAX_ITEM_BYTES;
}

/* The same for a struct whose @last member, when it was first released, was this. */
#define FITS(array, count, type, last) fits(array, count, offsetofend(struct type, last))

static u64 count_intervals(const struct omega_sim *sim)
{
	return sim->interval ? div64_u64(sim->cycles - 1, sim->interval) + 1 : 0;
}

static bool arrays_fit(const struct omega_sim *sim, const struct omega_geometry *geo, bool run)
{
	const u32 ports = geo->network.ports, lines = sim->trace.count;
	const u64 requests = sim->flags & OMEGA_SIM_MEMORY ? (u64)ports * sim->quota : 0;

	return FITS(&sim->faults, sim->faults.count, omega_fault, index) &&
	       fits(&sim->dests, ports, sizeof(u32)) &&
	       FITS(&sim->trace, lines, omega_sim_packet, dst) &&
	       fits(&sim->addends, requests, sizeof(u64)) &&
	       FITS(&sim->flows, sim->flows.count, omega_sim_rate, pad) &&
	       FITS(&sim->result, 1, omega_sim_result, bystanders) &&
	       FITS(&sim->ports, ports, omega_sim_port, pad) &&
	       FITS(&sim->stages, geo->stages, omega_sim_stage, reply_occupancy) &&
	       FITS(&sim->links, geo->links, omega_sim_link, occupancy) &&
	       FITS(&sim->deliveries, lines, omega_sim_delivery, fate) &&
	       FITS(&sim->accesses, requests, omega_sim_access, fate) &&
	       FITS(&sim->intervals, count_intervals(sim), omega_sim_interval, bystanders) &&
	       FITS(&sim->marks, OMEGA_SIM_PERIODS + 1, omega_sim_mark, network_latency) &&
	       needed(sim->result.count, run) &&
	       optional(sim->ports.count | sim->stages.count | sim->links.count, run) &&
	       needed(sim->intervals.count, sim->interval) &&
	       optional(sim->marks.count, sim->cycles);
}

static bool numbers_fit(const struct omega_sim *sim, u32 ports)
{
	const u32 sources = sim->sources ?: ports;

	return sim->load <= OMEGA_SIM_ONE && sim->hot_fraction <= OMEGA_SIM_ONE &&
	       optional(sim->burst, sim->burst >= OMEGA_SIM_ONE) &&
	       sim->hot_port < ports && sources <= ports &&
	       sim->bystanders <= sources && sim->planes <= sources;
}

static bool within_limits(const struct omega_sim *sim, u32 ports)
{
	return sim->buffer <= OMEGA_SIM_MAX_BUFFER && sim->wait_buffer <= OMEGA_SIM_MAX_BUFFER &&
	       sim->length <= OMEGA_SIM_MAX_LENGTH && sim->backoff <= OMEGA_SIM_MAX_BACKOFF &&
	       sim->lanes <= OMEGA_SIM_MAX_LANES && sim->planes <= OMEGA_SIM_MAX_PLANES &&
	       sim->burst <= (u64)OMEGA_SIM_MAX_BURST * OMEGA_SIM_ONE &&
	       sim->memory_cycles <= OMEGA_SIM_MAX_MEMORY_CYCLES &&
	       sim->outstanding <= OMEGA_SIM_MAX_OUTSTANDING &&
	       sim->cycles <= OMEGA_SIM_MAX_CYCLES &&
	       sim->warmup <= OMEGA_SIM_MAX_CYCLES - sim->cycles &&
	       sim->hot_from <= OMEGA_SIM_MAX_CYCLES && sim->hot_until <= OMEGA_SIM_MAX_CYCLES &&
	       sim->faults.count <= OMEGA_MAX_FAULTS &&
	       sim->flows.count <= OMEGA_SIM_MAX_FLOWS &&
	       sim->intervals.count <= OMEGA_SIM_MAX_INTERVALS &&
	       sim->trace.count <= OMEGA_SIM_MAX_PACKETS &&
	       (u64)ports * sim->quota <= OMEGA_SIM_MAX_PACKETS &&
	       /* The cycles that a source takes to make its quota, on average. */
	       (u64)sim->quota * sim->length <=
	       (u64)(sim->load ?: OMEGA_SIM_ONE) * (OMEGA_SIM_MAX_CYCLES / OMEGA_SIM_ONE);
}

/* @stepped: for omega_sim_create(), not for a run. */
int omega_sim_options_check(const struct omega_sim *sim, const struct omega_geometry *geo,
			    bool stepped)
{
	if (!network_options_apply(sim) || !traffic_options_apply(sim, stepped) ||
	    !arrays_fit(sim, geo, !stepped))
		return -EINVAL;
	if (!numbers_fit(sim, geo->network.ports))
		return -ERANGE;
	return within_limits(sim, geo->network.ports) ? 0 : -E2BIG;
}
