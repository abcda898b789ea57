/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Random simulator requests, and checks that are made on both engines. */
#ifndef OMEGA_TESTING_SIMULATOR_CHECKS_H
#define OMEGA_TESTING_SIMULATOR_CHECKS_H

#include "harness.h"
#include "models/walk.h"
#include "sim_call.h"

#define RANDOM_MAX_PORTS	64
#define RANDOM_MAX_LINKS	((OMEGA_MAX_STAGES + 1) * RANDOM_MAX_PORTS)
#define RANDOM_MAX_LINES	400
#define RANDOM_MAX_FAULTS	4
#define RANDOM_MAX_FLOWS	(3 * RANDOM_MAX_PORTS)

/* A request, with room for what it points to. */
struct random_run {
	struct omega_sim sim;
	struct omega_fault faults[RANDOM_MAX_FAULTS];
	uint32_t dests[RANDOM_MAX_PORTS];
	struct omega_sim_packet trace[RANDOM_MAX_LINES];
	struct omega_sim_rate flows[RANDOM_MAX_FLOWS];
};

/* Any small network and flow options. The others add to it. */
void random_network(struct random_run *run, enum omega_sim_flow flow);
void random_damq(struct random_run *run);
void random_any_network(struct random_run *run);
void random_faults(struct random_run *run);
void random_trace(struct random_run *run);
void random_lengths(struct random_run *run);
void random_planes(struct random_run *run);
void random_traffic(struct random_run *run);
void random_memory(struct random_run *run);

/* Any request at all. */
void random_anything(struct random_run *run);

/* Runs a request that must succeed, and checks that its counts add up. */
struct omega_sim_result run_embedded(struct omega_sim sim);

void check_counting(enum omega_engine engine, uint32_t quota);
void check_random_addends(enum omega_engine engine, unsigned int runs);
void check_item_sizes(enum omega_engine engine);
void check_refusals(enum omega_engine engine);

#endif
