/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A small TAP harness. It supplies main(), which runs each TEST in a process
 * group of its own, in the order of the source, under a time-out. Arguments
 * select tests by name or shell pattern; --list prints the names.
 *
 * TEST_SEED in the environment changes the random numbers, and TEST_TIMEOUT
 * every time-out.
 */
#ifndef OMEGA_TESTING_HARNESS_H
#define OMEGA_TESTING_HARNESS_H

/* What nearly every test needs of the C library comes with this header. */
#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ARRAY_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

struct test {
	const char *name;
	void (*run)(void);
	unsigned int seconds;
	struct test *next;
};

/* A test that may take @limit seconds. */
#define SLOW_TEST(id, limit)						\
	static void test_body_##id(void);				\
	static void __attribute__((constructor)) test_add_##id(void)	\
	{								\
		static struct test test = {				\
			.name = #id,					\
			.run = test_body_##id,				\
			.seconds = (limit),				\
		};							\
									\
		test_register(&test);					\
	}								\
	static void test_body_##id(void)

#define TEST(id) SLOW_TEST(id, 120)

/*
 * A check that fails ends its process with status 1, from any thread. A test
 * that forks must look at its children's statuses itself.
 */
#define FAIL(...) test_fail(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(cond) ((cond) ? (void)0 : FAIL("%s is false", #cond))
#define CHECK_EQ(a, b) test_check_eq(__FILE__, __LINE__, #a, #b, (a), (b))
#define CHECK_STR(a, b) test_check_str(__FILE__, __LINE__, #a, (a), (b))
#define CHECK_NEAR(a, b, tol) test_check_near(__FILE__, __LINE__, #a, (a), (b), (tol))
/* @call returns -1 and sets errno to @error, or returns -@error. */
#define CHECK_ERRNO(call, error) \
	test_check_errno(__FILE__, __LINE__, #call, (errno = 0, (call)), (error))

/* Prints a line of comment. */
void test_note(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Ends a test that does not apply here. */
void test_skip(const char *reason) __attribute__((noreturn));

/*
 * Each test starts from a seed of its own, so it draws the same numbers when
 * run alone. So does each thread: give threads different ones with test_seed().
 */
uint64_t test_random(void);
uint8_t test_random_byte(void);
uint32_t test_random_below(uint32_t bound);
void test_seed(uint64_t stream);

/* NULL, or what to call after each test. */
extern void (*test_settle)(void);

/* For the macros above. */
void test_register(struct test *test);
void test_fail(const char *file, int line, const char *format, ...)
	__attribute__((noreturn, format(printf, 3, 4)));
void test_check_eq(const char *file, int line, const char *a_text, const char *b_text,
		   long long a, long long b);
void test_check_str(const char *file, int line, const char *text, const char *a, const char *b);
void test_check_near(const char *file, int line, const char *text, double a, double b,
		     double tolerance);
void test_check_errno(const char *file, int line, const char *text, long long result, int error);

#endif
