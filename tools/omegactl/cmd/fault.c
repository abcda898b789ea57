// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl fault: break, mend and list the shared fabric's links and switches. */
#include <stdlib.h>

#include "fabric/child.h"
#include "output/damage.h"
#include "output/names.h"
#include "output/output.h"
#include "parse/values.h"

enum action {
	ACTION_LIST,
	ACTION_ADD,
	ACTION_CLEAR,
};

static const char *const actions[] = {
	[ACTION_LIST] = "list",
	[ACTION_ADD] = "add",
	[ACTION_CLEAR] = "clear",
};

struct config {
	enum action action;
	const char **places;
	size_t count;
	bool pairs;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct config *config = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &config->pairs;
		break;
	case ARGP_KEY_ARG:
		if (!state->arg_num) {
			config->action = parse_name("fault", arg, actions, ARRAY_SIZE(actions));
			break;
		}
		if (config->action == ACTION_LIST)
			die("'fault list' lists every fault, and takes no '%s'", arg);
		config->places = xgrow(config->places, config->count, sizeof(*config->places));
		config->places[config->count++] = arg;
		break;
	case ARGP_KEY_END:
		if (config->action == ACTION_ADD && !config->count)
			die("say what to break, as in B3 (a switch), B3.1 (a link) or in5");
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

static const struct argp argp = {
	.parser = parse_option,
	.args_doc = "add WHERE... [-- COMMAND...]\nclear [WHERE...]\nlist",
	.doc =
		"Break, mend and list the shared fabric's links and switches.\vWHERE is a switch (B3), one of its outputs (B3.1) or a source's line (in5). With a COMMAND, the new faults last while it runs, and the output and exit status are its own. 'clear' alone mends everything. Changes need CAP_SYS_ADMIN.",
	.children = (const struct argp_child[]) {
		{ .argp = &pairs_argp }, { .argp = &output_argp }, { .argp = &shared_argp }, {}
	},
};

static void set_faults(const struct target *target, uint32_t flags,
		       const struct omega_fault *faults, uint32_t count)
{
	if (omega_set_faults(target->session, flags, faults, count))
		session_die("change the shared fabric's faults");
}

/* What was already broken is someone else's, and stays so. */
static int run_with_faults(const struct target *target, struct omega_fault *faults, uint32_t count,
			   struct child *child)
{
	uint32_t added = 0;
	int status;

	for (uint32_t i = 0; i < count; i++)
		if (!target_has_fault(target, &faults[i]))
			faults[added++] = faults[i];

	child_defer_signals(child);
	set_faults(target, 0, faults, added);
	status = child_run(child);
	set_faults(target, OMEGA_FAULTS_CLEAR, faults, added);
	return status;
}

static void clear(const struct target *target, const struct omega_fault *faults, uint32_t count)
{
	set_faults(target, OMEGA_FAULTS_CLEAR, faults, count);
	for (uint32_t i = 0; i < count; i++)
		if (!target_has_fault(target, &faults[i]))
			note("%s was not among the faults",
			     name_fault(target->wiring, &faults[i]).text);
}

int cmd_fault(int argc, char **argv)
{
	struct config config = {};
	struct omega_fault *faults;
	int status = STATUS_DONE;
	struct target target;
	struct child child;
	uint32_t count;

	parse_arguments(&argp, child_split(&child, argc, argv), argv, &config);
	if (child.argv && config.action != ACTION_ADD)
		die("only 'fault add' runs a command");
	target_open(&target, NULL, TARGET_SHARED);
	faults = parse_faults(NULL, config.places, config.count, target.wiring, &count);

	if (child.argv) {
		status = run_with_faults(&target, faults, count, &child);
	} else {
		if (config.action == ACTION_ADD)
			set_faults(&target, 0, faults, count);
		else if (config.action == ACTION_CLEAR && config.count)
			clear(&target, faults, count);
		else if (config.action == ACTION_CLEAR)
			set_faults(&target, OMEGA_FAULTS_REPLACE, faults, 0);
		target_read_faults(&target);
		out_begin();
		out_target(&target);
		out_damage(&target, config.pairs);
		out_end();
	}

	free(faults);
	free(config.places);
	target_close(&target);
	return status;
}
