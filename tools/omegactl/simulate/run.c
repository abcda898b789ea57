// SPDX-License-Identifier: GPL-2.0 OR MIT
/* One simulation, from its options to its results. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <time.h>

#include "fabric/target.h"
#include "flow.h"
#include "output/names.h"
#include "parse/requests.h"
#include "parse/values.h"
#include "run.h"

static struct omega_sim_array sim_array(const void *items, uint32_t count, uint32_t item_size)
{
	return (struct omega_sim_array){ (uintptr_t)items, count, item_size };
}

/* Points @array at @count new items, and returns them. */
static void *sim_array_new(struct omega_sim_array *array, uint32_t count, uint32_t item_size)
{
	void *items = xcalloc(count, item_size);

	*array = sim_array(items, count, item_size);
	return items;
}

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
		input->items = trace_load(text, wiring, &input->count);
	else
		input->items = load_dests(id, text, wiring);
	return input;
}

static void set_traffic(struct run *run)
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

static void set_faults(struct run *run, const char *text)
{
	uint32_t count;

	run->faults = parse_faults("--fault", &text, 1, run->settings.wiring, &count);
	if (count)
		run->sim.faults = sim_array(run->faults, count, sizeof(*run->faults));
}

static void set_tables(struct run *run, unsigned int details)
{
	const struct omega_wiring *wiring = run->settings.wiring;
	struct omega_sim *sim = &run->sim;

	if (details & PER_PACKET && !run->trace)
		die("--per-packet applies only to --trace");

	if (details & PER_PORT)
		run->ports = sim_array_new(&sim->ports, sim->network.ports, sizeof(*run->ports));
	if (details & (PER_LINK | PICTURE))
		run->links = sim_array_new(&sim->links, wiring->links, sizeof(*run->links));
	if (details & PER_PACKET)
		run->deliveries = sim_array_new(&sim->deliveries, sim->trace.count,
						sizeof(*run->deliveries));
}

struct run *run_new(const struct grid *grid, uint32_t point)
{
	struct run *run = xcalloc(1, sizeof(*run));
	const struct setting *of = run->settings.of;
	const char *given[OPTIONS];

	grid_point(grid, point, given);
	settings_resolve(&run->settings, given);

	run->sim = (struct omega_sim) {
		.size = sizeof(run->sim),
		.flags = (of[OPT_MEMORY].number ? OMEGA_SIM_MEMORY : 0) |
			 (of[OPT_COMBINING].number ? OMEGA_SIM_COMBINING : 0),
		.network = run->settings.wiring->network,
		.length = of[OPT_LENGTH].number,
		.seed = of[OPT_SEED].number,
		.warmup = of[OPT_WARMUP].number,
		.cycles = of[OPT_CYCLES].number,
		.quota = of[OPT_QUOTA].number,
		.load = of[OPT_LOAD].number,
		.hot_fraction = of[OPT_HOT_FRACTION].number,
		.hot_port = of[OPT_HOT_PORT].number,
		.bystanders = of[OPT_BYSTANDERS].number,
		.sources = of[OPT_SOURCES].number,
		.outstanding = of[OPT_OUTSTANDING].number,
		.memory_cycles = of[OPT_MEMORY_CYCLES].number,
		.wait_buffer = of[OPT_COMBINING].number ? of[OPT_WAIT_BUFFER].number : 0,
		.result = sim_array(&run->result, 1, sizeof(run->result)),
		.stages = sim_array(run->stages, run->settings.wiring->stages,
				    sizeof(*run->stages)),
	};
	flow_fill(&run->sim, &run->settings);
	set_traffic(run);
	if (of[OPT_FAULT].set)
		set_faults(run, of[OPT_FAULT].text);
	set_tables(run, grid->details);
	return run;
}

struct omega_info run_limits(enum omega_engine engine)
{
	const struct omega_network smallest = { .ports = 2, .radix = 2 };
	struct omega *session = session_open(&smallest, engine);
	struct omega_info info;

	if (omega_info(session, &info))
		session_die("read the engine's limits");
	omega_close(session);
	return info;
}

static __noreturn void die_refused(const struct omega_sim *sim, int error)
{
	const unsigned long long mebibytes = (sim->bytes_needed + (1 << 20) - 1) >> 20;

	if (error == E2BIG && mebibytes)
		die("this run of %u ports needs %llu MiB, and the limit is %llu MiB;\n"
		    "use fewer ports, or smaller buffers",
		    sim->network.ports, mebibytes,
		    (unsigned long long)run_limits(OMEGA_ENGINE_AUTO).file_bytes >> 20);
	if (error == ENOMEM && mebibytes)
		die("this run of %u ports needs %llu MiB, which is not free",
		    sim->network.ports, mebibytes);
	errno = error;
	session_die("simulate");
}

uint64_t run_check(const struct run *run, struct omega *session)
{
	struct omega_sim sim = run->sim;

	sim.flags |= OMEGA_SIM_DRY_RUN;
	if (omega_call(session, OMEGA_IOC_SIMULATE, &sim))
		die_refused(&sim, errno);
	return sim.bytes_needed;
}

static double thread_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

void run_execute(struct run *run, struct omega *session)
{
	const double start = thread_seconds();

	run->error = omega_call(session, OMEGA_IOC_SIMULATE, &run->sim) ? errno : 0;
	run->cpu_seconds = thread_seconds() - start;
}

void run_require(const struct run *run)
{
	if (run->error)
		die_refused(&run->sim, run->error);
}

void run_free(struct run *run)
{
	omega_wiring_free(run->settings.wiring);
	free(run->faults);
	free(run->dests);
	free(run->ports);
	free(run->links);
	free(run->deliveries);
	free(run);
}
