/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Bitmaps, and the one of the links that a list of faults breaks. */
#ifndef LIBOMEGA_BROKEN_H
#define LIBOMEGA_BROKEN_H

#include "wiring.h"

/* Returns a bit for each of a fabric's links, for free(), or NULL with errno set. */
u64 *omega_broken_links(const struct omega_wiring *wiring, const struct omega_fault *faults,
			u32 count);

/* The word with its low @count bits set, or all of them. */
static inline u64 omega_ones(u32 count)
{
	return count < 64 ? (1ULL << count) - 1 : ~0ULL;
}

static inline void omega_set_bit(u64 *bits, u32 bit)
{
	bits[bit / 64] |= 1ULL << (bit % 64);
}

static inline bool omega_test_bit(const u64 *bits, u32 bit)
{
	return bits[bit / 64] >> (bit % 64) & 1;
}

/* Moves @bit on to the first that equals @value. If none before @end does, it stops there. */
static inline bool omega_seek_bit(const u64 *bits, bool value, u32 *bit, u32 end)
{
	for (u32 from = *bit; from < end; from = (from | 63) + 1) {
		const u64 word = (value ? bits[from / 64] : ~bits[from / 64]) >> (from % 64);

		if (word && from + __builtin_ctzll(word) < end) {
			*bit = from + __builtin_ctzll(word);
			return true;
		}
	}
	*bit = end;
	return false;
}

#endif /* LIBOMEGA_BROKEN_H */
