// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <errno.h>

#include "sim_call.h"

struct omega_sim sim_request(enum omega_sim_flow flow, uint32_t ports, uint32_t radix, double load)
{
	return (struct omega_sim) {
		.size = sizeof(struct omega_sim),
		.network = { .ports = ports, .radix = radix },
		.flow = flow,
		.length = 1,
		.buffer = flow == OMEGA_SIM_BUFFERED || flow == OMEGA_SIM_WORMHOLE ? 4 : 0,
		.lanes = flow == OMEGA_SIM_WORMHOLE,
		.seed = 1,
		.warmup = 2000,
		.cycles = 10000,
		.load = to_billionths(load),
	};
}

void sim_use_trace(struct omega_sim *sim, const struct omega_sim_packet *trace, uint32_t count)
{
	sim_use_quota(sim, 0);
	sim->load = 0;
	sim->trace = SIM_ARRAY(trace, count);
}

void sim_use_quota(struct omega_sim *sim, uint32_t quota)
{
	sim->warmup = 0;
	sim->cycles = 0;
	sim->quota = quota;
}

void sim_use_memory(struct omega_sim *sim, uint32_t wait_buffer)
{
	sim->flags |= OMEGA_SIM_MEMORY | (wait_buffer ? OMEGA_SIM_COMBINING : 0);
	sim->memory_cycles = 1;
	sim->wait_buffer = wait_buffer;
}

uint32_t sim_stages(const struct omega_sim *sim)
{
	uint32_t stages = sim->network.extra_stages;

	for (uint32_t reach = 1; reach < sim->network.ports; reach *= sim->network.radix)
		stages++;
	return stages;
}

int sim_call(enum omega_engine engine, struct omega_sim *sim, struct omega_sim_result *result)
{
	struct omega *session = omega_open(NULL, engine);
	int err;

	if (!session)
		return -errno;
	if (result)
		sim->result = SIM_ARRAY(result, 1);
	err = omega_call(session, OMEGA_IOC_SIMULATE, sim) ? -errno : 0;
	omega_close(session);
	return err;
}
