/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Traffic that is injected: the lines of a trace, or what the owner of a network sends. */
#ifndef OMEGA_SIM_MESSAGES_H
#define OMEGA_SIM_MESSAGES_H

#include "sim/traffic/source.h"

/**
 * struct sim_message - one slot; small, because a trace has one for each line
 * @next: in its source's backlog, among those that have ended, or among the spare
 * @born: when it was made
 * @length: cycles of it whose packets have not ended
 * @latency: once all have, that of the last
 * @network_latency: likewise
 * @dst: its destination
 * @path: of its last packet
 * @fate: &enum omega_sim_fate: delivered, until a packet is not
 */
struct sim_message {
	u32 next;
	union {
		struct {
			u32 born;
			u32 length;
		};
		struct {
			u32 latency;
			u32 network_latency;
		};
	};
	u16 dst;
	u8 path;
	u8 fate;
};

/**
 * struct sim_ticket - the rest of a slot, in a network that is stepped
 * @id: the owner's
 * @cycle: in which it ends, by the owner's count
 */
struct sim_ticket {
	u64 id;
	u64 cycle;
};

/**
 * struct sim_account - one source's messages
 * @offered: cycles of all that were injected
 * @lost: those of them that were not delivered
 * @waiting: messages in its backlog
 */
struct sim_account {
	u64 offered;
	u64 lost;
	u32 waiting;
};

void omega_sim_message_end(struct sim *sim, u32 id, enum omega_sim_fate fate, u32 when);
void omega_sim_messages_rewind(struct sim *sim, u32 port, u32 cycles);

/* The message that packet @id was cut from. */
static __always_inline struct sim_message *sim_message_of(const struct sim *sim, u32 id)
{
	return &sim->messages.slots[sim->messages.slot_of[id]];
}

/* When the first message of a list ends. A trace is taken only when it is over. */
static inline u64 sim_list_end(const struct sim_messages *messages, const struct sim_fifo *ended)
{
	if (!ended->tail)
		return OMEGA_SIM_NEVER;
	return messages->tickets ? messages->tickets[ended->head].cycle : 0;
}

/* The earliest end of a message whose fate is known, and that is not yet taken. */
static inline u64 sim_first_end(const struct sim *sim)
{
	const struct sim_messages *messages = &sim->messages;

	return min(sim_list_end(messages, &messages->ended[0]),
		   sim_list_end(messages, &messages->ended[1]));
}

#endif /* OMEGA_SIM_MESSAGES_H */
