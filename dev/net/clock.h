/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Cycles as times of CLOCK_MONOTONIC, and how far behind those a fabric has been. */
#ifndef OMEGA_NET_CLOCK_H
#define OMEGA_NET_CLOCK_H

#include <linux/types.h>

/**
 * struct omega_clock - when each cycle begins
 * @cycle: one that is not in the future
 * @ns: when that began
 * @mbps: the rate of the links, or 0 if cycles take no time
 * @cell: bytes that a link carries in a cycle
 */
struct omega_clock {
	u64 cycle;
	u64 ns;
	u32 mbps;
	u32 cell;
};

/**
 * struct omega_lag - the record of a fabric's lateness
 * @max_ns: the furthest that it has been behind
 * @mbps: the rate at which the CPU ran the links in the spell that @max_ns is of
 * @spell: since the fabric last caught up
 * @spell.lost_ns: time that it has given up on
 * @spell.work_ns: time spent running cycles
 * @spell.cycles: how many those were
 * @spell.worst: @max_ns is of this spell
 */
struct omega_lag {
	u64 max_ns;
	u32 mbps;
	struct {
		u64 lost_ns;
		u64 work_ns;
		u64 cycles;
		bool worst;
	} spell;
};

static inline void omega_clock_set(struct omega_clock *clock, u64 cycle, u64 ns)
{
	clock->cycle = cycle;
	clock->ns = ns;
}

/* How long @cycles take, rounded down. */
u64 omega_clock_span(const struct omega_clock *clock, u64 cycles);
/* When @cycle begins, rounded up. It is no earlier than the one that the clock was set to. */
u64 omega_clock_time(const struct omega_clock *clock, u64 cycle);
/* The first cycle that has not ended at @ns. Without pacing, one that is never reached. */
u64 omega_clock_cycle(const struct omega_clock *clock, u64 ns);

/* Notes that the fabric has reached @ns at @now. If it is too far behind, @clock is put back. */
void omega_lag_note(struct omega_lag *lag, struct omega_clock *clock, u64 ns, u64 now);
/* Notes that @cycles took @work_ns to run, and whether that ends the spell. */
void omega_lag_work(struct omega_lag *lag, const struct omega_clock *clock, u64 cycles,
		    u64 work_ns, bool caught_up);

#endif /* OMEGA_NET_CLOCK_H */
