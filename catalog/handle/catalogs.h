/* A handle's way to its catalogs: the user's, and the one that serves all users. */
#pragma once

#include "base/watch.h"
#include "catalog/handle/handle.h"
#include "db/db.h"

/* The stored machine that stands for the host. */
#define PCAT_HOST_NAME "host"

/*
 * Begins to read a catalog. Sets *db to NULL if there is none, or if it is a default one
 * that this user cannot read. The handle then has a warning.
 */
int pcat_begin_read(struct pmucat *cat, enum pcat_owner owner, struct pcat_db **db);
/* Begins to write to the handle's own catalog. */
int pcat_begin_write(struct pmucat *cat, struct pcat_db **db);
/* The same, with a shorter wait for other processes. */
int pcat_begin_write_within(struct pmucat *cat, int patience_ms, struct pcat_db **db);

/* What a view needs to know of a catalog. It comes from the cache where it can. */
struct pcat_catalog_state {
	const char *path; /* NULL if there is no catalog to read */
	struct pcat_file_stamp stamp;
	const char *revision; /* see pcat_read_revision() */
	bool has_host;
};

int pcat_look_at_catalog(struct pmucat *cat, enum pcat_owner owner,
			 struct pcat_arena *arena, struct pcat_catalog_state *state);
/* Unsettles the state's stamp, unless it stands for what db reads. */
void pcat_confirm_catalog(const struct pcat_db *db, struct pcat_catalog_state *state);

/* A word that changes whenever the catalog's tables do; NULL if that cannot be told. */
int pcat_read_revision(struct pcat_db *db, const char *path, struct pcat_arena *arena,
		       const char **revision);
