/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The figures of a run, in one list for text, JSON, CSV and plots. */
#ifndef OMEGACTL_SIMULATE_MEASURES_H
#define OMEGACTL_SIMULATE_MEASURES_H

#include <math.h>

#include "run.h"

#define MAX_MEASURES 128

/**
 * struct measure - one figure
 * @field: its key, label, unit and value
 * @ci95: half the width of its 95% confidence interval, or NAN
 * @headline: it has a line of its own in text
 */
struct measure {
	struct field field;
	double ci95;
	bool headline;
};

/* Every run has the same ones in the same order; those that do not apply are absent. */
struct measures {
	struct measure items[MAX_MEASURES];
	unsigned int count;
	char store[4096];	/* for keys and labels that are put together */
	size_t stored;
	bool withheld;		/* estimates are null */
};

void measures_collect(struct measures *measures, const struct run *run);

/* A mean over the measured cycles that the engine gave in billionths, or NAN if it is withheld. */
static inline double run_mean(const struct run *run, uint64_t billionths)
{
	return run_is_withheld(run) ? NAN : from_billionths(billionths);
}

/* With --hot-fraction 0 all packets are cold, so that a sweep from 0 has no gap. */
static inline bool run_has_cold(const struct run *run)
{
	return run->settings.of[OPT_HOT_PORT].set;
}

#endif
