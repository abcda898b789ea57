/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Random numbers, in integers alone, so that every CPU draws the same ones. */
#ifndef OMEGA_SIM_RANDOM_H
#define OMEGA_SIM_RANDOM_H

#include <linux/compiler.h>
#include <linux/types.h>

#define SIM_LOG_STEP_BITS	8
#define SIM_GAP_TABLE_BITS	12
#define SIM_GAP_UNKNOWN		0xff

/**
 * struct sim_gaps - draws the cycles that pass without a new packet
 * @scale: 1 / -log2(chance that a cycle has none)
 * @log2: from 1 to 2, in even steps
 * @table: the gap, where the top bits of a random number settle it
 */
struct sim_gaps {
	u64 scale;
	u32 log2[(1 << SIM_LOG_STEP_BITS) + 1];
	u8 table[1 << SIM_GAP_TABLE_BITS];
};

u64 omega_sim_gaps_scale(u32 chances, u64 out_of);
void omega_sim_gaps_init(struct sim_gaps *gaps, u64 scale);
u32 omega_sim_gaps_compute(const struct sim_gaps *gaps, u64 scale, u32 bits);
u32 omega_sim_gaps_skip(const struct sim_gaps *gaps, u64 *random, u64 *birth, u32 stop);
u32 omega_sim_binomial(u64 *random, u32 trials, u32 chance);

/* SplitMix64, a hashed counter, but for its last step, which leaves the top 31 bits alone. */
static __always_inline u64 sim_random_begin(u64 *state)
{
	u64 x = *state += 0x9e3779b97f4a7c15ULL;

	x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ULL;
	return (x ^ x >> 27) * 0x94d049bb133111ebULL;
}

static __always_inline u64 sim_random_finish(u64 begun)
{
	return begun ^ begun >> 31;
}

static __always_inline u64 sim_random(u64 *state)
{
	return sim_random_finish(sim_random_begin(state));
}

/* The first state of one of a seed's streams. */
static inline u64 sim_random_stream(u64 seed, u32 stream)
{
	u64 state = sim_random(&seed) + stream;

	return sim_random(&state);
}

/* Maps 32 random bits evenly onto 0 to @bound - 1. */
static inline u32 sim_below(u32 bits, u32 bound)
{
	return (u64)bits * bound >> 32;
}

static inline u32 sim_random_below(u64 *state, u32 bound)
{
	return sim_below(sim_random(state), bound);
}

/* The gap that the top half of a random number stands for, or U32_MAX if it is longer. */
static __always_inline u64 sim_gap(const struct sim_gaps *gaps, u64 begun)
{
	const u64 gap = gaps->table[begun >> (64 - SIM_GAP_TABLE_BITS)];

	if (likely(gap != SIM_GAP_UNKNOWN))
		return gap;
	return omega_sim_gaps_compute(gaps, gaps->scale, sim_random_finish(begun) >> 32);
}

#endif /* OMEGA_SIM_RANDOM_H */
