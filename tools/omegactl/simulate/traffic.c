// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Where a run's packets go, from a pattern or from files. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "output/names.h"
#include "parse/requests.h"
#include "run.h"

/*
 * A trace or a table of destinations, kept until exit: a pipe can be read only
 * once, and a file must not change between the points of a sweep.
 */
struct input {
	const char *text;
	struct omega_network network;
	void *items;
	size_t count;
	struct input *next;
};

static uint32_t *load_dests(enum option_id id, const char *text, const struct omega_wiring *wiring)
{
	const uint32_t ports = wiring->network.ports;
	uint32_t *dests = xcalloc(ports, sizeof(*dests));
	struct request_options options = {};
	struct request_list list;

	requests_add(&options, id == OPT_FILE ? FROM_FILE :
			       id == OPT_DESTS ? FROM_DESTS : FROM_ARGUMENT, text);
	requests_load(&list, &options, wiring, true);

	for (uint32_t src = 0; src < ports; src++)
		dests[src] = OMEGA_SIM_SILENT;
	for (uint32_t i = 0; i < list.count; i++) {
		const struct omega_request *request = &list.items[i];

		if (request->flags & OMEGA_REQUEST_PATH)
			die("%s names a path, but simulated sources pick their own; write %u:%u",
			    name_request(request, 1).text, request->src, request->dst);
		if (dests[request->src] != OMEGA_SIM_SILENT)
			die("source %u has two destinations; give it one, or use --trace",
			    request->src);
		dests[request->src] = request->dst;
	}
	if (list.implied)
		note("%u port%s not named in a cycle: each sends to itself", list.implied,
		     plural(list.implied));
	free(list.items);
	return dests;
}

/* @text is a path, perhaps after @, or else requests, which name no pipe. */
static void refuse_pipe(enum option_id id, const char *text)
{
	const char *path = text + (id == OPT_DESTS && *text == '@');
	struct stat status;

	if (!strcmp(path, "-") || (!stat(path, &status) && !S_ISREG(status.st_mode)))
		die("'%s' can be read only once, and each network of the sweep must read it;\n"
		    "save it in a file, and give that file's name",
		    path);
}

static const struct input *input_get(const struct settings *settings, enum option_id id)
{
	static struct input *inputs;
	const struct omega_wiring *wiring = settings->wiring;
	const char *text = settings->of[id].text;
	struct input *input;

	/* A trace depends on the number of ports alone, but XOR tags on the whole geometry. */
	for (input = inputs; input; input = input->next)
		if (input->text == text && input->network.ports == wiring->network.ports &&
		    (id == OPT_TRACE ||
		     input->network.extra_stages == wiring->network.extra_stages))
			return input;
	for (input = inputs; input; input = input->next)
		if (input->text == text)
			refuse_pipe(id, text);

	input = xcalloc(1, sizeof(*input));
	*input = (struct input){ .text = text, .network = wiring->network, .next = inputs };
	inputs = input;
	if (id == OPT_TRACE)
		input->items = trace_load(text, NULL, wiring, &input->count);
	else
		input->items = load_dests(id, text, wiring);
	return input;
}

void run_set_traffic(struct run *run)
{
	const struct settings *settings = &run->settings;
	const struct setting *pattern = &settings->of[OPT_PATTERN];
	const uint32_t ports = run->sim.network.ports;

	if (settings->of[OPT_TRACE].set) {
		const struct input *input = input_get(settings, OPT_TRACE);

		run->trace = input->items;
		run->sim.trace = sim_array(run->trace, input->count, sizeof(*run->trace));
	}
	for (enum option_id id = OPT_REQUESTS; id <= OPT_DESTS; id++)
		if (settings->of[id].set)
			run->sim.dests = sim_array(input_get(settings, id)->items, ports,
						   sizeof(*run->dests));
	if (pattern->set && strcasecmp(pattern->text, "uniform")) {
		run->dests = sim_array_new(&run->sim.dests, ports, sizeof(*run->dests));
		pattern_fill(pattern->text, ports, run->sim.seed, run->dests);
	}
}
