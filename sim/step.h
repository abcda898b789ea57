/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A simulated network that its owner steps: inject messages, advance the clock,
 * take what has arrived.
 *
 * A message is what a line of a trace is: see &struct omega_sim_packet. Its
 * source sends it after all that were injected there before. With extra stages
 * or lanes, it may still arrive before them.
 *
 * Nothing here locks: the owner makes one call at a time. Only create, destroy
 * and advance may sleep, and only create allocates.
 */
#ifndef OMEGA_SIM_STEP_H
#define OMEGA_SIM_STEP_H

#include <linux/types.h>

#include "uapi/omega.h"

struct omega_budget;
struct sim;

/**
 * enum omega_path_state - whether a packet may set out on a path
 * @OMEGA_PATH_OPEN: it may
 * @OMEGA_PATH_HELD: not now. If every healthy path is held, the source waits, at
 *	no cost, for omega_sim_paths_changed().
 * @OMEGA_PATH_BROKEN: it may not. If every path is broken, it is unreachable.
 */
enum omega_path_state {
	OMEGA_PATH_OPEN,
	OMEGA_PATH_HELD,
	OMEGA_PATH_BROKEN,
};

/**
 * struct omega_sim_owner - what the owner of a stepped network chooses
 * @slots: most messages that are injected and not yet taken, from 1 to
 *	%OMEGA_SIM_MAX_PACKETS. Each takes 32 bytes.
 * @path_state: NULL, or asked from omega_sim_advance() whenever a packet picks
 *	a path at its source. @route is as omega_route() makes it, from the
 *	source's port in its plane. It must not call back into the network.
 * @context: for @path_state
 */
struct omega_sim_owner {
	u32 slots;
	enum omega_path_state (*path_state)(void *context, u64 route);
	void *context;
};

/**
 * omega_sim_create() - make an empty network, at cycle 0
 * @options: as for a trace, but with no array other than faults, which is read
 *	as user memory
 * @owner: copied
 * @budget: pays for all the memory that the network will ever use
 *
 * Return: the network, or an ERR_PTR() of an errno that &struct omega_sim lists.
 */
struct sim *omega_sim_create(const struct omega_sim *options, const struct omega_sim_owner *owner,
			     struct omega_budget *budget);

/* Messages that are still inside are forgotten. */
void omega_sim_destroy(struct sim *sim);

/**
 * omega_sim_inject() - give a source a message, made in cycle omega_sim_now()
 * @sim: the network
 * @src: source port
 * @dst: destination port
 * @length: as &omega_sim_packet.length
 * @id: comes back in the message's one arrival
 *
 * Return: 0; -ERANGE for no such port; -E2BIG for too great a length; -EAGAIN if
 * no slot is free.
 */
int omega_sim_inject(struct sim *sim, u32 src, u32 dst, u32 length, u64 id);

/**
 * omega_sim_advance() - run every cycle before @until
 * @sim: the network
 * @until: the new omega_sim_now(); one that is past does nothing
 *
 * Cycles in which nothing can happen cost nothing. Other tasks get their turn.
 *
 * Return: 0, or -EINTR if a signal stopped it, between two cycles. It may then be
 * called again.
 */
int omega_sim_advance(struct sim *sim, u64 until);

/*
 * The same, but it stops early, after the cycle that makes it so, once there is an
 * arrival to take or omega_sim_next() is OMEGA_SIM_NEVER.
 */
int omega_sim_advance_to_arrival(struct sim *sim, u64 until);

/*
 * Takes the earliest arrival of the cycles that have been run, and frees its slot.
 * Returns false if there is none. Latencies are exact up to 2^31 cycles.
 */
bool omega_sim_take(struct sim *sim, struct omega_sim_arrival *arrival);

/* The first cycle that has not been run. */
u64 omega_sim_now(const struct sim *sim);

/*
 * The first cycle from now on in which anything may move or arrive: advance to one
 * past it. OMEGA_SIM_NEVER if the network is empty, or if a cycle has found that
 * all that it holds waits for a path.
 */
u64 omega_sim_next(const struct sim *sim);

/* Messages at @src, which is a port, whose last packet has not yet left it. */
u32 omega_sim_waiting(const struct sim *sim, u32 src);

/* Of a packet of the usual length in an empty network. */
u32 omega_sim_idle_latency(const struct sim *sim);

/* Gives a network that had none its &omega_sim_owner.path_state. */
void omega_sim_watch_paths(struct sim *sim,
			   enum omega_path_state (*path_state)(void *context, u64 route));

/* Makes the sources that wait for a path ask again, in cycle omega_sim_now(). */
void omega_sim_paths_changed(struct sim *sim);

/* Slots in use in the queue or the lanes on @link, which is a link, over all planes. */
u32 omega_sim_occupancy(const struct sim *sim, u32 link);

#endif /* OMEGA_SIM_STEP_H */
