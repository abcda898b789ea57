/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A simulated network that the caller steps: inject messages, advance the clock, take
 * what has arrived. It runs in the library, by the rules of a trace.
 *
 * A function that fails returns -1 or NULL and sets errno. Networks are independent,
 * but each takes one call at a time.
 */
#ifndef LIBOMEGA_STEP_H
#define LIBOMEGA_STEP_H

#include <libomega.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

struct omega_step;

/**
 * omega_step_new() - make an empty network, at cycle 0
 * @options: as for a trace, with its size, but with no array other than faults
 * @slots: most messages that are injected and not yet taken, from 1 to
 *	%OMEGA_SIM_MAX_PACKETS. Each takes 32 bytes.
 *
 * All the memory that it will use is taken now.
 *
 * Return: the network. The errors are those of &struct omega_sim.
 */
struct omega_step *omega_step_new(const struct omega_sim *options, uint32_t slots);

/* NULL is ignored. */
void omega_step_free(struct omega_step *step);

/**
 * omega_step_inject() - give a source a message, made in cycle omega_step_now()
 * @step: the network
 * @src: source port
 * @dst: destination port
 * @length: as &omega_sim_packet.length: in cycles, or 0 for one packet
 * @id: comes back in the message's one arrival
 *
 * Return: 0, or -1 with ERANGE for no such port, E2BIG for too great a length, or
 * EAGAIN if no slot is free.
 */
int omega_step_inject(struct omega_step *step, uint32_t src, uint32_t dst, uint32_t length,
		      uint64_t id);

/*
 * Runs the next @cycles. Those in which nothing can happen cost nothing. E2BIG if the
 * clock would pass OMEGA_SIM_MAX_TRACE_CYCLE.
 */
int omega_step_advance(struct omega_step *step, uint64_t cycles);

/*
 * Takes the earliest arrival of the cycles that have been run, and frees its slot.
 * Returns false if there is none. Latencies are exact up to 2^31 cycles.
 */
bool omega_step_take(struct omega_step *step, struct omega_sim_arrival *arrival);

/* The first cycle that has not been run. */
uint64_t omega_step_now(const struct omega_step *step);

/* The first cycle from now on in which anything may move or arrive, or OMEGA_SIM_NEVER. */
uint64_t omega_step_next(const struct omega_step *step);

/* Messages at @src whose last packet has not left it. ERANGE for no such port. */
int omega_step_waiting(const struct omega_step *step, uint32_t src);

/* Slots in use in the queue or the lanes on @link, in all planes. ERANGE for no such link. */
int omega_step_occupancy(const struct omega_step *step, uint32_t link);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* LIBOMEGA_STEP_H */
