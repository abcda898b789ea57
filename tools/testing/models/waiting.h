/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The rules of waiting, word for word: after anything happens, every waiter is
 * looked at afresh, oldest first, against every other. Nothing is filed.
 */
#ifndef OMEGA_TESTING_WAITING_H
#define OMEGA_TESTING_WAITING_H

#include "models/walk.h"

#define WAITING_CLAIMS	12
#define WAITING_ENTRIES	4

/* What a claim is told: 0 while it waits, then an &enum omega_status for it as a whole. */
struct waiting_claim {
	bool used;
	bool polite;
	uint64_t age;
	uint32_t status;
	uint32_t count;
	struct omega_request requests[WAITING_ENTRIES];
	uint32_t paths[WAITING_ENTRIES];
};

/*
 * What is under test, given the same history as the model. Claims go by their
 * number. Without @insist, all stay polite.
 */
struct waiting_subject {
	void (*ask)(uint32_t number, const struct waiting_claim *claim, bool wait);
	void (*insist)(uint32_t number);
	void (*end)(uint32_t number);
	void (*set_fault)(const struct omega_fault *fault, bool broken);
	/* Returns the answers, or NULL while it waits. */
	const struct omega_answer *(*answers)(uint32_t number, const struct waiting_claim *claim);
};

/* How often each rule decided something. */
struct waiting_tally {
	unsigned int handed_over;
	unsigned int deferred;
	unsigned int cut_off;
};

/* Plays @steps random events and ends every claim. Returns whether the two always agreed. */
bool waiting_agrees(const struct omega_wiring *wiring, const struct waiting_subject *subject,
		    unsigned int steps, struct waiting_tally *tally);

#endif
