#include "cli/records/imports.h"

static json_t *table_record(const struct pmucat_table *table)
{
	json_t *record = new_object();

	put_string(record, "name", pmucat_table_get_name(table));
	put_string_if_set(record, "version", pmucat_table_get_version(table));
	put_string(record, "patterns", pmucat_table_get_patterns(table));
	put_integer(record, "events", (int64_t)pmucat_table_get_event_count(table));
	put_integer(record, "metrics", (int64_t)pmucat_table_get_metric_count(table));
	put_bool_if_set(record, "selected", pmucat_table_is_selected(table));
	return record;
}

json_t *import_record(const struct pmucat_import *import)
{
	json_t *record = new_object();
	json_t *tables = new_array();

	put_string(record, "name", pmucat_import_get_name(import));
	put_string(record, "source", pmucat_import_get_source(import));
	put_string(record, "version", pmucat_import_get_version(import));
	put_integer(record, "events", (int64_t)pmucat_import_get_event_count(import));
	put_integer(record, "metrics", (int64_t)pmucat_import_get_metric_count(import));
	put_string(record, "path", pmucat_import_get_path(import));
	if (*pmucat_import_get_commit(import))
		put_string(record, "url", pmucat_import_get_path(import));
	put_string_if_set(record, "commit", pmucat_import_get_commit(import));
	put_string_if_set(record, "date", pmucat_import_get_date(import));
	put_bool_if_set(record, "outdated", pmucat_import_is_outdated(import));
	put_string(record, "catalog", pmucat_import_get_catalog(import));
	for (size_t i = 0; i < pmucat_import_get_table_count(import); i++)
		append(tables, table_record(pmucat_import_get_table(import, i)));
	put(record, "tables", tables);
	return record;
}
