/* The kernel's generic hardware, cache and software events. */
#pragma once

#include "catalog/sources/entry.h"

/* Appends the event whose name is loosely that, in any of its spellings. */
int pcat_generic_find(struct pcat_arena *arena, const struct pcat_machine *machine,
		      const char *name, struct pcat_entries *entries);
/* Appends them all, with only the first spelling of each cache event. */
int pcat_generic_list(struct pcat_arena *arena, const struct pcat_machine *machine,
		      struct pcat_entries *entries);
