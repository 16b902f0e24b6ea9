#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/fork_guard.h"
#include "db/connection.h"
#include "db/journal.h"
#include "db/schema.h"

#define HEADER_SIZE 100
#define APPLICATION_ID_OFFSET 68
#define VERSION_OFFSET 60
#define JOURNAL_KIND_OFFSET 19
#define JOURNAL_KIND_WAL 2
#define READ_SIZE 65536

/* A writer that waits for readers keeps new readers out, so it waits in short turns. */
#define TURN_MS 200
#define COMMIT_PATIENCE_MS 5000

struct pcat_diag *pcat_db_diag(const struct pcat_db *db)
{
	return db->diag;
}

int pcat_db_fail_damaged(struct pcat_db *db, const char *detail)
{
	return pcat_fail(
		db->diag, -EBADMSG,
		"%s: the catalog is damaged (%s) and was left as it is; move it away to start a new one, or rescue it with sqlite3's .recover",
		db->path, detail);
}

int pcat_db_fail_newer(struct pcat_db *db, const char *part)
{
	return pcat_fail(
		db->diag, -EPROTONOSUPPORT,
		"%s: %s was stored by a newer pmucat; use that one, or another catalog",
		db->path, part);
}

/* The errno of the last call on the file that failed, or 0. */
static int last_file_error(struct pcat_db *db)
{
	int cause = 0;

	if (db->connection)
		sqlite3_file_control(db->connection, "main", SQLITE_FCNTL_LAST_ERRNO,
				     &cause);
	return cause;
}

int pcat_db_fail(struct pcat_db *db, int code)
{
	const char *detail =
		db->connection ? sqlite3_errmsg(db->connection) : sqlite3_errstr(code);
	int system_error = db->connection ? sqlite3_system_errno(db->connection) : 0;

	switch (code & 0xff) {
	case SQLITE_NOMEM:
		return -ENOMEM;
	case SQLITE_CORRUPT:
	case SQLITE_NOTADB:
		/* SQLite reports a read that failed with EIO as corruption. */
		if (last_file_error(db) > 0)
			return pcat_fail_path(db->diag, -last_file_error(db), db->path);
		return pcat_db_fail_damaged(db, detail);
	case SQLITE_ERROR:
		/* FTS5 passes on only the text of a failed allocation. */
		if (!strcmp(detail, sqlite3_errstr(SQLITE_NOMEM)))
			return -ENOMEM;
		return pcat_fail(db->diag, -EIO,
				 "%s: SQLite refused a query (%s); nothing was changed",
				 db->path, detail);
	case SQLITE_BUSY:
		return pcat_fail(
			db->diag, -EBUSY,
			"%s: another process keeps the catalog locked, so nothing was changed; `lslocks` shows which, and it may be suspended",
			db->path);
	case SQLITE_FULL:
		return pcat_fail_path(db->diag, -ENOSPC, db->path);
	case SQLITE_READONLY:
		return pcat_fail(db->diag, -EROFS,
				 "%s: the catalog or its folder is read-only", db->path);
	default:
		if (code == SQLITE_IOERR_NOMEM)
			return -ENOMEM;
		if (system_error > 0)
			return pcat_fail_path(db->diag, -system_error, db->path);
		return pcat_fail(db->diag, -EIO, "%s: %s", db->path, detail);
	}
}

int pcat_db_script(struct pcat_db *db, const char *sql)
{
	int code = sqlite3_exec(db->connection, sql, NULL, NULL, NULL);

	return code ? pcat_db_fail(db, code) : 0;
}

static uint32_t header_word(const unsigned char *header, size_t offset)
{
	return (uint32_t)header[offset] << 24 | header[offset + 1] << 16 |
	       header[offset + 2] << 8 | header[offset + 3];
}

static int check_format(struct pcat_db *db, int64_t application_id, int64_t version)
{
	if (application_id != PCAT_APPLICATION_ID)
		return pcat_fail(
			db->diag, -EINVAL,
			"%s: not a pmucat catalog, but another program's database",
			db->path);
	if (version > PCAT_SCHEMA_VERSION)
		return pcat_fail(
			db->diag, -EPROTONOSUPPORT,
			"%s: the catalog has format %lld, and this pmucat reads up to %d; use a newer pmucat, or another catalog",
			db->path, (long long)version, PCAT_SCHEMA_VERSION);
	return version < 1 ? pcat_db_fail_damaged(db, "it has no format version") : 0;
}

static int main_file(struct pcat_db *db, sqlite3_file **file)
{
	return sqlite3_file_control(db->connection, "main", SQLITE_FCNTL_FILE_POINTER,
				    file);
}

/*
 * Refuses a foreign file before SQLite could replay a journal into it. The read goes
 * through SQLite's descriptor: closing one of our own would drop this process's locks.
 */
static int check_header(struct pcat_db *db)
{
	static const char magic[] = "SQLite format 3";
	unsigned char header[HEADER_SIZE] = { 0 };
	sqlite3_file *file = NULL;
	int code = main_file(db, &file);

	if (!code)
		code = file->pMethods->xRead(file, header, sizeof(header), 0);
	/* SQLite's own size will not do: it takes a file of one byte for empty. */
	if (code == SQLITE_IOERR_SHORT_READ && !header[0])
		return 0;
	if (code && code != SQLITE_IOERR_SHORT_READ)
		return pcat_fail_path(db->diag, -EIO, db->path);
	if (code || memcmp(header, magic, sizeof(magic)))
		return pcat_fail(
			db->diag, -EINVAL,
			"%s: not a pmucat catalog: it is no SQLite database, or its start is damaged; move it away, or name another file",
			db->path);
	db->uses_wal = header[JOURNAL_KIND_OFFSET] == JOURNAL_KIND_WAL;
	return check_format(db, header_word(header, APPLICATION_ID_OFFSET),
			    header_word(header, VERSION_OFFSET));
}

static int connect(struct pcat_db *db, int flags, int patience_ms)
{
	/* Without a folder in front, SQLite gives ":memory:" and "file:" meanings. */
	const char *name =
		pcat_format(&db->arena, "%s%s", db->path[0] == '/' ? "" : "./", db->path);
	int code;

	if (!name)
		return -ENOMEM;
	code = sqlite3_open_v2(name, &db->connection, flags | SQLITE_OPEN_NOMUTEX, NULL);
	if (code)
		return pcat_db_fail(db, code);
	sqlite3_extended_result_codes(db->connection, 1);
	sqlite3_busy_timeout(db->connection, patience_ms);
	db->real_path =
		pcat_copy(&db->arena, sqlite3_db_filename(db->connection, "main"));
	return db->real_path ? check_header(db) : -ENOMEM;
}

/* Sets *exists, and refuses what is not a file, such as a FIFO that would hang. */
static int look_at(struct pcat_diag *diag, const char *path, bool *exists)
{
	struct stat status;

	*exists = !stat(path, &status);
	if (!*exists)
		return errno == ENOENT || errno == ENOTDIR
			       ? 0
			       : pcat_fail_path(diag, -errno, path);
	if (!S_ISREG(status.st_mode))
		return pcat_fail(diag, -EINVAL,
				 "%s: not a pmucat catalog, nor a regular file", path);
	return 0;
}

__attribute__((weak)) int pcat_load_sqlite(struct pcat_diag *diag)
{
	(void)diag;
	return 0;
}

int pcat_db_new(struct pcat_diag *diag, const char *path, struct pcat_db **db)
{
	int err;

	pcat_hold_forks();
	err = pcat_load_sqlite(diag);
	*db = err ? NULL : calloc(1, sizeof(**db));
	if (!*db) {
		pcat_allow_forks();
		return err ? err : -ENOMEM;
	}
	(*db)->diag = diag;
	(*db)->path = pcat_copy(&(*db)->arena, path);
	return (*db)->path ? 0 : -ENOMEM;
}

static int start(struct pcat_diag *diag, const char *path, int flags, int patience_ms,
		 struct pcat_db **db)
{
	int err = pcat_db_new(diag, path, db);

	return err ? err : connect(*db, flags, patience_ms);
}

/* SQLite misses a cut within the last page, and reads zeros in place of the rest. */
static int check_length(struct pcat_db *db)
{
	sqlite3_file *file = NULL;
	sqlite3_int64 length = 0;
	int64_t page_size;
	int err = pcat_query_number(pcat_query_start(db, "PRAGMA page_size", ""),
				    &page_size);

	if (err)
		return err;
	if (main_file(db, &file) || file->pMethods->xFileSize(file, &length) ||
	    !page_size)
		return pcat_fail_path(db->diag, -EIO, db->path);
	return length % page_size ? pcat_db_fail_damaged(db, "it is cut short") : 0;
}

/* Under the lock, since another process may have just created or upgraded it. */
static int read_version(struct pcat_db *db, int64_t *version)
{
	int64_t application_id;
	int err = pcat_query_number(pcat_query_start(db, "PRAGMA user_version", ""),
				    version);

	if (!err)
		err = pcat_query_number(pcat_query_start(db, "PRAGMA application_id", ""),
					&application_id);
	if (err || (!*version && !application_id))
		return err;
	err = check_format(db, application_id, *version);
	return err ? err : check_length(db);
}

static void disconnect(struct pcat_db *db)
{
	pcat_for_each(prepared, &db->prepared)
		sqlite3_finalize(prepared->statement);
	db->prepared.count = 0;
	sqlite3_close(db->connection);
	db->connection = NULL;
}

/* The lock lasts until the connection is closed. */
static int lock_and_copy(struct pcat_db *db, struct pcat_buffer *image)
{
	sqlite3_file *file = NULL;
	sqlite3_int64 length = 0;
	int code = main_file(db, &file);

	for (int waited = 0; !code; waited += sqlite3_sleep(TURN_MS)) {
		code = file->pMethods->xLock(file, SQLITE_LOCK_SHARED);
		if (code != SQLITE_BUSY || waited >= PCAT_DB_PATIENCE_MS)
			break;
		code = SQLITE_OK;
	}
	if (!code)
		code = file->pMethods->xFileSize(file, &length);
	if (!code && !pcat_buffer_reserve(image, length))
		return -ENOMEM;
	while (!code && image->length < (size_t)length) {
		int size = (int)MIN(READ_SIZE, length - image->length);

		code = file->pMethods->xRead(file, image->bytes + image->length, size,
					     (sqlite3_int64)image->length);
		image->length += size;
	}
	if (code == SQLITE_BUSY)
		return pcat_db_fail(db, code);
	return code ? pcat_fail_path(db->diag, -EIO, db->path) : 0;
}

static int undo_in_copy(struct pcat_db *db, struct pcat_buffer *image)
{
	const char *path =
		sqlite3_filename_journal(sqlite3_db_filename(db->connection, "main"));
	PCAT_SCOPED_BUFFER struct pcat_buffer journal = { 0 };
	PCAT_SCOPED_FD int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	int err = fd < 0 ? -errno : pcat_read_fd(fd, INT32_MAX, &journal);

	if (err == -ENOENT) /* another process has just undone the write */
		return 0;
	if (err == -EACCES)
		return pcat_fail(
			db->diag, err,
			"%s: a write was interrupted, and this user may not read its journal; the catalog's owner repairs it with any pmucat command that reads it, such as `pmucat tables`",
			db->path);
	if (err)
		return pcat_fail_path(db->diag, err, path);
	err = pcat_apply_journal(image,
				 (struct pcat_bytes){ journal.bytes, journal.length });
	return err == -EBADMSG ? pcat_db_fail_damaged(db, "its journal does not fit it")
			       : err;
}

/* Replaces the connection by one to the last commit, in memory. */
static int connect_to_last_commit(struct pcat_db *db)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer image = { 0 };
	sqlite3_int64 length;
	unsigned char *bytes;
	int err = lock_and_copy(db, &image);
	int code;

	if (!err)
		err = undo_in_copy(db, &image);
	if (err)
		return err;
	disconnect(db);
	length = (sqlite3_int64)image.length;
	bytes = (unsigned char *)image.bytes;
	if (pcat_arena_own(&db->arena, free, pcat_buffer_take(&image)))
		return -ENOMEM;
	code = sqlite3_open_v2(":memory:", &db->connection,
			       SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
	if (!code)
		code = sqlite3_deserialize(db->connection, "main", bytes, length, length,
					   SQLITE_DESERIALIZE_READONLY);
	return code ? pcat_db_fail(db, code) : 0;
}

static int start_reading(struct pcat_db *db, int64_t *version)
{
	int err = pcat_db_script(
		db, "PRAGMA temp_store = MEMORY; PRAGMA cache_size = 64; BEGIN");

	return err ? err : read_version(db, version);
}

static bool met_interrupted_write(const struct pcat_db *db)
{
	return db && db->connection &&
	       sqlite3_extended_errcode(db->connection) == SQLITE_READONLY_ROLLBACK;
}

int pcat_db_begin_read(struct pcat_diag *diag, const char *path, struct pcat_db **db)
{
	int64_t version = 0;
	bool exists;
	int err = look_at(diag, path, &exists);

	*db = NULL;
	if (err || !exists)
		return err;
	err = start(diag, path, SQLITE_OPEN_READONLY, PCAT_DB_PATIENCE_MS, db);
	if (!err)
		err = start_reading(*db, &version);
	if (err && met_interrupted_write(*db)) {
		err = connect_to_last_commit(*db);
		if (!err)
			err = start_reading(*db, &version);
	}
	if (!err && version)
		err = pcat_schema_adapt(*db, (int)version);
	if (err || !version)
		pcat_db_close(db);
	return err;
}

struct pcat_file_stamp pcat_db_stamp(const struct pcat_db *db)
{
	struct pcat_file_stamp stamp = pcat_stamp_file(db->real_path);

	stamp.is_unsettled |= db->uses_wal;
	return stamp;
}

void pcat_db_repair(const char *path)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const char *journal = pcat_format(&arena, "%s-journal", path);
	struct pcat_diag ignored = { 0 };
	struct pcat_db *db = NULL;
	int64_t version;
	bool exists;

	if (journal && !access(journal, F_OK) && !look_at(&ignored, path, &exists) &&
	    !start(&ignored, path, SQLITE_OPEN_READWRITE, TURN_MS, &db))
		read_version(db, &version);
	pcat_db_close(&db);
	pcat_diag_clear(&ignored);
}

/*
 * A commit that waits for a suspended reader keeps every other reader waiting too, and
 * cannot step back without losing its work. So the wait for the present readers comes
 * first, with pauses in which others can read.
 */
static int take_write_lock(struct pcat_db *db, int patience_ms)
{
	/* Changes stay in memory until the commit, so readers wait only for that. */
	static const char begin[] =
		"BEGIN EXCLUSIVE; ROLLBACK; PRAGMA cache_spill = OFF; BEGIN IMMEDIATE";
	int code;

	for (int waited = TURN_MS;; waited += TURN_MS + sqlite3_sleep(TURN_MS)) {
		code = sqlite3_exec(db->connection, begin, NULL, NULL, NULL);
		if ((code & 0xff) != SQLITE_BUSY || waited >= patience_ms)
			break;
	}
	sqlite3_busy_timeout(db->connection, MIN(patience_ms, COMMIT_PATIENCE_MS));
	return code ? pcat_db_fail(db, code) : 0;
}

int pcat_db_begin_write(struct pcat_diag *diag, const char *path, int patience_ms,
			struct pcat_db **db)
{
	int64_t version = 0;
	bool exists;
	int err = look_at(diag, path, &exists);

	*db = NULL;
	if (!err && !exists)
		err = pcat_make_parents(diag, path);
	if (!err)
		err = start(diag, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE,
			    TURN_MS, db);
	if (!err)
		err = pcat_db_script(*db, "PRAGMA temp_store = MEMORY");
	if (!err)
		err = take_write_lock(*db, patience_ms);
	if (!err)
		err = read_version(*db, &version);
	if (!err)
		err = pcat_schema_upgrade(*db, (int)version);
	if (err)
		pcat_db_close(db);
	return err;
}

int pcat_db_commit(struct pcat_db *db)
{
	return pcat_db_script(db, "COMMIT");
}

void pcat_db_close(struct pcat_db **db)
{
	if (!*db)
		return;
	disconnect(*db);
	pcat_arena_release(&(*db)->arena);
	free(*db);
	*db = NULL;
	pcat_allow_forks();
}
