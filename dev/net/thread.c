// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The thread that steps a fabric's network by the clock. */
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

/* Sees that the thread looks at what happened at @ns, at the latest after a rest. */
void omega_net_wake(struct omega_net *net, u64 ns)
	__must_hold(&net->lock)
{
	if (ns + REST_NS < net->alarm_ns) {
		net->alarm_ns = 0;
		wake_up_process(net->thread);
	}
}

void omega_net_look_again(struct omega_net *net)
{
	spin_lock_bh(&net->lock);
	/* A packet that is sent later finds the change by itself. */
	if (net->thread && net->packets.sent != net->packets.delivered + net->packets.dropped) {
		net->changed = true;
		omega_net_wake(net, ktime_get_ns());
	}
	spin_unlock_bh(&net->lock);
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
 * Injects what belongs to the present cycle, and sets @stop to the next in which
 * there is anything to inject. Returns when a cycle is due to be run. While nothing
 * can move, cycles stand still: the next begins when a packet is sent.
 */
static u64 inject(struct omega_net *net, u64 *stop)
{
	const u64 cycle = omega_sim_now(net->sim);
	u64 sent, next;

	for (;;) {
		sent = omega_sources_inject(net, omega_clock_time(&net->clock, cycle));
		next = omega_sim_next(net->sim);
		if (next != OMEGA_SIM_NEVER)
			break;
		if (sent == OMEGA_NET_NEVER)
			return OMEGA_NET_NEVER;
		omega_clock_set(&net->clock, cycle, sent);
	}
	*stop = sent == OMEGA_NET_NEVER ? OMEGA_SIM_NEVER :
					  omega_clock_cycle(&net->clock, sent) + 1;
	return omega_clock_time(&net->clock, min(next + 1, *stop));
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
	u64 stop, due, reached, end;
	unsigned int steps = 0;

	take_changes(net, start);
	due = inject(net, &stop);
	if (due > start)
		return max(due, start + REST_NS);

	omega_lag_note(&net->lag, &net->clock, due, start);
	do {
		step(net, min(stop, omega_clock_cycle(&net->clock, start)));
		reached = omega_clock_time(&net->clock, omega_sim_now(net->sim));
		due = inject(net, &stop);
	} while (due <= start && ++steps < MOST_STEPS);

	end = ktime_get_ns();
	omega_lag_note(&net->lag, &net->clock, reached, end);
	omega_lag_work(&net->lag, &net->clock, omega_sim_now(net->sim) - first, end - start,
		       due > start);
	if (due <= start)
		return 0;
	/* A packet is often followed by another, which then need not wake the thread. */
	return due == OMEGA_NET_NEVER ? end + REST_NS : max(due, end + REST_NS);
}

static void sleep_until(struct omega_net *net, u64 ns)
{
	ktime_t alarm;

	spin_lock_bh(&net->lock);
	if (net->news || net->changed)
		ns = min(ns, ktime_get_ns() + REST_NS);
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
