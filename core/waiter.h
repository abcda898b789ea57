/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A fabric's waiters, as data. All of it changes behind the gate, so any one
 * stage lock is enough to read it. core/queue.c has the rules.
 */
#ifndef OMEGA_WAITER_H
#define OMEGA_WAITER_H

#include "omega_fabric.h"

/**
 * struct omega_want - a link on the path that a waiter would take
 * @node: in the ring of all wants for @link, oldest first
 * @waiter: whose it is
 * @link: the link
 * @entry: the entry of its set at which the member that wants it starts
 * @forced: that member has no way round @link
 */
struct omega_want {
	struct list_head node;
	struct omega_waiter *waiter;
	u32 link;
	u32 entry:31;
	u32 forced:1;
};

/**
 * struct omega_obstacle - what keeps a waiter off one of its paths
 * @node: filed under the circuit or the older waiter that must go first
 * @waiter: whose it is
 * @link: where that is in the way
 */
struct omega_obstacle {
	struct hlist_node node;
	struct omega_waiter *waiter;
	u32 link;
};

/**
 * struct omega_waiter - a claim that waits, its arrays following in one block
 * @claim: what it asks for
 * @wake: called behind the gate, once it is answered
 * @sleeper: the argument of @wake
 * @ticket: when it first asked, in nanoseconds; no two are the same
 * @joined: when it joined the queue, if it then had to wait; otherwise 0
 * @polite: it lets older waiters go first
 * @answered: its answers are final, and it has left the queue
 * @due: it is in &omega_queue.due
 * @entry: the entry of @claim that is blocked
 * @node: in &omega_fabric.waiters
 * @children: in the heap &omega_queue.due
 * @followers: obstacles of those that let it go first
 * @nr_obstacles: how many it has
 * @nr_wants: likewise
 * @wants: room for each link of each entry
 * @obstacles: room for one on each path
 */
struct omega_waiter {
	struct omega_claim claim;
	void (*wake)(void *sleeper);
	void *sleeper;
	u64 ticket;
	u64 joined;
	bool polite;
	bool answered;
	bool due;
	u32 entry;
	struct list_head node;
	struct omega_waiter *children[2];
	struct hlist_head followers;
	u32 nr_obstacles;
	u32 nr_wants;
	struct omega_want *wants;
	struct omega_obstacle obstacles[];
};

/**
 * struct omega_queue - the index of a fabric's waiters, made when the first one comes
 * @last_ticket: the latest given out
 * @due: a heap of the waiters to look at again, with the oldest on top; it is
 *	empty whenever the gate is open
 * @tangled: obstacles of sets that are in their own way. Any release may let a
 *	member take another path.
 * @wants: for each link, its oldest want
 * @blocks: for each source, the obstacles that its circuit makes
 */
struct omega_queue {
	u64 last_ticket;
	struct omega_waiter *due;
	struct hlist_head tangled;
	struct omega_want **wants;
	struct hlist_head blocks[];
};

#endif /* OMEGA_WAITER_H */
