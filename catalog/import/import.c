/* Adds imports to the catalog and removes them, each time in one transaction. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/nearest.h"
#include "base/options.h"
#include "catalog/handle/catalogs.h"
#include "catalog/import/formats/formats.h"
#include "catalog/import/listing.h"
#include "catalog/import/request.h"
#include "catalog/machines/store.h"

struct batch {
	struct pmucat *cat;
	struct pcat_arena *arena;
	struct pmucat_import_options options;
	struct pcat_import_request request;
	PCAT_VECTOR(struct pcat_import *) imports;
	struct pcat_map by_name;
	struct pmucat_imports *result;
};

static int load_path(struct batch *batch, const char *path)
{
	struct pcat_import *import = pcat_new(batch->arena, struct pcat_import);
	struct pmucat_imports *result = batch->result;
	const struct pcat_import *earlier;
	int err;

	if (!import)
		return -ENOMEM;
	*import = (struct pcat_import){ .diag = &batch->cat->diag,
					.arena = batch->arena,
					.request = &batch->request };
	err = pcat_import_load(import, path);
	if (err)
		return err;
	earlier = pcat_map_get(&batch->by_name, import->name);
	if (earlier)
		return pcat_fail(
			import->diag, -EINVAL,
			"%s would replace %s, as both are the import '%s'; give one of them",
			import->path, earlier->path, import->name);
	if (!import->used_request && (batch->options.cpu || batch->options.core_pmu))
		err = pcat_import_warn(
			import,
			"%s: names its own CPUs, so --cpu and --pmu do not apply to it",
			path);
	for (size_t i = 0; !err && i < import->warnings.count; i++)
		err = pcat_strings_add(&result->arena, &result->warnings, "%s",
				       import->warnings.items[i]);
	if (!err)
		err = pcat_map_put(batch->arena, &batch->by_name, import->name, import);
	return err ? err : pcat_append(batch->arena, &batch->imports, import);
}

/* A new system catalog must be readable by all, whatever the administrator's umask. */
static int begin_shared_write(struct batch *batch, struct pcat_db **db)
{
	const char *path = batch->cat->catalogs[PCAT_OF_USER];
	const char *slash = strrchr(path, '/');
	const char *folder =
		slash ? pcat_copy_bytes(batch->arena, path, slash + 1 - path) : ".";
	bool had_folder = folder && !access(folder, F_OK);
	bool had_file = !access(path, F_OK);
	int err = folder ? pcat_begin_write(batch->cat, db) : -ENOMEM;

	if (err == -EACCES || err == -EROFS)
		return pcat_fail(&batch->cat->diag, err,
				 "%s; only root may import for all users",
				 pcat_diag_message(&batch->cat->diag));
	if (!err && !had_folder && chmod(folder, 0755))
		return pcat_fail_path(&batch->cat->diag, -errno, folder);
	if (!err && !had_file && chmod(path, 0644))
		return pcat_fail_path(&batch->cat->diag, -errno, path);
	return err;
}

static int store_batch(struct batch *batch)
{
	PCAT_SCOPED_DB struct pcat_db *db = NULL;
	struct pmucat *cat = batch->cat;
	int err = cat->catalogs[PCAT_OF_USER] && cat->flags & PMUCAT_SYSTEM_CATALOG
			  ? begin_shared_write(batch, &db)
			  : pcat_begin_write(cat, &db);

	for (size_t i = 0; !err && i < batch->imports.count; i++)
		err = pcat_import_store(batch->imports.items[i], db);
	if (!err)
		err = pcat_rebind_kinds(db);
	if (!err)
		err = pcat_list_catalog_imports(cat, db, cat->catalogs[PCAT_OF_USER],
						&batch->by_name, batch->result);
	return err ? err : pcat_db_commit(db);
}

int pmucat_import_tables(struct pmucat *cat, const char *const *paths,
			 const struct pmucat_import_options *options,
			 struct pmucat_imports **imported)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct batch batch = { .cat = cat,
			       .arena = &arena,
			       .result = calloc(1, sizeof(*batch.result)) };
	int err = batch.result ? pcat_copy_options(&cat->diag, &batch.options,
						   sizeof(batch.options), options)
			       : -ENOMEM;

	if (!err && (!paths || !*paths))
		err = pcat_fail(&cat->diag, -EINVAL, "name a folder or a file to import");
	if (!err)
		err = pcat_import_request_build(cat, &arena, &batch.options,
						&batch.request);
	/* All is read before the catalog is locked, or even created. */
	for (; !err && *paths; paths++)
		err = load_path(&batch, *paths);
	if (!err)
		err = store_batch(&batch);
	if (!err && imported)
		*imported = batch.result;
	else
		pmucat_imports_free(batch.result);
	return pcat_done(&cat->diag, err);
}

static int check_removable(struct pmucat *cat, const struct pmucat_imports *imports,
			   const char *name)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_nearest nearest = { .word = name };
	const char *hint;

	pcat_for_each(import, &imports->list) {
		if (strcmp(import->row.name, name))
			pcat_nearest_offer(&nearest, import->row.name);
		else if (cat->catalogs[PCAT_OF_USER] &&
			 !strcmp(import->catalog, cat->catalogs[PCAT_OF_USER]))
			return 0;
		else
			return pcat_fail(
				&cat->diag, -ENOENT,
				"'%s' was imported for all users; remove it with --system",
				name);
	}
	hint = pcat_nearest_hint(&arena, &nearest);
	if (!hint)
		return -ENOMEM;
	return pcat_fail(&cat->diag, -ENOENT, "no import is called '%s'%s", name,
			 *hint ? hint : "; `pmucat tables` lists them");
}

static int remove_imports(struct pmucat *cat, const char *const *names)
{
	PCAT_SCOPED_DB struct pcat_db *db = NULL;
	int err = pcat_begin_write(cat, &db);
	bool existed;

	for (; !err && *names; names++)
		err = pcat_db_remove_import(db, *names, &existed);
	if (!err)
		err = pcat_rebind_kinds(db);
	return err ? err : pcat_db_commit(db);
}

int pmucat_remove_imports(struct pmucat *cat, const char *const *names)
{
	struct pmucat_imports *imports = NULL;
	int err = pmucat_list_imports(cat, &imports);

	if (!err && (!names || !*names))
		err = pcat_fail(&cat->diag, -EINVAL, "name an import to remove");
	for (const char *const *name = names; !err && imports && *name; name++)
		err = check_removable(cat, imports, *name);
	pmucat_imports_free(imports);
	return pcat_done(&cat->diag, err ? err : remove_imports(cat, names));
}
