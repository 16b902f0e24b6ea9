/* A disk under SQLite that a test can watch and break, and a look at what is on it. */
#pragma once

#include <sqlite3.h>
#include <stdbool.h>

#include "tests/support/tables.h"

enum disk_call {
	DISK_CREATE,
	DISK_READ,
	DISK_WRITE,
	DISK_SYNC,
	DISK_TRUNCATE,
	DISK_DELETE,
};

struct disk {
	/* Asked before each call. It returns 0, or an errno to fail the call with. */
	int (*fault)(enum disk_call call);
	/* A write that fails still stores this many 512-byte sectors, modulo its size. */
	unsigned int torn_sectors;
	/* A call that fails then kills the process. */
	bool is_fatal;
};

/* Puts the disk under all later connections. It never really syncs, to save time. */
struct disk *use_test_disk(void);

struct saved_file {
	char *bytes; /* free() it; NULL if the file is absent */
	size_t length;
};

struct saved_file save_file(const char *path);
struct saved_file save_catalog(void);
/* Also removes any journal. */
void restore_catalog(struct saved_file saved);
bool catalog_is_unchanged(struct saved_file saved);

/* A hash of every row, or 0 if there is no table. It must pass integrity_check. */
uint64_t hash_database(sqlite3 *db);
uint64_t hash_catalog(void);

/* An Intel event file: EV.0, EV.1 and so on, with that event code and a umask each. */
void write_event_file(const char *path, int count, int code);

/*
 * Asks what needs each part of the index, on a Skylake server with an event file of 8
 * events or more, and gives the answers as text. before_each may be NULL.
 */
const char *every_kind_of_answer(struct pmucat *cat, void (*before_each)(void));
