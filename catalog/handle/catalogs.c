#include "catalog/handle/catalogs.h"

#include <unistd.h>

#include "base/file.h"
#include "catalog/cache/cached.h"
#include "db/imports.h"
#include "db/machines.h"

int pcat_begin_read(struct pmucat *cat, enum pcat_owner owner, struct pcat_db **db)
{
	const char *path = cat->catalogs[owner];
	int err;

	*db = NULL;
	if (!path)
		return 0;
	if (!(cat->flags & PMUCAT_READ_ONLY))
		pcat_db_repair(path);
	err = pcat_db_begin_read(&cat->diag, path, db);
	/* Someone else's catalog, as after sudo, must not stop a user who named none. */
	if (err != -EACCES || !cat->has_default_catalogs)
		return err;
	if (cat->diag.is_out_of_memory)
		return -ENOMEM;
	return pcat_strings_add(&cat->catalog_warnings.arena, &cat->catalog_warnings.list,
				"%s; going on without its tables and machines",
				pcat_diag_message(&cat->diag));
}

int pcat_begin_write_within(struct pmucat *cat, int patience_ms, struct pcat_db **db)
{
	const char *path = cat->catalogs[PCAT_OF_USER];

	if (cat->flags & PMUCAT_READ_ONLY)
		return pcat_fail(
			&cat->diag, -EROFS,
			"the handle was opened with PMUCAT_READ_ONLY, so it writes nothing");
	if (!path)
		return pcat_fail(
			&cat->diag, -EROFS,
			"there is no place for a catalog; name one, or set PMUCAT_DB or HOME");
	if (cat->has_default_catalogs && access(path, F_OK) &&
	    pcat_is_in_foreign_folder(path))
		return pcat_fail(
			&cat->diag, -EACCES,
			"%s would be created in another user's folder; run as that user, or choose a catalog with --db or --system",
			path);
	return pcat_db_begin_write(&cat->diag, path, patience_ms, db);
}

int pcat_begin_write(struct pmucat *cat, struct pcat_db **db)
{
	return pcat_begin_write_within(cat, PCAT_DB_PATIENCE_MS, db);
}

int pcat_read_revision(struct pcat_db *db, const char *path, struct pcat_arena *arena,
		       const char **revision)
{
	struct pcat_file_stamp stamp;
	int err = pcat_db_read_revision(db, arena, revision);

	if (err || *revision)
		return err;
	/* Format 1 has no revision, so every change of the file counts as one. */
	stamp = pcat_db_stamp(db);
	return pcat_digest_file_stamp(arena, path, &stamp, revision);
}

void pcat_confirm_catalog(const struct pcat_db *db, struct pcat_catalog_state *state)
{
	struct pcat_file_stamp now = pcat_db_stamp(db);

	state->stamp.is_unsettled = !pcat_file_stamps_equal(&state->stamp, &now);
}

struct inquiry {
	struct pmucat *cat;
	enum pcat_owner owner;
	struct pcat_catalog_state *state;
};

static int pack_state(void *context, struct pcat_record_writer *writer)
{
	const struct inquiry *inquiry = context;
	const char *path = inquiry->cat->catalogs[inquiry->owner];
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	PCAT_SCOPED_DB struct pcat_db *db = NULL;
	struct pcat_db_machine host = { 0 };
	const char *revision = NULL;
	int err = pcat_begin_read(inquiry->cat, inquiry->owner, &db);

	if (!err && db)
		err = pcat_read_revision(db, path, &arena, &revision);
	if (!err && db)
		err = pcat_db_read_machine(db, &arena, PCAT_HOST_NAME, &host);
	if (!err && db)
		pcat_confirm_catalog(db, inquiry->state);
	writer->is_transient = !revision || inquiry->state->stamp.is_unsettled;
	pcat_put_number(&writer->bytes, db != NULL);
	pcat_put_string(&writer->bytes, revision);
	pcat_put_number(&writer->bytes, host.name != NULL);
	pcat_end_record(writer);
	return err;
}

int pcat_look_at_catalog(struct pmucat *cat, enum pcat_owner owner,
			 struct pcat_arena *arena, struct pcat_catalog_state *state)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer key = { 0 };
	struct inquiry inquiry = { cat, owner, state };
	struct pcat_cached cached = { .diag = &cat->diag,
				      .cache = &cat->cache,
				      .arena = arena,
				      .build = pack_state,
				      .context = &inquiry };
	const char *path = cat->catalogs[owner];
	struct pcat_unpacker record;
	int err = 0;

	*state = (struct pcat_catalog_state){ 0 };
	if (!path)
		return 0;
	state->stamp = pcat_stamp_file(path);
	if (state->stamp.err == -ENOENT || state->stamp.err == -ENOTDIR)
		return 0;
	pcat_put_string(&key, path);
	pcat_put_file_stamp(&key, &state->stamp);
	if (!state->stamp.is_unsettled && !state->stamp.err)
		err = pcat_cached_set_key(&cached, "catalog", &key);
	if (!err)
		err = pcat_cached_read(&cached, 0, arena, &record);
	if (err)
		return err;
	state->path = pcat_get_number(&record, 1) ? path : NULL;
	state->revision = pcat_get_optional_string(&record);
	state->has_host = pcat_get_number(&record, 1);
	return pcat_unpacker_finish(&record);
}
