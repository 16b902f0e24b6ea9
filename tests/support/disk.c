#include "tests/support/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/support/answers.h"

#define SECTOR 512

static struct disk disk;
static sqlite3_vfs *real_vfs;
/* A database and a journal differ in how they lock, but read and write alike. */
static const sqlite3_io_methods *real;
static sqlite3_io_methods database_methods;
static sqlite3_io_methods journal_methods;

static int fault_of(enum disk_call call)
{
	return disk.fault ? disk.fault(call) : 0;
}

static int fail_with(int fault, int code)
{
	if (disk.is_fatal)
		kill(getpid(), SIGKILL);
	errno = fault;
	return code;
}

static int read_part(sqlite3_file *file, void *bytes, int length, sqlite3_int64 offset)
{
	int fault = fault_of(DISK_READ);

	return fault ? fail_with(fault, SQLITE_IOERR_READ)
		     : real->xRead(file, bytes, length, offset);
}

static int write_part(sqlite3_file *file, const void *bytes, int length,
		      sqlite3_int64 offset)
{
	int torn = (int)(disk.torn_sectors * SECTOR % length);
	int fault = fault_of(DISK_WRITE);

	if (!fault)
		return real->xWrite(file, bytes, length, offset);
	if (torn)
		real->xWrite(file, bytes, torn, offset);
	return fail_with(fault, fault == ENOSPC ? SQLITE_FULL : SQLITE_IOERR_WRITE);
}

static int sync_file(sqlite3_file *file, int flags)
{
	int fault = fault_of(DISK_SYNC);

	(void)file;
	(void)flags;
	return fault ? fail_with(fault, SQLITE_IOERR_FSYNC) : SQLITE_OK;
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 size)
{
	int fault = fault_of(DISK_TRUNCATE);

	return fault ? fail_with(fault, SQLITE_IOERR_TRUNCATE)
		     : real->xTruncate(file, size);
}

static int delete_file(sqlite3_vfs *vfs, const char *path, int syncs_folder)
{
	int fault = fault_of(DISK_DELETE);

	(void)vfs;
	(void)syncs_folder;
	return fault ? fail_with(fault, SQLITE_IOERR_DELETE)
		     : real_vfs->xDelete(real_vfs, path, 0);
}

static int open_file(sqlite3_vfs *vfs, const char *path, sqlite3_file *file, int flags,
		     int *given_flags)
{
	sqlite3_io_methods *methods =
		flags & SQLITE_OPEN_MAIN_DB ? &database_methods : &journal_methods;
	int fault = flags & SQLITE_OPEN_CREATE ? fault_of(DISK_CREATE) : 0;
	int code;

	(void)vfs;
	file->pMethods = NULL;
	if (fault)
		return fail_with(fault, SQLITE_CANTOPEN);
	code = real_vfs->xOpen(real_vfs, path, file, flags, given_flags);
	if (code || !file->pMethods)
		return code;
	real = file->pMethods;
	*methods = *real;
	methods->xRead = read_part;
	methods->xWrite = write_part;
	methods->xSync = sync_file;
	methods->xTruncate = truncate_file;
	file->pMethods = methods;
	return SQLITE_OK;
}

struct disk *use_test_disk(void)
{
	static sqlite3_vfs vfs;

	if (!real_vfs) {
		real_vfs = sqlite3_vfs_find(NULL);
		vfs = *real_vfs;
		vfs.zName = "test";
		vfs.xOpen = open_file;
		vfs.xDelete = delete_file;
		assert_int_equal(sqlite3_vfs_register(&vfs, 1), SQLITE_OK);
	}
	disk = (struct disk){ 0 };
	return &disk;
}

struct saved_file save_file(const char *path)
{
	PCAT_SCOPED_FD int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct pcat_buffer contents = { 0 };

	if (fd >= 0)
		assert_int_equal(pcat_read_fd(fd, SIZE_MAX, &contents), 0);
	return (struct saved_file){ contents.bytes, contents.length };
}

struct saved_file save_catalog(void)
{
	return save_file(TEST_CATALOG);
}

void restore_catalog(struct saved_file saved)
{
	unlink(TEST_CATALOG);
	unlink(TEST_CATALOG "-journal");
	if (saved.bytes)
		write_bytes(TEST_CATALOG, saved.bytes, saved.length);
}

bool catalog_is_unchanged(struct saved_file saved)
{
	struct saved_file now = save_catalog();
	bool is_same = now.length == saved.length &&
		       (!now.length || !memcmp(now.bytes, saved.bytes, now.length));

	free(now.bytes);
	return is_same;
}

static sqlite3_stmt *start_query(sqlite3 *db, const char *sql)
{
	sqlite3_stmt *statement;

	if (sqlite3_prepare_v2(db, sql, -1, &statement, NULL))
		fail_msg("%s: %s", sql, sqlite3_errmsg(db));
	return statement;
}

static uint64_t hash_table(sqlite3 *db, const unsigned char *name, uint64_t hash)
{
	sqlite3_stmt *rows = start_query(db, text_of("SELECT * FROM %s", name));

	while (sqlite3_step(rows) == SQLITE_ROW) {
		for (int column = 0; column < sqlite3_column_count(rows); column++) {
			const unsigned char *bytes = sqlite3_column_blob(rows, column);
			int length = sqlite3_column_bytes(rows, column);

			for (int i = 0; i <= length; i++)
				hash = (hash ^ (i < length ? bytes[i] : 256)) *
				       0x100000001b3;
		}
	}
	assert_int_equal(sqlite3_finalize(rows), SQLITE_OK);
	return hash + 1;
}

uint64_t hash_database(sqlite3 *db)
{
	sqlite3_stmt *statement;
	uint64_t hash = 0;

	statement = start_query(db, "PRAGMA integrity_check");
	assert_int_equal(sqlite3_step(statement), SQLITE_ROW);
	assert_string_equal((const char *)sqlite3_column_text(statement, 0), "ok");
	sqlite3_finalize(statement);
	/* The revision is random. */
	statement = start_query(
		db,
		"SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'revision'");
	while (sqlite3_step(statement) == SQLITE_ROW)
		hash = hash_table(db, sqlite3_column_text(statement, 0), hash);
	assert_int_equal(sqlite3_finalize(statement), SQLITE_OK);
	return hash;
}

uint64_t hash_catalog(void)
{
	uint64_t hash;
	sqlite3 *db;

	if (access(TEST_CATALOG, F_OK))
		return 0;
	/* Read-only, so that it cannot roll back what pmucat should have. */
	assert_int_equal(sqlite3_open_v2(TEST_CATALOG, &db, SQLITE_OPEN_READONLY, NULL),
			 SQLITE_OK);
	hash = hash_database(db);
	sqlite3_close(db);
	return hash;
}

void write_event_file(const char *path, int count, int code)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };

	for (int i = 0; i < count; i++)
		pcat_buffer_add(
			&text,
			text_of("%c{'EventName': 'EV.%d', 'EventCode': '0x%x', 'UMask': '0x%x',"
				" 'BriefDescription': 'A made-up event %0900d'}",
				i ? ',' : '[', i, code, i, code));
	write_quoted(path, text_of("{'Events': %s]}", text.bytes));
}

static void add_events(struct pcat_buffer *text, struct pmucat_events *events)
{
	const struct pmucat_event *event;

	for (size_t i = 0; (event = pmucat_events_get(events, i)); i++)
		pcat_buffer_printf(text, "%s %s %s %s\n", pmucat_event_get_name(event),
				   pmucat_event_get_pmu(event),
				   pmucat_event_get_terms(event),
				   pmucat_event_get_description(event));
	pmucat_events_free(events);
}

static void ask_for_names(struct pmucat *cat, struct pcat_buffer *text)
{
	pcat_buffer_add(text, placed_opens(cat, "EV.7,imc/reads/,sched:sched_switch",
					   NULL, NULL));
}

static void ask_libpfm(struct pmucat *cat, struct pcat_buffer *text)
{
	pcat_buffer_add(text, placed_opens(cat, "MEM_LOAD_RETIRED.L3_MISS", NULL, NULL));
}

static void ask_for_a_typo(struct pmucat *cat, struct pcat_buffer *text)
{
	pcat_buffer_add(text, placed_opens(cat, "mem-laods", NULL, NULL));
}

static void ask_for_the_list(struct pmucat *cat, struct pcat_buffer *text)
{
	struct pmucat_events *events;

	assert_int_equal(pmucat_list_events(cat, NULL, &events), 0);
	add_events(text, events);
}

static void ask_for_a_search(struct pmucat *cat, struct pcat_buffer *text)
{
	struct pmucat_events *events;

	assert_int_equal(pmucat_search_events(cat, "l3 miss", NULL, &events), 0);
	add_events(text, events);
}

static void ask_for_a_decoding(struct pmucat *cat, struct pcat_buffer *text)
{
	struct pmucat_inspection *found;
	const struct pmucat_match *match;

	assert_int_equal(pmucat_decode(cat, "0x711", &found), 0);
	match = pmucat_encoding_get_match(pmucat_inspection_get_encoding(found, 0), 0);
	assert_non_null(match);
	pcat_buffer_add(text, pmucat_event_get_name(pmucat_match_get_event(match)));
	pmucat_inspection_free(found);
}

const char *every_kind_of_answer(struct pmucat *cat, void (*before_each)(void))
{
	static void (*const questions[])(struct pmucat *, struct pcat_buffer *) = {
		ask_for_names,	  ask_libpfm,	    ask_for_a_typo,
		ask_for_the_list, ask_for_a_search, ask_for_a_decoding,
	};
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };

	need_x86_libpfm4();
	for (size_t i = 0; i < PCAT_COUNT(questions); i++) {
		if (before_each)
			before_each();
		questions[i](cat, &text);
		pcat_buffer_add(&text, "\n");
	}
	return text_of("%s", text.bytes);
}
