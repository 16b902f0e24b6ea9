#include "db/schema.h"

#include <stdio.h>

#include "db/connection.h"

/* clang-format off */
static const char tables_1[] =
	/* One use of `import`. */
	"CREATE TABLE import ("
	" id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, source TEXT NOT NULL,"
	" version TEXT, path TEXT);"

	/*
	 * Definitions that go together: one CPU model's from an import, or some PMUs' from
	 * sysfs, libpfm4 or the generic names, which all kinds that have them share.
	 */
	"CREATE TABLE event_table ("
	" id INTEGER PRIMARY KEY, import_id INTEGER,"
	" source TEXT NOT NULL, rank INTEGER NOT NULL, name TEXT NOT NULL, version TEXT);"

	"CREATE TABLE definition ("
	" table_id INTEGER NOT NULL, key TEXT NOT NULL, name TEXT NOT NULL,"
	" target TEXT NOT NULL, terms TEXT NOT NULL, description TEXT,"
	" long_description TEXT, topic TEXT, unit TEXT, errata TEXT, counters TEXT,"
	" problem TEXT, scale REAL, period INTEGER, precise INTEGER, deprecated INTEGER,"
	" per_pkg INTEGER, snapshot INTEGER, filter TEXT);"
	"CREATE INDEX definition_by_key ON definition (table_id, key);"

	/* The PMUs that an imported table has events for, and their counters if known. */
	"CREATE TABLE target ("
	" table_id INTEGER NOT NULL, target TEXT NOT NULL, general_counters INTEGER,"
	" fixed_counters INTEGER, PRIMARY KEY (table_id, target)) WITHOUT ROWID;"

	/* Which machines an imported table is for. */
	"CREATE TABLE selector ("
	" id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL, method TEXT NOT NULL,"
	" pattern TEXT NOT NULL, core_pmu TEXT, first_match INTEGER NOT NULL);"

	/* What machines of one hardware kind share. sysfs/pack.c gives the format. */
	"CREATE TABLE kind ("
	" id INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, rules INTEGER NOT NULL,"
	" arch TEXT, cpu_id TEXT, cpus TEXT, sockets INTEGER, pmus INTEGER,"
	" libpfm TEXT, hardware BLOB NOT NULL);"

	"CREATE TABLE pmu ("
	" kind_id INTEGER NOT NULL, position INTEGER NOT NULL, name TEXT NOT NULL,"
	" family TEXT, number INTEGER, socket INTEGER, root_complex INTEGER, kind TEXT,"
	" cpus TEXT, domain TEXT, identifier TEXT, format TEXT, caps TEXT,"
	" PRIMARY KEY (kind_id, position)) WITHOUT ROWID;"

	/* The merge: a table's events for one target are on these PMUs of a kind. */
	"CREATE TABLE binding ("
	" kind_id INTEGER NOT NULL, table_id INTEGER NOT NULL, target TEXT NOT NULL,"
	" pmu TEXT NOT NULL, positions TEXT NOT NULL,"
	" PRIMARY KEY (kind_id, table_id, target, pmu)) WITHOUT ROWID;"

	"CREATE TABLE shared_bytes ("
	" id INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, bytes BLOB NOT NULL);"

	"CREATE TABLE machine ("
	" name TEXT PRIMARY KEY, kind_id INTEGER NOT NULL, origin TEXT NOT NULL,"
	" tracepoint_names INTEGER, tracepoint_ids INTEGER, stamp TEXT,"
	" types TEXT NOT NULL);"
	"CREATE INDEX machine_by_kind ON machine (kind_id);";

static const char views_1[] =
	"CREATE VIEW machines AS"
	" SELECT name, origin, arch, cpu_id, cpus, sockets, pmus, digest AS hardware"
	" FROM machine JOIN kind ON kind.id = kind_id;"

	"CREATE VIEW pmus AS"
	" SELECT machine.name AS machine, pmu.name AS name, family, number AS \"index\","
	" socket, root_complex, json_extract(types, '$[' || position || ']') AS type,"
	" kind, cpus, domain, identifier, format, caps"
	" FROM machine JOIN pmu USING (kind_id);"

	"CREATE VIEW events AS"
	" SELECT DISTINCT machine, name, pmu, source, terms, description, scale, unit, topic,"
	" deprecated FROM ("
	" SELECT m.name AS machine, d.name AS name, b.pmu AS pmu, source, terms,"
	" description, scale, unit, topic, deprecated, problem, rank() OVER ("
	" PARTITION BY m.name, b.pmu, lower(d.name)"
	/* Boxes of one family can define a name differently, and then each one wins. */
	" ORDER BY rank, t.name) AS place"
	" FROM machine m JOIN binding b USING (kind_id)"
	" JOIN event_table t ON t.id = b.table_id"
	" JOIN definition d ON d.table_id = b.table_id AND d.target = b.target"
	" WHERE b.positions <> '') WHERE place = 1 AND problem IS NULL;";

static const char tables_2[] =
	/* The version of the importer that read the files. */
	"ALTER TABLE import ADD COLUMN importer INTEGER NOT NULL DEFAULT 1;"
	/* Which state of its origin was read, if that is known. */
	"ALTER TABLE import ADD COLUMN commit_id TEXT;"
	"ALTER TABLE import ADD COLUMN date TEXT;"

	/* Ranks get room between them for new sources. */
	"UPDATE event_table SET rank = rank * 10;"

	/* Formulas are in Linux's language, whatever the source. */
	"CREATE TABLE metric ("
	" id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL, name TEXT NOT NULL,"
	" target TEXT NOT NULL, formula TEXT NOT NULL, description TEXT,"
	" long_description TEXT, unit TEXT, metric_groups TEXT, threshold TEXT, parent TEXT,"
	" problem TEXT, scale REAL, level INTEGER, grouping INTEGER, per_core INTEGER);"
	"CREATE INDEX metric_by_table ON metric (table_id);"

	/* An event's mean retirement latency. */
	"CREATE TABLE latency ("
	" table_id INTEGER NOT NULL, event TEXT NOT NULL, target TEXT NOT NULL,"
	" cycles REAL NOT NULL);"

	/* So that storing or forgetting a machine reads no rows of the others. */
	"CREATE INDEX event_table_by_version ON event_table (version);"
	"CREATE INDEX binding_by_table ON binding (table_id);"
	"CREATE INDEX machine_by_tracepoint_names ON machine (tracepoint_names);"
	"CREATE INDEX machine_by_tracepoint_ids ON machine (tracepoint_ids);"

	/* One row, with a random word that changes whenever the imported tables do. */
	"CREATE TABLE revision (tables TEXT);"
	"INSERT INTO revision VALUES (hex(randomblob(16)));";

static const char views_2[] =
	"CREATE VIEW metrics AS"
	" SELECT machine, name, pmu, source, metric_groups AS \"groups\", formula, scale,"
	" unit, description, threshold, parent, nullif(level, 0) AS level FROM ("
	" SELECT m.name AS machine, d.name AS name, b.pmu AS pmu, source, metric_groups,"
	" formula, scale, unit, description, threshold, parent, level, problem,"
	" row_number() OVER (PARTITION BY m.name, b.pmu, d.name"
	" ORDER BY rank, t.name, d.id) AS place"
	" FROM machine m JOIN binding b USING (kind_id)"
	" JOIN event_table t ON t.id = b.table_id"
	" JOIN metric d ON d.table_id = b.table_id AND d.target = b.target"
	" WHERE b.positions <> '' OR b.target = '') WHERE place = 1 AND problem IS NULL;";

/* Temporary views hide the tables of the same name. */
static const char version_1_as_current[] =
	"CREATE TEMP VIEW import AS SELECT *, 1 AS importer, NULL AS commit_id,"
	" NULL AS date FROM main.import;"
	"CREATE TEMP VIEW metric (id, table_id, name, target, formula, description,"
	" long_description, unit, metric_groups, threshold, parent, problem, scale, level,"
	" grouping, per_core) AS SELECT 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 WHERE 0;"
	"CREATE TEMP VIEW latency (table_id, event, target, cycles) AS SELECT 0, 0, 0, 0 WHERE 0;"
	"CREATE TEMP VIEW revision AS SELECT NULL AS tables;";
/* clang-format on */

/* Row n is for a catalog of version n. A released upgrade never changes. */
static const struct {
	const char *upgrade[2]; /* to version n + 1 */
	const char *adapt;	/* for reading it as the current version */
} older_versions[PCAT_SCHEMA_VERSION] = {
	{ { tables_1, views_1 }, NULL },
	{ { tables_2, views_2 }, version_1_as_current },
};

int pcat_schema_upgrade(struct pcat_db *db, int version)
{
	char marks[96];

	if (version == PCAT_SCHEMA_VERSION)
		return 0;
	for (; version < PCAT_SCHEMA_VERSION; version++) {
		int err = pcat_db_script(db, older_versions[version].upgrade[0]);

		if (!err)
			err = pcat_db_script(db, older_versions[version].upgrade[1]);
		if (err)
			return err;
	}
	snprintf(marks, sizeof(marks),
		 "PRAGMA application_id = %d; PRAGMA user_version = %d",
		 PCAT_APPLICATION_ID, PCAT_SCHEMA_VERSION);
	return pcat_db_script(db, marks);
}

int pcat_schema_adapt(struct pcat_db *db, int version)
{
	return version == PCAT_SCHEMA_VERSION
		       ? 0
		       : pcat_db_script(db, older_versions[version].adapt);
}
