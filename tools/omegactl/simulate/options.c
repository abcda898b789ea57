// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The table of a simulation's options, and the rules for when each applies. */
#include <strings.h>

#include "options.h"

static const char *needs_buffered(const struct settings *s)
{
	return s->of[OPT_FLOW].number == OMEGA_SIM_BUFFERED ? NULL :
	       "applies only to --flow buffered";
}

static const char *needs_wormhole(const struct settings *s)
{
	return s->of[OPT_FLOW].number == OMEGA_SIM_WORMHOLE ? NULL :
	       "applies only to --flow wormhole";
}

static const char *needs_slots(const struct settings *s)
{
	return needs_buffered(s) && needs_wormhole(s) ?
	       "applies only to --flow buffered or wormhole" : NULL;
}

static const char *needs_no_storage(const struct settings *s)
{
	if (s->of[OPT_STORAGE].set)
		return "does not apply with --storage, which is shared out among the lanes";
	return needs_slots(s);
}

static const char *needs_retry(const struct settings *s)
{
	return s->of[OPT_FLOW].number == OMEGA_SIM_RETRY ? NULL : "applies only to --flow retry";
}

static const char *needs_no_trace(const struct settings *s)
{
	return s->of[OPT_TRACE].set ? "does not apply to --trace, which lists every packet" : NULL;
}

static const char *needs_flows(const struct settings *s)
{
	return s->of[OPT_FLOWS].set ? NULL : "applies only with --flows";
}

static const char *needs_no_flows(const struct settings *s)
{
	if (s->of[OPT_FLOWS].set)
		return "does not apply with --flows, whose rates --flows-scale multiplies";
	return needs_no_trace(s);
}

static const char *needs_file(const struct settings *s)
{
	if (s->of[OPT_TRACE].set || s->of[OPT_FLOWS].set || s->of[OPT_FILE].set)
		return NULL;
	return "applies only with --trace, --flows or --file";
}

/* Of the ways to say where packets go, the first that is set shuts out the others. */
static const char *needs_no_dests(const struct settings *s)
{
	if (s->of[OPT_REQUESTS].set || s->of[OPT_FILE].set || s->of[OPT_DESTS].set)
		return "does not apply when requests, --file or --dests give the destinations";
	return needs_no_flows(s);
}

static const char *needs_uniform(const struct settings *s)
{
	if (s->of[OPT_PATTERN].set && strcasecmp(s->of[OPT_PATTERN].text, "uniform"))
		return "applies only to --pattern uniform";
	return needs_no_dests(s);
}

static const char *needs_hot_spot(const struct settings *s)
{
	if (!s->of[OPT_HOT_FRACTION].given && !s->of[OPT_BYSTANDERS].number)
		return "applies only with --hot-fraction or --bystanders";
	return needs_no_trace(s);
}

static const char *needs_hot_packets(const struct settings *s)
{
	return needs_no_trace(s) ?:
	       s->of[OPT_HOT_FRACTION].given ? NULL : "applies only with --hot-fraction";
}

static const char *needs_delivery(const struct settings *s)
{
	if (s->of[OPT_FLOW].number == OMEGA_SIM_DROP)
		return "does not apply to --flow drop, which would lose requests";
	if (s->of[OPT_FLOW].number == OMEGA_SIM_WORMHOLE)
		return "does not apply to --flow wormhole, which has no mirror network for replies";
	if (s->of[OPT_QUEUEING].number == QUEUEING_DAMQ)
		return "does not apply to --queueing damq, which has no mirror network for replies";
	return needs_no_trace(s);
}

static const char *needs_memory(const struct settings *s)
{
	return s->of[OPT_MEMORY].number ? NULL : "applies only with --memory";
}

static const char *needs_memory_and_queues(const struct settings *s)
{
	return needs_buffered(s) ?: needs_memory(s);
}

/* One command line must serve to compare --combining off with on. */
static const char *needs_combining(const struct settings *s)
{
	if (!s->of[OPT_COMBINING].number && !s->of[OPT_COMBINING].given)
		return "applies only with --combining on";
	return needs_memory_and_queues(s);
}

static const char *needs_timed_run(const struct settings *s)
{
	if (s->of[OPT_QUOTA].set)
		return "does not apply with --quota, which runs until all is delivered";
	return needs_no_trace(s);
}

static const char *needs_clock(const struct settings *s)
{
	return s->of[OPT_CYCLE_NS].set ? NULL : "applies only with --cycle-ns or --machine";
}

static const char *needs_width(const struct settings *s)
{
	return s->of[OPT_LINK_BITS].set ? NULL : "applies only with --link-bits or --machine";
}

static const char *const flows[] = {
	[OMEGA_SIM_BUFFERED] = "buffered",
	[OMEGA_SIM_DROP] = "drop",
	[OMEGA_SIM_RETRY] = "retry",
	[OMEGA_SIM_WORMHOLE] = "wormhole",
	NULL
};

static const char *const queueings[] = {
	[QUEUEING_INPUT] = "input",
	[QUEUEING_OUTPUT] = "output",
	[QUEUEING_DAMQ] = "damq",
	NULL
};

static const char *const off_on[] = { "off", "on", NULL };

const struct sim_option sim_options[OPTIONS] = {
	[OPT_MACHINE] = {
		"--machine", "machine", "NAME",
		"Start from a preset, which 'omegactl machines' lists; any option overrides it",
		.heading = "Network:", .title = "Machine", .phrase = "#", .kind = KIND_NAME,
	},
	[OPT_PORTS] = {
		"--ports", "ports", "N", "Sources, and as many destinations: a power of two",
		.title = "Ports", .phrase = "# ports", .kind = KIND_POWER, .fallback = "8",
	},
	[OPT_RADIX] = {
		"--radix", "radix", "K", "Inputs of a switch: 2, 4, 8 or 16",
		.title = "Radix", .phrase = "radix #", .kind = KIND_POWER, .fallback = "2",
	},
	[OPT_EXTRA_STAGES] = {
		"--extra-stages", "extra_stages", "N", "Stages added in front, for more paths",
		.title = "Extra stages", .phrase = "# extra stage~", .fallback = "0",
	},
	[OPT_FAULT] = {
		"--fault", "fault", "WHERE", "Break a switch (B3), link (B3.1) or line (in5)",
		.title = "Faults", .phrase = "# broken", .kind = KIND_NAME,
	},
	[OPT_FLOW] = {
		"--flow", "flow", "NAME",
		"A blocked packet waits in a queue (buffered) or in lanes (wormhole), is lost (drop), or is sent again (retry)",
		.heading = "Flow control:", .title = "Flow control", .phrase = "#",
		.kind = KIND_WORD, .words = flows, .fallback = "buffered",
	},
	[OPT_LANES] = {
		"--lanes", "lanes", "N", "Lanes, or virtual channels, of each link",
		.title = "Lanes", .phrase = "# lane~", .min = 1, .max = OMEGA_SIM_MAX_LANES,
		.fallback = "1", .needs = needs_wormhole,
	},
	[OPT_STORAGE] = {
		"--storage", "storage", "N",
		"Flits that a link's lanes hold together, in place of --buffer",
		.title = "Storage", .unit = "flits a link", .phrase = "# flit~ a link", .min = 1,
		.max = OMEGA_SIM_MAX_LANES * OMEGA_SIM_MAX_BUFFER, .needs = needs_wormhole,
	},
	[OPT_BUFFER] = {
		"--buffer", "buffer", "N", "Packets that a queue holds, or flits that a lane does",
		.title = "Buffer", .unit = "slots", .phrase = "buffers of #", .min = 1,
		.max = OMEGA_SIM_MAX_BUFFER, .fallback = "4", .needs = needs_no_storage,
	},
	[OPT_QUEUEING] = {
		"--queueing", "queueing", "KIND",
		"A FIFO at each switch's input or output, or a pool at each input (damq)",
		.title = "Queueing", .phrase = "# FIFOs", .kind = KIND_WORD, .words = queueings,
		.fallback = "input", .needs = needs_buffered,
	},
	[OPT_CREDIT_DELAY] = {
		"--credit-delay", "credit_delay", "0|1", "Cycles until a freed slot can be filled",
		.title = "Credit delay", .unit = "cycles", .phrase = "credit delay #", .max = 1,
		.fallback = "1", .needs = needs_slots,
	},
	[OPT_LENGTH] = {
		"--length", "length", "CYCLES",
		"Time that a packet takes to cross a link; under wormhole, its flits",
		.title = "Packet length", .unit = "cycles", .phrase = "packets of # cycle~",
		.min = 1, .max = OMEGA_SIM_MAX_LENGTH, .fallback = "1",
	},
	[OPT_BACKOFF] = {
		"--backoff", "backoff", "CYCLES", "Longest random wait before a retry",
		.title = "Backoff", .unit = "cycles", .phrase = "backoff #",
		.max = OMEGA_SIM_MAX_BACKOFF, .fallback = "0", .needs = needs_retry,
	},
	[OPT_PLANES] = {
		"--planes", "planes", "N", "Networks side by side, which share the sources out",
		.title = "Planes", .phrase = "# plane~", .min = 1, .max = OMEGA_SIM_MAX_PLANES,
		.fallback = "1", .quiet = true,
	},
	[OPT_TRACE] = {
		"--trace", "trace", "FILE",
		"Replay lines of CYCLE SRC DST, and perhaps a length; - is standard input",
		.heading = "Traffic:", .title = "Trace", .phrase = "trace #", .kind = KIND_PATH,
	},
	[OPT_FLOWS] = {
		"--flows", "flows", "FILE",
		"Rows of SRC DST RATE, or a matrix of rates, in place of --load and --pattern",
		.title = "Flows", .phrase = "flows of #", .kind = KIND_PATH,
		.needs = needs_no_trace,
	},
	[OPT_FLOWS_SCALE] = {
		"--flows-scale", "flows_scale", "FACTOR", "Multiply every rate of --flows",
		.title = "Scale of the flows", .phrase = "flows times #", .kind = KIND_REAL,
		.max = OMEGA_SIM_ONE, .fallback = "1", .quiet = true, .needs = needs_flows,
	},
	[OPT_LOAD] = {
		"--load", "load", "SHARE", "Share of its link that a source offers",
		.title = "Offered load", .unit = LOAD_UNIT, .phrase = "load #", .kind = KIND_SHARE,
		.fallback = "0.3", .needs = needs_no_flows,
	},
	[OPT_REQUESTS] = {
		"a request", "requests",
		.title = "Requests", .phrase = "#", .kind = KIND_TEXT, .needs = needs_no_flows,
	},
	[OPT_FILE] = {
		"--file", "file", "FILE", "Read requests, which give each source its destination",
		.title = "Request file", .phrase = "requests of #", .kind = KIND_PATH,
		.needs = needs_no_dests,
	},
	[OPT_DESTS] = {
		"--dests", "dests", "LIST", "The destinations of sources 0, 1, 2 and so on",
		.title = "Destinations", .phrase = "destinations #", .kind = KIND_TEXT,
		.needs = needs_no_dests,
	},
	[OPT_HEADER] = {
		"--header", "header", "NAMES",
		"The columns of the file, as in src,dst,cycle; - for one to ignore",
		.title = "Header", .phrase = "columns #", .kind = KIND_TEXT, .needs = needs_file,
	},
	[OPT_PATTERN] = {
		"--pattern", "pattern", "NAME",
		"uniform, or a permutation of 'omegactl route --help', such as bitrev, transpose, tornado or shift:K",
		.title = "Pattern", .phrase = "# traffic", .kind = KIND_NAME, .fallback = "uniform",
		.needs = needs_no_dests,
	},
	[OPT_BURST] = {
		"--burst", "burst", "MEAN", "Packets made back to back for one destination",
		.title = "Mean burst", .unit = "packets", .phrase = "bursts of #",
		.kind = KIND_REAL, .min = 1, .max = OMEGA_SIM_MAX_BURST, .fallback = "1",
		.quiet = true, .needs = needs_no_trace,
	},
	[OPT_HOT_FRACTION] = {
		"--hot-fraction", "hot_fraction", "SHARE", "Share of packets sent to the hot port",
		.title = "Hot fraction", .unit = "share of packets", .phrase = "# hot",
		.kind = KIND_SHARE, .fallback = "0", .quiet = true, .needs = needs_no_trace,
	},
	[OPT_BYSTANDERS] = {
		"--bystanders", "bystanders", "N", "Sources that never address the hot port",
		.title = "Bystanders", .phrase = "# bystander~", .max = OMEGA_MAX_PORTS,
		.fallback = "0", .per_port = true, .quiet = true, .needs = needs_uniform,
	},
	[OPT_HOT_PORT] = {
		"--hot-port", "hot_port", "PORT", "The hot spot",
		.title = "Hot port", .phrase = "hot port #", .max = OMEGA_MAX_PORTS - 1,
		.fallback = "0", .per_port = true, .quiet = true, .needs = needs_hot_spot,
	},
	[OPT_HOT_FROM] = {
		"--hot-from", "hot_from", "CYCLE",
		"When the hot spot begins, counted from the end of the warm-up",
		.title = "Start of the hot spot", .unit = "cycle", .phrase = "hot from cycle #",
		.max = OMEGA_SIM_MAX_CYCLES, .needs = needs_hot_packets,
	},
	[OPT_HOT_UNTIL] = {
		"--hot-until", "hot_until", "CYCLE", "When it ends",
		.title = "End of the hot spot", .unit = "cycle", .phrase = "hot until cycle #",
		.min = 1, .max = OMEGA_SIM_MAX_CYCLES, .needs = needs_hot_packets,
	},
	[OPT_SOURCES] = {
		"--sources", "sources", "N", "Only ports 0 to N - 1 send (default: all)",
		.title = "Sources", .phrase = "# source~", .min = 1, .max = OMEGA_MAX_PORTS,
		.per_port = true, .quiet = true, .needs = needs_no_dests,
	},
	[OPT_MEMORY] = {
		"--memory", "memory", "off|on",
		"Sources are processors, and memory modules answer their fetch-and-adds",
		.heading = "Memory:", .title = "Memory", .phrase = "memory #", .kind = KIND_FLAG,
		.words = off_on, .fallback = "off", .quiet = true, .needs = needs_delivery,
	},
	[OPT_OUTSTANDING] = {
		"--outstanding", "outstanding", "N",
		"Unanswered requests at which a processor stalls (default: none, for no limit)",
		.title = "Outstanding requests", .phrase = "# outstanding", .min = 1,
		.max = OMEGA_SIM_MAX_OUTSTANDING, .needs = needs_memory,
	},
	[OPT_MEMORY_CYCLES] = {
		"--memory-cycles", "memory_cycles", "CYCLES", "Time that a module takes to answer",
		.title = "Memory service time", .unit = "cycles", .phrase = "memory time #",
		.min = 1, .max = OMEGA_SIM_MAX_MEMORY_CYCLES, .fallback = "1",
		.needs = needs_memory,
	},
	[OPT_COMBINING] = {
		"--combining", "combining", "off|on", "Combine fetch-and-adds that meet in a queue",
		.title = "Combining", .phrase = "combining #", .kind = KIND_WORD, .words = off_on,
		.fallback = "off", .needs = needs_memory_and_queues,
	},
	[OPT_WAIT_BUFFER] = {
		"--wait-buffer", "wait_buffer", "N", "Combinations that a queue can remember",
		.title = "Wait buffer", .unit = "combinations", .phrase = "wait buffers of #",
		.min = 1, .max = OMEGA_SIM_MAX_BUFFER, .fallback = "8", .needs = needs_combining,
	},
	[OPT_QUOTA] = {
		"--quota", "quota", "N", "Make N packets at each source, and run to the last",
		.heading = "Run:", .title = "Quota", .unit = "packets",
		.phrase = "# packet~ a source", .min = 1, .max = OMEGA_SIM_MAX_PACKETS,
		.needs = needs_no_trace,
	},
	[OPT_CYCLES] = {
		"--cycles", "cycles", "CYCLES",
		"Time to measure (default: until the results have settled)",
		.title = "Time measured", .unit = "cycles", .phrase = "# cycle~", .min = 1,
		.max = OMEGA_SIM_MAX_CYCLES, .needs = needs_timed_run,
	},
	[OPT_WARMUP] = {
		"--warmup", "warmup", "CYCLES", "Time to run first (default: a fifth of --cycles)",
		.title = "Warm-up", .unit = "cycles", .phrase = "warm-up #",
		.max = OMEGA_SIM_MAX_CYCLES, .needs = needs_timed_run,
	},
	[OPT_INTERVAL] = {
		"--interval", "interval", "CYCLES", "Add a table of the results over time",
		.title = "Interval", .unit = "cycles", .phrase = "intervals of # cycle~", .min = 1,
		.max = OMEGA_SIM_MAX_CYCLES, .needs = needs_timed_run,
	},
	[OPT_SEED] = {
		"--seed", "seed", "N", "Seed of all random choices",
		.title = "Seed", .phrase = "seed #", .max = INT64_MAX, .fallback = "1",
	},
	[OPT_CYCLE_NS] = {
		"--cycle-ns", "cycle_ns", "NS", "Nanoseconds in a cycle, for microseconds",
		.heading = "Units:", .title = "Cycle", .unit = "ns", .phrase = "cycles of # ns",
		.kind = KIND_REAL, .max = OMEGA_SIM_ONE,
	},
	[OPT_LINK_BITS] = {
		"--link-bits", "link_bits", "N", "Bits that a link moves in a cycle, for Mbit/s",
		.title = "Link width", .unit = "bits", .phrase = "#-bit links", .min = 1,
		.max = UINT32_MAX, .needs = needs_clock,
	},
	[OPT_OVERHEAD] = {
		"--overhead", "overhead", "CYCLES",
		"Part of --length that carries no data, for the payload's Mbit/s",
		.title = "Overhead", .unit = "cycles", .phrase = "overhead #",
		.max = OMEGA_SIM_MAX_LENGTH, .needs = needs_width,
	},
};
