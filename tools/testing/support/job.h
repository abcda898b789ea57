/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A named fabric for one test, through the library. Each call ends the test if it fails. */
#ifndef OMEGA_TESTING_JOB_H
#define OMEGA_TESTING_JOB_H

#include <libomega.h>

#include "raw.h"

/* A queue holds this many of the largest messages. */
#define JOB_QUEUE	4

/* Makes a fabric of radix 2, which the sessions below then join. */
struct omega *job_start(uint32_t ports, uint32_t mbps);
struct omega *job_session(void);
struct omega *job_listener(uint32_t port);
/* Waits for a circuit, and returns its handle. */
uint64_t job_claim(struct omega *session, uint32_t src, uint32_t dst);

/* Messages of the largest size. Only job_deliver() may fail, as omega_deliver() does. */
int job_deliver(struct omega *session, uint32_t src, uint32_t dst);
/* Delivers all that a listener's queue holds. */
void job_fill(struct omega *session, uint32_t src, uint32_t dst);
void job_take(struct omega *listener);

/* How many uses there are of a kind, from @src or, with OMEGA_NONE, from any source. */
unsigned int job_count(struct omega *session, enum omega_user_kind kind, uint32_t src);
/* The same for those that wait, whether for a link or for room. */
unsigned int job_waiting(struct omega *session, uint32_t src);
/* Returns once @count are waiting. */
void job_await(struct omega *session, unsigned int count);

#endif
