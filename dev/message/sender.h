/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Senders: waiting for room, taking a message's time on the links, and learning its fate. */
#ifndef OMEGA_SENDER_H
#define OMEGA_SENDER_H

#include "dev/message/message.h"

/**
 * enum omega_manner - how a send spends its time
 * @OMEGA_AT_ONCE: it never sleeps, and leaves the message to fly
 * @OMEGA_IN_FULL: it waits for room, and until the message has arrived
 * @OMEGA_IF_ROOM: it waits only for the latter, and after a signal leaves it to fly
 */
enum omega_manner {
	OMEGA_AT_ONCE,
	OMEGA_IN_FULL,
	OMEGA_IF_ROOM,
};

void omega_sender_open(struct omega_sender *sender);
void omega_sender_close(struct omega_file *file);
bool omega_sender_poll(struct omega_file *file);

int omega_sender_send(struct omega_message *message, enum omega_manner manner);
void omega_sender_finish(struct omega_message *message, int err);

#endif /* OMEGA_SENDER_H */
