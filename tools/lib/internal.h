/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the files of libomega share, and its users do not see. */
#ifndef LIBOMEGA_INTERNAL_H
#define LIBOMEGA_INTERNAL_H

#include <errno.h>

#include "core/geometry.h"
#include "libomega.h"

const struct omega_geometry *omega_wiring_geometry(const struct omega_wiring *wiring);

/* Turns the engine's 0 or -errno into the C library's 0 or -1. */
static inline int omega_result(int err)
{
	if (!err)
		return 0;
	errno = -err;
	return -1;
}

#endif /* LIBOMEGA_INTERNAL_H */
