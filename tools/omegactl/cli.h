/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What every command of omegactl uses: exit statuses, errors and memory. */
#ifndef OMEGACTL_CLI_H
#define OMEGACTL_CLI_H

#include <stdlib.h>

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif
#define __noreturn __attribute__((noreturn))
#define __printf(string, first) __attribute__((format(printf, string, first)))
#define __cleanup(function) __attribute__((cleanup(function)))

enum {
	STATUS_DONE,
	STATUS_REFUSED,		/* a request was not granted */
	STATUS_ERROR,
};

/*
 * A command gets "omegactl NAME" as argv[0] and returns its exit status. If
 * standard output could not be written, that becomes STATUS_ERROR at exit.
 * It runs once, so what it keeps to the end is static, and is not freed.
 */
int cmd_draw(int argc, char **argv);
int cmd_exec(int argc, char **argv);
int cmd_fault(int argc, char **argv);
int cmd_hold(int argc, char **argv);
int cmd_info(int argc, char **argv);
int cmd_list(int argc, char **argv);
int cmd_machines(int argc, char **argv);
int cmd_plan(int argc, char **argv);
int cmd_recv(int argc, char **argv);
int cmd_route(int argc, char **argv);
int cmd_run(int argc, char **argv);
int cmd_send(int argc, char **argv);
int cmd_sim(int argc, char **argv);
int cmd_stats(int argc, char **argv);
int cmd_sweep(int argc, char **argv);
int cmd_top(int argc, char **argv);

struct place;

/*
 * Each prints "omegactl: MESSAGE" on standard error. Say what is wrong, then what to do.
 * Given a @place, the message starts with: NAME:LINE: "TEXT":
 */
__printf(2, 3) void place_note(const struct place *place, const char *format, ...);
__printf(2, 3) __noreturn void place_die(const struct place *place, const char *format, ...);
#define note(...)	place_note(NULL, __VA_ARGS__)
#define die(...)	place_die(NULL, __VA_ARGS__)
/* Adds ": " and the text for errno. */
__printf(1, 2) __noreturn void die_errno(const char *format, ...);

/* These die rather than return NULL. */
void *xcalloc(size_t count, size_t size);
void *xreallocarray(void *array, size_t count, size_t size);
__printf(1, 2) char *xasprintf(const char *format, ...);

static inline void free_variable(void *pointer)
{
	free(*(void **)pointer);
}

/* As in "char *name __autofree = ...": what it points to is freed where its scope ends. */
#define __autofree __cleanup(free_variable)

/* Makes room for item number @count, in an array that only this function has grown. */
static inline void *xgrow(void *array, size_t count, size_t size)
{
	return count & (count - 1) ? array : xreallocarray(array, count ? 2 * count : 1, size);
}

static inline const char *plural(unsigned long long count)
{
	return count == 1 ? "" : "s";
}

#endif
