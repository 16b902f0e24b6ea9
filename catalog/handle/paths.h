/* Where catalogs, alias files and the cache are by default. */
#pragma once

#include "base/arena.h"

/* NULL if the variable is unset or empty, or if the program is setuid. */
const char *pcat_environment(const char *name);

const char *pcat_system_catalog_path(void);
const char *pcat_system_alias_folder(void);
/* These set *path to NULL for a user who has no home. */
int pcat_user_catalog_path(struct pcat_arena *arena, const char **path);
int pcat_user_alias_folder(struct pcat_arena *arena, const char **path);
int pcat_user_cache_folder(struct pcat_arena *arena, const char **path);
