/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* libomega: named traffic patterns. The conventions are those of <libomega.h>. */
#ifndef LIBOMEGA_PATTERN_H
#define LIBOMEGA_PATTERN_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/**
 * omega_pattern() - give each source the destination that a pattern names
 * @name: one that omega_pattern_name() lists, in any letter case, with a
 *	decimal number, which may be negative, in place of K or I
 * @ports: a power of two, 2 to %OMEGA_MAX_PORTS
 * @seed: chooses among the random patterns, the same way on every machine
 * @dests: out: @ports destinations
 *
 * Every pattern is a permutation but "uniform", which draws each destination
 * on its own.
 *
 * Return: 0, or -1 with ENOENT for an unknown name, ERANGE if "cube:I" names
 * no bit of a port, and EDOM for a number of ports that the pattern does not
 * fit: "transpose" needs a power of four.
 */
int omega_pattern(const char *name, uint32_t ports, uint64_t seed, uint32_t *dests);

/* The name of pattern number @index, counting from 0, or NULL past the last. */
const char *omega_pattern_name(unsigned int index);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* LIBOMEGA_PATTERN_H */
