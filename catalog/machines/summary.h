/* What is shown of a machine, and the list of them. */
#pragma once

#include "db/kinds.h"
#include "sysfs/machine/machine.h"

enum pcat_location {
	PCAT_AT_HOST,
	PCAT_AT_PATH,
	PCAT_AT_CATALOG,
	PCAT_AT_STOCK,
};

struct pmucat_machine {
	const char *name;
	const char *origin;
	enum pcat_location location;
	struct pcat_db_summary hardware;
};

struct pmucat_machines {
	struct pcat_arena arena;
	PCAT_VECTOR(struct pmucat_machine) list;
	struct pcat_strings warnings;
};

int pcat_summarise(struct pcat_arena *arena, const struct pcat_machine *machine,
		   struct pcat_db_summary *summary);
/* Appends them, in order of their names. */
int pcat_list_stored_machines(struct pcat_db *db, struct pmucat_machines *machines);
