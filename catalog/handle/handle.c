#include "catalog/handle/handle.h"

#include <stdlib.h>

#include "base/options.h"
#include "catalog/handle/paths.h"
#include "catalog/handle/view.h"

#define KNOWN_FLAGS                                                      \
	(PMUCAT_NO_MACHINE | PMUCAT_NO_CATALOG | PMUCAT_SYSTEM_CATALOG | \
	 PMUCAT_NO_DEFAULT_ALIASES | PMUCAT_SHORT_LIVED)

const char *pmucat_version(void)
{
	return PMUCAT_VERSION;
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
	cat->catalog_path = named ? named : pcat_environment("PMUCAT_DB");
	if (cat->catalog_path)
		return pcat_adopt(&cat->arena, &cat->catalog_path);
	cat->is_default_catalog = true;
	cat->system_catalog_path = pcat_system_catalog_path();
	if (pcat_adopt(&cat->arena, &cat->system_catalog_path))
		return -ENOMEM;
	return pcat_user_catalog_path(&cat->arena, &cat->catalog_path);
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
	cat->machine_name = options.machine;
	if (pcat_adopt(&cat->arena, &cat->root) ||
	    pcat_adopt(&cat->arena, &cat->machine_name))
		return -ENOMEM;
	for (const char *const *path = options.alias_files; path && *path; path++) {
		if (pcat_strings_add(&cat->arena, &cat->alias_files, "%s", *path))
			return -ENOMEM;
	}
	err = choose_catalogs(cat, options.catalog);
	if (!err)
		cat->host_root = "/";
	return err;
}

int pcat_handle_new(const struct pmucat_options *options, struct pmucat **cat)
{
	*cat = calloc(1, sizeof(**cat));
	return *cat ? pcat_done(&(*cat)->diag, take_options(*cat, options)) : -ENOMEM;
}

int pmucat_open(const struct pmucat_options *options, struct pmucat **cat)
{
	int err = pcat_handle_new(options, cat);

	return err ? err : pmucat_refresh(*cat);
}

void pmucat_close(struct pmucat *cat)
{
	if (!cat)
		return;
	pcat_view_free(cat->view);
	pcat_diag_clear(&cat->diag);
	pcat_arena_release(&cat->arena);
	free(cat);
}

/* A short-lived handle's own read lock would keep it from writing. */
static int give_up_locks(struct pmucat *cat)
{
	return cat->view ? pcat_index_load_all(cat->view) : 0;
}

static int check_options_were_taken(struct pmucat *cat)
{
	return cat->host_root ? 0
			      : pcat_fail(&cat->diag, -EINVAL,
					  "the handle's options were refused");
}

int pmucat_refresh(struct pmucat *cat)
{
	struct pcat_view *view = NULL;
	int err = check_options_were_taken(cat);

	if (!err)
		err = give_up_locks(cat);
	if (!err && !(cat->flags & PMUCAT_NO_MACHINE))
		err = pcat_view_load(cat, &view);
	if (!err) {
		pcat_view_free(cat->view);
		cat->view = view;
	}
	return pcat_done(&cat->diag, err);
}

int pcat_need_view(struct pmucat *cat)
{
	return cat->view ? 0
			 : pcat_fail(&cat->diag, -EINVAL, "the handle has no machine");
}

int pcat_begin_write(struct pmucat *cat, struct pcat_db **db)
{
	int err = give_up_locks(cat);

	if (err)
		return err;
	if (!cat->catalog_path)
		return pcat_fail(
			&cat->diag, -EROFS,
			"there is no place for a catalog; name one, or set PMUCAT_DB or HOME");
	return pcat_db_begin_write(&cat->diag, cat->catalog_path, PCAT_DB_PATIENCE_MS,
				   db);
}

int pcat_begin_read(struct pmucat *cat, struct pcat_db **db)
{
	*db = NULL;
	return cat->catalog_path ? pcat_db_begin_read(&cat->diag, cat->catalog_path, db)
				 : 0;
}

const char *pmucat_get_error(const struct pmucat *cat)
{
	static const struct pcat_diag none;

	return pcat_diag_message(cat ? &cat->diag : &none);
}

const char *pmucat_get_error_code(const struct pmucat *cat)
{
	return cat ? pcat_refusal_name(cat->diag.refusal) : NULL;
}

const char *pmucat_get_warning(const struct pmucat *cat, size_t position)
{
	return cat->view ? pcat_strings_get(&cat->view->warnings, position) : NULL;
}
