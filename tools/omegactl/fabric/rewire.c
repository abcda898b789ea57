// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Relabels what goes to a fabric and what comes back, since a fabric knows one wiring. */
#include <stdlib.h>

#include "fabric/claim.h"
#include "fabric/rewire.h"
#include "output/output.h"

static void relabel_faults(const struct target *target)
{
	struct omega_fault *faults = xcalloc(target->fault_count, sizeof(*faults));

	for (uint32_t i = 0; i < target->fault_count; i++)
		faults[i] = omega_relabel_fault(target->wiring, OMEGA_TO_FABRIC, target->faults[i]);
	if (omega_set_faults(target->session, OMEGA_FAULTS_REPLACE, faults, target->fault_count))
		session_die("set the faults");
	free(faults);
}

/* All wirings have the same switches, so a fault's name is read the same way in each. */
void rewired_open(struct target *target, const struct network_options *options,
		  enum target_kind kind)
{
	struct omega_network network;

	target_open(target, options, kind);
	if (options->topology == OMEGA_TOPOLOGY_OMEGA)
		return;

	network = target->wiring->network;
	omega_wiring_free(target->wiring);
	target->wiring = omega_topology_new(&network, options->topology);
	if (!target->wiring)
		die_errno("cannot describe the network");
	if (kind != TARGET_NO_FABRIC)
		relabel_faults(target);
}

static struct omega_answer *claim(struct target *target, const struct request_list *list,
				  bool all_or_none)
{
	return all_or_none ? claim_all_or_none(target, list, 0) : claim_in_order(target, list);
}

struct omega_answer *rewired_claim(struct target *target, const struct request_list *list,
				   bool all_or_none)
{
	const struct omega_wiring *wiring = target->wiring;
	struct request_list image = { .count = list->count };
	struct omega_answer *answers;

	if (omega_wiring_topology(wiring) == OMEGA_TOPOLOGY_OMEGA)
		return claim(target, list, all_or_none);

	image.items = xcalloc(list->count, sizeof(*image.items));
	for (uint32_t i = 0; i < list->count; i++)
		image.items[i] = omega_relabel_request(wiring, OMEGA_TO_FABRIC, list->items[i]);
	answers = claim(target, &image, all_or_none);
	for (uint32_t i = 0; i < list->count; i++)
		answers[i] = omega_relabel_answer(wiring, answers[i]);
	free(image.items);
	return answers;
}

void out_rewired(const struct target *target)
{
	const enum omega_topology topology = omega_wiring_topology(target->wiring);

	out_target(target);
	if (topology != OMEGA_TOPOLOGY_OMEGA)
		OUT_FIELDS(F_STRING("topology", NULL, omega_topology_name(topology)));
}
