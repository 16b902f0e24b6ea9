#include "catalog/handle/view.h"

#include <stdlib.h>

struct pcat_view *pcat_view_new(struct pmucat *cat)
{
	struct pcat_view *view = calloc(1, sizeof(*view));

	if (!view)
		return NULL;
	atomic_init(&view->references, 1);
	view->diag = &cat->diag;
	view->cache = &cat->cache;
	view->work_check = &cat->work_check;
	return view;
}

static void drop_reference(void *data)
{
	struct pcat_view *view = data;

	if (!view || atomic_fetch_sub(&view->references, 1) > 1)
		return;
	pcat_arena_release(&view->arena);
	free(view);
}

int pcat_view_lend(struct pcat_view *view, struct pcat_arena *arena)
{
	atomic_fetch_add(&view->references, 1);
	return pcat_arena_own(arena, drop_reference, view);
}

void pcat_view_release(struct pcat_view **view)
{
	drop_reference(*view);
	*view = NULL;
}

bool pcat_view_is_host(const struct pcat_view *view)
{
	return view->summary.location == PCAT_AT_HOST;
}

bool pcat_view_sees_change(const struct pcat_view *view)
{
	/* A later read of a catalog may have met another file than the one watched. */
	for (int owner = 0; owner < PCAT_OWNER_COUNT; owner++) {
		if (view->catalogs[owner].stamp.is_unsettled)
			return true;
	}
	return pcat_watch_sees_change(&view->files);
}

int pcat_check_work(const struct pcat_view *view, size_t bytes)
{
	const struct pcat_work_check *check = view->work_check;

	if (!check->may_go_on || check->may_go_on(check->data, bytes))
		return 0;
	return pcat_fail(view->diag, -ECANCELED,
			 "the question takes more work than this program allows");
}

struct pcat_cached pcat_view_cached(struct pcat_view *view,
				    int (*build)(void *, struct pcat_record_writer *))
{
	return (struct pcat_cached){ .diag = view->diag,
				     .cache = view->cache,
				     .arena = &view->arena,
				     .build = build,
				     .context = view };
}

int pcat_view_look_at_catalogs(struct pmucat *cat, struct pcat_view *view)
{
	int err = 0;

	view->files.count = 0;
	for (enum pcat_owner owner = 0; !err && owner < PCAT_OWNER_COUNT; owner++) {
		struct pcat_watched_file file = { .path = cat->catalogs[owner] };

		err = pcat_look_at_catalog(cat, owner, &view->arena,
					   &view->catalogs[owner]);
		file.stamp = view->catalogs[owner].stamp;
		if (!err && file.path)
			err = pcat_append(&view->arena, &view->files, file);
	}
	return err;
}
