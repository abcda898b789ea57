// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Trace files: rows of CYCLE SRC DST, in any order. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "parse/notation.h"
#include "parse/values.h"

#define SORT_BUCKETS 2048
/* Without lengths the packets are packed, in the size that the ABI first gave them. */
#define BARE_PACKET offsetof(struct omega_sim_packet, length)

/* Two thirds the size of a struct omega_sim_packet, for sorting takes a second copy. */
struct packet {
	uint64_t cycle;
	uint32_t length;
	uint16_t src;
	uint16_t dst;
};

/* A spreadsheet saves 1,200.00 or 1200,0 as it shows it. Returns 1200.00 or 1200.0. */
static struct excerpt with_decimal_point(struct word word)
{
	const struct excerpt shown = excerpt(word);
	struct word whole = whole_word(shown.text);
	struct excerpt plain = {};
	struct digits digits;
	const char *mark;

	while (whole.length && !strchr(".,", shown.text[--whole.length]))
		;
	if (!whole.length)
		return shown;
	mark = shown.text + whole.length;
	if (cell_ungroup(whole, *mark == '.' ? "." : ",", &digits))
		whole = whole_word(digits.text);
	stpcpy(stpcpy(mempcpy(plain.text, whole.text, whole.length), "."), mark + 1);
	return plain;
}

static uint64_t formatted_cycle(const struct place *place, struct word word)
{
	const struct excerpt plain = with_decimal_point(word);
	struct word unit;
	uint64_t cycle;
	double time;

	refuse_lone_mark(place, word, "cycle");
	if (real_to_decimal(whole_word(plain.text), &cycle))
		return cycle;
	if (read_real(plain.text, &time, &unit) && !unit.length && time != floor(time))
		place_die(place,
			  "'%s' is not a cycle: it is fractional, and time here is in whole cycles;\n"
			  "divide each time by the length of a cycle, and round it",
			  excerpt(word).text);
	place_die(place, "'%s' is not a cycle; give a whole number from 0, in plain digits",
		  excerpt(word).text);
}

static uint64_t to_cycle(const struct place *place, struct word word)
{
	uint64_t cycle;

	if (!word_to_decimal(word, &cycle))
		cycle = formatted_cycle(place, word);
	if (cycle >= OMEGA_SIM_MAX_TRACE_CYCLE)
		place_die(place, "cycle %s is too late; count from the start of the trace",
			  excerpt(word).text);
	return cycle;
}

/* A row may also be a cycle and a request: 5 1:2. */
static struct packet read_timed_request(struct place *place, const char *line,
					const struct omega_wiring *wiring)
{
	const char *const start = line + strspn(line, " \t");
	const struct word cycle = { start, strcspn(start, " \t,;") };
	struct request_list list = {};
	struct notation parser = { .wiring = wiring, .list = &list, .place = place };
	struct packet packet = {};

	if (strpbrk(start + cycle.length, ":>")) {
		packet.cycle = to_cycle(place, cycle);
		notation_read(&parser, start + cycle.length, true);
		notation_finish(&parser);
	}
	if (list.count != 1 || list.items->flags)
		place_die(place,
			  "this is not a packet; write CYCLE SRC DST, put # before a comment,\n"
			  "or name further columns in a header, as in --header cycle,src,dst,length");
	packet.src = list.items->src;
	packet.dst = list.items->dst;
	free(list.items);
	return packet;
}

static uint32_t to_length(const struct place *place, struct word word)
{
	uint64_t length;

	if (!word_to_decimal(word, &length) || !length || length > OMEGA_SIM_MAX_TRACE_LENGTH)
		place_die(place, "'%s' is not a length; give a whole number of cycles from 1 to %u",
			  excerpt(word).text, OMEGA_SIM_MAX_TRACE_LENGTH);
	return length;
}

/* Without a header, a last cell too large for a port may well be the cycle. */
static uint32_t to_destination(const struct table *table, const struct omega_wiring *wiring)
{
	const uint32_t ports = wiring->network.ports;
	const struct word word = table->row[COLUMN_DST];
	bool too_large = false;
	uint64_t value;

	if (word.length && word.text[0] != '0' && word_to_decimal(word, &value)) {
		if (value < ports)
			return value;
		too_large = value > ports && (word.length != wiring->port_bits ||
					      strspn(word.text, "01") != word.length);
	}
	if (too_large && !table->headers)
		place_die(&table->input.place,
			  "port %s is out of range: ports run from 0 to %u on this network;\n"
			  "set --ports, or if this column is the cycle, give --header src,dst,cycle",
			  excerpt(word).text, ports - 1);
	return word_to_number(&table->input.place, word, "port", wiring->port_bits);
}

static struct packet read_packet(struct table *table, const struct omega_wiring *wiring)
{
	struct place *place = &table->input.place;
	struct packet packet = {};

	if (!table->fits)
		return read_timed_request(place, table->line, wiring);
	packet.cycle = to_cycle(place, table->row[COLUMN_CYCLE]);
	packet.src = word_to_number(place, table->row[COLUMN_SRC], "port", wiring->port_bits);
	packet.dst = to_destination(table, wiring);
	if (table->header.cell[COLUMN_LENGTH] != NO_CELL)
		packet.length = to_length(place, table->row[COLUMN_LENGTH]);
	return packet;
}

/* A radix sort, for it is stable and linear. Only the @varying bits of the cycles differ. */
static struct packet *sort_by_cycle(struct packet *packets, size_t count, uint64_t varying)
{
	struct packet *spare = xreallocarray(NULL, count, sizeof(*spare));

	while (varying) {
		const unsigned int shift = __builtin_ctzll(varying);
		struct packet *const sorted = spare;
		size_t next[SORT_BUCKETS + 1] = {};

		for (size_t i = 0; i < count; i++)
			next[(packets[i].cycle >> shift) % SORT_BUCKETS + 1]++;
		for (size_t bucket = 1; bucket < SORT_BUCKETS; bucket++)
			next[bucket] += next[bucket - 1];
		for (size_t i = 0; i < count; i++)
			sorted[next[(packets[i].cycle >> shift) % SORT_BUCKETS]++] = packets[i];

		spare = packets;
		packets = sorted;
		varying &= ~((SORT_BUCKETS - 1ULL) << shift);
	}
	free(spare);
	return packets;
}

/* Whether the file, which has no header, could as well be rows of SRC DST CYCLE. */
static bool cycle_could_be_last(const struct packet *packets, size_t count, uint32_t ports)
{
	for (size_t i = 0; i < count; i++)
		if (packets[i].cycle >= ports || (i && packets[i].dst < packets[i - 1].dst))
			return false;
	return packets[0].dst < packets[count - 1].dst;
}

/* In place, and so from the last packet back. */
static struct omega_sim_array lay_out(struct packet *packets, size_t count, size_t size)
{
	char *bytes = xreallocarray(packets, count, size);

	for (size_t i = count; i--;) {
		struct omega_sim_packet wide;
		struct packet packet;

		memcpy(&packet, bytes + i * sizeof(packet), sizeof(packet));
		wide = (struct omega_sim_packet) {
			packet.cycle, packet.src, packet.dst, .length = packet.length
		};
		memcpy(bytes + i * size, &wide, size);
	}
	return (struct omega_sim_array){ (uintptr_t)bytes, count, size };
}

struct omega_sim_packet trace_packet(const struct omega_sim_array *trace, size_t index)
{
	struct omega_sim_packet packet = {};

	memcpy(&packet, (char *)(uintptr_t)trace->addr + index * trace->item_size,
	       trace->item_size);
	return packet;
}

struct omega_sim_array trace_load(const char *path, const char *header,
				  const struct omega_wiring *wiring, uint32_t *longest)
{
	static const struct schema schema = {
		.header = "cycle,src,dst",
		.first = COLUMN_CYCLE,
		.last = COLUMN_DST,
		.optional = COLUMN_BIT(COLUMN_LENGTH),
		.notation = true,
	};
	const uint32_t ports = wiring->network.ports;
	struct packet *packets = NULL;
	uint64_t varying = 0;
	bool in_order = true, bare = true;
	struct table table;
	size_t rows;

	*longest = 0;
	table_open(&table, path, &schema, header, ports);
	for (rows = 0; table_next(&table); rows++) {
		if (rows == OMEGA_SIM_MAX_PACKETS)
			place_die(&table.input.place, "more than %u packets; split the trace",
				  OMEGA_SIM_MAX_PACKETS);
		packets = xgrow(packets, rows, sizeof(*packets));
		packets[rows] = read_packet(&table, wiring);
		*longest = MAX(*longest, packets[rows].length);
		bare &= table.fits && !table.headers;
		varying |= packets[rows].cycle ^ packets[0].cycle;
		in_order &= !rows || packets[rows - 1].cycle <= packets[rows].cycle;
	}
	table_close(&table);
	if (!rows)
		die("%s has no packets; a trace has rows of CYCLE SRC DST", table.input.place.name);
	if (bare && !in_order && cycle_could_be_last(packets, rows, ports))
		die("%s is ambiguous: with no header, its last column rises but not its first;\n"
		    "name the columns, with --header src,dst,cycle or --header cycle,src,dst",
		    table.input.place.name);

	return lay_out(in_order ? packets : sort_by_cycle(packets, rows, varying), rows,
		       *longest ? sizeof(struct omega_sim_packet) : BARE_PACKET);
}
