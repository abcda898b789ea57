/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The ioctl table. */
#ifndef OMEGA_CMD_H
#define OMEGA_CMD_H

#include "core/client.h"

void omega_cmd_open(struct omega_client *client, struct omega_budget *budget);
void omega_cmd_close(struct omega_client *client);
int omega_cmd_call(struct omega_client *client, unsigned int command, void __user *user);

#endif /* OMEGA_CMD_H */
