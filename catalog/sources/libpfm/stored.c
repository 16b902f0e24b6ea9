#include "catalog/sources/libpfm/stored.h"

#include "catalog/sources/libpfm/source.h"

static int read_binding(struct pcat_view *view, const struct pcat_binding *binding,
			struct pcat_entries *entries)
{
	struct pcat_definitions definitions = { 0 };
	int err;

	if (pcat_set_next(&binding->pmus, (int)view->machine.pmus.count - 1) >= 0)
		return pcat_db_fail_damaged(view->db,
					    "a binding names no PMU of its machine");
	err = pcat_db_read_definitions(view->db, &view->arena, binding->table.id, NULL,
				       &definitions);
	for (size_t i = 0; !err && i < definitions.count; i++) {
		struct pcat_entry entry = { &definitions.items[i], PCAT_SOURCE_LIBPFM,
					    binding->table.name, &binding->pmus,
					    PCAT_OWN_TYPE };

		err = pcat_append(&view->arena, entries, entry);
	}
	return err;
}

int pcat_libpfm_read_stored(struct pcat_view *view)
{
	struct pcat_bindings bindings = { 0 };
	struct pcat_entries entries = { 0 };
	int err;

	if (!view->kind_id || !view->libpfm_stamp ||
	    !pcat_libpfm_stamp_is_current(view->libpfm_stamp))
		return 0;
	err = pcat_db_read_libpfm_bindings(view->db, &view->arena, view->kind_id,
					   &bindings);
	for (size_t i = 0; !err && i < bindings.count; i++)
		err = read_binding(view, &bindings.items[i], &entries);
	if (!err)
		view->stored_libpfm = entries;
	return err;
}

int pcat_libpfm_list_for_view(struct pcat_view *view, struct pcat_arena *arena,
			      struct pcat_entries *entries)
{
	struct pcat_libpfm_source *source;
	int err;

	if (view->stored_libpfm.count)
		return pcat_entries_add_all(arena, entries, &view->stored_libpfm);
	err = pcat_view_libpfm(view, &source);
	return err ? err : pcat_libpfm_list(source, arena, entries);
}
