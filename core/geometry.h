/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The wiring of an Omega network, as arithmetic.
 *
 * Write the bits of source, path number and destination in a row: a route.
 * The shuffle before a stage rotates the line number left by one digit, and the
 * switch replaces that digit by its output. So the line at each level is a
 * window of port_bits over the route, which each stage moves one digit right.
 * The digit that drops out is the switch's input; the one that comes in is its
 * output.
 */
#ifndef OMEGA_GEOMETRY_H
#define OMEGA_GEOMETRY_H

#include <linux/bitops.h>
#include <linux/errno.h>
#include <linux/nospec.h>
#include <linux/types.h>

#include "uapi/omega.h"

/**
 * struct omega_geometry - a network's dimensions; constant once it is made
 * @network: what it was made from
 * @stages: all stages, the extra ones included
 * @paths: paths between each pair
 * @links: (stages + 1) * ports
 * @port_bits: log2(ports)
 * @path_bits: log2(paths)
 * @digit_bits: for each stage, log2 of the size of its switches; 0 after the last
 * @shift: for each level, the bits of a route to the right of the window; likewise
 */
struct omega_geometry {
	struct omega_network network;
	u32 stages;
	u32 paths;
	u32 links;
	u32 port_bits;
	u32 path_bits;
	u8 digit_bits[OMEGA_MAX_STAGES + 1];
	u8 shift[OMEGA_MAX_STAGES + 2];
};

int omega_geometry_init(struct omega_geometry *geo, const struct omega_network *network);
int omega_geometry_resolve_flags(const struct omega_geometry *geo, struct omega_request *request);
int omega_geometry_fault_links(const struct omega_geometry *geo, const struct omega_fault *fault,
			       u32 *first, u32 *count);

/**
 * omega_geometry_resolve() - check a request, and turn an XOR tag into a route
 * @geo: the network
 * @request: from a user; on success its numbers are safe to index with
 *
 * Return: 0, -EINVAL or -ERANGE.
 */
static inline int omega_geometry_resolve(const struct omega_geometry *geo,
					 struct omega_request *request)
{
	const u32 ports = geo->network.ports;
	const int err = request->flags || request->path ?
			omega_geometry_resolve_flags(geo, request) : 0;

	if (err)
		return err;
	if (request->src >= ports || request->dst >= ports)
		return -ERANGE;
	request->src = array_index_nospec(request->src, ports);
	request->dst = array_index_nospec(request->dst, ports);
	return 0;
}

static inline u32 omega_low_bits(u64 word, u32 bits)
{
	return (u32)word & ((1U << bits) - 1);
}

static inline u64 omega_route(const struct omega_geometry *geo, u32 src, u32 path, u32 dst)
{
	return (u64)(src << geo->path_bits | path) << geo->port_bits | dst;
}

/* The same from a destination @tag. Any bits of @src above a port's stay above the route. */
static inline u64 omega_tag_route(const struct omega_geometry *geo, u32 src, u32 tag)
{
	return (u64)src << geo->shift[0] | tag;
}

static inline u32 omega_route_source(const struct omega_geometry *geo, u64 route)
{
	return route >> geo->shift[0];
}

static inline u32 omega_tag_path(const struct omega_geometry *geo, u32 tag)
{
	return tag >> geo->port_bits;
}

/* Level 0 is the source's own line, and level s + 1 leaves stage s. */
static inline u32 omega_route_line(const struct omega_geometry *geo, u64 route, u32 level)
{
	return (u32)(route >> geo->shift[level]) & (geo->network.ports - 1);
}

static inline u32 omega_route_link(const struct omega_geometry *geo, u64 route, u32 level)
{
	return level << geo->port_bits | omega_route_line(geo, route, level);
}

/* A route's links in order, with what omega_route_link() needs held in registers. */
struct omega_walk {
	u64 route;
	const u8 *shift;
	const u8 *end;
	unsigned long last_line;
	unsigned long level_start;
	unsigned long link;
};

static __always_inline struct omega_walk omega_walk(const struct omega_geometry *geo, u64 route)
{
	return (struct omega_walk) {
		route, geo->shift, &geo->shift[geo->stages + 1], geo->network.ports - 1, 0, 0
	};
}

/* Moves to the next link, at first the source's line. Returns false after the last. */
static __always_inline bool omega_walk_next(struct omega_walk *walk)
{
	if (walk->shift == walk->end)
		return false;
	walk->link = walk->level_start | (walk->route >> *walk->shift++ & walk->last_line);
	walk->level_start += walk->last_line + 1;
	return true;
}

/* The same backwards, which is cheaper: only the last stage can be smaller than the others. */
struct omega_walk_back {
	u64 route;
	u32 digit_bits;
	long ports;
	long level_start;
	unsigned long link;
};

/* It starts on the last link. */
static __always_inline struct omega_walk_back omega_walk_back(const struct omega_geometry *geo,
							      u64 route)
{
	const long ports = geo->network.ports, last_level = geo->links - ports;

	return (struct omega_walk_back) {
		route >> geo->shift[geo->stages - 1], geo->digit_bits[0], ports, last_level - ports,
		last_level | (route & (ports - 1))
	};
}

/* Moves to the link before. Returns false at the source's line, which is left to the caller. */
static __always_inline bool omega_walk_previous(struct omega_walk_back *walk)
{
	walk->link = walk->level_start | (walk->route & (walk->ports - 1));
	walk->route >>= walk->digit_bits;
	walk->level_start -= walk->ports;
	return walk->level_start >= 0;
}

static inline u32 omega_route_input(const struct omega_geometry *geo, u64 route, u32 stage)
{
	return omega_low_bits(route >> (geo->shift[stage + 1] + geo->port_bits),
			      geo->digit_bits[stage]);
}

static inline u32 omega_route_output(const struct omega_geometry *geo, u64 route, u32 stage)
{
	return omega_low_bits(route >> geo->shift[stage + 1], geo->digit_bits[stage]);
}

/* The outputs of all stages in a row: path number, then destination. */
static inline u32 omega_route_dest_tag(const struct omega_geometry *geo, u64 route)
{
	return omega_low_bits(route, geo->shift[0]);
}

/* The inputs of all stages (source, then path number) XOR their outputs. */
static inline u32 omega_route_xor_tag(const struct omega_geometry *geo, u64 route)
{
	return (u32)(route >> geo->port_bits) ^ omega_route_dest_tag(geo, route);
}

static inline u32 omega_link_level(const struct omega_geometry *geo, u32 link)
{
	return link >> geo->port_bits;
}

/* Where the shuffle before @stage takes @line: row * switch size + input. */
static inline u32 omega_shuffle(const struct omega_geometry *geo, u32 stage, u32 line)
{
	const u32 bits = geo->digit_bits[stage];

	return omega_low_bits(line << bits, geo->port_bits) | line >> (geo->port_bits - bits);
}

/*
 * What follows is for loops over one level or stage, which keep its wiring in registers.
 * They may have several planes side by side, numbered in the bits above a line's,
 * or else in those below an exchange's unit.
 */

/* What omega_route_line() needs for one level. The level after the last repeats it. */
struct omega_window {
	u32 shift;
	u32 source_shift;
	u32 last_line;
};

static __always_inline struct omega_window omega_window(const struct omega_geometry *geo, u32 level)
{
	return (struct omega_window) { geo->shift[level], geo->shift[0], geo->network.ports - 1 };
}

/* If @planes, the line is in the plane of the route's source. */
static __always_inline u32 omega_window_line(const struct omega_window *window, u64 route,
					     bool planes)
{
	const u32 plane = planes ? (u32)(route >> window->source_shift) & ~window->last_line : 0;

	return plane | ((u32)(route >> window->shift) & window->last_line);
}

/**
 * struct omega_exchange - the shuffle and the switches of one stage
 * @unit: a power of two by which every line is multiplied, in and out, so that a line
 *	can be an offset in an array
 * @size: of a switch
 * @digit_bits: its log2
 * @lines: mask of the bits of a line
 * @outputs: mask of the bits of a line that are a switch's output
 * @turn: how far to rotate a tag to bring this stage's output to those bits
 * @stride: from the line that feeds one input of a switch to that of the next
 *
 * After the last stage comes one that leads each line straight on.
 */
struct omega_exchange {
	u32 unit;
	u32 size;
	u32 digit_bits;
	u32 lines;
	u32 outputs;
	u32 turn;
	u32 stride;
};

static __always_inline struct omega_exchange omega_exchange(const struct omega_geometry *geo,
							    u32 stage, u32 unit_bits)
{
	const u32 bits = geo->digit_bits[stage];

	return (struct omega_exchange) {
		.unit = 1U << unit_bits,
		.size = 1U << bits,
		.digit_bits = bits,
		.lines = (geo->network.ports - 1) << unit_bits,
		.outputs = ((1U << bits) - 1) << unit_bits,
		.turn = (geo->shift[stage + 1] - unit_bits) % 32,
		.stride = geo->network.ports << unit_bits >> bits,
	};
}

/* Line 0 of the plane that @line is in. */
static __always_inline u32 omega_exchange_plane(const struct omega_exchange *stage, u32 line)
{
	return line & ~stage->lines;
}

/* Which input of its switch @line feeds. */
static __always_inline u32 omega_exchange_input(const struct omega_exchange *stage, u32 line)
{
	return (line & stage->lines) >> __ffs(stage->stride);
}

/* The line, within its plane, that leaves output 0 of the switch that @line feeds. */
static __always_inline u32 omega_exchange_first_output(const struct omega_exchange *stage, u32 line)
{
	return line * stage->size & stage->lines;
}

/* From there to the output that a destination @tag asks for. Its higher bits are ignored. */
static __always_inline u32 omega_exchange_to_output(const struct omega_exchange *stage, u32 tag)
{
	return ror32(tag, stage->turn) & stage->outputs;
}

/* The line that feeds input 0 of the switch that @line, of plane 0, leaves. */
static __always_inline unsigned long omega_exchange_first_input(const struct omega_exchange *stage,
								unsigned long line)
{
	return line >> stage->digit_bits & -(unsigned long)stage->unit;
}

/* From there to the line that feeds @input. */
static __always_inline u32 omega_exchange_to_input(const struct omega_exchange *stage, u32 input)
{
	return input * stage->stride;
}

/*
 * Read from right to left with every line's number written backwards, an Omega network
 * is an Omega network again: its mirror.
 */
void omega_geometry_mirror(struct omega_geometry *mirror, const struct omega_geometry *geo);
void omega_geometry_mirror_ports(const struct omega_geometry *geo, u16 *mirrored);

/* The way back to @src: the inputs that @tag met, backwards, which are path number and source. */
static inline u32 omega_mirror_tag(const struct omega_geometry *geo, const u16 *mirrored, u32 src,
				   u32 tag)
{
	const u32 path = mirrored[omega_tag_path(geo, tag)] >> (geo->port_bits - geo->path_bits);

	return omega_route(geo, 0, path, mirrored[src]);
}

/* How many of a source's last bits are still in the window at @level. */
static inline u32 omega_source_bits(const struct omega_geometry *geo, u32 level)
{
	return geo->shift[level] > geo->path_bits ? geo->shift[level] - geo->path_bits : 0;
}

/**
 * struct omega_fan - the routes from one source that share a link
 * @path: the first of their paths
 * @path_end: their paths are less than this
 * @path_step: from each of their paths to the next
 * @dst: the first of their destinations, which are the same on every path
 * @dsts: how many those are, in a row
 */
struct omega_fan {
	u32 path;
	u32 path_end;
	u32 path_step;
	u32 dst;
	u32 dsts;
};

struct omega_fan omega_geometry_fan(const struct omega_geometry *geo, u32 link);
u32 omega_geometry_switches(const struct omega_geometry *geo, u32 stage, u32 sources);

#endif /* OMEGA_GEOMETRY_H */
