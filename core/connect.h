/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The commands on circuits. */
#ifndef OMEGA_CONNECT_H
#define OMEGA_CONNECT_H

#include "core/client.h"

int omega_cmd_connect(struct omega_client *client, union omega_arg *arg);
int omega_cmd_release(struct omega_client *client, union omega_arg *arg);
int omega_cmd_connect_batch(struct omega_client *client, union omega_arg *arg);
int omega_cmd_release_batch(struct omega_client *client, union omega_arg *arg);

int omega_check_batch(const struct omega_geometry *geo, struct omega_request *requests, u32 count,
		      bool set);
void omega_give_back_all(struct omega_client *client, u32 flags);
void omega_take_back(struct omega_client *client, const struct omega_answer *answers, u32 count);

#endif /* OMEGA_CONNECT_H */
