/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Every port of a fabric sends to every other, for a test and a benchmark. */
#ifndef OMEGA_TESTING_ALL_TO_ALL_H
#define OMEGA_TESTING_ALL_TO_ALL_H

#include <stdint.h>

struct all_to_all {
	uint32_t mbps;
	uint32_t length;	/* of a message, at least 4 bytes */
	uint32_t rounds;	/* messages between each pair */
	bool event_loop;	/* one thread with epoll for a port, or else two that block */
	bool same_order;	/* all begin at port 0, or else each at its neighbour */
};

/*
 * Runs a process for each of the 16 ports of a new fabric. Returns the system calls
 * for a message, sent and received. Exits if one is lost, repeated or out of order.
 */
double all_to_all(const struct all_to_all *job);

#endif
