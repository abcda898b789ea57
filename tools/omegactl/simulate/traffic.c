// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Where a run's packets go, from a pattern or from files. */
#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "output/names.h"
#include "parse/requests.h"
#include "run.h"

/* Rates that were rounded to seven places or more may add up to a little over 1. */
#define RATE_SLACK	0.000001

/*
 * A trace, flows or a table of destinations, kept until exit: a pipe can be read
 * only once, and a file must not change between the points of a sweep.
 */
struct input {
	const char *text;
	const char *header;
	struct omega_network network;
	void *items;
	size_t count;
	struct omega_sim_array trace;
	uint32_t longest;	/* of the lengths in a trace */
	bool cycles;		/* brackets were read as cycles */
	struct input *next;
};

static void load_dests(struct input *input, enum option_id id, const struct omega_wiring *wiring)
{
	const uint32_t ports = wiring->network.ports;
	uint32_t *dests = xcalloc(ports, sizeof(*dests));
	struct request_options options = { .header = input->header };
	struct request_list list;

	requests_add(&options, id == OPT_FILE ? FROM_FILE :
			       id == OPT_DESTS ? FROM_DESTS : FROM_ARGUMENT, input->text);
	requests_load(&list, &options, wiring, true);

	for (uint32_t src = 0; src < ports; src++)
		dests[src] = OMEGA_SIM_SILENT;
	for (uint32_t i = 0; i < list.count; i++) {
		const struct omega_request *request = &list.items[i];

		if (request->flags & OMEGA_REQUEST_PATH)
			die("%s names a path, but simulated sources pick their own; write %u:%u",
			    name_request(request, 1).text, request->src, request->dst);
		if (dests[request->src] != OMEGA_SIM_SILENT)
			die("source %u has two destinations; give it one, or use --flows",
			    request->src);
		dests[request->src] = request->dst;
	}
	if (list.implied)
		note("%u port%s not named in a cycle: each sends to itself", list.implied,
		     plural(list.implied));
	input->items = dests;
	input->cycles = list.cycles;
	requests_free(&list);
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
	const char *text = settings->of[id].text, *header = settings->of[OPT_HEADER].text;
	const struct omega_wiring *wiring = settings->wiring;
	struct input *input;

	/* Traces and flows depend on the number of ports alone, but XOR tags on the geometry. */
	for (input = inputs; input; input = input->next)
		if (input->text == text && input->header == header &&
		    input->network.ports == wiring->network.ports &&
		    (id == OPT_TRACE || id == OPT_FLOWS ||
		     input->network.extra_stages == wiring->network.extra_stages))
			return input;
	for (input = inputs; input; input = input->next)
		if (input->text == text)
			refuse_pipe(id, text);

	input = xcalloc(1, sizeof(*input));
	*input = (struct input){ text, header, wiring->network, .next = inputs };
	inputs = input;
	if (id == OPT_TRACE)
		input->trace = trace_load(text, header, wiring, &input->longest);
	else if (id == OPT_FLOWS)
		input->items = flows_load(text, header, wiring, &input->count);
	else
		load_dests(input, id, wiring);
	return input;
}

static void set_trace(struct run *run, const struct input *input)
{
	if (run->sim.flow == OMEGA_SIM_WORMHOLE && input->longest > OMEGA_SIM_MAX_LENGTH)
		die("%s has a length of %u, and under wormhole a packet has at most %u flits;\n"
		    "cut that line into several",
		    input->text, input->longest, OMEGA_SIM_MAX_LENGTH);
	run->sim.trace = input->trace;
}

static void require_shares(const struct input *input, double scale)
{
	const struct flow *flows = input->items;
	double sum = 0, most = 0, unit;
	uint32_t busiest = 0;

	for (size_t i = 0; i < input->count; i++) {
		sum = flows[i].rate + (i && flows[i].src == flows[i - 1].src ? sum : 0);
		if (sum > most) {
			most = sum;
			busiest = flows[i].src;
		}
	}
	if (most * scale <= 1 + RATE_SLACK && most * scale * OMEGA_SIM_ONE >= 1)
		return;
	/* The largest scale that fits, rounded down to three digits. */
	unit = fmax(pow(10, floor(log10(1 / most)) - 2), 1.0 / OMEGA_SIM_ONE);
	if (unit * most > 1)
		die("%s: source %u sends %g in all; give rates as shares of a link, from 0 to 1",
		    input->text, busiest, most);
	die("%s: source %u sends %g in all, and a rate is a share of its link, from 1e-9 to 1;\n"
	    "--flows-scale %g makes the busiest source fill its link",
	    input->text, busiest, most * scale, floor((1 + RATE_SLACK) / most / unit) * unit);
}

/* A source's running sum is rounded, not each rate, so that rates which add up to 1 still do. */
static void set_flows(struct run *run, const struct input *input)
{
	const double scale = from_billionths(run->settings.of[OPT_FLOWS_SCALE].number);
	const struct flow *flows = input->items;
	uint32_t before = 0;
	double sum = 0;

	require_shares(input, scale);
	run->rates = sim_array_new(&run->sim.flows, input->count, sizeof(*run->rates));
	for (size_t i = 0; i < input->count; i++) {
		uint32_t after;

		if (i && flows[i].src != flows[i - 1].src) {
			before = 0;
			sum = 0;
		}
		sum += flows[i].rate * scale;
		after = lround(fmin(sum, 1) * OMEGA_SIM_ONE);
		run->rates[i] = (struct omega_sim_rate) {
			.src = flows[i].src, .dst = flows[i].dst, .rate = after - before,
		};
		run->senders += after && !before;
		run->total_load += from_billionths(after - before);
		before = after;
	}
}

/* Traffic in which every source that sends has the same load. */
static void set_dests(struct run *run)
{
	const struct settings *settings = &run->settings;
	const struct setting *pattern = &settings->of[OPT_PATTERN];
	const uint32_t ports = run->sim.network.ports;
	const uint32_t *dests = NULL;

	for (enum option_id id = OPT_REQUESTS; id <= OPT_DESTS; id++) {
		if (settings->of[id].set) {
			const struct input *input = input_get(settings, id);

			dests = input->items;
			run->read_cycles = input->cycles;
		}
	}
	if (pattern->set && strcasecmp(pattern->text, "uniform")) {
		run->dests = xcalloc(ports, sizeof(*run->dests));
		pattern_fill(pattern->text, ports, run->sim.seed, run->dests);
		dests = run->dests;
	}
	if (dests)
		run->sim.dests = sim_array(dests, ports, sizeof(*dests));

	for (uint32_t port = 0; port < (run->sim.sources ?: ports); port++)
		run->senders += !dests || dests[port] != OMEGA_SIM_SILENT;
	run->total_load = run->senders * from_billionths(run->sim.load);
}

void run_set_traffic(struct run *run)
{
	const struct settings *settings = &run->settings;

	if (settings->of[OPT_TRACE].set)
		set_trace(run, input_get(settings, OPT_TRACE));
	else if (settings->of[OPT_FLOWS].set)
		set_flows(run, input_get(settings, OPT_FLOWS));
	else
		set_dests(run);
}
