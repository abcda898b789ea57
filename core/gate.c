// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Having a fabric to oneself for a long time, with no spinlock held. */
#include "core/stages.h"

/* Keeps newcomers out, and returns once those who were inside have left. */
void omega_close_gate(struct omega_fabric *fabric) __acquires(fabric->stage)
{
	mutex_lock(&fabric->gate);
	omega_lock_stage(fabric, 0);
	fabric->closed = true;
	for (u32 stage = 0; stage < fabric->geo.stages; stage++)
		omega_hand_over(fabric, stage);
	__acquire(fabric->stage);
}

void omega_open_gate(struct omega_fabric *fabric) __releases(fabric->stage)
{
	__release(fabric->stage);
	omega_lock_stage(fabric, 0);
	fabric->closed = false;
	omega_unlock_stage(fabric, 0);
	mutex_unlock(&fabric->gate);
}

/* Gives up stage 0 until the gate is open, and has it again before anybody can close that. */
void omega_pass_gate(struct omega_fabric *fabric)
{
	omega_unlock_stage(fabric, 0);
	mutex_lock(&fabric->gate);
	omega_lock_stage(fabric, 0);
	mutex_unlock(&fabric->gate);
}
