/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Makes ioctls that are mostly plausible and sometimes wild, from any source of
 * bytes. Every pointer is NULL or leads to a block of just the right size, so a
 * sanitizer sees the least overrun.
 */
#ifndef OMEGA_TESTING_RANDOM_CALL_H
#define OMEGA_TESTING_RANDOM_CALL_H

#include <libomega.h>

#define CALL_BLOCKS	16
#define CALL_HANDLES	16

/* Starts as zeros but for @byte and @session. */
struct caller {
	uint8_t (*byte)(void);
	struct omega *session;
	bool may_wait;		/* for a short time-out, or for a signal to come */
	uint64_t handles[CALL_HANDLES];
};

/* The first block is the argument. */
struct call {
	unsigned long command;
	unsigned int count;
	struct {
		void *data;
		size_t bytes;
	} blocks[CALL_BLOCKS];
};

/* A network of at most 256 ports. */
struct omega_network caller_network(struct caller *caller);
/* Rules for hosts, which are mostly allowed. */
struct omega_rules caller_rules(struct caller *caller);
void random_call(struct caller *caller, struct call *call);
/* Returns 0 or an errno, and notes the handles that came back for later calls. */
int run_call(struct caller *caller, struct call *call);
void free_call(struct call *call);

#endif
