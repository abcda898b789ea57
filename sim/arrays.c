// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Copies the caller's arrays, whose items may be shorter or longer than ours. */
#include <linux/errno.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "sim/arrays.h"

/* Items that are copied in one go, where their sizes allow. */
#define CHUNK_ITEMS	1024U

static void __user *item_at(const struct omega_sim_array *array, u32 index)
{
	return u64_to_user_ptr(array->addr + (u64)index * array->item_size);
}

/* Copying brings the next yield nearer, but is no work: results do not depend on it. */
static int pace(struct sim *sim, u32 items)
{
	sim->next_yield -= min_t(u64, items, sim->next_yield);
	return sim_spend(sim, 0);
}

/* Spreads out @count items that were copied in at @their_size, and zeroes what they lack. */
static void widen(void *items, u32 count, u32 their_size, u32 size)
{
	while (their_size < size && count--) {
		memmove(items + count * size, items + count * their_size, their_size);
		memset(items + count * size + their_size, 0, size - their_size);
	}
}

int omega_sim_read(struct sim *sim, void *items, u32 size, const struct omega_sim_array *array,
		   u32 first, u32 count)
{
	int err = count && !array->addr ? -EFAULT : 0;

	for (u32 done = 0, some; !err && done < count; done += some) {
		const void __user *from = item_at(array, first + done);
		void *to = items + done * size;

		some = array->item_size <= size ? min(count - done, CHUNK_ITEMS) : 1;
		err = copy_struct_from_user(to, some * min(size, array->item_size), from,
					    some * array->item_size);
		widen(to, some, array->item_size, size);
		err = err ?: pace(sim, some);
	}
	return err;
}

static bool write_item(void __user *to, u32 their_size, const void *item, u32 size)
{
	static const u8 zeros[64];

	for (u32 done = size; done < their_size; done += sizeof(zeros))
		if (copy_to_user(to + done, zeros, min_t(u32, their_size - done, sizeof(zeros))))
			return false;
	return !copy_to_user(to, item, min(size, their_size));
}

int omega_sim_write(struct sim *sim, const void *items, u32 size,
		    const struct omega_sim_array *array, u32 first, u32 count)
{
	int err = count && !array->addr ? -EFAULT : 0;

	for (u32 done = 0, some; !err && done < count; done += some) {
		void __user *to = item_at(array, first + done);
		const void *from = items + done * size;

		some = array->item_size == size ? min(count - done, CHUNK_ITEMS) : 1;
		if (!write_item(to, some * array->item_size, from, some * size))
			return -EFAULT;
		err = pace(sim, some);
	}
	return err;
}
