// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl info: describe a fabric, its engine's limits and its faults. */
#include <stdio.h>
#include <stdlib.h>

#include "fabric/target.h"
#include "output/counts.h"
#include "output/damage.h"
#include "output/output.h"

#define MODULE_VERSION_FILE "/sys/module/omega/version"

struct config {
	struct network_options network;
	bool pairs;
};

static error_t parse_option(int key, char *, struct argp_state *state)
{
	struct config *config = state->input;

	if (key != ARGP_KEY_INIT)
		return ARGP_ERR_UNKNOWN;
	state->child_inputs[0] = &config->pairs;
	state->child_inputs[1] = &config->network;
	return 0;
}

static const struct argp argp = {
	.parser = parse_option,
	.doc =
		"Describe a fabric: its parts, the permutations that it passes, its engine's limits and its faults.\vIt describes the shared fabric or, given a Network option, a private one, which needs no module.",
	.children = (const struct argp_child[]) {
		{ .argp = &pairs_argp }, { .argp = &topology_argp }, { .argp = &output_argp },
		{ .argp = &fabric_argp }, {}
	},
};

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
	struct config config = {};
	struct omega_info info;
	struct target target;

	parse_arguments(&argp, argc, argv, &config);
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

	free(config.network.faults);
	target_close(&target);
	return STATUS_DONE;
}
