/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The links and lanes of a wormhole network. Flits are only counted: a lane holds those
 * of one packet, in order, so none needs a name.
 *
 * Links are numbered level * lines + line. Lanes are in the order of the switch inputs
 * that they are at, so all that can want one link are in a row, and a lane's place in
 * that row is its bit in the link's bids. Before the lanes of each source's line is a
 * row of its own, which holds the flits that it has yet to send.
 */
#ifndef OMEGA_SIM_WORMHOLE_H
#define OMEGA_SIM_WORMHOLE_H

#include "sim/flow/agenda.h"

#define SIM_NO_LANE	0xff

/**
 * struct sim_lane - a virtual channel
 * @link: the link that it belongs to
 * @wants: the link that its packet takes next
 * @flits: how many it holds; a source's lanes do not count them
 * @behind: flits of its packet after the one that is to leave next
 * @place: among the lanes before @wants
 * @next: which lane of @wants its packet has, or %SIM_NO_LANE until the head has left
 * @feeder: the @place of the lane that its flits come from
 * @fed: the tail has yet to come, so @feeder is still the packet's
 */
struct sim_lane {
	u32 link;
	u32 wants;
	u16 flits;
	u16 behind;
	u8 place;
	u8 next;
	u8 feeder;
	bool fed;
};

/**
 * struct sim_bids - a bit for each of 64 lanes before a link, set only if it wants the link
 * @flit: it has a flit
 * @room: its packet's lane here has a free slot; for a head, some lane is free
 * @head: its packet has no lane here yet
 */
struct sim_bids {
	u64 flit;
	u64 room;
	u64 head;
};

/**
 * struct sim_link - a link, and the round robin of the switch output that feeds it
 * @lanes: the first of its lanes. Those of a destination's link hold nothing, and are
 *	only bits in @free.
 * @free: a bit for each that no packet has
 * @turn: the place that comes first
 * @awake: it is on the agenda
 * @bids: &sim_wormhole.words of them
 */
struct sim_link {
	u32 lanes;
	u16 free;
	u8 turn;
	bool awake;
	struct sim_bids bids[];
};

/* A link takes this many bytes for each word of bids. */
#define SIM_LINK_BYTES	(sizeof(struct sim_link) + sizeof(struct sim_bids))

/**
 * struct sim_tier - the links of one level
 * @agenda: those that may be able to move a flit
 * @winners: the lanes whose flits cross them in this cycle
 * @moving: how many those are
 * @index: the level's number
 * @row: masks a link's number to that of the first output of its switch
 * @stage: the switches after them
 */
struct sim_tier {
	struct sim_agenda agenda;
	struct sim_lane **winners;
	u32 moving;
	u32 index;
	u32 row;
	struct omega_exchange stage;
};

/**
 * struct sim_wormhole - the state of a wormhole network
 * @links: see sim_link_at()
 * @lanes: the sources' own, then those of each level but the last
 * @packets: for each of @lanes, the packet that has it
 * @words: of bids that a link has, a power of two
 * @extras: it has several words, planes or counters for links
 * @last: the links to the destinations
 * @tiers: from the sources' lines to @last
 */
struct sim_wormhole {
	u8 *links;
	struct sim_lane *lanes;
	u32 *packets;
	u32 words;
	bool extras;
	struct sim_tier *last;
	struct sim_tier tiers[SIM_MAX_LEVELS];
};

static __always_inline struct sim_link *sim_link_at(u8 *links, u32 words, u32 number)
{
	return (struct sim_link *)&links[(size_t)number * words * SIM_LINK_BYTES];
}

bool omega_sim_wormhole_cycle(struct sim *sim, struct sim_net *net);

#endif /* OMEGA_SIM_WORMHOLE_H */
