// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Means, confidence intervals, percentiles and the verdict on saturation. */
#include <linux/math.h>

#include "sim/traffic/source.h"

#define BATCHES			10
#define BILLION_OVER_ROOT_30	182574186

/**
 * struct series - a quotient, measured in pieces
 * @above: the dividend so far, at the edge of each period
 * @below: the divisor, likewise
 */
struct series {
	u64 above[SIM_PERIODS + 1];
	u64 below[SIM_PERIODS + 1];
};

/* @a / @b in billionths, or 0 if @b is. */
u64 omega_sim_stats_ratio(u64 a, u64 b)
{
	const u32 excess = max(fls64(b), 34) - 34;
	u64 whole, rest;

	if (!b)
		return 0;
	whole = div64_u64_rem(a, b, &rest);
	return whole * OMEGA_SIM_ONE + div64_u64((rest >> excess) * OMEGA_SIM_ONE, b >> excess);
}

/*
 * The mean share of @cycles for which each of @links was filled. What is counted by
 * whole packets can overrun a short time, but a link is never more than full.
 */
u64 omega_sim_stats_load(u64 busy, u64 cycles, u32 links)
{
	return links ? min_t(u64, div_u64(omega_sim_stats_ratio(busy, cycles), links),
			     OMEGA_SIM_ONE) : 0;
}

static u64 distance(u64 a, u64 b)
{
	return a > b ? a - b : b - a;
}

/* The root of the sum of the squares of at most 32 numbers. */
static u64 norm(const u64 *numbers, u32 count)
{
	u64 any = 0, sum = 0;
	u32 excess;

	for (u32 i = 0; i < count; i++)
		any |= numbers[i];
	excess = max(fls64(any), 29) - 29;
	for (u32 i = 0; i < count; i++)
		sum += (numbers[i] >> excess) * (numbers[i] >> excess);
	return (u64)int_sqrt64(sum) << excess;
}

static u64 quotient(const struct series *series, u32 from, u32 to)
{
	return omega_sim_stats_ratio(series->above[to] - series->above[from],
				     series->below[to] - series->below[from]);
}

/* What the part from period @from up to @to adds to the error of the whole quotient. */
static u64 stray(const struct series *series, u32 from, u32 to)
{
	const u64 mean = quotient(series, 0, SIM_PERIODS), part = quotient(series, from, to);
	const u64 weight = omega_sim_stats_ratio(series->below[to] - series->below[from],
						 series->below[SIM_PERIODS]);

	return mul_u64_u32_shr(distance(part, mean), div_u64(weight << 31, OMEGA_SIM_ONE), 31);
}

/* The whole quotient's standard error, times sqrt(1 - 1 / @batches), from so many even parts. */
static noinline u64 spread(const struct series *series, u32 batches)
{
	const u32 periods = SIM_PERIODS / batches;
	u64 errors[SIM_PERIODS];

	for (u32 i = 0; i < batches; i++)
		errors[i] = stray(series, i * periods, (i + 1) * periods);
	return norm(errors, batches);
}

/* Whether the periods' skewness, sqrt(30) times the sum of their cubed shares, is above 1. */
static bool is_bursty(const struct series *series, u64 their_spread)
{
	const u64 mean = quotient(series, 0, SIM_PERIODS);
	s64 cubes = 0;

	for (u32 i = 0; i < SIM_PERIODS; i++) {
		const u64 billionths = omega_sim_stats_ratio(stray(series, i, i + 1), their_spread);
		const s64 share = div_u64(billionths, OMEGA_SIM_ONE / 1000);

		cubes += share * share * (quotient(series, i, i + 1) < mean ? -share : share);
	}
	return cubes > BILLION_OVER_ROOT_30;
}

static u64 scale(u64 number, u32 thousandths)
{
	return mul_u64_u32_shr(number, (thousandths << 16) / 1000, 16);
}

/*
 * Batch means. If periods are independent, the spread is the same however they
 * are grouped. Near saturation it grows with the batches, which shows that ten
 * are too short, and three are used. So they are if a few bursts make up the
 * spread, for a run with fewer than its share has both too low a mean and too
 * small a spread. The factors are Student's t for 95%, with 2 and 9 degrees of
 * freedom, over that root.
 */
static u64 ci95(const struct series *series)
{
	const u64 ten = spread(series, BATCHES), thirty = spread(series, SIM_PERIODS);

	for (u32 from = 0; from < SIM_PERIODS; from += SIM_PERIODS / BATCHES)
		if (series->below[from] == series->below[from + SIM_PERIODS / BATCHES])
			return OMEGA_SIM_NO_CI;

	if (ten > scale(thirty, 1250) || is_bursty(series, thirty))
		return scale(max(ten, spread(series, 3)), 5270);
	return scale(ten, 2385);
}

static void mark_backlog(const struct sim *sim, struct sim_mark *mark)
{
	u64 waiting = 0, made = 0;

	for (u32 port = 0; port < sim_ports(sim); port++) {
		const struct sim_source *source = &sim->forward.sources[port];
		const u64 lag = sim->now - min(sim->now, source->birth);

		/* In thousandths of a cycle on the link, so that the sum fits. */
		if (lag)
			waiting += div_u64(lag * omega_sim_traffic_load(sim, port),
					   OMEGA_SIM_ONE / 1000);
		made += source->made;
	}
	mark->queued = div_u64(waiting, 1000 * sim->options.length);
	mark->in_flight = made - sim_ended(sim);
}

/* Fills in all of a mark but the backlog. */
void omega_sim_stats_tally(const struct sim *sim, struct sim_mark *mark)
{
	mark->cycle = sim_cycle(sim) - sim->warmup;
	if (sim->end == SIM_NEVER)
		mark->cycle = sim->skipped + sim->last_fate;

	for (u32 class = 0; class < SIM_CLASSES; class++) {
		for (u32 measure = 0; measure < SIM_MEASURES; measure++) {
			const struct sim_histogram *each = &sim->stats.histograms[class][measure];
			u64 count = each->inexact_count, sum = each->inexact_sum;

			for (u32 latency = 0; latency < SIM_EXACT; latency++) {
				count += each->buckets[latency];
				sum += each->buckets[latency] * latency;
			}
			mark->count[class] = count;
			mark->sum[class][measure] = sum;
		}
		/* Tails that reach over the end of the warm-up belong to the first period. */
		mark->busy[class] = mark->cycle ? sim->stats.busy[class] : 0;
		if (sim->busy_is_count)
			mark->busy[class] = mark->count[class];
	}
}

/* Notes how things stand now that @period periods have been measured. */
void omega_sim_stats_mark(struct sim *sim, u32 period)
{
	omega_sim_stats_tally(sim, &sim->stats.marks[period]);
	mark_backlog(sim, &sim->stats.marks[period]);
}

struct omega_sim_sample omega_sim_stats_sample(struct sim_classes classes,
					       const struct sim_mark *from,
					       const struct sim_mark *to)
{
	u64 count = 0, busy = 0, sum = 0;

	for (u32 class = classes.first; class <= classes.last; class++) {
		count += to->count[class] - from->count[class];
		busy += to->busy[class] - from->busy[class];
		sum += to->sum[class][SIM_NETWORK_LATENCY] - from->sum[class][SIM_NETWORK_LATENCY];
	}
	return (struct omega_sim_sample) {
		.count = count,
		.accepted = omega_sim_stats_load(busy, to->cycle - from->cycle, classes.sources),
		.network_latency = omega_sim_stats_ratio(sum, count),
	};
}

static u64 backlog(const struct sim *sim, u32 period, bool in_flight)
{
	const struct sim_mark *mark = &sim->stats.marks[period];

	return mark->queued + (in_flight ? mark->in_flight : 0);
}

/*
 * A backlog that is driven up passes three tests that others fail:
 *
 * - it gains in both halves of the window, unlike one that has had a burst;
 * - it gains more than twice the norm of its changes about the trend, which is
 *   as far as one that wanders freely goes;
 * - it gains in the window a fair share of all that it has, unlike one that is
 *   still settling.
 */
static bool backlog_grows(const struct sim *sim, bool in_flight, u64 least)
{
	const u32 first = SIM_PERIODS / 5, periods = SIM_PERIODS - first;
	const u64 before = backlog(sim, first, in_flight);
	const u64 midway = backlog(sim, first + periods / 2, in_flight);
	const u64 after = backlog(sim, SIM_PERIODS, in_flight), gain = after - before;
	const u32 cycles = sim->stats.marks[SIM_PERIODS].cycle - sim->stats.marks[first].cycle;
	u64 noise[SIM_PERIODS];

	if (after < before + 16 || after < least)
		return false;
	if (midway < before + gain / 8 || midway > after - gain / 8)
		return false;

	for (u32 i = 0; i < periods; i++)
		noise[i] = distance(backlog(sim, first + i + 1, in_flight),
				    backlog(sim, first + i, in_flight) + div_u64(gain, periods));
	return gain > 2 * norm(noise, periods) &&
	       3 * omega_sim_stats_ratio(gain, after) > omega_sim_stats_ratio(cycles, sim->end);
}

bool omega_sim_stats_saturated(const struct sim *sim)
{
	const u64 queued = backlog(sim, SIM_PERIODS, false);
	u64 made, underway;

	if (sim->end == SIM_NEVER || sim->options.outstanding)
		return false;
	if (sim->traffic.overloaded)
		return true;

	/* A long warm-up can leave a backlog that dwarfs its growth in a short measurement. */
	made = sim->result.generated;
	underway = div_u64(made, sim->end) * sim->idle_latency + sim->traffic.sources;
	if (queued > made / 16 && queued > 32 * underway)
		return true;

	/* Deep queues may not have filled yet; their noise may hide one source's trouble. */
	return backlog_grows(sim, true, 2 * underway) || backlog_grows(sim, false, 0);
}

/* The middle of a bucket. */
static u32 bucket_latency(u32 bucket)
{
	const u32 half = SIM_EXACT / 2, blur = bucket / half - 1;

	return bucket < SIM_EXACT ? bucket : (2 * (half + bucket % half) + 1) << (blur - 1);
}

static void find_percentiles(const struct sim *sim, struct sim_classes classes,
			     enum sim_measure measure, struct omega_sim_latency *result)
{
	static const u16 thousandths[] = { 0, 500, 900, 990, 999, 1000 };
	u32 found[ARRAY_SIZE(thousandths)] = {}, next = 0, inexact_min = 0, inexact_max = 0;
	u64 seen = 0;

	for (u32 bucket = 0; bucket < SIM_BUCKETS && seen < result->count; bucket++) {
		for (u32 class = classes.first; class <= classes.last; class++)
			seen += sim->stats.histograms[class][measure].buckets[bucket];
		while (seen && next < ARRAY_SIZE(found) &&
		       seen * 1000 >= result->count * thousandths[next])
			found[next++] = bucket_latency(bucket);
	}

	for (u32 class = classes.first; class <= classes.last; class++) {
		const struct sim_histogram *each = &sim->stats.histograms[class][measure];

		inexact_min = min_not_zero(inexact_min, each->inexact_min);
		inexact_max = max(inexact_max, each->inexact_max);
	}

	/* The middle of a bucket may lie beyond all that is in it. */
	result->min = found[0] < SIM_EXACT ? found[0] : inexact_min;
	result->max = found[5] < SIM_EXACT ? found[5] : inexact_max;
	result->p50 = clamp(found[1], result->min, result->max);
	result->p90 = clamp(found[2], result->min, result->max);
	result->p99 = clamp(found[3], result->min, result->max);
	result->p999 = clamp(found[4], result->min, result->max);
}

/*
 * Batches are not independent if the mean packet could spend half its life in one, or
 * if the slowest outlast it. In a saturated run there are no slowest to go by.
 */
static bool too_short(const struct sim *sim, const struct omega_sim_class *class, u64 mean_latency)
{
	const u64 batch = div_u64(sim->options.cycles, BATCHES);

	return sim->end == SIM_NEVER || batch / 2 < div_u64(mean_latency, OMEGA_SIM_ONE) ||
	       batch < class->latency.p999;
}

/*
 * The batches know nothing of delays that are so rare that the run met none. At 95%
 * it may have missed three, each taken to be as long as the longest that it did meet,
 * or as a packet.
 */
static u64 unseen_delays(const struct sim *sim, const struct omega_sim_latency *latency)
{
	const u64 longest = latency->max - div_u64(latency->mean, OMEGA_SIM_ONE);

	return omega_sim_stats_ratio(3 * max_t(u64, longest, sim->options.length), latency->count);
}

static void sum_latencies(const struct sim *sim, struct sim_classes classes,
			  enum sim_measure measure, struct series *series)
{
	*series = (struct series) {};
	for (u32 i = 0; i <= SIM_PERIODS; i++) {
		for (u32 class = classes.first; class <= classes.last; class++) {
			series->above[i] += sim->stats.marks[i].sum[class][measure];
			series->below[i] += sim->stats.marks[i].count[class];
		}
	}
}

static noinline void measure_latency(const struct sim *sim, struct sim_classes classes,
				     enum sim_measure measure, struct omega_sim_class *class)
{
	struct omega_sim_latency *result = measure == SIM_LATENCY ? &class->latency :
								    &class->network_latency;
	struct series series;

	sum_latencies(sim, classes, measure, &series);
	result->count = series.below[SIM_PERIODS];
	if (!result->count)
		return;

	result->mean = quotient(&series, 0, SIM_PERIODS);
	find_percentiles(sim, classes, measure, result);
	result->ci95 = too_short(sim, class, result->mean) ? OMEGA_SIM_NO_CI : ci95(&series);
	if (result->ci95 != OMEGA_SIM_NO_CI)
		result->ci95 += unseen_delays(sim, result);
}

static noinline void measure_accepted(const struct sim *sim, struct sim_classes classes,
				      struct omega_sim_class *result)
{
	u64 interval = OMEGA_SIM_NO_CI;
	struct series series = {};

	for (u32 i = 0; i <= SIM_PERIODS; i++) {
		for (u32 class = classes.first; class <= classes.last; class++)
			series.above[i] += sim->stats.marks[i].busy[class];
		series.below[i] = sim->stats.marks[i].cycle;
	}
	result->accepted = omega_sim_stats_load(series.above[SIM_PERIODS],
						series.below[SIM_PERIODS], classes.sources);

	/* Batches that are all empty agree, but prove nothing. */
	if (result->network_latency.count && !too_short(sim, result, result->network_latency.mean))
		interval = ci95(&series);
	result->accepted_ci95 = interval == OMEGA_SIM_NO_CI ? interval :
							      div_u64(interval, result->sources);
}

void omega_sim_stats_class(const struct sim *sim, struct sim_classes classes,
			   struct omega_sim_class *result)
{
	result->sources = classes.sources;
	if (!classes.sources)
		return;
	if (!(sim->result.flags & OMEGA_SIM_SATURATED))
		measure_latency(sim, classes, SIM_LATENCY, result);
	measure_latency(sim, classes, SIM_NETWORK_LATENCY, result);
	measure_accepted(sim, classes, result);
}
