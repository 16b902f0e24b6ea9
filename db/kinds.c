#include "db/kinds.h"

#include "base/digest.h"
#include "db/connection.h"

int pcat_db_find_kind(struct pcat_db *db, struct pcat_arena *arena,
		      struct pcat_db_kind *kind)
{
	struct pcat_digest digest =
		pcat_stored_digest_of(kind->hardware.start, kind->hardware.length);
	PCAT_SCOPED_QUERY struct pcat_query query = pcat_query_start(
		db,
		"SELECT id, rules, libpfm FROM kind WHERE digest = ? AND hardware = ?",
		"tb", digest.text, &kind->hardware);

	kind->id = 0;
	if (pcat_query_next(&query)) {
		kind->id = pcat_column_int(&query);
		kind->rules = pcat_column_int(&query);
		kind->libpfm = pcat_column_optional_text(&query, arena);
	}
	return query.err;
}

/* The shared tables that no other kind is bound to. They hold only definitions. */
#define OWN_TABLES                                                                        \
	"(SELECT id FROM binding JOIN event_table ON id = table_id"                       \
	" WHERE kind_id = ?1 AND import_id IS NULL AND NOT EXISTS (SELECT * FROM binding" \
	" AS other WHERE other.table_id = id AND other.kind_id <> ?1))"

int pcat_db_empty_kind(struct pcat_db *db, int64_t id)
{
	static const char *const deletions[] = {
		("DELETE FROM definition WHERE table_id IN " OWN_TABLES),
		("DELETE FROM event_table WHERE id IN " OWN_TABLES),
		"DELETE FROM binding WHERE kind_id = ?1",
		"DELETE FROM pmu WHERE kind_id = ?1",
	};
	int err = 0;

	for (size_t i = 0; !err && i < PCAT_COUNT(deletions); i++)
		err = pcat_db_run(db, deletions[i], "i", id);
	return err;
}

int pcat_db_put_kind(struct pcat_db *db, struct pcat_db_kind *kind,
		     const struct pcat_db_summary *summary)
{
	struct pcat_digest digest =
		pcat_stored_digest_of(kind->hardware.start, kind->hardware.length);
	int err = kind->id ? pcat_db_empty_kind(db, kind->id) : 0;

	if (!err)
		err = pcat_db_run(
			db,
			kind->id
				? "REPLACE INTO kind VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
				: "INSERT INTO kind VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?)",
			"ititttiitb", kind->id, digest.text, kind->rules, summary->arch,
			summary->cpu_id, summary->cpus, summary->sockets, summary->pmus,
			kind->libpfm, &kind->hardware);
	kind->id = sqlite3_last_insert_rowid(db->connection);
	return err;
}

int pcat_db_add_pmu(struct pcat_db *db, int64_t kind_id, const struct pcat_db_pmu *pmu)
{
	return pcat_db_run(
		db, "INSERT INTO pmu VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		"iittnnntttttt", kind_id, pmu->position, pmu->name, pmu->family,
		pmu->index, pmu->socket, pmu->root_complex, pmu->kind, pmu->cpus,
		pmu->domain, pmu->identifier, pmu->format, pmu->caps);
}

int pcat_db_add_binding(struct pcat_db *db, int64_t kind_id,
			const struct pcat_binding *binding, const char *label)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const char *positions = pcat_set_text(&arena, &binding->pmus);

	if (!positions)
		return -ENOMEM;
	/* Boxes of one family may differ in format or caps, and still share a table. */
	return pcat_db_run(
		db,
		"INSERT INTO binding VALUES (?, ?, ?, ?, ?)"
		" ON CONFLICT (kind_id, table_id, target, pmu) DO UPDATE"
		" SET positions = trim(positions || ',' || excluded.positions, ',')",
		"iittt", kind_id, binding->table.id, binding->target.name, label,
		positions);
}

int pcat_db_remove_imported_bindings(struct pcat_db *db, int64_t kind_id)
{
	return pcat_db_run(
		db,
		"DELETE FROM binding WHERE kind_id = ? AND EXISTS (SELECT * FROM event_table"
		" WHERE id = table_id AND import_id IS NOT NULL)",
		"i", kind_id);
}

int pcat_db_list_kinds(struct pcat_db *db, struct pcat_arena *arena,
		       struct pcat_db_ids *ids)
{
	PCAT_SCOPED_QUERY struct pcat_query query =
		pcat_query_start(db, "SELECT id FROM kind", "");

	*ids = (struct pcat_db_ids){ 0 };
	while (pcat_query_next(&query))
		pcat_query_note(&query, pcat_append(arena, ids, pcat_column_int(&query)));
	return query.err;
}

int pcat_db_read_kind(struct pcat_db *db, struct pcat_arena *arena,
		      struct pcat_db_kind *kind, const char **types)
{
	PCAT_SCOPED_QUERY struct pcat_query query = pcat_query_start(
		db,
		"SELECT rules, libpfm, hardware, types FROM kind JOIN machine ON kind_id = id"
		" WHERE id = ? LIMIT 1",
		"i", kind->id);

	if (!pcat_query_next(&query))
		return query.err ? query.err
				 : pcat_db_fail_damaged(db, "a kind has no machine");
	kind->rules = pcat_column_int(&query);
	kind->libpfm = pcat_column_optional_text(&query, arena);
	kind->hardware = pcat_column_bytes(&query, arena);
	*types = pcat_column_text(&query, arena);
	return query.err;
}
