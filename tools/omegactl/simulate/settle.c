// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Whether a timed run has settled, and how long one must be to do so.
 *
 * Each try starts afresh, so the last is just what its --cycles and --warmup
 * give. Only counts decide, and never the clock, so the choice repeats too.
 */
#include <math.h>

#include "settle.h"

/* Steps that all the tries together may take, in a network that fits the CPU's caches. */
#define BUDGET			800e6
/* Each time this much memory makes a step dearer by its own cost, up to a limit. */
#define CACHE_BYTES		16e6
#define MAX_STEP_COST		3
/* A try grows by at most this much, since the cost of a cycle may change as queues fill. */
#define MAX_GROWTH		16
/* One that cannot grow by this much is not made, and the one before takes its steps. */
#define MIN_GROWTH		1.5

/* Packets that a run measures at least, and meetings of two that it can expect. */
#define MIN_PACKETS		1e4
#define MIN_MEETINGS		100
/* A run that has settled spends at most this share of the budget on reaching those. */
#define SPARE_SHARE		0.02

/* Half the 95% interval of a figure, as a share of it, that is tight; and that leaves no doubt. */
#define TIGHT			0.1
#define VERY_TIGHT		0.015

/* Among 30 independent periods, one series in a thousand is more alike than this. */
#define MAX_CORRELATION		0.5
/* A series whose values differ by less than this share of their mean is flat. */
#define FLAT			0.001

#define PERIODS			OMEGA_SIM_PERIODS
#define BATCHES			10

/*
 * In a steady state that is measured for long enough, a period says little of
 * the next. A trend, a random walk and a burst that outlasts a period all make
 * neighbours alike, which von Neumann's ratio of squared steps to squared
 * deviations shows. It is false if a value is NAN.
 */
static bool is_noise(const double *values)
{
	double mean = 0, deviations = 0, steps = 0;

	for (unsigned int i = 0; i < PERIODS; i++)
		mean += values[i] / PERIODS;
	for (unsigned int i = 0; i < PERIODS; i++) {
		deviations += pow(values[i] - mean, 2);
		steps += i ? pow(values[i] - values[i - 1], 2) : 0;
	}
	return deviations <= PERIODS * pow(FLAT * mean, 2) ||
	       1 - steps / (2 * deviations) <= MAX_CORRELATION;
}

/* A backlog that only wanders does so once in a thousand runs. */
static bool gains_in_every_batch(const struct omega_sim_mark *marks)
{
	for (unsigned int i = 0; i < PERIODS; i += PERIODS / BATCHES)
		if (marks[i + PERIODS / BATCHES].queued <= marks[i].queued)
			return false;
	return true;
}

/* Past saturation the backlog grows, but all that is in the network still has a steady state. */
bool settle_is_steady(const struct run *run)
{
	double in_flight[PERIODS], accepted[PERIODS], latency[PERIODS], inside[PERIODS];
	const struct omega_sim_result *result = &run->result;

	/* With every path broken, there is nothing to wait for. */
	if (result->unreachable && result->unreachable == result->generated - result->queued)
		return true;
	if (result->all.accepted_ci95 == OMEGA_SIM_NO_CI)
		return false;

	for (unsigned int i = 0; i < PERIODS; i++) {
		const struct omega_sim_mark *from = &run->marks[i], *to = from + 1;
		const double count = to->count - from->count;

		in_flight[i] = to->in_flight;
		accepted[i] = count / (to->cycle - from->cycle);
		latency[i] = (to->latency - from->latency) / count;
		inside[i] = (to->network_latency - from->network_latency) / count;
	}
	if (!is_noise(in_flight) || !is_noise(accepted) || !is_noise(inside))
		return false;
	if (result->flags & OMEGA_SIM_SATURATED)
		return run->sim.load == OMEGA_SIM_ONE || gains_in_every_batch(run->marks);
	return result->all.latency.ci95 != OMEGA_SIM_NO_CI && is_noise(latency);
}

static bool is_within(const struct omega_sim_class *all, double share)
{
	return !all->network_latency.count ||
	       (all->accepted_ci95 <= share * all->accepted &&
		all->latency.ci95 <= share * all->latency.mean &&
		all->network_latency.ci95 <= share * all->network_latency.mean);
}

/*
 * At a light load nearly every packet has the idle latency, and a run that meets
 * few of the others has too narrow an interval. A packet of one cycle meets
 * those of other sources at its destination; a longer one also those of its own.
 */
static double least_cycles(const struct run *run)
{
	const struct omega_sim *sim = &run->sim;
	const double load = run->total_load / run->senders;
	const double company = sim->length > 1 || run->senders == 1 ? 1 :
			       (run->senders - 1.0) / sim->network.ports;
	/* A burst is one event, however many packets it has. */
	const double cycles_per_event = fmax(1, from_billionths(sim->burst)) * sim->length /
					run->total_load;

	return fmax(MIN_MEETINGS / (load * company), MIN_PACKETS) * cycles_per_event;
}

/* Known once the engine has been asked about the run. */
static double budget(const struct run *run)
{
	const struct omega_sim *sim = &run->sim;
	/* A step that chooses among lanes, or within a pool, is dearer too. */
	const bool chooses = sim->lanes || sim->flags & OMEGA_SIM_DAMQ;

	return BUDGET / (fmin(1 + floor(sim->bytes_needed / CACHE_BYTES), MAX_STEP_COST) + chooses);
}

/* Rounds down to two digits, and leaves room for the warm-up. */
static uint64_t round_cycles(const struct run *run, double wanted)
{
	const struct setting *warmup = &run->settings.of[OPT_WARMUP];
	const double most = warmup->given ? OMEGA_SIM_MAX_CYCLES - warmup->number :
			    OMEGA_SIM_MAX_CYCLES / (1 + 1.0 / CYCLES_PER_WARMUP);
	uint64_t digits = fmax(1, fmin(wanted, most)), unit = 1;

	for (; digits >= 100; digits /= 10)
		unit *= 10;
	return digits * unit;
}

uint64_t settle_longest(const struct run *run)
{
	return round_cycles(run, INFINITY);
}

/* A large network starts with what it can afford even if every link is busy. */
uint64_t settle_first(const struct run *run)
{
	const double steps = run->settings.wiring->links *
			     (run->sim.flags & OMEGA_SIM_MEMORY ? 2 : 1);

	return round_cycles(run, fmin(fmax(USUAL_CYCLES, 1.1 * least_cycles(run)),
				      budget(run) / 5 / steps));
}

/*
 * The first try that looks tight is often one that has met too few bursts, and
 * so has both a low mean and a narrow interval. A longer one must confirm it.
 */
uint64_t settle_next(struct run *run, uint64_t work)
{
	const double cycles = run->sim.cycles, least = least_cycles(run);
	const double per_step = cycles / run->result.work;
	const double affordable = (budget(run) - work) * per_step;
	const double latency = from_billionths(run->result.all.network_latency.mean);
	/* The second try is only twice the first, for the sake of a run that just missed. */
	double next = cycles * (work == run->result.work ? 2 : 4);
	const bool confirms = run->settled;
	bool done;

	run->settled = settle_is_steady(run) && is_within(&run->result.all, TIGHT);
	done = run->settled && (confirms || is_within(&run->result.all, VERY_TIGHT));
	if (done && cycles >= least)
		return 0;

	next = fmax(next, fmax(1.1 * least, PERIODS * latency));
	next = fmin(next, MAX_GROWTH * cycles);
	if (done)
		next = fmin(next, (SPARE_SHARE * budget(run) - work) * per_step);
	else if (affordable < (1 + MIN_GROWTH) * next)
		next = affordable;
	next = round_cycles(run, next);
	return next >= MIN_GROWTH * cycles ? next : 0;
}
