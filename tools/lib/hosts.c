// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Interfaces and their traffic. */
#include <string.h>

#include "internal.h"
#include "libomega_hosts.h"

int omega_attach(struct omega *session, uint32_t port, const char *name,
		 const struct omega_rules *rules, uint32_t flags)
{
	struct omega_attach attach = { .size = sizeof(attach), .flags = flags, .port = port };

	if (name && !memccpy(attach.name, name, '\0', sizeof(attach.name)))
		return omega_result(-EINVAL);
	if (rules)
		attach.rules = *rules;
	return omega_call(session, OMEGA_IOC_ATTACH, &attach) ?: (int)attach.ifindex;
}

int omega_locate(struct omega *session, uint32_t port)
{
	struct omega_locate locate = { .size = sizeof(locate), .port = port };

	return omega_call(session, OMEGA_IOC_LOCATE, &locate) ?: locate.netns;
}

int omega_traffic(struct omega *session, struct omega_traffic *traffic,
		  struct omega_port_traffic *ports, uint32_t *queues)
{
	*traffic = (struct omega_traffic) {
		.size = sizeof(*traffic),
		.ports = (uintptr_t)ports,
		.queues = (uintptr_t)queues,
	};
	return omega_call(session, OMEGA_IOC_TRAFFIC, traffic);
}
