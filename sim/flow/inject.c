// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The sources of the buffered network put packets in their first queues. */
#include "sim/flow/sweep.h"

/* A reply has left the module at @port of the mirror, which can now take a request. */
static void free_module_slot(struct sim *sim, u32 port)
{
	const struct sweep forward = sweep_of(sim, &sim->forward, SIM_EXTRAS);
	struct open_rank modules = open_rank(&forward, forward.buffered->last);

	free_slot(&modules, &modules.rank->queues[sim->memory.mirrored[port]]);
	close_rank(&modules);
}

/* Puts packet @id in the first queue on @line. Returns whether that has room for more. */
static __always_inline bool enter(struct sim *sim, struct open_rank *to, u32 line, u32 id)
{
	struct sim_queue *queue = queue_on(to, line);
	const u32 state = enqueue(sim, sim->pool, to, queue, id);

	queue->state = state;
	if (to->links)
		to->links[line].packets++;
	return (state & ~to->flags) < to->full;
}

/* Puts the next packet of source @port in its queue. Returns whether there was one. */
static __always_inline bool send(const struct sweep *sweep, struct open_rank *to, u32 port)
{
	struct sim *sim = sweep->sim;
	const u32 link_free = sim->now + sweep->length;
	const u32 id = sim_take(sim, sweep->net, port);

	if (unlikely(!id))
		return false;
	if (sweep->from_modules)
		free_module_slot(sim, port);
	if (enter(sim, to, sweep->planes ? sim_entry_line(sim, port) : port, id))
		sim_source_schedule(sweep->net, port, link_free);
	else
		sweep->net->sources[port].due = link_free;
	return true;
}

/*
 * A source whose queue is full stays out of the calendar until a slot is freed.
 * Returns whether any source was looked at.
 */
static __always_inline bool inject(const struct sweep *sweep)
{
	struct sim *const sim = sweep->sim;
	struct sim_net *const net = sweep->net;
	struct sim_rank *const rank = sweep->buffered->ranks;
	struct open_rank to = open_rank(sweep, rank);
	const u32 now = sim->now;
	u32 cursor, port, sent = 0;
	bool any;

	sim_preload(net->sources, sim_ports(sim), sizeof(*net->sources), sweep->buffered->injected);
	sim_preload(rank->queues, sim->lines, sizeof(*rank->queues), sweep->buffered->injected);
	for (unsigned long i = rank->ready; i < to.ready; i++) {
		const u32 line = line_of(&to, to.lists[i]);
		const struct sim_source *source;

		port = sweep->planes ? sim_entry_port(sim, line) : line;
		source = &net->sources[port];
		if (max(source->due, source->birth) <= now)
			sent += send(sweep, &to, port);
		else
			sim_source_schedule(net, port, max(source->due, now));
	}
	to.ready = rank->ready;

	cursor = sim_calendar_open(net, now);
	any = sent || cursor;
	while (sim_calendar_next(sim, net, now, &cursor, &port))
		sent += send(sweep, &to, port);
	close_rank(&to);
	rank->level->occupancy -= (u64)sent * now;
	sweep->buffered->injected = sent;
	sim->work += sent;
	return any;
}

/*
 * inject() for a mirror with planes. A module has a queue in each, so whether it
 * must wait is known only when its next reply is due.
 */
static bool inject_replies(struct sim *sim, struct sim_net *net)
{
	const struct sweep sweep = sweep_of(sim, net, SIM_PLANES);
	struct open_rank to = open_rank(&sweep, sweep.buffered->ranks);
	u32 *const stalled_on = sweep.buffered->stalled_on;
	u32 cursor, port, sent = 0;

	while (to.ready != to.rank->ready) {
		const u32 line = line_of(&to, to.lists[--to.ready]);

		port = line & (sim_ports(sim) - 1);
		if (stalled_on[port] == line + 1) {
			stalled_on[port] = 0;
			sim_calendar_add(net, port, sim->now);
		}
	}

	cursor = sim_calendar_open(net, sim->now);
	while (sim_calendar_next(sim, net, sim->now, &cursor, &port)) {
		const u32 line = sim_reply_line(sim, port, net->sources[port].backlog.head);

		if ((queue_on(&to, line)->state & ~to.flags) >= to.full) {
			stalled_on[port] = line + 1;
			continue;
		}
		enter(sim, &to, line, sim_take(sim, net, port));
		sim_source_schedule(net, port, sim->now + sweep.length);
		sent++;
	}
	close_rank(&to);
	to.rank->level->occupancy -= (u64)sent * sim->now;
	sim->work += sent;
	return sent;
}

bool omega_sim_inject_short(struct sim *sim)
{
	const struct sweep sweep = sweep_of(sim, &sim->forward, SIM_SHORT);

	return inject(&sweep);
}

bool omega_sim_inject_extras(struct sim *sim, struct sim_net *net)
{
	const struct sweep sweep = sweep_of(sim, net, SIM_EXTRAS);

	return inject(&sweep);
}

bool omega_sim_inject_planes(struct sim *sim, struct sim_net *net)
{
	const struct sweep sweep = sweep_of(sim, net, SIM_PLANES);

	return sweep.from_modules ? inject_replies(sim, net) : inject(&sweep);
}
