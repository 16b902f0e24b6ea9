/* What `import` has added. Each import owns some tables. */
#pragma once

#include "db/tables.h"

struct pcat_db_import {
	int64_t id;
	const char *name;
	enum pcat_source source;
	const char *version; /* may be NULL */
	const char *path;    /* or what the caller gave as its origin */
	const char *commit;  /* may be NULL */
	const char *date;    /* may be NULL */
	int64_t importer;    /* the version of the importer that read it */
};

struct pcat_db_imports {
	struct pcat_db_import *items;
	size_t count;
	size_t capacity;
};

struct pcat_db_table_summary {
	struct pcat_db_table table;
	int64_t events;
	int64_t metrics;
	const char *patterns; /* of its selectors, with blanks between them */
};

struct pcat_db_table_summaries {
	struct pcat_db_table_summary *items;
	size_t count;
	size_t capacity;
};

/* A word that changes whenever an import does. NULL in a catalog of format 1. */
int pcat_db_read_revision(struct pcat_db *db, struct pcat_arena *arena,
			  const char **revision);

/* Sets the import's id. */
int pcat_db_add_import(struct pcat_db *db, struct pcat_db_import *import);
/* Removes it with its tables and their bindings. */
int pcat_db_remove_import(struct pcat_db *db, const char *name, bool *existed);

/* These are in order of name. */
int pcat_db_read_imports(struct pcat_db *db, struct pcat_arena *arena,
			 struct pcat_db_imports *imports);
int pcat_db_summarise_tables(struct pcat_db *db, struct pcat_arena *arena,
			     int64_t import_id,
			     struct pcat_db_table_summaries *summaries);
