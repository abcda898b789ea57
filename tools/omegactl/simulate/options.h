/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The options of a simulation: one table for parsing, sweeping, presets and output. */
#ifndef OMEGACTL_SIMULATE_OPTIONS_H
#define OMEGACTL_SIMULATE_OPTIONS_H

#include <libomega.h>

#include "output/output.h"
#include "parse/arguments.h"

/* Whether an option applies depends only on those before it. */
enum option_id {
	OPT_MACHINE, OPT_PORTS, OPT_RADIX, OPT_EXTRA_STAGES, OPT_FAULT,
	OPT_FLOW, OPT_LANES, OPT_STORAGE, OPT_BUFFER, OPT_QUEUEING, OPT_CREDIT_DELAY, OPT_LENGTH,
	OPT_BACKOFF, OPT_PLANES,
	OPT_TRACE, OPT_FLOWS, OPT_FLOWS_SCALE, OPT_LOAD, OPT_REQUESTS, OPT_FILE, OPT_DESTS,
	OPT_HEADER, OPT_PATTERN, OPT_BURST,
	OPT_HOT_FRACTION, OPT_BYSTANDERS, OPT_HOT_PORT, OPT_HOT_FROM, OPT_HOT_UNTIL, OPT_SOURCES,
	OPT_MEMORY, OPT_OUTSTANDING, OPT_MEMORY_CYCLES, OPT_COMBINING, OPT_WAIT_BUFFER,
	OPT_QUOTA, OPT_CYCLES, OPT_WARMUP, OPT_INTERVAL, OPT_SEED,
	OPT_CYCLE_NS, OPT_LINK_BITS, OPT_OVERHEAD,
	OPTIONS
};

/* The kinds up to KIND_REAL are numbers, and can be swept over ranges. */
enum option_kind {
	KIND_COUNT,
	KIND_POWER,	/* a count that is a power of two */
	KIND_SHARE,	/* 0.3 or 30%, held in billionths */
	KIND_REAL,	/* held in billionths */
	KIND_WORD,	/* held as its index */
	KIND_FLAG,	/* a word, off or on, that may be left out to mean on */
	KIND_NAME,
	KIND_PATH,
	KIND_TEXT,	/* which has commas of its own */
};

enum queueing { QUEUEING_INPUT, QUEUEING_OUTPUT, QUEUEING_DAMQ };

#define LOAD_UNIT "share of a link"

/* What a run measures if that is enough, and how many of those go with one cycle of warm-up. */
#define USUAL_CYCLES		10000
#define CYCLES_PER_WARMUP	5

struct settings;

/**
 * struct sim_option - a row of the table
 * @flag: as typed, with its dashes
 * @key: in JSON and CSV
 * @argument: in --help; NULL if it is no option but the command's arguments
 * @help: in --help
 * @heading: in --help, of the group that it begins
 * @title: on the axis of a plot
 * @unit: the same
 * @phrase: in a legend: # stands for the value, and ~ for the s of a plural
 * @kind: of its value
 * @min: of a count or a real
 * @max: the same
 * @per_port: its true limit is the number of ports
 * @quiet: text does not show it while it has its default, which does nothing
 * @words: of a word or a flag, ending with NULL
 * @fallback: its default, as one would type it. One that has none takes "none".
 * @needs: returns NULL if the option applies, or else the words that say why not
 */
struct sim_option {
	const char *flag;
	const char *key;
	const char *argument;
	const char *help;
	const char *heading;
	const char *title;
	const char *unit;
	const char *phrase;
	enum option_kind kind;
	uint64_t min;
	uint64_t max;
	bool per_port;
	bool quiet;
	const char *const *words;
	const char *fallback;
	const char *(*needs)(const struct settings *settings);
};

extern const struct sim_option sim_options[OPTIONS];

/**
 * struct setting - an option's value in one run
 * @number: 0 unless @set
 * @text: NULL unless @set; of a number, only what was typed
 * @set: it applies, and has a value
 * @given: the user named it
 * @chosen: the user or the machine did
 * @unused: if it does not apply, the words that say why
 */
struct setting {
	uint64_t number;
	const char *text;
	bool set;
	bool given;
	bool chosen;
	const char *unused;
};

struct settings {
	struct setting of[OPTIONS];
	const struct omega_wiring *wiring;
};

/* Adds option @id to the command's, with its default in its help. */
void add_sim_option(enum option_group group, enum option_id id,
		    void (*take)(const struct cli_option *option, const char *text), void *into);

/* The number that @text stands for; it dies if there is none. */
uint64_t option_parse(enum option_id id, const char *text);

/*
 * Takes each value from @given, or where that is NULL from the machine, or else
 * from the defaults. It dies of a bad value, but not of an option that does not
 * apply. The caller frees settings->wiring.
 */
void settings_resolve(struct settings *settings, const char *const given[OPTIONS]);

/* Sets --cycles, and with it --warmup unless that was given. */
void settings_set_cycles(struct settings *settings, uint64_t cycles);

/* Dies if the user asked for something with option @id, and it does not apply. */
void settings_require(const struct settings *settings, enum option_id id, const char *given);

/* The option as a field, null unless it is set. Its label is its title. */
struct field settings_field(const struct settings *settings, enum option_id id);

/* The value as one would type it, for free(). */
char *settings_value(const struct settings *settings, enum option_id id);

/*
 * The options that are set and whose bits are in @mask, as one would type them,
 * in lines of up to @width characters. For free().
 */
char *settings_describe(const struct settings *settings, uint64_t mask, size_t width);

/* The same in words, for a legend or a caption. */
char *settings_in_words(const struct settings *settings, uint64_t mask, size_t width);

#define OPTION_BIT(id) (1ULL << (id))
#define GEOMETRY_BITS (OPTION_BIT(OPT_PORTS) | OPTION_BIT(OPT_RADIX) | OPTION_BIT(OPT_EXTRA_STAGES))

static inline double from_billionths(uint64_t number)
{
	return (double)number / OMEGA_SIM_ONE;
}

#endif
