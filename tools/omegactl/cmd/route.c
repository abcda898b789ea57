// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl route: claim circuits in order, release them, and explain what happened. */
#include "fabric/claim.h"
#include "output/explain.h"
#include "output/output.h"
#include "parse/arguments.h"

static struct {
	struct network_options network;
	struct request_options requests;
	bool all_or_none;
	bool brief;
} config;

static void parse_options(int argc, char **argv)
{
	ADD_OPTIONS(GROUP_COMMAND,
		    { "--all-or-none", NULL, "Grant every request in one step, or none",
		      .given = &config.all_or_none },
		    { "--brief", NULL, "Give each answer without the switches on its way",
		      .given = &config.brief });
	add_topology_options(&config.network);
	add_request_options(&config.requests);
	add_output_options();
	add_fabric_option();
	parse_arguments(argc, argv, "REQUEST...",
			"Claim circuits in order, explain each, and release them.\vIt uses the shared fabric or, given a Network option, a private one, which needs no module. The exit status is 1 if a request was not granted.");
}

int cmd_route(int argc, char **argv)
{
	struct omega_answer *answers __autofree = NULL;
	struct request_list list __cleanup(requests_free) = {};
	struct target target __cleanup(target_close) = {};

	parse_options(argc, argv);
	target_open(&target, &config.network, TARGET_EITHER);
	requests_load(&list, &config.requests, target.wiring, true);

	answers = claim(&target, &list, config.all_or_none, 0);
	/* First, so that a slow reader of the output holds up nobody else. */
	if (omega_release_all(target.session))
		session_die("release circuits");
	out_routes(&target, &list, answers, config.brief);
	return first_refusal(&list, answers) < list.count ? STATUS_REFUSED : STATUS_DONE;
}
