/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Presets for the machines that were built around an Omega network. */
#ifndef OMEGACTL_MACHINE_H
#define OMEGACTL_MACHINE_H

enum origin {
	PUBLISHED,	/* read in a source, which docs/machines.md names */
	ASSUMED,	/* quoted at second hand, recalled, or chosen for want of a source */
	FITTED,		/* chosen so that a result matches a quoted one */
};

/* The value that a preset gives an option, both as one would type them. */
struct machine_parameter {
	const char *flag;
	const char *value;
	enum origin origin;
	const char *note;
};

struct machine {
	const char *name;
	const char *title;
	/* The last has no flag. */
	const struct machine_parameter *parameters;
};

/* The last has no name. */
extern const struct machine machines[];

/* Takes any letter case, and dies with the list of names if there is no such machine. */
const struct machine *machine_find(const char *name);

/* The value that @machine gives the option @flag, or NULL. */
const char *machine_value(const struct machine *machine, const char *flag);

/* The rate of its links, to the nearest Mbit/s. */
unsigned int machine_mbps(const struct machine *machine);

#endif
