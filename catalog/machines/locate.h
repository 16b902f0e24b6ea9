/* Finds the facts of the machine that a handle's options name. */
#pragma once

#include "catalog/handle/view.h"
#include "db/machines.h"

#define PCAT_HOST_NAME "host"

/* Fills the view's facts and location, from its open catalog if they are there. */
int pcat_locate_machine(struct pmucat *cat, struct pcat_view *view);

/* Scans the host, whatever is stored. Sets *stamp for the next check for changes. */
int pcat_scan_host(struct pmucat *cat, struct pcat_arena *arena, struct pcat_facts *facts,
		   const char **stamp);

/* All of a stored machine but its tracepoints. */
int pcat_unpack_stored(struct pcat_db *db, struct pcat_arena *arena,
		       const struct pcat_db_machine *stored, struct pcat_facts *facts);
int pcat_fail_unknown_machine(struct pmucat *cat, const char *name);
