/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Asking a fabric for circuits. */
#ifndef OMEGACTL_CLAIM_H
#define OMEGACTL_CLAIM_H

#include "fabric/target.h"
#include "parse/requests.h"

/* Asks in order, or for a set, which may wait. Returns an answer for every entry, for free(). */
struct omega_answer *claim(struct target *target, const struct request_list *list, bool all_or_none,
			   uint64_t timeout_ns);

/* Who held the circuit that blocked @answer, or NULL if that is not known. */
const struct omega_user *claim_holder(const struct target *target,
				      const struct omega_answer *answer);

/* The first entry that was blocked or unreachable, or list->count if all were granted. */
uint32_t first_refusal(const struct request_list *list, const struct omega_answer *answers);

#endif
