// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/cred.h>
#include <linux/mm.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/user_namespace.h>

#include "dev/account.h"

struct omega_budget omega_module_budget;
static struct omega_budget all_jobs = { .parent = &omega_module_budget };

static LIST_HEAD(accounts);
static DEFINE_MUTEX(accounts_lock);

void __init omega_accounts_init(void)
{
	const unsigned long pages = min(totalram_pages() / 4, OMEGA_MODULE_BYTES >> PAGE_SHIFT);

	omega_module_budget.limit = pages << PAGE_SHIFT;
	all_jobs.limit = omega_module_budget.limit / 8 * 7;
}

/* A user namespace counts as its maker, or subordinate ids would each have a share. */
static kuid_t payer(void)
{
	kuid_t uid = current_euid();

	for (const struct user_namespace *ns = current_user_ns(); ns->parent; ns = ns->parent)
		uid = ns->owner;
	return uid;
}

static struct omega_account *find_or_make(kuid_t uid) __must_hold(&accounts_lock)
{
	struct omega_account *account;

	list_for_each_entry(account, &accounts, node) {
		if (uid_eq(account->uid, uid)) {
			kref_get(&account->refs);
			return account;
		}
	}

	account = kzalloc(sizeof(*account), GFP_KERNEL_ACCOUNT);
	if (!account)
		return NULL;
	kref_init(&account->refs);
	account->uid = uid;
	account->jobs = (struct omega_budget) {
		.limit = ULONG_MAX, .parent = &all_jobs, .share = true
	};
	account->messages = account->jobs;
	account->messages.parent = &omega_module_budget;
	list_add(&account->node, &accounts);
	return account;
}

/* Returns the caller's account, or NULL for want of memory. */
struct omega_account *omega_account_get(void)
{
	struct omega_account *account;

	mutex_lock(&accounts_lock);
	account = find_or_make(payer());
	mutex_unlock(&accounts_lock);
	return account;
}

static void free_account(struct kref *refs)
{
	struct omega_account *account = container_of(refs, struct omega_account, refs);

	WARN_ON(atomic_long_read(&account->jobs.used) || atomic_long_read(&account->messages.used));
	list_del(&account->node);
	kfree(account);
}

/* NULL is ignored. */
void omega_account_put(struct omega_account *account)
{
	if (!account)
		return;
	mutex_lock(&accounts_lock);
	kref_put(&account->refs, free_account);
	mutex_unlock(&accounts_lock);
}
