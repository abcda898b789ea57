// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The Network options, and the geometry that they choose. */
#include "fabric/session.h"
#include "output/names.h"
#include "parse/arguments.h"
#include "parse/network.h"
#include "parse/preset.h"
#include "parse/values.h"

enum { PORTS, RADIX, EXTRA_STAGES, MACHINE, FAULT, ENGINE, TOPOLOGY };

static const struct cli_option rows[] = {
	[PORTS] = { "--ports", "N", .help = "A power of two, 2 to 65536 (default 8)" },
	[RADIX] = { "--radix", "K", .help = "Inputs of a switch: 2, 4, 8 or 16 (default 2)" },
	[EXTRA_STAGES] = { "--extra-stages", "E",
		.help = "Stages added in front, for K^E paths between each pair (default 0)" },
	[MACHINE] = { "--machine", "NAME",
		.help = "A preset from 'omegactl machines'; any other option overrides it" },
	[FAULT] = { "--fault", "WHERE",
		.help =
		"Break a switch (B3), a link (B3.1) or a source's line (in5); may be repeated" },
	[ENGINE] = { "--engine", "NAME",
		.help = "kernel or embedded (default: kernel if " OMEGA_DEVICE " opens)" },
	[TOPOLOGY] = { "--topology", "NAME",
		.help = "The wiring: omega (default), cube, flip, baseline, delta or butterfly" },
};

enum omega_engine parse_engine(const char *text)
{
	const char *const names[] = {
		[OMEGA_ENGINE_KERNEL] = name_engine(OMEGA_ENGINE_KERNEL),
		[OMEGA_ENGINE_EMBEDDED] = name_engine(OMEGA_ENGINE_EMBEDDED),
	};

	return parse_name("--engine", text, names, ARRAY_SIZE(names));
}

static enum omega_topology parse_topology(const char *text)
{
	const char *names[OMEGA_TOPOLOGIES];

	for (enum omega_topology topology = 0; topology < OMEGA_TOPOLOGIES; topology++)
		names[topology] = omega_topology_name(topology);
	return parse_name("--topology", text, names, OMEGA_TOPOLOGIES);
}

static void take(const struct cli_option *option, const char *text)
{
	struct network_options *options = option->into;

	switch (option->id) {
	case PORTS:
		options->network.ports = parse_ports(text);
		break;
	case RADIX:
		options->network.radix = parse_radix(text);
		break;
	case EXTRA_STAGES:
		options->network.extra_stages = parse_extra_stages(text);
		options->extra_stages_given = true;
		break;
	case MACHINE:
		options->machine = machine_find(text);
		break;
	case FAULT:
		options->faults = xgrow(options->faults, options->fault_count, sizeof(char *));
		options->faults[options->fault_count++] = text;
		break;
	case ENGINE:
		options->engine = parse_engine(text);
		break;
	case TOPOLOGY:
		options->topology = parse_topology(text);
		break;
	}
	options->given = true;
}

static void refuse(const struct cli_option *option, const char *)
{
	die("'%s' works on the shared fabric, and takes no %s;\n%s", option->state->name,
	    option->flag,
	    option->id == FAULT ? "break a link there with 'omegactl fault add'" :
	    option->id == TOPOLOGY ? "other wirings are for route, plan, draw and info" :
	    "make one with 'omegactl run', or set the default one with: modprobe omega ports=64");
}

/* With no @options, they are refused, and hidden from --help. */
static void add_rows(int first, int last, struct network_options *options)
{
	for (int id = first; id <= last; id++)
		ADD_OPTIONS(GROUP_NETWORK,
			    { rows[id].flag, rows[id].argument, rows[id].help,
			      .flags = options ? 0 : OPTION_HIDDEN, .take = options ? take : refuse,
			      .into = options, .id = id });
}

void add_network_options(struct network_options *options)
{
	ADD_OPTIONS(GROUP_NETWORK, { .help = "Network:" });
	add_rows(PORTS, ENGINE, options);
}

void add_topology_options(struct network_options *options)
{
	add_rows(TOPOLOGY, TOPOLOGY, options);
	add_network_options(options);
}

void add_shared_options(void)
{
	add_rows(PORTS, TOPOLOGY, NULL);
	add_fabric_option();
}

static bool network_exists(const struct omega_network *network)
{
	const struct omega_wiring *wiring = omega_wiring_new(network);
	const bool exists = wiring;

	omega_wiring_free(wiring);
	return exists;
}

void network_check(const struct omega_network *network)
{
	struct omega_network nearest = *network;

	if (network->radix > network->ports)
		die("a switch of radix %u is larger than a network of %u ports;\n"
		    "try --ports %u or a smaller --radix",
		    network->radix, network->ports, network->radix);
	while (nearest.extra_stages && !network_exists(&nearest))
		nearest.extra_stages--;
	if (nearest.extra_stages != network->extra_stages)
		die("%u ports of radix %u take at most --extra-stages %u, not %u:\n"
		    "they must be fewer than the ordinary stages, and give at most %u paths",
		    network->ports, network->radix, nearest.extra_stages, network->extra_stages,
		    OMEGA_MAX_PATHS);
}

const struct omega_wiring *network_wiring(const struct omega_network *network,
					  enum omega_topology topology)
{
	const struct omega_wiring *wiring = omega_topology_new(network, topology);

	if (!wiring)
		die_errno("cannot describe the network");
	return wiring;
}

struct omega_network network_choose(const struct network_options *options)
{
	struct omega_network network = { .ports = 8, .radix = 2 };
	const struct machine *machine = options->machine;

	if (machine) {
		network.ports = parse_ports(machine_value(machine, "--ports"));
		network.radix = parse_radix(machine_value(machine, "--radix"));
		network.extra_stages =
			parse_extra_stages(machine_value(machine, "--extra-stages") ?: "0");
	}
	network.ports = options->network.ports ?: network.ports;
	network.radix = options->network.radix ?: network.radix;
	if (options->extra_stages_given)
		network.extra_stages = options->network.extra_stages;
	if (network.extra_stages && options->topology != OMEGA_TOPOLOGY_OMEGA)
		die("only the omega wiring has extra stages;\n"
		    "leave out --topology %s, or give --extra-stages 0",
		    omega_topology_name(options->topology));
	network_check(&network);
	return network;
}
