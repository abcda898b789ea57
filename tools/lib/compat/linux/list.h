/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef OMEGA_COMPAT_LIST_H
#define OMEGA_COMPAT_LIST_H

#include <linux/kernel.h>

struct list_head {
	struct list_head *next, *prev;
};

struct hlist_node {
	struct hlist_node *next, **pprev;
};

struct hlist_head {
	struct hlist_node *first;
};

#define LIST_HEAD_INIT(head)		{ &(head), &(head) }
#define INIT_LIST_HEAD(head)		(*(head) = (struct list_head)LIST_HEAD_INIT(*(head)))
#define list_empty(head)		((head)->next == (head))
#define hlist_empty(head)		(!(head)->first)
#define list_add_tail(node, head)	list_add(node, (head)->prev)
#define list_next_entry(item, member)	container_of((item)->member.next, typeof(*(item)), member)
#define list_prev_entry(item, member)	container_of((item)->member.prev, typeof(*(item)), member)

#define list_for_each_entry(item, head, member)						\
	for (struct list_head *at = (head)->next;					\
	     at != (head) && (item = container_of(at, typeof(*(item)), member)); at = at->next)

static inline void list_add(struct list_head *node, struct list_head *after)
{
	*node = (struct list_head) { after->next, after };
	after->next->prev = node;
	after->next = node;
}

static inline void list_del(struct list_head *node)
{
	node->prev->next = node->next;
	node->next->prev = node->prev;
}

static inline void list_del_init(struct list_head *node)
{
	list_del(node);
	INIT_LIST_HEAD(node);
}

static inline void hlist_add_head(struct hlist_node *node, struct hlist_head *head)
{
	*node = (struct hlist_node) { head->first, &head->first };
	if (node->next)
		node->next->pprev = &node->next;
	head->first = node;
}

static inline void hlist_del(struct hlist_node *node)
{
	*node->pprev = node->next;
	if (node->next)
		node->next->pprev = node->pprev;
}

#endif
