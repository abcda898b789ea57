// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl list: every shared fabric, from sysfs, since a user may not join them all. */
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "fabric/session.h"
#include "output/names.h"
#include "output/output.h"
#include "parse/arguments.h"

#define CLASS	"/sys/class/omega"

/* Returns false if the fabric went meanwhile. */
static bool read_attribute(const char *fabric, const char *name, uint64_t *value, uid_t *owner)
{
	FILE *file = fopen(phrase(CLASS "/%s/%s", fabric, name).text, "re");
	struct stat status = {};
	const bool good = file && fscanf(file, "%" SCNu64, value) == 1 &&
			  !fstat(fileno(file), &status);

	if (file)
		fclose(file);
	*owner = status.st_uid;
	return good;
}

static void out_fabric(const char *fabric)
{
	static const struct {
		const char *file;
		const char *key;
		const char *label;
	} attributes[] = {
		{ "ports", "network.ports", "Ports" },
		{ "radix", "network.radix", "Radix" },
		{ "stages", "network.stages", "Stages" },
		{ "extra_stages", "network.extra_stages", "Extra" },
		{ "link_mbps", "link_mbps", "Mbit/s" },
		{ "statistics/active", "active", "Circuits" },
		{ "statistics/messages", "messages", "Messages" },
	};
	struct field row[3 + ARRAY_SIZE(attributes)];
	const struct passwd *user;
	struct name number;
	uint64_t value;
	uid_t owner;

	for (size_t i = 0; i < ARRAY_SIZE(attributes); i++) {
		if (!read_attribute(fabric, attributes[i].file, &value, &owner))
			return;
		row[3 + i] = F_UINT(attributes[i].key, attributes[i].label, value);
	}
	/* The rate is its maker's to set. */
	if (!read_attribute(fabric, "link_mbps", &value, &owner))
		return;
	user = getpwuid(owner);
	put_decimal(number.text, owner);
	row[0] = F_STRING("name", "Name", fabric, .width = 16);
	row[1] = F_UINT("uid", NULL, owner);
	row[2] = F_STRING("user", "User", user ? user->pw_name : number.text, .width = 10);
	out_row(row, ARRAY_SIZE(row));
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
		if (entries[i]->d_name[0] != '.')
			out_fabric(entries[i]->d_name);
		free(entries[i]);
	}
	out_close();
	out_end();
	free(entries);
	return STATUS_DONE;
}
