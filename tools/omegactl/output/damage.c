// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A fabric's faults and the pairs that they cut off. */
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

char *out_fault_names(const struct target *target)
{
	struct text names = {};

	out_array("faults");
	for (uint32_t i = 0; i < target->fault_count; i++) {
		const struct name name = name_fault(target->wiring, &target->faults[i]);

		if (out_format == FORMAT_JSON)
			OUT_FIELDS(F_STRING("", NULL, name.text));
		text_add(&names, "%s%s", i ? " " : "", name.text);
	}
	out_close();
	return names.bytes;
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
	char *names __autofree = NULL;
	const unsigned long long ports = target->wiring->network.ports;
	uint64_t cut;

	if (omega_cut_count(target->wiring, target->faults, target->fault_count, &cut))
		die_errno("cannot count the pairs that are cut off");
	names = out_fault_names(target);
	/* With the pairs, the names would be repeated on every row of CSV. */
	OUT_FIELDS(F_STRING(out_format == FORMAT_CSV && !pairs ? "faults" : NULL, NULL, names),
		   F_STRING(NULL, "Faults", names ?: "none"),
		   F_UINT("cut_pairs", "Pairs cut off", cut,
			  .unit = phrase("of %llu", ports * ports).text));
	if (!pairs || (!cut && out_format == FORMAT_TEXT))
		return;

	out_titled_table("cut", "\n");
	PUT_RUN(out_header, 0, 0, 0);
	if (omega_cut_list(target->wiring, target->faults, target->fault_count, out_run, NULL))
		die_errno("cannot list the pairs that are cut off");
	out_close();
}
