/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The namespaces of hosts. A process without the privilege for them gets it through
 * a user namespace, in which it keeps its user and group.
 */
#ifndef OMEGACTL_SPACES_H
#define OMEGACTL_SPACES_H

#include "fabric/target.h"

/* Moves this process to a new network namespace. */
void spaces_new_network(void);

/* Moves it to the host of @port, with that host's name, /sys/class/net and /etc/hosts. */
void spaces_enter_host(const struct target *target, uint32_t port);

#endif
