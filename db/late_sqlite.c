/*
 * Only in libpmucat.so, which loads SQLite when a catalog is first opened. Most programs
 * get every answer from the cache, and loading SQLite would be a fifth of their run.
 *
 * This defines hidden functions with SQLite's names, which pass each call on. When db/
 * starts to use another one, add it to the list, or SQLite is loaded at the start again.
 */
#include <dlfcn.h>
#include <pthread.h>

#include "db/connection.h"

#define SONAME "libsqlite3.so.0"

/* clang-format off */
#define FOR_EACH_FUNCTION(F) \
	F(int, bind_blob64, (sqlite3_stmt *s, int n, const void *v, sqlite3_uint64 size, \
			     void (*release)(void *)), (s, n, v, size, release)) \
	F(int, bind_double, (sqlite3_stmt *s, int n, double v), (s, n, v)) \
	F(int, bind_int64, (sqlite3_stmt *s, int n, sqlite3_int64 v), (s, n, v)) \
	F(int, bind_null, (sqlite3_stmt *s, int n), (s, n)) \
	F(int, bind_text, (sqlite3_stmt *s, int n, const char *v, int size, \
			   void (*release)(void *)), (s, n, v, size, release)) \
	F(int, busy_timeout, (sqlite3 *db, int ms), (db, ms)) \
	F(int, changes, (sqlite3 *db), (db)) \
	F(int, close, (sqlite3 *db), (db)) \
	F(const void *, column_blob, (sqlite3_stmt *s, int n), (s, n)) \
	F(int, column_bytes, (sqlite3_stmt *s, int n), (s, n)) \
	F(double, column_double, (sqlite3_stmt *s, int n), (s, n)) \
	F(sqlite3_int64, column_int64, (sqlite3_stmt *s, int n), (s, n)) \
	F(int, column_type, (sqlite3_stmt *s, int n), (s, n)) \
	F(const char *, db_filename, (sqlite3 *db, const char *schema), (db, schema)) \
	F(int, deserialize, (sqlite3 *db, const char *schema, unsigned char *bytes, \
			     sqlite3_int64 size, sqlite3_int64 room, unsigned int flags), \
	  (db, schema, bytes, size, room, flags)) \
	F(int, errcode, (sqlite3 *db), (db)) \
	F(const char *, errmsg, (sqlite3 *db), (db)) \
	F(const char *, errstr, (int code), (code)) \
	F(int, exec, (sqlite3 *db, const char *sql, int (*row)(void *, int, char **, char **), \
		      void *context, char **message), (db, sql, row, context, message)) \
	F(int, extended_errcode, (sqlite3 *db), (db)) \
	F(int, extended_result_codes, (sqlite3 *db, int on), (db, on)) \
	F(int, file_control, (sqlite3 *db, const char *schema, int op, void *argument), \
	  (db, schema, op, argument)) \
	F(const char *, filename_journal, (const char *name), (name)) \
	F(int, finalize, (sqlite3_stmt *s), (s)) \
	F(void, free, (void *memory), (memory)) \
	F(sqlite3_int64, last_insert_rowid, (sqlite3 *db), (db)) \
	F(int, open_v2, (const char *path, sqlite3 **db, int flags, const char *vfs), \
	  (path, db, flags, vfs)) \
	F(int, prepare_v2, (sqlite3 *db, const char *sql, int size, sqlite3_stmt **s, \
			    const char **rest), (db, sql, size, s, rest)) \
	F(int, reset, (sqlite3_stmt *s), (s)) \
	F(unsigned char *, serialize, (sqlite3 *db, const char *schema, sqlite3_int64 *size, \
				       unsigned int flags), (db, schema, size, flags)) \
	F(int, sleep, (int ms), (ms)) \
	F(int, step, (sqlite3_stmt *s), (s)) \
	F(int, system_errno, (sqlite3 *db), (db))
/* clang-format on */

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE(type, name, parameters, arguments)       \
	static __typeof__(sqlite3_##name) *real_##name; \
	type sqlite3_##name parameters                  \
	{                                               \
		return real_##name arguments;           \
	}
/* NOLINTEND(bugprone-macro-parentheses) */

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
FOR_EACH_FUNCTION(DEFINE)

#define ROW(type, name, parameters, arguments) \
	{ "sqlite3_" #name, (void **)&real_##name },

static const struct {
	const char *name;
	void **address;
} functions[] = { FOR_EACH_FUNCTION(ROW) };

static bool load(void)
{
	void *library = dlopen(SONAME, RTLD_LAZY | RTLD_NODELETE);

	for (size_t i = 0; library && i < PCAT_COUNT(functions); i++) {
		*functions[i].address = dlsym(library, functions[i].name);
		if (!*functions[i].address)
			return false;
	}
	return library;
}

int pcat_load_sqlite(struct pcat_diag *diag)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static bool is_loaded;
	int err = 0;

	pthread_mutex_lock(&lock);
	is_loaded = is_loaded || load();
	if (!is_loaded)
		err = pcat_fail(diag, -ELIBACC, "cannot load SQLite: %s", dlerror());
	pthread_mutex_unlock(&lock);
	return err;
}
