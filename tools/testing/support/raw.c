// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "raw.h"

#define SYSFS "/sys/class/omega/omega/"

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

struct omega_info info_of(int fd)
{
	struct omega_info *info = ARG(info);

	CHECK_EQ(ioctl(fd, OMEGA_IOC_INFO, info), 0);
	return *info;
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

uint64_t sysfs_read(const char *name)
{
	const char *text = read_text(FORMAT(SYSFS "%s", name));
	char *end;
	const uint64_t value = strtoull(text, &end, 10);

	CHECK(end != text);
	CHECK_STR(end, "\n");
	return value;
}

int sysfs_write(const char *name, const char *text)
{
	return write_text(FORMAT(SYSFS "%s", name), text);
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
		if (!exists(SYSFS) || !sysfs_read("statistics/active"))
			return;
}

static void __attribute__((constructor)) settle_after_each_test(void)
{
	test_settle = settle;
}
