// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Opening sessions, and saying why they do not open. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "fabric/session.h"
#include "parse/arguments.h"
#include "parse/words.h"

#define FABRIC_VARIABLE	"OMEGA_FABRIC"

#define OLD_MODULE \
	"the loaded omega module is older than this omegactl;\nreload it with 'sudo rmmod omega && sudo modprobe omega'"

static bool fabric_given;

void check_fabric_name(const char *what, const char *text)
{
	bool good = isalnum((unsigned char)text[0]) && strlen(text) < OMEGA_NAME_BYTES;

	for (const char *c = text; good && *c; c++)
		good = isalnum((unsigned char)*c) || strchr("._-", *c);
	if (!good)
		place_die(&(struct place) { .name = what, .text = text },
			  "a fabric's name is 1 to %u letters, digits, '.', '_' and '-', and starts with a letter or digit",
			  OMEGA_NAME_BYTES - 1);
}

/* The library reads the variable, and so do the commands that this one runs. */
static void choose_fabric(const char *name)
{
	if (setenv(FABRIC_VARIABLE, name, 1))
		die_errno("cannot set " FABRIC_VARIABLE);
}

static void take_fabric(const struct cli_option *option, const char *text)
{
	check_fabric_name(option->flag, text);
	choose_fabric(text);
}

void add_fabric_option(void)
{
	ADD_OPTIONS(GROUP_COMMAND,
		    { "--fabric", "NAME",
		      "Use this shared fabric (default: $" FABRIC_VARIABLE ", or else "
		      OMEGA_DEFAULT_FABRIC ")", .given = &fabric_given, .take = take_fabric });
}

void session_refuse_fabric(void)
{
	if (fabric_given)
		die("--fabric names a shared fabric, and a Network option asks for a private one;\n"
		    "leave out one or the other");
}

void session_die(const char *action)
{
	switch (errno) {
	case EPERM:
		die("cannot %s: that needs CAP_SYS_ADMIN;\n"
		    "run it with sudo, or on a fabric of your own from 'omegactl run'",
		    action);
	case ENOTTY:
		die("cannot %s: " OLD_MODULE, action);
	case ENOMEM:
		die("cannot %s: out of memory, or past your share of what 'omegactl info' shows;\n"
		    "try a smaller network",
		    action);
	default:
		die_errno("cannot %s", action);
	}
}

/* Joining fails with some of the errors that opening the device does. */
static bool device_opens(void)
{
	const int err = errno;
	struct omega *session = omega_join(OMEGA_DEFAULT_FABRIC);

	omega_close(session);
	errno = err;
	return session;
}

void open_die(const char *action, const char *otherwise)
{
	switch (errno) {
	case ENOENT:
	case ENODEV:
	case ENXIO:
		die("the omega module is not loaded (no " OMEGA_DEVICE ");\n"
		    "load it with 'sudo modprobe omega' or 'sudo insmod omega.ko'%s", otherwise);
	case EACCES:
	case EPERM:
		die("no permission to open " OMEGA_DEVICE ";\n"
		    "join group omega with 'sudo usermod -aG omega $USER' and log in again, or use sudo%s",
		    otherwise);
	case EPROTO:
	case ENOTTY:
		die(OLD_MODULE "%s", otherwise);
	default:
		session_die(action);
	}
}

struct omega *session_open(const struct omega_network *network, enum omega_engine engine)
{
	/* With no network the library would join OMEGA_FABRIC, which is none of this job's. */
	static const struct omega_network smallest = { .ports = 2, .radix = 2 };
	struct omega *session = omega_open(network ?: &smallest, engine);

	if (!session)
		open_die("make a private fabric", ";\nwith --engine embedded no module is needed");
	return session;
}

struct omega *session_join(const char *otherwise)
{
	const char *origin = fabric_given ? "--fabric" : FABRIC_VARIABLE;
	const char *name = getenv(FABRIC_VARIABLE);
	struct omega *session;

	if (name && *name)
		check_fabric_name(origin, name);
	session = omega_open(NULL, OMEGA_ENGINE_KERNEL);
	if (session)
		return session;

	if (name && errno == ENXIO && device_opens())
		die("there is no fabric '%s', which %s names;\n"
		    "'omegactl list' shows those that exist", name, origin);
	if (name && errno == EPERM && device_opens())
		die("fabric '%s' is another user's, and to join it needs CAP_SYS_ADMIN;\n"
		    "make your own with 'omegactl run'", name);
	open_die("open " OMEGA_DEVICE, otherwise);
}

struct omega *session_create(const char *name, const struct omega_network *network, uint32_t mbps)
{
	struct omega *session = omega_create(name, network, mbps);

	if (!session && errno == EEXIST)
		die("there is a fabric '%s' already;\n"
		    "choose another --name, or leave it out for a free one", name ?: "");
	if (!session)
		open_die("make the fabric", "");
	choose_fabric(omega_name(session));
	return session;
}

bool session_outgrew_kernel(const struct omega *session, enum omega_engine wanted)
{
	return errno == ENOMEM && wanted == OMEGA_ENGINE_AUTO &&
	       omega_engine(session) == OMEGA_ENGINE_KERNEL;
}
