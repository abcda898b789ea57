// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The values of options, as people type them. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "output/names.h"
#include "parse/words.h"
#include "parse/values.h"

#define AT(what, typed) (&(const struct place){ .name = (what), .text = (typed) })

static struct word without_blanks(const char *text)
{
	struct word word = whole_word(text + strspn(text, " \t"));

	while (word.length && is_blank(word.text[word.length - 1]))
		word.length--;
	return word;
}

uint64_t parse_count(const char *what, const char *text, uint64_t min, uint64_t max)
{
	const struct word word = without_blanks(text);
	uint64_t value;

	if (!word_to_decimal(word, &value) || value < min || value > max ||
	    (value == UINT64_MAX && !listed("18446744073709551615", word)))
		place_die(AT(what, text),
			  "give a whole number from %ju to %ju, in plain digits", (uintmax_t)min,
			  (uintmax_t)max);
	return value;
}

bool read_real(const char *text, double *value, struct word *unit)
{
	char *end;

	text = without_blanks(text).text;
	*value = strtod(text, &end);
	*unit = without_blanks(end);
	return end > text && (is_digit(*text) || *text == '.') && !strpbrk(text, "xX");
}

/* Dividing would round twice, and 0.7% must be the very same number as 0.007. */
double from_percent(double value)
{
	return strtod(phrase("%.15g", value / 100).text, NULL);
}

double parse_fraction(const char *what, const char *text)
{
	struct word unit;
	double value;

	if (!read_real(text, &value, &unit) || (unit.length && !listed("%", unit)))
		place_die(AT(what, text), "give a share from 0 to 1, as in 0.3 or 30%%");
	if (!unit.length && value > 1 && value <= 100)
		place_die(AT(what, text), "a share runs from 0 to 1; did you mean %g%% or %g?",
			  value, value / 100);
	if (unit.length)
		value = from_percent(value);
	if (value > 1)
		place_die(AT(what, text), "a share runs from 0 to 1, which is 100%%");
	return value;
}

uint64_t parse_seconds(const char *what, const char *text)
{
	struct word unit;
	double value;

	if (listed("forever", without_blanks(text)))
		return OMEGA_FOREVER;
	if (!read_real(text, &value, &unit) || (unit.length && !listed("s ms", unit)))
		place_die(AT(what, text), "give seconds, as in 1.5 or 200ms, or 'forever'");
	value *= listed("ms", unit) ? 1e6 : 1e9;
	return value < 0x1p63 ? (uint64_t)value : OMEGA_FOREVER;
}

unsigned int parse_name(const char *what, const char *text, const char *const *names,
			unsigned int count)
{
	struct phrase choices = {};

	for (unsigned int i = 0; i < count; i++) {
		if (!names[i])
			continue;
		if (listed(names[i], without_blanks(text)))
			return i;
		choices = phrase("%s%s%s", choices.text, *choices.text ? ", " : "", names[i]);
	}
	place_die(AT(what, text), "choose from %s", choices.text);
}

uint32_t parse_ports(const char *text)
{
	const struct place *place = AT("--ports", text);
	uint32_t above = 2;
	uint64_t ports;

	if (!word_to_decimal(without_blanks(text), &ports) || ports < 2 || ports > OMEGA_MAX_PORTS)
		place_die(place, "give a power of two from 2 to %u, in plain digits",
			  OMEGA_MAX_PORTS);
	while (above < ports)
		above *= 2;
	if (above != ports)
		place_die(place, "the number of ports is a power of two; try --ports %u", above);
	return ports;
}

uint32_t parse_radix(const char *text)
{
	static const char *const radixes[] = { "2", "4", "8", "16" };

	return 2U << parse_name("--radix", text, radixes, ARRAY_SIZE(radixes));
}

uint32_t parse_extra_stages(const char *text)
{
	return parse_count("--extra-stages", text, 0, __builtin_ctz(OMEGA_MAX_PATHS));
}

uint32_t parse_port(const char *what, const char *text, const struct omega_wiring *wiring)
{
	return word_to_number(AT(what, NULL), without_blanks(text), "port", wiring->port_bits);
}

/* Reads the digits at *@at, if there are any. */
static bool take_digits(const char **at, uint64_t *value)
{
	const struct word digits = { *at, strspn(*at, "0123456789") };

	*at += digits.length;
	return word_to_decimal(digits, value);
}

struct omega_fault parse_fault(const char *what, const char *text,
			       const struct omega_wiring *wiring)
{
	const struct place *place = AT(what, text);
	const uint32_t ports = wiring->network.ports;
	const struct word word = without_blanks(text);
	const char *at = word.text;
	uint32_t stage, size;
	uint64_t row, output;
	bool good, is_link;

	if (!strncasecmp(at, "in", 2)) {
		const struct word port = { at + 2, word.length - 2 };
		const uint32_t line = word_to_number(place, port, "port", wiring->port_bits);

		return (struct omega_fault){ OMEGA_FAULT_LINK, line };
	}

	stage = toupper((unsigned char)*at) - 'A';
	good = isalpha((unsigned char)*at++) && take_digits(&at, &row);
	is_link = good && *at == '.';
	if (is_link) {
		at++;
		good = take_digits(&at, &output);
	}
	if (!good || at != word.text + word.length)
		place_die(place,
			  "name a switch (B3), one of its outputs (B3.1) or a source's line (in5)");
	if (stage >= wiring->stages)
		place_die(place, "this network's stages run from A to %c",
			  name_stage(wiring->stages - 1));
	size = wiring->switch_size[stage];
	if (row < 1 || row > ports / size)
		place_die(place, "the switches of stage %c run from %s to %s", name_stage(stage),
			  name_switch(stage, 0).text, name_switch(stage, ports / size - 1).text);
	if (!is_link)
		return (struct omega_fault){ OMEGA_FAULT_SWITCH, stage * ports + row - 1 };
	if (output >= size)
		place_die(place, "the outputs of a switch in stage %c run from 0 to %u",
			  name_stage(stage), size - 1);
	return (struct omega_fault){ OMEGA_FAULT_LINK,
				     (stage + 1) * ports + (row - 1) * size + output };
}

struct omega_fault *parse_faults(const char *what, const char *const *texts, size_t count,
				 const struct omega_wiring *wiring, uint32_t *total)
{
	static const char separators[] = ", ;+\t\r\n";
	struct omega_fault *faults = xcalloc(1, sizeof(*faults));

	*total = 0;
	for (size_t i = 0; i < count; i++) {
		char *list = xasprintf("%s", texts[i]), *rest;
		const char *name = strtok_r(list, separators, &rest) ?: "";

		for (; name; name = strtok_r(NULL, separators, &rest)) {
			if (!strcasecmp(name, "none"))
				continue;
			if (*total == OMEGA_MAX_FAULTS)
				die("more than %u faults; name fewer", OMEGA_MAX_FAULTS);
			faults = xgrow(faults, *total, sizeof(*faults));
			faults[(*total)++] = parse_fault(what, name, wiring);
		}
		free(list);
	}
	return faults;
}
