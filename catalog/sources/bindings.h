/* Which imported tables a machine takes, and on which of its PMUs their events are. */
#pragma once

#include "db/kinds.h"
#include "sysfs/machine/machine.h"

/* The selectors are those of the catalog, which serve for any number of machines. */
int pcat_bind_tables(struct pcat_arena *arena, struct pcat_db *db,
		     const struct pcat_db_selectors *selectors,
		     const struct pcat_machine *machine, struct pcat_bindings *bindings);
