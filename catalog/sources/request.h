/* The interface behind which every source of names stands. */
#pragma once

#include "catalog/handle/view.h"
#include "catalog/sources/entry.h"

struct pcat_request {
	const struct pcat_machine *machine;
	struct pcat_arena *arena;
	enum pcat_source source; /* for a reader that serves several */
	/* NULL for all names. Else case is ignored, and '-' is like '_'. */
	const char *name;
	/* Not needed by the readers of sysfs and of the generic names. */
	struct pcat_view *view;
	/* Set while the index is built. */
	const struct pcat_open_tables *tables;
};

/* Appends the source's entries. A source that is indexed is only ever asked for all. */
typedef int pcat_source_reader(const struct pcat_request *request,
			       struct pcat_entries *entries);
