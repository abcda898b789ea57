// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The Flow control options, for any command that runs the simulator's rules. */
#include <stdlib.h>
#include <string.h>

#include "flow.h"
#include "parse/preset.h"

static error_t flow_parse(int key, char *arg, struct argp_state *state)
{
	struct flow_options *options = state->input;
	const enum option_id id = key - KEY_OPTION;

	if (id < OPT_FLOW || id > OPT_PLANES)
		return ARGP_ERR_UNKNOWN;
	options->given[id] = arg;
	options->first = options->first ?: sim_options[id].flag;
	return 0;
}

const struct argp *flow_argp(void)
{
	static struct argp_option options[OPTIONS] = { { .doc = "Flow control:", .group = 10 } };
	static const struct argp argp = { .options = options, .parser = flow_parse };
	struct argp_option *next = options + 1;

	for (enum option_id id = OPT_FLOW; id <= OPT_PLANES; id++)
		if (id != OPT_LENGTH)
			*next++ = option_for_argp(id);
	return &argp;
}

void flow_fill(struct omega_sim *sim, const struct settings *settings)
{
	const struct setting *of = settings->of;

	sim->flow = of[OPT_FLOW].number;
	sim->buffer = of[OPT_BUFFER].number;
	sim->backoff = of[OPT_BACKOFF].number;
	sim->lanes = of[OPT_LANES].number;
	sim->planes = of[OPT_PLANES].number > 1 ? of[OPT_PLANES].number : 0;
	if (of[OPT_QUEUEING].number == QUEUEING_OUTPUT)
		sim->flags |= OMEGA_SIM_OUTPUT_QUEUES;
	if (of[OPT_QUEUEING].number == QUEUEING_DAMQ)
		sim->flags |= OMEGA_SIM_DAMQ;
	if (of[OPT_CREDIT_DELAY].set && !of[OPT_CREDIT_DELAY].number)
		sim->flags |= OMEGA_SIM_INSTANT_CREDIT;
}

void flow_choose(struct omega_sim *sim, const struct flow_options *options,
		 const struct machine *machine)
{
	char *ports = xasprintf("%u", sim->network.ports);
	char *radix = xasprintf("%u", sim->network.radix);
	char *extra_stages = xasprintf("%u", sim->network.extra_stages);
	const char *given[OPTIONS];
	struct settings settings;

	memcpy(given, options->given, sizeof(given));
	given[OPT_MACHINE] = machine ? machine->name : NULL;
	given[OPT_PORTS] = ports;
	given[OPT_RADIX] = radix;
	given[OPT_EXTRA_STAGES] = extra_stages;
	settings_resolve(&settings, given);
	for (enum option_id id = 0; id < OPTIONS; id++)
		settings_require(&settings, id, given[id]);
	flow_fill(sim, &settings);

	omega_wiring_free(settings.wiring);
	free(ports);
	free(radix);
	free(extra_stages);
}
