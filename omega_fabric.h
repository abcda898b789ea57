/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A fabric: the links of a network and the circuits that hold them.
 *
 * There is one spinlock for each stage, and everyone takes them in stage order,
 * never letting go of one before having the next. Nobody can overtake, so the
 * order in which callers pass stage 0 is the order in which each of them sees
 * every later stage, and every answer was true at one instant.
 *
 * Work that a user can make long holds no spinlock. It closes a gate before stage
 * 0, at which others then sleep, and follows the last of them through the stages.
 *
 * Nothing here allocates or checks a user's numbers: requests have been through
 * omega_geometry_resolve(), and faults through omega_geometry_fault_links().
 */
#ifndef OMEGA_FABRIC_H
#define OMEGA_FABRIC_H

#include <linux/cache.h>
#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/spinlock.h>
#include <linux/types.h>

#include "core/budget.h"
#include "core/geometry.h"

/* A batch gives the locks back after about this many paths. */
#define OMEGA_CHUNK	256
/* More than any source and path number. */
#define OMEGA_ERA	(OMEGA_MAX_PORTS * OMEGA_MAX_PATHS)
/* Room for what omega_fabric_handles() lists at a time. */
#define OMEGA_HANDLES	96

/**
 * struct omega_absence - the place of a waiter that left the queue with no answer
 * @ticket: its ticket, or 0
 * @since: when it left
 * @src: of its first request
 * @dst: likewise
 */
struct omega_absence {
	u64 ticket;
	u64 since;
	u32 src;
	u32 dst;
};

/**
 * struct omega_owner - whoever holds circuits; its address is its identity
 * @circuits: how many it holds
 * @cut: how many of those faults have cut
 * @heir: who takes over a pinned circuit that it releases
 * @file: the host's own record of it
 * @absence: of its latest waiter
 *
 * It changes under the lock of stage 0.
 */
struct omega_owner {
	u32 circuits;
	u32 cut;
	struct omega_owner *heir;
	void *file;
	struct omega_absence absence;
};

enum omega_circuit_flags {
	OMEGA_CUT = 1 << 0,	/* a fault has hit one of its links */
	OMEGA_PINNED = 1 << 1,	/* messages are on their way over it */
};

/**
 * struct omega_circuit - the circuit of one source, which can have no second
 * @owner: who holds it, or NULL if there is none
 * @handle: the source in the low bits, and above them a count of its circuits
 * @refusals: how often it was in a request's way
 * @fanout: its number of destinations
 * @dst: the first of them; &omega_fabric.next_dst leads to the others
 * @path: its path number
 * @flags: &enum omega_circuit_flags
 */
struct omega_circuit {
	struct omega_owner *owner;
	u64 handle;
	u64 refusals;
	u32 fanout;
	u16 dst;
	u8 path;
	u8 flags;
};

/**
 * struct omega_link - small, since a claim on a large fabric misses the cache at each link
 * @holder: &omega_fabric.era plus its circuit's source and path number; or less, if it is free
 * @granted: circuits that have held it, but for those carried
 * @blocked: requests blocked at it, likewise
 */
struct omega_link {
	u32 holder;
	u16 granted;
	u16 blocked;
};

/* The upper bits of a link's counts. */
struct omega_carry {
	u64 granted:48;
	u64 blocked:48;
} __packed;

/**
 * struct omega_fault_set - the lasting faults, or those of one file
 * @node: in &omega_fabric.fault_sets while it has any
 * @owner: whose they are, or NULL
 * @bits: which are broken
 * @count: how many
 */
struct omega_fault_set {
	struct list_head node;
	const struct omega_owner *owner;
	u64 *bits;
	u32 count;
};

/**
 * struct omega_stage - a column of switches
 * @lock: guards this struct, and the holders and counters of the links that
 *	leave the stage. That of stage 0 guards the sources' lines as well.
 * @branch_links: outputs held, beyond the one that every circuit has here
 * @blocked: requests blocked at a link that @lock guards
 * @waited: claims that began to wait at such a link
 */
struct omega_stage {
	spinlock_t lock;	/* see above */
	u32 branch_links;
	u64 blocked;
	u64 waited;
} ____cacheline_aligned_in_smp;

/**
 * struct omega_fabric - one network's state, its arrays following in one block
 * @geo: the wiring
 * @links: all that a claim needs of each link
 * @carries: the rest
 * @faults: for each link, &enum omega_fault_kind bits
 * @circuits: for each source
 * @sending: a bit for each source that has a circuit, to find a few among many
 * @next_dst: for each destination of a multicast, the next one
 * @answers: requests answered, by &enum omega_status
 * @released: circuits released
 * @era: a multiple of %OMEGA_ERA. To raise it is to free all links.
 * @nr_faults: links and switches that are broken
 * @shared: other files can use it too
 * @closed: the holder of @gate has it all to itself
 * @waiters: oldest first
 * @queue: their index, or NULL if none has come yet
 * @wait_ns: the time spent by those that are done
 * @fault_sets: those that are not empty; @faults is their union
 * @lasting: the faults that belong to no file
 * @budget: pays for @queue
 * @gate: whoever finds it @closed waits for this
 * @stage: the locks
 *
 * Faults and waiters change behind the gate, so any one lock is enough to read
 * them. @circuits, @sending, @next_dst, @answers, @released and @closed are under
 * the lock of stage 0.
 */
struct omega_fabric {
	struct omega_geometry geo;
	struct omega_link *links;
	struct omega_carry *carries;
	u8 *faults;
	struct omega_circuit *circuits;
	u64 *sending;
	u16 *next_dst;
	u64 answers[OMEGA_WITHDRAWN + 1];
	u64 released;
	u32 era;
	u32 nr_faults;
	bool shared;
	bool closed;
	struct list_head waiters;
	struct omega_queue *queue;
	u64 wait_ns;
	struct list_head fault_sets;
	struct omega_fault_set lasting;
	struct omega_budget *budget;
	struct mutex gate;	/* see above */
	struct omega_stage stage[OMEGA_MAX_STAGES];
};

/**
 * struct omega_claim - a request, or a set that is granted together or not at all
 * @owner: who gets the circuits
 * @kin: NULL, or an owner whose circuits it must not wait for
 * @requests: its entries
 * @answers: room for as many
 * @count: how many
 */
struct omega_claim {
	struct omega_owner *owner;
	const struct omega_owner *kin;
	const struct omega_request *requests;
	struct omega_answer *answers;
	u32 count;
};

enum omega_route_state {
	OMEGA_ROUTE_OPEN,
	OMEGA_ROUTE_HELD,
	OMEGA_ROUTE_BROKEN,
};

size_t omega_fabric_size(const struct omega_geometry *geo);
void omega_fabric_init(struct omega_fabric *fabric, const struct omega_geometry *geo,
		       struct omega_budget *budget);
void omega_fabric_destroy(struct omega_fabric *fabric);

bool omega_fabric_claim(struct omega_fabric *fabric, const struct omega_claim *claim, bool patient);
u32 omega_fabric_claim_chunk(struct omega_fabric *fabric, struct omega_owner *owner,
			     const struct omega_request *requests, u32 count,
			     struct omega_answer *answers);

int omega_fabric_release(struct omega_fabric *fabric, struct omega_owner *owner, u64 handle,
			 u64 *refusals);
int omega_fabric_release_chunk(struct omega_fabric *fabric, struct omega_owner *owner,
			       const u64 *handles, u32 count, u32 *done);
bool omega_fabric_wipe(struct omega_fabric *fabric, struct omega_owner *owner);

u32 omega_fabric_handles(struct omega_fabric *fabric, const struct omega_owner *owner, u32 *cursor,
			 u64 *handles);
int omega_fabric_destinations(struct omega_fabric *fabric, const struct omega_owner *owner,
			      u64 handle, u16 *dsts);
int omega_fabric_pin(struct omega_fabric *fabric, const struct omega_owner *owner, u64 handle);
void omega_fabric_unpin(struct omega_fabric *fabric, u32 src);
enum omega_route_state omega_fabric_probe(struct omega_fabric *fabric, u64 route);

/* A link's holder is the part of the route that all branches share: the inputs. */
static inline u32 omega_holder_of(const struct omega_fabric *fabric, u64 route)
{
	return fabric->era + (route >> fabric->geo.port_bits);
}

static inline bool omega_link_busy(const struct omega_fabric *fabric, u32 link)
{
	return fabric->links[link].holder >= fabric->era;
}

/* The source whose circuit holds @link, which is busy. */
static inline u32 omega_holder_src(const struct omega_fabric *fabric, u32 link)
{
	return fabric->links[link].holder % OMEGA_ERA >> fabric->geo.path_bits;
}

/* The circuit that holds @link, if any. */
static inline struct omega_circuit *omega_link_circuit(const struct omega_fabric *fabric, u32 link)
{
	if (!omega_link_busy(fabric, link))
		return NULL;
	return &fabric->circuits[omega_holder_src(fabric, link)];
}

static inline void omega_fabric_describe(const struct omega_fabric *fabric, struct omega_info *info)
{
	info->network = fabric->geo.network;
	info->stages = fabric->geo.stages;
	info->paths = fabric->geo.paths;
	info->state = fabric->shared ? 0 : OMEGA_INFO_PRIVATE;
}

static inline u32 omega_handle_src(const struct omega_fabric *fabric, u64 handle)
{
	return (u32)handle & (fabric->geo.network.ports - 1);
}

/* Whether the first of @count entries starts a multicast. */
static inline bool omega_request_branches(const struct omega_request *requests, u32 count)
{
	return count > 1 && requests[1].flags == OMEGA_REQUEST_BRANCH;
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
