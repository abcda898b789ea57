// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl hold: keep circuits of the shared fabric, as flock(1) keeps a lock. */
#include <stdlib.h>
#include <unistd.h>

#include "fabric/child.h"
#include "fabric/claim.h"
#include "output/explain.h"
#include "output/names.h"
#include "output/output.h"
#include "parse/values.h"

struct config {
	struct request_options requests;
	uint64_t wait_ns;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct config *config = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &config->requests;
		break;
	case 'w':
		config->wait_ns = parse_seconds("--wait", arg);
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

static const struct argp argp = {
	.options = (const struct argp_option[]) {
		{ "wait", 'w', "SECONDS", 0,
		  "Wait this long, or 'forever', for all the circuits to be free, holding none meanwhile",
		  1 },
		{}
	},
	.parser = parse_option,
	.args_doc = "REQUEST... [-- COMMAND...]",
	.doc =
		"Keep circuits of the shared fabric while a command runs.\vIt gets all of the circuits or none; if none, the exit status is 1. With a COMMAND, the output and exit status are that command's, and if hold is killed, so are the command and all that it started. Without one, it lists the circuits and keeps them until a signal ends it.",
	.children = (const struct argp_child[]) {
		{ .argp = &requests_argp }, { .argp = &output_argp }, { .argp = &shared_argp }, {}
	},
};

int cmd_hold(int argc, char **argv)
{
	struct omega_answer *answers;
	int status = STATUS_REFUSED;
	struct config config = {};
	struct request_list list;
	struct target target;
	struct child child;
	uint32_t refused;

	parse_arguments(&argp, child_split(&child, argc, argv), argv, &config);
	/* Unless -f asks for it, standard input is the command's. */
	if (child.argv && !config.requests.count)
		die("give the requests before --, as in: omegactl hold 0:3 -- sleep 10");
	target_open(&target, NULL, TARGET_SHARED);
	requests_load(&list, &config.requests, target.wiring, true);

	answers = claim(&target, &list, true, config.wait_ns);
	refused = first_refusal(&list, answers);
	/* Faults may have come during the wait. */
	if (refused < list.count)
		target_read_faults(&target);

	if (!child.argv) {
		out_routes(&target, &list, answers, out_format == FORMAT_TEXT);
		while (refused == list.count)
			pause();
	} else if (refused == list.count) {
		child_defer_signals(&child);
		status = child_run(&child);
	} else if (out_format != FORMAT_TEXT) {
		out_routes(&target, &list, answers, false);
	} else {
		note("%s %s%s; %s was not run",
		     name_request(&list.items[refused], request_length(&list, refused)).text,
		     verdict(&target, &answers[refused]).text,
		     name_process(claim_holder(&target, &answers[refused])).text, child.argv[0]);
	}

	free(answers);
	requests_free(&list);
	target_close(&target);
	return status;
}
