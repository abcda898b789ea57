// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A fabric's answers, explained as text, JSON or CSV. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fabric/claim.h"
#include "output/explain.h"
#include "output/names.h"
#include "output/output.h"

struct omega_fault fault_behind(const struct target *target, uint32_t link)
{
	const struct omega_wiring *wiring = target->wiring;
	const uint32_t ports = wiring->network.ports;

	if (link >= ports) {
		const uint32_t stage = link / ports - 1;
		const struct omega_fault fault = {
			.kind = OMEGA_FAULT_SWITCH,
			.index = stage * ports + link % ports / wiring->switch_size[stage],
		};

		if (target_has_fault(target, &fault))
			return fault;
	}
	return (struct omega_fault){ OMEGA_FAULT_LINK, link };
}

struct phrase verdict(const struct target *target, const struct omega_answer *answer)
{
	const struct omega_request holder = {
		.src = answer->holder_src,
		.dst = answer->holder_dst,
	};
	struct phrase verdict;
	char *at = stpcpy(verdict.text, name_status(answer->status));

	if (answer->status == OMEGA_BLOCKED) {
		at = stpcpy(stpcpy(at, " at "), name_link(target->wiring, answer->link).text);
		stpcpy(stpcpy(at, " by "), name_request(&holder, 1).text);
	} else if (answer->status == OMEGA_UNREACHABLE) {
		const struct omega_fault fault = fault_behind(target, answer->link);

		sprintf(at, ": %s %s is broken", fault.kind == OMEGA_FAULT_LINK ? "link" : "switch",
			name_fault(target->wiring, &fault).text);
	} else if (answer->status == OMEGA_WITHDRAWN) {
		stpcpy(at, ": another request of its set failed");
	}
	return verdict;
}

/* One request, and the way to one of its destinations. */
struct route {
	const struct target *target;
	const struct omega_wiring *wiring;
	bool brief;
	uint32_t number;
	const struct omega_request *request;
	const struct omega_answer *answers;
	uint32_t fanout;
	uint16_t *outputs;	/* of a multicast: for each switch, a bit for each output it uses */
	uint32_t dst;
	struct omega_path way;
};

static void follow(struct route *route, uint32_t branch)
{
	route->dst = route->request[branch].dst;
	omega_wiring_follow(route->wiring, route->request->src, route->answers->path, route->dst,
			    &route->way);
}

static uint16_t *outputs_at(const struct route *route, uint32_t stage)
{
	return &route->outputs[stage * route->wiring->network.ports + route->way.hops[stage].row];
}

static void mark_multicast(struct route *route, bool used)
{
	for (uint32_t branch = 0; route->fanout > 1 && branch < route->fanout; branch++) {
		follow(route, branch);
		for (uint32_t stage = 0; stage < route->wiring->stages; stage++) {
			uint16_t *outputs = outputs_at(route, stage);

			*outputs = used ? *outputs | 1U << route->way.hops[stage].out : 0;
		}
	}
}

static const char *state_at(const struct route *route, uint32_t stage)
{
	const struct omega_hop *hop = &route->way.hops[stage];

	return name_switch_state(route->wiring->switch_size[stage], hop->in,
				 route->fanout > 1 ? *outputs_at(route, stage) : 1U << hop->out);
}

/* Text */

/* A tag, with a space between stages where each takes several bits. */
static char *put_tag(char *at, const struct omega_wiring *wiring, uint32_t tag)
{
	uint32_t bit = wiring->tag_bits;

	for (uint32_t stage = 0; stage < wiring->stages; stage++) {
		if (stage && wiring->network.radix > 2)
			*at++ = ' ';
		for (uint32_t size = wiring->switch_size[stage]; size > 1; size /= 2)
			*at++ = '0' + (tag >> --bit & 1);
	}
	return at;
}

static void print_legend(const struct omega_wiring *wiring)
{
	static const char *const wires[OMEGA_TOPOLOGIES] = {
		[OMEGA_TOPOLOGY_CUBE] =
			"Each stage joins the lines that differ in one digit, the highest first.",
		[OMEGA_TOPOLOGY_FLIP] =
			"An inverse shuffle follows each stage, so a tag has the lowest digit first.",
		[OMEGA_TOPOLOGY_BASELINE] =
			"Between the stages are inverse shuffles, within ever smaller blocks.",
		[OMEGA_TOPOLOGY_DELTA] =
			"There is a shuffle between the stages, but none before the first.",
		[OMEGA_TOPOLOGY_BUTTERFLY] =
			"Between the stages, the lowest digit and an ever lower one change places.",
	};

	if (wires[omega_wiring_topology(wiring)])
		puts(wires[omega_wiring_topology(wiring)]);
	if (wiring->network.radix == 2)
		puts("Each stage reads one bit of a tag, from the left.\n"
		     "The destination tag picks the output: 0 upper, 1 lower.\n"
		     "The XOR tag sets the switch: 0 straight, 1 crossed.");
	else
		puts("Each stage reads one group of a tag's bits, from the left.\n"
		     "The destination tag picks the output, from 0 at the top.\n"
		     "The XOR tag gives input XOR output.");
	if (wiring->paths > 1)
		puts("The outputs taken in the extra stages, which come first, number the path.");
}

/* Prints what has been put between @line and @end, where there is room for its newline. */
static void print_line(const char *line, char *end)
{
	*end++ = '\n';
	fwrite_unlocked(line, 1, end - line, stdout);
}

static char *put_port(char *at, uint32_t port, const char *binary)
{
	return stpcpy(stpcpy(stpcpy(put_decimal(at, port), " ("), binary), ")");
}

static void print_tags(const struct route *route)
{
	const struct omega_wiring *wiring = route->wiring;
	const enum omega_topology topology = omega_wiring_topology(wiring);
	const struct name src = name_binary(route->request->src, wiring->port_bits);
	const struct name dst = name_binary(route->dst, wiring->port_bits);
	char lines[256], *at;

	at = put_port(stpcpy(lines, "  from port "), route->request->src, src.text);
	at = put_port(stpcpy(at, " to port "), route->dst, dst.text);
	if (wiring->paths > 1)
		at = put_decimal(stpcpy(at, " by path "), route->answers->path);
	at = put_tag(stpcpy(at, "\n  destination tag "), wiring, route->way.dest_tag);
	at = put_tag(stpcpy(at, ", XOR tag "), wiring, route->way.xor_tag);
	/* Elsewhere the stages do not meet the digits of both ports from the left. */
	if (wiring->paths == 1 &&
	    (topology == OMEGA_TOPOLOGY_OMEGA || topology == OMEGA_TOPOLOGY_CUBE)) {
		at = stpcpy(stpcpy(at, " ("), src.text);
		at = stpcpy(stpcpy(stpcpy(at, " XOR "), dst.text), ")");
	}
	print_line(lines, at);
}

static char *put_side(char *at, uint32_t size, const char *side, uint32_t number)
{
	if (size == 2)
		return stpcpy(stpcpy(at, number ? "lower " : "upper "), side);
	return put_decimal(stpcpy(stpcpy(at, side), " "), number);
}

/* Only a 2x2 switch is straight or crossed: a larger one has too many settings to name. */
static char *put_state(char *at, uint32_t size, const char *state)
{
	char *end;

	if (size > 2)
		return stpcpy(at, strcmp(state, "broadcast") ? ": " : " broadcast: ");
	end = stpcpy(stpcpy(stpcpy(at, " "), state), strcmp(state, "crossed") ? ": " : ":  ");
	at = memchr(at, '_', end - at);
	if (at)
		*at = ' ';
	return end;
}

static void print_hop(const struct route *route, uint32_t stage)
{
	const struct omega_hop *hop = &route->way.hops[stage];
	const uint32_t size = route->wiring->switch_size[stage];
	char line[128], *at = stpcpy(stpcpy(line, "  "), name_switch(stage, hop->row).text);

	at = put_state(at, size, state_at(route, stage));
	at = put_side(at, size, "input", hop->in);
	at = put_side(stpcpy(at, " to "), size, "output", hop->out);
	at = stpcpy(stpcpy(at, ", link "), name_link(route->wiring, hop->link).text);
	print_line(line, at);
}

static void print_obstacle(const struct route *route)
{
	const struct omega_answer *answer = route->answers;
	const bool has_choice = route->wiring->paths > 1 &&
				!(route->request->flags & OMEGA_REQUEST_PATH);

	printf("  stops here: link %s ", name_link(route->wiring, answer->link).text);
	if (answer->status == OMEGA_BLOCKED)
		printf("is held by circuit %u:%u%s\n", answer->holder_src, answer->holder_dst,
		       has_choice ? ", and no other path is free" : "");
	else
		printf("is cut by a fault%s\n", has_choice ? ", as is every other path" : "");
}

static void print_way(const struct route *route)
{
	uint32_t link = route->request->src;

	print_tags(route);
	for (uint32_t stage = 0; stage < route->wiring->stages; stage++) {
		if (link == route->answers->link)
			break;
		print_hop(route, stage);
		link = route->way.hops[stage].link;
	}
	if (link == route->answers->link)
		print_obstacle(route);
}

static void print_heading(const struct route *route)
{
	const struct omega_user *holder = claim_holder(route->target, route->answers);

	if (!route->brief)
		putchar_unlocked('\n');
	print_request(route->request, route->fanout);
	putchar_unlocked(' ');
	fputs_unlocked(verdict(route->target, route->answers).text, stdout);
	if (holder)
		fputs_unlocked(name_process(holder).text, stdout);
	putchar_unlocked('\n');
}

/* JSON and CSV */

static void out_hops(const struct route *route)
{
	out_table("hops");
	for (uint32_t stage = 0; stage < route->wiring->stages; stage++) {
		const struct omega_hop *hop = &route->way.hops[stage];

		OUT_ROW(F_STRING("switch", NULL, name_switch(stage, hop->row).text),
			F_UINT("in", NULL, hop->in),
			F_UINT("out", NULL, hop->out),
			F_STRING("state", NULL, state_at(route, stage)));
	}
	out_close();
}

/* The hops in one cell: "A2=straight B3=crossed C2=crossed". */
static void put_settings(char *at, const struct route *route)
{
	for (uint32_t stage = 0; stage < route->wiring->stages; stage++) {
		at = stpcpy(at, stage ? " " : "");
		at = stpcpy(at, name_switch(stage, route->way.hops[stage].row).text);
		at = stpcpy(stpcpy(at, "="), state_at(route, stage));
	}
}

static void out_way(const struct route *route)
{
	const struct omega_wiring *wiring = route->wiring;
	const struct omega_answer *answer = route->answers;
	const bool blocked = answer->status == OMEGA_BLOCKED;
	const struct omega_user *holder = claim_holder(route->target, answer);
	const uint32_t pid = holder ? holder->pid : 0;
	const bool cut = answer->status == OMEGA_UNREACHABLE;
	const struct name link = name_link(wiring, blocked || cut ? answer->link : 0);
	const struct name dest_tag = name_binary(route->way.dest_tag, wiring->tag_bits);
	const struct name xor_tag = name_binary(route->way.xor_tag, wiring->tag_bits);
	const bool has_settings = out_format == FORMAT_CSV && !route->brief;
	char settings[OMEGA_MAX_STAGES * sizeof("X32768=upper_broadcast ")];
	const struct field fields[] = {
		F_UINT("request", NULL, route->number),
		F_UINT("src", NULL, route->request->src),
		F_UINT("dst", NULL, route->dst),
		F_STRING("status", NULL, name_status(answer->status)),
		F_UINT("path", NULL, answer->path),
		F_STRING("dest_tag", NULL, dest_tag.text),
		F_STRING("xor_tag", NULL, xor_tag.text),
		F_STRING("blocked_at", NULL, link.text, .absent = !blocked),
		F_UINT("blocked_by.src", NULL, answer->holder_src, .absent = !blocked),
		F_UINT("blocked_by.dst", NULL, answer->holder_dst, .absent = !blocked),
		F_UINT(route->target->shared ? "blocked_by.pid" : NULL, NULL, pid, .absent = !pid),
		F_STRING("broken_at", NULL, link.text, .absent = !cut),
		F_STRING(has_settings ? "settings" : NULL, NULL, settings),
	};

	if (has_settings)
		put_settings(settings, route);
	if (out_format == FORMAT_CSV || route->brief) {
		out_row(fields, ARRAY_SIZE(fields));
		return;
	}
	out_object(NULL);
	out_fields(fields, ARRAY_SIZE(fields));
	out_hops(route);
	out_close();
}

static void out_route(struct route *route)
{
	if (out_format == FORMAT_TEXT) {
		if (ferror_unlocked(stdout))
			out_flush();
		print_heading(route);
		if (route->brief)
			return;
	}
	mark_multicast(route, true);
	for (uint32_t branch = 0; branch < route->fanout; branch++) {
		follow(route, branch);
		if (out_format == FORMAT_TEXT)
			print_way(route);
		else
			out_way(route);
	}
	mark_multicast(route, false);
}

static void print_totals(const uint32_t *totals, uint32_t requests)
{
	const char *before = ": ";

	printf("%u requests", requests);
	for (enum omega_status status = OMEGA_GRANTED; status <= OMEGA_WITHDRAWN; status++) {
		if (totals[status]) {
			printf("%s%u %s", before, totals[status], name_status(status));
			before = ", ";
		}
	}
	putchar('\n');
}

void out_routes(const struct target *target, const struct request_list *list,
		const struct omega_answer *answers, bool brief)
{
	struct route route = {
		.target = target,
		.wiring = target->wiring,
		.brief = brief,
		.outputs = xcalloc(target->wiring->links, sizeof(*route.outputs)),
	};
	uint32_t totals[OMEGA_WITHDRAWN + 1] = {};

	out_begin();
	out_target(target);
	out_implied(list);
	if (out_format == FORMAT_TEXT && !brief)
		print_legend(target->wiring);

	out_table("routes");
	for (uint32_t entry = 0; entry < list->count; entry += route.fanout, route.number++) {
		route.request = &list->items[entry];
		route.answers = &answers[entry];
		route.fanout = request_length(list, entry);
		out_route(&route);
		if (route.answers->status < ARRAY_SIZE(totals))
			totals[route.answers->status]++;
	}
	out_close();

	if (out_format == FORMAT_TEXT && route.number > 1) {
		if (!brief)
			putchar('\n');
		print_totals(totals, route.number);
	}
	out_end();
	free(route.outputs);
}
