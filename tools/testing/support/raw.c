// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>

#include "raw.h"

int open_shared(void)
{
	const int fd = open(OMEGA_DEVICE, O_RDWR);

	CHECK(fd >= 0);
	return fd;
}

int open_private(uint32_t ports, uint32_t radix, uint32_t extra_stages)
{
	const struct omega_network network = { ports, radix, extra_stages, 0 };
	const int fd = open_shared();

	CHECK_EQ(ioctl(fd, OMEGA_IOC_PRIVATE, ARG(private, .network = network)), 0);
	return fd;
}

int open_listener(uint32_t port, uint32_t flags)
{
	const int fd = open_shared();

	CHECK_EQ(ioctl(fd, OMEGA_IOC_LISTEN, ARG(listen, .flags = flags, .port = port)), 0);
	return fd;
}

struct omega_answer ask(int fd, struct omega_request request)
{
	struct omega_connect *connect = ARG(connect, .request = request);

	CHECK_EQ(ioctl(fd, OMEGA_IOC_CONNECT, connect), 0);
	return connect->answer;
}

uint64_t hold(int fd, uint32_t src, uint32_t dst)
{
	const struct omega_answer answer = ask(fd, REQUEST(src, dst));

	CHECK_EQ(answer.status, OMEGA_GRANTED);
	return answer.handle;
}

void release(int fd, uint64_t handle)
{
	CHECK_EQ(ioctl(fd, OMEGA_IOC_RELEASE, ARG(release, .handle = handle)), 0);
}

void set_link(int fd, uint32_t link, bool broken)
{
	const struct omega_fault fault = { OMEGA_FAULT_LINK, link };

	CHECK_EQ(ioctl(fd, OMEGA_IOC_SET_FAULTS,
		       ARG(faults, .flags = broken ? 0 : OMEGA_FAULTS_CLEAR, .count = 1,
			   .faults = (uintptr_t)&fault)), 0);
}

struct omega_counters counters_of(int fd)
{
	struct omega_snapshot *snapshot = ARG(snapshot);

	CHECK_EQ(ioctl(fd, OMEGA_IOC_SNAPSHOT, snapshot), 0);
	return snapshot->counters;
}

int ask_batch(int fd, uint32_t flags, const struct omega_request *requests, uint32_t count,
	      struct omega_answer *answers)
{
	return ioctl(fd, OMEGA_IOC_CONNECT_BATCH,
		     ARG(connect_batch, .flags = flags, .count = count,
			 .requests = (uintptr_t)requests, .answers = (uintptr_t)answers));
}

int send_message(int fd, uint64_t handle, const void *data, uint32_t length, uint32_t flags)
{
	return ioctl(fd, OMEGA_IOC_SEND, ARG(send, .flags = flags, .handle = handle,
					     .data = (uintptr_t)data, .length = length));
}

static int sysfs_open(const char *name, int flags)
{
	char path[128];
	int fd;

	snprintf(path, sizeof(path), "/sys/class/omega/omega/%s", name);
	fd = open(path, flags);
	CHECK(fd >= 0);
	return fd;
}

uint64_t sysfs_read(const char *name)
{
	const int fd = sysfs_open(name, O_RDONLY);
	char text[32] = "", *end;
	uint64_t value;

	CHECK(read(fd, text, sizeof(text) - 1) > 1);
	close(fd);
	value = strtoull(text, &end, 10);
	CHECK_STR(end, "\n");
	return value;
}

int sysfs_write(const char *name, const char *text)
{
	const int fd = sysfs_open(name, O_WRONLY);
	const int result = write(fd, text, strlen(text)) < 0 ? -errno : 0;

	close(fd);
	return result;
}

void *edge_memory(size_t bytes, int protection)
{
	const size_t page = getpagesize(), span = (bytes + page - 1) / page * page;
	char *start = mmap(NULL, span + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	CHECK(start != MAP_FAILED);
	CHECK_EQ(mprotect(start, span, protection), 0);
	return start + span - bytes;
}

pid_t spawn(void)
{
	const pid_t child = fork();

	CHECK(child >= 0);
	if (!child)
		prctl(PR_SET_PDEATHSIG, SIGKILL);
	return child;
}

void reap(pid_t child)
{
	int status;

	CHECK_EQ(waitpid(child, &status, 0), child);
	CHECK_EQ(status, 0);
}

void kill_and_reap(pid_t child)
{
	int status;

	kill(child, SIGKILL);
	CHECK_EQ(waitpid(child, &status, 0), child);
	CHECK(!status || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
}

static void read_proc(pid_t pid, const char *name, char *text, size_t room)
{
	char path[64];
	ssize_t length;
	int fd;

	if (pid)
		snprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
	else
		snprintf(path, sizeof(path), "/proc/self/%s", name);
	fd = open(path, O_RDONLY);
	length = read(fd, text, room - 1);
	CHECK(length > 0);
	text[length] = '\0';
	close(fd);
}

void read_fdinfo(int fd, char *text, size_t room)
{
	char name[32];

	snprintf(name, sizeof(name), "fdinfo/%d", fd);
	read_proc(0, name, text, room);
}

void await_no_circuit(void)
{
	while (sysfs_read("statistics/active"))
		usleep(1000);
}

/* A test may end with messages on their way, whose links the next one needs. */
static void settle(void)
{
	for (int try = 0; try < 5000; try++, usleep(1000))
		if (access("/sys/class/omega/omega", F_OK) || !sysfs_read("statistics/active"))
			return;
}

static void __attribute__((constructor)) settle_after_each_test(void)
{
	test_settle = settle;
}

void await_sleep(pid_t child)
{
	for (;; usleep(1000)) {
		char stat[256], call[256], *end;
		long number;

		read_proc(child, "syscall", call, sizeof(call));
		read_proc(child, "stat", stat, sizeof(stat));
		CHECK(!strstr(stat, ") Z "));
		number = strtol(call, &end, 10);
		if (end != call && (number == SYS_ioctl || number == SYS_read) &&
		    strstr(stat, ") S "))
			return;
	}
}

static void ignore(int)
{
}

void interrupt_every(long microseconds, int sa_flags)
{
	const struct sigaction action = { .sa_handler = ignore, .sa_flags = sa_flags };
	const struct timeval period = { .tv_usec = microseconds };

	sigaction(SIGALRM, &action, NULL);
	CHECK_EQ(setitimer(ITIMER_REAL, &(struct itimerval) { period, period }, NULL), 0);
}

double seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}
