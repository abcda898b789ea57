/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef OMEGA_SIM_STATS_H
#define OMEGA_SIM_STATS_H

#include <linux/bitops.h>
#include <linux/minmax.h>
#include <linux/types.h>

#include "uapi/omega.h"

#define SIM_PERIODS		OMEGA_SIM_PERIODS

/* A bucket for each latency up to 2^SIM_EXACT_BITS, then half as many for each octave. */
#define SIM_EXACT_BITS		8
#define SIM_EXACT		((u32)BIT(SIM_EXACT_BITS))
#define SIM_BUCKETS		(SIM_EXACT + (32 - SIM_EXACT_BITS) * SIM_EXACT / 2)

enum sim_class { SIM_COLD, SIM_HOT, SIM_BYSTANDER, SIM_CLASSES };
enum sim_measure { SIM_LATENCY, SIM_NETWORK_LATENCY, SIM_MEASURES };

/* The classes from @first to @last, taken together, and how many @sources make them. */
struct sim_classes {
	enum sim_class first;
	enum sim_class last;
	u32 sources;
};

/**
 * struct sim_histogram - latencies
 * @inexact_count: those of %SIM_EXACT or more, which the buckets blur
 * @inexact_sum: their sum
 * @inexact_min: their least, or 0
 * @inexact_max: their greatest
 * @buckets: counts
 */
struct sim_histogram {
	u64 inexact_count;
	u64 inexact_sum;
	u32 inexact_min;
	u32 inexact_max;
	u64 buckets[SIM_BUCKETS];
};

/**
 * struct sim_mark - how things stood at the edge of a period
 * @cycle: measured cycles so far
 * @count: packets delivered in them
 * @sum: of their latencies
 * @busy: cycles for which packets filled the destinations' links
 * @queued: about how many packets were at their sources
 * @in_flight: packets in the network
 */
struct sim_mark {
	u64 cycle;
	u64 count[SIM_CLASSES];
	u64 sum[SIM_CLASSES][SIM_MEASURES];
	u64 busy[SIM_CLASSES];
	u64 queued;
	u64 in_flight;
};

/**
 * struct sim_stats - what is measured
 * @busy: as in a mark, but up to the tails of the packets that have been delivered
 * @marks: at the edges of the periods
 * @histograms: of the packets delivered in the measured cycles
 */
struct sim_stats {
	u64 busy[SIM_CLASSES];
	struct sim_mark marks[SIM_PERIODS + 1];
	struct sim_histogram histograms[SIM_CLASSES][SIM_MEASURES];
};

struct sim;

u64 omega_sim_stats_ratio(u64 a, u64 b);
u64 omega_sim_stats_load(u64 busy, u64 cycles, u32 links);
void omega_sim_stats_tally(const struct sim *sim, struct sim_mark *mark);
void omega_sim_stats_mark(struct sim *sim, u32 period);
bool omega_sim_stats_saturated(const struct sim *sim);
struct omega_sim_sample omega_sim_stats_sample(struct sim_classes classes,
					       const struct sim_mark *from,
					       const struct sim_mark *to);
void omega_sim_stats_class(const struct sim *sim, struct sim_classes classes,
			   struct omega_sim_class *result);

static __always_inline u32 sim_inexact_bucket(u32 latency)
{
	const u32 blur = __fls(latency) + 1 - SIM_EXACT_BITS;

	return blur * (SIM_EXACT / 2) + (latency >> blur);
}

static __always_inline void sim_histogram_add(struct sim_histogram *histogram, u32 latency)
{
	if (latency >= SIM_EXACT) {
		histogram->inexact_count++;
		histogram->inexact_sum += latency;
		if (unlikely(latency < histogram->inexact_min ||
			     latency > histogram->inexact_max)) {
			histogram->inexact_min = min_not_zero(histogram->inexact_min, latency);
			histogram->inexact_max = max(histogram->inexact_max, latency);
		}
		latency = sim_inexact_bucket(latency);
	}
	histogram->buckets[latency]++;
}

#endif /* OMEGA_SIM_STATS_H */
