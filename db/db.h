/*
 * The catalog file. All reading and writing happens between a begin and an end, and
 * nothing is locked outside them. It uses a rollback journal, since WAL needs a writable
 * folder and shared memory, which NFS lacks.
 */
#pragma once

#include <stdbool.h>

#include "base/diag.h"
#include "base/watch.h"

struct pcat_db;

/* How long to wait for other processes. An import holds the lock for seconds. */
#define PCAT_DB_PATIENCE_MS 120000

#define PCAT_SCOPED_DB PCAT_CLEANUP(pcat_db_close)

/*
 * Opens the catalog and begins to read it. Sets *db to NULL if it does not exist yet.
 * It writes nothing: after an interrupted write, it reads a copy of the last commit.
 * The diag takes the message of every later failure.
 */
int pcat_db_begin_read(struct pcat_diag *diag, const char *path, struct pcat_db **db);
/*
 * The stamp of the file that is open, wherever its path leads by now. It is unsettled if
 * someone has switched the file to WAL, since a commit then leaves it as it is.
 */
struct pcat_file_stamp pcat_db_stamp(const struct pcat_db *db);
/* Undoes an interrupted write on the disk, if there was one and this user can. */
void pcat_db_repair(const char *path);
/* Opens or creates the catalog, and begins to write. */
int pcat_db_begin_write(struct pcat_diag *diag, const char *path, int patience_ms,
			struct pcat_db **db);
int pcat_db_commit(struct pcat_db *db);
/* Undoes what was not committed, and sets *db to NULL. */
void pcat_db_close(struct pcat_db **db);

/* The diag that the catalog was opened with. */
struct pcat_diag *pcat_db_diag(const struct pcat_db *db);
/* Leaves the message for a catalog whose contents make no sense. */
int pcat_db_fail_damaged(struct pcat_db *db, const char *detail);
/*
 * Leaves the message for a part, such as "a machine", that only a newer pmucat can read.
 */
int pcat_db_fail_newer(struct pcat_db *db, const char *part);
