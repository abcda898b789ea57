/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The two ends of a packet's life, as a flow control sees them.
 *
 * A source is in its network's calendar; or idle, with nothing to send; or parked,
 * with no path to send it by; or in the hands of the flow control, which takes it
 * from the calendar and later schedules it again.
 */
#ifndef OMEGA_SIM_SOURCE_H
#define OMEGA_SIM_SOURCE_H

#include "sim/state.h"

#define SIM_SOURCE_IDLE		U32_MAX

void omega_sim_traffic_layout(struct sim *sim, struct sim_arena *arena);
int omega_sim_traffic_init(struct sim *sim);
u32 omega_sim_traffic_load(const struct sim *sim, u32 port);
void omega_sim_traffic_draw(const struct sim *sim, u32 port, struct sim_source *source, u32 from);
u32 omega_sim_traffic_take(struct sim *sim, u32 port);
void omega_sim_traffic_catch_up(struct sim *sim, u32 port, bool in_bulk);
bool omega_sim_traffic_far_behind(const struct sim *sim);
u32 omega_sim_message_cut(struct sim *sim, u32 port);

int omega_sim_read_faults(struct sim *sim);
enum omega_path_state omega_sim_pick_path(struct sim *sim, u32 port, u32 *tag);
void omega_sim_park(struct sim *sim, u32 port);
u32 omega_sim_give_up(struct sim *sim, u32 port, u32 id);

static __always_inline u32 *sim_calendar_page(struct sim_net *net, u32 cycle)
{
	return &net->calendar[cycle % SIM_CALENDAR_CYCLES];
}

static __always_inline void sim_calendar_add(struct sim_net *net, u32 port, u32 due)
{
	struct sim_source *source = &net->sources[port];
	u32 *page = sim_calendar_page(net, due);

	source->due = due;
	source->next = *page;
	*page = port + 1;
}

/* Tears out a cycle's page, for sim_calendar_next(). */
static __always_inline u32 sim_calendar_open(struct sim_net *net, u32 now)
{
	const u32 cursor = *sim_calendar_page(net, now);

	*sim_calendar_page(net, now) = 0;
	return cursor;
}

/* Finds the next @port that is due, and puts back those that are a lap or more early. */
static __always_inline bool sim_calendar_next(struct sim *sim, struct sim_net *net, u32 now,
					      u32 *cursor, u32 *port)
{
	while (*cursor) {
		const struct sim_source *source = &net->sources[*cursor - 1];

		*port = *cursor - 1;
		*cursor = source->next;
		if (likely(source->due == now))
			return true;
		sim_calendar_add(net, *port, source->due);
		sim->work++;
	}
	return false;
}

/* Makes a source due once it has a packet, but no sooner than @earliest. */
static __always_inline void sim_source_schedule(struct sim_net *net, u32 port, u32 earliest)
{
	struct sim_source *source = &net->sources[port];

	if (unlikely(source->birth == SIM_NEVER)) {
		source->due = earliest;
		source->next = SIM_SOURCE_IDLE;
		return;
	}
	sim_calendar_add(net, port, max(source->birth, earliest));
}

/*
 * To be called when a source's birth has just become known, and is not past. Returns
 * whether it was idle.
 */
static inline bool sim_source_wake(struct sim_net *net, u32 port)
{
	if (net->sources[port].next != SIM_SOURCE_IDLE)
		return false;
	sim_source_schedule(net, port, net->sources[port].due);
	return true;
}

/* sim_source_draw() for traffic that is not shaped. */
static __always_inline void sim_source_draw_even(const struct sim *sim, struct sim_source *source,
						 u32 from)
{
	const u64 begun = sim_random_begin(&source->random);
	const u64 birth = from + sim_gap(&sim->traffic.gaps, begun);

	source->birth = min_t(u64, birth, SIM_NEVER);
	source->bits = sim_random_finish(begun);
}

/* Draws the next packet of the random source at @port, to be made in cycle @from or later. */
static __always_inline void sim_source_draw(const struct sim *sim, u32 port,
					    struct sim_source *source, u32 from)
{
	if (sim->traffic.shaped)
		omega_sim_traffic_draw(sim, port, source, from);
	else
		sim_source_draw_even(sim, source, from);
}

static __always_inline void sim_source_count(const struct sim *sim, struct sim_source *source)
{
	source->made++;
	source->early += source->birth < sim->warmup;
}

/* Makes a source's next packet. */
static __always_inline u32 sim_source_make(struct sim *sim, const struct sim_source *source,
					   u32 tag)
{
	const struct sim_times times = { source->birth, sim->now };
	const u32 id = sim_packet_alloc(sim);

	sim->times[id] = times;
	sim->pool[id].tag = tag;
	return id;
}

/* sim_take() for a port, not a memory module. */
static __always_inline u32 sim_source_take(struct sim *sim, u32 port)
{
	struct sim_source *source = &sim->forward.sources[port], taken;

	if (!sim->traffic.uniform)
		return sim_has_messages(sim) ? omega_sim_message_cut(sim, port) :
					       omega_sim_traffic_take(sim, port);

	/* The next birth takes long to draw and is soon needed, so it comes first. */
	taken = *source;
	sim_source_count(sim, source);
	sim_source_draw_even(sim, source, taken.birth + 1);
	return sim_source_make(sim, &taken, taken.bits & (sim_ports(sim) - 1));
}

/* omega_sim_pick_path(), unless the one path is always open. */
static __always_inline enum omega_path_state sim_pick_path(struct sim *sim, u32 port, u32 *tag)
{
	return sim->traffic.choice_of_path ? omega_sim_pick_path(sim, port, tag) : OMEGA_PATH_OPEN;
}

/* Measures a packet, or with memory a reply, whose tail arrives in cycle @when. */
static __always_inline void sim_measure(struct sim *sim, enum sim_class class,
					struct sim_times times, u32 when)
{
	struct sim_histogram *histograms = sim->stats.histograms[class];

	sim_histogram_add(&histograms[SIM_LATENCY], when - times.born);
	sim_histogram_add(&histograms[SIM_NETWORK_LATENCY], when - times.entered);
}

#endif /* OMEGA_SIM_SOURCE_H */
