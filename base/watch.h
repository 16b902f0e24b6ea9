/* Tells cheaply whether files have changed since they were read. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

/* What the file system says of a path. Take it before reading the file. */
struct pcat_file_stamp {
	int err; /* a negative errno if the path leads nowhere; the rest is then 0 */
	uint32_t mode;
	uint64_t device;
	uint64_t inode;
	uint64_t size;
	int64_t modified; /* nanoseconds */
	int64_t changed;
	/* The same stamp might stand for other contents, as just after a change. */
	bool is_unsettled;
};

/* May wait for one tick of the kernel's clock, so that a new file's stamp settles. */
struct pcat_file_stamp pcat_stamp_file(const char *path);
/*
 * Call it after reading the file. It unsettles the stamp if what was read may be another
 * file, since a link that is swapped and swapped back leaves no trace in a stamp.
 */
void pcat_confirm_file_stamp(const char *path, struct pcat_file_stamp *stamp);
/* An unsettled stamp equals none. */
bool pcat_file_stamps_equal(const struct pcat_file_stamp *left,
			    const struct pcat_file_stamp *right);
void pcat_put_file_stamp(struct pcat_buffer *bytes, const struct pcat_file_stamp *stamp);

/* A word for that state of the file; NULL if the stamp is unsettled. */
int pcat_digest_file_stamp(struct pcat_arena *arena, const char *path,
			   const struct pcat_file_stamp *stamp, const char **digest);

struct pcat_watched_file {
	const char *path;
	struct pcat_file_stamp stamp;
};

/* All zeroes watches nothing. */
struct pcat_watch {
	struct pcat_watched_file *items;
	size_t count;
	size_t capacity;
};

/* Stamps the file, and sets *stamp unless that is NULL. The path is borrowed. */
int pcat_watch_file(struct pcat_arena *arena, struct pcat_watch *watch, const char *path,
		    struct pcat_file_stamp *stamp);
bool pcat_watch_sees_change(const struct pcat_watch *watch);
