/*
 * The cache folder. Nothing in it is needed, so no failure here is an error: a file that
 * cannot be read is built again, and one that cannot be written stays in memory.
 */
#pragma once

#include "base/buffer.h"

struct pcat_cache {
	const char *folder; /* NULL if there is no cache */
	bool is_read_only;
};

/* Returns false unless this user owns such a file. The bytes last as the arena does. */
bool pcat_cache_load(const struct pcat_cache *cache, struct pcat_arena *arena,
		     const char *name, struct pcat_bytes *bytes);
/* Whether a save is likely to work. This creates the folder. */
bool pcat_cache_can_save(const struct pcat_cache *cache);
/* Adds or replaces the file in one step, and removes old ones. */
void pcat_cache_save(const struct pcat_cache *cache, const char *name,
		     struct pcat_bytes bytes);
