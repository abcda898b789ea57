// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The Network options, and the geometry that they choose. */
#include "fabric/session.h"
#include "output/names.h"
#include "parse/network.h"
#include "parse/preset.h"
#include "parse/values.h"

enum {
	KEY_PORTS = 0x1000,
	KEY_RADIX,
	KEY_EXTRA_STAGES,
	KEY_MACHINE,
	KEY_FAULT,
	KEY_ENGINE,
	KEY_TOPOLOGY,
};

enum omega_engine parse_engine(const char *text)
{
	const char *const names[] = {
		[OMEGA_ENGINE_KERNEL] = name_engine(OMEGA_ENGINE_KERNEL),
		[OMEGA_ENGINE_EMBEDDED] = name_engine(OMEGA_ENGINE_EMBEDDED),
	};

	return parse_name("--engine", text, names, ARRAY_SIZE(names));
}

static error_t parse_network_option(int key, char *arg, struct argp_state *state)
{
	struct network_options *options = state->input;

	switch (key) {
	case KEY_PORTS:
		options->network.ports = parse_ports(arg);
		break;
	case KEY_RADIX:
		options->network.radix = parse_radix(arg);
		break;
	case KEY_EXTRA_STAGES:
		options->network.extra_stages = parse_extra_stages(arg);
		options->extra_stages_given = true;
		break;
	case KEY_MACHINE:
		options->machine = machine_find(arg);
		break;
	case KEY_FAULT:
		options->faults = xgrow(options->faults, options->fault_count, sizeof(char *));
		options->faults[options->fault_count++] = arg;
		break;
	case KEY_ENGINE:
		options->engine = parse_engine(arg);
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	options->given = true;
	return 0;
}

static const struct argp_option network_options[] = {
	{ .doc = "Network:", .group = 5 },
	{ "ports", KEY_PORTS, "N", 0, "A power of two, 2 to 65536 (default 8)", 0 },
	{ "radix", KEY_RADIX, "K", 0, "Inputs of a switch: 2, 4, 8 or 16 (default 2)", 0 },
	{ "extra-stages", KEY_EXTRA_STAGES, "E", 0,
	  "Stages added in front, for K^E paths between each pair (default 0)", 0 },
	{ "machine", KEY_MACHINE, "NAME", 0,
	  "A preset from 'omegactl machines'; any other option overrides it", 0 },
	{ "fault", KEY_FAULT, "WHERE", 0,
	  "Break a switch (B3), a link (B3.1) or a source's line (in5); may be repeated", 0 },
	{ "engine", KEY_ENGINE, "NAME", 0,
	  "kernel or embedded (default: kernel if " OMEGA_DEVICE " opens)", 0 },
	{}
};

const struct argp network_argp = { .options = network_options, .parser = parse_network_option };

static enum omega_topology parse_topology(const char *text)
{
	const char *names[OMEGA_TOPOLOGIES];

	for (enum omega_topology topology = 0; topology < OMEGA_TOPOLOGIES; topology++)
		names[topology] = omega_topology_name(topology);
	return parse_name("--topology", text, names, OMEGA_TOPOLOGIES);
}

static error_t parse_topology_option(int key, char *arg, struct argp_state *state)
{
	struct network_options *options = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = options;
		return 0;
	case KEY_TOPOLOGY:
		options->topology = parse_topology(arg);
		options->given = true;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp topology_argp = {
	.options = (const struct argp_option[]) {
		{ "topology", KEY_TOPOLOGY, "NAME", 0,
		  "The wiring: omega (default), cube, flip, baseline, delta or butterfly", 5 },
		{}
	},
	.parser = parse_topology_option,
	.children = (const struct argp_child[]) { { .argp = &network_argp }, {} },
};

/* The same options, hidden from --help. */
static const struct argp_option refused_options[] = {
	{ "ports", KEY_PORTS, "N", OPTION_HIDDEN, NULL, 0 },
	{ "radix", KEY_RADIX, "K", OPTION_HIDDEN, NULL, 0 },
	{ "extra-stages", KEY_EXTRA_STAGES, "E", OPTION_HIDDEN, NULL, 0 },
	{ "machine", KEY_MACHINE, "NAME", OPTION_HIDDEN, NULL, 0 },
	{ "fault", KEY_FAULT, "WHERE", OPTION_HIDDEN, NULL, 0 },
	{ "engine", KEY_ENGINE, "NAME", OPTION_HIDDEN, NULL, 0 },
	{ "topology", KEY_TOPOLOGY, "NAME", OPTION_HIDDEN, NULL, 0 },
	{}
};

static error_t refuse_network_option(int key, char *, struct argp_state *state)
{
	const struct argp_option *option = refused_options;

	while (option->name && option->key != key)
		option++;
	if (!option->name)
		return ARGP_ERR_UNKNOWN;
	die("'%s' works on the shared fabric, and takes no --%s;\n%s", state->name, option->name,
	    key == KEY_FAULT ? "break a link there with 'omegactl fault add'" :
	    key == KEY_TOPOLOGY ? "other wirings are for route, plan, draw and info" :
	    "make one with 'omegactl run', or set the default one with: modprobe omega ports=64");
}

const struct argp shared_argp = {
	.options = refused_options,
	.parser = refuse_network_option,
	.children = (const struct argp_child[]) { { .argp = &fabric_argp }, {} },
};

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
