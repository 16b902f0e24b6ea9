/* Aligned text that fits the terminal. Running out of memory ends the program. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

struct column {
	const char *heading;
	bool is_number;	  /* aligned to the right */
	bool wraps;	  /* where the terminal is too narrow */
	bool is_optional; /* left out if no row has anything in it */
	/* For a last column of prose that --json has whole: each row stays one line. */
	bool is_cut;
	bool is_dispensable; /* left out to make room for a column that is cut */
};

struct table;

struct table *table_new(const struct column *columns, size_t count);
/* Starts a row. */
void table_add_row(struct table *table);
/* Sets a cell of the last row. */
void table_set(struct table *table, size_t column, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
/* Prints it, unless it has no rows, and frees it. */
void table_finish(struct table *table, FILE *file);
