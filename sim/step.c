// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The clock. A cycle is run only if something may happen in it.
 *
 * Times are kept in 32 bits, which a network can outlive in two ways. While it is
 * at rest no stored time matters, so its clock stands still. One that is stepped
 * and never rests has its clock, and every stored time, turned back now and then.
 */
#include <linux/err.h>
#include <linux/errno.h>

#include "core/budget.h"
#include "sim/flow/queues.h"
#include "sim/run.h"

/* Whole laps of the calendar, so that every source stays on its page. */
#define REWIND_CYCLES	((u32)BIT(30))
#define REWIND_AT	(3 * REWIND_CYCLES)

/* What a cycle costs, in steps of work, even if nothing moves. */
#define CYCLE_WORK	4

int omega_sim_yield(struct sim *sim)
{
	const int err = omega_yield();

	sim->next_yield = sim->work + SIM_WORK_PER_YIELD;
	sim->err = sim->err ?: err;
	return sim->err;
}

struct sim *omega_sim_create(const struct omega_sim *options, const struct omega_sim_owner *owner,
			     struct omega_budget *budget)
{
	struct sim *sim;
	int err;

	if (!owner->slots)
		return ERR_PTR(-EINVAL);
	if (owner->slots > OMEGA_SIM_MAX_PACKETS)
		return ERR_PTR(-E2BIG);
	sim = omega_sim_new(options, owner, budget);
	if (IS_ERR(sim))
		return sim;

	sim->horizon = REWIND_AT;
	err = omega_sim_size(sim, U64_MAX) > OMEGA_FILE_BYTES ? -E2BIG : omega_sim_build(sim);
	if (err) {
		omega_sim_destroy(sim);
		return ERR_PTR(err);
	}
	return sim;
}

/* The earliest of @limit and the times due on one page of a calendar. */
static u32 earliest_on_page(struct sim *sim, struct sim_net *net, u32 cycle, u32 limit)
{
	for (u32 next = *sim_calendar_page(net, cycle); next; next = net->sources[next - 1].next) {
		limit = min(limit, net->sources[next - 1].due);
		sim->work++;
	}
	return limit;
}

static bool is_empty(const struct sim *sim)
{
	return sim_has_messages(sim) && !sim->messages.inside;
}

/* After a cycle in which nothing moved: the next in which something does, or SIM_NEVER. */
static noinline u32 next_event(struct sim *sim)
{
	const u32 lap_end = sim->now + SIM_CALENDAR_CYCLES;
	u32 next = SIM_NEVER, cycle;

	for (struct sim_net *net = sim->nets; net && sim->flow->next_event; net = net->next)
		next = min_t(u32, next, sim->flow->next_event(sim, net));
	if (is_empty(sim))
		return next;

	/* One lap of the calendar meets every source. */
	for (cycle = sim->now + 1; cycle < next && cycle <= lap_end; cycle++) {
		next = earliest_on_page(sim, &sim->forward, cycle, next);
		next = earliest_on_page(sim, &sim->mirror, cycle, next);
	}
	sim->work += (cycle - sim->now) / 16;
	return next;
}

/* In the kernel, an indirect call can cost as much as a cycle that moves one packet. */
static __always_inline bool call_cycle(struct sim *sim, struct sim_net *net)
{
	if (sim->flow == &omega_sim_buffered)
		return omega_sim_buffered_cycle(sim, net);
	return sim->flow->cycle(sim, net);
}

static __always_inline void run_cycle(struct sim *sim)
{
	bool moved = false;

	for (struct sim_net *net = sim->nets; net; net = net->next)
		moved |= call_cycle(sim, net);
	sim->wake = moved ? sim->now + 1 : next_event(sim);
	sim->now++;
	sim_spend(sim, CYCLE_WORK);
}

/* Lets up to @cycles pass in which nothing happens. */
static void pass_time(struct sim *sim, u64 cycles)
{
	const bool resting = sim->wake == SIM_NEVER && !sim->traffic.parked;
	const u32 stop = min(resting ? sim->last_fate + 1 : sim->wake, sim->horizon);

	if (sim->now < stop)
		sim->now += min_t(u64, cycles, stop - sim->now);
	else
		sim->skipped += cycles;
}

static noinline void rewind_clock(struct sim *sim, u32 cycles)
{
	for (u32 port = 0; port < sim_ports(sim); port++) {
		sim_rewind(&sim->forward.sources[port].birth, cycles);
		sim_rewind(&sim->forward.sources[port].due, cycles);
		if (sim->merges)
			sim_rewind(&sim->merges[port].free_at, cycles);
		omega_sim_messages_rewind(sim, port, cycles);
	}
	for (u32 id = 1; id <= sim->used; id++) {
		sim_rewind(&sim->times[id].born, cycles);
		sim_rewind(&sim->times[id].entered, cycles);
		sim_spend(sim, 1);
	}
	if (sim->flow->rewind)
		sim->flow->rewind(sim, &sim->forward, cycles);
	sim_rewind(&sim->last_fate, cycles);
	sim_rewind(&sim->wake, cycles);
	sim->now -= cycles;
	sim->skipped += cycles;
	sim_spend(sim, sim_ports(sim));
}

/* Whether there is an arrival to take, or nothing more will happen. */
static __always_inline bool has_news(const struct sim *sim)
{
	const u64 arrival = sim_first_end(sim);

	return arrival == OMEGA_SIM_NEVER ? sim->wake == SIM_NEVER || is_empty(sim) :
					    arrival < sim_cycle(sim);
}

/* A run's counters would overflow with its clock, so it gets -E2BIG at the horizon. */
static __always_inline int advance(struct sim *sim, u64 until, const bool to_arrival)
{
	sim->err = 0;
	while (sim_cycle(sim) < until && !sim->err && !(to_arrival && has_news(sim))) {
		if (unlikely(sim->now == sim->horizon)) {
			if (sim->horizon != REWIND_AT)
				return -E2BIG;
			rewind_clock(sim, REWIND_CYCLES);
		} else if (sim->now == sim->wake) {
			run_cycle(sim);
		} else {
			const u64 last = min(until - 1, to_arrival ? sim_first_end(sim) : U64_MAX);

			pass_time(sim, last + 1 - sim_cycle(sim));
		}
	}
	return sim->err;
}

int omega_sim_advance(struct sim *sim, u64 until)
{
	return advance(sim, until, false);
}

int omega_sim_advance_to_arrival(struct sim *sim, u64 until)
{
	return advance(sim, until, true);
}

u64 omega_sim_now(const struct sim *sim)
{
	return sim_cycle(sim);
}

u64 omega_sim_next(const struct sim *sim)
{
	const u64 arrival = max(sim_cycle(sim), sim_first_end(sim));

	if (sim->wake == SIM_NEVER || is_empty(sim))
		return arrival;
	return min(arrival, sim->skipped + sim->wake);
}

u32 omega_sim_idle_latency(const struct sim *sim)
{
	return sim->idle_latency;
}

void omega_sim_watch_paths(struct sim *sim,
			   enum omega_path_state (*path_state)(void *context, u64 route))
{
	sim->owner.path_state = path_state;
	sim->traffic.choice_of_path = true;
}

u32 omega_sim_occupancy(const struct sim *sim, u32 link)
{
	const u32 level = omega_link_level(sim_geo(sim), link);
	u32 slots = 0;

	if (!sim_has_queues(sim, level))
		return 0;
	for (u32 line = link & (sim_ports(sim) - 1); line < sim->lines; line += sim_ports(sim))
		slots += sim->flow->slots_used(sim, &sim->forward, level, line);
	return slots;
}
