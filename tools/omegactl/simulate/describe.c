// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A run's options, as fields, as they are typed, or in words. */
#include <inttypes.h>
#include <string.h>

#include "options.h"

/* Longer values, such as a list of destinations, are cut short in a description. */
#define DESCRIBED_LENGTH 48

struct field settings_field(const struct settings *settings, enum option_id id)
{
	const struct sim_option *option = &sim_options[id];
	const struct setting *setting = &settings->of[id];
	struct field field = F_NULL(option->key, option->title);

	field.unit = option->unit;
	if (option->kind == KIND_FLAG) {
		field.type = FIELD_BOOL;
		field.truth = setting->number;
	} else if (option->kind > KIND_REAL) {
		field.type = FIELD_STRING;
		field.string = setting->text;
	} else if (setting->set && option->kind <= KIND_POWER) {
		field.type = FIELD_UINT;
		field.uint = setting->number;
	} else if (setting->set) {
		field.type = FIELD_REAL;
		field.real = from_billionths(setting->number);
	}
	return field;
}

char *settings_value(const struct settings *settings, enum option_id id)
{
	const struct field field = settings_field(settings, id);

	switch (field.type) {
	case FIELD_UINT:
		return xasprintf("%" PRIu64, field.uint);
	case FIELD_REAL:
		return xasprintf("%.9g", field.real);
	case FIELD_BOOL:
		return xasprintf("%s", sim_options[id].words[field.truth]);
	case FIELD_STRING:
		return xasprintf("%s", field.string ?: "none");
	default:
		return xasprintf("none");
	}
}

static struct phrase short_value(const struct settings *settings, enum option_id id)
{
	char *value __autofree = settings_value(settings, id);
	int length = strnlen(value, DESCRIBED_LENGTH);

	/* Cut between characters, not within one. */
	while (length && (value[length] & 0xc0) == 0x80)
		length--;
	return phrase("%.*s%s", length, value, value[length] ? "..." : "");
}

static char *as_flag(const struct settings *settings, enum option_id id, const char *value)
{
	const struct sim_option *option = &sim_options[id];

	if (!settings->of[id].set)
		return NULL;
	if (option->kind == KIND_FLAG)
		return xasprintf("%s%s", option->flag, settings->of[id].number ? "" : "=off");
	return option->argument ? xasprintf("%s %s", option->flag, value) : xasprintf("%s", value);
}

static char *as_phrase(const struct settings *settings, enum option_id id, const char *value)
{
	const struct sim_option *option = &sim_options[id];
	const struct setting *setting = &settings->of[id];
	const char *after = strchr(option->phrase, '#') + 1, *end = strchrnul(after, '~');
	const struct phrase percent = phrase("%g%%", 100 * from_billionths(setting->number));

	if (setting->unused && !setting->set)
		return NULL;
	if (!setting->set)
		return xasprintf("%s: none", option->title);
	if (id == OPT_QUEUEING && setting->number == QUEUEING_DAMQ)
		return xasprintf("DAMQs");
	if (id == OPT_LENGTH && settings->of[OPT_LANES].set)
		return xasprintf("packets of %s flit%s", value, plural(setting->number));
	if (id == OPT_HOT_FRACTION)
		value = percent.text;
	return xasprintf("%.*s%s%.*s%s%s", (int)(after - 1 - option->phrase), option->phrase, value,
			 (int)(end - after), after, *end ? plural(setting->number) : "",
			 *end ? end + 1 : "");
}

/* @spell gives an option's words, or NULL to leave it out. */
static char *describe(const struct settings *settings, uint64_t mask, size_t width,
		      const char *comma,
		      char *(*spell)(const struct settings *, enum option_id, const char *))
{
	struct text text = {};
	size_t column = 0;

	for (enum option_id id = 0; id < OPTIONS; id++) {
		char *words __autofree = NULL;

		if (mask & OPTION_BIT(id))
			words = spell(settings, id, short_value(settings, id).text);
		if (!words)
			continue;
		if (column + strlen(words) > width)
			column = 0;
		text_add(&text, "%s%s%s", text.length ? comma : "",
			 column ? " " : text.length ? "\n" : "", words);
		column += strlen(words) + strlen(comma) + 1;
	}
	return text.bytes ?: xcalloc(1, 1);
}

char *settings_describe(const struct settings *settings, uint64_t mask, size_t width)
{
	return describe(settings, mask, width, "", as_flag);
}

char *settings_in_words(const struct settings *settings, uint64_t mask, size_t width)
{
	return describe(settings, mask, width, ",", as_phrase);
}
