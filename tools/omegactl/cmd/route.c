// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl route: claim circuits in order, release them, and explain what happened. */
#include <stdlib.h>

#include "fabric/claim.h"
#include "output/explain.h"
#include "output/output.h"

struct config {
	struct network_options network;
	struct request_options requests;
	bool all_or_none;
	bool brief;
};

enum {
	KEY_ALL_OR_NONE = 0x100,
	KEY_BRIEF,
};

static error_t parse_option(int key, char *, struct argp_state *state)
{
	struct config *config = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &config->network;
		state->child_inputs[1] = &config->requests;
		break;
	case KEY_ALL_OR_NONE:
		config->all_or_none = true;
		break;
	case KEY_BRIEF:
		config->brief = true;
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

static const struct argp argp = {
	.options = (const struct argp_option[]) {
		{ "all-or-none", KEY_ALL_OR_NONE, NULL, 0,
		  "Grant every request in one step, or none", 1 },
		{ "brief", KEY_BRIEF, NULL, 0,
		  "Give each answer without the switches on its way", 1 },
		{}
	},
	.parser = parse_option,
	.args_doc = "REQUEST...",
	.doc =
		"Claim circuits in order, explain each, and release them.\vIt uses the shared fabric or, given a Network option, a private one, which needs no module. The exit status is 1 if a request was not granted.",
	.children = (const struct argp_child[]) {
		{ .argp = &topology_argp }, { .argp = &requests_argp }, { .argp = &output_argp },
		{ .argp = &fabric_argp }, {}
	},
};

int cmd_route(int argc, char **argv)
{
	struct omega_answer *answers;
	struct config config = {};
	struct request_list list;
	struct target target;
	bool refused;

	parse_arguments(&argp, argc, argv, &config);
	target_open(&target, &config.network, TARGET_EITHER);
	requests_load(&list, &config.requests, target.wiring, true);

	answers = claim(&target, &list, config.all_or_none, 0);
	/* First, so that a slow reader of the output holds up nobody else. */
	if (omega_release_all(target.session))
		session_die("release circuits");
	out_routes(&target, &list, answers, config.brief);
	refused = first_refusal(&list, answers) < list.count;

	free(answers);
	requests_free(&list);
	free(config.network.faults);
	target_close(&target);
	return refused ? STATUS_REFUSED : STATUS_DONE;
}
