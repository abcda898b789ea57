/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Values as people type them. Each parser takes the whole of @text or dies with
 * the remedy; @what names its origin, such as "--load".
 */
#ifndef OMEGACTL_VALUES_H
#define OMEGACTL_VALUES_H

#include <libomega.h>

struct word;

/* Reads a decimal number that is not negative, if there is one, and finds the @unit after it. */
bool read_real(const char *text, double *value, struct word *unit);
double from_percent(double value);

/* A whole decimal number from @min to @max; 1e6 will do. */
uint64_t parse_count(const char *what, const char *text, uint64_t min, uint64_t max);
/* From 0 to 1, as 0.3 or 30%. */
double parse_fraction(const char *what, const char *text);
/* Seconds, as 1.5, 1.5s or 200ms, or "forever". Returns nanoseconds or OMEGA_FOREVER. */
uint64_t parse_seconds(const char *what, const char *text);

/* The index of @text among @count @names, in any letter case. NULL names are passed over. */
unsigned int parse_name(const char *what, const char *text, const char *const *names,
			unsigned int count);

/* The values of --ports, --radix and --extra-stages; network_check() sees if they fit. */
uint32_t parse_ports(const char *text);
uint32_t parse_radix(const char *text);
uint32_t parse_extra_stages(const char *text);

/* A port, in decimal or binary. */
uint32_t parse_port(const char *what, const char *text, const struct omega_wiring *wiring);
/* A switch (B3), a link (B3.1) or a source's line (in5). */
struct omega_fault parse_fault(const char *what, const char *text,
			       const struct omega_wiring *wiring);
/* The same for @count @texts, each a list or "none". Returns an array to free(). */
struct omega_fault *parse_faults(const char *what, const char *const *texts, size_t count,
				 const struct omega_wiring *wiring, uint32_t *total);

#endif
