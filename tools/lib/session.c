// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Sessions: the one place that knows there are two engines. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "internal.h"

static int open_device(void)
{
	struct omega_info info = { .size = sizeof(info) };
	const int fd = open(OMEGA_DEVICE, O_RDWR | O_CLOEXEC);

	if (fd >= 0 &&
	    (ioctl(fd, OMEGA_IOC_INFO, &info) || !(info.features & OMEGA_FEATURE_JOBS))) {
		close(fd);
		return omega_result(-EPROTO);
	}
	return fd;
}

/* Starts a session on one engine, and makes its first call unless @command is 0. */
static struct omega *start(bool embedded, unsigned long command, void *argument)
{
	struct omega *session = calloc(1, sizeof(*session));
	int err;

	if (!session)
		return NULL;
	session->fd = embedded ? -1 : open_device();
	session->embedded = embedded ? omega_embedded_open() : NULL;
	if ((session->fd >= 0 || session->embedded) &&
	    (!command || !omega_call(session, command, argument)))
		return session;

	err = errno;
	omega_close(session);
	errno = err;
	return NULL;
}

static struct omega *named(struct omega *session, const char *name)
{
	if (session)
		snprintf(session->name, sizeof(session->name), "%s", name);
	return session;
}

static int copy_name(char to[OMEGA_NAME_BYTES], const char *name)
{
	return omega_result(memccpy(to, name, '\0', OMEGA_NAME_BYTES) ? 0 : -EINVAL);
}

struct omega *omega_create(const char *name, const struct omega_network *network,
			   uint32_t link_mbps)
{
	struct omega_create create = {
		.size = sizeof(create),
		.network = *network,
		.link_mbps = link_mbps,
	};

	if (name && copy_name(create.name, name))
		return NULL;
	return named(start(false, OMEGA_IOC_CREATE, &create), create.name);
}

struct omega *omega_join(const char *name)
{
	struct omega_join join = { .size = sizeof(join) };

	if (copy_name(join.name, name))
		return NULL;
	return named(start(false, OMEGA_IOC_JOIN, &join), name);
}

struct omega *omega_open(const struct omega_network *network, enum omega_engine engine)
{
	struct omega_private private = { .size = sizeof(private) };
	const unsigned long command = network ? OMEGA_IOC_PRIVATE : 0;
	const char *name = secure_getenv("OMEGA_FABRIC");
	struct omega *session;

	if (network)
		private.network = *network;
	if (engine != OMEGA_ENGINE_EMBEDDED) {
		if (!network && name && *name)
			return omega_join(name);
		session = named(start(false, command, &private),
				network ? "" : OMEGA_DEFAULT_FABRIC);
		if (session || engine == OMEGA_ENGINE_KERNEL)
			return session;
	}
	return start(true, command, &private);
}

void omega_close(struct omega *session)
{
	if (!session)
		return;
	if (session->embedded)
		omega_embedded_close(session->embedded);
	if (session->fd >= 0)
		close(session->fd);
	free(session);
}

enum omega_engine omega_engine(const struct omega *session)
{
	return session->embedded ? OMEGA_ENGINE_EMBEDDED : OMEGA_ENGINE_KERNEL;
}

const char *omega_name(const struct omega *session)
{
	return session->name[0] ? session->name : NULL;
}

int omega_fd(const struct omega *session)
{
	return session->fd;
}

int omega_call(struct omega *session, unsigned long command, void *argument)
{
	if (session->embedded)
		return omega_embedded_call(session->embedded, command, argument);
	return ioctl(session->fd, command, argument);
}

void omega_interrupt(struct omega *session)
{
	if (session->embedded)
		omega_embedded_interrupt(session->embedded);
}
