// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What a network is made of, and how many permutations it passes. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "output/counts.h"
#include "output/names.h"
#include "output/output.h"

/* Whole numbers up to this are exact in a double, and so in every reader of JSON. */
#define EXACT_MAX 0x1p53

/* @count switches of one @size. A network has one such kind, or two if its last stage differs. */
struct kind {
	uint32_t size;
	uint32_t count;
};

static double log10_factorial(uint32_t n)
{
	return lgamma(n + 1) / M_LN10;
}

static double factorial(uint32_t n)
{
	return n > 1 ? n * factorial(n - 1) : 1;
}

static void out_parts(const struct omega_wiring *wiring, const struct kind kinds[2])
{
	const uint32_t ports = wiring->network.ports, radix = wiring->network.radix;
	const uint32_t last = wiring->stages - 1, last_size = wiring->switch_size[last];
	struct phrase sizes = phrase("of %ux%u, A1 to %s", radix, radix,
				     name_switch(last, ports / last_size - 1).text);

	if (last_size != radix)
		sizes = phrase("%s, but %ux%u in stage %c", sizes.text, last_size, last_size,
			       name_stage(last));
	OUT_FIELDS(F_UINT("switches", "Switches", kinds[0].count + kinds[1].count,
			  .unit = sizes.text),
		   F_UINT("links", "Links", wiring->links,
			  .unit = phrase("with the ports' own lines; %u between stages",
					 last * ports).text),
		   F_UINT("paths", "Paths", wiring->paths, .unit = "between each pair"),
		   F_UINT("crosspoints", "Crosspoints", (last * radix + last_size) * ports,
			  .unit = phrase("where a crossbar has %llu", 1ULL * ports * ports).text));
}

/* "2^32", or "24^16 * 2^16". */
static struct name name_settings(const struct kind kinds[2])
{
	struct name name = {};

	for (int i = 0; i < 2 && kinds[i].count; i++)
		sprintf(strchr(name.text, '\0'), "%s%.0f^%u", i ? " * " : "",
			factorial(kinds[i].size), kinds[i].count);
	return name;
}

/* From its logarithm, as a share can be far too small for a double. */
static struct phrase name_percentage(double log10_share)
{
	/* What would be rounded up to 10 belongs to the next power. */
	const double exponent = floor(log10_share + 2 - log10(0.9995));

	if (floor(log10_share + 2) >= -4)
		return phrase("%.3g%%", 100 * pow(10, log10_share));
	return phrase("%.2fe%.0f%%", pow(10, log10_share + 2 - exponent), exponent);
}

/*
 * With one path for each pair, every way to set the switches gives a permutation
 * of its own. With more, many give the same one, and there is no formula.
 */
static void out_permutations(const struct target *target, const struct kind kinds[2])
{
	const uint32_t ports = target->wiring->network.ports;
	const struct name settings = name_settings(kinds);
	double count = 1, log10_count = 0, log10_share, share;
	const char *formula = settings.text;
	struct phrase text;

	for (int i = 0; i < 2; i++) {
		count *= pow(factorial(kinds[i].size), kinds[i].count);
		log10_count += kinds[i].count * log10_factorial(kinds[i].size);
	}
	log10_share = log10_count - log10_factorial(ports);
	share = log10_share < DBL_MIN_10_EXP ? NAN : pow(10, log10_share);

	if (target->fault_count) {
		text = phrase("none of %u! pass at once, since each needs every link", ports);
		formula = "0";
		count = 0;
		share = 0;
		log10_count = NAN;
	} else if (target->wiring->paths > 1) {
		text = phrase("not counted, as many of the %s settings give the same one",
			      settings.text);
		formula = NULL;
		count = NAN;
		share = NAN;
		log10_count = NAN;
	} else {
		text = phrase("%s of %u!, %s, pass at once%s", settings.text, ports,
			      name_percentage(log10_share).text,
			      count <= EXACT_MAX ? phrase(" (%.0f)", count).text : "");
	}
	OUT_FIELDS(F_STRING(NULL, "Permutations", text.text),
		   F_STRING("permutations.formula", NULL, formula),
		   count <= EXACT_MAX ? F_UINT("permutations.count", NULL, count) :
					F_NULL("permutations.count", NULL),
		   F_REAL("permutations.share", NULL, share),
		   F_REAL("permutations.log10_count", NULL, log10_count),
		   F_REAL("permutations.log10_share", NULL, log10_count - log10_factorial(ports)));
}

void out_counts(const struct target *target)
{
	const struct omega_wiring *wiring = target->wiring;
	struct kind kinds[2] = {
		{ .size = wiring->network.radix },
		{ .size = wiring->switch_size[wiring->stages - 1] },
	};

	for (uint32_t stage = 0; stage < wiring->stages; stage++)
		kinds[wiring->switch_size[stage] != kinds[0].size].count +=
			wiring->network.ports / wiring->switch_size[stage];
	out_parts(wiring, kinds);
	out_permutations(target, kinds);
}
