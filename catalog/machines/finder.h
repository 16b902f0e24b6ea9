/* The whole facts of any machine, apart from the one that the handle answers for. */
#pragma once

#include "catalog/handle/handle.h"
#include "catalog/machines/summary.h"

struct pcat_found_machine {
	struct pcat_facts facts;
	enum pcat_location location;
};

/* Here db is the handle's open catalog, or NULL if it has none. */

/* A tree or a machine file. */
int pcat_look_up_path(struct pmucat *cat, struct pcat_db *db, struct pcat_arena *arena,
		      const char *path, struct pcat_facts *facts);
/* The host, a stored machine, a stock one or a path, in that order. */
int pcat_look_up(struct pmucat *cat, struct pcat_db *db, struct pcat_arena *arena,
		 const char *word, struct pcat_found_machine *found);

#define PCAT_SCOPED_HANDLE PCAT_CLEANUP(pcat_close_handle)

void pcat_close_handle(struct pmucat **cat);

/*
 * A handle for that machine, with the tables and aliases of cat. It borrows from both.
 * Sets *other even on failure.
 */
int pcat_open_other(struct pmucat *cat, const struct pcat_found_machine *machine,
		    struct pmucat **other);
/* Passes a failure of the other handle on to cat. */
int pcat_fail_as_other(struct pmucat *cat, const struct pmucat *other, int err);
