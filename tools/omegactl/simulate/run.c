// SPDX-License-Identifier: GPL-2.0 OR MIT
/* One simulation, from its options to its results. */
#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>

#include "fabric/session.h"
#include "flow.h"
#include "parse/values.h"
#include "run.h"
#include "settle.h"
#include "system.h"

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

	if (details & PER_PACKET && !sim->trace.count)
		die("--per-packet applies only to --trace");
	if (details & INTERVALS && !sim->interval)
		die("--interval %s", run->settings.of[OPT_INTERVAL].unused);

	if (details & PER_PORT)
		run->ports = sim_array_new(&sim->ports, sim->network.ports, sizeof(*run->ports));
	if (details & (PER_LINK | PICTURE))
		run->links = sim_array_new(&sim->links, wiring->links, sizeof(*run->links));
	if (details & PER_PACKET)
		run->deliveries = sim_array_new(&sim->deliveries, sim->trace.count,
						sizeof(*run->deliveries));
	if (details & INTERVALS)
		run->intervals = sim_array_new(&sim->intervals, howmany(sim->cycles, sim->interval),
					       sizeof(*run->intervals));
}

/* The engine counts from the start of the warm-up, which has no hot spot if either is given. */
static void set_hot_time(struct omega_sim *sim, const struct setting *of)
{
	if (!sim->hot_fraction || !(of[OPT_HOT_FROM].set || of[OPT_HOT_UNTIL].set))
		return;
	sim->hot_from = sim->warmup + of[OPT_HOT_FROM].number;
	if (of[OPT_HOT_UNTIL].set)
		sim->hot_until = sim->warmup + of[OPT_HOT_UNTIL].number;
}

static void set_cycles(struct run *run, uint64_t cycles)
{
	settings_set_cycles(&run->settings, cycles);
	run->sim.cycles = cycles;
	run->sim.warmup = run->settings.of[OPT_WARMUP].number;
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
		.burst = of[OPT_BURST].number > OMEGA_SIM_ONE ? of[OPT_BURST].number : 0,
		.interval = of[OPT_INTERVAL].number,
		.result = sim_array(&run->result, 1, sizeof(run->result)),
		.stages = sim_array(run->stages, run->settings.wiring->stages,
				    sizeof(*run->stages)),
	};
	run->engine = grid->engine;
	set_hot_time(&run->sim, of);
	flow_fill(&run->sim, &run->settings);
	run_set_traffic(run);
	if (of[OPT_FAULT].set)
		set_faults(run, of[OPT_FAULT].text);
	set_tables(run, grid->details);

	run->open_ended = !of[OPT_CYCLES].unused && !of[OPT_CYCLES].set;
	if (run->open_ended)
		set_cycles(run, settle_longest(run));
	if (run->sim.cycles)
		run->sim.marks = sim_array(run->marks, ARRAY_SIZE(run->marks), sizeof(*run->marks));
	return run;
}

struct omega_info run_limits(enum omega_engine engine)
{
	struct omega *session = session_open(NULL, engine);
	struct omega_info info;

	if (omega_info(session, &info))
		session_die("read the engine's limits");
	omega_close(session);
	return info;
}

void run_require(const struct run *run)
{
	const struct omega_sim *sim = &run->sim;
	const int error = run->error;
	const unsigned long long mebibytes = (sim->bytes_needed + (1 << 20) - 1) >> 20;

	if (!error)
		return;
	if (error == E2BIG && mebibytes)
		die("this run of %u ports needs %llu MiB, and the limit is %llu MiB;\n"
		    "use fewer ports, or smaller buffers%s",
		    sim->network.ports, mebibytes,
		    (unsigned long long)run_limits(OMEGA_ENGINE_AUTO).file_bytes >> 20,
		    sim->trace.count ? ", or split the trace" : "");
	if (error == ENOMEM && mebibytes)
		die("this run of %u ports needs %llu MiB, which is not free",
		    sim->network.ports, mebibytes);
	if (error == E2BIG && !sim->cycles)
		die("this run does not end within %u cycles, the most that one may take;\n"
		    "use fewer or shorter packets",
		    OMEGA_SIM_MAX_CYCLES);
	errno = error;
	session_die("simulate");
}

/* Returns 0 or an errno. Both engines give the same result, so one can stand in for the other. */
static int simulate(struct run *run, struct omega *session)
{
	run->session = run->embedded ?: session;
	if (!omega_call(run->session, OMEGA_IOC_SIMULATE, &run->sim))
		return 0;
	if (!session_outgrew_kernel(run->session, run->engine))
		return errno;
	run->embedded = omega_open(NULL, OMEGA_ENGINE_EMBEDDED);
	return run->embedded ? simulate(run, session) : errno;
}

/* Checks the run, and sets run->sim.bytes_needed. */
static int dry_run(struct run *run, struct omega *session)
{
	int error;

	run->sim.flags |= OMEGA_SIM_DRY_RUN;
	error = simulate(run, session);
	run->sim.flags &= ~OMEGA_SIM_DRY_RUN;
	return error;
}

uint64_t run_check(struct run *run, struct omega *session)
{
	run->error = dry_run(run, session);
	run_require(run);
	return run->sim.bytes_needed;
}

static int simulate_until_settled(struct run *run, struct omega *session)
{
	int error = dry_run(run, session);
	uint64_t cycles = settle_first(run), work = 0;

	while (!error && cycles) {
		set_cycles(run, cycles);
		error = simulate(run, session);
		work += run->result.work;
		cycles = error ? 0 : settle_next(run, work);
	}
	return error;
}

void run_execute(struct run *run, struct omega *session)
{
	const uint64_t start = clock_ns(CLOCK_THREAD_CPUTIME_ID);

	if (run->open_ended) {
		run->error = simulate_until_settled(run, session);
	} else {
		run->error = simulate(run, session);
		run->settled = run->sim.cycles && settle_is_steady(run);
	}
	run->cpu_seconds = (clock_ns(CLOCK_THREAD_CPUTIME_ID) - start) / 1e9;
}

void run_free(struct run *run)
{
	omega_wiring_free(run->settings.wiring);
	free(run->faults);
	free(run->dests);
	free(run->rates);
	free(run->ports);
	free(run->links);
	free(run->deliveries);
	free(run->intervals);
	omega_close(run->embedded);
	free(run);
}
