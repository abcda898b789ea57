/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A fabric: the links of a network and the circuits that hold them.
 *
 * There is one spinlock for each stage, and everyone takes them in stage order,
 * never letting go of one before having the next. Nobody can overtake, so the
 * order in which callers pass stage 0 is the order in which each of them sees
 * every later stage, and every answer was true at one instant.
 *
 * Nothing here sleeps, allocates or checks a user's numbers: requests have been
 * through omega_geometry_resolve(), and faults through omega_geometry_fault_links().
 */
#ifndef OMEGA_FABRIC_H
#define OMEGA_FABRIC_H

#include <linux/spinlock.h>
#include <linux/types.h>

#include "core/geometry.h"

/* A batch gives the locks back after about this many paths. */
#define OMEGA_CHUNK	256
/* Room for what omega_fabric_handles() lists at a time. */
#define OMEGA_HANDLES	96

/**
 * struct omega_owner - whoever holds circuits; its address is its identity
 * @circuits: how many it holds; under the lock of stage 0
 */
struct omega_owner {
	u32 circuits;
};

/**
 * struct omega_circuit - the circuit of one source, which can have no second
 * @owner: who holds it, or NULL if there is none
 * @handle: the source in the low bits, and above them a count of its circuits
 * @refusals: how often it was in a request's way
 * @fanout: its number of destinations
 * @dst: the first of them; &omega_fabric.next_dst leads to the others
 * @path: its path number
 * @cut: a fault has hit one of its links
 */
struct omega_circuit {
	struct omega_owner *owner;
	u64 handle;
	u64 refusals;
	u32 fanout;
	u16 dst;
	u8 path;
	bool cut;
};

/**
 * struct omega_stage - a column of switches
 * @lock: guards this struct, and the holders and counters of the links that
 *	leave the stage. That of stage 0 guards the sources' lines as well.
 * @branch_links: outputs held, beyond the one that every circuit has here
 * @blocked: requests blocked at a link that @lock guards
 */
struct omega_stage {
	spinlock_t lock;	/* see above */
	u32 branch_links;
	u64 blocked;
} ____cacheline_aligned_in_smp;

/**
 * struct omega_fabric - one network's state, its arrays following in one block
 * @geo: the wiring
 * @holder: for each link, 0 or 1 + its circuit's source and path number
 * @granted: for each link, the circuits that have held it
 * @blocked: for each link, the requests blocked at it
 * @faults: for each link, &enum omega_fault_kind bits
 * @circuits: for each source
 * @sending: a bit for each source that has a circuit, to find a few among many
 * @next_dst: for each destination of a multicast, the next one
 * @answers: requests answered, by &enum omega_status
 * @released: circuits released
 * @nr_faults: links and switches that are broken
 * @changes: moves whenever a blocked request might get another answer
 * @stage: the locks
 *
 * @faults and @nr_faults change under all the locks, so any one is enough to
 * read them. @circuits, @sending, @next_dst, @answers, @released and @changes
 * are under the lock of stage 0; waiters also read @changes without it.
 */
struct omega_fabric {
	struct omega_geometry geo;
	u32 *holder;
	u64 *granted;
	u64 *blocked;
	u8 *faults;
	struct omega_circuit *circuits;
	u64 *sending;
	u16 *next_dst;
	u64 answers[OMEGA_WITHDRAWN + 1];
	u64 released;
	u32 nr_faults;
	u32 changes;
	struct omega_stage stage[OMEGA_MAX_STAGES];
};

/**
 * struct omega_view - where a snapshot goes
 * @counters: the totals
 * @stages: NULL, or room for each stage
 * @circuits: NULL, or room for each source
 * @links: NULL, or room for each link
 */
struct omega_view {
	struct omega_counters counters;
	struct omega_stage_state *stages;
	struct omega_circuit_state *circuits;
	struct omega_link_state *links;
};

size_t omega_fabric_size(const struct omega_geometry *geo);
void omega_fabric_init(struct omega_fabric *fabric, const struct omega_geometry *geo);

bool omega_fabric_claim(struct omega_fabric *fabric, struct omega_owner *owner,
			const struct omega_request *request, struct omega_answer *answer,
			bool patient);
bool omega_fabric_claim_set(struct omega_fabric *fabric, struct omega_owner *owner,
			    const struct omega_request *requests, u32 count,
			    struct omega_answer *answers, bool patient);
u32 omega_fabric_claim_chunk(struct omega_fabric *fabric, struct omega_owner *owner,
			     const struct omega_request *requests, u32 count,
			     struct omega_answer *answers);

int omega_fabric_release(struct omega_fabric *fabric, struct omega_owner *owner, u64 handle,
			 u64 *refusals);
int omega_fabric_release_chunk(struct omega_fabric *fabric, struct omega_owner *owner,
			       const u64 *handles, u32 count, u32 *done);

u32 omega_fabric_handles(struct omega_fabric *fabric, const struct omega_owner *owner, u32 *cursor,
			 u64 *handles);
int omega_fabric_destinations(struct omega_fabric *fabric, const struct omega_owner *owner,
			      u64 handle, u16 *dsts);

u32 omega_fabric_set_faults(struct omega_fabric *fabric, u32 flags,
			    const struct omega_fault *faults, u32 count);
u32 omega_fabric_get_faults(struct omega_fabric *fabric, struct omega_fault *faults, u32 room);
void omega_fabric_snapshot(struct omega_fabric *fabric, const struct omega_owner *owner,
			   struct omega_view *view);

static inline u32 omega_fabric_changes(const struct omega_fabric *fabric)
{
	return READ_ONCE(fabric->changes);
}

static inline u32 omega_handle_src(const struct omega_fabric *fabric, u64 handle)
{
	return (u32)handle & (fabric->geo.network.ports - 1);
}

/* The entries that make up the first of @count requests: itself and its branches. */
static inline u32 omega_request_fanout(const struct omega_request *requests, u32 count)
{
	u32 fanout = 1;

	while (fanout < count && requests[fanout].flags == OMEGA_REQUEST_BRANCH)
		fanout++;
	return fanout;
}

/* How many paths a request may choose from. */
static inline u32 omega_request_paths(const struct omega_geometry *geo,
				      const struct omega_request *request)
{
	return request->flags & OMEGA_REQUEST_PATH ? 1 : geo->paths;
}

#endif /* OMEGA_FABRIC_H */
