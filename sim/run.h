/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What a run is put together from, besides the steps. */
#ifndef OMEGA_SIM_RUN_H
#define OMEGA_SIM_RUN_H

#include "sim/state.h"

int omega_sim_options_check(const struct omega_sim *options, const struct omega_geometry *geo,
			    bool stepped);

struct sim *omega_sim_new(const struct omega_sim *options, const struct omega_sim_owner *owner,
			  struct omega_budget *budget);
u64 omega_sim_size(struct sim *sim, u64 packets);
int omega_sim_build(struct sim *sim);
int omega_sim_clear(struct sim *sim, void *memory, u32 bytes);

int omega_sim_trace_survey(struct sim *sim, u64 *packets);
int omega_sim_trace_inject(struct sim *sim, u64 packets);
int omega_sim_trace_take(struct sim *sim);

int omega_sim_book_slots(struct sim *sim, int sign);
int omega_sim_report_interval(struct sim *sim, u32 index, const struct sim_mark *from,
			      const struct sim_mark *to);
int omega_sim_report(struct sim *sim);

#endif /* OMEGA_SIM_RUN_H */
