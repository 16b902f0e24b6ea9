#include <string.h>

#include "db/connection.h"

static int prepare(struct pcat_db *db, const char *sql, sqlite3_stmt **statement)
{
	struct pcat_prepared added = { .sql = sql };
	int code;

	pcat_for_each(prepared, &db->prepared) {
		if (prepared->sql == sql) {
			*statement = prepared->statement;
			return 0;
		}
	}
	code = sqlite3_prepare_v2(db->connection, sql, -1, &added.statement, NULL);
	if (code)
		return pcat_db_fail(db, code);
	if (pcat_append(&db->arena, &db->prepared, added)) {
		sqlite3_finalize(added.statement);
		return -ENOMEM;
	}
	*statement = added.statement;
	return 0;
}

static int bind_value(sqlite3_stmt *statement, int position, char type, va_list *args)
{
	const struct pcat_bytes *bytes;
	int64_t number;

	switch (type) {
	case 't':
		return sqlite3_bind_text(statement, position, va_arg(*args, const char *),
					 -1, SQLITE_STATIC);
	case 'r':
		return sqlite3_bind_double(statement, position, va_arg(*args, double));
	case 'b':
		bytes = va_arg(*args, const struct pcat_bytes *);
		return sqlite3_bind_blob64(statement, position,
					   bytes->length ? bytes->start : "",
					   bytes->length, SQLITE_STATIC);
	default:
		number = va_arg(*args, int64_t);
		if (type == 'n' && number < 0)
			return sqlite3_bind_null(statement, position);
		return sqlite3_bind_int64(statement, position, number);
	}
}

struct pcat_query pcat_query_start(struct pcat_db *db, const char *sql, const char *types,
				   ...)
{
	struct pcat_query query = { .db = db };
	va_list args;

	query.err = prepare(db, sql, &query.statement);
	va_start(args, types);
	for (int i = 0; !query.err && types[i]; i++) {
		int code = bind_value(query.statement, i + 1, types[i], &args);

		if (code)
			query.err = pcat_db_fail(db, code);
	}
	va_end(args);
	return query;
}

void pcat_query_end(struct pcat_query *query)
{
	sqlite3_reset(query->statement);
}

bool pcat_query_next(struct pcat_query *query)
{
	int code;

	if (query->err)
		return false;
	query->column = 0;
	code = sqlite3_step(query->statement);
	if (code != SQLITE_ROW && code != SQLITE_DONE)
		query->err = pcat_db_fail(query->db, code);
	return code == SQLITE_ROW;
}

void pcat_query_note(struct pcat_query *query, int err)
{
	if (!query->err)
		query->err = err;
}

int pcat_query_run(struct pcat_query query)
{
	int64_t unused;

	return pcat_query_number(query, &unused);
}

int pcat_query_number(struct pcat_query query, int64_t *number)
{
	*number = pcat_query_next(&query) ? pcat_column_int(&query) : 0;
	pcat_query_end(&query);
	return query.err;
}

int64_t pcat_column_int(struct pcat_query *query)
{
	return sqlite3_column_int64(query->statement, query->column++);
}

double pcat_column_real(struct pcat_query *query)
{
	return sqlite3_column_double(query->statement, query->column++);
}

struct pcat_bytes pcat_column_bytes(struct pcat_query *query, struct pcat_arena *arena)
{
	int column = query->column++;
	const void *start = sqlite3_column_blob(query->statement, column);
	size_t length = sqlite3_column_bytes(query->statement, column);
	const char *copy = pcat_copy_bytes(arena, start, start ? length : 0);

	if (copy && (start || sqlite3_errcode(query->db->connection) != SQLITE_NOMEM))
		return (struct pcat_bytes){ copy, length };
	pcat_query_note(query, -ENOMEM);
	return (struct pcat_bytes){ "", 0 };
}

const char *pcat_column_text(struct pcat_query *query, struct pcat_arena *arena)
{
	return pcat_column_bytes(query, arena).start;
}

const char *pcat_column_optional_text(struct pcat_query *query, struct pcat_arena *arena)
{
	if (sqlite3_column_type(query->statement, query->column) != SQLITE_NULL)
		return pcat_column_text(query, arena);
	query->column++;
	return NULL;
}
