// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Asking a fabric for circuits. */
#include <errno.h>

#include "fabric/claim.h"

static void retry_or_die(struct target *target)
{
	if (errno == E2BIG)
		die("a set or a multicast has at most %u destinations and %u paths in all;\n"
		    "split it, or name paths with @PATH",
		    OMEGA_MAX_SET, OMEGA_MAX_SET_PATHS);
	if (!target_fall_back(target))
		session_die("claim circuits");
}

/* At once, while those in the way are still there. A refusal stands even without their names. */
static struct omega_answer *find_holders(struct target *target, const struct request_list *list,
					 struct omega_answer *answers)
{
	if (target->shared && first_refusal(list, answers) < list->count)
		users_read(&target->users, target);
	return answers;
}

struct omega_answer *claim_in_order(struct target *target, const struct request_list *list)
{
	struct omega_answer *answers = xcalloc(list->count, sizeof(*answers));

	while (omega_connect_batch(target->session, list->items, list->count, answers))
		retry_or_die(target);
	return find_holders(target, list, answers);
}

struct omega_answer *claim_all_or_none(struct target *target, const struct request_list *list,
				       uint64_t timeout_ns)
{
	struct omega_answer *answers = xcalloc(list->count, sizeof(*answers));

	while (omega_connect_set(target->session, list->items, list->count, timeout_ns, answers))
		retry_or_die(target);
	return find_holders(target, list, answers);
}

const struct omega_user *claim_holder(const struct target *target,
				      const struct omega_answer *answer)
{
	const struct omega_user *holder = users_circuit(&target->users, answer->holder_src);

	return holder && holder->dst == answer->holder_dst ? holder : NULL;
}

uint32_t first_refusal(const struct request_list *list, const struct omega_answer *answers)
{
	uint32_t entry = 0;

	while (entry < list->count && answers[entry].status != OMEGA_BLOCKED &&
	       answers[entry].status != OMEGA_UNREACHABLE)
		entry++;
	return entry;
}
