// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A plan as text, JSON or CSV. */
#include <stdio.h>
#include <sys/param.h>

#include "output/explain.h"
#include "output/names.h"
#include "output/plan.h"
#include "parse/switches.h"

/* The settings of one stage go on in a new line after this column. */
#define WRAP_COLUMN 76

static uint32_t count_requests(const struct omega_pass *pass)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < pass->count; i += pass_request_length(pass, i))
		count++;
	return count;
}

struct phrase plan_summary(const struct plan_result *result)
{
	const struct omega_plan *plan = result->plan;
	const uint32_t lost = count_requests(&plan->unreachable);
	uint32_t count = 0;

	for (uint32_t i = 0; i < plan->passes; i++)
		count += count_requests(&plan->schedule[i]);
	return phrase("%u request%s in %u %spass%s: %s%s", count, plural(count), plan->passes,
		      result->crosstalk_free ? "crosstalk-free " : "",
		      plan->passes == 1 ? "" : "es",
		      plan->optimal ? "optimal" : "not proved optimal",
		      lost ? phrase("; %u unreachable", lost).text : "");
}

static struct phrase explain_bound(const struct omega_wiring *wiring,
				   const struct omega_bound *bound)
{
	const bool link = bound->reason == OMEGA_BOUND_LINK;
	const struct omega_fault part = { link ? OMEGA_FAULT_LINK : OMEGA_FAULT_SWITCH,
					  bound->index };

	if (bound->reason == OMEGA_BOUND_TRIVIAL)
		return phrase(bound->passes ? "any request needs a pass" :
					      "no request can be served");
	if (bound->reason == OMEGA_BOUND_SEARCH)
		return phrase("exhaustive search shows that %u requests do not fit in %u",
			      bound->requests, bound->passes - 1);
	if (bound->choices == 1)
		return phrase("%u requests need %s %s", bound->requests, link ? "link" : "switch",
			      name_fault(wiring, &part).text);
	return phrase("%u requests share %u %s, the first of them %s", bound->requests,
		      bound->choices, link ? "links" : "switches", name_fault(wiring, &part).text);
}

void print_pass(const struct omega_wiring *wiring, const struct omega_pass *pass,
		const char *separator)
{
	struct omega_request *entries __autofree = xcalloc(pass->count, sizeof(*entries));

	for (uint32_t i = 0; i < pass->count; i++)
		entries[i] = plain_entry(wiring, &pass->requests[i]);
	for (uint32_t i = 0, length; i < pass->count; i += length) {
		length = pass_request_length(pass, i);
		print_request(&entries[i], length);
		fputs(i + length < pass->count ? separator : "\n", stdout);
	}
}

/* The @count outputs of one switch that are in use. */
struct setting {
	uint32_t stage;
	uint32_t size;
	const struct omega_hop *hops;
	uint32_t count;
};

static struct setting first_setting(const struct omega_wiring *wiring, const struct omega_hop *hops,
				    const struct omega_hop *end)
{
	const uint32_t stage = hops->link / wiring->network.ports - 1;
	struct setting setting = { stage, wiring->switch_size[stage], hops, 1 };

	while (hops + setting.count < end &&
	       hops[setting.count].link / setting.size == hops->link / setting.size)
		setting.count++;
	return setting;
}

/* Only a 2x2 switch has a name for each of its states. */
static const char *setting_state(const struct setting *setting)
{
	uint32_t outputs = 0;

	for (uint32_t i = 0; i < setting->count; i++)
		if (setting->hops[i].in == setting->hops->in)
			outputs |= 1U << setting->hops[i].out;
	return setting->size == 2 ? name_switch_state(2, setting->hops->in, outputs) : NULL;
}

/* Returns the characters printed. */
static int print_setting(const struct setting *setting)
{
	const char *state = setting_state(setting);
	int length = printf("%s", name_switch(setting->stage, setting->hops->row).text);

	if (state)
		return length + printf(" %s", state);
	for (uint32_t i = 0; i < setting->count; i++)
		length += printf(" %u>%u", setting->hops[i].in, setting->hops[i].out);
	return length;
}

static void json_setting(const struct setting *setting)
{
	const char *state = setting_state(setting);
	const struct omega_hop *hop = setting->hops, *end = hop + setting->count;
	const struct name name = name_switch(setting->stage, hop->row);

	out_object(NULL);
	OUT_FIELDS(F_STRING("switch", NULL, name.text),
		   F_STRING("state", NULL, state, .absent = !state));
	out_array("inputs");
	for (uint32_t out = 0; out < setting->size; out++) {
		const bool used = hop < end && hop->out == out;

		OUT_FIELDS(used ? F_UINT("", NULL, hop->in) : F_NULL("", NULL));
		hop += used;
	}
	out_close();
	out_close();
}

static struct omega_hop *list_hops(const struct omega_wiring *wiring, const struct omega_pass *pass,
				   uint32_t *count)
{
	struct omega_hop *hops = omega_pass_settings(wiring, pass, count);

	if (!hops)
		die_errno("cannot list the settings");
	return hops;
}

void report_switches(const struct omega_wiring *wiring, const struct omega_pass *pass,
		     const char *label)
{
	uint32_t count;
	struct omega_hop *hops __autofree = list_hops(wiring, pass, &count);
	char *switches __autofree = switches_write(wiring, hops, count);

	out_text("%s%s\n", label, switches);
	OUT_FIELDS(F_STRING("", NULL, switches));
}

/* A value of --switches names every switch, so it can be far longer than the pass is. */
static bool shows_switches(const struct omega_wiring *wiring)
{
	return wiring->network.ports <= SETTINGS_PORTS;
}

static void report_settings(const struct omega_wiring *wiring, const struct omega_pass *pass)
{
	uint32_t count, stage = OMEGA_NONE;
	struct omega_hop *hops __autofree = list_hops(wiring, pass, &count);
	struct setting setting;
	int column = 0;

	for (uint32_t i = 0; i < count; i += setting.count) {
		setting = first_setting(wiring, &hops[i], &hops[count]);
		if (out_format == FORMAT_JSON) {
			json_setting(&setting);
			continue;
		}
		if (setting.stage != stage || column > WRAP_COLUMN)
			column = printf(i ? "\n  " : "  ");
		else
			column += printf(", ");
		column += print_setting(&setting);
		stage = setting.stage;
	}
	out_text("\n");
}

/* A multicast has more links than destinations, so at each it gets only what a name holds. */
static struct name name_briefly(const struct request_list *list, uint32_t entry)
{
	const struct omega_request *request = &list->items[entry];
	const uint32_t most = MIN(list->count - entry, sizeof(struct name));

	return name_request(request, omega_request_length(request, most, 0));
}

static void report_conflict(const struct plan_result *result, const struct omega_conflict *conflict)
{
	const struct omega_fault part = {
		.kind = result->crosstalk_free ? OMEGA_FAULT_SWITCH : OMEGA_FAULT_LINK,
		.index = conflict->index,
	};
	const struct name name = name_fault(result->target.wiring, &part);

	out_text("  %s:", name.text);
	out_object(NULL);
	OUT_FIELDS(F_STRING(result->crosstalk_free ? "switch" : "link", NULL, name.text));
	out_array("requests");
	for (uint32_t i = 0; i < conflict->count; i++) {
		const uint32_t entry = conflict->origins[i];

		OUT_FIELDS(F_UINT("", NULL, result->numbers[entry]));
		if (out_format == FORMAT_TEXT) {
			putchar_unlocked(' ');
			fputs_unlocked(name_briefly(&result->list, entry).text, stdout);
		}
	}
	out_close();
	out_close();
	out_text("\n");
}

static void report_conflicts(const struct plan_result *result)
{
	if (!result->conflicts)
		return;
	out_text("\n%s that several requests need: %u\n",
		 result->crosstalk_free ? "Switches" : "Links", result->conflict_count);
	out_array("conflicts");
	for (uint32_t i = 0; i < result->conflict_count; i++)
		report_conflict(result, &result->conflicts[i]);
	out_close();
}

static void report_text(const struct plan_result *result, const char *reason)
{
	const struct omega_wiring *wiring = result->target.wiring;
	const struct omega_plan *plan = result->plan;

	printf("%s.\nLower bound %u: %s.\n", plan_summary(result).text, plan->bound.passes,
	       reason);
	if (!result->settings)
		printf("Add --settings to see how each switch is set.\n");
	report_conflicts(result);
	for (uint32_t i = 0; i < plan->passes; i++) {
		printf("%sPass %u: ", result->settings || !i ? "\n" : "", i + 1);
		print_pass(wiring, &plan->schedule[i], " ");
		if (result->settings)
			report_settings(wiring, &plan->schedule[i]);
		if (shows_switches(wiring))
			report_switches(wiring, &plan->schedule[i], "  --switches ");
	}
	if (plan->unreachable.count) {
		printf("\nUnreachable: ");
		print_pass(wiring, &plan->unreachable, " ");
	}
}

/* A row for each destination. @number counts from 1, and is 0 for the requests in no pass. */
static void report_entries(const struct plan_result *result, const struct omega_pass *pass,
			   uint32_t number)
{
	const struct omega_request *head = pass->requests;

	for (uint32_t i = 0; i < pass->count; i++) {
		const struct omega_request *entry = &pass->requests[i];

		if (entry->flags != OMEGA_REQUEST_BRANCH)
			head = entry;
		OUT_ROW(F_UINT("pass", NULL, number,
			       .absent = !number || out_format == FORMAT_JSON),
			F_UINT("request", NULL, result->numbers[pass->origins[i]]),
			F_UINT("src", NULL, entry->src),
			F_UINT("dst", NULL, entry->dst),
			F_UINT("path", NULL, head->path,
			       .absent = head->flags != OMEGA_REQUEST_PATH));
	}
}

static void json_settings(const struct omega_wiring *wiring, const struct omega_plan *plan)
{
	out_array("settings");
	for (uint32_t i = 0; i < plan->passes; i++) {
		out_array(NULL);
		report_settings(wiring, &plan->schedule[i]);
		out_close();
	}
	out_close();
	if (!shows_switches(wiring))
		return;
	out_array("switches");
	for (uint32_t i = 0; i < plan->passes; i++)
		report_switches(wiring, &plan->schedule[i], "");
	out_close();
}

/* In CSV the rows of all these tables make one. */
static void report_data(const struct plan_result *result)
{
	const struct omega_plan *plan = result->plan;

	out_array("schedule");
	for (uint32_t i = 0; i < plan->passes; i++) {
		out_table(NULL);
		report_entries(result, &plan->schedule[i], i + 1);
		out_close();
	}
	out_close();
	out_table("unreachable");
	report_entries(result, &plan->unreachable, 0);
	out_close();
	if (out_format == FORMAT_CSV)
		return;
	report_conflicts(result);
	if (result->settings)
		json_settings(result->target.wiring, plan);
	else
		OUT_FIELDS(F_NULL("settings", NULL));
}

void plan_report(const struct plan_result *result)
{
	const struct omega_plan *plan = result->plan;
	const struct phrase reason = explain_bound(result->target.wiring, &plan->bound);

	out_begin();
	out_target(&result->target);
	out_implied(&result->list);
	OUT_FIELDS(F_BOOL("crosstalk_free", NULL, result->crosstalk_free),
		   F_UINT("passes", NULL, plan->passes),
		   F_UINT("lower_bound", NULL, plan->bound.passes),
		   F_STRING(out_format == FORMAT_JSON ? "lower_bound_reason" : NULL, NULL,
			    reason.text),
		   F_BOOL("optimal", NULL, plan->optimal));
	if (out_format == FORMAT_TEXT)
		report_text(result, reason.text);
	else
		report_data(result);
	out_end();
}
