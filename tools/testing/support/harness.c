// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <err.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "harness.h"

#define EXIT_SKIP 77

void (*test_settle)(void);

static struct test *tests, **last_test = &tests;
static uint64_t base_seed;
static __thread uint64_t random_state;

void test_register(struct test *test)
{
	*last_test = test;
	last_test = &test->next;
}

/* The finaliser of SplitMix64. */
static uint64_t mix(uint64_t x)
{
	x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
	x = (x ^ x >> 27) * 0x94d049bb133111eb;
	return x ^ x >> 31;
}

void test_seed(uint64_t stream)
{
	random_state = mix(stream);
}

uint64_t test_random(void)
{
	random_state += 0x9e3779b97f4a7c15;
	return mix(base_seed + random_state);
}

uint8_t test_random_byte(void)
{
	return test_random();
}

uint32_t test_random_below(uint32_t bound)
{
	return (test_random() >> 32) * bound >> 32;
}

void test_note(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	printf("# ");
	vprintf(format, args);
	putchar('\n');
	va_end(args);
}

void test_skip(const char *reason)
{
	test_note("%s", reason);
	_exit(EXIT_SKIP);
}

void test_fail(const char *file, int line, const char *format, ...)
{
	int error = errno;
	va_list args;

	va_start(args, format);
	printf("# %s:%d: ", file, line);
	vprintf(format, args);
	va_end(args);
	if (error)
		printf(" (last errno: %s)", strerror(error));
	putchar('\n');
	_exit(EXIT_FAILURE);
}

void test_check_eq(const char *file, int line, const char *a_text, const char *b_text,
		   long long a, long long b)
{
	if (a != b)
		test_fail(file, line, "%s is %lld, but %s is %lld", a_text, a, b_text, b);
}

void test_check_str(const char *file, int line, const char *text, const char *a, const char *b)
{
	if (!a || strcmp(a, b))
		test_fail(file, line, "%s is \"%s\", not \"%s\"", text, a ?: "(null)", b);
}

void test_check_near(const char *file, int line, const char *text, double a, double b,
		     double tolerance)
{
	if (!(fabs(a - b) <= tolerance))
		test_fail(file, line, "%s is %g, not within %g of %g", text, a, tolerance, b);
}

void test_check_errno(const char *file, int line, const char *text, long long result, int error)
{
	long long got = result == -1 && errno ? errno : -result;

	if (result >= 0 || got != error)
		test_fail(file, line, "%s returned %lld; wanted the error \"%s\"", text, result,
			  strerror(error));
}

static unsigned long long setting(const char *name, unsigned long long fallback)
{
	const char *text = getenv(name);

	return text ? strtoull(text, NULL, 10) : fallback;
}

static void run_child(const struct test *test)
{
	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	base_seed = setting("TEST_SEED", 1);
	for (const char *c = test->name; *c; c++)
		base_seed = mix(base_seed + *c);
	errno = 0;
	test->run();
	exit(EXIT_SUCCESS);
}

/* Returns the test's wait status. */
static int run(const struct test *test)
{
	pid_t child = fork();
	siginfo_t info;
	int status;

	if (child < 0)
		err(EXIT_FAILURE, "fork");
	if (!child)
		run_child(test);
	setpgid(child, child);

	alarm(setting("TEST_TIMEOUT", test->seconds));
	if (waitid(P_PID, child, &info, WEXITED | WNOWAIT))
		test_note("timed out");
	alarm(0);

	/* Whatever the test left running is gone, with its files, before the next. */
	kill(-child, SIGKILL);
	waitpid(child, &status, 0);
	while (waitpid(-child, NULL, 0) > 0)
		;
	if (test_settle)
		test_settle();
	if (WIFSIGNALED(status))
		test_note("ended by a signal: %s", strsignal(WTERMSIG(status)));
	return status;
}

static bool selected(const struct test *test, char **patterns)
{
	for (char **pattern = patterns; *pattern; pattern++)
		if (!fnmatch(*pattern, test->name, 0))
			return true;
	return !*patterns;
}

static void interrupt(int)
{
}

int main(int argc, char **argv)
{
	const struct sigaction on_alarm = { .sa_handler = interrupt };
	unsigned int count = 0, number = 0, failures = 0;
	const struct test *test;

	if (argc == 2 && !strcmp(argv[1], "--list")) {
		for (test = tests; test; test = test->next)
			puts(test->name);
		return EXIT_SUCCESS;
	}

	setvbuf(stdout, NULL, _IOLBF, 0);
	sigaction(SIGALRM, &on_alarm, NULL);
	prctl(PR_SET_CHILD_SUBREAPER, 1);

	for (test = tests; test; test = test->next)
		count += selected(test, argv + 1);
	if (!count)
		errx(EXIT_FAILURE, "no test to run; --list names them");
	printf("1..%u\n", count);

	for (test = tests; test; test = test->next) {
		bool skipped, failed;
		int status;

		if (!selected(test, argv + 1))
			continue;
		status = run(test);
		skipped = WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SKIP;
		failed = status && !skipped;
		failures += failed;
		printf("%s %u %s%s\n", failed ? "not ok" : "ok", ++number, test->name,
		       skipped ? " # SKIP" : "");
	}
	return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
