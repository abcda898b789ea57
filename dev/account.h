/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The module's memory, and each user's share of it. */
#ifndef OMEGA_ACCOUNT_H
#define OMEGA_ACCOUNT_H

#include <linux/kref.h>
#include <linux/list.h>
#include <linux/uidgid.h>

#include "core/budget.h"

/**
 * struct omega_account - one user's share
 * @refs: one for each file and fabric of the user
 * @node: among all accounts
 * @uid: the user
 * @jobs: pays for fabrics, runs and batches
 * @messages: pays for messages, from memory that jobs can never use up
 */
struct omega_account {
	struct kref refs;
	struct list_head node;
	kuid_t uid;
	struct omega_budget jobs;
	struct omega_budget messages;
};

extern struct omega_budget omega_module_budget;

void omega_accounts_init(void);
struct omega_account *omega_account_get(void);
void omega_account_put(struct omega_account *account);

#endif /* OMEGA_ACCOUNT_H */
