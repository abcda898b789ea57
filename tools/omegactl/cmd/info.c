// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl info: describe a fabric, its engine's limits and its faults. */
#include <stdio.h>

#include "fabric/target.h"
#include "output/counts.h"
#include "output/damage.h"
#include "output/output.h"
#include "parse/arguments.h"

#define MODULE_VERSION_FILE "/sys/module/omega/version"

static struct {
	struct network_options network;
	bool pairs;
} config;

static void parse_options(int argc, char **argv)
{
	add_pairs_option(&config.pairs);
	add_topology_options(&config.network);
	add_output_options();
	add_fabric_option();
	parse_arguments(argc, argv, NULL,
			"Describe a fabric: its parts, the permutations that it passes, its engine's limits and its faults.\vIt describes the shared fabric or, given a Network option, a private one, which needs no module.");
}

static void out_engine(const struct target *target, const struct omega_info *info)
{
	const bool no_messages = !target->shared || !(info->features & OMEGA_FEATURE_MESSAGES);

	OUT_FIELDS(F_UINT("link_mbps", "Link rate", info->link_mbps, .absent = no_messages,
			  .unit = info->link_mbps ? "Mbit/s" : "(not paced)"),
		   F_UINT("abi_version", "ABI version", info->version),
		   F_BOOL("features.fabric", NULL, info->features & OMEGA_FEATURE_FABRIC),
		   F_BOOL("features.simulate", NULL, info->features & OMEGA_FEATURE_SIMULATE),
		   F_BOOL("features.messages", NULL, info->features & OMEGA_FEATURE_MESSAGES),
		   F_BOOL("features.jobs", NULL, info->features & OMEGA_FEATURE_JOBS),
		   F_BOOL("features.hosts", NULL, info->features & OMEGA_FEATURE_HOSTS),
		   F_UINT("limits.batch", "Largest batch", info->max_batch, .unit = "requests"),
		   F_UINT("limits.set", "Largest set", info->max_set, .unit = "requests"),
		   F_UINT("limits.message", "Largest message", info->max_message, .unit = "bytes",
			  .absent = no_messages),
		   F_UINT("limits.queue_bytes", "Receive queue", info->queue_bytes, .unit = "bytes",
			  .absent = no_messages),
		   F_UINT("limits.file_bytes", NULL, info->file_bytes),
		   F_UINT("limits.module_bytes", NULL, info->module_bytes),
		   F_UINT(NULL, "Memory for a file", info->file_bytes >> 20, .unit = "MiB"),
		   F_UINT(NULL, "Memory in all", info->module_bytes >> 20, .unit = "MiB",
			  .absent = !info->module_bytes));
}

/* The two are installed apart, so the loaded module may be a stale one. */
static void out_versions(void)
{
	FILE *file = fopen(MODULE_VERSION_FILE, "re");
	char module[64];
	const bool known = file && fscanf(file, "%63s", module) == 1;

	OUT_FIELDS(F_STRING("version.omegactl", "omegactl version", OMEGA_RELEASE),
		   F_STRING("version.module", "Module version", known ? module : NULL));
	if (file)
		fclose(file);
}

int cmd_info(int argc, char **argv)
{
	struct omega_info info;
	struct target target __cleanup(target_close) = {};

	parse_options(argc, argv);
	target_open(&target, &config.network, TARGET_EITHER);
	if (omega_info(target.session, &info))
		session_die("describe the fabric");

	out_begin();
	out_target(&target);
	out_counts(&target);
	out_engine(&target, &info);
	out_versions();
	out_damage(&target, config.pairs);
	out_end();

	return STATUS_DONE;
}
