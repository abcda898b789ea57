/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A fabric's answers, explained as text, JSON or CSV. */
#ifndef OMEGACTL_EXPLAIN_H
#define OMEGACTL_EXPLAIN_H

#include "fabric/target.h"
#include "parse/requests.h"

/* The broken switch that @link leaves, if there is one, or else the link. */
struct omega_fault fault_behind(const struct target *target, uint32_t link);

/* "granted", "blocked at A1.0 by 0:3", and so on. */
struct phrase verdict(const struct target *target, const struct omega_answer *answer);

/* What text output says if brackets were read as cycles. */
#define CYCLES_NOTICE \
	"Brackets were read as cycles: each port goes to the next, and the last to the first."

/* Says what the list holds that was not typed as such: what cycles and switches made. */
void out_implied(const struct request_list *list);

/* Writes a whole result. If @brief, it leaves out the way that each request takes. */
void out_routes(const struct target *target, const struct request_list *list,
		const struct omega_answer *answers, bool brief);

#endif
