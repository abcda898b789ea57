/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Switch settings as --switches writes them, and the requests that they serve. */
#ifndef OMEGACTL_SWITCHES_H
#define OMEGACTL_SWITCHES_H

#include <libomega.h>

/* In place of an input: none feeds this output. */
#define SWITCH_IDLE 0xff

/**
 * struct switches - how every switch is set; one allocation, for free()
 * @ports: of the network
 * @inputs: for each link that leaves a switch, the input that feeds it, or %SWITCH_IDLE
 * @count: entries in @requests
 * @requests: the circuits that reach a destination, in the order of their sources
 */
struct switches {
	uint32_t ports;
	uint8_t *inputs;
	uint32_t count;
	struct omega_request requests[];
};

/* Reads the value of --switches, which may be @FILE, or dies with the remedy. */
struct switches *switches_read(const char *text, const struct omega_wiring *wiring);

/* Writes the @count @hops of omega_pass_settings() as switches_read() takes them, for free(). */
char *switches_write(const struct omega_wiring *wiring, const struct omega_hop *hops,
		     uint32_t count);

#endif
