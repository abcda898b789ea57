// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Waiting in order.
 *
 * A waiter wants the links of its lowest healthy path, which younger waiters then
 * leave to it. It is filed under whatever is in its way on each path: a circuit,
 * or an older waiter. When that goes, those filed under it are due. Whoever made
 * it go looks at them, oldest first, before opening the gate, so no newcomer
 * gets in between, and nobody wakes but to an answer.
 */
#include <linux/atomic.h>
#include <linux/err.h>
#include <linux/kernel.h>

#include "core/circuit.h"
#include "core/queue.h"

static size_t queue_bytes(const struct omega_geometry *geo)
{
	return sizeof(struct omega_queue) + geo->network.ports * sizeof(struct hlist_head) +
	       geo->links * sizeof(struct omega_want *);
}

static int make_queue(struct omega_fabric *fabric)
{
	struct omega_queue *queue;

	if (READ_ONCE(fabric->queue))
		return 0;
	queue = omega_budget_alloc(fabric->budget, queue_bytes(&fabric->geo));
	if (IS_ERR(queue))
		return PTR_ERR(queue);
	queue->wants = (void *)&queue->blocks[fabric->geo.network.ports];

	omega_close_gate(fabric);
	if (!fabric->queue) {
		WRITE_ONCE(fabric->queue, queue);
		queue = NULL;
	}
	omega_open_gate(fabric);
	omega_budget_free(fabric->budget, queue, queue_bytes(&fabric->geo));
	return 0;
}

void omega_queue_free(struct omega_fabric *fabric)
{
	omega_budget_free(fabric->budget, fabric->queue, queue_bytes(&fabric->geo));
}

static size_t waiter_bytes(const struct omega_geometry *geo, u32 count)
{
	return sizeof(struct omega_waiter) + geo->paths * sizeof(struct omega_obstacle) +
	       count * (geo->stages + 1) * sizeof(struct omega_want);
}

/* May sleep. The caller fills in how to wake it. */
struct omega_waiter *omega_waiter_new(struct omega_fabric *fabric, const struct omega_claim *claim,
				      struct omega_budget *budget)
{
	const int err = make_queue(fabric);
	struct omega_waiter *waiter;

	if (err)
		return ERR_PTR(err);
	waiter = omega_budget_alloc_raw(budget, waiter_bytes(&fabric->geo, claim->count));
	if (!IS_ERR(waiter))
		*waiter = (struct omega_waiter) {
			.claim = *claim,
			.wants = (void *)&waiter->obstacles[fabric->geo.paths],
		};
	return waiter;
}

void omega_waiter_free(const struct omega_fabric *fabric, struct omega_waiter *waiter,
		       struct omega_budget *budget)
{
	omega_budget_free(budget, waiter, waiter_bytes(&fabric->geo, waiter->claim.count));
}

/* Merges two skew heaps, in amortised logarithmic time. */
static struct omega_waiter *merge(struct omega_waiter *a, struct omega_waiter *b)
{
	struct omega_waiter *top, **slot = &top;

	while (a && b) {
		struct omega_waiter *older = a->ticket < b->ticket ? a : b;

		b = older == a ? b : a;
		a = older->children[1];
		older->children[1] = older->children[0];
		*slot = older;
		slot = &older->children[0];
	}
	*slot = a ?: b;
	return top;
}

static void unfile(struct omega_waiter *waiter)
{
	while (waiter->nr_obstacles)
		hlist_del(&waiter->obstacles[--waiter->nr_obstacles].node);
}

static void make_due(struct omega_queue *queue, struct omega_waiter *waiter)
{
	if (waiter->due)
		return;
	unfile(waiter);
	waiter->due = true;
	waiter->children[0] = NULL;
	waiter->children[1] = NULL;
	queue->due = merge(queue->due, waiter);
}

static void make_all_due(struct omega_queue *queue, struct hlist_head *filed)
{
	while (!hlist_empty(filed))
		make_due(queue, container_of(filed->first, struct omega_obstacle, node)->waiter);
}

/* The youngest want for @link that has @ticket or an older one, if any. */
static struct omega_want *want_up_to(const struct omega_queue *queue, u32 link, u64 ticket)
{
	struct omega_want *want = queue->wants[link];

	if (!want || want->waiter->ticket > ticket)
		return NULL;
	do
		want = list_prev_entry(want, node);
	while (want->waiter->ticket > ticket);
	return want;
}

/* Returns false if another member of the set wants @link too, and neither can go round it. */
static bool add_want(struct omega_queue *queue, struct omega_waiter *waiter, u32 link, u32 entry,
		     bool forced)
{
	struct omega_want *before = want_up_to(queue, link, waiter->ticket), *want;

	if (before && before->waiter == waiter)
		return before->entry == entry || !(before->forced && forced);

	want = &waiter->wants[waiter->nr_wants++];
	*want = (struct omega_want) { LIST_HEAD_INIT(want->node), waiter, link, entry, forced };
	if (before) {
		list_add(&want->node, &before->node);
	} else {
		if (queue->wants[link])
			list_add_tail(&want->node, &queue->wants[link]->node);
		queue->wants[link] = want;
	}
	return true;
}

static void drop_wants(struct omega_queue *queue, struct omega_waiter *waiter)
{
	while (waiter->nr_wants) {
		struct omega_want *want = &waiter->wants[--waiter->nr_wants];

		omega_pause(waiter->nr_wants);
		if (queue->wants[want->link] == want)
			queue->wants[want->link] =
				list_empty(&want->node) ? NULL : list_next_entry(want, node);
		list_del(&want->node);
	}
}

static void dequeue(struct omega_queue *queue, struct omega_waiter *waiter)
{
	unfile(waiter);
	drop_wants(queue, waiter);
	list_del(&waiter->node);
	make_all_due(queue, &waiter->followers);
	make_all_due(queue, &queue->tangled);
}

/* Makes the answers that @waiter has final. */
static void finish(struct omega_fabric *fabric, struct omega_waiter *waiter)
{
	omega_count_answers(fabric, &waiter->claim);
	dequeue(fabric->queue, waiter);
	WRITE_ONCE(waiter->answered, true);
	waiter->wake(waiter->sleeper);
}

static void answer_by_circuits(struct omega_fabric *fabric, struct omega_waiter *waiter)
{
	omega_try_set(fabric, &waiter->claim, NULL);
	finish(fabric, waiter);
}

static u32 lowest_healthy(const struct omega_fabric *fabric, const struct omega_request *request,
			  u32 fanout)
{
	const u32 end = request->path + omega_request_paths(&fabric->geo, request);

	for (u32 path = request->path; path < end; path++)
		if (!fabric->nr_faults ||
		    omega_first_broken(fabric, request, fanout, path) == OMEGA_NONE)
			return path;
	return OMEGA_NONE;
}

static bool want_member(struct omega_fabric *fabric, struct omega_waiter *waiter, u32 entry,
			u32 fanout, u32 path)
{
	const struct omega_request *request = &waiter->claim.requests[entry];
	const bool one_path = omega_request_paths(&fabric->geo, request) == 1;
	bool possible = true;

	for (u32 i = 0; i < fanout; i++) {
		struct omega_walk walk = omega_walk_of(fabric, request->src, path, request[i].dst);

		while (omega_walk_next(&walk))
			possible &= add_want(fabric->queue, waiter, walk.link, entry,
					     one_path || !omega_avoidable(&fabric->geo, walk.link));
	}
	return possible;
}

/* Gives @waiter its wants, or its answer if no release could ever let it through. */
static void choose_paths(struct omega_fabric *fabric, struct omega_waiter *waiter)
{
	const struct omega_claim *claim = &waiter->claim;
	bool possible = true;

	for (u32 i = 0, fanout, path; i < claim->count; i += fanout) {
		fanout = omega_request_fanout(claim->requests + i, claim->count - i);
		omega_pause(i);
		path = lowest_healthy(fabric, claim->requests + i, fanout);
		if (path == OMEGA_NONE) {
			omega_try_request(fabric, claim->owner, claim->requests + i, fanout,
					  claim->answers + i, NULL);
			omega_withdraw_others(claim, i);
			finish(fabric, waiter);
			return;
		}
		possible &= want_member(fabric, waiter, i, fanout, path);
	}
	if (!possible)
		answer_by_circuits(fabric, waiter);
}

/*
 * Filing under the waiter just ahead, rather than the circuit, makes a chain of
 * those that want one link, so that a release looks at two of them and not all.
 */
static struct hlist_head *blocker(struct omega_fabric *fabric, const struct omega_waiter *waiter,
				  u32 link)
{
	struct omega_queue *queue = fabric->queue;
	struct omega_want *ahead;

	ahead = waiter->polite ? want_up_to(queue, link, waiter->ticket - 1) : NULL;
	if (ahead)
		return &ahead->waiter->followers;
	if (omega_link_busy(fabric, link))
		return &queue->blocks[omega_holder_src(fabric, link)];
	return &queue->tangled;
}

/* Grants @waiter or files it. It must not be filed already. */
static void examine(struct omega_fabric *fabric, struct omega_waiter *waiter)
{
	bool only_kin = true;

	waiter->entry = omega_try_set(fabric, &waiter->claim, waiter);
	if (waiter->entry == OMEGA_NONE) {
		waiter->nr_obstacles = 0;
		finish(fabric, waiter);
		return;
	}

	for (u32 i = 0; i < waiter->nr_obstacles; i++) {
		struct omega_obstacle *obstacle = &waiter->obstacles[i];
		struct omega_circuit *circuit = omega_link_circuit(fabric, obstacle->link);

		obstacle->waiter = waiter;
		hlist_add_head(&obstacle->node, blocker(fabric, waiter, obstacle->link));
		if (circuit && !i)
			circuit->refusals++;
		/* A link that it cannot go round is in its way on every path. */
		if (!omega_avoidable(&fabric->geo, obstacle->link))
			only_kin = true;
		only_kin &= circuit && circuit->owner == waiter->claim.kin;
	}
	if (only_kin)
		answer_by_circuits(fabric, waiter);
}

void omega_queue_serve(struct omega_fabric *fabric) __must_hold(fabric->stage)
{
	struct omega_queue *queue = fabric->queue;

	for (u32 served = 0; queue && queue->due; served++) {
		struct omega_waiter *waiter = queue->due;

		omega_pause(served);
		queue->due = merge(waiter->children[0], waiter->children[1]);
		waiter->due = false;
		if (!waiter->nr_wants)
			choose_paths(fabric, waiter);
		if (!waiter->answered)
			examine(fabric, waiter);
	}
}

void omega_queue_note_release(struct omega_fabric *fabric, u32 src) __must_hold(fabric->stage)
{
	if (!omega_has_waiters(fabric))
		return;
	make_all_due(fabric->queue, &fabric->queue->blocks[src]);
	make_all_due(fabric->queue, &fabric->queue->tangled);
}

/* Every waiter chooses its paths afresh. */
void omega_queue_note_faults(struct omega_fabric *fabric) __must_hold(fabric->stage)
{
	struct omega_waiter *waiter;

	list_for_each_entry(waiter, &fabric->waiters, node) {
		drop_wants(fabric->queue, waiter);
		make_due(fabric->queue, waiter);
	}
}

/* One that left with no answer, as for a signal, has its ticket back if it returns soon. */
static u64 ticket_for(struct omega_queue *queue, const struct omega_claim *claim, u64 now)
{
	struct omega_absence *absence = &claim->owner->absence;
	const u64 ticket = absence->ticket;

	if (ticket && now < absence->since + OMEGA_POLITE_NS &&
	    absence->src == claim->requests->src && absence->dst == claim->requests->dst) {
		absence->ticket = 0;
		return ticket;
	}
	queue->last_ticket = max(now, queue->last_ticket + 1);
	return queue->last_ticket;
}

/* It may be answered, and woken, at once. */
void omega_queue_join(struct omega_fabric *fabric, struct omega_waiter *waiter, u64 now)
{
	struct list_head *before;

	omega_close_gate(fabric);
	waiter->ticket = ticket_for(fabric->queue, &waiter->claim, now);
	waiter->polite = now < waiter->ticket + OMEGA_POLITE_NS;
	before = fabric->waiters.prev;
	while (before != &fabric->waiters &&
	       container_of(before, struct omega_waiter, node)->ticket > waiter->ticket)
		before = before->prev;
	list_add(&waiter->node, before);

	make_due(fabric->queue, waiter);
	omega_queue_serve(fabric);
	if (!waiter->answered) {
		const u32 level = omega_link_level(&fabric->geo, waiter->obstacles[0].link);

		waiter->joined = now;
		/* With an old ticket, it was counted when it first asked. */
		if (waiter->ticket >= now)
			fabric->stage[omega_guardian(level)].waited++;
	}
	omega_open_gate(fabric);
}

/* From now on, only circuits are in its way. */
void omega_queue_insist(struct omega_fabric *fabric, struct omega_waiter *waiter)
{
	omega_close_gate(fabric);
	waiter->polite = false;
	if (!waiter->answered) {
		make_due(fabric->queue, waiter);
		omega_queue_serve(fabric);
	}
	omega_open_gate(fabric);
}

/* Ends every wait. One that has no answer yet gets one now with @answer, or else never. */
void omega_queue_leave(struct omega_fabric *fabric, struct omega_waiter *waiter, bool answer,
		       u64 now)
{
	const struct omega_claim *claim = &waiter->claim;

	omega_close_gate(fabric);
	if (waiter->joined)
		fabric->wait_ns += now - waiter->joined;
	if (!waiter->answered && answer) {
		answer_by_circuits(fabric, waiter);
	} else if (!waiter->answered) {
		dequeue(fabric->queue, waiter);
		claim->owner->absence = (struct omega_absence) {
			waiter->ticket, now, claim->requests->src, claim->requests->dst
		};
	}
	omega_queue_serve(fabric);
	omega_open_gate(fabric);
}
