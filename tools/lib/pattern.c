// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Named traffic patterns. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "libomega_pattern.h"

enum pattern {
	UNIFORM, IDENTITY, BITCOMP, BITREV, SHUFFLE, TRANSPOSE, RANDPERM, NEIGHBOR, TORNADO, SHIFT,
	UNSHUFFLE, BUTTERFLY, EXCHANGE, CUBE, PATTERNS
};

/* After a colon comes a number. */
static const char *const names[PATTERNS] = {
	[UNIFORM] = "uniform",
	[IDENTITY] = "identity",
	[BITCOMP] = "bitcomp",
	[BITREV] = "bitrev",
	[SHUFFLE] = "shuffle",
	[TRANSPOSE] = "transpose",
	[RANDPERM] = "randperm",
	[NEIGHBOR] = "neighbor",
	[TORNADO] = "tornado",
	[SHIFT] = "shift:K",
	[UNSHUFFLE] = "unshuffle",
	[BUTTERFLY] = "butterfly",
	[EXCHANGE] = "exchange",
	[CUBE] = "cube:I",
};

const char *omega_pattern_name(unsigned int index)
{
	return index < PATTERNS ? names[index] : NULL;
}

static bool read_number(const char *text, long long *number)
{
	char *end;

	errno = 0;
	*number = strtoll(text, &end, 10);
	return !isspace((unsigned char)*text) && !errno && end != text && !*end;
}

/* Returns PATTERNS for an unknown name. */
static enum pattern pattern_find(const char *name, long long *number)
{
	const size_t length = strcspn(name, ":");

	for (enum pattern pattern = 0; pattern < PATTERNS; pattern++)
		if (!strncasecmp(name, names[pattern], length + 1) &&
		    (!name[length] || read_number(name + length + 1, number)))
			return pattern;
	return PATTERNS;
}

/* SplitMix64: a counter, scrambled. The remainder's bias is below 2^-48. */
static uint32_t random_below(uint64_t *state, uint32_t bound)
{
	uint64_t z = *state += 0x9e3779b97f4a7c15;

	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
	z = (z ^ z >> 27) * 0x94d049bb133111eb;
	return (z ^ z >> 31) % bound;
}

static uint32_t reverse(uint32_t port, unsigned int bits)
{
	uint32_t reversed = 0;

	for (; bits; bits--, port >>= 1)
		reversed = reversed << 1 | (port & 1);
	return reversed;
}

/* The caller masks off what lies above @bits. */
static uint32_t rotate_left(uint32_t port, unsigned int by, unsigned int bits)
{
	return port << by | port >> (bits - by);
}

/* To swap two bits is to flip both if they differ. */
static uint32_t swap_ends(uint32_t port, unsigned int bits)
{
	const uint32_t differ = (port ^ port >> (bits - 1)) & 1;

	return port ^ differ ^ differ << (bits - 1);
}

int omega_pattern(const char *name, uint32_t ports, uint64_t seed, uint32_t *dests)
{
	long long number = 0;
	const enum pattern pattern = pattern_find(name, &number);
	unsigned int bits;

	if (pattern == PATTERNS)
		return omega_result(-ENOENT);
	if (ports < 2 || ports > OMEGA_MAX_PORTS || ports & (ports - 1))
		return omega_result(-EDOM);
	bits = __builtin_ctz(ports);
	if (pattern == TRANSPOSE && bits % 2)
		return omega_result(-EDOM);
	if (pattern == CUBE && (number < 0 || number >= bits))
		return omega_result(-ERANGE);
	if (pattern == NEIGHBOR)
		number = 1;
	if (pattern == TORNADO)
		number = ports / 2 - 1;

	for (uint32_t src = 0; src < ports; src++) {
		uint32_t dst, other;

		switch (pattern) {
		case UNIFORM:
			dst = random_below(&seed, ports);
			break;
		case BITCOMP:
			dst = ~src;
			break;
		case BITREV:
			dst = reverse(src, bits);
			break;
		case SHUFFLE:
			dst = rotate_left(src, 1, bits);
			break;
		case UNSHUFFLE:
			dst = rotate_left(src, bits - 1, bits);
			break;
		case BUTTERFLY:
			dst = swap_ends(src, bits);
			break;
		case EXCHANGE:
		case CUBE:
			dst = src ^ 1U << number;
			break;
		case TRANSPOSE:
			dst = rotate_left(src, bits / 2, bits);
			break;
		case RANDPERM:
			/* Fisher and Yates, inside out. */
			other = random_below(&seed, src + 1);
			dst = other == src ? src : dests[other];
			dests[other] = src;
			break;
		default:
			/* Ports divide 2^32, so the low bits of a shift are all that matter. */
			dst = src + (uint32_t)number;
		}
		dests[src] = dst & (ports - 1);
	}
	return 0;
}
