// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The processes that use a shared fabric: finding, naming and listing them. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fabric/target.h"
#include "output/output.h"
#include "parse/words.h"

bool users_read(struct users *users, const struct target *target)
{
	users_free(users);
	users->items = omega_get_users(target->session, &users->totals);
	if (!users->items)
		return false;
	users->end = users->items + users->totals.total;
	users->ports = xcalloc(target->wiring->network.ports, sizeof(*users->ports));
	for (const struct omega_user *user = users->items; user != users->end; user++) {
		if (user->kind == OMEGA_USER_CIRCUIT)
			users->ports[user->src].circuit = user;
		else if (user->kind == OMEGA_USER_LISTENER)
			users->ports[user->dst].listener = user;
	}
	return true;
}

void users_free(struct users *users)
{
	free(users->items);
	free(users->ports);
	*users = (struct users) {};
}

const struct omega_user *users_circuit(const struct users *users, uint32_t src)
{
	return users->ports && src != OMEGA_NONE ? users->ports[src].circuit : NULL;
}

const struct omega_user *users_listener(const struct users *users, uint32_t dst)
{
	return users->ports ? users->ports[dst].listener : NULL;
}

/* After "unshare --pid", /proc may still list another namespace's processes. */
static bool proc_is_ours(void)
{
	char self[16] = "";

	return readlink("/proc/self", self, sizeof(self) - 1) > 0 && atoi(self) == getpid();
}

static struct excerpt read_command(uint32_t pid)
{
	FILE *file = proc_is_ours() ? fopen(phrase("/proc/%u/comm", pid).text, "re") : NULL;
	size_t length = 0;
	char text[32];

	if (file) {
		length = fread(text, 1, sizeof(text), file);
		fclose(file);
	}
	return excerpt((struct word) { text, length ? length - 1 : 0 });
}

/* Its name or NULL, until the next call. One process often holds thousands of circuits. */
static const char *command_of(const struct omega_user *user)
{
	static __thread struct excerpt command;
	static __thread uint32_t last;

	if (!user || !user->pid)
		return NULL;
	if (user->pid != last)
		command = read_command(user->pid);
	last = user->pid;
	return command.text[0] ? command.text : NULL;
}

struct phrase name_process(const struct omega_user *user)
{
	const char *command = command_of(user);

	if (!user || !user->pid || (pid_t)user->pid == getpid())
		return (struct phrase) {};
	return phrase(" (pid %u%s%.32s)", user->pid, command ? ", " : "", command ?: "");
}

struct field field_number(const char *key, const char *label, uint32_t number)
{
	return FIELD(key, label, number == OMEGA_NONE ? FIELD_NULL : FIELD_UINT, .uint = number);
}

static uint32_t pid_of(const struct omega_user *user)
{
	return user && user->pid ? user->pid : OMEGA_NONE;
}

struct field field_pid(const struct omega_user *user)
{
	struct field field = field_number("pid", "PID", pid_of(user));

	field.width = 7;
	return field;
}

struct field field_command(const struct omega_user *user)
{
	return F_STRING("command", "Command", command_of(user), .width = 15);
}

static void out_waiter(const struct target *target, const struct omega_user *user)
{
	const struct users *users = &target->users;
	const bool for_room = user->kind == OMEGA_USER_SENDER;
	const struct name link = name_link(target->wiring, for_room ? 0 : user->link);
	const struct omega_user *behind = for_room ? users_listener(users, user->dst) :
						     users_circuit(users, user->holder_src);

	OUT_ROW(F_UINT("src", "Source", user->src),
		F_UINT("dst", "Destination", user->dst),
		F_UINT("entries", "Entries", user->count),
		field_pid(user), field_command(user),
		F_STRING("waits_for", NULL, for_room ? "room" : "link"),
		F_STRING("link", NULL, for_room ? NULL : link.text),
		F_STRING(NULL, "Waits for", for_room ? "room" : link.text),
		field_number("holder_src", "Held by source", user->holder_src),
		field_number("holder_pid", "Behind PID", pid_of(behind)));
}

/* Text has only the tables that have rows. */
static void out_table_of(const struct target *target, enum omega_user_kind kind, const char *key,
			 const char *title)
{
	const struct users *users = &target->users;

	out_titled_table(key, title);
	for (const struct omega_user *user = users->items; user != users->end; user++) {
		if (kind != (user->kind == OMEGA_USER_SENDER ? OMEGA_USER_WAITER : user->kind))
			continue;
		if (kind == OMEGA_USER_CIRCUIT)
			OUT_ROW(F_UINT("src", "Source", user->src),
				F_UINT("dst", "Destination", user->dst),
				F_UINT("fanout", "Fanout", user->count),
				field_pid(user), field_command(user));
		else if (kind == OMEGA_USER_LISTENER)
			OUT_ROW(F_UINT("port", "Port", user->dst),
				F_UINT("queued", "Queued", user->count),
				field_pid(user), field_command(user));
		else if (kind == OMEGA_USER_FAULTS)
			OUT_ROW(F_UINT("faults", "Faults", user->count),
				field_pid(user), field_command(user));
		else
			out_waiter(target, user);
	}
	out_close();
}

void out_circuit_holders(const struct target *target)
{
	out_table_of(target, OMEGA_USER_CIRCUIT, "circuits", "\nCircuits\n");
}

void out_users(const struct target *target)
{
	out_table_of(target, OMEGA_USER_LISTENER, "listeners", "\nListeners\n");
	out_table_of(target, OMEGA_USER_WAITER, "waiters", "\nWaiters\n");
	out_table_of(target, OMEGA_USER_FAULTS, "fault_holders",
		     "\nFaults that end with a process\n");
}
