/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The tables of a run: its stages, ports, links, packets and intervals. */
#ifndef OMEGACTL_SIMULATE_TABLES_H
#define OMEGACTL_SIMULATE_TABLES_H

#include "output/names.h"
#include "run.h"

#define MAX_CELLS 12

/* The first cell says which row it is. @name holds the text of one that needs it. */
struct row {
	struct field cells[MAX_CELLS];
	unsigned int count;
	struct name name;
};

/**
 * struct run_table - one kind of table
 * @detail: what asks for it
 * @key: in JSON
 * @array: where in &struct omega_sim the array is that has an item for each row
 * @fill: gives row @index; before the run is made, with values that mean nothing
 */
struct run_table {
	enum detail detail;
	const char *key;
	size_t array;
	void (*fill)(struct row *row, const struct run *run, uint32_t index);
};

/* At least one. */
static inline uint32_t run_table_rows(const struct run_table *table, const struct run *run)
{
	return ((const struct omega_sim_array *)((const char *)&run->sim + table->array))->count;
}

/* The first table after @after, which may be NULL, that is among @details. NULL if none is. */
const struct run_table *run_table_next(const struct run_table *after, unsigned int details);

#endif
