/* Events that a spec gives by their type and config, as in "4:0x3c". */
#pragma once

#include "catalog/encode/resolve.h"

/* Gives at least one draft, or refuses. allowed limits the PMUs, and may be NULL. */
int pcat_draft_numbered(struct pcat_resolver *resolver, uint64_t type, uint64_t config,
			const struct pcat_set *allowed, struct pcat_drafts *drafts);

/* The first generic name with that type and config; entry->definition is NULL if none. */
int pcat_find_generic(struct pcat_arena *arena, const struct pcat_machine *machine,
		      uint32_t type, uint64_t config, struct pcat_entry *entry);
