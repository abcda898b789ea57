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
 * @packets: likewise
 * @pool: the run's
 * @word_bits: as in @wormhole
 * @extras: likewise. Each loop is compiled with and without, and then @word_bits is 0.
 * @link_lanes: lanes of a link
 * @full: the flits of a lane that is fed and has no free slot
 */
struct sweep {
	struct sim *sim;
	struct sim_wormhole *wormhole;
	u8 *links;
	struct sim_lane *lanes;
	u32 *packets;
	const struct sim_packet *pool;
	u32 word_bits;
	bool extras;
	u32 link_lanes;
	u16 full;
};

static __always_inline struct sweep sweep_of(struct sim *sim, bool extras)
{
	struct sim_wormhole *wormhole = sim->forward.state;

	return (struct sweep) {
		sim, wormhole, wormhole->links, wormhole->lanes, wormhole->packets, sim->pool,
		extras ? wormhole->word_bits : 0, extras, sim->options.lanes,
		SIM_FED | sim->options.buffer
	};
}

static __always_inline struct sim_link *link_at(const struct sweep *sweep, u32 offset)
{
	return sim_link_at(sweep->links, offset);
}

static __always_inline struct sim_lane *lane_at(const struct sweep *sweep, u32 offset)
{
	return sim_lane_at(sweep->lanes, offset);
}

/* The link at @offset is this many after the first. */
static __always_inline u32 number_of(const struct sweep *sweep, u32 offset)
{
	return offset >> (SIM_LINK_SHIFT + sweep->word_bits);
}

static __always_inline u32 line_of(const struct sweep *sweep, const struct sim_tier *tier,
				   u32 offset)
{
	return number_of(sweep, offset) - tier->index * sweep->sim->lines;
}

/* The lane that the link at @offset has picked. @row is that of its tier. */
static __always_inline struct sim_lane *winner_of(const struct sweep *sweep, u32 row, u32 offset)
{
	return &sweep->lanes[number_of(sweep, offset & row) * sweep->link_lanes +
			     link_at(sweep, offset)->winner];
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
	return &sweep->packets[lane - sweep->lanes];
}

/* The counters of the link of @tier at @offset, or NULL. */
static __always_inline struct omega_sim_link *counters(const struct sweep *sweep,
						       const struct sim_tier *tier, u32 offset)
{
	return sweep->extras && tier->level->links ?
	       &tier->level->links[line_of(sweep, tier, offset)] : NULL;
}

/* Gives @lane, of @tier, to the packet in @feeder, whose head then bids for the next link. */
static __always_inline void hand_over(const struct sweep *sweep, const struct sim_tier *tier,
				      const struct sim_lane *feeder, struct sim_lane *lane)
{
	const struct omega_exchange *stage = &tier->stage;
	const u32 id = *packet_in(sweep, feeder), place = lane->place;
	const u32 wants = tier->bytes + omega_exchange_plane(stage, feeder->wants) +
			  omega_exchange_first_output(stage, feeder->wants) +
			  omega_exchange_to_output(stage, sweep->pool[id].tag);
	struct sim_link *next = link_at(sweep, wants);
	struct sim_bids *bids = bids_at(sweep, next, place);

	bids->head |= bit_if(true, place);
	bids->room |= bit_if(next->free, place);
	*packet_in(sweep, lane) = id;
	lane->wants = wants;
	lane->next = 0;
	lane->flits = SIM_FED;
	lane->feeder = feeder->place;
}

/* The head in @from takes the first free lane of the link that it wants, which is of @tier. */
static __always_inline void take_lane(const struct sweep *sweep, const struct sim_tier *tier,
				      struct sim_lane *from, const bool last)
{
	struct sim_link *link = link_at(sweep, from->wants);
	const u32 next = link->lanes + __ffs(link->free) * sizeof(*from);
	const u32 free = link->free & (link->free - 1), place = from->place;

	from->next = next;
	link->free = free;
	bids_at(sweep, link, place)->head &= ~bit_if(true, place);
	for (u32 word = 0; word < BIT(sweep->word_bits); word++)
		link->bids[word].room &= ~(link->bids[word].head & -(u64)!free);
	if (!last)
		hand_over(sweep, tier, from, lane_at(sweep, next));
}

/* Any head may now take the lane of @link at @offset. */
static __always_inline void free_lane(const struct sweep *sweep, struct sim_link *link, u32 offset)
{
	link->free |= BIT((offset - link->lanes) / sizeof(struct sim_lane));
	for (u32 word = 0; word < BIT(sweep->word_bits); word++)
		link->bids[word].room |= link->bids[word].head;
}

/* The tail of the packet in @from has crossed the link that it wanted, which is of @tier. */
static __always_inline void tail_leaves(const struct sweep *sweep, const struct sim_tier *tier,
					const struct sim_lane *from, const bool first,
					const bool last)
{
	struct omega_sim_link *counts = counters(sweep, tier, from->wants);
	struct sim_link *link = link_at(sweep, from->wants);
	struct sim *sim = sweep->sim;

	if (counts)
		counts->packets++;
	bids_at(sweep, link, from->place)->room &= ~bit_if(true, from->place);
	if (last)
		free_lane(sweep, link, from->next);
	else
		lane_at(sweep, from->next)->flits -= SIM_FED;

	if (!first) {
		struct sim_link *own = link_at(sweep, from->link);

		if (tier->index == 1 && !own->free)
			sim_recall_source(sim, number_of(sweep, from->link));
		free_lane(sweep, own, (from - sweep->lanes) * sizeof(*from));
	}
}

/* A flit has left @lane, of @tier, so the link that it came by has room for the next. */
static __always_inline void give_credit(const struct sweep *sweep, const struct sim_tier *tier,
					struct sim_agenda *agenda, const struct sim_lane *lane,
					bool fed)
{
	const u32 offset = lane->link, feeder = lane->feeder;
	struct omega_sim_link *counts = counters(sweep, tier, offset);
	struct sim_link *own = link_at(sweep, offset);

	bids_at(sweep, own, feeder)->room |= bit_if(fed, feeder);
	sim_agenda_wake(agenda, offset, &own->asleep, true);
	if (counts)
		counts->occupancy += sweep->sim->now;
}

/* A flit enters @lane, and bids for the next link. Returns whether the lane is now full. */
static __always_inline bool flit_enters(const struct sweep *sweep, struct sim_agenda *agenda,
					struct sim_lane *lane)
{
	const u32 offset = lane->wants, place = lane->place;
	struct sim_link *next = link_at(sweep, offset);

	bids_at(sweep, next, place)->flit |= bit_if(true, place);
	sim_agenda_wake(agenda, offset, &next->asleep, true);
	return ++lane->flits == sweep->full;
}

/*
 * Lists the lanes that the links of @tier have picked, and the heads among them. Returns how
 * many heads. Being short, this loop keeps far more cache misses under way than the next can.
 */
static __always_inline size_t list_winners(const struct sweep *sweep, const struct sim_tier *tier,
					   const bool first, const bool last)
{
	struct sim_lane **const winners = sweep->wormhole->winners;
	struct sim_lane **const ends = sweep->wormhole->ends;
	const u32 *const agenda = tier->agenda.first, row = tier->row, moving = tier->moving;
	size_t heads = 0;

	for (size_t i = 0; i < moving; i++) {
		struct sim_lane *from = winner_of(sweep, row, agenda[i]);
		const u32 next = from->next;

		winners[i] = from;
		if (!first) {
			ends[heads] = from;
			heads += !next;
		}
		if (!last)
			__builtin_prefetch(lane_at(sweep, next));
	}
	return heads;
}

/* Moves the winners' flits over the links of @tier. Lists the tails, and returns how many. */
static __always_inline size_t move_flits(const struct sweep *sweep, struct sim_tier *tier,
					 const bool first, const bool last)
{
	struct sim_lane *const *winner = sweep->wormhole->winners, **tail = sweep->wormhole->ends;
	struct sim_lane *const *const end = winner + tier->moving;
	struct sim_agenda before = tier[-!first].agenda, after = tier[!last].agenda;
	const u32 measured = last ? sim_measured(sweep->sim, 1) : 0;

	do {
		struct sim_lane *from = *winner;
		struct omega_sim_link *counts = counters(sweep, tier, from->wants);
		const u32 place = from->place;
		struct sim_bids *bids = bids_at(sweep, link_at(sweep, from->wants), place);
		const u16 left = --from->flits;

		if (last)
			sim_count_busy(sweep->sim, *packet_in(sweep, from), measured);
		else
			bids->room ^= bit_if(flit_enters(sweep, &after, lane_at(sweep, from->next)),
					     place);
		bids->flit ^= bit_if(!(first ? left : left & ~SIM_FED), place);
		if (!first)
			give_credit(sweep, tier - 1, &before, from, left & SIM_FED);
		if (counts) {
			counts->load++;
			counts->occupancy -= sweep->sim->now;
		}
		*tail = from;
		tail += !left;
	} while (++winner != end);

	if (!first)
		tier[-1].agenda.end = before.end;
	if (!last)
		tier[1].agenda.end = after.end;
	return tail - sweep->wormhole->ends;
}

/* move() for a @tier that may be the @first or the @last. */
static __always_inline void move_at(const struct sweep *sweep, struct sim_tier *tier,
				    const bool first, const bool last)
{
	const u64 flit_cycles = (u64)tier->moving * sweep->sim->now;
	struct sim_lane *const *const ends = sweep->wormhole->ends;
	const size_t heads = list_winners(sweep, tier, first, last);
	u32 *const arrivals = sweep->wormhole->arrivals;
	const struct sim_tier own = *tier;
	size_t tails;

	for (size_t i = 0; i < heads; i++)
		take_lane(sweep, &own, ends[i], last);
	tails = move_flits(sweep, tier, first, last);
	for (size_t i = 0; i < tails; i++) {
		tail_leaves(sweep, &own, ends[i], first, last);
		if (last)
			arrivals[i] = *packet_in(sweep, ends[i]);
	}
	if (last && tails)
		omega_sim_deliver(sweep->sim, &sweep->sim->forward, arrivals, tails,
				  sweep->sim->now);

	tier->level->packets += tails;
	tier->level->occupancy -= flit_cycles;
	if (!first)
		tier->level[-1].occupancy += flit_cycles;
}

/* Moves the flits that @tier has picked, of which there are some. */
static __always_inline void move(const struct sweep *sweep, struct sim_tier *tier)
{
	if (!tier->index)
		move_at(sweep, tier, true, false);
	else if (tier != sweep->wormhole->last)
		move_at(sweep, tier, false, false);
	else
		move_at(sweep, tier, false, true);
}

static __always_inline u64 able(const struct sim_link *link, u32 word)
{
	return link->bids[word].flit & link->bids[word].room;
}

/* The same for any of four words, though a link may have only one or two. */
static __always_inline u64 able_if_any(const struct sweep *sweep, const struct sim_link *link,
				       u32 word)
{
	return fls(word) <= sweep->word_bits ? able(link, word) : 0;
}

static __always_inline bool any_able(const struct sweep *sweep, const struct sim_link *link)
{
	return able(link, 0) | able_if_any(sweep, link, 1) | able_if_any(sweep, link, 2) |
	       able_if_any(sweep, link, 3);
}

/* A bit for each word of @link's bids in which a lane can move. */
static __always_inline u32 able_words(const struct sweep *sweep, const struct sim_link *link)
{
	return !!able(link, 0) + 2 * !!able_if_any(sweep, link, 1) +
	       4 * !!able_if_any(sweep, link, 2) + 8 * !!able_if_any(sweep, link, 3);
}

/* The first of @bits after @place, going round; @place itself if there is none. */
static __always_inline u32 next_bit(u64 bits, u32 place)
{
	place++;
	return (place + __ffs64(rol64(bits, -place) | BIT_ULL(63))) % 64;
}

/* Round robin: the next lane that can move becomes @link's winner. With several words, one must. */
static __always_inline void pick_lane(const struct sweep *sweep, struct sim_link *link)
{
	const u32 words = able_words(sweep, link), place = link->winner;
	u32 word = place / 64, ring;
	u64 later;

	if (!sweep->word_bits) {
		link->winner = next_bit(able(link, 0), place);
		return;
	}

	/* Bit i of the ring is for the word i further on. Bit 4 is the winner's own again. */
	later = able(link, word) & ~1ULL << place % 64;
	ring = ((words | words << 4) >> word & ~1) + !!later;
	word = (word + __ffs(ring)) % 4;
	link->winner = word * 64 + __ffs64(later | (able(link, word) & -(u64)!later));
}

/*
 * The links of @tier that can move no flit go to sleep. With @pick, the others pick a lane at
 * once, which pays if that is cheap. Returns how many they are.
 */
static __always_inline u32 keep_able(const struct sweep *sweep, struct sim_tier *tier,
				     const bool pick)
{
	u32 *const agenda = tier->agenda.first, *const end = tier->agenda.end;
	size_t kept = 0;

	for (const u32 *next = agenda; next != end; next++) {
		const u32 offset = *next;
		struct sim_link *link = link_at(sweep, offset);
		const bool moves = any_able(sweep, link);

		if (pick)
			pick_lane(sweep, link);
		link->asleep = !moves;
		agenda[kept] = offset;
		kept += moves;
	}
	tier->agenda.end = agenda + kept;
	return kept;
}

/* The first links on the agenda of @tier, as many as are @moving, pick a lane each. */
static __always_inline void pick_first(const struct sweep *sweep, struct sim_tier *tier, u32 moving)
{
	const u32 *const agenda = tier->agenda.first;

	for (size_t i = 0; i < moving; i++)
		pick_lane(sweep, link_at(sweep, agenda[i]));
	tier->moving = moving;
}

/* Each link of @tier that is awake picks a lane, or finds none and goes to sleep. */
static __always_inline void pick_lanes(const struct sweep *sweep, struct sim_tier *tier)
{
	if (sweep->word_bits)
		pick_first(sweep, tier, keep_able(sweep, tier, false));
	else
		tier->moving = keep_able(sweep, tier, true);
}

/* The same where each destination first picks a plane. Those passed over stay awake. */
static __always_inline void pick_planes(const struct sweep *sweep, struct sim_tier *last)
{
	const u32 offers = keep_able(sweep, last, false);
	u32 *const agenda = last->agenda.first;
	struct sim *sim = sweep->sim;
	u32 moving = 0;

	for (u32 i = 0; i < offers; i++)
		sim_merge_offer(sim, line_of(sweep, last, agenda[i]));
	for (u32 i = 0; i < offers; i++) {
		const u32 offset = agenda[i];

		agenda[i] = agenda[moving];
		agenda[moving] = offset;
		moving += sim_merge_wins(sim, line_of(sweep, last, offset), 1);
	}
	pick_first(sweep, last, moving);
	sim->work += offers;
}

static __always_inline void pick(const struct sweep *sweep, struct sim_tier *tier)
{
	if (sweep->sim->planes > 1 && tier == sweep->wormhole->last)
		pick_planes(sweep, tier);
	else
		pick_lanes(sweep, tier);
}

/* Gives the next packet of source @port the first free lane of its line. */
static __always_inline void begin_packet(const struct sweep *sweep, u32 port)
{
	struct sim_tier *tier = sweep->wormhole->tiers;
	struct sim *sim = sweep->sim;
	const u32 line = sim_entry_line(sim, port), id = sim_source_take(sim, port);
	struct sim_link *link = link_at(sweep, line * tier->stage.unit);
	const u32 place = __ffs(link->free);
	struct sim_lane *unsent = &sweep->lanes[line * sweep->link_lanes + place];

	if (unlikely(!id))
		return;
	*packet_in(sweep, unsent) = id;
	unsent->flits = sim_packet_length(sim, id);
	unsent->next = link->lanes + place * sizeof(*unsent);
	link->free &= link->free - 1;
	hand_over(sweep, tier, unsent, lane_at(sweep, unsent->next));
	link->bids->flit |= BIT(place);
	link->bids->room |= BIT(place);
	sim_agenda_wake(&tier->agenda, unsent->wants, &link->asleep, true);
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
static noinline void move_short(struct sim *sim, struct sim_tier *tier)
{
	const struct sweep sweep = sweep_of(sim, false);

	move(&sweep, tier);
}

static noinline void move_extras(struct sim *sim, struct sim_tier *tier)
{
	const struct sweep sweep = sweep_of(sim, true);

	move(&sweep, tier);
}

/* Returns how many flits crossed the links of @tier. */
static __always_inline u32 cross(const struct sweep *sweep, struct sim_tier *tier)
{
	if (tier->moving) {
		(sweep->extras ? move_extras : move_short)(sweep->sim, tier);
		sim_spend(sweep->sim, tier->moving);
	}
	return tier->moving;
}

static __always_inline bool cycle(struct sim *sim, const bool extras)
{
	const struct sweep sweep = sweep_of(sim, extras);
	struct sim_tier *const first = sweep.wormhole->tiers, *const last = sweep.wormhole->last;
	const bool backwards = sim_has(sim, OMEGA_SIM_INSTANT_CREDIT);
	u32 events = 0;

	for (struct sim_tier *tier = last; backwards && tier != first; tier--) {
		pick(&sweep, tier);
		events += cross(&sweep, tier);
	}

	events += begin(&sweep);
	pick_lanes(&sweep, first);
	for (struct sim_tier *tier = first; !backwards && tier != last; tier++) {
		pick(&sweep, tier + 1);
		events += cross(&sweep, tier);
	}
	return events + cross(&sweep, backwards ? first : last);
}

bool omega_sim_wormhole_cycle(struct sim *sim, struct sim_net *net)
{
	const struct sim_wormhole *wormhole = net->state;

	return wormhole->extras ? cycle(sim, true) : cycle(sim, false);
}
