// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl stats: the shared fabric's counters, at one instant. */
#include "fabric/target.h"
#include "hosts/traffic.h"
#include "output/names.h"
#include "output/output.h"
#include "parse/arguments.h"

static struct {
	bool circuits;
	bool links;
} config;

static void parse_options(int argc, char **argv)
{
	ADD_OPTIONS(GROUP_COMMAND,
		    { "--circuits", NULL, "List the circuits, and who holds each",
		      .given = &config.circuits },
		    { "--links", NULL, "List every link, with its counters and holder",
		      .given = &config.links });
	add_output_options();
	add_shared_options();
	parse_arguments(argc, argv, NULL,
			"Show the shared fabric's counters, and who listens and waits on it.\vCounters start when the fabric is made, and are never reset.");
	if (out_format == FORMAT_CSV && config.circuits && config.links)
		die("CSV holds one table; give --circuits or --links, or use --json");
}

static void out_counters(const struct omega_counters *counters, const struct omega_totals *totals,
			 const struct omega_users *waits)
{
	OUT_FIELDS(F_UINT("requests", "Requests", counters->requests),
		   F_UINT("granted", "  granted", counters->granted),
		   F_UINT("blocked", "  blocked", counters->blocked),
		   F_UINT("unreachable", "  unreachable", counters->unreachable),
		   F_UINT("withdrawn", "  withdrawn", counters->withdrawn),
		   F_UINT("released", "Circuits released", counters->released),
		   F_UINT("active", "Circuits active", counters->active),
		   F_UINT("messages", "Messages", totals->messages),
		   F_UINT("bytes", "  bytes", totals->bytes),
		   F_UINT("dropped_bytes", "  dropped bytes", totals->dropped_bytes),
		   F_UINT("waited", "Waits", waits->waited),
		   F_UINT("wait_ns", NULL, waits->wait_ns),
		   F_REAL(NULL, "  time", waits->wait_ns / 1e9, .unit = "s", .decimals = 3));
}

/* In CSV the stages are columns, so that runs at intervals make a time series. */
static void out_stage_columns(const struct omega_wiring *wiring,
			      const struct omega_stage_state *stages,
			      const struct omega_users *waits)
{
	for (uint32_t i = 0; i < wiring->stages; i++)
		OUT_FIELDS(F_UINT(phrase("stage%u_blocked", i).text, NULL, stages[i].blocked),
			   F_UINT(phrase("stage%u_busy_links", i).text, NULL, stages[i].busy_links),
			   F_UINT(phrase("stage%u_waited", i).text, NULL, waits->stage_waited[i]));
}

static void out_stages(const struct omega_wiring *wiring, const struct omega_stage_state *stages,
		       const struct omega_users *waits)
{
	if (out_format == FORMAT_CSV) {
		out_stage_columns(wiring, stages, waits);
		return;
	}
	out_titled_table("stages", "\n");
	for (uint32_t stage = 0; stage < wiring->stages; stage++)
		OUT_ROW(F_STRING("stage", "Stage", phrase("%c", name_stage(stage)).text),
			F_UINT("blocked", "Blocked", stages[stage].blocked, .width = 10),
			F_UINT("busy_links", "Busy links", stages[stage].busy_links),
			F_UINT("waited", "Waits", waits->stage_waited[stage], .width = 10));
	out_close();
}

/* @put is out_header() or out_row(). */
static void put_circuit(void (*put)(const struct field *fields, size_t count), uint32_t src,
			const struct omega_circuit_state *circuit, const struct users *users)
{
	const struct omega_user *holder = users_circuit(users, src);

	/* The users were read an instant after the circuits. */
	if (holder && holder->dst != circuit->dst)
		holder = NULL;
	PUT_FIELDS(put, F_UINT("src", "Source", src),
		   F_UINT("dst", "Destination", circuit->dst),
		   F_UINT("path", "Path", circuit->path),
		   F_UINT("fanout", "Fanout", circuit->fanout),
		   F_BOOL("cut", "Cut", circuit->flags & OMEGA_CIRCUIT_CUT),
		   field_pid(holder), field_command(holder));
}

static void out_circuits(const struct omega_wiring *wiring,
			 const struct omega_circuit_state *circuits, const struct users *users)
{
	out_titled_table("circuits", "\n");
	put_circuit(out_header, 0, circuits, users);
	for (uint32_t src = 0; src < wiring->network.ports; src++)
		if (circuits[src].fanout)
			put_circuit(out_row, src, &circuits[src], users);
	out_close();
}

static void out_links(const struct omega_wiring *wiring, const struct omega_link_state *links)
{
	out_titled_table("links", "\n");
	for (uint32_t link = 0; link < wiring->links; link++) {
		const struct omega_link_state *state = &links[link];

		OUT_ROW(F_STRING("link", "Link", name_link(wiring, link).text, .width = 8),
			F_UINT("granted", "Granted", state->granted, .width = 10),
			F_UINT("blocked", "Blocked", state->blocked, .width = 10),
			field_number("holder", "Held by source", state->holder),
			F_BOOL("broken", "Broken", state->faults));
	}
	out_close();
}

int cmd_stats(int argc, char **argv)
{
	struct omega_totals totals = { .size = sizeof(totals) };
	struct omega_stage_state stages[OMEGA_MAX_STAGES];
	struct omega_circuit_state *circuits __autofree = NULL;
	struct omega_link_state *links __autofree = NULL;
	struct omega_counters counters;
	struct target target __cleanup(target_close) = {};

	parse_options(argc, argv);
	target_open(&target, NULL, TARGET_SHARED);
	if (config.circuits)
		circuits = xcalloc(target.wiring->network.ports, sizeof(*circuits));
	if (config.links)
		links = xcalloc(target.wiring->links, sizeof(*links));
	if (omega_snapshot(target.session, &counters, stages, circuits, links) ||
	    omega_call(target.session, OMEGA_IOC_TOTALS, &totals) ||
	    !users_read(&target.users, &target))
		session_die("read the counters");

	out_begin();
	out_target(&target);
	if (out_format != FORMAT_CSV || (!circuits && !links)) {
		out_counters(&counters, &totals, &target.users.totals);
		out_stages(target.wiring, stages, &target.users.totals);
	}
	if (circuits)
		out_circuits(target.wiring, circuits, &target.users);
	if (out_format != FORMAT_CSV) {
		out_hosts(&target);
		out_users(&target);
	}
	if (links)
		out_links(target.wiring, links);
	out_end();

	return STATUS_DONE;
}
