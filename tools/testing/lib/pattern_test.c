// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Named patterns, against their definitions on strings of digits. */
#include <libomega.h>
#include <libomega_pattern.h>

#include "harness.h"

static uint32_t dests[OMEGA_MAX_PORTS];

/* Digit @i, from the left, of where @name sends the port written @src. */
static int naive_digit(const char *name, const char *src, unsigned int i)
{
	const size_t bits = strlen(src);

	if (!strcmp(name, "bitcomp"))
		return src[i] == '0';
	if (!strcmp(name, "bitrev"))
		return src[bits - 1 - i] == '1';
	if (!strcmp(name, "shuffle"))
		return src[(i + 1) % bits] == '1';
	if (!strcmp(name, "unshuffle"))
		return src[(i + bits - 1) % bits] == '1';
	if (!strcmp(name, "butterfly"))
		return src[i == 0 ? bits - 1 : i == bits - 1 ? 0 : i] == '1';
	if (!strcmp(name, "exchange"))
		return src[i] == (i == bits - 1 ? '0' : '1');
	if (!strcmp(name, "cube:2"))
		return src[i] == (i == bits - 3 ? '0' : '1');
	if (!strcmp(name, "transpose"))
		return src[(i + bits / 2) % bits] == '1';
	return src[i] == '1';
}

static void check_digits(const char *name, unsigned int bits)
{
	CHECK_EQ(omega_pattern(name, 1U << bits, 1, dests), 0);
	for (uint32_t src = 0; src < 1U << bits; src++) {
		char digits[32] = "";
		uint32_t dst = 0;

		for (unsigned int i = 0; i < bits; i++)
			digits[i] = '0' + (src >> (bits - 1 - i) & 1);
		for (unsigned int i = 0; i < bits; i++)
			dst = 2 * dst + naive_digit(name, digits, i);
		CHECK_EQ(dests[src], dst);
	}
}

TEST(bit_patterns_move_digits)
{
	static const char *const names[] = {
		"identity", "bitcomp", "bitrev", "shuffle", "unshuffle", "butterfly", "exchange",
	};

	for (unsigned int bits = 1; bits <= 16; bits++) {
		for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
			check_digits(names[i], bits);
		if (bits > 2)
			check_digits("cube:2", bits);
		if (bits % 2 == 0)
			check_digits("transpose", bits);
	}
}

static void check_shift(const char *name, uint32_t by)
{
	CHECK_EQ(omega_pattern(name, 16, 1, dests), 0);
	for (uint32_t src = 0; src < 16; src++)
		CHECK_EQ(dests[src], (src + by) % 16);
}

TEST(shifts_wrap_around)
{
	check_shift("Neighbor", 1);
	check_shift("TORNADO", 7);
	check_shift("shift:010", 10);
	check_shift("Shift:35", 3);
	check_shift("shift:-1", 15);
}

/* Each of @outcomes tables of 4 destinations comes 1,000 times, within 5 deviations. */
static void check_even(const char *name, unsigned int outcomes)
{
	unsigned int counts[256] = {}, seen = 0;

	for (uint64_t seed = 0; seed < 1000 * outcomes; seed++) {
		CHECK_EQ(omega_pattern(name, 4, seed, dests), 0);
		if (outcomes < 256)
			CHECK_EQ(1 << dests[0] | 1 << dests[1] | 1 << dests[2] | 1 << dests[3], 15);
		counts[dests[0] << 6 | dests[1] << 4 | dests[2] << 2 | dests[3]]++;
	}
	for (unsigned int i = 0; i < 256; i++) {
		if (!counts[i])
			continue;
		CHECK_NEAR(counts[i], 1000, 160);
		seen++;
	}
	CHECK_EQ(seen, outcomes);
}

TEST(random_patterns_favour_no_outcome)
{
	check_even("randperm", 24);
	check_even("uniform", 256);
}

TEST(an_unknown_name_is_told_from_a_wrong_size)
{
	static const char *const unknown[] = {
		"", "bit", "shift", "shift:", "shift:K", "shift:1x", "shift: 1",
		"shift:99999999999999999999", "cube", "cube:I", "exchange:1",
	};

	for (size_t i = 0; i < ARRAY_LENGTH(unknown); i++)
		CHECK_ERRNO(omega_pattern(unknown[i], 8, 1, dests), ENOENT);
	CHECK_ERRNO(omega_pattern("cube:3", 8, 1, dests), ERANGE);
	CHECK_ERRNO(omega_pattern("cube:-1", 8, 1, dests), ERANGE);
	CHECK_ERRNO(omega_pattern("transpose", 8, 1, dests), EDOM);
	CHECK_ERRNO(omega_pattern("bitrev", 12, 1, dests), EDOM);
	CHECK_ERRNO(omega_pattern("bitrev", 1, 1, dests), EDOM);
	CHECK_ERRNO(omega_pattern("bitrev", 2 * OMEGA_MAX_PORTS, 1, dests), EDOM);
}

TEST(the_list_of_names_ends)
{
	CHECK_STR(omega_pattern_name(0), "uniform");
	CHECK_STR(omega_pattern_name(9), "shift:K");
	CHECK_STR(omega_pattern_name(13), "cube:I");
	CHECK(!omega_pattern_name(14));
}
