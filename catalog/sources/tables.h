/* The events of imported tables. */
#pragma once

#include "catalog/sources/request.h"

/* A table that the machine takes, with a binding for each of its targets. */
struct pcat_bound_table {
	enum pcat_owner owner;
	const struct pcat_binding *bindings;
	size_t count;
};

/* All zeroes is closed. */
struct pcat_open_tables {
	struct pcat_db *catalogs[PCAT_OWNER_COUNT];
	/* By source, then the user's before the system's, then by name: never by age. */
	PCAT_VECTOR(struct pcat_bound_table) list;
	bool have_changed; /* since the view looked at the catalogs */
};

#define PCAT_SCOPED_TABLES PCAT_CLEANUP(pcat_close_tables)

/*
 * Begins to read the view's catalogs, and finds the tables for its machine. Fails with
 * -ESTALE if they are no longer those that the view has its events from.
 */
int pcat_open_tables(struct pcat_view *view, struct pcat_arena *arena,
		     struct pcat_open_tables *tables);
void pcat_close_tables(struct pcat_open_tables *tables);

/* NULL if the table has no such target. */
const struct pcat_set *pcat_pmus_of_target(const struct pcat_bound_table *bound,
					   const char *target);

pcat_source_reader pcat_read_tables;
