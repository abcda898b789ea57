// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Switch settings as text. A stage has a character for each switch, which is
 * input XOR output, or one for each output, which is the input that feeds it.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "output/names.h"
#include "parse/cells.h"
#include "parse/switches.h"

#define IDLE		'-'
#define PUNCTUATION	"\n]};|, \t\r[{.\"'"
/* Several times what the largest network needs. */
#define MAX_TEXT	(16 << 20)

static const char digits[] = "0123456789abcdef";
/* Of a 2x2 switch, from its upper and its lower input. */
static const char broadcasts[] = "ul";
static const struct place place = { .name = "--switches" };

static char *read_lines(const char *path)
{
	struct input input;
	const char *line;
	struct text text = {};

	input_open(&input, path);
	while ((line = input_line(&input))) {
		if (!line_comment(line))
			text_add(&text, "%.*s\n", (int)line_content(line).length, line);
		if (text.length > MAX_TEXT)
			place_die(&place, "%s is longer than the settings of any network", path);
	}
	input_close(&input);
	return text.bytes ?: xcalloc(1, 1);
}

/* Only the settings in @stage, in lower case, for free(). */
static char *squeeze(struct word stage)
{
	char *settings = xcalloc(stage.length + 1, 1), *to = settings;

	for (size_t i = 0; i < stage.length; i++)
		if (!strchr(PUNCTUATION, stage.text[i]))
			*to++ = tolower((unsigned char)stage.text[i]);
	return settings;
}

/* Returns how many stages there are, if each stops at one of @ends. */
static uint32_t split_at(const char *text, const char *ends, struct word stages[OMEGA_MAX_STAGES])
{
	uint32_t count;

	for (count = 0; *(text += strspn(text, PUNCTUATION)); count++) {
		const struct word stage = { text, strcspn(text, ends) };

		if (count < OMEGA_MAX_STAGES)
			stages[count] = stage;
		text += stage.length;
	}
	return count;
}

/* A mark may part stages or switches. Each way only adds cuts, so those that fit all agree. */
static void split_stages(const char *text, const struct omega_wiring *wiring,
			 struct word stages[OMEGA_MAX_STAGES])
{
	static const char *const ends[] = { "\n]}", "\n]};|", "\n]};|,", "\n]};|, \t" };
	uint32_t likeliest = 0;

	for (size_t way = 0; way < ARRAY_SIZE(ends); way++) {
		const uint32_t count = split_at(text, ends[way], stages);

		if (count == wiring->stages)
			return;
		if (likeliest < 2)
			likeliest = count;
	}
	place_die(&place, "it sets %u stage%s, but the network has %s;\n"
		  "put a comma after each stage, as in 1000,1110,0001, or set --ports",
		  likeliest, plural(likeliest), name_network(wiring).text);
}

/* The input that feeds output @out, by character @c, or -1 if that is no setting. */
static int input_of(char c, uint32_t size, uint32_t out, bool per_switch)
{
	const char *digit = memchr(digits, c, size), *broadcast = strchr(broadcasts, c);

	if (c == IDLE)
		return SWITCH_IDLE;
	if (digit)
		return (digit - digits) ^ (per_switch ? out : 0);
	return broadcast && per_switch && size == 2 ? broadcast - broadcasts : -1;
}

static void read_stage(uint8_t *inputs, const char *text, const struct omega_wiring *wiring,
		       uint32_t stage)
{
	const uint32_t ports = wiring->network.ports, size = wiring->switch_size[stage];
	const size_t length = strlen(text);
	const bool per_switch = length == ports / size;

	if (!per_switch && length != ports)
		place_die(&place, "stage %c has %u switch%s, but \"%s\" sets %zu;\n"
			  "give a digit for each, from the top, or set --ports and --radix",
			  name_stage(stage), ports / size, ports == size ? "" : "es",
			  excerpt(whole_word(text)).text, length);
	for (uint32_t line = 0; line < ports; line++) {
		const int input = input_of(text[per_switch ? line / size : line], size, line % size,
					   per_switch);

		if (input < 0)
			place_die(&place,
				  "\"%s\" has no setting for switch %s; write 0 to %c%s, or - for idle",
				  excerpt(whole_word(text)).text,
				  name_switch(stage, line / size).text, digits[size - 1],
				  size == 2 && per_switch ? ", u or l for a broadcast" : "");
		inputs[line] = input;
	}
}

static int compare_requests(const void *left, const void *right)
{
	const struct omega_request *a = left, *b = right;

	return a->src != b->src ? (a->src > b->src) - (a->src < b->src) : (int)(a->dst - b->dst);
}

/*
 * Lets every source's signal through, a stage at a time. On its way, its @dst
 * gathers the outputs that it took, which make its destination tag.
 */
static void trace_signals(struct switches *switches, const struct omega_wiring *wiring)
{
	const uint32_t ports = wiring->network.ports;
	struct omega_request *lines = switches->requests, *pins = xcalloc(ports, sizeof(*pins));

	for (uint32_t src = 0; src < ports; src++)
		lines[src].src = src;
	for (uint32_t stage = 0; stage < wiring->stages; stage++) {
		const uint8_t *inputs = &switches->inputs[(stage + 1) * ports];
		const uint32_t size = wiring->switch_size[stage];

		for (uint32_t line = 0; line < ports; line++)
			pins[omega_wiring_shuffle(wiring, stage, line)] = lines[line];
		for (uint32_t line = 0; line < ports; line++) {
			lines[line] = inputs[line] == SWITCH_IDLE ?
				      (struct omega_request) { .src = OMEGA_NONE } :
				      pins[line - line % size + inputs[line]];
			lines[line].dst = lines[line].dst * size + line % size;
		}
	}
	for (uint32_t line = 0; line < ports; line++) {
		lines[line].path = lines[line].dst / ports;
		lines[line].dst = omega_wiring_shuffle(wiring, wiring->stages, line);
	}
	free(pins);
}

/* The destinations that one source reaches make a multicast. */
static void gather_requests(struct switches *switches, const struct omega_wiring *wiring)
{
	struct omega_request *entry = switches->requests, *head = NULL;

	qsort(entry, switches->ports, sizeof(*entry), compare_requests);
	for (; switches->count < switches->ports && entry->src != OMEGA_NONE; entry++) {
		if (!head || head->src != entry->src) {
			head = entry;
			head->flags = wiring->paths > 1 ? OMEGA_REQUEST_PATH : 0;
		} else if (entry->path == head->path) {
			entry->path = 0;
			entry->flags = OMEGA_REQUEST_BRANCH;
		} else {
			place_die(&place,
				  "source %u takes paths %u and %u, but a multicast has one;\n"
				  "do not broadcast in the extra stages",
				  entry->src, head->path, entry->path);
		}
		switches->count++;
	}
}

struct switches *switches_read(const char *text, const struct omega_wiring *wiring)
{
	const uint32_t ports = wiring->network.ports;
	struct switches *switches =
		xcalloc(1, sizeof(*switches) + ports * sizeof(*switches->requests) + wiring->links);
	char *copy __autofree = *text == '@' ? read_lines(text + 1) : xasprintf("%s", text);
	struct word stages[OMEGA_MAX_STAGES];

	split_stages(copy, wiring, stages);
	switches->ports = ports;
	switches->inputs = (uint8_t *)&switches->requests[ports];
	for (uint32_t stage = 0; stage < wiring->stages; stage++) {
		char *settings __autofree = squeeze(stages[stage]);

		read_stage(&switches->inputs[(stage + 1) * ports], settings, wiring, stage);
	}
	trace_signals(switches, wiring);
	gather_requests(switches, wiring);
	return switches;
}

/* A 2x2 switch takes one character. A larger one takes one for each output, and a dot. */
char *switches_write(const struct omega_wiring *wiring, const struct omega_hop *hops,
		     uint32_t count)
{
	const struct omega_hop *const end = hops + count;
	const uint32_t ports = wiring->network.ports;
	char *text = xcalloc(2, wiring->links), *at = text;

	for (uint32_t link = ports, size; link < wiring->links; link += size) {
		size = wiring->switch_size[link / ports - 1];
		if (link > ports && (size > 2 || !(link % ports)))
			*at++ = link % ports ? '.' : ',';
		memset(at, IDLE, size > 2 ? size : 1);
		for (; hops < end && hops->link < link + size; hops++) {
			if (size > 2)
				at[hops->out] = digits[hops->in];
			else if (*at != IDLE && hops[-1].in == hops->in)
				*at = broadcasts[hops->in];
			else
				*at = digits[hops->in ^ hops->out];
		}
		at += size > 2 ? size : 1;
	}
	return text;
}
