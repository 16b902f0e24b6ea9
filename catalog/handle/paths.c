#include "catalog/handle/paths.h"

#include <stdlib.h>

const char *pcat_environment(const char *name)
{
	const char *value = secure_getenv(name);

	return value && *value ? value : NULL;
}

const char *pcat_system_catalog_path(void)
{
	const char *path = pcat_environment("PMUCAT_SYSTEM_DB");

	return path ? path : "/var/lib/pmucat/catalog.db";
}

const char *pcat_system_alias_folder(void)
{
	const char *path = pcat_environment("PMUCAT_SYSTEM_ALIASES");

	return path ? path : "/etc/pmucat";
}

static int xdg_path(struct pcat_arena *arena, const char *variable, const char *in_home,
		    const char *name, const char **path)
{
	const char *base = pcat_environment(variable);
	const char *home = pcat_environment("HOME");

	*path = NULL;
	/* The XDG specification says to ignore a relative path. */
	if (base && base[0] == '/')
		*path = pcat_format(arena, "%s/%s", base, name);
	else if (home)
		*path = pcat_format(arena, "%s/%s/%s", home, in_home, name);
	else
		return 0;
	return *path ? 0 : -ENOMEM;
}

int pcat_user_catalog_path(struct pcat_arena *arena, const char **path)
{
	return xdg_path(arena, "XDG_DATA_HOME", ".local/share", "pmucat/catalog.db",
			path);
}

int pcat_user_alias_folder(struct pcat_arena *arena, const char **path)
{
	return xdg_path(arena, "XDG_CONFIG_HOME", ".config", "pmucat", path);
}

int pcat_user_cache_folder(struct pcat_arena *arena, const char **path)
{
	return xdg_path(arena, "XDG_CACHE_HOME", ".cache", "pmucat", path);
}
