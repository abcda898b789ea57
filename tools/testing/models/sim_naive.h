/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef OMEGA_TESTING_SIM_NAIVE_H
#define OMEGA_TESTING_SIM_NAIVE_H

#include "sim_call.h"

/**
 * naive_simulate() - replay a trace on a buffered network, as plainly as can be
 * @sim: a request with a trace, and perhaps faults
 * @deliveries: one a line. Paths are random, so the caller gives each @path,
 *	which all the line's packets take; the rest is filled in.
 * @links: zeroed, one a link; gets packets, and occupancy in packets times cycles, each
 *	summed over the planes
 *
 * Return: false if a packet that has a healthy path was given a broken one.
 */
bool naive_simulate(const struct omega_sim *sim, struct omega_sim_delivery *deliveries,
		    struct omega_sim_link *links);

#endif
