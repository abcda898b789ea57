// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl machines: list the presets, and where each parameter comes from. */
#include "output/output.h"
#include "parse/arguments.h"
#include "parse/preset.h"

static const char *const origins[] = {
	[PUBLISHED] = "published",
	[ASSUMED] = "assumed",
	[FITTED] = "fitted",
};

/* A bit for each machine that is named. */
static unsigned int named;

static void take_machine(const struct cli_option *, const char *text)
{
	named |= 1U << (machine_find(text) - machines);
}

static void parse_options(int argc, char **argv)
{
	ADD_OPTIONS(GROUP_COMMAND, { .take = take_machine });
	add_output_options();
	parse_arguments(argc, argv, "[NAME...]",
			"List the presets of --machine, and where each parameter comes from.");
}

static void show_machine(const struct machine *machine)
{
	const bool nested = out_format == FORMAT_JSON;

	out_text("%s: %s\n", machine->name, machine->title);
	out_object(NULL);
	if (nested)
		OUT_FIELDS(F_STRING("name", NULL, machine->name),
			   F_STRING("title", NULL, machine->title));
	out_table("parameters");
	for (const struct machine_parameter *p = machine->parameters; p->flag; p++)
		OUT_ROW(F_STRING(nested ? NULL : "name", NULL, machine->name),
			F_STRING(nested ? NULL : "title", NULL, machine->title),
			F_STRING("option", "Option", p->flag + 2, .width = 13),
			F_STRING("value", "Value", p->value, .width = 8),
			F_STRING("origin", "Origin", origins[p->origin], .width = 9),
			F_STRING("note", "Note", p->note));
	out_close();
	out_close();
}

int cmd_machines(int argc, char **argv)
{
	const char *gap = "";

	parse_options(argc, argv);
	out_begin();
	out_array("machines");
	for (const struct machine *machine = machines; machine->name; machine++) {
		if (named && !(named & 1U << (machine - machines)))
			continue;
		out_text("%s", gap);
		gap = "\n";
		show_machine(machine);
	}
	out_close();
	out_end();
	return STATUS_DONE;
}
