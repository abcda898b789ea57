// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl draw: a picture of a fabric, after it has answered any requests. */
#include <ctype.h>
#include <stdlib.h>

#include "cli.h"
#include "fabric/claim.h"
#include "output/names.h"
#include "output/output.h"
#include "parse/arguments.h"
#include "parse/requests.h"
#include "parse/switches.h"
#include "picture/picture.h"

static struct {
	struct network_options network;
	struct request_options requests;
	struct picture_options picture;
	bool question;
} config;

/**
 * struct scene - a fabric at one instant, and the routes to draw in it
 * @target: the fabric
 * @list: the requests
 * @answers: one for each entry of @list
 * @circuits: the snapshot's, one for each source
 * @links: the snapshot's
 * @held: entries that describe the circuits of others
 * @held_count: how many are in use
 * @routes: what to draw
 * @count: entries in @routes
 * @shades: of its hosts' queues, if they have any
 */
struct scene {
	struct target target;
	struct request_list list;
	struct omega_answer *answers;
	struct omega_circuit_state *circuits;
	struct omega_link_state *links;
	struct omega_request *held;
	uint32_t held_count;
	struct picture_route *routes;
	size_t count;
	struct picture_shades shades;
};

static void parse_options(int argc, char **argv)
{
	ADD_OPTIONS(GROUP_FIRST,
		    { "--question", NULL,
		      "Draw only the settings that --switches gives, and not the paths that they make",
		      .given = &config.question });
	add_request_options(&config.requests);
	add_topology_options(&config.network);
	add_picture_options(&config.picture);
	add_fabric_option();
	parse_arguments(argc, argv, "[REQUEST...]",
			"Draw the network with its circuits and faults, and what becomes of any requests.\n"
			"\vWithout -o it draws in the terminal.");
	picture_check_options(&config.picture);
}

/* The circuits are held only for as long as the snapshot takes. */
static void observe(struct scene *scene)
{
	struct target *target = &scene->target;
	const uint32_t ports = target->wiring->network.ports;
	bool failed;

	scene->circuits = xcalloc(ports, sizeof(*scene->circuits));
	scene->links = xcalloc(target->wiring->links, sizeof(*scene->links));
	scene->held = xcalloc(ports, sizeof(*scene->held));

	do {
		free(scene->answers);
		if (scene->list.count)
			scene->answers = claim(target, &scene->list, false, 0);
		failed = omega_snapshot(target->session, NULL, NULL, scene->circuits, scene->links);
	} while (failed && target_fall_back(target));
	if (failed || omega_release_all(target->session))
		session_die("read the fabric");
}

static void add_route(struct scene *scene, const struct omega_request *entries, uint32_t count,
		      const struct omega_answer *answer)
{
	struct picture_route *route;

	scene->routes = xgrow(scene->routes, scene->count, sizeof(*route));
	route = &scene->routes[scene->count++];
	*route = (struct picture_route) { .entries = entries, .count = count, .answer = *answer };
	if (answer->status != OMEGA_GRANTED) {
		route->remark = verdict(&scene->target, answer);
	} else if (scene->circuits[entries->src].flags & OMEGA_CIRCUIT_CUT) {
		route->remark = (struct phrase) { "cut by a fault" };
		route->cut = true;
	}
}

/* Adds the circuit that another file holds from @src, if there is one, once. */
static void add_held_circuit(struct scene *scene, uint32_t src)
{
	const struct omega_wiring *wiring = scene->target.wiring;
	const struct omega_link_state *last = &scene->links[wiring->links - wiring->network.ports];
	struct omega_circuit_state *circuit = &scene->circuits[src];
	struct omega_request *entries = &scene->held[scene->held_count];
	uint32_t count = 1;

	if (!circuit->fanout || circuit->flags & OMEGA_CIRCUIT_MINE)
		return;
	entries[0] = (struct omega_request) {
		src, circuit->dst, circuit->path, wiring->paths > 1 ? OMEGA_REQUEST_PATH : 0
	};
	for (uint32_t dst = 0; count < circuit->fanout && dst < wiring->network.ports; dst++)
		if (last[dst].holder == src && dst != circuit->dst)
			entries[count++] = (struct omega_request) {
				src, dst, 0, OMEGA_REQUEST_BRANCH
			};

	add_route(scene, entries, count,
		  &(const struct omega_answer) { .status = OMEGA_GRANTED, .path = circuit->path });
	scene->held_count += count;
	circuit->fanout = 0;
}

/* In a large network, requests bring along only the circuits that block them. */
static int list_routes(struct scene *scene)
{
	const uint32_t ports = scene->target.wiring->network.ports;
	int status = STATUS_DONE;

	if (ports <= PICTURE_WHOLE_PORTS || !scene->list.count)
		for (uint32_t src = 0; src < ports; src++)
			add_held_circuit(scene, src);

	for (uint32_t i = 0, length; i < scene->list.count; i += length) {
		const struct omega_answer *answer = &scene->answers[i];

		length = request_length(&scene->list, i);
		if (answer->status == OMEGA_BLOCKED)
			add_held_circuit(scene, answer->holder_src);
		if (answer->status != OMEGA_GRANTED)
			status = STATUS_REFUSED;
		add_route(scene, &scene->list.items[i], length, answer);
	}
	return status;
}

/* Circuits have first choice, so that no two of them share a colour. */
static void choose_colours(struct scene *scene)
{
	uint32_t colour = 0;

	for (int granted = 1; granted >= 0; granted--)
		for (size_t i = 0; i < scene->count; i++)
			if (route_granted(&scene->routes[i]) == granted)
				scene->routes[i].colour = colour++;
}

static void draw_scene(const struct scene *scene)
{
	const struct target *target = &scene->target;
	const char *topology = omega_topology_name(omega_wiring_topology(target->wiring));
	const bool partly = target->wiring->network.ports > PICTURE_WHOLE_PORTS && scene->count;
	const struct phrase title = phrase("%c%s network", toupper(*topology), topology + 1);
	const struct phrase subtitle = phrase("%s%s", name_network(target->wiring).text,
					      partly ? "; only the switches on these paths" : "");
	const struct picture picture = {
		.wiring = target->wiring,
		.faults = target->faults,
		.fault_count = target->fault_count,
		.title = config.picture.title ?: title.text,
		.subtitle = subtitle.text,
		.panels = &(const struct picture_panel) { NULL, scene->routes, scene->count },
		.panel_count = 1,
		.shades = scene->shades.amounts ? &scene->shades : NULL,
		.settings = config.question ? scene->list.switches->inputs : NULL,
	};

	if (config.picture.file)
		picture_write(config.picture.file, &picture);
	out_begin();
	out_target(target);
	if (!config.question)
		out_implied(&scene->list);
	if (!config.picture.file)
		picture_print(&picture);
	out_end();
}

static void check_question(const struct scene *scene)
{
	const struct request_list *list = &scene->list;

	if (!list->switches || list->count != list->switches->count)
		die("--question draws what --switches gives, and takes no other requests;\n"
		    "'omegactl plan' prints the --switches for any");
	if (scene->target.wiring->network.ports > PICTURE_WHOLE_PORTS)
		die("--question needs the whole network, which is drawn up to %u ports",
		    PICTURE_WHOLE_PORTS);
}

/* Returns the exit status. */
static int find_routes(struct scene *scene)
{
	int status;

	if (scene->list.count > PICTURE_MAX_ENTRIES)
		die("%u requests are too many to draw; a picture holds at most %u",
		    scene->list.count, PICTURE_MAX_ENTRIES);
	scene->shades = picture_watch_queues(&scene->target);
	observe(scene);
	status = list_routes(scene);
	choose_colours(scene);
	return status;
}

int cmd_draw(int argc, char **argv)
{
	static struct scene scene;
	int status = STATUS_DONE;

	parse_options(argc, argv);
	target_open(&scene.target, &config.network, TARGET_EITHER);
	requests_load(&scene.list, &config.requests, scene.target.wiring, false);
	if (config.question)
		check_question(&scene);
	else
		status = find_routes(&scene);
	draw_scene(&scene);

	target_close(&scene.target);
	return status;
}
