/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The memory and the time that a caller may take. Runs need most of both, but
 * every allocation whose size a user chooses comes through here.
 */
#ifndef OMEGA_BUDGET_H
#define OMEGA_BUDGET_H

#include <linux/atomic.h>
#include <linux/types.h>

#define OMEGA_FILE_BYTES	(256UL << 20)
#define OMEGA_MODULE_BYTES	(1024UL << 20)
#define OMEGA_SHARE		3

/**
 * struct omega_budget - a limit on memory
 * @used: bytes taken
 * @limit: most bytes that may be taken
 * @parent: NULL, or a wider budget that is charged as well
 * @share: it may hold at most %OMEGA_SHARE times what @parent has left, so that
 *	there is always something for the next one
 */
struct omega_budget {
	atomic_long_t used;
	unsigned long limit;
	struct omega_budget *parent;
	bool share;
};

/* Both return ERR_PTR(-E2BIG) past OMEGA_FILE_BYTES, or ERR_PTR(-ENOMEM). */
void *omega_budget_alloc(struct omega_budget *budget, u64 bytes);
void *omega_budget_alloc_raw(struct omega_budget *budget, u64 bytes);
void omega_budget_free(struct omega_budget *budget, void *memory, u64 bytes);

int omega_yield(void);

#endif /* OMEGA_BUDGET_H */
