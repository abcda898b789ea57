// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/limits.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/string.h>
#include <linux/time64.h>

#include "dev/net/clock.h"
#include "uapi/omega.h"

/*
 * A new packet waits for the fabric to reach the time at which it was sent. So
 * that an overloaded fabric still answers, it gives up on time beyond this.
 */
#define MOST_TO_MAKE_UP_NS	(100 * NSEC_PER_MSEC)

/* The time of a cycle at 1 Mbit/s. */
static u32 slowest_cycle_ns(const struct omega_clock *clock)
{
	return clock->cell * 8 * NSEC_PER_USEC;
}

u64 omega_clock_span(const struct omega_clock *clock, u64 cycles)
{
	return clock->mbps ? mul_u64_u32_div(cycles, slowest_cycle_ns(clock), clock->mbps) : 0;
}

u64 omega_clock_time(const struct omega_clock *clock, u64 cycle)
{
	if (!clock->mbps || cycle == clock->cycle)
		return clock->ns;
	return clock->ns + 1 + omega_clock_span(clock, cycle - clock->cycle);
}

u64 omega_clock_cycle(const struct omega_clock *clock, u64 ns)
{
	if (ns < clock->ns)
		return clock->cycle;
	if (!clock->mbps)
		return OMEGA_SIM_MAX_TRACE_CYCLE;
	return clock->cycle + mul_u64_u32_div(ns - clock->ns, clock->mbps, slowest_cycle_ns(clock));
}

void omega_lag_note(struct omega_lag *lag, struct omega_clock *clock, u64 ns, u64 now)
{
	const u64 late_ns = now - ns;

	if (!clock->mbps || now < ns)
		return;

	if (lag->spell.lost_ns + late_ns > lag->max_ns) {
		lag->max_ns = lag->spell.lost_ns + late_ns;
		lag->spell.worst = true;
	}
	if (late_ns > MOST_TO_MAKE_UP_NS) {
		lag->spell.lost_ns += late_ns - MOST_TO_MAKE_UP_NS;
		clock->ns += late_ns - MOST_TO_MAKE_UP_NS;
	}
}

void omega_lag_work(struct omega_lag *lag, const struct omega_clock *clock, u64 cycles,
		    u64 work_ns, bool caught_up)
{
	lag->spell.cycles += cycles;
	lag->spell.work_ns += work_ns;
	if (lag->spell.worst)
		lag->mbps = min_t(u64, OMEGA_MAX_LINK_MBPS,
				  div64_u64(lag->spell.cycles * slowest_cycle_ns(clock),
					    lag->spell.work_ns + 1));
	if (caught_up)
		memset(&lag->spell, 0, sizeof(lag->spell));
}
