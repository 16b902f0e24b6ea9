/* Tables of event definitions, and the rules that say which machines they are for. */
#pragma once

#include "base/arena.h"
#include "base/definition.h"
#include "db/db.h"

struct pcat_db_table {
	int64_t id;
	int64_t import_id; /* 0 unless it was imported */

	enum pcat_source source;
	/* Of two tables of one source, that whose name sorts first wins. */
	const char *name;
	const char *version; /* may be NULL */
};

enum pcat_selector_method {
	PCAT_SELECT_BY_CPU_ID, /* the pattern is a regular expression for the CPU's id */
	PCAT_SELECT_BY_MIDR,   /* the pattern is a number */
	PCAT_SELECT_BY_IDENTIFIER, /* a regular expression for a PMU's identifier */
	PCAT_SELECT_ALWAYS,	   /* every machine; the pattern is only shown */
	PCAT_SELECTOR_METHOD_COUNT,
};

struct pcat_db_selector {
	struct pcat_db_table table;
	enum pcat_selector_method method;
	const char *pattern;
	const char *core_pmu; /* the only PMU for events without a target; may be NULL */
	/* among an import's selectors with this, the first match wins */
	bool first_match;
};

struct pcat_db_target {
	const char *name;
	int general_counters; /* 0 if the table does not tell */
	int fixed_counters;
	bool table_has_events; /* a vendor's, not only metrics; set on reading */
};

struct pcat_db_selectors {
	struct pcat_db_selector *items;
	size_t count;
	size_t capacity;
};

struct pcat_db_targets {
	struct pcat_db_target *items;
	size_t count;
	size_t capacity;
};

struct pcat_definitions {
	struct pcat_definition *items;
	size_t count;
	size_t capacity;
};

/* Sets the table's id. In the events view, the table of the lowest rank wins. */
int pcat_db_add_table(struct pcat_db *db, struct pcat_db_table *table, int rank);
int pcat_db_add_definition(struct pcat_db *db, int64_t table_id,
			   const struct pcat_definition *definition);
/* An imported table needs one for each distinct target of its definitions. */
int pcat_db_add_target(struct pcat_db *db, int64_t table_id,
		       const struct pcat_db_target *target);
/* Of the selector's table only the id is used. Selectors keep the order of adding. */
int pcat_db_add_selector(struct pcat_db *db, const struct pcat_db_selector *selector);
/* Removes the tables whose import is gone. */
int pcat_db_remove_unused_tables(struct pcat_db *db);

/* Sets the id of the shared table with that source, name and version, or sets it to 0. */
int pcat_db_find_shared_table(struct pcat_db *db, struct pcat_db_table *table);
int pcat_db_read_selectors(struct pcat_db *db, struct pcat_arena *arena,
			   struct pcat_db_selectors *selectors);
int pcat_db_read_targets(struct pcat_db *db, struct pcat_arena *arena, int64_t table_id,
			 struct pcat_db_targets *targets);
/* Appends a table's definitions. */
int pcat_db_read_definitions(struct pcat_db *db, struct pcat_arena *arena,
			     int64_t table_id, struct pcat_definitions *definitions);
