/* Derives the rows of a hardware kind: its PMUs, and its events from every source. */
#pragma once

#include "db/kinds.h"
#include "sysfs/machine/machine.h"

/* Whether it is stored, and by this release and the libpfm4 that is installed now. */
bool pcat_kind_is_current(const struct pcat_db_kind *kind);

/* Adds the kind, or renews it if it has an id. Its hardware is the packed facts. */
int pcat_merge_kind(struct pcat_db *db, const struct pcat_facts *facts,
		    struct pcat_db_kind *kind);

/* Replaces the kind's bindings to imported tables. */
int pcat_merge_imported(struct pcat_db *db, const struct pcat_db_selectors *selectors,
			const struct pcat_machine *machine, int64_t kind_id);
