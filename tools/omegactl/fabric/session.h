/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Sessions that open, or say why they do not. */
#ifndef OMEGACTL_SESSION_H
#define OMEGACTL_SESSION_H

#include <libomega.h>

#include "cli.h"

/* --fabric, which sets OMEGA_FABRIC. */
void add_fabric_option(void);

/* Dies unless a fabric can have that name. */
void check_fabric_name(const char *what, const char *text);

/* A private session. With @network NULL it is only for simulating. */
struct omega *session_open(const struct omega_network *network, enum omega_engine engine);
/* @otherwise is how the command could do without the module. */
struct omega *session_join(const char *otherwise);
/* Makes a named fabric, and names it in OMEGA_FABRIC. @name may be NULL. */
struct omega *session_create(const char *name, const struct omega_network *network, uint32_t mbps);

/* Dies if --fabric was given, for a command whose options have made its fabric private. */
void session_refuse_fabric(void);

/*
 * After a private session's call has failed: whether the job should go on embedded,
 * because the kernel had no memory for it and --engine, in @wanted, did not say otherwise.
 */
bool session_outgrew_kernel(const struct omega *session, enum omega_engine wanted);

/* Each dies after a failed call, explaining errno: "cannot @action: ...". */
__noreturn void session_die(const char *action);
__noreturn void open_die(const char *action, const char *otherwise);

#endif
