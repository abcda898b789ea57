/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Random traffic that is given as flows, each with a rate of its own. */
#ifndef OMEGA_SIM_RATES_H
#define OMEGA_SIM_RATES_H

#include "sim/state.h"

/**
 * struct sim_rate - a flow
 * @below: the sum of its source's rates, up to and with its own
 * @dst: its destination
 */
struct sim_rate {
	u32 below;
	u32 dst;
};

/**
 * struct sim_sender - the flows of one source
 * @scale: of its gaps, as in &struct sim_gaps
 * @load: the sum of their rates
 * @first: of them in &sim_traffic.rates
 * @count: how many they are
 */
struct sim_sender {
	u64 scale;
	u32 load;
	u32 first;
	u32 count;
};

int omega_sim_read_rates(struct sim *sim);
u32 omega_sim_rates_pick(const struct sim *sim, u32 port, u32 bits);

#endif /* OMEGA_SIM_RATES_H */
