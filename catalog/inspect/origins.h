/* Every source that has an event's name, and how each compares with the one chosen. */
#pragma once

#include "catalog/encode/resolve.h"
#include "catalog/inspect/inspection.h"

/*
 * Gives the encoding its origins, as copies in the arena. merges starts empty, and keeps
 * each name's entries for the resolver's next encodings.
 */
int pcat_find_origins(struct pcat_resolver *resolver, struct pcat_map *merges,
		      const struct pcat_draft *chosen, struct pcat_arena *arena,
		      struct pmucat_encoding *encoding);
