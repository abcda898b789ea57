/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Taking the stage locks and the gate, by the rules in omega_fabric.h. */
#ifndef OMEGA_STAGES_H
#define OMEGA_STAGES_H

#include <linux/sched/signal.h>

#include "omega_fabric.h"

void omega_close_gate(struct omega_fabric *fabric) __acquires(fabric->stage);
void omega_open_gate(struct omega_fabric *fabric) __releases(fabric->stage);
void omega_pass_gate(struct omega_fabric *fabric);

/* sparse cannot count locks taken in a loop, so these two leave that to lockdep. */
static inline void omega_lock_stage(struct omega_fabric *fabric, u32 stage)
{
	spin_lock(&fabric->stage[stage].lock);
	__release(&fabric->stage[stage].lock);
}

static inline void omega_unlock_stage(struct omega_fabric *fabric, u32 stage)
{
	__acquire(&fabric->stage[stage].lock);
	spin_unlock(&fabric->stage[stage].lock);
}

/* Takes the lock of stage 0. It sleeps while the gate is closed. */
static inline void omega_enter(struct omega_fabric *fabric)
{
	might_lock(&fabric->gate);
	omega_lock_stage(fabric, 0);
	if (unlikely(fabric->closed))
		omega_pass_gate(fabric);
}

static inline void omega_lock_stages(struct omega_fabric *fabric, u32 from, u32 end)
{
	for (u32 stage = from; stage < end; stage++)
		omega_lock_stage(fabric, stage);
}

static inline void omega_unlock_stages(struct omega_fabric *fabric, u32 end)
{
	for (u32 stage = 0; stage < end; stage++)
		omega_unlock_stage(fabric, stage);
}

/* Takes the whole fabric: for work that can be @lengthy by its gate, and else by its locks. */
static inline void omega_take(struct omega_fabric *fabric, bool lengthy) __acquires(fabric->stage)
{
	if (lengthy) {
		omega_close_gate(fabric);
	} else {
		__acquire(fabric->stage);
		omega_enter(fabric);
		omega_lock_stages(fabric, 1, fabric->geo.stages);
	}
}

static inline void omega_leave(struct omega_fabric *fabric) __releases(fabric->stage)
{
	if (fabric->closed) {
		omega_open_gate(fabric);
	} else {
		omega_unlock_stages(fabric, fabric->geo.stages);
		__release(fabric->stage);
	}
}

/* Moves on from @stage to the next, if there is one. */
static inline void omega_hand_over(struct omega_fabric *fabric, u32 stage)
{
	if (stage + 1 < fabric->geo.stages)
		omega_lock_stage(fabric, stage + 1);
	omega_unlock_stage(fabric, stage);
}

/* For a loop behind the gate: lets other tasks run, now and then. */
static inline void omega_pause(u32 steps)
{
	if (steps % OMEGA_CHUNK == OMEGA_CHUNK - 1)
		cond_resched();
}

/* The stage whose lock guards the links of @level. */
static inline u32 omega_guardian(u32 level)
{
	return level ? level - 1 : 0;
}

static inline void omega_assert_guarded(const struct omega_fabric *fabric, u32 level)
{
	lockdep_assert(lockdep_is_held(&fabric->stage[omega_guardian(level)].lock) ||
		       lockdep_is_held(&fabric->gate));
}

#endif /* OMEGA_STAGES_H */
