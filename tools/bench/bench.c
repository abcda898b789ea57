// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "bench.h"

struct omega *bench_session(struct omega *session)
{
	bench_check(session, "open");
	return session;
}

pid_t bench_fork(void)
{
	const pid_t child = fork();

	bench_check(child >= 0, "fork");
	return child;
}

void bench_kill(pid_t child)
{
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
}

void *bench_sink(void *listener)
{
	static char buffer[OMEGA_MAX_MESSAGE];

	while (read(omega_fd(listener), buffer, sizeof(buffer)) > 0)
		;
	err(1, "read");
}

double bench_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

double bench_wall(void)
{
	return bench_clock(CLOCK_MONOTONIC);
}

double bench_cpu(void)
{
	struct rusage children;

	getrusage(RUSAGE_CHILDREN, &children);
	return bench_clock(CLOCK_PROCESS_CPUTIME_ID) +
	       children.ru_utime.tv_sec + children.ru_utime.tv_usec / 1e6 +
	       children.ru_stime.tv_sec + children.ru_stime.tv_usec / 1e6;
}

double bench_best(double (*clock)(void), unsigned int tries, void (*run)(void *arg), void *arg)
{
	double best = INFINITY;

	while (tries--) {
		double start = clock();

		run(arg);
		best = fmin(best, clock() - start);
	}
	return best;
}

static void print_text(const char *key, const char *text)
{
	printf("\"%s\": \"", key);
	for (; *text; text++)
		printf(*text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
	printf("\", ");
}

static void print_number(const char *key, double number, const char *end)
{
	if (isfinite(number))
		printf("\"%s\": %.6g%s", key, number, end);
	else
		printf("\"%s\": null%s", key, end);
}

void bench_row(const char *name, double value, const char *unit, double baseline, double ratio,
	       double target)
{
	putchar('{');
	print_text("name", name);
	print_number("value", value, ", ");
	print_text("unit", unit);
	print_number("baseline", baseline, ", ");
	print_number("ratio", ratio, ", ");
	print_number("target", target, "}\n");
	fflush(stdout);
}
