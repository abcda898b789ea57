// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Checks all of a request that can be checked without reading its arrays. */
#include <linux/errno.h>

#include "sim/state.h"

#define BUFFERED_FLAGS	(OMEGA_SIM_OUTPUT_QUEUES | OMEGA_SIM_INSTANT_CREDIT | OMEGA_SIM_COMBINING)
#define KNOWN_FLAGS	(BUFFERED_FLAGS | OMEGA_SIM_MEMORY | OMEGA_SIM_DRY_RUN)

/* An option must be given where it applies, and only there. */
static bool needed(u64 value, bool applies)
{
	return !!value == applies;
}

static bool optional(u64 value, bool applies)
{
	return !value || applies;
}

static bool options_apply(const struct omega_sim *sim)
{
	const bool buffered = sim->flow == OMEGA_SIM_BUFFERED, random = !sim->trace.count;
	const bool memory = sim->flags & OMEGA_SIM_MEMORY;

	return !(sim->flags & ~KNOWN_FLAGS) && !sim->pad && sim->flow <= OMEGA_SIM_RETRY &&
	       !!sim->cycles + !!sim->quota + !random == 1 &&
	       !(sim->planes | sim->lanes | sim->burst | sim->hot_from | sim->hot_until) &&
	       !(sim->interval | sim->flows.count | sim->intervals.count | sim->marks.count) &&
	       needed(sim->length, true) &&
	       needed(sim->buffer, buffered) &&
	       optional(sim->flags & BUFFERED_FLAGS, buffered) &&
	       optional(sim->backoff, sim->flow == OMEGA_SIM_RETRY) &&
	       optional(sim->warmup, sim->cycles) &&
	       needed(sim->load, random) &&
	       optional(sim->hot_fraction | sim->hot_port | sim->sources, random) &&
	       optional(sim->bystanders, random && !sim->dests.count) &&
	       optional(memory, random && sim->flow != OMEGA_SIM_DROP) &&
	       optional(sim->outstanding | (sim->flags & OMEGA_SIM_COMBINING), memory) &&
	       needed(sim->memory_cycles, memory) &&
	       needed(sim->wait_buffer, sim->flags & OMEGA_SIM_COMBINING);
}

/* An array is left out altogether, or has just @count items of @size bytes. */
static bool fits(const struct omega_sim_array *array, u64 count, size_t size)
{
	if (!array->count)
		return !array->addr && !array->item_size;
	return array->count == count && array->item_size == size;
}

static bool arrays_fit(const struct omega_sim *sim, const struct omega_geometry *geo)
{
	const u32 ports = geo->network.ports, lines = sim->trace.count;
	const u64 requests = sim->flags & OMEGA_SIM_MEMORY ? (u64)ports * sim->quota : 0;

	return fits(&sim->faults, sim->faults.count, sizeof(struct omega_fault)) &&
	       fits(&sim->dests, lines ? 0 : ports, sizeof(u32)) &&
	       fits(&sim->trace, lines, sizeof(struct omega_sim_packet)) &&
	       fits(&sim->addends, requests, sizeof(u64)) &&
	       fits(&sim->result, 1, sizeof(struct omega_sim_result)) && sim->result.count &&
	       fits(&sim->ports, ports, sizeof(struct omega_sim_port)) &&
	       fits(&sim->stages, geo->stages, sizeof(struct omega_sim_stage)) &&
	       fits(&sim->links, geo->links, sizeof(struct omega_sim_link)) &&
	       fits(&sim->deliveries, lines, sizeof(struct omega_sim_delivery)) &&
	       fits(&sim->accesses, requests, sizeof(struct omega_sim_access));
}

static bool numbers_fit(const struct omega_sim *sim, u32 ports)
{
	return sim->load <= OMEGA_SIM_ONE && sim->hot_fraction <= OMEGA_SIM_ONE &&
	       sim->hot_port < ports && sim->sources <= ports &&
	       sim->bystanders <= (sim->sources ?: ports);
}

static bool within_limits(const struct omega_sim *sim, u32 ports)
{
	return sim->buffer <= OMEGA_SIM_MAX_BUFFER && sim->wait_buffer <= OMEGA_SIM_MAX_BUFFER &&
	       sim->length <= OMEGA_SIM_MAX_LENGTH && sim->backoff <= OMEGA_SIM_MAX_BACKOFF &&
	       sim->memory_cycles <= OMEGA_SIM_MAX_MEMORY_CYCLES &&
	       sim->outstanding <= OMEGA_SIM_MAX_OUTSTANDING &&
	       sim->cycles <= OMEGA_SIM_MAX_CYCLES &&
	       sim->warmup <= OMEGA_SIM_MAX_CYCLES - sim->cycles &&
	       sim->faults.count <= OMEGA_MAX_FAULTS &&
	       sim->trace.count <= OMEGA_SIM_MAX_PACKETS &&
	       (u64)ports * sim->quota <= OMEGA_SIM_MAX_PACKETS &&
	       /* The cycles that a source takes to make its quota, on average. */
	       (u64)sim->quota * sim->length <=
	       (u64)sim->load * (OMEGA_SIM_MAX_CYCLES / OMEGA_SIM_ONE);
}

int omega_sim_options_check(const struct omega_sim *sim, const struct omega_geometry *geo)
{
	if (!options_apply(sim) || !arrays_fit(sim, geo))
		return -EINVAL;
	if (!numbers_fit(sim, geo->network.ports))
		return -ERANGE;
	return within_limits(sim, geo->network.ports) ? 0 : -E2BIG;
}
