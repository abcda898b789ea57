// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The Flow control options, for any command that runs the simulator's rules. */
#include <string.h>

#include "flow.h"
#include "parse/preset.h"

static void take_option(const struct cli_option *option, const char *text)
{
	struct flow_options *options = option->into;

	options->given[option->id] = text;
	options->first = options->first ?: option->flag;
}

void add_flow_options(struct flow_options *options)
{
	ADD_OPTIONS(GROUP_FLOW, { .help = sim_options[OPT_FLOW].heading });
	for (enum option_id id = OPT_FLOW; id <= OPT_PLANES; id++)
		if (id != OPT_LENGTH)
			add_sim_option(GROUP_FLOW, id, take_option, options);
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
	const struct phrase ports = phrase("%u", sim->network.ports);
	const struct phrase radix = phrase("%u", sim->network.radix);
	const struct phrase extra_stages = phrase("%u", sim->network.extra_stages);
	const char *given[OPTIONS];
	struct settings settings;

	memcpy(given, options->given, sizeof(given));
	given[OPT_MACHINE] = machine ? machine->name : NULL;
	given[OPT_PORTS] = ports.text;
	given[OPT_RADIX] = radix.text;
	given[OPT_EXTRA_STAGES] = extra_stages.text;
	settings_resolve(&settings, given);
	for (enum option_id id = 0; id < OPTIONS; id++)
		settings_require(&settings, id, given[id]);
	flow_fill(sim, &settings);

	omega_wiring_free(settings.wiring);
}
