#include "catalog/import/listing.h"

#include <stdlib.h>

#include "catalog/handle/view.h"
#include "catalog/import/versions.h"
#include "catalog/sources/bindings.h"

static int bind_machine(struct pmucat *cat, struct pcat_arena *arena, struct pcat_db *db,
			struct pcat_bindings *bindings)
{
	struct pcat_db_selectors selectors;
	int err;

	*bindings = (struct pcat_bindings){ 0 };
	if (!cat->view)
		return 0;
	err = pcat_db_read_selectors(db, arena, &selectors);
	return err ? err
		   : pcat_bind_tables(arena, db, &selectors, &cat->view->machine,
				      bindings);
}

static int warn_if_older(struct pmucat_import *import, struct pmucat_imports *imports)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer gains = { 0 };

	pcat_describe_importer_gains(&gains, &import->row);
	if (gains.failed)
		return -ENOMEM;
	import->is_outdated = gains.length;
	if (!import->is_outdated)
		return 0;
	return pcat_strings_add(
		&imports->arena, &imports->warnings,
		"an older pmucat imported '%s'; importing it again adds %s",
		import->row.name, gains.bytes);
}

static int add_import(struct pcat_db *db, const struct pcat_bindings *bindings,
		      struct pmucat_import import, struct pmucat_imports *imports)
{
	struct pcat_db_table_summaries rows;
	int err = pcat_db_summarise_tables(db, &imports->arena, import.row.id, &rows);

	for (size_t i = 0; !err && i < rows.count; i++) {
		struct pmucat_table table = { .row = rows.items[i] };

		pcat_for_each(binding, bindings)
			table.is_selected |= binding->table.id == table.row.table.id;
		import.event_count += table.row.events;
		import.metric_count += table.row.metrics;
		if (table.row.events || table.row.metrics)
			err = pcat_append(&imports->arena, &import.tables, table);
	}
	if (!err)
		err = warn_if_older(&import, imports);
	return err ? err : pcat_append(&imports->arena, &imports->list, import);
}

int pcat_list_catalog_imports(struct pmucat *cat, struct pcat_db *db, const char *catalog,
			      const struct pcat_map *names,
			      struct pmucat_imports *imports)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_db_imports rows = { 0 };
	struct pcat_bindings bindings;
	int err = bind_machine(cat, &scratch, db, &bindings);

	if (!err)
		err = pcat_adopt(&imports->arena, &catalog);
	if (!err)
		err = pcat_db_read_imports(db, &imports->arena, &rows);
	for (size_t i = 0; !err && i < rows.count; i++) {
		struct pmucat_import import = { .row = rows.items[i],
						.catalog = catalog };

		if (!names || pcat_map_get(names, import.row.name))
			err = add_import(db, &bindings, import, imports);
	}
	return err;
}

static int list_catalog(struct pmucat *cat, enum pcat_owner owner,
			struct pmucat_imports *imports)
{
	PCAT_SCOPED_DB struct pcat_db *db = NULL;
	int err = pcat_begin_read(cat, owner, &db);

	return err || !db ? err
			  : pcat_list_catalog_imports(cat, db, cat->catalogs[owner], NULL,
						      imports);
}

int pmucat_list_imports(struct pmucat *cat, struct pmucat_imports **imports)
{
	struct pmucat_imports *list = calloc(1, sizeof(*list));
	int err = list ? list_catalog(cat, PCAT_OF_USER, list) : -ENOMEM;

	if (!err)
		err = list_catalog(cat, PCAT_OF_SYSTEM, list);
	if (err)
		pmucat_imports_free(list);
	else
		*imports = list;
	return pcat_done(&cat->diag, err);
}

void pmucat_imports_free(struct pmucat_imports *imports)
{
	if (imports)
		pcat_arena_release(&imports->arena);
	free(imports);
}

size_t pmucat_imports_get_count(const struct pmucat_imports *imports)
{
	return imports->list.count;
}

const struct pmucat_import *pmucat_imports_get(const struct pmucat_imports *imports,
					       size_t position)
{
	return position < imports->list.count ? &imports->list.items[position] : NULL;
}

const char *pmucat_imports_get_warning(const struct pmucat_imports *imports,
				       size_t position)
{
	return pcat_strings_get(&imports->warnings, position);
}

const char *pmucat_import_get_name(const struct pmucat_import *import)
{
	return import->row.name;
}

const char *pmucat_import_get_source(const struct pmucat_import *import)
{
	return pcat_source_name(import->row.source);
}

const char *pmucat_import_get_version(const struct pmucat_import *import)
{
	return import->row.version ? import->row.version : "";
}

const char *pmucat_import_get_path(const struct pmucat_import *import)
{
	return import->row.path;
}

const char *pmucat_import_get_catalog(const struct pmucat_import *import)
{
	return import->catalog;
}

const char *pmucat_import_get_commit(const struct pmucat_import *import)
{
	return import->row.commit ? import->row.commit : "";
}

const char *pmucat_import_get_date(const struct pmucat_import *import)
{
	return import->row.date ? import->row.date : "";
}

bool pmucat_import_is_outdated(const struct pmucat_import *import)
{
	return import->is_outdated;
}

size_t pmucat_import_get_metric_count(const struct pmucat_import *import)
{
	return import->metric_count;
}

size_t pmucat_import_get_event_count(const struct pmucat_import *import)
{
	return import->event_count;
}

size_t pmucat_import_get_table_count(const struct pmucat_import *import)
{
	return import->tables.count;
}

const struct pmucat_table *pmucat_import_get_table(const struct pmucat_import *import,
						   size_t position)
{
	return position < import->tables.count ? &import->tables.items[position] : NULL;
}

const char *pmucat_table_get_name(const struct pmucat_table *table)
{
	return table->row.table.name;
}

const char *pmucat_table_get_version(const struct pmucat_table *table)
{
	return table->row.table.version ? table->row.table.version : "";
}

const char *pmucat_table_get_patterns(const struct pmucat_table *table)
{
	return table->row.patterns;
}

size_t pmucat_table_get_event_count(const struct pmucat_table *table)
{
	return table->row.events;
}

size_t pmucat_table_get_metric_count(const struct pmucat_table *table)
{
	return table->row.metrics;
}

bool pmucat_table_is_selected(const struct pmucat_table *table)
{
	return table->is_selected;
}
