// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Turns a list of faults into a bitmap of links. */
#include <stdlib.h>

#include "broken.h"

u64 *omega_broken_links(const struct omega_geometry *geo, const struct omega_fault *faults,
			u32 count)
{
	u64 *broken = calloc(geo->links / 64 + 1, sizeof(*broken));

	if (!broken)
		return NULL;
	for (u32 i = 0; i < count; i++) {
		u32 first, links;

		if (omega_result(omega_geometry_fault_links(geo, &faults[i], &first, &links))) {
			free(broken);
			return NULL;
		}
		for (u32 link = first; link < first + links; link++)
			omega_set_bit(broken, link);
	}
	return broken;
}
