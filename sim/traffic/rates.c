// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/errno.h>
#include <linux/nospec.h>

#include "sim/arrays.h"
#include "sim/traffic/rates.h"

#define FLOWS_PER_READ	16

/* Odd, and 2^32 over the golden ratio: it spreads any range of numbers evenly over all. */
#define SCATTER		0x9e3779b9U

static int add_flow(struct sim *sim, u32 index, const struct omega_sim_rate *flow)
{
	const u32 ports = sim_ports(sim);
	struct sim_traffic *traffic = &sim->traffic;
	struct sim_sender *sender;
	u32 dst;

	if (flow->src >= ports || flow->dst >= ports)
		return -ERANGE;
	sender = &traffic->senders[array_index_nospec(flow->src, ports)];
	dst = array_index_nospec(flow->dst, ports);
	if (flow->rate > OMEGA_SIM_ONE - sender->load)
		return -ERANGE;

	if (!sender->count++)
		sender->first = index;
	sender->load += flow->rate;
	traffic->rates[index] = (struct sim_rate) { sender->load, dst };
	traffic->demand[dst] += flow->rate;
	return 0;
}

int omega_sim_read_rates(struct sim *sim)
{
	const struct omega_sim_array *array = &sim->options.flows;
	struct omega_sim_rate flows[FLOWS_PER_READ];
	u32 src = 0;
	int err = 0;

	for (u32 done = 0, count; !err && done < array->count; done += count) {
		count = min_t(u32, array->count - done, FLOWS_PER_READ);
		err = omega_sim_read(sim, flows, sizeof(*flows), array, done, count);
		for (u32 i = 0; !err && i < count; src = flows[i++].src)
			err = flows[i].src < src || flows[i].pad ? -EINVAL :
			      add_flow(sim, done + i, &flows[i]);
	}
	return err;
}

/* The destination that 32 random bits stand for, even if they are known not to be small. */
u32 omega_sim_rates_pick(const struct sim *sim, u32 port, u32 bits)
{
	const struct sim_sender *sender = &sim->traffic.senders[port];
	const struct sim_rate *rates = &sim->traffic.rates[sender->first];
	const u32 point = sim_below(bits * SCATTER, sender->load);
	u32 first = 0;

	for (u32 left = sender->count; left > 1; left -= left / 2)
		first += sim_select(rates[first + left / 2 - 1].below <= point, left / 2, 0);
	return rates[first].dst;
}
