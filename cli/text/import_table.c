#include "cli/text/import_table.h"

#include <string.h>

#include "cli/records/imports.h"
#include "cli/text/table.h"

enum {
	NAME,
	VERSION,
	TABLES,
	EVENTS,
	METRICS,
	COMMIT,
	DATE,
	ORIGIN,
	CATALOG
};

static const struct column import_columns[] = {
	[NAME] = { .heading = "IMPORT" },
	[VERSION] = { .heading = "VERSION" },
	[TABLES] = { .heading = "TABLES", .is_number = true },
	[EVENTS] = { .heading = "EVENTS", .is_number = true },
	[METRICS] = { .heading = "METRICS", .is_number = true, .is_optional = true },
	[COMMIT] = { .heading = "COMMIT", .is_optional = true },
	[DATE] = { .heading = "DATE", .is_optional = true },
	[ORIGIN] = { .heading = "FROM", .wraps = true },
	[CATALOG] = { .heading = "CATALOG", .wraps = true, .is_optional = true },
};

enum {
	TABLE_NAME,
	TABLE_VERSION,
	TABLE_EVENTS,
	TABLE_METRICS,
	TABLE_PATTERNS
};

static const struct column table_columns[] = {
	[TABLE_NAME] = { .heading = "TABLE", .wraps = true },
	[TABLE_VERSION] = { .heading = "VERSION" },
	[TABLE_EVENTS] = { .heading = "EVENTS", .is_number = true },
	[TABLE_METRICS] = { .heading = "METRICS",
			    .is_number = true,
			    .is_optional = true },
	[TABLE_PATTERNS] = { .heading = "FOR", .wraps = true },
};

static const char *or_dash(const char *text)
{
	return *text ? text : "-";
}

static void set_unless_zero(struct table *table, size_t column, size_t count)
{
	if (count)
		table_set(table, column, "%zu", count);
}

static bool has_two_catalogs(const struct pmucat_imports *imports)
{
	size_t count = pmucat_imports_get_count(imports);

	return count &&
	       strcmp(pmucat_import_get_catalog(pmucat_imports_get(imports, 0)),
		      pmucat_import_get_catalog(pmucat_imports_get(imports, count - 1)));
}

static void print_import_rows(const struct pmucat_imports *imports)
{
	struct table *table = table_new(import_columns, COUNT_OF(import_columns));
	const struct pmucat_import *import;

	for (size_t i = 0; (import = pmucat_imports_get(imports, i)); i++) {
		table_add_row(table);
		table_set(table, NAME, "%s", pmucat_import_get_name(import));
		table_set(table, VERSION, "%s",
			  or_dash(pmucat_import_get_version(import)));
		table_set(table, TABLES, "%zu", pmucat_import_get_table_count(import));
		table_set(table, EVENTS, "%zu", pmucat_import_get_event_count(import));
		set_unless_zero(table, METRICS, pmucat_import_get_metric_count(import));
		table_set(table, COMMIT, "%.*s", SHORT_COMMIT,
			  pmucat_import_get_commit(import));
		table_set(table, DATE, "%s", pmucat_import_get_date(import));
		table_set(table, ORIGIN, "%s", pmucat_import_get_path(import));
		if (has_two_catalogs(imports))
			table_set(table, CATALOG, "%s",
				  pmucat_import_get_catalog(import));
	}
	table_finish(table, stdout);
}

void print_imports(const struct invocation *call, const struct pmucat_imports *imports)
{
	struct record_writer writer = { .file = stdout };

	if (!call->json) {
		print_import_rows(imports);
		return;
	}
	for (size_t i = 0; i < pmucat_imports_get_count(imports); i++)
		write_record(&writer, import_record(pmucat_imports_get(imports, i)));
	end_records(&writer);
}

size_t print_import_tables(const struct pmucat_imports *imports, bool all)
{
	struct table *table = table_new(table_columns, COUNT_OF(table_columns));
	const struct pmucat_import *import;
	const struct pmucat_table *part;
	size_t count = 0;

	for (size_t i = 0; (import = pmucat_imports_get(imports, i)); i++) {
		for (size_t j = 0; (part = pmucat_import_get_table(import, j)); j++) {
			if (!all && !pmucat_table_is_selected(part))
				continue;
			count++;
			table_add_row(table);
			table_set(table, TABLE_NAME, "%s", pmucat_table_get_name(part));
			table_set(table, TABLE_VERSION, "%s",
				  or_dash(pmucat_table_get_version(part)));
			table_set(table, TABLE_EVENTS, "%zu",
				  pmucat_table_get_event_count(part));
			set_unless_zero(table, TABLE_METRICS,
					pmucat_table_get_metric_count(part));
			table_set(table, TABLE_PATTERNS, "%s",
				  pmucat_table_get_patterns(part));
		}
	}
	table_finish(table, stdout);
	return count;
}
