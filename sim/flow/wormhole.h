/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The links and lanes of a wormhole network. Flits are only counted: a lane holds those
 * of one packet, in order, so none needs a name.
 *
 * Links are in the order of level, then line. Lanes are in the order of the switch inputs
 * that they are at, so all that can want one link are in a row, and a lane's place in
 * that row is its bit in the link's bids. Before the lanes of each source's line is a
 * row of its own, which holds the flits that it has yet to send.
 *
 * Both are known by their offsets in bytes, which saves scaling them at every step.
 */
#ifndef OMEGA_SIM_WORMHOLE_H
#define OMEGA_SIM_WORMHOLE_H

#include "sim/flow/agenda.h"

/* In &sim_lane.flits: the tail has yet to come. */
#define SIM_FED		0x8000

/**
 * struct sim_lane - a virtual channel
 * @link: the link that it belongs to
 * @wants: the link that its packet takes next
 * @next: its packet's lane of that link, or 0 until the head has left
 * @flits: how many it holds, and %SIM_FED. In a source's own, just how many, modulo 2^16.
 * @place: among the lanes before @wants
 * @feeder: while it is fed, the @place of the lane that its flits come from
 */
struct sim_lane {
	u32 link;
	u32 wants;
	u32 next;
	u16 flits;
	u8 place;
	u8 feeder;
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
 *	only offsets.
 * @free: a bit for each that no packet has
 * @winner: the place that moved last, or is about to
 * @asleep: it is not on the agenda
 * @bids: as many words as the places need, rounded up to a power of two
 */
struct sim_link {
	u32 lanes;
	u16 free;
	u8 winner;
	bool asleep;
	struct sim_bids bids[];
};

/* log2 of the bytes that a link takes if it has one word of bids. */
#define SIM_LINK_SHIFT	5
static_assert(sizeof(struct sim_link) + sizeof(struct sim_bids) == BIT(SIM_LINK_SHIFT),
	      "the wiring works on offsets");

/**
 * struct sim_tier - the links of one level
 * @agenda: those that may be able to move a flit
 * @moving: how many of them, from the first on, do in this cycle
 * @index: the level's number
 * @bytes: that they take
 * @row: masks a link to the first output of its switch
 * @stage: the switches after them, with a link's offset for each line
 * @level: their counters
 */
struct sim_tier {
	struct sim_agenda agenda;
	u32 moving;
	u32 index;
	u32 bytes;
	u32 row;
	struct omega_exchange stage;
	struct sim_level *level;
};

/**
 * struct sim_wormhole - the state of a wormhole network
 * @links: of all levels
 * @lanes: the sources' own, then those of each level but the last
 * @packets: for each of @lanes, the packet that has it
 * @winners: the lanes whose flits are crossing to one level
 * @ends: those of them whose flits are heads, and later those whose flits were tails
 * @arrivals: packets whose tails reach their destinations in this cycle
 * @word_bits: log2 of the words of bids that a link has
 * @extras: it has several words, or counters for links
 * @last: the links to the destinations
 * @tiers: from the sources' lines to @last
 */
struct sim_wormhole {
	u8 *links;
	struct sim_lane *lanes;
	u32 *packets;
	struct sim_lane **winners;
	struct sim_lane **ends;
	u32 *arrivals;
	u32 word_bits;
	bool extras;
	struct sim_tier *last;
	struct sim_tier tiers[SIM_MAX_LEVELS];
};

static __always_inline struct sim_link *sim_link_at(u8 *links, u32 offset)
{
	return (struct sim_link *)&links[offset];
}

static __always_inline struct sim_lane *sim_lane_at(struct sim_lane *lanes, u32 offset)
{
	return (void *)lanes + offset;
}

bool omega_sim_wormhole_cycle(struct sim *sim, struct sim_net *net);

#endif /* OMEGA_SIM_WORMHOLE_H */
