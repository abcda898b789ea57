/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Taking turns for room in listeners' queues. */
#ifndef OMEGA_TURN_H
#define OMEGA_TURN_H

#include "dev/message/message.h"

/**
 * struct omega_place - a turn's place at one destination
 * @node: in the &omega_listener.line of @listener
 * @turn: whose it is
 * @listener: NULL if that has closed
 * @given: room is kept for it here
 * @refused: the latest try failed here, and nothing has changed since
 */
struct omega_place {
	struct list_head node;
	struct omega_turn *turn;
	struct omega_listener *listener;
	bool given;
	bool refused;
};

/**
 * struct omega_turn - a source's wait for room, which can outlast a call and a circuit
 * @file: whose it is
 * @node: in its &omega_sender.turns
 * @parking: in &omega_port.parked, between calls
 * @ready: in &omega_sender.ready, if it is parked and worth trying
 * @polls: &omega_sender.polls when it became so
 * @handle: the circuit of its latest try
 * @src: the source
 * @weight: the room that it needs
 * @refusals: how many of its places are refused; its call reads this without the lock
 * @fanout: how many places it has, or 0 before it has joined the lines
 * @room: how many it has memory for
 * @places: one for each destination
 */
struct omega_turn {
	struct omega_file *file;
	struct list_head node;
	struct hlist_node parking;
	struct list_head ready;
	u32 polls;
	u64 handle;
	u32 src;
	u32 weight;
	u32 refusals;
	u32 fanout;
	u32 room;
	struct omega_place places[];
};

struct omega_turn *omega_turn_new(const struct omega_message *message);
void omega_turn_free(struct omega_turn *turn);

/* The rest needs the instance's lock. */
void omega_turn_join(struct omega_turn *turn, const struct omega_message *message);
void omega_turn_leave(struct omega_turn *turn);
struct omega_turn *omega_turn_unpark(const struct omega_message *message);
void omega_turn_park(struct omega_turn *turn);
bool omega_turn_fits(const struct omega_turn *turn, const struct omega_message *message);
bool omega_turn_has_come(const struct omega_message *message);
u32 omega_turn_refused_at(const struct omega_turn *turn);
void omega_turns_retry(struct omega_sender *sender);

void omega_line_advance(struct omega_listener *listener);
void omega_line_dismiss(struct omega_listener *listener);

#endif /* OMEGA_TURN_H */
