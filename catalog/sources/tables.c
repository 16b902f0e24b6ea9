#include "catalog/sources/tables.h"

#include <string.h>

#include "base/text.h"
#include "catalog/sources/bindings.h"
#include "catalog/sources/sources.h"

static int add_tables(const struct pcat_view *view, struct pcat_arena *arena,
		      enum pcat_owner owner, struct pcat_open_tables *tables)
{
	struct pcat_db *db = tables->catalogs[owner];
	struct pcat_db_selectors selectors;
	struct pcat_bindings bindings = { 0 };
	int err = pcat_db_read_selectors(db, arena, &selectors);

	if (!err)
		err = pcat_bind_tables(arena, db, &selectors, &view->machine, &bindings);
	for (size_t i = 0; !err && i < bindings.count; i++) {
		const struct pcat_binding *binding = &bindings.items[i];
		struct pcat_bound_table table = { owner, binding, 1 };

		if (i && binding[-1].table.id == binding->table.id)
			tables->list.items[tables->list.count - 1].count++;
		else
			err = pcat_append(arena, &tables->list, table);
	}
	return err;
}

static int open_catalog(struct pcat_view *view, struct pcat_arena *arena,
			enum pcat_owner owner, struct pcat_open_tables *tables)
{
	struct pcat_catalog_state *seen = &view->catalogs[owner];
	struct pcat_db **db = &tables->catalogs[owner];
	const char *revision = NULL;
	int err = pcat_db_begin_read(view->diag, seen->path, db);

	if (!err && *db)
		err = pcat_read_revision(*db, seen->path, arena, &revision);
	if (err)
		return err;
	if (!revision || !pcat_equal(revision, seen->revision)) {
		tables->have_changed = true;
		seen->stamp.is_unsettled = true;
	}
	if (view->has_read_tables && seen->revision &&
	    !pcat_equal(revision, seen->revision))
		return pcat_fail(
			view->diag, -ESTALE,
			"%s has changed since its events were read; refresh the handle, or run the command again",
			seen->path);
	return *db ? add_tables(view, arena, owner, tables) : 0;
}

static int compare_tables(const void *left, const void *right)
{
	const struct pcat_bound_table *first = left;
	const struct pcat_bound_table *second = right;
	const struct pcat_db_table *first_table = &first->bindings[0].table;
	const struct pcat_db_table *second_table = &second->bindings[0].table;
	int order = pcat_source_rank(first_table->source) -
		    pcat_source_rank(second_table->source);

	if (!order)
		order = (int)first->owner - (int)second->owner;
	return order ? order : strcmp(first_table->name, second_table->name);
}

int pcat_open_tables(struct pcat_view *view, struct pcat_arena *arena,
		     struct pcat_open_tables *tables)
{
	int err = 0;

	for (enum pcat_owner owner = 0; !err && owner < PCAT_OWNER_COUNT; owner++) {
		if (view->catalogs[owner].path)
			err = open_catalog(view, arena, owner, tables);
	}
	pcat_sort(&tables->list, compare_tables);
	return err;
}

void pcat_close_tables(struct pcat_open_tables *tables)
{
	for (int owner = 0; owner < PCAT_OWNER_COUNT; owner++)
		pcat_db_close(&tables->catalogs[owner]);
}

const struct pcat_set *pcat_pmus_of_target(const struct pcat_bound_table *bound,
					   const char *target)
{
	for (size_t i = 0; i < bound->count; i++) {
		if (!strcmp(bound->bindings[i].target.name, target))
			return &bound->bindings[i].pmus;
	}
	return NULL;
}

static int read_table(const struct pcat_request *request,
		      const struct pcat_bound_table *bound, struct pcat_entries *entries)
{
	const struct pcat_db_table *table = &bound->bindings[0].table;
	struct pcat_db *db = request->tables->catalogs[bound->owner];
	struct pcat_definitions definitions = { 0 };
	int err = pcat_db_read_definitions(db, request->arena, table->id, &definitions);

	for (size_t i = 0; !err && i < definitions.count; i++) {
		struct pcat_entry entry = {
			.definition = &definitions.items[i],
			.source = table->source,
			.origin = table->name,
			.pmus = pcat_pmus_of_target(bound, definitions.items[i].target),
			.generic_type = PCAT_OWN_TYPE,
		};

		if (!entry.pmus)
			return pcat_db_fail_damaged(db, "an event has no target");
		err = pcat_append(request->arena, entries, entry);
	}
	return err;
}

int pcat_read_tables(const struct pcat_request *request, struct pcat_entries *entries)
{
	int err = 0;

	pcat_for_each(bound, &request->tables->list) {
		if (!err && bound->bindings[0].table.source == request->source)
			err = read_table(request, bound, entries);
	}
	return err;
}
