#include "catalog/index/index.h"

#include <string.h>

#include "base/text.h"
#include "catalog/handle/view.h"
#include "catalog/sources/generic.h"
#include "catalog/sources/libpfm/stored.h"
#include "catalog/sources/tables.h"
#include "catalog/sources/tracepoints.h"

int pcat_list_sysfs_entries(struct pcat_arena *arena, const struct pcat_machine *machine,
			    struct pcat_entries *entries)
{
	pcat_for_each(layout, &machine->layouts) {
		pcat_for_each(event, &layout->events) {
			struct pcat_entry entry = { event, layout->source, NULL,
						    &layout->pmus, PCAT_OWN_TYPE };

			if (pcat_append(arena, entries, entry))
				return -ENOMEM;
		}
	}
	return 0;
}

static int add_entry(struct pcat_view *view, const struct pcat_entry *entry)
{
	struct pcat_arena *arena = &view->arena;
	const char *key = pcat_name_key(arena, entry->definition->name);
	struct pcat_entries *entries =
		key ? pcat_map_get(&view->index.by_key, key) : NULL;

	if (!entries) {
		entries = pcat_new(arena, struct pcat_entries);
		if (!key || !entries)
			return -ENOMEM;
		entries->items = pcat_new(arena, struct pcat_entry);
		entries->capacity = 1;
		if (!entries->items ||
		    pcat_map_put(arena, &view->index.by_key, key, entries))
			return -ENOMEM;
	}
	/* After a failure, reading starts over and meets what it had added. */
	pcat_for_each(known, entries) {
		if (known->pmus == entry->pmus &&
		    !strcmp(known->definition->name, entry->definition->name))
			return 0;
	}
	if (pcat_append(arena, entries, *entry))
		return -ENOMEM;
	for (size_t at = entries->count - 1;
	     at && entries->items[at - 1].source > entry->source; at--) {
		entries->items[at] = entries->items[at - 1];
		entries->items[at - 1] = *entry;
	}
	return 0;
}

static int read_table(struct pcat_view *view, const struct pcat_bound_table *bound,
		      const char *key)
{
	const struct pcat_db_table *table = &bound->bindings[0].table;
	struct pcat_definitions definitions = { 0 };
	int err = pcat_db_read_definitions(*bound->db, &view->arena, table->id, key,
					   &definitions);

	for (size_t i = 0; !err && i < definitions.count; i++) {
		struct pcat_entry entry = { &definitions.items[i], table->source,
					    table->name, NULL, PCAT_OWN_TYPE };

		for (size_t j = 0; !entry.pmus && j < bound->count; j++) {
			if (!strcmp(bound->bindings[j].target.name,
				    entry.definition->target))
				entry.pmus = &bound->bindings[j].pmus;
		}
		if (!entry.pmus)
			return pcat_db_fail_damaged(*bound->db, "an event has no target");
		err = add_entry(view, &entry);
	}
	return err;
}

static int read_tables(struct pcat_view *view, const char *key)
{
	pcat_for_each(table, &view->index.tables) {
		int err = read_table(view, table, key);

		if (err)
			return err;
	}
	return 0;
}

static int find_bindings(struct pcat_view *view, struct pcat_db *db, int64_t kind_id,
			 struct pcat_bindings *bindings)
{
	struct pcat_db_selectors selectors;
	int err;

	if (kind_id)
		return pcat_db_read_imported_bindings(db, &view->arena, kind_id,
						      bindings);
	err = pcat_db_read_selectors(db, &view->arena, &selectors);
	return err ? err
		   : pcat_bind_tables(&view->arena, db, &selectors, &view->machine,
				      bindings);
}

static int add_tables(struct pcat_view *view, struct pcat_db *const *db, int64_t kind_id)
{
	struct pcat_index *index = &view->index;
	struct pcat_bindings bindings = { 0 };
	int err = *db ? find_bindings(view, *db, kind_id, &bindings) : 0;

	for (size_t i = 0; !err && i < bindings.count; i++) {
		const struct pcat_binding *binding = &bindings.items[i];
		struct pcat_bound_table table = { db, binding, 1 };

		if (pcat_set_next(&binding->pmus, (int)view->machine.pmus.count - 1) >= 0)
			return pcat_db_fail_damaged(
				*db, "a binding names no PMU of its machine");
		if (i && binding[-1].table.id == binding->table.id)
			index->tables.items[index->tables.count - 1].count++;
		else
			err = pcat_append(&view->arena, &index->tables, table);
	}
	return err;
}

/* By source, then the user's catalog before the system's, then by name: never by age. */
static int compare_tables(const void *left, const void *right)
{
	const struct pcat_bound_table *first = left;
	const struct pcat_bound_table *second = right;
	const struct pcat_db_table *first_table = &first->bindings[0].table;
	const struct pcat_db_table *second_table = &second->bindings[0].table;

	if (first_table->source != second_table->source)
		return first_table->source < second_table->source ? -1 : 1;
	if (first->db != second->db)
		return first->db < second->db ? -1 : 1;
	return strcmp(first_table->name, second_table->name);
}

int pcat_index_build(struct pcat_view *view)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_entries sysfs = { 0 };
	int err = add_tables(view, &view->db, view->kind_id);

	if (!err)
		err = add_tables(view, &view->system_db, 0);
	pcat_sort(&view->index.tables, compare_tables);
	if (!err)
		err = pcat_list_sysfs_entries(&scratch, &view->machine, &sysfs);
	for (size_t i = 0; !err && i < sysfs.count; i++)
		err = add_entry(view, &sysfs.items[i]);
	return err;
}

int pcat_index_load_all(struct pcat_view *view)
{
	int err;

	if (view->index.is_complete)
		return 0;
	err = view->db ? pcat_db_keep_few_pages(view->db) : 0;
	if (!err)
		err = read_tables(view, NULL);
	if (!err)
		err = pcat_load_stored_tracepoints(view);
	if (!err)
		err = pcat_libpfm_read_stored(view);
	if (err)
		return err;
	view->index.is_complete = true;
	pcat_db_close(&view->db);
	pcat_db_close(&view->system_db);
	return 0;
}

static int read_key(struct pcat_view *view, const char *key)
{
	int err;

	if (view->index.is_complete || pcat_map_get(&view->index.asked, key))
		return 0;
	err = read_tables(view, key);
	if (!err)
		err = pcat_adopt(&view->arena, &key);
	return err ? err : pcat_map_put(&view->arena, &view->index.asked, key, view);
}

int pcat_index_find(struct pcat_view *view, struct pcat_arena *arena, const char *name,
		    struct pcat_entries *entries)
{
	const char *key = pcat_name_key(arena, name);
	int err = key ? read_key(view, key) : -ENOMEM;

	if (!err)
		err = pcat_entries_add_all(arena, entries,
					   pcat_map_get(&view->index.by_key, key));
	return err ? err : pcat_generic_find(arena, &view->machine, name, entries);
}

int pcat_index_list(struct pcat_view *view, struct pcat_arena *arena,
		    struct pcat_entries *entries)
{
	const struct pcat_map *map = &view->index.by_key;
	int err = pcat_index_load_all(view);

	for (size_t i = 0; !err && i < map->capacity; i++)
		err = pcat_entries_add_all(arena, entries, map->slots[i].value);
	return err ? err : pcat_generic_list(arena, &view->machine, entries);
}
