/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * libomega: the pairs of ports that faults cut off. A pair is cut off when
 * every one of its paths crosses a fault. No session is needed.
 */
#ifndef LIBOMEGA_REACH_H
#define LIBOMEGA_REACH_H

#include "libomega.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Sets @pairs to the number of pairs cut off, out of ports * ports. */
int omega_cut_count(const struct omega_wiring *wiring, const struct omega_fault *faults,
		    uint32_t count, uint64_t *pairs);

/* Told that @src cannot reach the destinations from @first to @last, both included. */
typedef int (*omega_cut_fn)(void *context, uint32_t src, uint32_t first, uint32_t last);

/**
 * omega_cut_list() - list the pairs that are cut off
 * @wiring: the network
 * @faults: what is broken
 * @count: entries in @faults
 * @visit: called for each longest run of lost destinations, in order of source
 *	and then of destination. It returns 0 to go on.
 * @context: handed to @visit
 *
 * Return: 0, the first other value that @visit returns, or -1 with errno set.
 */
int omega_cut_list(const struct omega_wiring *wiring, const struct omega_fault *faults,
		   uint32_t count, omega_cut_fn visit, void *context);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* LIBOMEGA_REACH_H */
