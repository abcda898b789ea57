// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A fabric's faults and the pairs that they cut off. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <libomega_reach.h>

#include "output/damage.h"
#include "output/names.h"
#include "output/output.h"
#include "parse/arguments.h"

void add_pairs_option(bool *pairs)
{
	ADD_OPTIONS(GROUP_COMMAND,
		    { "--pairs", NULL, "List the pairs of ports that faults cut off",
		      .given = pairs });
}

static void out_fault_names(const struct target *target)
{
	char *names, *at;

	if (out_format == FORMAT_JSON) {
		out_array("faults");
		for (uint32_t i = 0; i < target->fault_count; i++)
			OUT_FIELDS(F_STRING("", NULL,
					    name_fault(target->wiring, &target->faults[i]).text));
		out_close();
		return;
	}

	names = xcalloc(target->fault_count + 1, sizeof("X32768.15 "));
	at = names;
	for (uint32_t i = 0; i < target->fault_count; i++)
		at = stpcpy(stpcpy(at, i ? " " : ""),
			    name_fault(target->wiring, &target->faults[i]).text);
	OUT_FIELDS(F_STRING("faults", NULL, names),
		   F_STRING(NULL, "Faults", *names ? names : "none"));
	free(names);
}

#define PUT_RUN(put, src, first, last)						\
	PUT_FIELDS(put, F_UINT("src", "Source", src),				\
		   F_UINT("first_dst", "First lost destination", first),	\
		   F_UINT("last_dst", "Last", last, .width = 5))

static int out_run(void *, uint32_t src, uint32_t first, uint32_t last)
{
	PUT_RUN(out_row, src, first, last);
	return 0;
}

void out_damage(const struct target *target, bool pairs)
{
	const uint64_t ports = target->wiring->network.ports;
	char of_all[32];
	uint64_t cut;

	if (omega_cut_count(target->wiring, target->faults, target->fault_count, &cut))
		die_errno("cannot count the pairs that are cut off");
	snprintf(of_all, sizeof(of_all), "of %llu", (unsigned long long)(ports * ports));
	/* In CSV the names would be repeated on every row. */
	if (!pairs || out_format != FORMAT_CSV)
		out_fault_names(target);
	OUT_FIELDS(F_UINT("cut_pairs", "Pairs cut off", cut, .unit = of_all));
	if (!pairs || (!cut && out_format == FORMAT_TEXT))
		return;

	out_text("\n");
	out_table("cut");
	PUT_RUN(out_header, 0, 0, 0);
	if (omega_cut_list(target->wiring, target->faults, target->fault_count, out_run, NULL))
		die_errno("cannot list the pairs that are cut off");
	out_close();
}
