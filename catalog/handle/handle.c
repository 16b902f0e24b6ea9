#include "catalog/handle/handle.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/options.h"
#include "catalog/handle/paths.h"
#include "catalog/handle/view.h"

#define KNOWN_FLAGS                                                      \
	(PMUCAT_NO_MACHINE | PMUCAT_NO_CATALOG | PMUCAT_SYSTEM_CATALOG | \
	 PMUCAT_NO_DEFAULT_ALIASES | PMUCAT_SHORT_LIVED | PMUCAT_READ_ONLY)

const char *pmucat_version(void)
{
	return PMUCAT_VERSION;
}

void pmucat_free(void *memory)
{
	free(memory);
}

static int choose_catalogs(struct pmucat *cat, const char *named)
{
	if (cat->flags & PMUCAT_NO_CATALOG)
		return 0;
	if (cat->flags & PMUCAT_SYSTEM_CATALOG) {
		if (named)
			return pcat_fail(
				&cat->diag, -EINVAL,
				"name a catalog or ask for the system's, not both");
		named = pcat_system_catalog_path();
	}
	if (named && !*named)
		return pcat_fail(&cat->diag, -EINVAL, "the catalog's path is empty");
	cat->cache.is_read_only = cat->flags & PMUCAT_READ_ONLY;
	if (pcat_user_cache_folder(&cat->arena, &cat->cache.folder))
		return -ENOMEM;
	cat->catalogs[PCAT_OF_USER] = named ? named : pcat_environment("PMUCAT_DB");
	if (cat->catalogs[PCAT_OF_USER])
		return 0;
	cat->has_default_catalogs = true;
	cat->catalogs[PCAT_OF_SYSTEM] = pcat_system_catalog_path();
	return pcat_user_catalog_path(&cat->arena, &cat->catalogs[PCAT_OF_USER]);
}

static int choose_alias_files(struct pmucat *cat, const char *const *paths)
{
	for (; paths && *paths; paths++) {
		struct pcat_alias_file file = { .name = pcat_copy(&cat->arena, *paths),
						.path = *paths };

		if (!file.name || pcat_append(&cat->arena, &cat->alias_files, file))
			return -ENOMEM;
	}
	if (cat->flags & PMUCAT_NO_DEFAULT_ALIASES)
		return 0;
	cat->alias_folders[PCAT_OF_SYSTEM] = pcat_system_alias_folder();
	return pcat_user_alias_folder(&cat->arena, &cat->alias_folders[PCAT_OF_USER]);
}

/* A daemon changes its working folder after it has opened its handle. */
static int anchor_paths(struct pmucat *cat)
{
	const char **paths[] = {
		&cat->root,
		&cat->cache.folder,
		&cat->catalogs[PCAT_OF_USER],
		&cat->catalogs[PCAT_OF_SYSTEM],
		&cat->alias_folders[PCAT_OF_USER],
		&cat->alias_folders[PCAT_OF_SYSTEM],
	};
	int err = 0;

	for (size_t i = 0; !err && i < PCAT_COUNT(paths); i++)
		err = pcat_anchor_path(&cat->diag, &cat->arena, paths[i]);
	for (size_t i = 0; !err && i < cat->alias_files.count; i++)
		err = pcat_anchor_path(&cat->diag, &cat->arena,
				       &cat->alias_files.items[i].path);
	return err;
}

static int take_options(struct pmucat *cat, const struct pmucat_options *given)
{
	struct pmucat_options options;
	int err = pcat_copy_options(&cat->diag, &options, sizeof(options), given);

	if (err)
		return err;
	if (options.flags & ~(uint64_t)KNOWN_FLAGS)
		return pcat_fail(&cat->diag, -EINVAL,
				 "a flag is set that this libpmucat does not know");
	if (options.root && options.machine)
		return pcat_fail(&cat->diag, -EINVAL,
				 "give a root or a machine's name, not both");
	cat->flags = options.flags;
	cat->root = options.root;
	cat->root_as_given = options.root;
	cat->machine_name = options.machine;
	if (pcat_adopt(&cat->arena, &cat->machine_name) ||
	    pcat_adopt(&cat->arena, &cat->root_as_given))
		return -ENOMEM;

	err = choose_alias_files(cat, options.alias_files);
	if (!err)
		err = choose_catalogs(cat, options.catalog);
	if (!err)
		err = anchor_paths(cat);
	if (!err)
		cat->host_root = "/";
	return err;
}

int pcat_handle_new(const struct pmucat_options *options, struct pmucat **cat)
{
	*cat = calloc(1, sizeof(**cat));
	return *cat ? pcat_done(&(*cat)->diag, take_options(*cat, options)) : -ENOMEM;
}

int pcat_need_view(struct pmucat *cat)
{
	return cat->view ? 0
			 : pcat_fail(&cat->diag, -EINVAL, "the handle has no machine");
}

void pmucat_set_work_check(struct pmucat *cat,
			   bool (*may_go_on)(void *data, size_t bytes), void *data)
{
	cat->work_check = (struct pcat_work_check){ may_go_on, data };
}

const char *pmucat_get_error(const struct pmucat *cat)
{
	return cat ? pcat_diag_message(&cat->diag)
		   : "there is no handle: none was given, or there was no memory for one";
}

const char *pmucat_get_error_code(const struct pmucat *cat)
{
	return cat ? pcat_refusal_name(cat->diag.refusal) : NULL;
}

const char *pmucat_get_warning(const struct pmucat *cat, size_t position)
{
	size_t of_view = cat->view ? cat->view->warnings.count : 0;

	/* Later calls can add catalog warnings, so those come last. */
	if (position < of_view)
		return cat->view->warnings.items[position];
	return pcat_strings_get(&cat->catalog_warnings.list, position - of_view);
}
