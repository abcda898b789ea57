// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * For LD_PRELOAD: a device that is not fit for use, in the way that MOCK_DEVICE names.
 *
 *	denied		it does not open
 *	mute		it knows no ioctl
 *	old		it has no named fabrics
 *	info-only	it says that it has them, and knows no other ioctl
 *	no-batch	it makes a fabric and takes its faults, and then has no memory
 *	no-faults	it has none for the faults either
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

#include <omega.h>

static int device = -1;

static bool mocks(const char *way)
{
	return !strcmp(getenv("MOCK_DEVICE"), way);
}

/* The C library declares open() and ioctl() as variadic, so its headers are left out. */
int open(const char *path, int flags, mode_t mode)
{
	int (*real)(const char *path, int flags, ...) = dlsym(RTLD_NEXT, "open");

	if (strcmp(path, OMEGA_DEVICE))
		return real(path, flags, mode);
	if (mocks("denied")) {
		errno = EACCES;
		return -1;
	}
	device = real("/dev/null", flags);
	return device;
}

int open64(const char *path, int flags, mode_t mode)
{
	return open(path, flags, mode);
}

int ioctl(int fd, unsigned long command, void *argument)
{
	int (*real)(int fd, unsigned long command, ...) = dlsym(RTLD_NEXT, "ioctl");
	const bool is_full = mocks("no-batch") || mocks("no-faults");
	struct omega_info *info = argument;

	if (fd == device && command != OMEGA_IOC_INFO && is_full) {
		if (command == OMEGA_IOC_PRIVATE ||
		    (command == OMEGA_IOC_SET_FAULTS && mocks("no-batch")))
			return 0;
		errno = ENOMEM;
		return -1;
	}
	if (fd != device || command != OMEGA_IOC_INFO || mocks("mute"))
		return real(fd, command, argument);
	info->version = OMEGA_ABI_VERSION;
	info->features = OMEGA_FEATURE_FABRIC | (mocks("old") ? 0 : OMEGA_FEATURE_JOBS);
	info->network = (struct omega_network){ .ports = 8, .radix = 2 };
	return 0;
}
