// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Claims and releases, under the stage locks. omega_fabric.h has the rules. */
#include <linux/errno.h>
#include <linux/kernel.h>

#include "core/circuit.h"
#include "core/faults.h"
#include "core/queue.h"

/* In a large fabric, a request's links are fetched while so many before it are answered. */
#define LOOKAHEAD	3

/* lockdep has too few subclasses for our stages, so each gets a class. */
static struct lock_class_key stage_keys[OMEGA_MAX_STAGES];

static u32 sending_words(const struct omega_geometry *geo)
{
	return DIV_ROUND_UP(geo->network.ports, 64);
}

size_t omega_fabric_size(const struct omega_geometry *geo)
{
	const struct omega_fabric *f;

	return sizeof(*f) + sending_words(geo) * sizeof(*f->sending) + omega_fault_bytes(geo) +
	       geo->network.ports * (sizeof(*f->circuits) + sizeof(*f->next_dst)) +
	       geo->links * (sizeof(*f->links) + sizeof(*f->carries) + sizeof(*f->faults));
}

/* @fabric is omega_fabric_size() bytes of zeros. @budget pays for what it needs later. */
void omega_fabric_init(struct omega_fabric *fabric, const struct omega_geometry *geo,
		       struct omega_budget *budget)
{
	fabric->geo = *geo;
	fabric->budget = budget;
	fabric->era = OMEGA_ERA;
	fabric->lasting.bits = (void *)(fabric + 1);
	fabric->sending = (void *)fabric->lasting.bits + omega_fault_bytes(geo);
	fabric->circuits = (void *)(fabric->sending + sending_words(geo));
	fabric->links = (void *)(fabric->circuits + geo->network.ports);
	fabric->carries = (void *)(fabric->links + geo->links);
	fabric->next_dst = (void *)(fabric->carries + geo->links);
	fabric->faults = (void *)(fabric->next_dst + geo->network.ports);

	INIT_LIST_HEAD(&fabric->waiters);
	INIT_LIST_HEAD(&fabric->fault_sets);
	INIT_LIST_HEAD(&fabric->lasting.node);
	mutex_init(&fabric->gate);
	for (u32 stage = 0; stage < geo->stages; stage++) {
		spin_lock_init(&fabric->stage[stage].lock);
		lockdep_set_class(&fabric->stage[stage].lock, &stage_keys[stage]);
	}
}

void omega_fabric_destroy(struct omega_fabric *fabric)
{
	omega_queue_free(fabric);
}

static __always_inline bool claim_one(struct omega_fabric *fabric, struct omega_owner *owner,
				      const struct omega_request *request,
				      struct omega_answer *answer, bool patient)
{
	const u32 paths = omega_request_paths(&fabric->geo, request);
	u32 status, locked = 1;
	bool answered;

	omega_enter(fabric);
	status = omega_decide(fabric, request, 1, paths, answer, &locked, NULL);
	if (patient && status == OMEGA_GRANTED && omega_has_waiters(fabric) &&
	    omega_first_wanted(fabric, request, 1, answer->path, U64_MAX) != OMEGA_NONE)
		status = OMEGA_BLOCKED;
	answered = !patient || status != OMEGA_BLOCKED;
	if (answered)
		omega_count_answer(fabric, status, answer);

	if (status == OMEGA_GRANTED)
		omega_lay_trunk(fabric, owner, request, answer);
	omega_unlock_stages(fabric, locked);
	return answered;
}

static noinline bool claim_set(struct omega_fabric *fabric, const struct omega_claim *claim,
			       bool patient)
{
	bool answered = false;

	omega_close_gate(fabric);
	if (!patient || !omega_has_waiters(fabric))
		answered = omega_try_set(fabric, claim, NULL) == OMEGA_NONE || !patient;
	if (answered)
		omega_count_answers(fabric, claim);
	omega_open_gate(fabric);
	return answered;
}

/**
 * omega_fabric_claim() - answer a request or a set, holding no more locks than it needs
 * @fabric: the fabric
 * @claim: what is asked for
 * @patient: it would wait, so leave it to the queue unless it passes at once
 *
 * Return: whether it was answered, and counted.
 */
bool omega_fabric_claim(struct omega_fabric *fabric, const struct omega_claim *claim, bool patient)
{
	if (likely(claim->count == 1))
		return claim_one(fabric, claim->owner, claim->requests, claim->answers, patient);
	return claim_set(fabric, claim, patient);
}

static void prefetch_path(const struct omega_fabric *fabric, const struct omega_request *request)
{
	struct omega_walk walk = omega_walk_of(fabric, request->src, 0, request->dst);

	while (omega_walk_next(&walk))
		__builtin_prefetch(&fabric->links[walk.link]);
}

/*
 * Answers the first few of @count entries, and returns how many: at least one
 * request, and less than OMEGA_CHUNK entries before the last request. It stops
 * short of a new pass and, unless it began with one, of a multicast.
 */
u32 omega_fabric_claim_chunk(struct omega_fabric *fabric, struct omega_owner *owner,
			     const struct omega_request *requests, u32 count,
			     struct omega_answer *answers)
{
	const u32 most = OMEGA_CHUNK >> fabric->geo.path_bits;
	const struct omega_request *const end = requests + count;
	const struct omega_request *const stop = requests + min(count, most);
	const struct omega_request *request = requests;
	const bool one_path = fabric->geo.paths == 1, large = omega_outgrows_cache(&fabric->geo);
	const bool multicasts = omega_request_branches(requests, count);
	u32 fanout, status;

	omega_take(fabric, multicasts);
	do {
		/* The constants let the compiler drop the loops over branches and paths. */
		if (likely(one_path && request + 1 < end && !request[1].flags)) {
			fanout = 1;
			if (large && end - request > LOOKAHEAD)
				prefetch_path(fabric, request + LOOKAHEAD);
			status = omega_decide(fabric, request, 1, 1, answers, NULL, NULL);
			if (status == OMEGA_GRANTED)
				omega_lay_trunk(fabric, owner, request, answers);
		} else {
			if (!multicasts && omega_request_branches(request, end - request))
				break;
			fanout = omega_request_fanout(request, end - request);
			status = omega_try_request(fabric, owner, request, fanout, answers, NULL);
		}
		omega_count_answer(fabric, status, answers);
		request += fanout;
		answers += fanout;
	} while (request < stop && !(request->flags & OMEGA_REQUEST_NEW_PASS));
	omega_leave(fabric);
	return request - requests;
}

static struct omega_circuit *find_circuit(struct omega_fabric *fabric,
					  const struct omega_owner *owner, u64 handle)
{
	struct omega_circuit *circuit = &fabric->circuits[omega_handle_src(fabric, handle)];

	omega_assert_guarded(fabric, 0);
	return circuit->owner == owner && circuit->handle == handle ? circuit : NULL;
}

/* Takes a circuit from its owner, and returns whether its links are now to be freed. */
static __always_inline bool give_up(struct omega_fabric *fabric, struct omega_circuit *circuit)
{
	struct omega_owner *owner = circuit->owner;

	if (unlikely(circuit->flags)) {
		owner->cut -= !!(circuit->flags & OMEGA_CUT);
		if (circuit->flags & OMEGA_PINNED) {
			owner->circuits--;
			circuit->owner = owner->heir;
			owner->heir->circuits++;
			owner->heir->cut += !!(circuit->flags & OMEGA_CUT);
			return false;
		}
	}
	fabric->released++;
	return true;
}

/* Whether there is no bound to the work that the release of @src's circuit makes. */
static __always_inline bool lengthy_release(const struct omega_fabric *fabric, u32 src)
{
	return fabric->circuits[src].fanout > 1 || omega_queue_awaits(fabric, src);
}

/*
 * Releases a chunk of @handles from @done on, and gives the @refusals of the last.
 * Unless it may be @lengthy, it stops with -EAGAIN at a release that would be.
 */
static int release_some(struct omega_fabric *fabric, struct omega_owner *owner, const u64 *handles,
			u32 count, u32 *done, u64 *refusals, bool lengthy)
{
	u32 i = *done;
	int err = 0;

	omega_take(fabric, lengthy);
	for (u32 work = 0; i < count && work < OMEGA_CHUNK; i++, work++) {
		const u32 src = omega_handle_src(fabric, handles[i]);
		struct omega_circuit *circuit;

		if (!handles[i])
			continue;
		circuit = find_circuit(fabric, owner, handles[i]);
		if (unlikely(!circuit || (!lengthy && lengthy_release(fabric, src)))) {
			err = circuit ? -EAGAIN : -ENOENT;
			break;
		}
		*refusals = circuit->refusals;
		if (!give_up(fabric, circuit))
			continue;
		work += circuit->fanout - 1;
		omega_tear_down(fabric, src, false);
		if (lengthy)
			omega_queue_note_release(fabric, src);
	}
	if (lengthy)
		omega_queue_serve(fabric);
	omega_leave(fabric);
	*done = i;
	return err;
}

/* Releases one circuit, hand over hand if it can. Returns 0 or -ENOENT. */
int omega_fabric_release(struct omega_fabric *fabric, struct omega_owner *owner, u64 handle,
			 u64 *refusals)
{
	const struct omega_geometry *geo = &fabric->geo;
	const u32 src = omega_handle_src(fabric, handle);
	struct omega_circuit *circuit;
	u32 done = 0;
	u64 route;

	omega_enter(fabric);
	circuit = find_circuit(fabric, owner, handle);
	if (circuit && unlikely(lengthy_release(fabric, src))) {
		omega_unlock_stage(fabric, 0);
		return release_some(fabric, owner, &handle, 1, &done, refusals, true);
	}
	if (circuit)
		*refusals = circuit->refusals;
	if (!circuit || !give_up(fabric, circuit)) {
		omega_unlock_stage(fabric, 0);
		return circuit ? 0 : -ENOENT;
	}

	route = omega_route(geo, src, circuit->path, circuit->dst);
	omega_disown(fabric, src);
	omega_link_free(fabric, src, false);
	for (u32 stage = 0; stage < geo->stages; stage++) {
		omega_link_free(fabric, omega_route_link(geo, route, stage + 1), false);
		omega_hand_over(fabric, stage);
	}
	return 0;
}

/*
 * Releases the first few of @count handles, skipping zeros, and sets @done to
 * how many. Returns 0, or -ENOENT if it stopped at one that @owner does not hold.
 */
int omega_fabric_release_chunk(struct omega_fabric *fabric, struct omega_owner *owner,
			       const u64 *handles, u32 count, u32 *done)
{
	u64 refusals;
	int err;

	*done = 0;
	err = release_some(fabric, owner, handles, count, done, &refusals, false);
	if (err == -EAGAIN)
		err = release_some(fabric, owner, handles, count, done, &refusals, true);
	return err;
}

static void begin_era(struct omega_fabric *fabric) __must_hold(fabric->stage)
{
	fabric->era += OMEGA_ERA;
	if (!fabric->era) {
		for (u32 link = 0; link < fabric->geo.links; link++)
			omega_link_free(fabric, link, false);
		fabric->era = OMEGA_ERA;
	}
	for (u32 stage = 0; stage < fabric->geo.stages; stage++)
		fabric->stage[stage].branch_links = 0;
}

/*
 * Releases all of @owner's circuits at once and returns true, unless another holds
 * or awaits any. None may be pinned.
 */
bool omega_fabric_wipe(struct omega_fabric *fabric, struct omega_owner *owner)
{
	bool alone;

	omega_close_gate(fabric);
	alone = owner->circuits == fabric->answers[OMEGA_GRANTED] - fabric->released &&
		!omega_has_waiters(fabric);
	if (alone) {
		begin_era(fabric);
		for (u32 word = 0; word < sending_words(&fabric->geo); word++) {
			for (u64 bits = fabric->sending[word]; bits; bits &= bits - 1)
				fabric->circuits[word * 64 + __ffs64(bits)].owner = NULL;
			fabric->sending[word] = 0;
		}
		fabric->released += owner->circuits;
		owner->circuits = 0;
		owner->cut = 0;
	}
	omega_open_gate(fabric);
	return alone;
}

/*
 * Lists up to OMEGA_HANDLES of @owner's circuits, and returns how many. @cursor
 * starts as 0, moves on by a bounded step, and ends as OMEGA_NONE.
 */
u32 omega_fabric_handles(struct omega_fabric *fabric, const struct omega_owner *owner, u32 *cursor,
			 u64 *handles)
{
	const u32 words = sending_words(&fabric->geo);
	const u32 end = min(words, *cursor + OMEGA_CHUNK);
	u32 count = 0, word;

	omega_enter(fabric);
	for (word = *cursor; word < end && count + 64 <= OMEGA_HANDLES; word++) {
		for (u64 bits = fabric->sending[word]; bits; bits &= bits - 1) {
			const struct omega_circuit *circuit =
				&fabric->circuits[word * 64 + __ffs64(bits)];

			handles[count] = circuit->handle;
			count += circuit->owner == owner;
		}
	}
	*cursor = word == words || count == owner->circuits ? OMEGA_NONE : word;
	omega_unlock_stage(fabric, 0);
	return count;
}

/* Lists the destinations of a circuit in @dsts, if there are no more than @room. */
static int list_destinations(struct omega_fabric *fabric, const struct omega_owner *owner,
			     u64 handle, u16 *dsts, u32 room)
{
	const struct omega_circuit *circuit = find_circuit(fabric, owner, handle);

	if (!circuit)
		return -ENOENT;
	if (circuit->flags & OMEGA_CUT)
		return -ENOLINK;
	for (u32 i = 0; circuit->fanout <= room && i < circuit->fanout; i++)
		dsts[i] = i ? fabric->next_dst[dsts[i - 1]] : circuit->dst;
	return circuit->fanout;
}

/*
 * Returns the number of destinations of a circuit that can carry a message, and
 * lists them in @dsts unless that is NULL. Otherwise returns -ENOENT or -ENOLINK.
 */
int omega_fabric_destinations(struct omega_fabric *fabric, const struct omega_owner *owner,
			      u64 handle, u16 *dsts)
{
	int fanout;

	omega_enter(fabric);
	fanout = list_destinations(fabric, owner, handle, dsts, dsts ? OMEGA_CHUNK : 0);
	omega_unlock_stage(fabric, 0);
	if (dsts && fanout > OMEGA_CHUNK) {
		omega_close_gate(fabric);
		fanout = list_destinations(fabric, owner, handle, dsts, fanout);
		omega_open_gate(fabric);
	}
	return fanout;
}

/*
 * Until it is unpinned, a release passes the circuit to its owner's heir, and
 * frees no link. Returns 0 or -ENOENT.
 */
int omega_fabric_pin(struct omega_fabric *fabric, const struct omega_owner *owner, u64 handle)
{
	struct omega_circuit *circuit;

	omega_enter(fabric);
	circuit = find_circuit(fabric, owner, handle);
	if (circuit)
		circuit->flags |= OMEGA_PINNED;
	omega_unlock_stage(fabric, 0);
	return circuit ? 0 : -ENOENT;
}

void omega_fabric_unpin(struct omega_fabric *fabric, u32 src)
{
	omega_enter(fabric);
	fabric->circuits[src].flags &= ~OMEGA_PINNED;
	omega_unlock_stage(fabric, 0);
}

/* Whether a packet could take a path now. Circuits hold links against packets too. */
enum omega_route_state omega_fabric_probe(struct omega_fabric *fabric, u64 route)
{
	struct omega_walk walk = omega_walk(&fabric->geo, route);
	bool held = false, broken = false;
	u32 locked = 1;

	omega_enter(fabric);
	if (fabric->nr_faults || fabric->answers[OMEGA_GRANTED] != fabric->released) {
		omega_lock_stages(fabric, locked, fabric->geo.stages);
		locked = fabric->geo.stages;
		while (omega_walk_next(&walk)) {
			held |= omega_link_busy(fabric, walk.link);
			broken |= fabric->faults[walk.link];
		}
	}
	omega_unlock_stages(fabric, locked);
	return broken ? OMEGA_ROUTE_BROKEN : held ? OMEGA_ROUTE_HELD : OMEGA_ROUTE_OPEN;
}
