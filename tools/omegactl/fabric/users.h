/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The processes that use a shared fabric. */
#ifndef OMEGACTL_USERS_H
#define OMEGACTL_USERS_H

#include "output/names.h"

struct target;

/* Starts as zeros, which is a fabric that nobody uses. */
struct users {
	struct omega_user *items;
	const struct omega_user *end;
	struct omega_users totals;
	struct port_users {
		const struct omega_user *circuit;	/* from this port */
		const struct omega_user *listener;
	} *ports;
};

/* Brings @users up to date. If it cannot, it empties them and returns false, with errno set. */
bool users_read(struct users *users, const struct target *target);
void users_free(struct users *users);

/* Each is NULL if there is none. */
const struct omega_user *users_circuit(const struct users *users, uint32_t src);
const struct omega_user *users_listener(const struct users *users, uint32_t dst);

/* " (pid 123, omegactl)", or nothing if there is no @user, or no other process can be seen. */
struct phrase name_process(const struct omega_user *user);

/* The tables of listeners, waiters and processes with faults of their own. Not for CSV. */
void out_users(const struct target *target);
void out_circuit_holders(const struct target *target);

/* A number that is null if it is OMEGA_NONE. */
struct field field_number(const char *key, const char *label, uint32_t number);
/* The fields pid and command, for a row. */
struct field field_pid(const struct omega_user *user);
struct field field_command(const struct omega_user *user);

#endif
