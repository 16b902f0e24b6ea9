/* Events that Linux's tables are known to encode wrongly. */
#pragma once

#include "catalog/encode/draft.h"

/* Adds a warning if the draft is one of those. */
int pcat_warn_of_lost_bits(struct pcat_arena *arena, const struct pcat_machine *machine,
			   const struct pcat_draft *draft, struct pcat_strings *warnings);
