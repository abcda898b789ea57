/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Clocks, processes and result rows for the benchmarks.
 *
 * A benchmark is a program NAME_bench.c, or a script NAME_bench.sh, that prints
 * rows on standard output. A line of its opening comment says where
 * tools/bench/run runs it, as in "Runs on: host uml": on the host, which is the
 * default, or on any kernel of omega-vm. omegactl is on the PATH, and
 * BENCH_PLACE in the environment names the place.
 */
#ifndef OMEGA_BENCH_H
#define OMEGA_BENCH_H

/* What nearly every benchmark needs comes with this header. */
#include <err.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <libomega.h>

/* For a baseline, ratio or target that a row does not have. */
#define BENCH_NONE NAN

/* Exits with @what and errno, unless @good. */
static inline void bench_check(bool good, const char *what)
{
	if (!good)
		err(1, "%s", what);
}

/* Returns @session, which must have opened. */
struct omega *bench_session(struct omega *session);
pid_t bench_fork(void);
void bench_kill(pid_t child);
/* Reads the messages of a listener for ever, as a thread or a process. */
void *bench_sink(void *listener);

double bench_clock(clockid_t clock);
/* Seconds that have passed. This is the clock to use in a guest. */
double bench_wall(void);
/* Seconds of CPU used by this process and the children it has waited for. */
double bench_cpu(void);

/* The least time, by @clock, that run(arg) takes in @tries calls. */
double bench_best(double (*clock)(void), unsigned int tries, void (*run)(void *arg), void *arg);

/*
 * Prints one row as a line of JSON. @baseline is in the same @unit as @value,
 * @ratio compares them so that higher is better, and @target is the least ratio
 * wanted.
 */
void bench_row(const char *name, double value, const char *unit, double baseline, double ratio,
	       double target);

#endif
