// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl machines: list the presets, and where each parameter comes from. */
#include "output/output.h"
#include "parse/preset.h"

static const char *const origins[] = {
	[PUBLISHED] = "published",
	[ASSUMED] = "assumed",
	[FITTED] = "fitted",
};

/* The input has a bit for each machine that is named. */
static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	unsigned int *named = state->input;

	if (key != ARGP_KEY_ARG)
		return ARGP_ERR_UNKNOWN;
	*named |= 1U << (machine_find(arg) - machines);
	return 0;
}

static void show_machine(const struct machine *machine)
{
	out_text("%s: %s\n", machine->name, machine->title);
	OUT_FIELDS(F_STRING("name", NULL, machine->name), F_STRING("title", NULL, machine->title));
	out_table("parameters");
	for (const struct machine_parameter *p = machine->parameters; p->flag; p++)
		OUT_ROW(F_STRING("option", "Option", p->flag + 2, .width = 13),
			F_STRING("value", "Value", p->value, .width = 8),
			F_STRING("origin", "Origin", origins[p->origin], .width = 9),
			F_STRING("note", "Note", p->note));
	out_close();
}

int cmd_machines(int argc, char **argv)
{
	static const struct argp_child children[] = { { .argp = &output_argp }, {} };
	static const struct argp argp = {
		.parser = parse_option,
		.args_doc = "[NAME...]",
		.doc = "List the presets of --machine, and where each parameter comes from.",
		.children = children,
	};
	const char *gap = "";
	unsigned int named = 0;

	parse_arguments(&argp, argc, argv, &named);
	if (out_format == FORMAT_JSON) {
		out_begin();
		out_array("machines");
	}
	for (const struct machine *machine = machines; machine->name; machine++) {
		if (named && !(named & 1U << (machine - machines)))
			continue;
		out_text("%s", gap);
		gap = "\n";
		if (out_format == FORMAT_JSON) {
			out_object(NULL);
			show_machine(machine);
			out_close();
		} else {
			out_begin();
			show_machine(machine);
			out_end();
		}
	}
	if (out_format == FORMAT_JSON) {
		out_close();
		out_end();
	}
	return STATUS_DONE;
}
