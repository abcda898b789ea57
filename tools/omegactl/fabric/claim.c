// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Asking a fabric for circuits. */
#include <errno.h>

#include "fabric/claim.h"

static __noreturn void claim_failed(void)
{
	if (errno == E2BIG)
		die("a set or a multicast has at most %u destinations and %u paths in all;\n"
		    "split it, or name paths with @PATH",
		    OMEGA_MAX_SET, OMEGA_MAX_SET_PATHS);
	session_die("claim circuits");
}

struct omega_answer *claim_in_order(const struct target *target, const struct request_list *list)
{
	struct omega_answer *answers = xcalloc(list->count, sizeof(*answers));

	if (omega_connect_batch(target->session, list->items, list->count, answers))
		claim_failed();
	return answers;
}

struct omega_answer *claim_all_or_none(const struct target *target, const struct request_list *list,
				       uint64_t timeout_ns)
{
	struct omega_answer *answers = xcalloc(list->count, sizeof(*answers));

	if (omega_connect_set(target->session, list->items, list->count, timeout_ns, answers))
		claim_failed();
	return answers;
}

uint32_t first_refusal(const struct request_list *list, const struct omega_answer *answers)
{
	uint32_t entry = 0;

	while (entry < list->count && answers[entry].status != OMEGA_BLOCKED &&
	       answers[entry].status != OMEGA_UNREACHABLE)
		entry++;
	return entry;
}
