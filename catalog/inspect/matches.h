/* The words of every event, to find the names of given words. */
#pragma once

#include "catalog/inspect/inspection.h"
#include "catalog/list/inventory.h"

/* Gives the encoding its matches, as copies in the arena. */
int pcat_find_matches(struct pcat_view *view, struct pcat_inventory *inventory,
		      const struct pcat_alike *alike, struct pcat_arena *arena,
		      struct pmucat_encoding *encoding);
