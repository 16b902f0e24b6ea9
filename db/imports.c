#include "db/imports.h"

#include "db/rows.h"

static int renew_revision(struct pcat_db *db)
{
	return pcat_db_run(db, "UPDATE revision SET tables = hex(randomblob(16))", "");
}

int pcat_db_read_revision(struct pcat_db *db, struct pcat_arena *arena,
			  const char **revision)
{
	PCAT_SCOPED_QUERY struct pcat_query query =
		pcat_query_start(db, "SELECT tables FROM revision", "");

	*revision =
		pcat_query_next(&query) ? pcat_column_optional_text(&query, arena) : NULL;
	return query.err;
}

int pcat_db_add_import(struct pcat_db *db, struct pcat_db_import *import)
{
	int err = pcat_db_run(
		db,
		"INSERT INTO import (name, source, version, path, importer, commit_id, date)"
		" VALUES (?, ?, ?, ?, ?, ?, ?)",
		"ttttitt", import->name, pcat_source_name(import->source),
		import->version, import->path, import->importer, import->commit,
		import->date);

	import->id = sqlite3_last_insert_rowid(db->connection);
	return err ? err : renew_revision(db);
}

int pcat_db_remove_import(struct pcat_db *db, const char *name, bool *existed)
{
	int err = pcat_db_run(db, "DELETE FROM import WHERE name = ?", "t", name);

	*existed = !err && sqlite3_changes(db->connection);
	if (!*existed)
		return err;
	err = renew_revision(db);
	return err ? err : pcat_db_remove_unused_tables(db);
}

int pcat_db_read_imports(struct pcat_db *db, struct pcat_arena *arena,
			 struct pcat_db_imports *imports)
{
	PCAT_SCOPED_QUERY struct pcat_query query = pcat_query_start(
		db,
		"SELECT id, name, source, version, path, importer, commit_id, date"
		" FROM import ORDER BY name",
		"");

	*imports = (struct pcat_db_imports){ 0 };
	while (pcat_query_next(&query)) {
		struct pcat_db_import import = { .id = pcat_column_int(&query) };

		import.name = pcat_column_text(&query, arena);
		import.source = pcat_source_from_name(pcat_column_text(&query, arena));
		import.version = pcat_column_optional_text(&query, arena);
		import.path = pcat_column_text(&query, arena);
		import.importer = pcat_column_int(&query);
		import.commit = pcat_column_optional_text(&query, arena);
		import.date = pcat_column_optional_text(&query, arena);
		if (!query.err && import.source == PCAT_SOURCE_COUNT)
			return pcat_db_fail_newer(db, "an import of an unknown source");
		pcat_query_note(&query, pcat_append(arena, imports, import));
	}
	return query.err;
}

int pcat_db_summarise_tables(struct pcat_db *db, struct pcat_arena *arena,
			     int64_t import_id, struct pcat_db_table_summaries *summaries)
{
	PCAT_SCOPED_QUERY struct pcat_query query = pcat_query_start(
		db,
		"SELECT " PCAT_TABLE_COLUMNS ","
		" (SELECT count(*) FROM definition WHERE table_id = t.id),"
		" (SELECT count(*) FROM metric WHERE table_id = t.id),"
		" (SELECT group_concat(pattern, ' ') FROM"
		"  (SELECT DISTINCT pattern FROM selector WHERE table_id = t.id ORDER BY id))"
		" FROM event_table t WHERE import_id = ? ORDER BY name",
		"i", import_id);

	*summaries = (struct pcat_db_table_summaries){ 0 };
	while (pcat_query_next(&query)) {
		struct pcat_db_table_summary summary;

		pcat_column_table(&query, arena, &summary.table);
		summary.events = pcat_column_int(&query);
		summary.metrics = pcat_column_int(&query);
		summary.patterns = pcat_column_text(&query, arena);
		pcat_query_note(&query, pcat_append(arena, summaries, summary));
	}
	return query.err;
}
