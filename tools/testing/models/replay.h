/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Naive models of wormhole and DAMQ, and the trace that both replay. They share nothing
 * with the engine, and look at every lane or slot in every cycle.
 */
#ifndef OMEGA_TESTING_REPLAY_H
#define OMEGA_TESTING_REPLAY_H

#include "models/walk.h"

/* Both are called as naive_simulate() is. */
bool naive_wormhole(const struct omega_sim *sim, struct omega_sim_delivery *deliveries,
		    struct omega_sim_link *links);
bool naive_damq(const struct omega_sim *sim, struct omega_sim_delivery *deliveries,
		struct omega_sim_link *links);

struct replay_packet {
	struct replay_packet *next;	/* at its source */
	const struct omega_sim_packet *line;
	struct omega_sim_delivery *delivery;
	struct walk walk;
	uint32_t length;
	bool reachable;
	long long entered;
};

struct replay {
	const struct omega_sim *sim;
	const struct omega_wiring *wiring;
	uint32_t ports, planes, stages, credit_delay;
	struct replay_packet *packets;
	struct replay_packet **sources;
	struct omega_sim_link *counts;
	uint32_t left;
	bool healthy;
	long long now;
};

/* Puts all the packets of the trace at their sources. */
struct replay replay_begin(const struct omega_sim *sim, struct omega_sim_delivery *deliveries,
			   struct omega_sim_link *links);
/* Returns whether each packet that has a healthy path was given one. */
bool replay_end(struct replay *replay);

/* The next packet of @port enters, if it is made. One with no path ends instead. */
struct replay_packet *replay_take(struct replay *replay, uint32_t port);
void replay_deliver(struct replay *replay, const struct replay_packet *packet, long long when);

/* The link that feeds @input of the switch in @row of @stage. */
uint32_t replay_feeder(const struct replay *replay, uint32_t stage, uint32_t row, uint32_t input);

#endif
