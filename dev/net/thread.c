// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The thread that steps a fabric's network by the clock.
 *
 * Only arrivals show outside, so it sleeps until one could be due, and then runs
 * all the cycles that it has slept through. Circuits and faults must meet the cells
 * of their own time, though: once the fabric has had one, it wakes for every cycle.
 */
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/sched.h>

#include "dev/net/net.h"
#include "dev/net/state.h"
#include "sim/step.h"

/*
 * The thread rests this long once it has caught up, so that fast links cost one
 * waking for many cycles. That makes deliveries later, and nothing slower.
 */
#define REST_NS		(100 * NSEC_PER_USEC)
/* After this many steps it looks at the time, and lets others read the network. */
#define MOST_STEPS	256

/* Sees that the thread is awake by @ns. */
void omega_net_wake(struct omega_net *net, u64 ns)
	__must_hold(&net->lock)
{
	if (ns < net->alarm_ns) {
		net->alarm_ns = 0;
		wake_up_process(net->thread);
	}
}

void omega_net_look_again(struct omega_net *net)
{
	spin_lock_bh(&net->lock);
	/* A packet that is sent later finds the change by itself. */
	net->patience_ns = REST_NS;
	if (net->thread && net->packets.sent != net->packets.delivered + net->packets.dropped) {
		net->changed = true;
		omega_net_wake(net, ktime_get_ns() + REST_NS);
	}
	spin_unlock_bh(&net->lock);
}

static enum omega_path_state path_state(void *fabric, u64 route)
{
	switch (omega_fabric_probe(fabric, route)) {
	case OMEGA_ROUTE_HELD:
		return OMEGA_PATH_HELD;
	case OMEGA_ROUTE_BROKEN:
		return OMEGA_PATH_BROKEN;
	default:
		return OMEGA_PATH_OPEN;
	}
}

/*
 * Cells ask about their paths from the first cycle that begins after the fabric's first
 * circuit or fault. Returns that cycle while it is still to come.
 */
static u64 watch_paths_when_due(struct omega_net *net)
{
	const u64 ns = omega_obstructed_ns(net->instance);

	if (net->watchful || !ns)
		return OMEGA_SIM_NEVER;
	if (net->clock.mbps && omega_clock_time(&net->clock, omega_sim_now(net->sim)) < ns)
		return omega_clock_cycle(&net->clock, ns) + 1;
	net->watchful = true;
	omega_sim_watch_paths(net->sim, path_state);
	return OMEGA_SIM_NEVER;
}

static void take_changes(struct omega_net *net, u64 now)
{
	const u32 mbps = READ_ONCE(net->instance->link_mbps);
	const u64 cycle = omega_sim_now(net->sim);
	bool changed;

	spin_lock_bh(&net->lock);
	net->alarm_ns = 0;
	changed = net->changed;
	net->changed = false;
	spin_unlock_bh(&net->lock);

	if (!mbps || mbps != net->clock.mbps ||
	    (changed && omega_sim_next(net->sim) == OMEGA_SIM_NEVER))
		omega_clock_set(&net->clock, cycle, now);
	net->clock.mbps = mbps;
	if (changed)
		omega_sim_paths_changed(net->sim);
}

/*
 * Injects what belongs to the present cycle, which began at @ns, and sets @stop to the
 * next in which there is anything to inject. Returns when a cycle is due to be run.
 * While nothing can move, cycles stand still: the next begins when a packet is sent.
 */
static u64 inject(struct omega_net *net, u64 ns, u64 *stop)
{
	u64 next;

	for (;;) {
		ns = omega_sources_inject(net, ns);
		next = omega_sim_next(net->sim);
		if (next != OMEGA_SIM_NEVER)
			break;
		if (ns == OMEGA_NET_NEVER)
			return OMEGA_NET_NEVER;
		omega_clock_set(&net->clock, omega_sim_now(net->sim), ns);
	}
	*stop = ns == OMEGA_NET_NEVER ? OMEGA_SIM_NEVER : omega_clock_cycle(&net->clock, ns) + 1;
	*stop = min(*stop, watch_paths_when_due(net));
	return omega_clock_time(&net->clock, min(next + 1, *stop));
}

/* When the cycles from @due on must be run at the latest, given what inject() found. */
static u64 deadline(struct omega_net *net, u64 due, u64 stop)
{
	const u64 now = omega_sim_now(net->sim), latency = omega_sim_idle_latency(net->sim);
	u64 arrival;

	if (omega_obstructed_ns(net->instance) || due == OMEGA_NET_NEVER)
		return due;
	arrival = min(omega_sources_first_gone(net, now - min(now, latency)), stop) + latency;
	return arrival > now ? max(due, omega_clock_time(&net->clock, arrival)) : due;
}

/* Runs up to @stop, or to the first arrivals, whose answers belong to the cycle after. */
static void step(struct omega_net *net, u64 stop)
{
	struct omega_sim_arrival arrival;

	/* Only kthread_stop() interrupts this. */
	omega_sim_advance_to_arrival(net->sim, stop);
	while (omega_sim_take(net->sim, &arrival))
		omega_source_arrive(net, &arrival);
}

/* Runs cycles that are due. Returns when to do so again: 0 for at once. */
static u64 run_due(struct omega_net *net)
{
	const u64 start = ktime_get_ns(), first = omega_sim_now(net->sim);
	u64 stop = 0, due, needed, reached, end;
	unsigned int steps = 0;

	take_changes(net, start);
	due = inject(net, omega_clock_time(&net->clock, first), &stop);
	needed = deadline(net, due, stop);
	if (due > start)
		return max(needed, start + REST_NS);

	omega_lag_note(&net->lag, &net->clock, needed, start);
	do {
		step(net, min(stop, omega_clock_cycle(&net->clock, start)));
		reached = omega_clock_time(&net->clock, omega_sim_now(net->sim));
		due = inject(net, reached, &stop);
	} while (due <= start && ++steps < MOST_STEPS);

	end = ktime_get_ns();
	omega_lag_note(&net->lag, &net->clock, max(reached, needed), end);
	omega_lag_work(&net->lag, &net->clock, omega_sim_now(net->sim) - first, end - start,
		       due > start);
	if (due <= start)
		return 0;
	/* A packet is often followed by another, which then need not wake the thread. */
	if (due == OMEGA_NET_NEVER)
		return end + REST_NS;
	return max(deadline(net, due, stop), end + REST_NS);
}

/* A new packet need not be looked at before its first cycle ends, or before it could arrive. */
static u64 patience(const struct omega_net *net)
{
	const u32 more = omega_obstructed_ns(net->instance) ? 0 : omega_sim_idle_latency(net->sim);

	return max_t(u64, omega_clock_span(&net->clock, 1 + more), REST_NS);
}

static void sleep_until(struct omega_net *net, u64 ns)
{
	const struct timerqueue_node *first;
	ktime_t alarm;

	spin_lock_bh(&net->lock);
	net->patience_ns = patience(net);
	first = timerqueue_getnext(&net->due);
	if (first || net->changed) {
		const u64 wanted = net->changed ? 0 : first->expires + net->patience_ns;

		ns = min(ns, max(wanted, ktime_get_ns() + REST_NS));
	}
	net->alarm_ns = ns;
	set_current_state(TASK_INTERRUPTIBLE);
	spin_unlock_bh(&net->lock);

	alarm = ns_to_ktime(ns);
	if (!kthread_should_stop())
		schedule_hrtimeout(ns == OMEGA_NET_NEVER ? NULL : &alarm, HRTIMER_MODE_ABS);
	__set_current_state(TASK_RUNNING);
}

int omega_net_thread(void *data)
{
	struct omega_net *net = data;

	while (!kthread_should_stop()) {
		u64 again;

		mutex_lock(&net->stepping);
		again = run_due(net);
		mutex_unlock(&net->stepping);

		if (again)
			sleep_until(net, again);
		cond_resched();
	}
	return 0;
}
