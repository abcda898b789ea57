/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Finding a path, and laying and tearing down a circuit on it. The caller holds
 * the stage locks or the gate. These are inline so that a constant fanout or number
 * of paths drops its loop.
 */
#ifndef OMEGA_CIRCUIT_H
#define OMEGA_CIRCUIT_H

#include <linux/bitops.h>

#include "core/stages.h"
#include "core/waiter.h"

u32 omega_first_broken(const struct omega_fabric *fabric, const struct omega_request *request,
		       u32 fanout, u32 path);
u32 omega_first_wanted(const struct omega_fabric *fabric, const struct omega_request *request,
		       u32 fanout, u32 path, u64 ticket);
u32 omega_try_request(struct omega_fabric *fabric, struct omega_owner *owner,
		      const struct omega_request *request, u32 fanout, struct omega_answer *answer,
		      struct omega_waiter *waiter);
u32 omega_try_set(struct omega_fabric *fabric, const struct omega_claim *claim,
		  struct omega_waiter *waiter);
void omega_withdraw_others(const struct omega_claim *claim, u32 failed);
void omega_count_answers(struct omega_fabric *fabric, const struct omega_claim *claim);
void omega_tear_branches(struct omega_fabric *fabric, u32 src, bool withdraw);

/* Then each link is dear to look at. */
static inline bool omega_outgrows_cache(const struct omega_geometry *geo)
{
	return geo->links > BIT(18);
}

/* All paths of a pair share the source's line and the last link. */
static inline bool omega_avoidable(const struct omega_geometry *geo, u32 link)
{
	const u32 level = omega_link_level(geo, link);

	return geo->paths > 1 && level && level < geo->stages;
}

static __always_inline struct omega_walk omega_walk_of(const struct omega_fabric *fabric, u32 src,
						       u32 path, u32 dst)
{
	return omega_walk(&fabric->geo, omega_route(&fabric->geo, src, path, dst));
}

static __always_inline void omega_link_take(struct omega_fabric *fabric, struct omega_link *link,
					    u32 holder)
{
	link->holder = holder;
	if (unlikely(!++link->granted))
		fabric->carries[link - fabric->links].granted++;
}

/* With @withdraw, its circuit leaves no trace. */
static __always_inline void omega_link_free(struct omega_fabric *fabric, u32 link, bool withdraw)
{
	fabric->links[link].holder = 0;
	if (withdraw && !fabric->links[link].granted--)
		fabric->carries[link].granted--;
}

/* With @locked, a count of the stage locks held, it takes more as it advances. */
static __always_inline u32 omega_first_busy(struct omega_fabric *fabric,
					    const struct omega_request *request, u32 fanout,
					    u32 path, u32 *locked)
{
	const struct omega_geometry *geo = &fabric->geo;
	const struct omega_link *links = fabric->links;
	const u32 era = fabric->era;

	/* To stop at the first would be a branch that is guessed wrong once a request. */
	if (!locked && fanout == 1 && !omega_outgrows_cache(geo)) {
		struct omega_walk_back walk =
			omega_walk_back(geo, omega_route(geo, request->src, path, request->dst));
		u32 first = OMEGA_NONE;

		omega_assert_guarded(fabric, geo->stages);
		do
			first = links[walk.link].holder >= era ? walk.link : first;
		while (omega_walk_previous(&walk));
		return links[request->src].holder >= era ? request->src : first;
	}

	for (u32 i = 0; i < fanout; i++) {
		struct omega_walk walk = omega_walk_of(fabric, request->src, path, request[i].dst);

		for (u32 level = 0; omega_walk_next(&walk); level++) {
			if (locked && level > *locked)
				omega_lock_stage(fabric, (*locked)++);
			omega_assert_guarded(fabric, level);
			if (links[walk.link].holder >= era)
				return walk.link;
		}
	}
	return OMEGA_NONE;
}

static __always_inline u32 omega_set_answer(struct omega_answer *answer, u32 status, u32 dst,
					    u32 path, u32 link)
{
	answer->handle = 0;
	answer->status = status;
	answer->dst = dst;
	answer->path = path;
	answer->link = link;
	answer->holder_src = OMEGA_NONE;
	answer->holder_dst = OMEGA_NONE;
	return status;
}

/*
 * Finds the lowest free path of the @paths that a request may have, or why there
 * is none. A @waiter is told what is in its way on each, and while it is polite,
 * a link that an older one wants is not free.
 */
static __always_inline u32 omega_decide(struct omega_fabric *fabric,
					const struct omega_request *request, u32 fanout, u32 paths,
					struct omega_answer *answer, u32 *locked,
					struct omega_waiter *waiter)
{
	const struct omega_geometry *geo = &fabric->geo;
	u32 link, busy = OMEGA_NONE, busy_path = 0;

	for (u32 path = request->path; paths--; path++) {
		if (unlikely(fabric->nr_faults) &&
		    omega_first_broken(fabric, request, fanout, path) != OMEGA_NONE)
			continue;
		link = omega_first_busy(fabric, request, fanout, path, locked);
		if (link == OMEGA_NONE && waiter && waiter->polite)
			link = omega_first_wanted(fabric, request, fanout, path, waiter->ticket);
		if (link == OMEGA_NONE)
			return omega_set_answer(answer, OMEGA_GRANTED, request->dst, path, link);

		if (waiter)
			waiter->obstacles[waiter->nr_obstacles++].link = link;
		if (busy == OMEGA_NONE) {
			busy = link;
			busy_path = path;
		}
		if (paths && !omega_avoidable(geo, link))
			break;
	}

	if (unlikely(busy == OMEGA_NONE))
		return omega_set_answer(answer, OMEGA_UNREACHABLE, request->dst, request->path,
					omega_first_broken(fabric, request, fanout, request->path));

	omega_set_answer(answer, OMEGA_BLOCKED, request->dst, busy_path, busy);
	if (!waiter || omega_link_busy(fabric, busy)) {
		answer->holder_src = omega_holder_src(fabric, busy);
		answer->holder_dst = fabric->circuits[answer->holder_src].dst;
	}
	return OMEGA_BLOCKED;
}

static __always_inline void omega_count_answer(struct omega_fabric *fabric, u32 status,
					       const struct omega_answer *answer)
{
	fabric->answers[status]++;
	if (status == OMEGA_BLOCKED) {
		const u32 link = answer->link;

		fabric->circuits[answer->holder_src].refusals++;
		if (unlikely(!++fabric->links[link].blocked))
			fabric->carries[link].blocked++;
		fabric->stage[omega_guardian(omega_link_level(&fabric->geo, link))].blocked++;
	}
}

/* Makes the circuit that omega_decide() allowed. */
static __always_inline void omega_lay_trunk(struct omega_fabric *fabric, struct omega_owner *owner,
					    const struct omega_request *request,
					    struct omega_answer *answer)
{
	const u32 path = answer->path;
	const u64 route = omega_route(&fabric->geo, request->src, path, request->dst);
	struct omega_walk_back walk = omega_walk_back(&fabric->geo, route);
	struct omega_circuit *circuit = &fabric->circuits[request->src];
	const u32 us = omega_holder_of(fabric, route);
	struct omega_link *links = fabric->links;

	answer->handle = (circuit->handle | request->src) + fabric->geo.network.ports;
	circuit->handle = answer->handle;
	circuit->owner = owner;
	circuit->refusals = 0;
	circuit->fanout = 1;
	circuit->dst = request->dst;
	circuit->path = path;
	circuit->flags = 0;
	owner->circuits++;
	fabric->sending[request->src / 64] |= BIT_ULL(request->src % 64);

	omega_link_take(fabric, &links[request->src], us);
	do
		omega_link_take(fabric, &links[walk.link], us);
	while (omega_walk_previous(&walk));
}

static __always_inline void omega_disown(struct omega_fabric *fabric, u32 src)
{
	fabric->circuits[src].owner->circuits--;
	fabric->circuits[src].owner = NULL;
	fabric->sending[src / 64] &= ~BIT_ULL(src % 64);
}

/* Frees the links of @src's circuit. With @withdraw, it leaves no trace in their counters. */
static __always_inline void omega_tear_down(struct omega_fabric *fabric, u32 src, bool withdraw)
{
	const struct omega_circuit *circuit = &fabric->circuits[src];
	struct omega_walk walk = omega_walk_of(fabric, src, circuit->path, circuit->dst);

	while (omega_walk_next(&walk))
		omega_link_free(fabric, walk.link, withdraw);
	if (unlikely(circuit->fanout > 1))
		omega_tear_branches(fabric, src, withdraw);
	omega_disown(fabric, src);
}

#endif /* OMEGA_CIRCUIT_H */
