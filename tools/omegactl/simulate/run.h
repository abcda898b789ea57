/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* One simulation, from its options to its results. */
#ifndef OMEGACTL_SIMULATE_RUN_H
#define OMEGACTL_SIMULATE_RUN_H

#include "grid.h"

/* Each array is NULL unless its &enum detail was asked for. */
struct run {
	struct settings settings;
	struct omega_sim sim;
	struct omega_fault *faults;
	uint32_t *dests;
	struct omega_sim_rate *rates;
	bool read_cycles;		/* its requests were written as cycles */
	uint32_t senders;		/* of random traffic */
	double total_load;		/* that they offer together */
	bool open_ended;		/* it is timed, and its length is for us to choose */

	enum omega_engine engine;	/* as asked for */
	struct omega *session;		/* that ran it */
	struct omega *embedded;		/* its own, if the kernel had no memory for it */
	int error;
	double cpu_seconds;
	bool settled;
	struct omega_sim_result result;
	struct omega_sim_mark marks[OMEGA_SIM_PERIODS + 1];
	struct omega_sim_stage stages[OMEGA_MAX_STAGES];
	struct omega_sim_port *ports;
	struct omega_sim_link *links;
	struct omega_sim_delivery *deliveries;
	struct omega_sim_interval *intervals;
};

static inline struct omega_sim_array sim_array(const void *items, uint32_t count, uint32_t size)
{
	return (struct omega_sim_array){ (uintptr_t)items, count, size };
}

/* Points @array at @count new items, and returns them. */
static inline void *sim_array_new(struct omega_sim_array *array, uint32_t count, uint32_t size)
{
	void *items = xcalloc(count, size);

	*array = sim_array(items, count, size);
	return items;
}

/*
 * Sets up @point of @grid, or dies of a bad option or file. Files are read only
 * once, so any thread may set up a point that has been set up before.
 */
struct run *run_new(const struct grid *grid, uint32_t point);

/* A run whose length we chose, and which has not settled, gives no steady-state figure. */
static inline bool run_is_withheld(const struct run *run)
{
	return run->open_ended && !run->settled;
}

/* The part of run_new() that reads files and patterns. */
void run_set_traffic(struct run *run);

/* Of this, only the limits mean anything. */
struct omega_info run_limits(enum omega_engine engine);

/* Dies if the engine would refuse the run. Returns the bytes that it needs. */
uint64_t run_check(struct run *run, struct omega *session);

/* A failure is left in run->error. */
void run_execute(struct run *run, struct omega *session);

/* Dies if run_execute() failed. */
void run_require(const struct run *run);

/* Writes the whole result, after the @count fields of @lead. @details has bits of &enum detail. */
void report_run(const struct run *run, unsigned int details, const struct field *lead,
		unsigned int count);

void run_free(struct run *run);

#endif
