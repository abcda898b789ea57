/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * libomega: networks that are wired otherwise, but are the Omega network with
 * its ports and links relabelled. The conventions are those of <libomega.h>.
 *
 * Every call that takes a wiring takes and gives that wiring's own numbers. A
 * fabric knows only the Omega network's, so what goes to a session and what
 * comes back is relabelled by the calls below.
 */
#ifndef LIBOMEGA_TOPOLOGY_H
#define LIBOMEGA_TOPOLOGY_H

#include "libomega.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/**
 * enum omega_topology - how the stages are joined
 * @OMEGA_TOPOLOGY_OMEGA: a shuffle before every stage
 * @OMEGA_TOPOLOGY_CUBE: each stage joins the lines that differ in one digit,
 *	from the highest to the lowest
 * @OMEGA_TOPOLOGY_FLIP: an inverse shuffle after every stage
 * @OMEGA_TOPOLOGY_BASELINE: inverse shuffles within ever smaller blocks
 * @OMEGA_TOPOLOGY_DELTA: shuffles between the stages only
 * @OMEGA_TOPOLOGY_BUTTERFLY: the k-ary n-fly, which is the cube without the
 *	shuffle before its first stage
 * @OMEGA_TOPOLOGIES: how many there are
 *
 * All have the same switches: where the ports are no power of the radix, those
 * of the last stage are the smaller ones.
 */
enum omega_topology {
	OMEGA_TOPOLOGY_OMEGA,
	OMEGA_TOPOLOGY_CUBE,
	OMEGA_TOPOLOGY_FLIP,
	OMEGA_TOPOLOGY_BASELINE,
	OMEGA_TOPOLOGY_DELTA,
	OMEGA_TOPOLOGY_BUTTERFLY,
	OMEGA_TOPOLOGIES
};

/* "omega", "cube" and so on, or NULL past the last. */
const char *omega_topology_name(enum omega_topology topology);

/*
 * Like omega_wiring_new(). Only the Omega network takes extra stages: EDOM.
 * With @stage equal to its stages, omega_wiring_shuffle() gives the destination
 * that a line of the last level leads to.
 */
const struct omega_wiring *omega_topology_new(const struct omega_network *network,
					      enum omega_topology topology);
enum omega_topology omega_wiring_topology(const struct omega_wiring *wiring);

enum omega_direction {
	OMEGA_TO_FABRIC,
	OMEGA_FROM_FABRIC,
};

/*
 * What is out of range stays so, for the fabric to refuse. A source is relabelled
 * as its own line, the link of the same number. Inputs, outputs and tags are the
 * same on both sides.
 */
uint32_t omega_relabel_link(const struct omega_wiring *wiring, enum omega_direction direction,
			    uint32_t link);
uint32_t omega_relabel_dst(const struct omega_wiring *wiring, enum omega_direction direction,
			   uint32_t dst);
struct omega_request omega_relabel_request(const struct omega_wiring *wiring,
					   enum omega_direction direction,
					   struct omega_request request);
struct omega_fault omega_relabel_fault(const struct omega_wiring *wiring,
				       enum omega_direction direction, struct omega_fault fault);
/* An answer only ever comes from the fabric. */
struct omega_answer omega_relabel_answer(const struct omega_wiring *wiring,
					 struct omega_answer answer);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* LIBOMEGA_TOPOLOGY_H */
