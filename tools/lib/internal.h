/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the files of libomega share, and its users do not see. */
#ifndef LIBOMEGA_INTERNAL_H
#define LIBOMEGA_INTERNAL_H

#include <errno.h>

#include "core/geometry.h"
#include "libomega.h"

/**
 * struct omega - a session
 * @fd: the device, or -1
 * @embedded: the engine in its place, or NULL
 * @name: of its fabric; empty if that is private
 * @dropped: its lost messages that omega_drain() has reported; changed atomically
 */
struct omega {
	int fd;
	struct omega_embedded *embedded;
	char name[OMEGA_NAME_BYTES];
	__aligned_u64 dropped;
};

/* The engine, hosted in the caller's process. */
struct omega_embedded *omega_embedded_open(void);
void omega_embedded_close(struct omega_embedded *engine);
int omega_embedded_call(struct omega_embedded *engine, unsigned long command, void *argument);
void omega_embedded_interrupt(struct omega_embedded *engine);

/* Turns the engine's 0 or -errno into the C library's 0 or -1. */
static inline int omega_result(int err)
{
	if (!err)
		return 0;
	errno = -err;
	return -1;
}

#endif /* LIBOMEGA_INTERNAL_H */
