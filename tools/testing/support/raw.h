/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* /dev/omega by bare ioctls, for tests. The shared fabric has 8 ports of radix 2. */
#ifndef OMEGA_TESTING_RAW_H
#define OMEGA_TESTING_RAW_H

#include <sys/ioctl.h>

#include <omega.h>

#include "system.h"

/* A pointer to a new argument, with its size filled in. */
#define ARG(name, ...) (&(struct omega_##name) { .size = sizeof(struct omega_##name), __VA_ARGS__ })
#define REQUEST(from, to) ((struct omega_request) { .src = (from), .dst = (to) })
#define BRANCH(from, to) ((struct omega_request) { (from), (to), 0, OMEGA_REQUEST_BRANCH })
/* Of 8 ports: LINK('B', 3, 1) is B3.1. */
#define LINK(stage, row, out) (((stage) - 'A' + 1) * 8 + ((row) - 1) * 2 + (out))

/* These end the test if the call fails. */
int open_shared(void);
int open_private(uint32_t ports, uint32_t radix, uint32_t extra_stages);
int open_listener(uint32_t port, uint32_t flags);
struct omega_answer ask(int fd, struct omega_request request);
/* It must be granted. */
uint64_t hold(int fd, uint32_t src, uint32_t dst);
void release(int fd, uint64_t handle);
void set_link(int fd, uint32_t link, bool broken);
struct omega_counters counters_of(int fd);
struct omega_info info_of(int fd);

/* These return what ioctl() does. */
int ask_batch(int fd, uint32_t flags, const struct omega_request *requests, uint32_t count,
	      struct omega_answer *answers);
int send_message(int fd, uint64_t handle, const void *data, uint32_t length, uint32_t flags);

/* A file under /sys/class/omega/omega. */
uint64_t sysfs_read(const char *name);
int sysfs_write(const char *name, const char *text);
/* Messages that are on their way hold links of the default fabric, but not for long. */
void await_no_circuit(void);

#endif
