/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The whole result of a run, as text, JSON or CSV. */
#ifndef OMEGACTL_SIMULATE_REPORT_H
#define OMEGACTL_SIMULATE_REPORT_H

#include "run.h"

/* Goes between out_begin() and out_end(). @details holds bits of &enum detail. */
void report_run(const struct run *run, unsigned int details);

#endif
