/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The names and addresses of hosts: port3 is 198.19.0.3 and 2001:2::3. */
#ifndef OMEGACTL_ADDRESS_H
#define OMEGACTL_ADDRESS_H

#include <stdint.h>
#include <stdio.h>

#define HOST_NAME	"port%u"

/* Brings up lo and interface @index in this network namespace, as the host of @port. */
void address_configure(int index, uint32_t port);

/* Writes @port's lines of /etc/hosts. */
void address_print(FILE *file, uint32_t port);
/* Whether @line is one of those, for any port. */
bool address_is_ours(const char *line);

#endif
