// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Finds the pairs that faults cut off, without looking at each pair.
 *
 * A link is a window over source, path number and destination. So a broken one
 * concerns the sources that end in certain bits, and costs them a block of
 * destinations on certain paths. The later its level, the fewer of the source's
 * bits it depends on. The levels are therefore applied last to first, and to go
 * from one source to another, only those that tell the two apart are undone.
 */
#include <stdlib.h>
#include <string.h>

#include "broken.h"
#include "libomega_reach.h"

/* A word, and what it held before a fault was applied to it. */
struct change {
	u64 *word;
	u64 old;
};

/**
 * struct reach - what one source has lost
 * @geo: the network
 * @broken: a bit for each link
 * @words: words in a bitmap of destinations
 * @src: the source
 * @level: the levels from this one to the last are applied
 * @closed: for each path, non-zero if it is lost for every destination
 * @lost: for each path, a bitmap of the destinations lost on it
 * @cut: a bitmap of those that are lost on all
 * @cut_count: how many they are
 * @always: those of them that every source has lost, which need no second look
 * @stale: @cut and @cut_count are out of date
 * @log: the changes to @closed and @lost, oldest first
 * @log_length: entries in @log
 * @log_room: entries that it has room for
 * @log_start: for each level applied, its first entry
 */
struct reach {
	const struct omega_geometry *geo;
	u64 *broken;
	u32 words;
	u32 src;
	u32 level;
	u64 closed[OMEGA_MAX_PATHS];
	u64 *lost;
	u64 *cut;
	u32 cut_count;
	u64 *always;
	bool stale;
	struct change *log;
	size_t log_length;
	size_t log_room;
	size_t log_start[OMEGA_MAX_STAGES + 1];
};

static void reach_free(struct reach *reach)
{
	free(reach->broken);
	free(reach->lost);
	free(reach->log);
}

static int reach_init(struct reach *reach, const struct omega_wiring *wiring,
		      const struct omega_fault *faults, u32 count)
{
	const struct omega_geometry *geo = omega_wiring_geometry(wiring);

	*reach = (struct reach) {
		.geo = geo,
		.broken = omega_broken_links(wiring, faults, count),
		.words = (geo->network.ports + 63) / 64,
		.level = geo->stages + 1,
	};
	if (!reach->broken)
		return -1;
	reach->lost = calloc((geo->paths + 2) * reach->words, sizeof(*reach->lost));
	if (!reach->lost)
		return -1;
	reach->cut = reach->lost + geo->paths * reach->words;
	reach->always = reach->cut + reach->words;
	return 0;
}

static int set_bits(struct reach *reach, u64 *word, u64 bits)
{
	if ((*word & bits) == bits)
		return 0;
	if (reach->log_length == reach->log_room) {
		const size_t room = 2 * reach->log_room + 256;
		struct change *log = reallocarray(reach->log, room, sizeof(*log));

		if (!log)
			return -1;
		reach->log = log;
		reach->log_room = room;
	}
	reach->log[reach->log_length++] = (struct change) { word, *word };
	*word |= bits;
	reach->stale = true;
	return 0;
}

/* Loses every route from the source that takes @link. */
static int apply_link(struct reach *reach, u32 link)
{
	const struct omega_fan fan = omega_geometry_fan(reach->geo, link);

	for (u32 path = fan.path; path < fan.path_end; path += fan.path_step) {
		if (fan.dsts == reach->geo->network.ports) {
			if (set_bits(reach, &reach->closed[path], 1))
				return -1;
			continue;
		}
		for (u32 dst = fan.dst; dst < fan.dst + fan.dsts; dst += 64)
			if (set_bits(reach, &reach->lost[path * reach->words + dst / 64],
				     omega_ones(fan.dsts) << (dst % 64)))
				return -1;
	}
	return 0;
}

static int apply_level(struct reach *reach, u32 level)
{
	const struct omega_geometry *geo = reach->geo;
	const u32 first = omega_route_link(geo, omega_route(geo, reach->src, 0, 0), level);
	const u32 end = first + (geo->network.ports >> omega_source_bits(geo, level));

	reach->log_start[level] = reach->log_length;
	for (u32 link = first; omega_seek_bit(reach->broken, true, &link, end); link++)
		if (apply_link(reach, link))
			return -1;
	return 0;
}

static void undo_level(struct reach *reach, u32 level)
{
	while (reach->log_length > reach->log_start[level]) {
		const struct change *change = &reach->log[--reach->log_length];

		*change->word = change->old;
		reach->stale = true;
	}
}

static void find_cut(struct reach *reach)
{
	const u64 *open[OMEGA_MAX_PATHS];
	u32 paths = 0;

	for (u32 path = 0; path < reach->geo->paths; path++)
		if (!reach->closed[path])
			open[paths++] = &reach->lost[path * reach->words];

	reach->cut_count = 0;
	for (u32 word = 0; word < reach->words; word++) {
		u64 cut = omega_ones(reach->geo->network.ports) & ~reach->always[word];

		for (u32 i = 0; i < paths && cut; i++)
			cut &= open[i][word];
		cut |= reach->always[word];
		reach->cut[word] = cut;
		if (cut)
			reach->cut_count += __builtin_popcountll(cut);
	}
	reach->stale = false;
}

static int move_to_source(struct reach *reach, u32 src)
{
	const struct omega_geometry *geo = reach->geo;

	while (reach->level <= geo->stages &&
	       omega_low_bits(src ^ reach->src, omega_source_bits(geo, reach->level)))
		undo_level(reach, reach->level++);

	reach->src = src;
	while (reach->level) {
		if (apply_level(reach, --reach->level))
			return -1;
		if (!omega_source_bits(geo, reach->level)) {
			find_cut(reach);
			memcpy(reach->always, reach->cut, reach->words * sizeof(*reach->cut));
		}
	}
	if (reach->stale)
		find_cut(reach);
	return 0;
}

/* Counts with the bits reversed, so that neighbours share the longest endings. */
static u32 next_source(u32 src, u32 ports)
{
	u32 bit = ports / 2;

	for (; src & bit; bit /= 2)
		src ^= bit;
	return src | bit;
}

int omega_cut_count(const struct omega_wiring *wiring, const struct omega_fault *faults,
		    uint32_t count, uint64_t *pairs)
{
	const u32 ports = wiring->network.ports;
	struct reach reach;
	int err = reach_init(&reach, wiring, faults, count);

	*pairs = 0;
	for (u32 i = 0, src = 0; count && i < ports && !err; i++, src = next_source(src, ports)) {
		err = move_to_source(&reach, src);
		*pairs += reach.cut_count;
	}
	reach_free(&reach);
	return err;
}

/* Gives the destinations that are cut off in the wiring's own numbers, for which @own is room. */
static const u64 *relabel_cut(const struct reach *reach, const struct omega_wiring *wiring,
			      u64 *own)
{
	if (!reach->cut_count || omega_wiring_topology(wiring) == OMEGA_TOPOLOGY_OMEGA)
		return reach->cut;
	memset(own, 0, reach->words * sizeof(*own));
	for (u32 dst = 0; omega_seek_bit(reach->cut, true, &dst, wiring->network.ports); dst++)
		omega_set_bit(own, omega_relabel_dst(wiring, OMEGA_FROM_FABRIC, dst));
	return own;
}

static int list_source(struct reach *reach, const struct omega_wiring *wiring, u32 src,
		       omega_cut_fn visit, void *context)
{
	const u32 ports = wiring->network.ports;
	u64 own[OMEGA_MAX_PORTS / 64];
	const u64 *cut;
	u32 first, end = 0;
	int err = 0;

	if (move_to_source(reach, omega_relabel_link(wiring, OMEGA_TO_FABRIC, src)))
		return -1;
	cut = relabel_cut(reach, wiring, own);
	for (u32 left = reach->cut_count; left && !err; left -= end - first) {
		omega_seek_bit(cut, true, &end, ports);
		first = end;
		omega_seek_bit(cut, false, &end, ports);
		err = visit(context, src, first, end - 1);
	}
	return err;
}

int omega_cut_list(const struct omega_wiring *wiring, const struct omega_fault *faults,
		   uint32_t count, omega_cut_fn visit, void *context)
{
	struct reach reach;
	int err = reach_init(&reach, wiring, faults, count);

	for (u32 src = 0; count && src < wiring->network.ports && !err; src++)
		err = list_source(&reach, wiring, src, visit, context);
	reach_free(&reach);
	return err;
}
