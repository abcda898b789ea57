// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Presets for the machines that were built around an Omega network. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "parse/preset.h"
#include "parse/values.h"

static const struct machine_parameter butterfly[] = {
	{ "--ports", "64", PUBLISHED, "one of its sizes" },
	{ "--radix", "4", PUBLISHED, "4x4 switches" },
	{ "--extra-stages", "1", PUBLISHED, "four stages for 64 nodes; paths picked at random" },
	{ "--flow", "retry", PUBLISHED, "a blocked request leaves the network" },
	{ "--length", "48", FITTED, "makes an idle remote access take 4 us" },
	{ "--backoff", "32", ASSUMED, "a short wait" },
	{ "--memory", "on", PUBLISHED, "each node's memory is shared" },
	{ "--outstanding", "1", ASSUMED, "a processor waits for each reference" },
	{ "--memory-cycles", "32", ASSUMED, "1 us in the remote node" },
	{ "--cycle-ns", "31.25", ASSUMED, "32 Mbit/s a path, as quoted" },
	{ "--link-bits", "1", ASSUMED, "bit-serial, as quoted" },
	{}
};

static const struct machine_parameter cedar[] = {
	{ "--ports", "32", PUBLISHED, "32 interleaved memory banks" },
	{ "--radix", "8", ASSUMED, "two stages of 8x8; here the second is 4x4" },
	{ "--flow", "buffered", ASSUMED, "flow control between stages" },
	{ "--buffer", "2", ASSUMED, "queues of two words" },
	{ "--queueing", "input", ASSUMED, "" },
	{ "--length", "1", ASSUMED, "a packet of one word" },
	{ "--memory", "on", PUBLISHED, "two one-way shuffle-exchange networks" },
	{ "--outstanding", "2", ASSUMED, "without prefetching" },
	{ "--memory-cycles", "4", ASSUMED, "about 24 MB/s a bank" },
	{ "--cycle-ns", "85", ASSUMED, "" },
	{ "--link-bits", "64", ASSUMED, "one word" },
	{}
};

static const struct machine_parameter rp3[] = {
	{ "--ports", "64", PUBLISHED, "as built; it was designed for 512" },
	{ "--radix", "4", ASSUMED, "4x4 switches" },
	{ "--flow", "buffered", ASSUMED, "hot spots saturate its tree of queues" },
	{ "--buffer", "4", ASSUMED, "as in the combining network" },
	{ "--queueing", "input", ASSUMED, "" },
	{ "--length", "8", ASSUMED, "a message of 8 bytes" },
	{ "--memory", "on", PUBLISHED, "shared memory" },
	{ "--memory-cycles", "8", ASSUMED, "a module keeps up with its link" },
	{ "--cycle-ns", "50", ASSUMED, "" },
	{ "--link-bits", "8", ASSUMED, "one byte" },
	{}
};

static const struct machine_parameter rp3_combining[] = {
	{ "--ports", "64", PUBLISHED, "as built; it was designed for 512" },
	{ "--radix", "2", ASSUMED, "recalled from Pfister and Norton's runs" },
	{ "--flow", "buffered", ASSUMED, "hot spots saturate its tree of queues" },
	{ "--buffer", "4", ASSUMED, "recalled from the same runs" },
	{ "--queueing", "output", ASSUMED, "as in the Ultracomputer" },
	{ "--length", "1", ASSUMED, "a cycle is the time of one message" },
	{ "--memory", "on", PUBLISHED, "shared memory" },
	{ "--memory-cycles", "1", ASSUMED, "a module keeps up with its link" },
	{ "--combining", "on", PUBLISHED, "the cure for tree saturation" },
	{ "--wait-buffer", "6", ASSUMED, "recalled from the same runs" },
	{ "--cycle-ns", "400", ASSUMED, "8 bytes at the fast network's rate" },
	{ "--link-bits", "64", ASSUMED, "one message" },
	{}
};

static const struct machine_parameter ultracomputer[] = {
	{ "--ports", "4096", PUBLISHED, "as designed; 16 were built" },
	{ "--radix", "2", ASSUMED, "2x2 switches" },
	{ "--flow", "buffered", PUBLISHED, "message switching" },
	{ "--buffer", "8", ASSUMED, "queues of 8 to 10, as quoted" },
	{ "--queueing", "output", ASSUMED, "as quoted" },
	{ "--length", "1", ASSUMED, "a cycle is the time of one message" },
	{ "--memory", "on", PUBLISHED, "shared memory with fetch-and-add" },
	{ "--memory-cycles", "1", ASSUMED, "a module keeps up with its link" },
	{ "--combining", "on", PUBLISHED, "pairwise, in the switches" },
	{ "--wait-buffer", "8", ASSUMED, "as long as a queue" },
	{ "--cycle-ns", "200", ASSUMED, "two beats of a 10 MHz clock" },
	{ "--link-bits", "64", ASSUMED, "one message" },
	{}
};

const struct machine machines[] = {
	{ "butterfly", "BBN Butterfly", butterfly },
	{ "cedar", "Illinois Cedar", cedar },
	{ "rp3", "IBM RP3, its fast network", rp3 },
	{ "rp3-combining", "IBM RP3, its combining network", rp3_combining },
	{ "ultracomputer", "NYU Ultracomputer", ultracomputer },
	{}
};

const struct machine *machine_find(const char *name)
{
	const char *names[ARRAY_SIZE(machines)];

	for (size_t i = 0; i < ARRAY_SIZE(machines); i++)
		names[i] = machines[i].name;
	return &machines[parse_name("--machine", name, names, ARRAY_SIZE(machines) - 1)];
}

const char *machine_value(const struct machine *machine, const char *flag)
{
	const struct machine_parameter *parameter = machine->parameters;

	while (parameter->flag && strcmp(parameter->flag, flag))
		parameter++;
	return parameter->value;
}

unsigned int machine_mbps(const struct machine *machine)
{
	return lround(1000 * strtod(machine_value(machine, "--link-bits"), NULL) /
		      strtod(machine_value(machine, "--cycle-ns"), NULL));
}
