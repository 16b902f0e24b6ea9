/*
 * Data that is costly to derive, kept in the cache folder as numbered records.
 *
 * The file's name is a digest of all its inputs and of pmucat's own source, so it never
 * changes and cannot be stale. Each record has a checksum, which is tested when the
 * record is read. A file that is missing or damaged is built again, and callers never
 * notice.
 */
#pragma once

#include "base/diag.h"
#include "base/packing.h"
#include "catalog/cache/folder.h"

struct pcat_record_writer {
	struct pcat_buffer bytes; /* add to this, then end the record */
	struct pcat_buffer ends;
	/* A builder sets this if the records do not follow from the key alone. */
	bool is_transient;
};

void pcat_end_record(struct pcat_record_writer *writer);

struct pcat_cached {
	struct pcat_diag *diag;
	const struct pcat_cache *cache;
	struct pcat_arena *arena; /* holds the bytes */
	/* Must give the same records each time that it is called. */
	int (*build)(void *context, struct pcat_record_writer *writer);
	void *context;

	/* For cached.c. */
	const char *name; /* NULL if it has no key, and so is neither loaded nor saved */
	struct pcat_bytes bytes;
	size_t record_count;
	bool has_been_read;
};

/* The key holds every input. kind starts the file's name, for people who look there. */
int pcat_cached_set_key(struct pcat_cached *cached, const char *kind,
			const struct pcat_buffer *key);
/* Whether the records are in the cache, or would be kept there once they are built. */
bool pcat_cached_lasts(struct pcat_cached *cached);
/*
 * Loads or builds the records if need be, and starts to unpack a record into the arena.
 * Strings stay in the cached bytes.
 */
int pcat_cached_read(struct pcat_cached *cached, size_t number, struct pcat_arena *arena,
		     struct pcat_unpacker *record);
/* Gives the first count records, all from one build. */
int pcat_cached_read_all(struct pcat_cached *cached, struct pcat_bytes *records,
			 size_t count);
