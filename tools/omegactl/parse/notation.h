/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The one parser of requests, wherever their text comes from. */
#ifndef OMEGACTL_NOTATION_H
#define OMEGACTL_NOTATION_H

#include "parse/requests.h"
#include "parse/table.h"

/* Starts as zeros, but for the first three members. */
struct notation {
	const struct omega_wiring *wiring;
	struct request_list *list;
	struct place *place;
	const char *at;		/* the next character to read */
	uint32_t *cycles;	/* where the cycles take each port, or OMEGA_NONE */
	uint32_t cycles_at;	/* the entry of @list at which their permutation goes */
	uint32_t *branched;	/* for each port, the last multicast to name it */
	uint32_t *numbered;	/* for each number in a request column, 1 + its first entry */
	uint32_t table_at;	/* the entry at the last header, where those numbers start afresh */
	uint32_t latest;	/* the first entry of the last request read from cells */
	uint32_t depth;		/* of the square brackets and braces that are open */
	bool named;		/* there has been a label, as in "P = (1 2)" */
	uint32_t groups;	/* cycles read */
	uint32_t tuples;	/* those like (0, 5), each after the first set off as in a list */
	bool adjoins;		/* no comma or line end has followed the last cycle */
};

/* Reads requests and cycles. If @is_row, the whole of @text may also be SRC DST. */
void notation_read(struct notation *parser, const char *text, bool is_row);
/* Reads a request, or more of a multicast, from a row that table_next() has split. */
void notation_read_cells(struct notation *parser, const struct word row[COLUMNS]);
/* Reads what follows the colon of a request from @src, at parser->at. */
void notation_take_destinations(struct notation *parser, uint32_t src);
/* Makes a message about the long @text quote from parser->at on. */
void notation_quote_here(struct notation *parser, const char *text);
/* Adds SRC:DST. */
struct omega_request *notation_add(struct notation *parser, uint32_t src, uint32_t dst);
/* Reads the value of --dests. */
void dests_read(struct notation *parser, const char *text);
/* Completes the permutation that the cycles make, and frees the parser's memory. */
void notation_finish(struct notation *parser);

#endif
