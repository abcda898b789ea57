/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Listeners: a port, its queue of messages, and the stream that is open at it. */
#ifndef OMEGA_LISTENER_H
#define OMEGA_LISTENER_H

#include "dev/message/message.h"

void omega_listener_open(struct omega_listener *listener);
void omega_listener_close(struct omega_file *file);
int omega_listener_receive(struct omega_file *file, struct omega_receive *receive);

/* These need the instance's lock. */
int omega_listeners_accept(const struct omega_message *message);
void omega_listeners_queue(struct omega_message *message);
void omega_listener_notify(struct omega_listener *listener);
void omega_listener_break_stream(struct omega_listener *listener);

#endif /* OMEGA_LISTENER_H */
