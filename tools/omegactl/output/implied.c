// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What cycles and switch settings made, which was not typed as requests. */
#include <stdlib.h>

#include "output/explain.h"
#include "output/output.h"
#include "parse/switches.h"

static bool is_permutation(const struct switches *switches)
{
	for (uint32_t src = 0; src < switches->ports; src++)
		if (switches->requests[src].src != src)
			return false;
	return true;
}

static void out_switches(const struct switches *switches)
{
	bool *seen __autofree = NULL;
	struct text cycles = {};

	if (!switches || !is_permutation(switches))
		return;
	seen = xcalloc(switches->ports, sizeof(*seen));
	for (uint32_t first = 0; first < switches->ports; first++) {
		for (uint32_t port = first; !seen[port]; port = switches->requests[port].dst) {
			text_add(&cycles, "%s%u%s", port == first ? "(" : " ", port,
				 switches->requests[port].dst == first ? ")" : "");
			seen[port] = true;
		}
	}
	out_text("The switches make the permutation %s.\n", cycles.bytes);
	/* In CSV it would be repeated on every row. */
	OUT_FIELDS(F_STRING(out_format == FORMAT_JSON ? "cycles" : NULL, NULL, cycles.bytes));
	free(cycles.bytes);
}

void out_implied(const struct request_list *list)
{
	out_switches(list->switches);
	if (list->cycles)
		out_text(CYCLES_NOTICE "\n");
	if (!list->implied)
		return;
	if (list->implied == 1)
		out_text("1 port is in no cycle, and so maps to itself.\n");
	else
		out_text("%u ports are in no cycle, and so each maps to itself.\n", list->implied);
	OUT_FIELDS(F_UINT("implied_fixed_ports", NULL, list->implied));
}
