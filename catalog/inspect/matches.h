/* Finds the events whose config words are those given, or close to them. For decode. */
#pragma once

#include "catalog/inspect/inspection.h"
#include "catalog/list/inventory.h"

/* Gives the encoding its matches, as copies in the arena. */
int pcat_find_matches(struct pcat_view *view, const struct pcat_inventory *inventory,
		      const struct pcat_alike *alike, struct pcat_arena *arena,
		      struct pmucat_encoding *encoding);
