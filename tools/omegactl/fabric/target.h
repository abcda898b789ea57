/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The fabric that a command works on. */
#ifndef OMEGACTL_TARGET_H
#define OMEGACTL_TARGET_H

#include "fabric/session.h"
#include "fabric/users.h"
#include "parse/network.h"

enum target_kind {
	TARGET_SHARED,		/* @options may be NULL */
	TARGET_EITHER,		/* private if a Network option was given */
	TARGET_NO_FABRIC,	/* private, but only described: for planning */
};

/*
 * What a command works on. A private fabric has been given its @faults. Those are in the
 * numbers of @wiring, as --topology chose it, while @session knows only the Omega wiring.
 */
struct target {
	struct omega *session;
	const struct omega_wiring *wiring;
	bool shared;
	enum omega_engine engine;	/* what --engine asked for */
	struct users users;		/* as of the last refused claim on a shared fabric */
	struct omega_fault *faults;	/* each once, in the order of their links */
	uint32_t fault_count;
};

void target_open(struct target *target, const struct network_options *options,
		 enum target_kind kind);
/* Makes a named fabric with the options' faults. @name may be NULL. */
void target_create(struct target *target, const struct network_options *options, const char *name,
		   uint32_t mbps);
void target_close(struct target *target);

/*
 * After a failed call: if session_outgrew_kernel(), moves a private fabric to the
 * embedded engine, with its faults but no circuits, and returns true.
 */
bool target_fall_back(struct target *target);

/* Brings @faults up to date with the fabric. */
void target_read_faults(struct target *target);
bool target_has_fault(const struct target *target, const struct omega_fault *fault);

/*
 * What every result starts with: engine, fabric and network. In text it is the
 * line "private fabric (embedded): 8 ports, radix 2, 3 stages".
 */
void out_target(const struct target *target);

#endif
