// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl fault: break, mend and list the shared fabric's links and switches. */
#include "fabric/child.h"
#include "output/damage.h"
#include "output/explain.h"
#include "output/names.h"
#include "output/output.h"
#include "parse/arguments.h"
#include "parse/values.h"

enum action {
	ACTION_LIST,
	ACTION_ADD,
	ACTION_CLEAR,
};

static const char *const actions[] = {
	[ACTION_LIST] = "list",
	[ACTION_ADD] = "add",
	[ACTION_CLEAR] = "clear",
};

static struct {
	enum action action;
	const char **places;
	size_t count;
	bool pairs;
} config;

static void take_word(const struct cli_option *option, const char *text)
{
	if (!option->state->arg_num) {
		config.action = parse_name("fault", text, actions, ARRAY_SIZE(actions));
		return;
	}
	if (config.action == ACTION_LIST)
		die("'fault list' lists every fault, and takes no '%s'", text);
	config.places = xgrow(config.places, config.count, sizeof(*config.places));
	config.places[config.count++] = text;
}

static void parse_options(int argc, char **argv)
{
	ADD_OPTIONS(GROUP_COMMAND, { .take = take_word });
	add_pairs_option(&config.pairs);
	add_output_options();
	add_shared_options();
	parse_arguments(argc, argv, "add WHERE... [-- COMMAND...]\nclear [WHERE...]\nlist",
			"Break, mend and list the shared fabric's links and switches.\vWHERE is a switch (B3), one of its outputs (B3.1) or a source's line (in5). With a COMMAND, the faults last while it runs, and the output and exit status are its own. 'clear' alone mends everything but the faults of such commands. Changes to the default fabric need CAP_SYS_ADMIN.");
	if (config.action == ACTION_ADD && !config.count)
		die("say what to break, as in B3 (a switch), B3.1 (a link) or in5");
}

static void set_faults(const struct target *target, uint32_t flags,
		       const struct omega_fault *faults, uint32_t count)
{
	if (omega_set_faults(target->session, flags, faults, count))
		session_die("change the shared fabric's faults");
}

static void note_fault_holders(struct target *target)
{
	const struct users *users = &target->users;

	users_read(&target->users, target);
	for (const struct omega_user *user = users->items; user != users->end; user++)
		if (user->kind == OMEGA_USER_FAULTS)
			note("another process%s holds %u fault%s until it ends",
			     name_process(user).text, user->count, plural(user->count));
}

/* With no @faults, mends all. Only lasting faults can be mended, so what is left is a file's. */
static void clear(struct target *target, const struct omega_fault *faults, uint32_t count)
{
	bool any_left = false;

	set_faults(target, faults ? OMEGA_FAULTS_CLEAR : OMEGA_FAULTS_REPLACE, faults, count);
	for (uint32_t i = 0; i < count; i++)
		if (!target_has_fault(target, &faults[i]))
			note("%s was not among the faults",
			     name_fault(target->wiring, &faults[i]).text);

	target_read_faults(target);
	if (!faults) {
		faults = target->faults;
		count = target->fault_count;
	}
	for (uint32_t i = 0; i < count; i++) {
		const struct name name = name_fault(target->wiring, &faults[i]);
		const struct omega_fault cause = faults[i].kind == OMEGA_FAULT_LINK ?
						 fault_behind(target, faults[i].index) : faults[i];

		if (target_has_fault(target, &faults[i])) {
			note("%s stays broken", name.text);
			any_left = true;
		} else if (target_has_fault(target, &cause)) {
			note("%s stays broken, because its switch %s is", name.text,
			     name_fault(target->wiring, &cause).text);
		}
	}
	if (any_left)
		note_fault_holders(target);
}

int cmd_fault(int argc, char **argv)
{
	char **command = child_split(&argc, argv);
	struct omega_fault *faults __autofree = NULL;
	struct target target __cleanup(target_close) = {};
	uint32_t count;

	parse_options(argc, argv);
	if (command && config.action != ACTION_ADD)
		die("only 'fault add' runs a command");
	target_open(&target, NULL, TARGET_SHARED);
	faults = parse_faults(NULL, config.places, config.count, target.wiring, &count);

	if (command) {
		set_faults(&target, OMEGA_FAULTS_OWN, faults, count);
		return child_run(command, false);
	}

	if (config.action == ACTION_ADD) {
		set_faults(&target, 0, faults, count);
		target_read_faults(&target);
	} else if (config.action == ACTION_CLEAR) {
		clear(&target, config.count ? faults : NULL, count);
	}
	out_begin();
	out_target(&target);
	out_damage(&target, config.pairs);
	out_end();
	return STATUS_DONE;
}
