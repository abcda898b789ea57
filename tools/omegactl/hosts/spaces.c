// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The namespaces of hosts. Only a host's network lasts, kept by its interface: the
 * rest is made for each process that enters, so there is nothing to clean up.
 */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/capability.h>
#include <linux/nsfs.h>

#include <libomega_hosts.h>

#include "hosts/address.h"
#include "hosts/spaces.h"
#include "hosts/traffic.h"

/* Where a file system is mounted for a moment, to bind parts of it elsewhere. */
#define SCRATCH		"/proc"

/* These outlast exec, for tc, tcpdump and omegactl exec. They reach only the hosts. */
static void pass_on_capabilities(void)
{
	static const int wanted[] = {
		CAP_NET_ADMIN, CAP_NET_BIND_SERVICE, CAP_NET_RAW, CAP_SYS_ADMIN,
	};
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];

	if (syscall(SYS_capget, &header, sets))
		die_errno("cannot read this process's capabilities");
	for (size_t i = 0; i < ARRAY_SIZE(wanted); i++) {
		sets[CAP_TO_INDEX(wanted[i])].inheritable |= CAP_TO_MASK(wanted[i]);
		if (syscall(SYS_capset, &header, sets) ||
		    prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, wanted[i], 0, 0))
			die_errno("cannot pass capabilities to the command");
	}
}

/* Returns 0, or -1 with errno set. */
static int write_setting(const char *path, const char *text)
{
	const int fd = open(path, O_WRONLY | O_CLOEXEC);

	return fd < 0 || write(fd, text, strlen(text)) < 0 ? -1 : close(fd);
}

static void new_user_namespace(void)
{
	const struct phrase user = phrase("%u %u 1", geteuid(), geteuid());
	const struct phrase group = phrase("%u %u 1", getegid(), getegid());

	if (unshare(CLONE_NEWUSER) || write_setting("/proc/self/setgroups", "deny") ||
	    write_setting("/proc/self/uid_map", user.text) ||
	    write_setting("/proc/self/gid_map", group.text))
		die("cannot make a user namespace for the hosts: %s;\n"
		    "this machine may not allow ordinary users one: try sudo", strerror(errno));
	pass_on_capabilities();
}

void spaces_new_network(void)
{
	if (!unshare(CLONE_NEWNET))
		return;
	if (errno == EPERM) {
		new_user_namespace();
		if (!unshare(CLONE_NEWNET))
			return;
	}
	if (errno == ENOSPC)
		die("cannot make so many hosts: sysctl user.max_net_namespaces is too low");
	die_errno("cannot make a network namespace");
}

static void join_network(int network, uint32_t port)
{
	int owner;

	if (!setns(network, CLONE_NEWNET))
		return;
	owner = ioctl(network, NS_GET_USERNS);
	if (owner < 0 || setns(owner, CLONE_NEWUSER) || setns(network, CLONE_NEWNET))
		die_errno("cannot enter the host of port %u", port);
	close(owner);
	pass_on_capabilities();
}

static int locate(const struct target *target, uint32_t port)
{
	const int network = omega_locate(target->session, port);

	if (network >= 0)
		return network;
	if (errno == ENODEV)
		die("port %u of fabric %s has no host;\n"
		    "use exec inside 'omegactl run --hosts all', or name that fabric with --fabric",
		    port, omega_name(target->session));
	if (errno == EPERM)
		die("the host of port %u is another user's; try sudo", port);
	session_die("find the host");
}

static int bind_over(const char *from, const char *to)
{
	return mount(from, to, NULL, MS_BIND, NULL);
}

/* A sysfs shows the interfaces of whoever mounted it. A container may forbid a new one. */
static void show_interfaces(void)
{
	if (mount("sysfs", SCRATCH, "sysfs", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL) &&
	    errno == EPERM)
		return;
	if (bind_over(SCRATCH "/class/net", "/sys/class/net") ||
	    bind_over(SCRATCH "/devices/virtual/net", "/sys/devices/virtual/net") ||
	    umount(SCRATCH))
		die_errno("cannot show the host's interfaces in /sys");
}

static void show_names(const struct target *target)
{
	char *line __autofree = NULL;
	struct traffic traffic __cleanup(traffic_free) = traffic_read(target, "list the hosts");
	FILE *old = fopen("/etc/hosts", "re"), *new = NULL;
	size_t size = 0;

	if (!old)
		die("cannot read /etc/hosts, which the hosts' names are laid over: %s;\n"
		    "create it, even empty, or install netbase", strerror(errno));
	if (!mount("tmpfs", SCRATCH, "tmpfs", 0, NULL))
		new = fopen(SCRATCH "/hosts", "we");
	if (!new)
		die_errno("cannot name the hosts in /etc/hosts");

	for (uint32_t port = 0; port < target->wiring->network.ports; port++)
		if (traffic.ports[port].flags & OMEGA_PORT_HOST)
			address_print(new, port);
	while (getline(&line, &size, old) > 0)
		if (!address_is_ours(line))
			fputs(line, new);
	if (fchmod(fileno(new), 0644) || fclose(new) ||
	    bind_over(SCRATCH "/hosts", "/etc/hosts") || umount(SCRATCH))
		die_errno("cannot name the hosts in /etc/hosts");
	fclose(old);
}

void spaces_enter_host(const struct target *target, uint32_t port)
{
	const int network = locate(target, port);
	const struct phrase name = phrase(HOST_NAME, port);

	join_network(network, port);
	if (unshare(CLONE_NEWNS | CLONE_NEWUTS) ||
	    mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) ||
	    sethostname(name.text, strlen(name.text)))
		die_errno("cannot enter the host of port %u", port);
	show_interfaces();
	show_names(target);
	close(network);
}
