// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Trace files: rows of CYCLE SRC DST, in any order. */
#include <stdlib.h>
#include <string.h>

#include "parse/notation.h"
#include "parse/table.h"

#define SORT_BITS	11
#define SORT_BUCKETS	2048	/* 2 to that power */

static uint64_t to_cycle(const struct place *place, struct word word)
{
	uint64_t cycle;

	if (!word_to_decimal(word, &cycle))
		place_die(place, "'%s' is not a cycle; give a whole number from 0, in plain digits",
			  excerpt(word).text);
	if (cycle >= OMEGA_SIM_MAX_TRACE_CYCLE)
		place_die(place, "cycle %s is too late; count from the start of the trace",
			  excerpt(word).text);
	return cycle;
}

/* A row may also be a cycle and a request: 5 1:2. */
static struct omega_sim_packet read_timed_request(struct place *place, const char *line,
						  const struct omega_wiring *wiring)
{
	const char *const start = line + strspn(line, " \t");
	const struct word cycle = { start, strcspn(start, " \t,;") };
	struct request_list list = {};
	struct notation parser = { .wiring = wiring, .list = &list, .place = place };
	struct omega_sim_packet packet = {};

	if (strpbrk(start + cycle.length, ":>")) {
		packet.cycle = to_cycle(place, cycle);
		notation_read(&parser, start + cycle.length, true);
		notation_finish(&parser);
	}
	if (list.count != 1 || list.items->flags)
		place_die(place,
			  "this is not a packet; write CYCLE SRC DST, put # before a comment, or name further columns in a header");
	packet.src = list.items->src;
	packet.dst = list.items->dst;
	free(list.items);
	return packet;
}

static struct omega_sim_packet read_packet(struct table *table, const char *line,
					   const struct omega_wiring *wiring)
{
	struct place *place = &table->input.place;
	struct omega_sim_packet packet;
	struct word row[COLUMNS];

	if (!table_row(table, line, row))
		return read_timed_request(place, line, wiring);
	packet.cycle = to_cycle(place, row[COLUMN_CYCLE]);
	packet.src = word_to_number(place, row[COLUMN_SRC], "port", wiring->port_bits);
	packet.dst = word_to_number(place, row[COLUMN_DST], "port", wiring->port_bits);
	return packet;
}

/* A radix sort, for it is stable and linear. Only the @varying bits of the cycles differ. */
static struct omega_sim_packet *sort_by_cycle(struct omega_sim_packet *packets, size_t count,
					      uint64_t varying)
{
	struct omega_sim_packet *spare = xreallocarray(NULL, count, sizeof(*spare));

	while (varying) {
		const unsigned int shift = __builtin_ctzll(varying);
		struct omega_sim_packet *const sorted = spare;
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

struct omega_sim_packet *trace_load(const char *path, const struct omega_wiring *wiring,
				    size_t *count)
{
	struct omega_sim_packet *packets = NULL;
	uint64_t varying = 0;
	bool in_order = true;
	struct table table;
	const char *line;
	size_t rows;

	table_open(&table, path, COLUMN_CYCLE);
	for (rows = 0; (line = table_line(&table)); rows++) {
		if (rows == OMEGA_SIM_MAX_PACKETS)
			place_die(&table.input.place, "more than %u packets; split the trace",
				  OMEGA_SIM_MAX_PACKETS);
		packets = xgrow(packets, rows, sizeof(*packets));
		packets[rows] = read_packet(&table, line, wiring);
		varying |= packets[rows].cycle ^ packets[0].cycle;
		in_order &= !rows || packets[rows - 1].cycle <= packets[rows].cycle;
	}
	if (!rows)
		die("%s has no packets; a trace has rows of CYCLE SRC DST", table.input.place.name);
	input_close(&table.input);

	*count = rows;
	return in_order ? packets : sort_by_cycle(packets, rows, varying);
}
