/* The events on a machine's PMUs, by name: imported tables, sysfs and the generic ones.
 */
#pragma once

#include "catalog/sources/entry.h"
#include "db/kinds.h"

struct pcat_view;

/* An imported table that the machine takes, with its bindings. */
struct pcat_bound_table {
	struct pcat_db *const *db;
	const struct pcat_binding *bindings;
	size_t count;
};

struct pcat_index {
	PCAT_VECTOR(struct pcat_bound_table) tables; /* in order of precedence */
	struct pcat_map by_key; /* to struct pcat_entries, in order of precedence */
	struct pcat_map asked;	/* the keys read from the tables, until all are */
	bool is_complete;
};

int pcat_index_build(struct pcat_view *view);
/* Reads all that the view may still need from the catalogs, and closes them. */
int pcat_index_load_all(struct pcat_view *view);

/* Appends the entries whose name is loosely that, in order of precedence. */
int pcat_index_find(struct pcat_view *view, struct pcat_arena *arena, const char *name,
		    struct pcat_entries *entries);
/* Appends them all; those of one name are in order of precedence. */
int pcat_index_list(struct pcat_view *view, struct pcat_arena *arena,
		    struct pcat_entries *entries);

/* Appends the events of the machine's sysfs. */
int pcat_list_sysfs_entries(struct pcat_arena *arena, const struct pcat_machine *machine,
			    struct pcat_entries *entries);
