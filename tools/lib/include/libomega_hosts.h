/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * libomega: network interfaces on the ports of a shared fabric, and their traffic.
 * <omega_net.h> has the rules and the errors.
 */
#ifndef LIBOMEGA_HOSTS_H
#define LIBOMEGA_HOSTS_H

#include <libomega.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/**
 * omega_attach() - give a port an interface, in the calling thread's network namespace
 * @session: on a shared fabric. The interface goes when it closes.
 * @port: the port
 * @name: the interface's name, or NULL for the first free one from omega0 on
 * @rules: how packets cross the fabric, or NULL for those in force or the defaults
 * @flags: 0 or %OMEGA_ATTACH_KEEP
 *
 * Return: the index of the interface, which is down and has no address.
 */
int omega_attach(struct omega *session, uint32_t port, const char *name,
		 const struct omega_rules *rules, uint32_t flags);

/* Returns a descriptor of the network namespace of @port's interface, for setns() and close(). */
int omega_locate(struct omega *session, uint32_t port);

/* Either array may be NULL; @ports has an item for each port, and @queues for each link. */
int omega_traffic(struct omega *session, struct omega_traffic *traffic,
		  struct omega_port_traffic *ports, uint32_t *queues);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* LIBOMEGA_HOSTS_H */
