// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The hosts of "omegactl run": their options, their start and their end. */
#include <errno.h>
#include <strings.h>

#include <libomega_hosts.h>

#include "hosts/address.h"
#include "hosts/hosts.h"
#include "hosts/spaces.h"
#include "parse/arguments.h"
#include "parse/values.h"

/* Several time slices: a scheduler that merely shares a CPU stays below it. */
#define LAG_TO_TELL_NS	50000000

void add_host_options(struct hosts *hosts)
{
	ADD_OPTIONS(GROUP_HOSTS, { .help = "Hosts:" },
		    { "--hosts", "N|all",
		      "Give ports 0 to N - 1 a network namespace each, and run the command in port 0's",
		      .text = &hosts->count_text },
		    { "--cell", "BYTES", "Cut IP packets into cells of this size (default 256)",
		      .text = &hosts->cell_text });
	add_flow_options(&hosts->flow);
}

static uint32_t choose_count(const char *text, uint32_t ports)
{
	const uint32_t count = strcasecmp(text, "all") ?
			       parse_count("--hosts", text, 1, OMEGA_MAX_HOSTS) : ports;

	if (count > OMEGA_MAX_HOSTS)
		die("--hosts all: there can be at most %u hosts, not %u; give a number",
		    OMEGA_MAX_HOSTS, ports);
	if (count > ports)
		die("--hosts %u: the network has only %u ports; give more with --ports",
		    count, ports);
	return count;
}

void hosts_choose(struct hosts *hosts, const struct network_options *options)
{
	struct omega_sim sim = { .network = network_choose(options) };

	if (!hosts->count_text) {
		if (hosts->cell_text || hosts->flow.first)
			die("%s applies only to the packets of hosts; add --hosts all",
			    hosts->flow.first ?: "--cell");
		return;
	}
	hosts->count = choose_count(hosts->count_text, sim.network.ports);
	flow_choose(&sim, &hosts->flow, options->machine);
	hosts->rules = (struct omega_rules) {
		.cell = OMEGA_DEFAULT_CELL,
		.flow = sim.flow,
		.flags = sim.flags,
		.buffer = sim.buffer,
		.backoff = sim.backoff,
		.lanes = sim.lanes,
		.planes = sim.planes,
	};
	if (hosts->cell_text)
		hosts->rules.cell = parse_count("--cell", hosts->cell_text, OMEGA_MIN_CELL,
						OMEGA_MAX_CELL);
}

void hosts_start(const struct hosts *hosts, const struct target *target)
{
	if (!hosts->count)
		return;

	for (uint32_t port = 0; port < hosts->count; port++) {
		int index;

		spaces_new_network();
		index = omega_attach(target->session, port, NULL, &hosts->rules, OMEGA_ATTACH_KEEP);
		if (index < 0 && errno == E2BIG)
			die("the network's queues need more memory than a fabric may take;\n"
			    "try fewer ports, or a smaller --buffer");
		if (index < 0)
			session_die("make the hosts");
		address_configure(index, port);
	}
	spaces_enter_host(target, 0);
}

void hosts_end(const struct hosts *hosts, const struct target *target)
{
	struct omega_traffic traffic;
	struct omega_info info;
	uint32_t mbps;

	if (!hosts->count || omega_traffic(target->session, &traffic, NULL, NULL) ||
	    omega_info(target->session, &info) || traffic.max_lag_ns < LAG_TO_TELL_NS)
		return;

	note("the fabric fell %.0f ms behind the clock, so times may be long and rates low",
	     traffic.max_lag_ns / 1e6);
	/* The hosts' programs need the CPU too. */
	mbps = traffic.lag_mbps / 2 ?: 1;
	if (mbps < info.link_mbps)
		note("the CPU could not keep up; --mbps %u would hold", mbps);
	else
		note("the CPU was busy with other work; a lower rate would not help");
}
