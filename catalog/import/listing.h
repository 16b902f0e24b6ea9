/* The public list of imports. */
#pragma once

#include "base/map.h"
#include "catalog/handle/handle.h"
#include "db/imports.h"

struct pmucat_table {
	struct pcat_db_table_summary row;
	bool is_selected;
};

struct pmucat_import {
	struct pcat_db_import row;
	const char *catalog;
	size_t event_count;
	size_t metric_count;
	bool is_outdated;
	PCAT_VECTOR(struct pmucat_table) tables;
};

struct pmucat_imports {
	struct pcat_arena arena;
	PCAT_VECTOR(struct pmucat_import) list;
	struct pcat_strings warnings;
};

/* Appends an open catalog's imports: those named in the map, or all for NULL. */
int pcat_list_catalog_imports(struct pmucat *cat, struct pcat_db *db, const char *catalog,
			      const struct pcat_map *names,
			      struct pmucat_imports *imports);
