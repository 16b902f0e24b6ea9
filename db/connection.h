/* What the files of db/ share: the connection and its statements. */
#pragma once

#include <sqlite3.h>
#include <stdint.h>

#include "base/buffer.h"
#include "db/db.h"

struct pcat_prepared {
	const char *sql;
	sqlite3_stmt *statement;
};

struct pcat_db {
	struct pcat_arena arena;
	struct pcat_diag *diag;
	const char *path;
	const char *real_path; /* of the file that was opened, with no links in it */
	bool uses_wal;
	sqlite3 *connection;
	PCAT_VECTOR(struct pcat_prepared) prepared;
};

/* Does nothing, except in libpmucat.so: see late_sqlite.c. */
int pcat_load_sqlite(struct pcat_diag *diag);
/*
 * Allocates one with no connection yet; path names it in messages. Close it either way.
 */
int pcat_db_new(struct pcat_diag *diag, const char *path, struct pcat_db **db);
/* Leaves the message for an SQLite result code, and returns its errno. */
int pcat_db_fail(struct pcat_db *db, int code);
/* Runs statements that have no parameters. */
int pcat_db_script(struct pcat_db *db, const char *sql);

struct pcat_query {
	struct pcat_db *db;
	sqlite3_stmt *statement;
	int column; /* the next to read */
	int err;    /* the first failure; pcat_query_next() is false after one */
};

#define PCAT_SCOPED_QUERY PCAT_CLEANUP(pcat_query_end)

/*
 * Starts a statement. sql must be a constant, since it is prepared once and found again
 * by its address. types has a letter for each parameter: t for text or NULL, i for
 * int64_t, n for an int64_t that is NULL if negative, r for double, b for a
 * struct pcat_bytes pointer. The values are borrowed until the query ends.
 */
struct pcat_query pcat_query_start(struct pcat_db *db, const char *sql, const char *types,
				   ...);
void pcat_query_end(struct pcat_query *query);
bool pcat_query_next(struct pcat_query *query);
/* Keeps the first failure, for loops that also allocate. */
void pcat_query_note(struct pcat_query *query, int err);
/* Runs a statement that gives no rows, and ends it. */
int pcat_query_run(struct pcat_query query);
/* Runs a statement, sets *number to its first value or to 0, and ends it. */
int pcat_query_number(struct pcat_query query, int64_t *number);
#define pcat_db_run(...) pcat_query_run(pcat_query_start(__VA_ARGS__))

/* These read the next column of the row. Text and bytes are copied into the arena. */
int64_t pcat_column_int(struct pcat_query *query);
double pcat_column_real(struct pcat_query *query);
const char *pcat_column_text(struct pcat_query *query,
			     struct pcat_arena *arena); /* not NULL */
const char *pcat_column_optional_text(struct pcat_query *query, struct pcat_arena *arena);
struct pcat_bytes pcat_column_bytes(struct pcat_query *query, struct pcat_arena *arena);
