/*
 * The rows behind the catalog's SQL views: the PMUs and events of each stored kind. They
 * are for people who query the catalog. pmucat's own answers come from the index.
 */
#pragma once

#include "db/kinds.h"
#include "sysfs/machine/machine.h"

/* Tells whether the kind's rows are from these rules and the libpfm4 installed now. */
int pcat_check_kind(struct pcat_db *db, const struct pcat_db_kind *kind,
		    bool *is_current);

/* Adds the kind, or renews it if it has an id. kind->hardware is the packed facts. */
int pcat_write_kind(struct pcat_db *db, const struct pcat_facts *facts,
		    struct pcat_db_kind *kind);

/* Replaces the kind's bindings to imported tables. */
int pcat_write_imported_bindings(struct pcat_db *db,
				 const struct pcat_db_selectors *selectors,
				 const struct pcat_machine *machine, int64_t kind_id);
