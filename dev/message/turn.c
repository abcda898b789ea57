// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A message that finds no room joins the line at each of its destinations. As room
 * comes, it is kept for the first in line, so a multicast gathers what it needs
 * while others go by, and nobody waits for a sender that is stuck elsewhere. All
 * lines have the same order, so the oldest turn always gets on. An empty queue
 * takes anybody's message, so turns that are never used cannot close it.
 */
#include "dev/message/turn.h"

static size_t turn_bytes(u32 fanout)
{
	return sizeof(struct omega_turn) + fanout * sizeof(struct omega_place);
}

/* May sleep. */
struct omega_turn *omega_turn_new(const struct omega_message *message)
{
	struct omega_turn *turn = omega_budget_alloc(&message->from->account->messages,
						     turn_bytes(message->fanout));

	if (!IS_ERR(turn)) {
		turn->file = message->from;
		turn->src = message->src;
		turn->weight = omega_message_weight(message);
		turn->room = message->fanout;
		INIT_LIST_HEAD(&turn->node);
		INIT_LIST_HEAD(&turn->ready);
	}
	return turn;
}

/* May sleep. NULL is ignored. */
void omega_turn_free(struct omega_turn *turn)
{
	if (turn)
		omega_budget_free(&turn->file->account->messages, turn, turn_bytes(turn->room));
}

static bool has_room(const struct omega_listener *listener)
{
	return listener->weight + listener->promised < OMEGA_QUEUE_BYTES;
}

static void announce(struct omega_turn *turn)
{
	struct omega_sender *sender = &turn->file->sender;

	if (!hlist_unhashed(&turn->parking)) {
		turn->polls = sender->polls;
		list_move_tail(&turn->ready, &sender->ready);
	}
	omega_wake(&turn->file->writers);
}

static void relent(struct omega_place *place)
{
	struct omega_turn *turn = place->turn;

	if (!place->refused)
		return;
	place->refused = false;
	WRITE_ONCE(turn->refusals, turn->refusals - 1);
	if (!turn->refusals)
		announce(turn);
}

/* To be called whenever @listener has more room, or a stream there has ended. */
void omega_line_advance(struct omega_listener *listener)
{
	struct omega_place *place;

	list_for_each_entry(place, &listener->line, node) {
		const struct omega_turn *turn = place->turn;

		if (omega_listener_excludes(listener, &turn->file->sender, turn->src))
			continue;
		if (!place->given && has_room(listener)) {
			place->given = true;
			listener->promised += turn->weight;
		}
		if (place->given || !listener->weight)
			relent(place);
		else if (!listener->streams)
			break;
	}
}

/* For a listener that closes: those in its line try again, and learn that. */
void omega_line_dismiss(struct omega_listener *listener)
{
	struct omega_place *place;

	list_for_each_entry(place, &listener->line, node) {
		place->listener = NULL;
		for (u32 i = 0; place->turn->refusals && i < place->turn->fanout; i++)
			relent(&place->turn->places[i]);
	}
}

void omega_turns_retry(struct omega_sender *sender)
{
	struct omega_turn *turn;

	list_for_each_entry(turn, &sender->turns, node)
		for (u32 i = 0; turn->refusals && i < turn->fanout; i++)
			relent(&turn->places[i]);
}

/* Every destination of @message has a listener. */
void omega_turn_join(struct omega_turn *turn, const struct omega_message *message)
{
	list_add_tail(&turn->node, &turn->file->sender.turns);
	turn->fanout = message->fanout;
	for (u32 i = 0; i < turn->fanout; i++) {
		struct omega_place *place = &turn->places[i];

		place->turn = turn;
		place->listener = omega_message_listener(message, i);
		list_add_tail(&place->node, &place->listener->line);
		omega_line_advance(place->listener);
	}
}

static void unpark(struct omega_turn *turn)
{
	hlist_del_init(&turn->parking);
	list_del_init(&turn->ready);
}

/* Ends a turn, whether it has joined the lines or not, and passes its room on. */
void omega_turn_leave(struct omega_turn *turn)
{
	unpark(turn);
	list_del_init(&turn->node);
	for (u32 i = 0; i < turn->fanout; i++) {
		struct omega_place *place = &turn->places[i];

		if (!place->listener)
			continue;
		list_del(&place->node);
		if (place->given)
			place->listener->promised -= turn->weight;
		omega_line_advance(place->listener);
	}
}

/* Takes the turn that the file of @message has parked at its source, if any. */
struct omega_turn *omega_turn_unpark(const struct omega_message *message)
{
	const struct omega_post *post = &omega_file_instance(message->from)->post;
	struct omega_turn *turn;

	hlist_for_each_entry(turn, &post->ports[message->src].parked, parking) {
		if (turn->file == message->from) {
			unpark(turn);
			return turn;
		}
	}
	return NULL;
}

/* A turn that poll() has shown, and whose circuit is gone, may never be tried again. */
static void forget_one_ready(struct omega_file *file)
{
	struct omega_sender *sender = &file->sender;
	struct omega_turn *turn;

	turn = list_first_entry_or_null(&sender->ready, struct omega_turn, ready);
	if (!turn)
		return;
	list_del_init(&turn->ready);
	if (turn->polls == sender->polls ||
	    omega_fabric_destinations(file->client.fabric, &file->client.owner, turn->handle,
				      NULL) != -ENOENT)
		list_add_tail(&turn->ready, &sender->ready);
}

/* Keeps @turn for the file's next message from the same source. */
void omega_turn_park(struct omega_turn *turn)
{
	struct omega_post *post = &omega_file_instance(turn->file)->post;

	forget_one_ready(turn->file);
	hlist_add_head(&turn->parking, &post->ports[turn->src].parked);
	if (!turn->refusals)
		announce(turn);
}

/* Whether the places that @turn has are the ones that @message needs. */
bool omega_turn_fits(const struct omega_turn *turn, const struct omega_message *message)
{
	if (turn->fanout != message->fanout || turn->weight < omega_message_weight(message))
		return false;
	for (u32 i = 0; i < turn->fanout; i++)
		if (turn->places[i].listener != omega_message_listener(message, i))
			return false;
	return true;
}

/* Whether all destinations can take @message now. Its turn, if any, learns which cannot. */
bool omega_turn_has_come(const struct omega_message *message)
{
	struct omega_turn *turn = message->turn;
	u32 refusals = 0;

	for (u32 i = 0; i < message->fanout; i++) {
		const struct omega_listener *listener = omega_message_listener(message, i);
		const bool room = (turn && turn->places[i].given) || has_room(listener) ||
				  !listener->weight;
		const bool refused = !room ||
			omega_listener_excludes(listener, &message->from->sender, message->src);

		refusals += refused;
		if (turn)
			turn->places[i].refused = refused;
	}
	if (turn) {
		turn->handle = message->handle;
		WRITE_ONCE(turn->refusals, refusals);
	}
	return !refusals;
}

/* The first port that keeps @turn waiting. There must be one. */
u32 omega_turn_refused_at(const struct omega_turn *turn)
{
	const struct omega_place *place = turn->places;

	while (!place->refused)
		place++;
	return place->listener->port;
}
