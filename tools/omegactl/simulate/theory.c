// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Accepted load by formula. */
#include <math.h>

#include "theory.h"

/* A timed run in a healthy network, whose sources are all alike. */
static bool is_steady_and_even(const struct omega_sim *sim)
{
	return sim->cycles && !sim->faults.count && !sim->dests.count && !sim->flows.count &&
	       !sim->bystanders && !sim->hot_from && !sim->hot_until;
}

/*
 * An output of a k x k switch is idle if each input, busy with probability p,
 * passes it over. The inputs must be independent, and after an extra stage they
 * are not.
 */
double theory_patel(const struct run *run)
{
	const struct omega_wiring *wiring = run->settings.wiring;
	const struct omega_sim *sim = &run->sim;
	double p = from_billionths(sim->load);

	if (!is_steady_and_even(sim) || sim->flow != OMEGA_SIM_DROP || sim->length != 1 ||
	    sim->hot_fraction || sim->sources != sim->network.ports || sim->network.extra_stages ||
	    sim->planes || sim->burst)
		return NAN;

	for (uint32_t stage = 0; stage < wiring->stages; stage++) {
		const double k = wiring->switch_size[stage];

		p = 1 - pow(1 - p / k, k);
	}
	return p;
}

/*
 * The hot port gets its share of all packets, and takes one at a time: for as
 * long as its link needs or, if that is longer, its memory module.
 */
double theory_hot_spot_bound(const struct run *run)
{
	const struct omega_sim *sim = &run->sim;
	const double h = from_billionths(sim->hot_fraction);
	const double share = h + (1 - h) / sim->network.ports;
	const double service = fmax(sim->length, sim->memory_cycles);

	if (!is_steady_and_even(sim) || !sim->hot_fraction || sim->flow == OMEGA_SIM_DROP ||
	    sim->flags & OMEGA_SIM_COMBINING)
		return NAN;
	return fmin(1, sim->length / (service * sim->sources * share));
}
