/* What is shown of a machine, and the list of machines. */
#pragma once

#include "catalog/handle/view.h"

struct pmucat_machines {
	struct pcat_arena arena;
	PCAT_VECTOR(struct pmucat_machine) list;
	struct pcat_strings warnings;
};

int pcat_summarise(struct pcat_arena *arena, const struct pcat_machine *machine,
		   struct pcat_db_summary *summary);
/* Builds the view's machine from its facts, with its sockets, summary and warnings. */
int pcat_describe_view(struct pcat_view *view);
/* Appends the catalog's machines in order of name. The host's row may be out of date. */
int pcat_list_stored_machines(struct pcat_db *db, struct pmucat_machines *machines);
