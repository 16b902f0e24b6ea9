/* A full-text index in memory, which has nothing to do with the catalog file. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "db/db.h"

enum pcat_text_column {
	PCAT_TEXT_NAME,
	PCAT_TEXT_PMU,
	PCAT_TEXT_SUMMARY,
	PCAT_TEXT_DETAILS,
	PCAT_TEXT_COLUMN_COUNT,
};

struct pcat_text_hits {
	size_t *items; /* rows */
	size_t count;
	size_t capacity;
};

/* Add the rows, then save it. Close *index even after a failure. */
int pcat_text_index_new(struct pcat_diag *diag, struct pcat_db **index);
/* texts has one for each column, and any may be NULL. */
int pcat_text_index_add(struct pcat_db *index, size_t row, const char *const *texts);

/* Appends the index to bytes, from which pcat_text_index_open() reads in place. */
int pcat_text_index_save(struct pcat_db *index, struct pcat_buffer *bytes);
int pcat_text_index_open(struct pcat_diag *diag, struct pcat_bytes bytes,
			 struct pcat_db **index);

/*
 * Appends the rows that have the phrase's words in that column, in order, whatever their
 * case and endings. No character of the phrase is an operator.
 */
int pcat_text_index_find(struct pcat_db *index, struct pcat_arena *arena,
			 enum pcat_text_column column, const char *phrase, bool is_prefix,
			 struct pcat_text_hits *hits);
