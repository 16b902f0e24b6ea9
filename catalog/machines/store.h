/* Writes machines and their merged events into the catalog. */
#pragma once

#include "catalog/handle/handle.h"
#include "db/db.h"
#include "sysfs/facts.h"

/*
 * Raise this when a scan reads more, or when the same facts or tables give other PMU
 * rows or bindings. What an older release derived is then derived again, not trusted.
 */
#define PCAT_RULES_VERSION 2

/* Stores the facts under their name. The stamp is the host's, or NULL. */
int pcat_store_facts(struct pcat_db *db, const struct pcat_facts *facts,
		     const char *stamp);

/* Stores the host, if the catalog can be written without a long wait. */
int pcat_remember_host(struct pmucat *cat, const struct pcat_facts *facts,
		       const char *stamp);

/* What the machine at that path is stored as; NULL without memory. */
const char *pcat_default_name(struct pcat_arena *arena, const char *path,
			      const struct pcat_facts *facts);
/* Fails for a name that a stored machine cannot have. */
int pcat_check_machine_name(struct pcat_diag *diag, const char *name);

/* Binds every stored kind to the imported tables. Call it when those have changed. */
int pcat_rebind_kinds(struct pcat_db *db);
