// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Turns a list of faults into a bitmap of links. */
#include <stdlib.h>

#include "broken.h"

u64 *omega_broken_links(const struct omega_wiring *wiring, const struct omega_fault *faults,
			u32 count)
{
	u64 *broken = calloc(wiring->links / 64 + 1, sizeof(*broken));

	if (!broken)
		return NULL;
	for (u32 i = 0; i < count; i++) {
		const struct omega_fault fault =
			omega_relabel_fault(wiring, OMEGA_TO_FABRIC, faults[i]);
		u32 first, links;

		if (omega_wiring_fault_links(wiring, &fault, &first, &links)) {
			free(broken);
			return NULL;
		}
		for (u32 link = first; link < first + links; link++)
			omega_set_bit(broken, link);
	}
	return broken;
}
