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

/* The requests in the fabric's numbers, for free(), or NULL if those are the wiring's. */
static struct omega_request *relabel(const struct omega_wiring *wiring,
				     const struct request_list *list)
{
	struct omega_request *image;

	if (omega_wiring_topology(wiring) == OMEGA_TOPOLOGY_OMEGA)
		return NULL;
	image = xcalloc(list->count, sizeof(*image));
	for (uint32_t i = 0; i < list->count; i++)
		image[i] = omega_relabel_request(wiring, OMEGA_TO_FABRIC, list->items[i]);
	return image;
}

struct omega_answer *claim(struct target *target, const struct request_list *list, bool all_or_none,
			   uint64_t timeout_ns)
{
	const struct omega_wiring *wiring = target->wiring;
	const uint32_t count = list->count;
	struct omega_request *image __autofree = relabel(wiring, list);
	const struct omega_request *requests = image ?: list->items;
	struct omega_answer *answers = xcalloc(count, sizeof(*answers));

	while (all_or_none ?
	       omega_connect_set(target->session, requests, count, timeout_ns, answers) :
	       omega_connect_batch(target->session, requests, count, answers))
		retry_or_die(target);
	for (uint32_t i = 0; image && i < count; i++)
		answers[i] = omega_relabel_answer(wiring, answers[i]);

	/* At once, while those in the way are still there. A refusal stands without their names. */
	if (target->shared && first_refusal(list, answers) < count)
		users_read(&target->users, target);
	return answers;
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
