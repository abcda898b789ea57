// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The value of every option in one run, from the user, the machine and the defaults. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "options.h"
#include "parse/network.h"
#include "parse/preset.h"
#include "parse/values.h"

void add_sim_option(enum option_group group, enum option_id id,
		    void (*take)(const struct cli_option *option, const char *text), void *into)
{
	const struct sim_option *option = &sim_options[id];
	const char *help = !option->fallback ? option->help :
			   xasprintf("%s (default: %s)", option->help, option->fallback);

	ADD_OPTIONS(group,
		    { option->argument ? option->flag : NULL, option->argument, help,
		      .letter = id == OPT_FILE ? 'f' : 0,
		      .flags = option->kind == KIND_FLAG ? OPTION_ARG_OPTIONAL : 0,
		      .take = take, .into = into, .id = id });
}

static uint64_t parse_real(const struct sim_option *option, const char *text)
{
	const double min = option->min ?: 1.0 / OMEGA_SIM_ONE;
	char *end;
	const double value = strtod(text, &end), billionths = value * OMEGA_SIM_ONE;

	if (*end || !(value >= min && value <= option->max))
		die("%s: '%s' is not a number from %g to %" PRIu64, option->flag, text, min,
		    option->max);
	if (fabs(round(billionths) - billionths) > billionths / 1e6)
		die("%s: '%s' has more than nine decimal places; round it", option->flag, text);
	return llround(billionths);
}

uint64_t option_parse(enum option_id id, const char *text)
{
	const struct sim_option *option = &sim_options[id];
	unsigned int words = 0;

	if (id == OPT_PORTS)
		return parse_ports(text);
	if (id == OPT_RADIX)
		return parse_radix(text);
	if (id == OPT_EXTRA_STAGES)
		return parse_extra_stages(text);

	switch (option->kind) {
	case KIND_COUNT:
		return parse_count(option->flag, text, option->min, option->max);
	case KIND_SHARE:
		return llround(parse_fraction(option->flag, text) * OMEGA_SIM_ONE);
	case KIND_REAL:
		return parse_real(option, text);
	case KIND_WORD:
	case KIND_FLAG:
		while (option->words[words])
			words++;
		return parse_name(option->flag, text, option->words, words);
	default:
		return 0;
	}
}

static bool means_no_value(enum option_id id, const char *text)
{
	if (id == OPT_SOURCES)
		return !strcasecmp(text, "all");
	return id != OPT_WARMUP && id != OPT_INTERVAL && !sim_options[id].fallback &&
	       !strcasecmp(text, "none");
}

static const char *preset_value(const struct settings *settings, enum option_id id)
{
	const struct setting *machine = &settings->of[OPT_MACHINE];

	if (!machine->set)
		return NULL;
	return machine_value(machine_find(machine->text), sim_options[id].flag);
}

static void resolve_option(struct settings *settings, enum option_id id, const char *given)
{
	const struct sim_option *option = &sim_options[id];
	const char *text = given ?: preset_value(settings, id) ?: option->fallback;
	struct setting *setting = &settings->of[id];
	uint64_t number;

	setting->given = given;
	setting->chosen = given || text != option->fallback;
	setting->unused = option->needs ? option->needs(settings) : NULL;
	if (!text || means_no_value(id, text))
		return;

	/* A bad value is an error even where it would not be used. */
	if (id == OPT_HOT_PORT)
		number = parse_port(option->flag, text, settings->wiring);
	else
		number = option_parse(id, text);
	if (setting->unused)
		return;

	setting->set = true;
	setting->number = number;
	setting->text = option->words ? option->words[number] : text;
	if (id == OPT_MACHINE)
		setting->text = machine_find(text)->name;
}

static void resolve_network(struct settings *settings)
{
	const struct omega_network network = {
		.ports = settings->of[OPT_PORTS].number,
		.radix = settings->of[OPT_RADIX].number,
		.extra_stages = settings->of[OPT_EXTRA_STAGES].number,
	};

	network_check(&network);
	settings->wiring = network_wiring(&network, OMEGA_TOPOLOGY_OMEGA);
}

/* For the defaults that follow from other options. */
static void derive(struct setting *setting, uint64_t number)
{
	if (setting->set || setting->unused)
		return;
	setting->set = true;
	setting->number = number;
}

static void check_at_most(const struct settings *settings, enum option_id id, uint64_t most,
			  const char *why)
{
	if (settings->of[id].number > most)
		die("%s: %" PRIu64 " is too many: %s, so give at most %" PRIu64,
		    sim_options[id].flag, settings->of[id].number, why, most);
}

static void share_storage(struct setting *of)
{
	const uint64_t storage = of[OPT_STORAGE].number, lanes = of[OPT_LANES].number;

	if (storage % lanes || storage / lanes > OMEGA_SIM_MAX_BUFFER)
		die("--storage: %" PRIu64 " flits do not make %" PRIu64 " equal lane%s of 1 to %u",
		    storage, lanes, plural(lanes), OMEGA_SIM_MAX_BUFFER);
	of[OPT_BUFFER].set = true;
	of[OPT_BUFFER].number = storage / lanes;
}

static void check_quota(const struct settings *settings)
{
	const struct setting *of = settings->of;
	const uint64_t load = of[OPT_LOAD].number ?: OMEGA_SIM_ONE;

	check_at_most(settings, OPT_QUOTA, OMEGA_SIM_MAX_PACKETS / of[OPT_PORTS].number,
		      "ports times quota is limited");
	check_at_most(settings, OPT_QUOTA,
		      load * (OMEGA_SIM_MAX_CYCLES / OMEGA_SIM_ONE) / of[OPT_LENGTH].number,
		      "at this --length and --load, making them outlasts the 4000000000 cycles that a run may take");
}

static void check_times(const struct settings *settings)
{
	const struct setting *of = settings->of;
	const uint64_t cycles = of[OPT_CYCLES].number, interval = of[OPT_INTERVAL].number;

	if ((cycles ?: 1) + of[OPT_WARMUP].number > OMEGA_SIM_MAX_CYCLES)
		die("--cycles and --warmup come to %" PRIu64 "; keep their sum within %u",
		    (cycles ?: 1) + of[OPT_WARMUP].number, OMEGA_SIM_MAX_CYCLES);
	if (of[OPT_HOT_UNTIL].set && of[OPT_HOT_UNTIL].number <= of[OPT_HOT_FROM].number)
		die("--hot-until: the hot spot must end after --hot-from, where it begins");
	for (enum option_id id = OPT_HOT_FROM; cycles && id <= OPT_HOT_UNTIL; id++)
		if (id == OPT_HOT_FROM ? of[id].number >= cycles : of[id].number > cycles)
			die("%s: cycle %" PRIu64 " is past the end, %" PRIu64 "; raise --cycles",
			    sim_options[id].flag, of[id].number, cycles);
	if (interval && howmany(cycles, interval) > OMEGA_SIM_MAX_INTERVALS)
		die("--interval: a run has at most %u intervals, so give at least %" PRIu64,
		    OMEGA_SIM_MAX_INTERVALS, howmany(cycles, OMEGA_SIM_MAX_INTERVALS));
}

void settings_set_cycles(struct settings *settings, uint64_t cycles)
{
	struct setting *of = settings->of;

	of[OPT_CYCLES].set = true;
	of[OPT_CYCLES].number = cycles;
	of[OPT_WARMUP].set = true;
	if (!of[OPT_WARMUP].given)
		of[OPT_WARMUP].number = cycles / CYCLES_PER_WARMUP;
}

void settings_resolve(struct settings *settings, const char *const given[OPTIONS])
{
	struct setting *of = settings->of;
	uint64_t last_named;

	*settings = (struct settings){};
	for (enum option_id id = 0; id < OPTIONS; id++) {
		resolve_option(settings, id, given[id]);
		if (id == OPT_EXTRA_STAGES)
			resolve_network(settings);
	}
	derive(&of[OPT_SOURCES], of[OPT_PORTS].number);
	last_named = of[OPT_HOT_UNTIL].number ?: of[OPT_HOT_FROM].number;
	/* A run that follows the course of time has no steady state to wait for. */
	if (of[OPT_INTERVAL].set || of[OPT_HOT_FROM].set || of[OPT_HOT_UNTIL].set)
		derive(&of[OPT_CYCLES], MAX(USUAL_CYCLES, 2 * last_named));
	if (of[OPT_CYCLES].set)
		settings_set_cycles(settings, of[OPT_CYCLES].number);
	if (of[OPT_STORAGE].set)
		share_storage(of);

	if (of[OPT_LOAD].set && !of[OPT_LOAD].number)
		die("--load: 0 makes no packets; give a share above 0, such as 0.05");
	check_at_most(settings, OPT_SOURCES, of[OPT_PORTS].number, "each needs a port");
	check_at_most(settings, OPT_BYSTANDERS, of[OPT_SOURCES].number, "each is a source");
	check_at_most(settings, OPT_PLANES, of[OPT_SOURCES].number ?: of[OPT_PORTS].number,
		      "each needs a source");
	check_at_most(settings, OPT_OVERHEAD, of[OPT_LENGTH].number - 1,
		      "it is a part of --length");
	check_quota(settings);
	check_times(settings);
}

void settings_require(const struct settings *settings, enum option_id id, const char *given)
{
	/* To switch off what is not there asks for nothing. */
	if (!given || means_no_value(id, given) ||
	    (sim_options[id].words && !strcasecmp(given, "off")))
		return;
	if (settings->of[id].unused)
		die("%s %s", sim_options[id].flag, settings->of[id].unused);
}
