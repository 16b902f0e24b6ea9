#include "db/machines.h"

#include "base/digest.h"
#include "db/connection.h"

int pcat_db_share_bytes(struct pcat_db *db, struct pcat_bytes bytes, int64_t *id)
{
	struct pcat_digest digest = pcat_stored_digest_of(bytes.start, bytes.length);
	int err = pcat_query_number(
		pcat_query_start(
			db, "SELECT id FROM shared_bytes WHERE digest = ? AND bytes = ?",
			"tb", digest.text, &bytes),
		id);

	if (err || *id)
		return err;
	err = pcat_db_run(db, "INSERT INTO shared_bytes VALUES (NULL, ?, ?)", "tb",
			  digest.text, &bytes);
	*id = sqlite3_last_insert_rowid(db->connection);
	return err;
}

int pcat_db_read_bytes(struct pcat_db *db, struct pcat_arena *arena, int64_t id,
		       struct pcat_bytes *bytes)
{
	PCAT_SCOPED_QUERY struct pcat_query query = pcat_query_start(
		db, "SELECT bytes FROM shared_bytes WHERE id = ?", "i", id);

	if (!pcat_query_next(&query))
		return query.err ? query.err
				 : pcat_db_fail_damaged(
					   db, "a machine's tracepoints are missing");
	*bytes = pcat_column_bytes(&query, arena);
	return query.err;
}

/* Removes what only the machine that was just replaced or removed had used. */
static int release_parts(struct pcat_db *db, const struct pcat_db_machine *old,
			 const struct pcat_db_machine *successor)
{
	int err = 0;

	if (old->tracepoint_names != successor->tracepoint_names ||
	    old->tracepoint_ids != successor->tracepoint_ids)
		err = pcat_db_run(
			db,
			"DELETE FROM shared_bytes WHERE id IN (?, ?)"
			" AND NOT EXISTS (SELECT * FROM machine WHERE tracepoint_names = id)"
			" AND NOT EXISTS (SELECT * FROM machine WHERE tracepoint_ids = id)",
			"ii", old->tracepoint_names, old->tracepoint_ids);
	if (!err)
		err = pcat_db_run(
			db,
			"DELETE FROM kind WHERE id = ?"
			" AND NOT EXISTS (SELECT * FROM machine WHERE kind_id = id)",
			"i", old->kind.id);
	if (err || !sqlite3_changes(db->connection))
		return err;
	return pcat_db_empty_kind(db, old->kind.id);
}

/* Sets the kind's id to 0 if there is no such machine. */
static int read_parts(struct pcat_db *db, const char *name,
		      struct pcat_db_machine *machine)
{
	PCAT_SCOPED_QUERY struct pcat_query query = pcat_query_start(
		db,
		"SELECT kind_id, tracepoint_names, tracepoint_ids FROM machine WHERE name = ?",
		"t", name);

	*machine = (struct pcat_db_machine){ 0 };
	if (pcat_query_next(&query)) {
		machine->kind.id = pcat_column_int(&query);
		machine->tracepoint_names = pcat_column_int(&query);
		machine->tracepoint_ids = pcat_column_int(&query);
	}
	return query.err;
}

int pcat_db_put_machine(struct pcat_db *db, const struct pcat_db_machine *machine)
{
	struct pcat_db_machine old;
	int err = read_parts(db, machine->name, &old);

	if (!err)
		err = pcat_db_run(db, "REPLACE INTO machine VALUES (?, ?, ?, ?, ?, ?, ?)",
				  "titiitt", machine->name, machine->kind.id,
				  machine->origin, machine->tracepoint_names,
				  machine->tracepoint_ids, machine->stamp,
				  machine->types);
	return err || !old.kind.id ? err : release_parts(db, &old, machine);
}

int pcat_db_remove_machine(struct pcat_db *db, const char *name, bool *existed)
{
	const struct pcat_db_machine none = { 0 };
	struct pcat_db_machine old;
	int err = read_parts(db, name, &old);

	*existed = old.kind.id != 0;
	if (err || !*existed)
		return err;
	err = pcat_db_run(db, "DELETE FROM machine WHERE name = ?", "t", name);
	return err ? err : release_parts(db, &old, &none);
}

int pcat_db_read_machine(struct pcat_db *db, struct pcat_arena *arena, const char *name,
			 struct pcat_db_machine *machine)
{
	PCAT_SCOPED_QUERY struct pcat_query query = pcat_query_start(
		db,
		"SELECT name, origin, types, stamp, tracepoint_names, tracepoint_ids, id, rules,"
		" libpfm, hardware FROM machine LEFT JOIN kind ON id = kind_id WHERE name = ?",
		"t", name);

	*machine = (struct pcat_db_machine){ 0 };
	if (!pcat_query_next(&query))
		return query.err;
	machine->name = pcat_column_text(&query, arena);
	machine->origin = pcat_column_text(&query, arena);
	machine->types = pcat_column_text(&query, arena);
	machine->stamp = pcat_column_optional_text(&query, arena);
	machine->tracepoint_names = pcat_column_int(&query);
	machine->tracepoint_ids = pcat_column_int(&query);
	machine->kind.id = pcat_column_int(&query);
	machine->kind.rules = pcat_column_int(&query);
	machine->kind.libpfm = pcat_column_optional_text(&query, arena);
	machine->kind.hardware = pcat_column_bytes(&query, arena);
	return query.err;
}

int pcat_db_list_machines(struct pcat_db *db, struct pcat_arena *arena,
			  struct pcat_db_machine_list *machines)
{
	PCAT_SCOPED_QUERY struct pcat_query query = pcat_query_start(
		db,
		"SELECT name, origin, arch, cpu_id, cpus, sockets, pmus FROM machines"
		" ORDER BY name",
		"");

	*machines = (struct pcat_db_machine_list){ 0 };
	while (pcat_query_next(&query)) {
		struct pcat_db_listed_machine machine;

		machine.name = pcat_column_text(&query, arena);
		machine.origin = pcat_column_text(&query, arena);
		machine.summary.arch = pcat_column_text(&query, arena);
		machine.summary.cpu_id = pcat_column_text(&query, arena);
		machine.summary.cpus = pcat_column_text(&query, arena);
		machine.summary.sockets = pcat_column_int(&query);
		machine.summary.pmus = pcat_column_int(&query);
		pcat_query_note(&query, pcat_append(arena, machines, machine));
	}
	return query.err;
}
