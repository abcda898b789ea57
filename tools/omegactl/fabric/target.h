/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The fabric that a command works on. */
#ifndef OMEGACTL_TARGET_H
#define OMEGACTL_TARGET_H

#include "parse/network.h"

/* omega_open() that dies with the remedy. With @network NULL it can simulate on any engine. */
struct omega *session_open(const struct omega_network *network, enum omega_engine engine);
/* Dies after a failed call, explaining errno: "cannot @action: ...". */
__noreturn void session_die(const char *action);

/* Puts good @faults in the order of their links, each once. Returns how many are left. */
uint32_t faults_sort(struct omega_fault *faults, uint32_t count, const struct omega_wiring *wiring);

enum target_kind {
	TARGET_SHARED,		/* @options may be NULL */
	TARGET_EITHER,		/* private if a Network option was given */
	TARGET_PRIVATE,
	TARGET_NO_FABRIC,	/* private, but only described: for planning and simulating */
};

/* What a command works on. A private fabric has been given its @faults. */
struct target {
	struct omega *session;
	const struct omega_wiring *wiring;
	bool shared;
	struct omega_fault *faults;	/* each once, in the order of their links */
	uint32_t fault_count;
};

void target_open(struct target *target, const struct network_options *options,
		 enum target_kind kind);
void target_close(struct target *target);

/* Brings @faults up to date with the fabric. */
void target_read_faults(struct target *target);
bool target_has_fault(const struct target *target, const struct omega_fault *fault);

/*
 * What every result starts with: engine, fabric and network. In text it is the
 * line "private fabric (embedded): 8 ports, radix 2, 3 stages".
 */
void out_target(const struct target *target);

#endif
