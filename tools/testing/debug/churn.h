/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Hosts that come and go under traffic, in network namespaces that the process makes. */
#ifndef OMEGA_TESTING_CHURN_H
#define OMEGA_TESTING_CHURN_H

#include "random_call.h"

/* Does one thing at random on @caller's fabric. Returns how many packets have arrived. */
unsigned int churn_hosts(struct caller *caller);

#endif
