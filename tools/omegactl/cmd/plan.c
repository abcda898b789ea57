// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl plan: split requests into the fewest passes that are free of conflict. */
#include "cli.h"
#include "output/names.h"
#include "output/plan.h"
#include "parse/arguments.h"
#include "picture/picture.h"

static struct {
	struct network_options network;
	struct request_options requests;
	bool crosstalk_free;
	uint32_t pass;
	bool settings;
	bool conflicts;
	struct picture_options picture;
} config;

static void parse_options(int argc, char **argv)
{
	ADD_OPTIONS(GROUP_FIRST,
		    { "--crosstalk-free", NULL,
		      "Allow one circuit in each switch, as optical fabrics need",
		      .given = &config.crosstalk_free },
		    { "--conflicts", NULL,
		      "List each link that several requests need, and those requests",
		      .given = &config.conflicts },
		    { "--pass", "N",
		      "Print only the requests of pass N, for route or hold, and draw only that",
		      .count = &config.pass, .max = OMEGA_MAX_BATCH },
		    { "--settings", NULL,
		      "Give the switch settings above 64 ports too; with --pass, only those",
		      .given = &config.settings });
	add_request_options(&config.requests);
	add_topology_options(&config.network);
	add_picture_options(&config.picture);
	add_output_options();
	parse_arguments(argc, argv, "REQUEST...",
			"Split requests into the fewest passes that are each free of conflict.\n"
			"\vThe picture of -o has a panel for each pass.");
	picture_check_options(&config.picture);
	if (config.pass && (out_format != FORMAT_TEXT || config.conflicts))
		die("--pass prints only one pass; leave out --json, --csv and --conflicts");
	if ((config.settings || config.conflicts) && out_format == FORMAT_CSV)
		die("CSV has no place for --%s; use --json",
		    config.settings ? "settings" : "conflicts");
}

/* Each panel starts the colours afresh, unless there are hues enough for the whole plan. */
static size_t list_routes(const struct plan_result *result, const struct omega_pass *pass,
			  struct omega_request *entries, struct picture_route *routes)
{
	const bool few = result->numbers[result->list.count - 1] < PICTURE_HUES;
	size_t count = 0;

	for (uint32_t i = 0; i < pass->count; i++)
		entries[i] = plain_entry(result->target.wiring, &pass->requests[i]);
	for (uint32_t i = 0; i < pass->count; i += routes[count++].count)
		routes[count] = (struct picture_route) {
			.entries = &entries[i],
			.count = pass_request_length(pass, i),
			.colour = few ? result->numbers[pass->origins[i]] : count,
			.answer = { .status = OMEGA_GRANTED, .path = entries[i].path },
		};
	return count;
}

static void draw_plan(const struct plan_result *result)
{
	const struct omega_wiring *wiring = result->target.wiring;
	const char *file = config.picture.file, *title = config.picture.title;
	const uint32_t first = config.pass ? config.pass - 1 : 0;
	const uint32_t count = config.pass ? 1 : result->plan->passes;
	const bool bare = count == 1 && title && !*title;
	const struct name network = name_network(wiring);
	struct omega_request *entries __autofree = xcalloc(result->list.count, sizeof(*entries));
	struct picture_route *routes __autofree = xcalloc(result->list.count, sizeof(*routes));
	struct picture_panel *panels __autofree = xcalloc(count, sizeof(*panels));
	struct phrase *titles __autofree = xcalloc(count, sizeof(*titles));
	const struct phrase summary = plan_summary(result);

	if (count > picture_max_panels(file))
		die("the plan has %u passes, and this picture holds at most %u;\n"
		    "a .pdf holds %u, and --pass N draws one",
		    count, picture_max_panels(file), picture_max_panels(".pdf"));
	for (uint32_t i = 0, used = 0; i < count; i++) {
		const struct omega_pass *pass = &result->plan->schedule[first + i];

		titles[i] = phrase("Pass %u", first + i + 1);
		panels[i] = (struct picture_panel) {
			.title = bare ? NULL : titles[i].text,
			.routes = &routes[used],
			.count = list_routes(result, pass, &entries[used], &routes[used]),
		};
		used += pass->count;
	}
	picture_write(file, &(const struct picture) {
		.wiring = wiring,
		.faults = result->target.faults,
		.fault_count = result->target.fault_count,
		.title = title ?: summary.text,
		.subtitle = network.text,
		.panels = panels,
		.panel_count = count ?: 1,
	});
}

static void print_one_pass(const struct plan_result *result, uint32_t number, bool settings)
{
	const struct omega_plan *plan = result->plan;

	if (settings)
		report_switches(result->target.wiring, &plan->schedule[number - 1], "");
	else
		print_pass(result->target.wiring, &plan->schedule[number - 1], "\n");
	if (plan->unreachable.count)
		note("some requests are unreachable; leave out --pass to see them");
}

static uint32_t *number_requests(const struct request_list *list)
{
	uint32_t *numbers = xcalloc(list->count, sizeof(*numbers));

	for (uint32_t i = 1; i < list->count; i++)
		numbers[i] = numbers[i - 1] + !(list->items[i].flags & OMEGA_REQUEST_BRANCH);
	return numbers;
}

int cmd_plan(int argc, char **argv)
{
	static struct plan_result result;
	struct target *target = &result.target;
	uint32_t flags;

	parse_options(argc, argv);
	target_open(target, &config.network, TARGET_NO_FABRIC);
	requests_load(&result.list, &config.requests, target->wiring, true);

	flags = config.crosstalk_free ? OMEGA_PLAN_CROSSTALK_FREE : 0;
	result.numbers = number_requests(&result.list);
	result.crosstalk_free = config.crosstalk_free;
	result.settings = config.settings || target->wiring->network.ports <= SETTINGS_PORTS;
	result.plan = omega_plan_new(target->wiring, result.list.items, result.list.count,
				     target->faults, target->fault_count, flags);
	if (!result.plan)
		die_errno("cannot plan");
	if (config.conflicts)
		result.conflicts = omega_conflicts(target->wiring, result.list.items,
						   result.list.count, target->faults,
						   target->fault_count, flags,
						   &result.conflict_count);
	if (config.conflicts && !result.conflicts)
		die_errno("cannot list the conflicts");
	if (config.pass > result.plan->passes)
		die("--pass %u: the plan has only %u", config.pass, result.plan->passes);

	if (config.picture.file)
		draw_plan(&result);
	if (config.pass)
		print_one_pass(&result, config.pass, config.settings);
	else
		plan_report(&result);

	target_close(target);
	return result.plan->unreachable.count ? STATUS_REFUSED : STATUS_DONE;
}
