// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl hold: keep circuits of the shared fabric, as flock(1) keeps a lock. */
#include <unistd.h>

#include "fabric/child.h"
#include "fabric/claim.h"
#include "output/explain.h"
#include "output/names.h"
#include "output/output.h"
#include "parse/arguments.h"

static struct {
	struct request_options requests;
	uint64_t wait_ns;
} config;

static void parse_options(int argc, char **argv)
{
	ADD_OPTIONS(GROUP_COMMAND,
		    { "--wait", "SECONDS",
		      "Wait this long, or 'forever', for all the circuits to be free, holding none meanwhile",
		      .letter = 'w', .ns = &config.wait_ns });
	add_request_options(&config.requests);
	add_output_options();
	add_shared_options();
	parse_arguments(argc, argv, "REQUEST... [-- COMMAND...]",
			"Keep circuits of the shared fabric while a command runs.\vIt gets all of the circuits or none; if none, the exit status is 1. With a COMMAND, the output and exit status are that command's, and if hold is killed, so are the command and all that it started. Without one, it lists the circuits and keeps them until a signal ends it.");
}

int cmd_hold(int argc, char **argv)
{
	char **command = child_split(&argc, argv);
	struct omega_answer *answers __autofree = NULL;
	struct request_list list __cleanup(requests_free) = {};
	struct target target __cleanup(target_close) = {};
	uint32_t refused;

	parse_options(argc, argv);
	/* Unless -f asks for it, standard input is the command's. */
	if (command && !config.requests.count)
		die("give the requests before --, as in: omegactl hold 0:3 -- sleep 10");
	target_open(&target, NULL, TARGET_SHARED);
	requests_load(&list, &config.requests, target.wiring, true);

	answers = claim(&target, &list, true, config.wait_ns);
	refused = first_refusal(&list, answers);
	/* Faults may have come during the wait. */
	if (refused < list.count)
		target_read_faults(&target);

	if (!command) {
		out_routes(&target, &list, answers, out_format == FORMAT_TEXT);
		while (refused == list.count)
			pause();
	} else if (refused == list.count) {
		return child_run(command, false);
	} else if (out_format != FORMAT_TEXT) {
		out_routes(&target, &list, answers, false);
	} else {
		note("%s %s%s; %s was not run",
		     name_request(&list.items[refused], request_length(&list, refused)).text,
		     verdict(&target, &answers[refused]).text,
		     name_process(claim_holder(&target, &answers[refused])).text, command[0]);
	}
	return STATUS_REFUSED;
}
