// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/kernel.h>
#include <linux/math.h>
#include <linux/math64.h>

#include "sim/random.h"

/* Bits after the point. */
#define LOG_POINT	27
#define SCALE_POINT	16

/* A longer mean gap would overflow, and no run could tell the difference. */
#define MAX_MEAN_GAP	BIT_ULL(47)

#define LN2		2977044472U	/* times 2^32 */

/* Squaring a number doubles its logarithm, which brings up the next bit. */
static u64 fixed_log2(u64 number)
{
	const u32 whole = fls64(number) - 1;
	u64 mantissa = number << (63 - whole) >> 32, log = whole;

	for (u32 bit = 0; bit < LOG_POINT; bit++) {
		u32 carry;

		mantissa *= mantissa;
		carry = mantissa >> 63;
		mantissa >>= 31 + carry;
		log = log << 1 | carry;
	}
	return log;
}

/* The geometric distribution, by inversion: -log2 of a uniform number, scaled. */
u32 omega_sim_gaps_compute(const struct sim_gaps *gaps, u64 scale, u32 bits)
{
	const u32 whole = __fls(bits | 1), fraction = (bits | 1) << (31 - whole) << 1;
	const u32 *step = &gaps->log2[fraction >> (32 - SIM_LOG_STEP_BITS)];
	const u32 part = step[0] + sim_below(fraction << SIM_LOG_STEP_BITS, step[1] - step[0]);
	const u32 minus_log2 = ((32 - whole) << LOG_POINT) - part - 1;
	const u64 gap = mul_u64_u32_shr(scale, minus_log2, 32);

	return min_t(u64, gap >> (LOG_POINT + SCALE_POINT - 32), U32_MAX);
}

/*
 * Moves @birth on from packet to packet until it is @stop or later, and returns
 * how many it passed. Past saturation these can far outnumber a run's hops.
 */
u32 omega_sim_gaps_skip(const struct sim_gaps *gaps, u64 *random, u64 *birth, u32 stop)
{
	u64 state = *random, cycle = *birth;
	u32 count = 0;

	if (!gaps->scale) {
		*birth = stop;
		return stop - cycle;
	}

	for (; cycle < stop; count++)
		cycle += 1 + sim_gap(gaps, sim_random_begin(&state));
	*random = state;
	*birth = cycle;
	return count;
}

/* The gap falls as the random number rises: if a range's ends agree, all of it does. */
static void fill_table(struct sim_gaps *gaps)
{
	const u32 range = BIT(32 - SIM_GAP_TABLE_BITS);

	for (u32 i = 0; i < ARRAY_SIZE(gaps->table); i++) {
		const u32 longest = omega_sim_gaps_compute(gaps, gaps->scale, i * range);
		const u32 shortest = omega_sim_gaps_compute(gaps, gaps->scale, (i + 1) * range - 1);

		gaps->table[i] = longest == shortest && longest < SIM_GAP_UNKNOWN ? longest :
										    SIM_GAP_UNKNOWN;
	}
}

/* The scale for a packet in each cycle with chance p = @chances / @out_of. */
u64 omega_sim_gaps_scale(u32 chances, u64 out_of)
{
	u64 whole, rest, cycles;

	if (chances == out_of)
		return 0;
	if (chances > out_of >> 8)
		return div64_u64(BIT_ULL(LOG_POINT + SCALE_POINT),
				 fixed_log2(out_of) - fixed_log2(out_of - chances));

	/* Those two would cancel. 1 / -ln(1 - p) is 1 / p - 1 / 2, within p / 12. */
	whole = div64_u64_rem(out_of, chances, &rest);
	cycles = (min(whole, MAX_MEAN_GAP) << SCALE_POINT) + div_u64(rest << SCALE_POINT, chances);
	return mul_u64_u32_shr(cycles - BIT(SCALE_POINT - 1), LN2, 32);
}

void omega_sim_gaps_init(struct sim_gaps *gaps, u64 scale)
{
	const u32 steps = ARRAY_SIZE(gaps->log2) - 1;

	for (u32 i = 0; i <= steps; i++)
		gaps->log2[i] = fixed_log2(steps + i) - (SIM_LOG_STEP_BITS << LOG_POINT);
	gaps->scale = scale;
	fill_table(gaps);
}

/* Nearly normal, with a deviation of 2^16: twelve uniform numbers, less their mean. */
static s32 normal(u64 *random)
{
	s32 sum = -6 * U16_MAX;

	for (u32 i = 0; i < 12; i++)
		sum += (u16)sim_random(random);
	return sum;
}

/*
 * How many of @trials succeed, each with @chance in 2^32, by the normal distribution of
 * that mean and variance. It is for many trials.
 */
u32 omega_sim_binomial(u64 *random, u32 trials, u32 chance)
{
	const u64 mean = (u64)trials * chance;
	const s64 deviation = int_sqrt64(mul_u64_u32_shr(mean, -chance, 32));
	/* All with 16 bits after the point. */
	const s64 count = (s64)(mean >> 16) + (deviation * normal(random) >> 16) + (1 << 15);

	return min_t(u64, max_t(s64, count, 0) >> 16, trials);
}
