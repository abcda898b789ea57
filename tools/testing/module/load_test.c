// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Loading and unloading the module at $OMEGA_KO. Run this only in a guest. */
#include <glob.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>

#include "system.h"

#define SYSFS "/sys/class/omega/omega/"
#define DEBUGFS "/sys/kernel/debug/"

static int load(const char *parameters)
{
	static int module = -1;

	if (module < 0)
		module = open(getenv("OMEGA_KO"), O_RDONLY);
	return syscall(SYS_finit_module, module, parameters, 0);
}

static int unload(void)
{
	return syscall(SYS_delete_module, "omega", O_NONBLOCK);
}

static void check_nothing_left(void)
{
	CHECK(!exists("/dev/omega"));
	CHECK(!exists("/sys/class/omega"));
	CHECK(!exists("/sys/devices/virtual/omega"));
	CHECK(!exists("/sys/module/omega"));
	CHECK(!exists("/sys/kernel/tracing/events/omega"));
	CHECK(strstr(read_text("/proc/devices"), "mem"));
	CHECK(!strstr(read_text("/proc/devices"), "omega"));
}

static void start_unloaded(void)
{
	CHECK(getenv("OMEGA_KO"));
	CHECK(!unload() || errno == ENOENT);
}

TEST(parameters_shape_the_shared_fabric)
{
	static const struct {
		const char *parameters;
		int ports, radix, stages, extra_stages;
	} cases[] = {
		{ "", 8, 2, 3, 0 },
		{ "ports=2", 2, 2, 1, 0 },
		{ "ports=32 radix=4 extra_stages=1", 32, 4, 4, 1 },
		{ "ports=65536 radix=16", 65536, 16, 4, 0 },
	};

	start_unloaded();
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		CHECK_EQ(load(cases[i].parameters), 0);
		CHECK(exists("/dev/omega"));
		CHECK_EQ(atoi(read_text(SYSFS "ports")), cases[i].ports);
		CHECK_EQ(atoi(read_text(SYSFS "radix")), cases[i].radix);
		CHECK_EQ(atoi(read_text(SYSFS "stages")), cases[i].stages);
		CHECK_EQ(atoi(read_text(SYSFS "extra_stages")), cases[i].extra_stages);
		CHECK_EQ(unload(), 0);
		check_nothing_left();
	}
}

/* Whether a new record of @log is the module's and has both words. */
static bool logged(int log, const char *name, const char *allowed)
{
	char record[2048];
	ssize_t length;

	while ((length = read(log, record, sizeof(record) - 1)) > 0) {
		const char *text;

		record[length] = '\0';
		text = strstr(record, ";omega: ");
		if (text && strstr(text, name) && strstr(text, allowed))
			return true;
	}
	return false;
}

TEST(bad_parameter_is_named_in_the_log)
{
	static const struct {
		const char *parameters, *name, *allowed;
	} cases[] = {
		{ "ports=0", "ports", "power of two" },
		{ "ports=12", "ports", "power of two" },
		{ "ports=131072", "ports", "power of two" },
		{ "ports=many", "ports", "invalid" },
		{ "radix=3", "radix", "2, 4, 8 or 16" },
		{ "ports=8 radix=16", "radix", "ports" },
		{ "ports=8 extra_stages=3", "extra_stages", "" },
		{ "ports=65536 extra_stages=9", "extra_stages", "" },
	};
	int log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);

	start_unloaded();
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		CHECK_EQ(lseek(log, 0, SEEK_END), 0);
		CHECK_ERRNO(load(cases[i].parameters), EINVAL);
		if (!logged(log, cases[i].name, cases[i].allowed))
			FAIL("the log does not explain %s", cases[i].parameters);
		check_nothing_left();
	}
}

TEST(open_file_keeps_the_module)
{
	int device;

	start_unloaded();
	CHECK_EQ(load(""), 0);
	device = open("/dev/omega", O_RDWR);
	CHECK(device >= 0);
	CHECK_ERRNO(unload(), EWOULDBLOCK);
	close(device);
	CHECK_EQ(unload(), 0);
	check_nothing_left();
}

static bool soaking(void)
{
	return getenv("SOAK_LOAD");
}

static atomic_bool readers_done;
static atomic_uint values_read;

static void *read_sysfs(void *files)
{
	while (!readers_done)
		for (char **path = files; *path; path++)
			if (*read_text(*path))
				values_read++;
	return NULL;
}

SLOW_TEST(cycles_under_readers, 3600)
{
	int cycles = soaking() ? 200 : 4;
	pthread_t readers[2];
	glob_t files;

	start_unloaded();
	CHECK_EQ(load(""), 0);
	CHECK_EQ(glob(SYSFS "{*,sta*/*}", GLOB_BRACE, NULL, &files), 0);
	for (int i = 0; i < 2; i++)
		CHECK_EQ(pthread_create(&readers[i], NULL, read_sysfs, files.gl_pathv), 0);

	for (int cycle = 0; cycle < cycles; cycle++) {
		unsigned int before = values_read;

		/* Each unload meets readers that are under way. */
		while (values_read - before < 10)
			usleep(1000);
		CHECK_EQ(unload(), 0);
		CHECK_EQ(load(cycle % 2 ? "" : "ports=1024 extra_stages=1"), 0);
	}

	readers_done = true;
	for (int i = 0; i < 2; i++)
		pthread_join(readers[i], NULL);
	CHECK_EQ(unload(), 0);
	check_nothing_left();
	test_note("%d cycles, %u values read", cycles, values_read);
}

/* Only allocations with a caller at or above @address may be made to fail. */
static void fail_only_from(const char *address)
{
	CHECK_EQ(write_text(DEBUGFS "failslab/require-start", address), 0);
	CHECK_EQ(write_text(DEBUGFS "fail_page_alloc/require-start", address), 0);
	CHECK_EQ(write_text(DEBUGFS "fail_usercopy/require-start", address), 0);
}

/* A quick run takes a sample. The guest's last leak scan completes this test. */
SLOW_TEST(each_allocation_fails_in_turn, 900)
{
	int fail_nth = open("/proc/self/fail-nth", O_RDWR);
	int stride = soaking() ? 1 : 11, tries = 0, refusals = 0;

	if (fail_nth < 0)
		test_skip("this kernel cannot inject faults");
	start_unloaded();
	/* Modules lie above this address on x86-64, and no other is loaded. */
	fail_only_from("0xffffffffa0000000");

	for (int nth = 1 + test_random_below(stride); ; nth += stride, tries++) {
		char left[16] = "";
		int result, error;

		dprintf(fail_nth, "%d", nth);
		result = load("ports=2");
		error = errno;
		CHECK(pread(fail_nth, left, sizeof(left) - 1, 0) > 0);
		dprintf(fail_nth, "0");

		/* The kernel does without some of what it asks for. */
		if (!result)
			CHECK_EQ(unload(), 0);
		else if (error != ENOMEM)
			FAIL("failing allocation %d gave \"%s\"", nth, strerror(error));
		refusals += !!result;
		check_nothing_left();
		if (atoi(left))
			break;
	}

	fail_only_from("0");
	CHECK(refusals > 0);
	test_note("%d allocations failed in turn; %d of them failed the load", tries, refusals);
}
