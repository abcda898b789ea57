// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/err.h>
#include <linux/errno.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "core/budget.h"

/* Fail, rather than wake the OOM killer or fill the log. */
#define OMEGA_GFP	(GFP_KERNEL_ACCOUNT | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

static void uncharge(struct omega_budget *budget, const struct omega_budget *end, long bytes)
{
	for (; budget != end; budget = budget->parent)
		atomic_long_sub(bytes, &budget->used);
}

static void *charge_and_alloc(struct omega_budget *budget, u64 bytes, gfp_t gfp)
{
	unsigned long share = 0;
	void *memory;

	if (bytes > OMEGA_FILE_BYTES)
		return ERR_PTR(-E2BIG);

	for (struct omega_budget *each = budget; each; each = each->parent) {
		const unsigned long used = atomic_long_add_return(bytes, &each->used);

		if (used + share / OMEGA_SHARE > each->limit) {
			uncharge(budget, each->parent, bytes);
			return ERR_PTR(-ENOMEM);
		}
		share = each->share ? used : 0;
	}

	memory = kvmalloc(bytes, gfp);
	if (!memory) {
		uncharge(budget, NULL, bytes);
		return ERR_PTR(-ENOMEM);
	}
	return memory;
}

/* The memory is zeroed. */
void *omega_budget_alloc(struct omega_budget *budget, u64 bytes)
{
	return charge_and_alloc(budget, bytes, OMEGA_GFP | __GFP_ZERO);
}

/* The memory is not zeroed: for a caller that writes all that it reads. */
void *omega_budget_alloc_raw(struct omega_budget *budget, u64 bytes)
{
	return charge_and_alloc(budget, bytes, OMEGA_GFP);
}

/* @bytes is what was asked for. NULL and error pointers are ignored. */
void omega_budget_free(struct omega_budget *budget, void *memory, u64 bytes)
{
	if (IS_ERR_OR_NULL(memory))
		return;
	kvfree(memory);
	uncharge(budget, NULL, bytes);
}

/* Lets other tasks run. Returns -EINTR if the caller should give up, else 0. */
int omega_yield(void)
{
	cond_resched();
	return signal_pending(current) ? -EINTR : 0;
}
