// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl list: every shared fabric, from sysfs, since a user may not join them all. */
#include <dirent.h>
#include <errno.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "fabric/session.h"
#include "output/names.h"
#include "output/output.h"
#include "parse/arguments.h"

#define CLASS	"/sys/class/omega"

enum attribute {
	PORTS,
	RADIX,
	STAGES,
	EXTRA_STAGES,
	ACTIVE,
	MESSAGES,
	LINK_MBPS,
	ATTRIBUTES,
};

static const char *const files[ATTRIBUTES] = {
	[PORTS] = "ports",
	[RADIX] = "radix",
	[STAGES] = "stages",
	[EXTRA_STAGES] = "extra_stages",
	[ACTIVE] = "statistics/active",
	[MESSAGES] = "statistics/messages",
	[LINK_MBPS] = "link_mbps",
};

struct fabric {
	const char *name;
	unsigned long long values[ATTRIBUTES];
	uid_t maker;
};

static bool read_attribute(struct fabric *fabric, enum attribute attribute)
{
	char *path = xasprintf(CLASS "/%s/%s", fabric->name, files[attribute]);
	FILE *file = fopen(path, "re");
	struct stat status;
	const bool good = file && fscanf(file, "%llu", &fabric->values[attribute]) == 1 &&
			  !fstat(fileno(file), &status);

	/* The rate is its maker's to set. */
	if (good && attribute == LINK_MBPS)
		fabric->maker = status.st_uid;
	if (file)
		fclose(file);
	free(path);
	return good;
}

/* Returns false if the fabric went meanwhile. */
static bool read_fabric(struct fabric *fabric)
{
	for (enum attribute attribute = 0; attribute < ATTRIBUTES; attribute++)
		if (!read_attribute(fabric, attribute))
			return false;
	return true;
}

static void out_fabric(const struct fabric *fabric)
{
	const unsigned long long *values = fabric->values;
	const struct passwd *user = getpwuid(fabric->maker);
	struct name number;

	put_decimal(number.text, fabric->maker);
	OUT_ROW(F_STRING("name", "Name", fabric->name, .width = 16),
		F_UINT("uid", NULL, fabric->maker),
		F_STRING("user", "User", user ? user->pw_name : number.text, .width = 10),
		F_UINT("network.ports", "Ports", values[PORTS]),
		F_UINT("network.radix", "Radix", values[RADIX]),
		F_UINT("network.stages", "Stages", values[STAGES]),
		F_UINT("network.extra_stages", "Extra", values[EXTRA_STAGES]),
		F_UINT("link_mbps", "Mbit/s", values[LINK_MBPS]),
		F_UINT("active", "Circuits", values[ACTIVE]),
		F_UINT("messages", "Messages", values[MESSAGES]));
}

int cmd_list(int argc, char **argv)
{
	struct dirent **entries;
	int count;

	add_output_options();
	parse_arguments(argc, argv, NULL,
			"List the shared fabrics: the default one, and those that 'omegactl run' has made.");
	count = scandir(CLASS, &entries, NULL, versionsort);
	if (count < 0 && errno == ENOENT)
		open_die("list the fabrics", "");
	if (count < 0)
		die_errno("cannot read " CLASS);

	out_begin();
	out_table("fabrics");
	for (int i = 0; i < count; i++) {
		struct fabric fabric = { .name = entries[i]->d_name };

		if (fabric.name[0] != '.' && read_fabric(&fabric))
			out_fabric(&fabric);
		free(entries[i]);
	}
	out_close();
	out_end();
	free(entries);
	return STATUS_DONE;
}
