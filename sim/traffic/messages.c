// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The life of a message: it is injected, waits at its source, is cut into packets as
 * the network takes them, ends with the last of them, and is taken.
 */
#include <linux/errno.h>
#include <linux/nospec.h>

#include "sim/flow/flow.h"

/* Returns a free slot, or 0. */
static u32 new_slot(struct sim *sim)
{
	struct sim_messages *messages = &sim->messages;
	const u32 slot = messages->spare;

	if (!slot)
		return messages->used < sim->owner.slots ? ++messages->used : 0;
	messages->spare = messages->slots[slot].next;
	return slot;
}

static void push(struct sim_messages *messages, struct sim_fifo *fifo, u32 slot)
{
	sim_fifo_push(fifo, &messages->slots[fifo->tail].next, slot);
}

int omega_sim_inject(struct sim *sim, u32 src, u32 dst, u32 length, u64 id)
{
	const int packets = sim_message_packets(sim, src, dst, length);
	struct sim_messages *messages = &sim->messages;
	struct sim_source *source;
	u32 slot;

	if (packets < 0)
		return packets;
	slot = new_slot(sim);
	if (!slot)
		return -EAGAIN;

	if (!length || !sim->flow->flits)
		length = packets * sim->options.length;
	messages->slots[slot] = (struct sim_message) {
		.born = sim->now,
		.length = length,
		.dst = array_index_nospec(dst, sim_ports(sim)),
		.fate = OMEGA_SIM_DELIVERED,
	};
	if (messages->tickets)
		messages->tickets[slot].id = id;
	messages->inside++;

	src = array_index_nospec(src, sim_ports(sim));
	messages->accounts[src].offered += length;
	messages->accounts[src].waiting++;
	source = &sim->forward.sources[src];
	push(messages, &source->backlog, slot);
	source->birth = min(source->birth, sim->now);
	if (sim_source_wake(&sim->forward, src))
		sim->wake = min(sim->wake, source->due);
	return 0;
}

u32 omega_sim_waiting(const struct sim *sim, u32 src)
{
	return sim->messages.accounts[src].waiting;
}

/* sim_source_take() for messages. */
u32 omega_sim_message_cut(struct sim *sim, u32 port)
{
	struct sim_source *source = &sim->forward.sources[port];
	struct sim_messages *messages = &sim->messages;
	struct sim_fifo *backlog = &source->backlog;
	const struct sim_message *message = &messages->slots[backlog->head];
	u32 tag = message->dst, id;
	const enum omega_path_state path = sim_pick_path(sim, port, &tag);

	if (unlikely(path == OMEGA_PATH_HELD)) {
		omega_sim_park(sim, port);
		return 0;
	}

	id = sim_source_make(sim, source, tag);
	messages->slot_of[id] = backlog->head;
	source->made++;
	source->uncut = (source->uncut ?: message->length) - sim_packet_length(sim, id);
	if (!source->uncut) {
		sim_fifo_pop(backlog, message->next);
		source->birth = backlog->tail ? messages->slots[backlog->head].born : SIM_NEVER;
		messages->accounts[port].waiting--;
	}
	return likely(path == OMEGA_PATH_OPEN) ? id : omega_sim_give_up(sim, port, id);
}

/* One of a message's packets meets its fate in cycle @when. */
void omega_sim_message_end(struct sim *sim, u32 id, enum omega_sim_fate fate, u32 when)
{
	struct sim_messages *messages = &sim->messages;
	const u32 slot = messages->slot_of[id];
	struct sim_message *message = &messages->slots[slot];

	if (fate != OMEGA_SIM_DELIVERED)
		message->fate = fate;
	message->length -= sim_packet_length(sim, id);
	if (message->length)
		return;

	message->latency = when - sim->times[id].born;
	message->network_latency = when - sim->times[id].entered;
	message->path = omega_tag_path(sim_geo(sim), sim->pool[id].tag & SIM_TAG_OUTPUTS);
	if (messages->tickets)
		messages->tickets[slot].cycle = sim->skipped + when;
	else if (message->fate == OMEGA_SIM_DELIVERED)
		sim_measure(sim, sim_class(&sim->pool[id]), sim->times[id], when);
	push(messages, &messages->ended[fate == OMEGA_SIM_UNREACHABLE], slot);
	messages->inside--;
}

bool omega_sim_take(struct sim *sim, struct omega_sim_arrival *arrival)
{
	struct sim_messages *messages = &sim->messages;
	const u64 cycle = sim_first_end(sim);
	struct sim_message *message;
	struct sim_fifo *ended;
	u32 slot;

	if (cycle >= sim_cycle(sim))
		return false;

	ended = &messages->ended[sim_list_end(messages, messages->ended) != cycle];
	slot = ended->head;
	message = &messages->slots[slot];
	*arrival = (struct omega_sim_arrival) {
		.id = messages->tickets ? messages->tickets[slot].id : slot - 1,
		.cycle = cycle,
		.delivery.fate = message->fate,
	};
	if (message->fate == OMEGA_SIM_DELIVERED) {
		arrival->delivery.latency = message->latency;
		arrival->delivery.network_latency = message->network_latency;
		arrival->delivery.path = message->path;
	}

	sim_fifo_pop(ended, message->next);
	message->next = messages->spare;
	messages->spare = slot;
	return true;
}

void omega_sim_messages_rewind(struct sim *sim, u32 port, u32 cycles)
{
	struct sim_message *slots = sim->messages.slots;
	u32 slot = sim->forward.sources[port].backlog.head;

	for (u32 left = omega_sim_waiting(sim, port); left; left--, slot = slots[slot].next) {
		sim_rewind(&slots[slot].born, cycles);
		sim_spend(sim, 1);
	}
}
