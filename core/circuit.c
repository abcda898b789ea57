// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The general case of core/circuit.h: faults, waiters, multicasts and sets. */
#include "core/circuit.h"

u32 omega_first_broken(const struct omega_fabric *fabric, const struct omega_request *request,
		       u32 fanout, u32 path)
{
	for (u32 i = 0; i < fanout; i++) {
		struct omega_walk walk = omega_walk_of(fabric, request->src, path, request[i].dst);

		while (omega_walk_next(&walk))
			if (fabric->faults[walk.link])
				return walk.link;
	}
	return OMEGA_NONE;
}

/* The first link that a waiter older than @ticket wants. Any one stage lock is enough. */
u32 omega_first_wanted(const struct omega_fabric *fabric, const struct omega_request *request,
		       u32 fanout, u32 path, u64 ticket)
{
	for (u32 i = 0; i < fanout; i++) {
		struct omega_walk walk = omega_walk_of(fabric, request->src, path, request[i].dst);

		while (omega_walk_next(&walk)) {
			const struct omega_want *oldest = fabric->queue->wants[walk.link];

			if (oldest && oldest->waiter->ticket < ticket)
				return walk.link;
		}
	}
	return OMEGA_NONE;
}

/* Grows a branch from @dst backwards, until it meets the tree. */
static void lay_branch(struct omega_fabric *fabric, u32 src, u32 dst) __must_hold(fabric->stage)
{
	const struct omega_geometry *geo = &fabric->geo;
	struct omega_circuit *circuit = &fabric->circuits[src];
	const u64 route = omega_route(geo, src, circuit->path, dst);
	u32 level;

	for (level = geo->stages; ; level--) {
		const u32 link = omega_route_link(geo, route, level);

		if (omega_link_busy(fabric, link))
			break;
		omega_link_take(fabric, &fabric->links[link], omega_holder_of(fabric, route));
		fabric->stage[level - 1].branch_links++;
	}

	/* A destination that is named twice is reached once. */
	if (level < geo->stages) {
		fabric->next_dst[dst] = fabric->next_dst[circuit->dst];
		fabric->next_dst[circuit->dst] = dst;
		circuit->fanout++;
	}
}

/* Frees the branches of a multicast whose trunk is gone, each back to what is free already. */
void omega_tear_branches(struct omega_fabric *fabric, u32 src, bool withdraw)
	__must_hold(fabric->stage)
{
	const struct omega_geometry *geo = &fabric->geo;
	const struct omega_circuit *circuit = &fabric->circuits[src];

	for (u32 i = 1, dst = circuit->dst; i < circuit->fanout; i++) {
		u64 route;

		dst = fabric->next_dst[dst];
		route = omega_route(geo, src, circuit->path, dst);
		for (u32 level = geo->stages; ; level--) {
			const u32 link = omega_route_link(geo, route, level);

			if (!omega_link_busy(fabric, link))
				break;
			omega_link_free(fabric, link, withdraw);
			fabric->stage[level - 1].branch_links--;
		}
	}
}

/* Decides a request and its branches, and lays the circuit if there is room for it. */
u32 omega_try_request(struct omega_fabric *fabric, struct omega_owner *owner,
		      const struct omega_request *request, u32 fanout, struct omega_answer *answer,
		      struct omega_waiter *waiter) __must_hold(fabric->stage)
{
	const u32 paths = omega_request_paths(&fabric->geo, request);
	const u32 status = omega_decide(fabric, request, fanout, paths, answer, NULL, waiter);

	if (status == OMEGA_GRANTED)
		omega_lay_trunk(fabric, owner, request, answer);
	for (u32 i = 1; i < fanout; i++) {
		if (status == OMEGA_GRANTED)
			lay_branch(fabric, request->src, request[i].dst);
		answer[i] = *answer;
		answer[i].handle = 0;
		answer[i].dst = request[i].dst;
	}
	return status;
}

/* Answers all members of a set as withdrawn, but for the one at entry @failed. */
void omega_withdraw_others(const struct omega_claim *claim, u32 failed)
{
	const struct omega_request *requests = claim->requests;
	const u32 after = failed + omega_request_fanout(requests + failed, claim->count - failed);
	struct omega_answer *answers = claim->answers;

	for (u32 i = 0; i < claim->count; i++) {
		if (i < failed || i >= after)
			omega_set_answer(&answers[i], OMEGA_WITHDRAWN, requests[i].dst,
					 requests[i].path, OMEGA_NONE);
		if (i && requests[i].flags == OMEGA_REQUEST_BRANCH)
			answers[i].path = answers[i - 1].path;
	}
}

/*
 * Lays all the members of a set and returns %OMEGA_NONE, or returns the entry that
 * failed, having taken back those before it, which nobody else has seen.
 * The gate must be closed.
 */
u32 omega_try_set(struct omega_fabric *fabric, const struct omega_claim *claim,
		  struct omega_waiter *waiter) __must_hold(fabric->stage)
{
	for (u32 i = 0, fanout; i < claim->count; i += fanout) {
		fanout = omega_request_fanout(claim->requests + i, claim->count - i);
		omega_pause(i);
		if (waiter)
			waiter->nr_obstacles = 0;
		if (omega_try_request(fabric, claim->owner, claim->requests + i, fanout,
				      claim->answers + i, waiter) == OMEGA_GRANTED)
			continue;

		for (u32 laid = 0; laid < i; laid++) {
			omega_pause(laid);
			if (claim->answers[laid].handle)
				omega_tear_down(fabric, claim->requests[laid].src, true);
		}
		omega_withdraw_others(claim, i);
		return i;
	}
	return OMEGA_NONE;
}

void omega_count_answers(struct omega_fabric *fabric, const struct omega_claim *claim)
	__must_hold(fabric->stage)
{
	for (u32 i = 0; i < claim->count; i++)
		if (claim->requests[i].flags != OMEGA_REQUEST_BRANCH)
			omega_count_answer(fabric, claim->answers[i].status, &claim->answers[i]);
}
