/* mapfile.csv, which says in both Intel's and Linux's layout what each CPU uses. */
#pragma once

#include "catalog/import/builder.h"

#define PCAT_MAPFILE "mapfile.csv"

struct pcat_map_row {
	const char *path; /* of the map file */
	size_t line;
	const char *cpu;
	const char *version;
	const char *file; /* relative to the map file's folder, and inside it */
	const char *type;
	const char *role; /* "" if it has none */
};

struct pcat_map_rows {
	struct pcat_map_row *items;
	size_t count;
	size_t capacity;
};

int pcat_mapfile_load(struct pcat_import *import, const char *folder,
		      struct pcat_map_rows *rows);
/* Adds the selector, with the row's CPU as its pattern, once that is found valid. */
int pcat_mapfile_select(struct pcat_import *import, const struct pcat_map_row *row,
			struct pcat_import_table *table,
			struct pcat_db_selector selector);
/* Warns that a partial copy lacks the folders of these CPU models, if any. */
int pcat_mapfile_warn_absent(struct pcat_import *import, const char *folder,
			     const struct pcat_strings *absent);

#define pcat_map_row_fail(import, row, format, ...)                                     \
	pcat_fail((import)->diag, -EINVAL, "%s:%zu: " format, (row)->path, (row)->line, \
		  ##__VA_ARGS__)
