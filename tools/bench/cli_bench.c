// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * omegactl from start to exit: small jobs, and large ones beside a tenth of
 * themselves. A ratio of 1 for a large job means that its cost grew just as the
 * job did.
 *
 * Runs on: host
 */
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "bench.h"

#define SMALL_JOB_MS	10
/* Caches hold a larger share of the smaller job. */
#define LINEAR_ENOUGH	0.67

#define COMMAND(...) ((char *[]){ "omegactl", __VA_ARGS__, NULL })

struct cost {
	double wall;
	double cpu;
	double mib;
};

/* The least of each cost in @tries runs. The command reads @input, if there is one. */
static struct cost measure(char **argv, FILE *input, unsigned int tries)
{
	struct cost best = { INFINITY, INFINITY, INFINITY };
	posix_spawn_file_actions_t actions;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	if (input)
		posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);

	while (tries--) {
		const double cpu = bench_cpu(), wall = bench_wall();
		struct rusage usage;
		int status;
		pid_t pid;

		if (input)
			lseek(fileno(input), 0, SEEK_SET);
		if (posix_spawnp(&pid, argv[0], &actions, NULL, argv, environ) ||
		    wait4(pid, &status, 0, &usage) < 0 || !WIFEXITED(status) ||
		    WEXITSTATUS(status) > 1)
			errx(1, "omegactl %s failed", argv[1]);
		best.wall = fmin(best.wall, bench_wall() - wall);
		best.cpu = fmin(best.cpu, bench_cpu() - cpu);
		best.mib = fmin(best.mib, usage.ru_maxrss / 1024.0);
	}
	posix_spawn_file_actions_destroy(&actions);
	return best;
}

static void small_job(const char *name, char **argv)
{
	const double ms = measure(argv, NULL, 50).wall * 1e3;

	bench_row(name, ms, "ms", SMALL_JOB_MS, SMALL_JOB_MS / ms, 1);
}

/* The baseline is the smaller job's cost, times how much larger the other is. */
static void growth(const char *job, struct cost small, struct cost large, double times)
{
	char name[100];

	snprintf(name, sizeof(name), "%s: time", job);
	bench_row(name, large.cpu, "s", small.cpu * times, small.cpu * times / large.cpu,
		  LINEAR_ENOUGH);
	snprintf(name, sizeof(name), "%s: memory", job);
	bench_row(name, large.mib, "MiB", small.mib * times, small.mib * times / large.mib,
		  LINEAR_ENOUGH);
}

enum rows {
	REQUESTS,
	TRACE,
	SHUFFLED_TRACE,
};

static struct cost measure_file(char **argv, enum rows kind, long rows, long ports)
{
	FILE *file = fdopen(memfd_create("rows", MFD_CLOEXEC), "w");
	/* A tenth of the sources are busy in each cycle. */
	const long a_cycle = ports / 10;
	struct cost cost;

	bench_check(file, "cannot make a file");
	for (long row = 0; row < rows; row++) {
		if (kind != REQUESTS)
			fprintf(file, "%ld,", (kind == TRACE ? row : random() % rows) / a_cycle);
		fprintf(file, "%ld,%ld\n", random() % ports, random() % ports);
	}
	bench_check(!fflush(file), "cannot write a file");
	cost = measure(argv, file, 2);
	fclose(file);
	return cost;
}

static void file_job(const char *job, char **argv, enum rows kind, long rows, long ports)
{
	const struct cost small = measure_file(argv, kind, rows / 10, ports);

	growth(job, small, measure_file(argv, kind, rows, ports), 10);
}

int main(void)
{
	char **replay = COMMAND("sim", "--ports=64", "--trace=-");

	srandom(getpid());
	small_job("omegactl route, 8 ports", COMMAND("route", "--ports=8", "1:2"));
	small_job("omegactl route, 65,536 ports", COMMAND("route", "--ports=65536", "1:2"));
	small_job("omegactl plan, 8 ports", COMMAND("plan", "(0,6,4,7,3)(1,5)"));

	file_job("route a million requests, brief", COMMAND("route", "--ports=1024", "--brief"),
		 REQUESTS, 1000000, 1024);
	file_job("route a million requests, explained", COMMAND("route", "--ports=1024"), REQUESTS,
		 1000000, 1024);
	file_job("route a million requests, JSON", COMMAND("route", "--ports=1024", "--json"),
		 REQUESTS, 1000000, 1024);

	/* The job is the hops: ports times stages. */
	growth("route 65,536 ports, JSON",
	       measure(COMMAND("route", "--ports=8192", "--pattern=randperm", "--json"), NULL, 3),
	       measure(COMMAND("route", "--ports=65536", "--pattern=randperm", "--json"), NULL, 3),
	       65536.0 * 16 / (8192 * 13));

	file_job("replay ten million lines", replay, TRACE, 10000000, 64);
	file_job("replay ten million shuffled lines", replay, SHUFFLED_TRACE, 10000000, 64);
	return 0;
}
