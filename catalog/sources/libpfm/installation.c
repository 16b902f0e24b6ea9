#include "catalog/sources/libpfm/installation.h"

#include "catalog/hardware/libpfm_models.h"
#include "catalog/sources/libpfm/library.h"

/* A failure to load is never cached. */
static int pack_path(void *context, struct pcat_record_writer *writer)
{
	struct pcat_view *view = context;
	const struct pcat_libpfm *library;
	const char *problem;
	int err = pcat_libpfm_load(view->diag, &view->arena, &library, &problem);

	if (err)
		return err;
	writer->is_transient = !library;
	pcat_put_string(&writer->bytes, library ? pcat_libpfm_path(library) : NULL);
	pcat_put_string(&writer->bytes, problem);
	pcat_end_record(writer);
	return 0;
}

static int key_path(struct pcat_view *view, struct pcat_cached *cached)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer key = { 0 };
	size_t first = view->files.count;
	int err = pcat_libpfm_watch_search(&view->arena, &view->files);

	for (size_t i = first; !err && i < view->files.count; i++) {
		const struct pcat_watched_file *file = &view->files.items[i];

		if (file->stamp.is_unsettled)
			return 0;
		pcat_put_string(&key, file->path);
		pcat_put_file_stamp(&key, &file->stamp);
	}
	return err ? err : pcat_cached_set_key(cached, "libpfm-path", &key);
}

static int identify(struct pcat_view *view, struct pcat_libpfm_installation *found)
{
	struct pcat_cached cached = pcat_view_cached(view, pack_path);
	struct pcat_file_stamp stamp;
	struct pcat_unpacker record;
	const char *path;
	int err = key_path(view, &cached);

	if (!err)
		err = pcat_cached_read(&cached, 0, &view->arena, &record);
	if (err)
		return err;
	path = pcat_get_optional_string(&record);
	found->problem = pcat_get_optional_string(&record);
	if (!path)
		return 0;
	err = pcat_watch_file(&view->arena, &view->files, path, &stamp);
	return err ? err
		   : pcat_digest_file_stamp(&view->arena, path, &stamp, &found->identity);
}

int pcat_find_libpfm(struct pcat_view *view)
{
	struct pcat_libpfm_installation *found;
	int err;

	if (view->libpfm_installation)
		return 0;
	found = pcat_new(&view->arena, struct pcat_libpfm_installation);
	if (!found)
		return -ENOMEM;
	found->identity = "";
	err = pcat_libpfm_has_cpu(&view->machine) ? identify(view, found) : 0;
	if (!err)
		view->libpfm_installation = found;
	return err;
}
