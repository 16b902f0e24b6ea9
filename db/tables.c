#include "db/tables.h"

#include <string.h>

#include "base/text.h"
#include "db/rows.h"

#define DEFINITION_COLUMNS                                                         \
	"name, target, terms, description, long_description, topic, unit, errata," \
	" counters, problem, scale, period, precise, deprecated, per_pkg, snapshot, filter"

static const char *const method_names[PCAT_SELECTOR_METHOD_COUNT] = { "cpu", "midr",
								      "identifier",
								      "always" };

int pcat_db_add_table(struct pcat_db *db, struct pcat_db_table *table, int rank)
{
	int err = pcat_db_run(
		db,
		"INSERT INTO event_table (import_id, source, rank, name, version)"
		" VALUES (nullif(?, 0), ?, ?, ?, ?)",
		"ititt", table->import_id, pcat_source_name(table->source), (int64_t)rank,
		table->name, table->version);

	table->id = sqlite3_last_insert_rowid(db->connection);
	return err;
}

int pcat_db_add_definition(struct pcat_db *db, int64_t table_id,
			   const struct pcat_definition *definition)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const char *key = pcat_name_key(&arena, definition->name);

	if (!key)
		return -ENOMEM;
	return pcat_db_run(
		db,
		"INSERT INTO definition (table_id, key, " DEFINITION_COLUMNS ")"
		" VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		"itttttttttttriiiiit", table_id, key, definition->name,
		definition->target, definition->terms, definition->description,
		definition->long_description, definition->topic, definition->unit,
		definition->errata, definition->counters, definition->problem,
		definition->scale > 0 ? definition->scale : 1.0,
		(int64_t)definition->period, (int64_t)definition->precise,
		(int64_t)definition->deprecated, (int64_t)definition->per_pkg,
		(int64_t)definition->snapshot, definition->filter);
}

int pcat_db_add_target(struct pcat_db *db, int64_t table_id,
		       const struct pcat_db_target *target)
{
	return pcat_db_run(db, "INSERT OR REPLACE INTO target VALUES (?, ?, ?, ?)",
			   "itii", table_id, target->name,
			   (int64_t)target->general_counters,
			   (int64_t)target->fixed_counters);
}

int pcat_db_add_selector(struct pcat_db *db, const struct pcat_db_selector *selector)
{
	return pcat_db_run(db, "INSERT INTO selector VALUES (NULL, ?, ?, ?, ?, ?)",
			   "ittti", selector->table.id, method_names[selector->method],
			   selector->pattern, selector->core_pmu,
			   (int64_t)selector->first_match);
}

int pcat_db_remove_unused_tables(struct pcat_db *db)
{
	return pcat_db_script(
		db,
		"CREATE TEMP VIEW unused AS SELECT id FROM event_table "
		"WHERE import_id IS NOT NULL AND import_id NOT IN (SELECT id FROM import);"
		"DELETE FROM definition WHERE table_id IN unused;"
		"DELETE FROM metric WHERE table_id IN unused;"
		"DELETE FROM latency WHERE table_id IN unused;"
		"DELETE FROM target WHERE table_id IN unused;"
		"DELETE FROM selector WHERE table_id IN unused;"
		"DELETE FROM binding WHERE table_id IN unused;"
		"DELETE FROM event_table WHERE id IN unused;"
		"DROP VIEW unused");
}

int pcat_db_find_shared_table(struct pcat_db *db, struct pcat_db_table *table)
{
	return pcat_query_number(
		pcat_query_start(db,
				 "SELECT id FROM event_table WHERE import_id IS NULL"
				 " AND source = ? AND name = ? AND version IS ?",
				 "ttt", pcat_source_name(table->source), table->name,
				 table->version),
		&table->id);
}

void pcat_column_table(struct pcat_query *query, struct pcat_arena *arena,
		       struct pcat_db_table *table)
{
	*table = (struct pcat_db_table){ .id = pcat_column_int(query) };
	table->import_id = pcat_column_int(query);
	table->source = pcat_source_from_name(pcat_column_text(query, arena));
	table->name = pcat_column_text(query, arena);
	table->version = pcat_column_optional_text(query, arena);
	if (!query->err && table->source == PCAT_SOURCE_COUNT)
		query->err =
			pcat_db_fail_newer(query->db, "a table of an unknown source");
}

int pcat_db_read_selectors(struct pcat_db *db, struct pcat_arena *arena,
			   struct pcat_db_selectors *selectors)
{
	PCAT_SCOPED_QUERY struct pcat_query query = pcat_query_start(
		db,
		"SELECT " PCAT_TABLE_COLUMNS ", method, pattern, core_pmu, first_match"
		" FROM selector s JOIN event_table t ON t.id = table_id ORDER BY s.id",
		"");

	*selectors = (struct pcat_db_selectors){ 0 };
	while (pcat_query_next(&query)) {
		struct pcat_db_selector selector = { 0 };
		const char *method;

		pcat_column_table(&query, arena, &selector.table);
		method = pcat_column_text(&query, arena);
		selector.pattern = pcat_column_text(&query, arena);
		selector.core_pmu = pcat_column_optional_text(&query, arena);
		selector.first_match = pcat_column_int(&query);
		while (selector.method < PCAT_SELECTOR_METHOD_COUNT &&
		       strcmp(method_names[selector.method], method))
			selector.method++;
		if (!query.err && selector.method == PCAT_SELECTOR_METHOD_COUNT)
			return pcat_db_fail_newer(db, "a table with an unknown selector");
		pcat_query_note(&query, pcat_append(arena, selectors, selector));
	}
	return query.err;
}

int pcat_db_read_targets(struct pcat_db *db, struct pcat_arena *arena, int64_t table_id,
			 struct pcat_db_targets *targets)
{
	PCAT_SCOPED_QUERY struct pcat_query query = pcat_query_start(
		db,
		"SELECT target, general_counters, fixed_counters,"
		/* In perf's lists, what has no topic comes from sysfs. */
		" EXISTS (SELECT 1 FROM definition JOIN event_table t ON t.id = table_id"
		" WHERE table_id = ?1 AND (source <> 'perf-list' OR topic IS NOT NULL))"
		" FROM target WHERE table_id = ?1",
		"i", table_id);

	*targets = (struct pcat_db_targets){ 0 };
	while (pcat_query_next(&query)) {
		struct pcat_db_target target = { .name = pcat_column_text(&query,
									  arena) };

		target.general_counters = (int)pcat_column_int(&query);
		target.fixed_counters = (int)pcat_column_int(&query);
		target.table_has_events = pcat_column_int(&query);
		pcat_query_note(&query, pcat_append(arena, targets, target));
	}
	return query.err;
}

static void read_definition(struct pcat_query *query, struct pcat_arena *arena,
			    struct pcat_definition *definition)
{
	int64_t precise;

	definition->name = pcat_column_text(query, arena);
	definition->target = pcat_column_text(query, arena);
	definition->terms = pcat_column_text(query, arena);
	definition->description = pcat_column_optional_text(query, arena);
	definition->long_description = pcat_column_optional_text(query, arena);
	definition->topic = pcat_column_optional_text(query, arena);
	definition->unit = pcat_column_optional_text(query, arena);
	definition->errata = pcat_column_optional_text(query, arena);
	definition->counters = pcat_column_optional_text(query, arena);
	definition->problem = pcat_column_optional_text(query, arena);
	definition->scale = pcat_column_real(query);
	definition->period = pcat_column_int(query);
	precise = pcat_column_int(query);
	if (precise == PCAT_PRECISE_SUPPORTED || precise == PCAT_PRECISE_REQUIRED)
		definition->precise = (enum pcat_precise)precise;
	definition->deprecated = pcat_column_int(query);
	definition->per_pkg = pcat_column_int(query);
	definition->snapshot = pcat_column_int(query);
	definition->filter = pcat_column_optional_text(query, arena);
}

int pcat_db_read_definitions(struct pcat_db *db, struct pcat_arena *arena,
			     int64_t table_id, struct pcat_definitions *definitions)
{
	PCAT_SCOPED_QUERY struct pcat_query query = pcat_query_start(
		db, "SELECT " DEFINITION_COLUMNS " FROM definition WHERE table_id = ?",
		"i", table_id);

	while (pcat_query_next(&query)) {
		struct pcat_definition definition = { 0 };

		read_definition(&query, arena, &definition);
		pcat_query_note(&query, pcat_append(arena, definitions, definition));
	}
	return query.err;
}
