/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What a sender is waiting for, in words. */
#ifndef OMEGACTL_STALL_H
#define OMEGACTL_STALL_H

#include <pthread.h>
#include <semaphore.h>

#include "fabric/target.h"
#include "parse/requests.h"

/* A wait this long is worth a word. */
#define STALL_NS	1000000000ULL

enum send_step {
	STEP_OPEN,		/* needs a listener, and all that STEP_DELIVER does */
	STEP_DELIVER,
	STEP_DRAIN,
};

/*
 * A thread that tells of long waits. The sender cannot, as it would have to
 * leave the queue to do so, and would lose its place.
 */
struct stall_watch {
	_Atomic enum send_step step;
	_Atomic uint64_t since_ns;	/* when that step began, or 0 between steps */

	const struct target *target;
	const struct request_list *list;
	pthread_t thread;
	sem_t stop;
};

void stall_watch_start(struct stall_watch *watch, const struct target *target,
		       const struct request_list *list);
void stall_watch_stop(struct stall_watch *watch);

void stall_step_begin(struct stall_watch *watch, enum send_step step);
/* How long the step has taken. */
uint64_t stall_step_ns(const struct stall_watch *watch);
void stall_step_end(struct stall_watch *watch);

/* The end of "waiting for ...". @outcome is that of a delivery that timed out, or NULL. */
struct phrase stall_explain(const struct stall_watch *watch, const struct omega_deliver *outcome);

#endif
