// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * One cycle of a wormhole network. Read it from the end: in cycle(), the sources
 * begin() packets, and at each level the links pick() a lane and move() its flit.
 *
 * A link's bids always say which lanes can move. A flit that moves changes those of
 * three links: the one that it crosses, the one before, which gains a slot, and the
 * one after, which gains a flit. Only heads and tails do more.
 *
 * A level picks before the flits of this cycle reach it, so a flit crosses one link a
 * cycle. The credit delay is whether it also picks before its own lanes are emptied.
 */
#include "sim/flow/wormhole.h"

/**
 * struct sweep - what the loops need of a network, copied so that it can live in registers
 * @sim: the run
 * @wormhole: its state
 * @links: as in @wormhole
 * @lanes: likewise
 * @words: likewise
 * @extras: likewise. Each loop is compiled with and without, and then @words is 1.
 * @buffer: slots of a lane
 */
struct sweep {
	struct sim *sim;
	struct sim_wormhole *wormhole;
	u8 *links;
	struct sim_lane *lanes;
	u32 words;
	bool extras;
	u32 buffer;
};

static __always_inline struct sweep sweep_of(struct sim *sim, bool extras)
{
	struct sim_wormhole *wormhole = sim->forward.state;

	return (struct sweep) {
		sim, wormhole, wormhole->links, wormhole->lanes, extras ? wormhole->words : 1,
		extras, sim->options.buffer
	};
}

static __always_inline struct sim_link *link_at(const struct sweep *sweep, u32 number)
{
	return sim_link_at(sweep->links, sweep->words, number);
}

/* The word of @link's bids that has the bit of @place. */
static __always_inline struct sim_bids *bids_at(const struct sweep *sweep, struct sim_link *link,
						u32 place)
{
	return &link->bids[sweep->extras ? place / 64 : 0];
}

static __always_inline u64 bit_if(bool condition, u32 place)
{
	return (u64)condition << place % 64;
}

static __always_inline u32 *packet_in(const struct sweep *sweep, const struct sim_lane *lane)
{
	return &sweep->wormhole->packets[lane - sweep->lanes];
}

static __always_inline u32 line_of(const struct sweep *sweep, const struct sim_tier *tier,
				   u32 number)
{
	return number - tier->index * sweep->sim->lines;
}

/* The counters of link @number of @tier, or NULL. */
static __always_inline struct omega_sim_link *counters(const struct sweep *sweep,
						       const struct sim_tier *tier, u32 number)
{
	struct omega_sim_link *links = sweep->sim->forward.levels[tier->index].links;

	return sweep->extras && links ? &links[line_of(sweep, tier, number)] : NULL;
}

/* Gives @lane, of @tier, to the packet in @feeder, whose head then bids for the next link. */
static __always_inline void hand_over(const struct sweep *sweep, const struct sim_tier *tier,
				      const struct sim_lane *feeder, struct sim_lane *lane)
{
	const struct omega_exchange *stage = &tier->stage;
	const u32 id = *packet_in(sweep, feeder), number = feeder->wants;
	const u32 wants = sweep->sim->lines + omega_exchange_plane(stage, number) +
			  omega_exchange_first_output(stage, number) +
			  omega_exchange_to_output(stage, sweep->sim->pool[id].tag);
	struct sim_link *next = link_at(sweep, wants);
	struct sim_bids *bids = bids_at(sweep, next, lane->place);

	bids->head |= bit_if(true, lane->place);
	bids->room |= bit_if(next->free, lane->place);
	*packet_in(sweep, lane) = id;
	lane->wants = wants;
	lane->behind = feeder->behind;
	lane->next = SIM_NO_LANE;
	lane->feeder = feeder->place;
	lane->fed = true;
}

/* The head in @from takes the first free lane of the link that it wants, which is of @tier. */
static __always_inline void take_lane(const struct sweep *sweep, const struct sim_tier *tier,
				      struct sim_lane *from, const bool last)
{
	struct sim_link *link = link_at(sweep, from->wants);
	const u32 lane = __ffs(link->free), free = link->free & (link->free - 1);

	from->next = lane;
	link->free = free;
	bids_at(sweep, link, from->place)->head &= ~bit_if(true, from->place);
	for (u32 word = 0; word < sweep->words; word++)
		link->bids[word].room &= ~(link->bids[word].head & -(u64)!free);
	if (!last)
		hand_over(sweep, tier, from, &sweep->lanes[link->lanes + lane]);
}

static __always_inline void free_lane(const struct sweep *sweep, struct sim_link *link, u32 lane)
{
	link->free |= BIT(lane);
	for (u32 word = 0; word < sweep->words; word++)
		link->bids[word].room |= link->bids[word].head;
}

/* A source whose line has no free lane stays out of the calendar until it has. */
static void recall_source(struct sim *sim, u32 line)
{
	sim_source_schedule(&sim->forward, sim_entry_port(sim, line),
			    sim->now + !sim_has(sim, OMEGA_SIM_INSTANT_CREDIT));
}

/* The tail of the packet in @from has crossed its link, which is of @tier. */
static __always_inline void tail_leaves(const struct sweep *sweep, const struct sim_tier *tier,
					const struct sim_lane *from, const bool first,
					const bool last)
{
	struct omega_sim_link *counts = counters(sweep, tier, from->wants);
	struct sim_link *link = link_at(sweep, from->wants);
	struct sim_bids *bids = bids_at(sweep, link, from->place);
	struct sim *sim = sweep->sim;

	sim->forward.levels[tier->index].packets++;
	if (counts)
		counts->packets++;
	bids->flit &= ~bit_if(true, from->place);
	bids->room &= ~bit_if(true, from->place);
	if (last) {
		free_lane(sweep, link, from->next);
		omega_sim_deliver(sim, &sim->forward, packet_in(sweep, from), 1, sim->now);
	} else {
		sweep->lanes[link->lanes + from->next].fed = false;
	}

	if (!first) {
		struct sim_link *own = link_at(sweep, from->link);

		if (from->link < sim->lines && !own->free)
			recall_source(sim, from->link);
		free_lane(sweep, own, from - &sweep->lanes[own->lanes]);
	}
}

/* A flit leaves @lane, so the link that it came by has room for the next. */
static __always_inline void flit_leaves(const struct sweep *sweep, const struct sim_tier *tier,
					struct sim_agenda *agenda, struct sim_lane *lane,
					struct sim_bids *bids)
{
	const u32 number = lane->link, feeder = lane->feeder;
	struct omega_sim_link *counts = counters(sweep, tier, number);
	struct sim_link *own = link_at(sweep, number);

	bids->flit ^= bit_if(!--lane->flits, lane->place);
	bids_at(sweep, own, feeder)->room |= bit_if(lane->fed, feeder);
	sim_agenda_wake(agenda, number, &own->awake, true);
	if (counts)
		counts->occupancy += sweep->sim->now;
}

/* A flit enters @lane, and bids for the next link. Returns whether the lane is now full. */
static __always_inline bool flit_enters(const struct sweep *sweep, struct sim_agenda *agenda,
					struct sim_lane *lane)
{
	const u32 number = lane->wants, place = lane->place;
	struct sim_link *next = link_at(sweep, number);

	bids_at(sweep, next, place)->flit |= bit_if(true, place);
	sim_agenda_wake(agenda, number, &next->awake, true);
	return ++lane->flits == sweep->buffer;
}

/* Moves the winners' flits over the links of @tier, which may be the @first or the @last. */
static __always_inline void move_flits(const struct sweep *sweep, struct sim_tier *tier,
				       const bool first, const bool last)
{
	struct sim_lane *const *winner = tier->winners, *const *const end = winner + tier->moving;
	struct sim_agenda before = tier[-!first].agenda, after = tier[!last].agenda;
	struct sim *const sim = sweep->sim;
	const u32 measured = last ? sim_measured(sim, 1) : 0;

	do {
		struct sim_lane *from = *winner;
		const u32 place = from->place, number = from->wants;
		struct omega_sim_link *counts = counters(sweep, tier, number);
		struct sim_link *link = link_at(sweep, number);
		struct sim_bids *bids = bids_at(sweep, link, place);

		if (!first && unlikely(from->next == SIM_NO_LANE))
			take_lane(sweep, tier, from, last);
		link->turn = place + 1;
		if (last)
			sim_count_busy(sim, *packet_in(sweep, from), measured);
		else
			bids->room ^= bit_if(flit_enters(sweep, &after,
							 &sweep->lanes[link->lanes + from->next]),
					     place);
		if (!first)
			flit_leaves(sweep, tier - 1, &before, from, bids);
		if (counts) {
			counts->load++;
			counts->occupancy -= sim->now;
		}
		if (unlikely(!from->behind--))
			tail_leaves(sweep, tier, from, first, last);
	} while (++winner != end);

	if (!first)
		tier[-1].agenda.end = before.end;
	if (!last)
		tier[1].agenda.end = after.end;
}

/* Returns how many flits crossed the links of @tier. */
static __always_inline u32 move(const struct sweep *sweep, struct sim_tier *tier)
{
	struct sim *sim = sweep->sim;
	struct sim_level *level = &sim->forward.levels[tier->index];
	const u32 flits = tier->moving;

	if (!flits)
		return 0;
	if (!tier->index)
		move_flits(sweep, tier, true, false);
	else if (tier != sweep->wormhole->last)
		move_flits(sweep, tier, false, false);
	else
		move_flits(sweep, tier, false, true);

	level->occupancy -= (u64)flits * sim->now;
	if (tier->index)
		level[-1].occupancy += (u64)flits * sim->now;
	sim_spend(sim, flits);
	return flits;
}

/* Round robin: finds the first @place from the link's turn on that can move, if any can. */
static __always_inline bool next_in_turn(const struct sweep *sweep, const struct sim_link *link,
					 u32 *place)
{
	const u32 turn = link->turn;
	u64 able = link->bids->flit & link->bids->room, due = U64_MAX << turn % 64;

	if (sweep->words == 1) {
		*place = (turn + __ffs64(rol64(able, -turn) | BIT_ULL(63))) % 64;
		return able;
	}

	/* The turn's own word comes again at the end, for the places before it. */
	for (u32 i = 0; i <= sweep->words; i++, due = U64_MAX) {
		const u32 word = (turn / 64 + i) & (sweep->words - 1);

		able = link->bids[word].flit & link->bids[word].room & due;
		if (able) {
			*place = word * 64 + __ffs64(able);
			return true;
		}
	}
	*place = 0;
	return false;
}

/* Keeps one of the winners for each destination, by round robin over the planes. */
static void pick_planes(const struct sweep *sweep, struct sim_tier *last)
{
	const u32 offers = last->moving;

	for (u32 i = 0; i < offers; i++)
		sim_merge_offer(sweep->sim, line_of(sweep, last, last->winners[i]->wants));
	last->moving = 0;
	for (u32 i = 0; i < offers; i++) {
		struct sim_lane *lane = last->winners[i];

		last->winners[last->moving] = lane;
		last->moving += sim_merge_wins(sweep->sim, line_of(sweep, last, lane->wants), 1);
	}
	sweep->sim->work += offers;
}

/* Each link of @tier that is awake picks a lane, or finds none and goes to sleep. */
static __always_inline void pick(const struct sweep *sweep, struct sim_tier *tier)
{
	const u32 lanes = sweep->sim->options.lanes, row = tier->row;
	u32 *const agenda = tier->agenda.first, *const end = tier->agenda.end;
	struct sim_lane **const winners = tier->winners;
	size_t moving = 0;

	for (const u32 *next = agenda; next != end; next++) {
		const u32 number = *next;
		struct sim_link *link = link_at(sweep, number);
		u32 place;
		const bool moves = next_in_turn(sweep, link, &place);

		link->awake = moves;
		agenda[moving] = number;
		winners[moving] = &sweep->lanes[(number & row) * lanes + place];
		moving += moves;
	}
	tier->agenda.end = agenda + moving;
	tier->moving = moving;
	if (sweep->extras && sweep->sim->planes > 1 && tier == sweep->wormhole->last)
		pick_planes(sweep, tier);
}

/* Gives the next packet of source @port the first free lane of its line. */
static __always_inline void begin_packet(const struct sweep *sweep, u32 port)
{
	struct sim_tier *tier = sweep->wormhole->tiers;
	struct sim *sim = sweep->sim;
	const u32 line = sim_entry_line(sim, port), id = sim_source_take(sim, port);
	struct sim_link *link = link_at(sweep, line);
	struct sim_lane *rest = &sweep->lanes[line * sim->options.lanes + __ffs(link->free)];

	if (unlikely(!id))
		return;
	*packet_in(sweep, rest) = id;
	rest->behind = sim_packet_length(sim, id) - 1;
	take_lane(sweep, tier, rest, false);
	link->bids->flit |= BIT(rest->place);
	link->bids->room |= BIT(rest->place);
	sim_agenda_wake(&tier->agenda, line, &link->awake, true);
	if (link->free)
		sim_source_schedule(&sim->forward, port, sim->now + 1);
}

/* The sources that are due begin a packet each. Returns how many they are. */
static __always_inline u32 begin(const struct sweep *sweep)
{
	struct sim *sim = sweep->sim;
	u32 cursor = sim_calendar_open(&sim->forward, sim->now), port, due = 0;

	for (; sim_calendar_next(sim, &sim->forward, sim->now, &cursor, &port); due++)
		begin_packet(sweep, port);
	sim->work += due;
	return due;
}

/* As functions of their own, the long loops have the registers to themselves. */
static noinline u32 move_short(struct sim *sim, struct sim_tier *tier)
{
	const struct sweep sweep = sweep_of(sim, false);

	return move(&sweep, tier);
}

static noinline u32 move_extras(struct sim *sim, struct sim_tier *tier)
{
	const struct sweep sweep = sweep_of(sim, true);

	return move(&sweep, tier);
}

static __always_inline bool cycle(struct sim *sim, const bool extras)
{
	const struct sweep sweep = sweep_of(sim, extras);
	struct sim_tier *const first = sweep.wormhole->tiers, *const last = sweep.wormhole->last;
	const bool backwards = sim_has(sim, OMEGA_SIM_INSTANT_CREDIT);
	u32 events = 0;

	for (struct sim_tier *tier = last; backwards && tier != first; tier--) {
		pick(&sweep, tier);
		events += (extras ? move_extras : move_short)(sim, tier);
	}

	events += begin(&sweep);
	pick(&sweep, first);
	for (struct sim_tier *tier = first; tier <= (backwards ? first : last); tier++) {
		if (!backwards && tier != last)
			pick(&sweep, tier + 1);
		events += (extras ? move_extras : move_short)(sim, tier);
	}
	return events;
}

bool omega_sim_wormhole_cycle(struct sim *sim, struct sim_net *net)
{
	const struct sim_wormhole *wormhole = net->state;

	return wormhole->extras ? cycle(sim, true) : cycle(sim, false);
}
