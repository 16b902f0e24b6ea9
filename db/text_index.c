#include "db/text_index.h"

#include "db/connection.h"

static const char *const column_names[PCAT_TEXT_COLUMN_COUNT] = { "name", "pmu",
								  "summary", "details" };

static int connect(struct pcat_diag *diag, struct pcat_db **index)
{
	int err = pcat_db_new(diag, "the search index", index);
	int code;

	if (err)
		return err;
	code = sqlite3_open_v2(":memory:", &(*index)->connection,
			       SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
	return code ? pcat_db_fail(*index, code) : 0;
}

int pcat_text_index_new(struct pcat_diag *diag, struct pcat_db **index)
{
	int err = connect(diag, index);
	int code;

	if (err)
		return err;
	code = sqlite3_exec((*index)->connection,
			    "BEGIN; CREATE VIRTUAL TABLE texts USING fts5("
			    "name, pmu, summary, details, content = '', columnsize = 0,"
			    " tokenize = porter)",
			    NULL, NULL, NULL);
	if (code == SQLITE_ERROR)
		return pcat_fail(diag, -ENOTSUP,
				 "searching needs an SQLite that is built with FTS5: %s",
				 sqlite3_errmsg((*index)->connection));
	return code ? pcat_db_fail(*index, code) : 0;
}

int pcat_text_index_save(struct pcat_db *index, struct pcat_buffer *bytes)
{
	sqlite3_int64 size = 0;
	unsigned char *image;
	int err = pcat_db_script(index,
				 "INSERT INTO texts (texts) VALUES ('optimize'); COMMIT");

	if (err)
		return err;
	image = sqlite3_serialize(index->connection, "main", &size, 0);
	if (!image)
		return -ENOMEM;
	pcat_buffer_add_bytes(bytes, image, size);
	sqlite3_free(image);
	return 0;
}

int pcat_text_index_open(struct pcat_diag *diag, struct pcat_bytes bytes,
			 struct pcat_db **index)
{
	int err = connect(diag, index);
	int code;

	if (err)
		return err;
	code = sqlite3_deserialize(
		(*index)->connection, "main", (unsigned char *)bytes.start,
		(sqlite3_int64)bytes.length, (sqlite3_int64)bytes.length,
		SQLITE_DESERIALIZE_READONLY);
	return code ? pcat_db_fail(*index, code) : 0;
}

int pcat_text_index_add(struct pcat_db *index, size_t row, const char *const *texts)
{
	return pcat_db_run(index,
			   "INSERT INTO texts (rowid, name, pmu, summary, details)"
			   " VALUES (?, ?, ?, ?, ?)",
			   "itttt", (int64_t)row, texts[PCAT_TEXT_NAME],
			   texts[PCAT_TEXT_PMU], texts[PCAT_TEXT_SUMMARY],
			   texts[PCAT_TEXT_DETAILS]);
}

static const char *match_expression(struct pcat_arena *arena,
				    enum pcat_text_column column, const char *phrase,
				    bool is_prefix)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };

	pcat_buffer_printf(&text, "%s : \"", column_names[column]);
	for (const char *at = phrase; *at; at++)
		pcat_buffer_add_bytes(&text, *at == '"' ? " " : at, 1);
	pcat_buffer_add(&text, is_prefix ? "\" *" : "\"");
	return pcat_buffer_copy(&text, arena);
}

int pcat_text_index_find(struct pcat_db *index, struct pcat_arena *arena,
			 enum pcat_text_column column, const char *phrase, bool is_prefix,
			 struct pcat_text_hits *hits)
{
	const char *expression = match_expression(arena, column, phrase, is_prefix);

	if (!expression)
		return -ENOMEM;

	PCAT_SCOPED_QUERY struct pcat_query query = pcat_query_start(
		index, "SELECT rowid FROM texts WHERE texts MATCH ?", "t", expression);

	while (pcat_query_next(&query)) {
		size_t row = pcat_column_int(&query);

		pcat_query_note(&query, pcat_append(arena, hits, row));
	}
	return query.err;
}
