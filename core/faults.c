// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A link or switch is broken while any set of faults says so. */
#include <linux/bitops.h>

#include "core/faults.h"
#include "core/queue.h"
#include "core/stages.h"

/* Each link has two bits: for the switch whose first output it is, and for itself. */
static u32 bit_of(u32 kind, u32 first_link)
{
	return 2 * first_link + (kind == OMEGA_FAULT_LINK);
}

static struct omega_fault fault_of(const struct omega_geometry *geo, u32 bit)
{
	const u32 link = bit / 2, stage = omega_link_level(geo, link) - 1;
	u32 row;

	if (bit % 2)
		return (struct omega_fault) { OMEGA_FAULT_LINK, link };
	row = omega_low_bits(link, geo->port_bits) >> geo->digit_bits[stage];
	return (struct omega_fault) { OMEGA_FAULT_SWITCH, stage << geo->port_bits | row };
}

static u64 word_of_all(const struct omega_fabric *fabric, u32 word)
{
	const struct omega_fault_set *set;
	u64 bits = 0;

	list_for_each_entry(set, &fabric->fault_sets, node)
		bits |= set->bits[word];
	return bits;
}

static void cut(struct omega_circuit *circuit)
{
	if (circuit && !(circuit->flags & OMEGA_CUT)) {
		circuit->flags |= OMEGA_CUT;
		circuit->owner->cut++;
	}
}

static void change(struct omega_fabric *fabric, struct omega_fault_set *set,
		   struct omega_fault fault, bool broken) __must_hold(fabric->stage)
{
	u32 first, count, word;
	u64 mask;

	if (omega_geometry_fault_links(&fabric->geo, &fault, &first, &count))
		return;
	word = bit_of(fault.kind, first) / 64;
	mask = BIT_ULL(bit_of(fault.kind, first) % 64);
	if (!!(set->bits[word] & mask) == broken)
		return;
	set->bits[word] ^= mask;
	set->count += broken ? 1 : -1;

	if (broken ? fabric->faults[first] & fault.kind : word_of_all(fabric, word) & mask)
		return;
	fabric->nr_faults += broken ? 1 : -1;
	for (u32 link = first; link < first + count; link++) {
		fabric->faults[link] ^= fault.kind;
		if (broken)
			cut(omega_link_circuit(fabric, link));
	}
}

/* @flags are OMEGA_FAULTS_* bits. Returns the number of the fabric's faults afterwards. */
u32 omega_faults_change(struct omega_fabric *fabric, struct omega_fault_set *set, u32 flags,
			const struct omega_fault *faults, u32 count)
{
	u32 total;

	omega_close_gate(fabric);
	for (u32 word = 0; flags & OMEGA_FAULTS_REPLACE && set->count; word++) {
		omega_pause(word);
		for (u64 bits = set->bits[word]; bits; bits &= bits - 1)
			change(fabric, set, fault_of(&fabric->geo, word * 64 + __ffs64(bits)),
			       false);
	}
	for (u32 i = 0; i < count; i++) {
		omega_pause(i);
		change(fabric, set, faults[i], !(flags & OMEGA_FAULTS_CLEAR));
	}

	list_del_init(&set->node);
	if (set->count)
		list_add(&set->node, &fabric->fault_sets);
	total = fabric->nr_faults;

	omega_queue_note_faults(fabric);
	omega_queue_serve(fabric);
	omega_open_gate(fabric);
	return total;
}

/* Lists up to @room faults, and returns how many there are. */
u32 omega_faults_list(struct omega_fabric *fabric, struct omega_fault *faults, u32 room)
{
	u32 total, count = 0;

	omega_close_gate(fabric);
	total = fabric->nr_faults;
	room = min(room, total);
	for (u32 word = 0; count < room; word++) {
		omega_pause(word);
		for (u64 bits = word_of_all(fabric, word); bits && count < room; bits &= bits - 1)
			faults[count++] = fault_of(&fabric->geo, word * 64 + __ffs64(bits));
	}
	omega_open_gate(fabric);
	return total;
}
