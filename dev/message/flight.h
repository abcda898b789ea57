/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Messages that spend their time on the links with no call waiting for them. */
#ifndef OMEGA_FLIGHT_H
#define OMEGA_FLIGHT_H

#include "dev/message/message.h"

void omega_flights_init(struct omega_post *post);
void omega_flights_end(struct omega_instance *instance);
int omega_flight_start(struct omega_message *message);

#endif /* OMEGA_FLIGHT_H */
