/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Files, memory, processes and time, for tests. */
#ifndef OMEGA_TESTING_SYSTEM_H
#define OMEGA_TESTING_SYSTEM_H

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "harness.h"

#define FORMAT_BYTES	256
/* What printf() would print. It lasts to the end of the caller's block. */
#define FORMAT(...)	format_into((char [FORMAT_BYTES]) {}, __VA_ARGS__)

char *format_into(char text[FORMAT_BYTES], const char *format, ...)
	__attribute__((format(printf, 2, 3)));

bool exists(const char *path);
/* Returns the start of the file, or nothing; the thread's next call overwrites it. */
const char *read_text(const char *path);
/* The file must open. Returns 0 or a negative errno. */
int write_text(const char *path, const char *text);

/* Zeroed memory that children share. */
void *shared_memory(size_t bytes);
/* Memory with the given protection, which ends where a page that is not there begins. */
void *edge_memory(size_t bytes, int protection);

/* fork(), for a child that ends with _exit(0), or dies with its parent. */
pid_t spawn(void);
void reap(pid_t child);
void kill_and_reap(pid_t child);
/* Returns once @child sleeps in an ioctl() or a read(). */
void await_sleep(pid_t child);
/* How often this thread has slept. */
long sleeps(void);
/* From now on, SIGALRM interrupts a call every @microseconds; 0 stops that. */
void interrupt_every(long microseconds, int sa_flags);
double seconds_now(void);

#endif
