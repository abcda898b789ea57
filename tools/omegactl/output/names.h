/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What people call the parts of a network. Names come back by value, so
 * printf("%s", name_link(wiring, link).text) needs no buffer; the text lasts
 * until the end of that statement.
 */
#ifndef OMEGACTL_NAMES_H
#define OMEGACTL_NAMES_H

#include <libomega.h>

#include "output/text.h"

struct name {
	char text[64];
};

static inline char name_stage(uint32_t stage)
{
	return 'A' + stage;
}

/* Writes @value and a NUL at @at, and returns where the NUL is. */
char *put_decimal(char *at, uint64_t value);

/* 011: a port with port_bits, or a tag with tag_bits. */
struct name name_binary(uint32_t value, uint32_t bits);
/* B3, for @stage 1 and @row 2. */
struct name name_switch(uint32_t stage, uint32_t row);
/* B3.1 or in5. */
struct name name_link(const struct omega_wiring *wiring, uint32_t link);
struct name name_fault(const struct omega_wiring *wiring, const struct omega_fault *fault);
/* "8 ports, radix 2, 3 stages", how many of those are extra, and any other topology. */
struct name name_network(const struct omega_wiring *wiring);

/*
 * 1:2, 1:2+3 or 1:2@1, for a request and its branches: @count entries. A
 * multicast too long for a name ends in "+..."; print_request() writes them all.
 */
struct name name_request(const struct omega_request *request, uint32_t count);
void print_request(const struct omega_request *request, uint32_t count);

/* granted, blocked, unreachable or withdrawn. */
const char *name_status(enum omega_status status);
/* kernel or embedded. */
const char *name_engine(enum omega_engine engine);

/*
 * The state of a switch of @size inputs, for a circuit that enters by @in and
 * leaves by the outputs whose bits are set in @outputs. For 2x2: straight,
 * crossed, upper_broadcast or lower_broadcast. A larger switch is straight if
 * the one output has the input's number, else crossed; with several, broadcast.
 */
const char *name_switch_state(uint32_t size, uint32_t in, uint32_t outputs);

#endif
