/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Waiting in order. */
#ifndef OMEGA_QUEUE_H
#define OMEGA_QUEUE_H

#include "core/waiter.h"

/* How long a waiter lets older ones go first. */
#define OMEGA_POLITE_NS	1000000000ULL

struct omega_waiter *omega_waiter_new(struct omega_fabric *fabric, const struct omega_claim *claim,
				      struct omega_budget *budget);
void omega_waiter_free(const struct omega_fabric *fabric, struct omega_waiter *waiter,
		       struct omega_budget *budget);
void omega_queue_free(struct omega_fabric *fabric);

/* These close the gate. */
void omega_queue_join(struct omega_fabric *fabric, struct omega_waiter *waiter, u64 now);
void omega_queue_insist(struct omega_fabric *fabric, struct omega_waiter *waiter);
void omega_queue_leave(struct omega_fabric *fabric, struct omega_waiter *waiter, bool answer,
		       u64 now);

/* These need it closed. */
void omega_queue_note_release(struct omega_fabric *fabric, u32 src);
void omega_queue_note_faults(struct omega_fabric *fabric);
void omega_queue_serve(struct omega_fabric *fabric);

static inline bool omega_has_waiters(const struct omega_fabric *fabric)
{
	return unlikely(!list_empty(&fabric->waiters));
}

/* Whether any waiter cares that the circuit of @src is released. */
static inline bool omega_queue_awaits(const struct omega_fabric *fabric, u32 src)
{
	return omega_has_waiters(fabric) &&
	       !(hlist_empty(&fabric->queue->blocks[src]) && hlist_empty(&fabric->queue->tangled));
}

/* Its sleeper may ask with no lock, but reads the answers only after omega_queue_leave(). */
static inline bool omega_waiter_answered(const struct omega_waiter *waiter)
{
	return READ_ONCE(waiter->answered);
}

#endif /* OMEGA_QUEUE_H */
