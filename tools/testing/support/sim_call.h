/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Simulator requests for tests and benchmarks. */
#ifndef OMEGA_TESTING_SIM_CALL_H
#define OMEGA_TESTING_SIM_CALL_H

#include <libomega.h>

#define SIM_ARRAY(items, count) ({						\
	auto first_ = (items);						\
										\
	(struct omega_sim_array) { (uintptr_t)first_, (count), sizeof(*first_) };	\
})

/* Every flow control is less than this. */
#define SIM_FLOWS	(OMEGA_SIM_WORMHOLE + 1)

static inline uint32_t to_billionths(double share)
{
	return share * OMEGA_SIM_ONE + 0.5;
}

static inline double from_billionths(uint64_t number)
{
	return (double)number / OMEGA_SIM_ONE;
}

/* A timed run of uniform traffic, with the defaults of omegactl. */
struct omega_sim sim_request(enum omega_sim_flow flow, uint32_t ports, uint32_t radix, double load);

/* Turns a request into one for a trace, or one with a quota. */
void sim_use_trace(struct omega_sim *sim, const struct omega_sim_packet *trace, uint32_t count);
void sim_use_quota(struct omega_sim *sim, uint32_t quota);

/* Adds memory, and combining unless @wait_buffer is 0. */
void sim_use_memory(struct omega_sim *sim, uint32_t wait_buffer);

uint32_t sim_stages(const struct omega_sim *sim);

/* Makes the call in a session of its own. Returns 0 or a negative errno. */
int sim_call(enum omega_engine engine, struct omega_sim *sim, struct omega_sim_result *result);

#endif
