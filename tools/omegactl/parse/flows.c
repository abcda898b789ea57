// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Files of flows: rows of SRC DST RATE, or a matrix with a row for each source. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "parse/requests.h"
#include "parse/table.h"
#include "parse/values.h"

#define MATRIX_OR_ROWS "write rows of SRC DST RATE, or a matrix of %u by %u rates, or set --ports"

static const struct schema schema = {
	.header = "src,dst,rate",
	.first = COLUMN_SRC,
	.last = COLUMN_RATE,
	.matrix = true,
};

struct reader {
	struct table table;
	const struct omega_wiring *wiring;
	struct flow *flows;
	size_t count;
	bool in_order;
	uint32_t ports_named;	/* every port of every row, ORed together */
	uint32_t sources;	/* rows of a matrix read so far */
	unsigned int labels;	/* cells in front of each row's rates: 0 or 1 */
};

/* A rate is written as a share is, or with a decimal comma, but it may be above 1. */
static double to_rate(const struct place *place, struct word word, bool percent)
{
	struct excerpt text = excerpt(word);
	char *comma = strchr(text.text, ',');
	struct word unit;
	double rate;

	if (word.length == 1 && is_digit(word.text[0]) && !percent)
		return word.text[0] - '0';
	if (!word.length)
		place_die(place, "a rate is missing; write 0 for none");
	if (comma) {
		refuse_lone_mark(place, word, "rate");
		*comma = '.';
	}
	if (!read_real(text.text, &rate, &unit) || !isfinite(rate) ||
	    (unit.length && !listed("%", unit)))
		place_die(place,
			  "'%s' is not a rate; give a share of a link, as in 0.3 or 30%%, or 0 for none",
			  excerpt(word).text);
	return unit.length || percent ? from_percent(rate) : rate;
}

static int compare_flows(const void *left, const void *right)
{
	const struct flow *a = left, *b = right;

	if (a->src != b->src)
		return a->src < b->src ? -1 : 1;
	if (a->dst != b->dst)
		return a->dst < b->dst ? -1 : 1;
	return (a->rate > b->rate) - (a->rate < b->rate);
}

static void add_flow(struct reader *reader, uint32_t src, uint32_t dst, struct word rate)
{
	const struct place *place = &reader->table.input.place;
	const struct flow flow = { src, dst, to_rate(place, rate, reader->table.header.percent) };

	if (!flow.rate)
		return;
	if (reader->count == OMEGA_SIM_MAX_FLOWS)
		place_die(place, "more than %u flows; leave out the least", OMEGA_SIM_MAX_FLOWS);
	reader->flows = xgrow(reader->flows, reader->count, sizeof(flow));
	reader->in_order &= !reader->count ||
			    compare_flows(&reader->flows[reader->count - 1], &flow) <= 0;
	reader->flows[reader->count++] = flow;
}

static void read_row(struct reader *reader)
{
	const struct table *table = &reader->table;
	const struct place *place = &table->input.place;
	const uint32_t ports = reader->wiring->network.ports, bits = reader->wiring->port_bits;
	uint32_t src, dst;

	if (!table->fits)
		place_die(place, "this row has %u cell%s; " MATRIX_OR_ROWS ",\n"
			  "or name further columns in a header, as in --header src,dst,rate,-",
			  table->cells.used, plural(table->cells.used), ports, ports);
	src = word_to_number(place, table->row[COLUMN_SRC], "port", bits);
	dst = word_to_number(place, table->row[COLUMN_DST], "port", bits);
	reader->ports_named |= src | dst;
	add_flow(reader, src, dst, table->row[COLUMN_RATE]);
}

/* Whether @label is @port, in plain digits or after a name, as in "cpu3". */
static bool is_label_of(struct word label, uint32_t port)
{
	uint64_t value;

	while (label.length && !is_digit(label.text[0]))
		label = (struct word){ label.text + 1, label.length - 1 };
	return word_to_decimal(label, &value) && value == port;
}

/* Whether the first row numbers the columns. On two ports "0 1" could be rates, so it is. */
static bool takes_column_labels(struct reader *reader)
{
	const struct cells *cells = &reader->table.cells;
	const uint32_t ports = reader->wiring->network.ports;
	const struct word corner = cells->word[0];
	const unsigned int first = cells->used > ports;

	if (cells->used != first + ports || (corner.length && is_digit(corner.text[0]) &&
					     (first || ports == 2)))
		return false;
	for (uint32_t dst = 0; dst < ports; dst++)
		if (!is_label_of(cells->word[first + dst], dst))
			return false;
	if (first && first_named(&schema, corner) == COLUMN_DST)
		place_die(&reader->table.input.place,
			  "this matrix has a row for each destination; transpose it, so that rows are sources");
	reader->table.rows_uncounted++;
	return true;
}

static void read_matrix_row(struct reader *reader)
{
	const struct place *place = &reader->table.input.place;
	const struct cells *cells = &reader->table.cells;
	const uint32_t ports = reader->wiring->network.ports, src = reader->sources;

	if (reader->table.rows == 1 && takes_column_labels(reader))
		return;
	if (!src)
		reader->labels = cells->used > ports;
	if (!cells_span(cells, reader->labels + ports))
		place_die(place,
			  "this row has %u cell%s, but a row of this matrix has %u; make them match",
			  cells->used, plural(cells->used), reader->labels + ports);
	if (src == ports)
		place_die(place, "the matrix has more rows than the %u ports;\n"
			  "label its columns 0 to %u or not at all, or if it is none, name them with --header",
			  ports, ports - 1);
	if (reader->labels && !is_label_of(cells->word[0], src))
		place_die(place, "this row has a cell too many, or the wrong label;\n"
			  "number the rows and columns from 0 to %u in order, or not at all",
			  ports - 1);

	for (uint32_t dst = 0; dst < ports; dst++)
		add_flow(reader, src, dst, cells->word[reader->labels + dst]);
	reader->sources++;
}

/* Flows between one pair of ports add up, the least first, whatever the order of the file. */
static void merge_flows(struct reader *reader)
{
	struct flow *last = reader->flows;

	if (!reader->in_order)
		qsort(reader->flows, reader->count, sizeof(*last), compare_flows);
	for (const struct flow *flow = last + 1; flow < reader->flows + reader->count; flow++) {
		if (flow->src != last->src || flow->dst != last->dst)
			*++last = *flow;
		else
			last->rate = fmin(last->rate + flow->rate, DBL_MAX);
	}
	reader->count = last + 1 - reader->flows;
}

struct flow *flows_load(const char *path, const char *header, const struct omega_wiring *wiring,
			size_t *count)
{
	struct reader reader = { .wiring = wiring, .in_order = true };
	const uint32_t ports = wiring->network.ports;
	struct table *table = &reader.table;
	const char *name;

	table_open(table, path, &schema, header, ports);
	name = table->input.place.name;
	while (table_next(table))
		if (table->is_matrix)
			read_matrix_row(&reader);
		else
			read_row(&reader);
	table_close(table);

	if (table->is_matrix && reader.sources < ports)
		die("%s has %u row%s of %u rates; " MATRIX_OR_ROWS ",\n"
		    "or name its columns with --header",
		    name, reader.sources, plural(reader.sources), ports, ports, ports);
	if (!table->is_matrix && !table->headers && table->rows == 3 && reader.ports_named < 2)
		die("%s is ambiguous: it could be three flows, or a matrix of 3 by 3;\n"
		    "for flows give --header src,dst,rate, and fill a matrix with zeros to %u by %u",
		    name, ports, ports);
	if (!reader.count)
		die("%s has no flow with a rate above 0; " MATRIX_OR_ROWS, name, ports, ports);

	merge_flows(&reader);
	*count = reader.count;
	return reader.flows;
}
