/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Taking the stage locks, by the rules in omega_fabric.h. */
#ifndef OMEGA_STAGES_H
#define OMEGA_STAGES_H

#include "omega_fabric.h"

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

static inline void omega_lock_all(struct omega_fabric *fabric) __acquires(fabric->stage)
{
	__acquire(fabric->stage);
	omega_lock_stages(fabric, 0, fabric->geo.stages);
}

static inline void omega_unlock_all(struct omega_fabric *fabric) __releases(fabric->stage)
{
	omega_unlock_stages(fabric, fabric->geo.stages);
	__release(fabric->stage);
}

/* Moves on from @stage to the next, if there is one. */
static inline void omega_hand_over(struct omega_fabric *fabric, u32 stage)
{
	if (stage + 1 < fabric->geo.stages)
		omega_lock_stage(fabric, stage + 1);
	omega_unlock_stage(fabric, stage);
}

/* The stage whose lock guards the links of @level. */
static inline u32 omega_guardian(u32 level)
{
	return level ? level - 1 : 0;
}

#endif /* OMEGA_STAGES_H */
