#include "catalog/handle/view.h"

#include <stdlib.h>

#include "catalog/list/inventory.h"
#include "catalog/machines/locate.h"
#include "catalog/sources/alias_files.h"

bool pcat_view_is_host(const struct pcat_view *view)
{
	return view->summary.location == PCAT_AT_HOST;
}

/* Someone else's catalog, as after sudo, must not stop a user who named none. */
static int read_catalog(struct pmucat *cat, struct pcat_view *view, const char *path,
			struct pcat_db **db)
{
	int err = path ? pcat_db_begin_read(&cat->diag, path, db) : 0;

	if (err != -EACCES || !cat->is_default_catalog)
		return err;
	return pcat_strings_add(&view->arena, &view->warnings,
				"%s; going on without its tables",
				pcat_diag_message(&cat->diag));
}

static int describe(struct pcat_view *view)
{
	struct pcat_arena *arena = &view->arena;

	if (pcat_list_parts(arena, &view->machine, PCAT_LEVEL_SOCKET, &view->sockets))
		return -ENOMEM;
	pcat_for_each(socket, &view->sockets) {
		const char *cpus = pcat_set_text(arena, &socket->cpus);

		if (!cpus || pcat_append(arena, &view->socket_cpus, cpus))
			return -ENOMEM;
	}
	pcat_for_each(warning, &view->machine.warnings) {
		if (pcat_append(arena, &view->warnings, *warning))
			return -ENOMEM;
	}
	view->summary.name = view->facts.name;
	view->summary.origin = pcat_origin_name(view->facts.origin);
	return pcat_summarise(arena, &view->machine, &view->summary.hardware);
}

static int load(struct pmucat *cat, struct pcat_view *view)
{
	int err = read_catalog(cat, view, cat->catalog_path, &view->db);

	if (!err)
		err = pcat_locate_machine(cat, view);
	if (!err)
		err = pcat_machine_build(&view->arena, &view->facts, &view->machine);
	if (!err)
		err = describe(view);
	if (!err)
		err = read_catalog(cat, view, cat->system_catalog_path, &view->system_db);
	if (!err)
		err = pcat_index_build(view);
	if (!err && !(cat->flags & PMUCAT_SHORT_LIVED))
		err = pcat_index_load_all(view);
	return err ? err : pcat_load_user_names(cat, view);
}

int pcat_view_load(struct pmucat *cat, struct pcat_view **view)
{
	struct pcat_view *loaded = calloc(1, sizeof(*loaded));
	int err;

	if (!loaded)
		return -ENOMEM;
	loaded->diag = &cat->diag;
	err = load(cat, loaded);
	if (err) {
		pcat_view_free(loaded);
		return err;
	}
	*view = loaded;
	return 0;
}

void pcat_view_free(struct pcat_view *view)
{
	if (!view)
		return;
	pcat_inventory_free(view->inventory);
	pcat_memo_clear(&view->memo);
	pcat_db_close(&view->db);
	pcat_db_close(&view->system_db);
	pcat_arena_release(&view->arena);
	free(view);
}
