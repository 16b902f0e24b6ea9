/*
 * A file holds the records, then an end for each, then a trailer. All are in the host's
 * byte order, which is part of the build's digest.
 */
#include "catalog/cache/cached.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/digest.h"
#include "catalog/cache/build_digest.h"

struct record_end {
	uint64_t offset;
	/* Seeded with the record's number, so that a wrong offset shows too. */
	uint64_t checksum;
};

struct trailer {
	uint64_t record_count;
	uint64_t checksum; /* of the file's name, seeded with its size and the count */
};

static struct record_end end_at(const char *ends, size_t number)
{
	struct record_end end;

	memcpy(&end, ends + number * sizeof(end), sizeof(end));
	return end;
}

void pcat_end_record(struct pcat_record_writer *writer)
{
	size_t number = writer->ends.length / sizeof(struct record_end);
	size_t start = number ? end_at(writer->ends.bytes, number - 1).offset : 0;
	struct record_end end = { .offset = writer->bytes.length };

	if (!pcat_buffer_reserve(&writer->bytes, 0))
		return;
	end.checksum = XXH3_64bits_withSeed(writer->bytes.bytes + start,
					    end.offset - start, number);
	pcat_buffer_add_bytes(&writer->ends, &end, sizeof(end));
}

static uint64_t trailer_checksum(const char *name, size_t size, uint64_t record_count)
{
	return XXH3_64bits_withSeed(name, name ? strlen(name) : 0,
				    size ^ record_count << 32);
}

int pcat_cached_set_key(struct pcat_cached *cached, const char *kind,
			const struct pcat_buffer *key)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer inputs = { 0 };
	struct pcat_digest digest;

	pcat_buffer_add(&inputs, pcat_build_digest);
	pcat_buffer_add_bytes(&inputs, key->bytes, key->length);
	if (key->failed || inputs.failed)
		return -ENOMEM;
	digest = pcat_digest_of(inputs.bytes, inputs.length);
	cached->name = pcat_format(cached->arena, "%s-%s", kind, digest.text);
	return cached->name ? 0 : -ENOMEM;
}

static bool load(struct pcat_cached *cached)
{
	struct pcat_bytes bytes;
	struct trailer trailer;
	size_t rest;

	if (!cached->name ||
	    !pcat_cache_load(cached->cache, cached->arena, cached->name, &bytes) ||
	    bytes.length < sizeof(trailer))
		return false;
	rest = bytes.length - sizeof(trailer);
	memcpy(&trailer, bytes.start + rest, sizeof(trailer));
	if (trailer.record_count > rest / sizeof(struct record_end) ||
	    trailer.checksum !=
		    trailer_checksum(cached->name, rest, trailer.record_count))
		return false;
	cached->bytes = (struct pcat_bytes){ bytes.start, rest };
	cached->record_count = trailer.record_count;
	return true;
}

static void release_writer(struct pcat_record_writer *writer)
{
	pcat_buffer_release(&writer->bytes);
	pcat_buffer_release(&writer->ends);
}

/* Bytes that were loaded before stay in the arena, since answers may point into them. */
static int build(struct pcat_cached *cached)
{
	PCAT_CLEANUP(release_writer) struct pcat_record_writer writer = { 0 };
	struct pcat_bytes file;
	struct trailer trailer;
	int err = cached->build(cached->context, &writer);

	if (err)
		return err;
	/* Other records than those that were read must not be mixed with them. */
	if (writer.is_transient && cached->has_been_read)
		return pcat_fail(
			cached->diag, -ESTALE,
			"the index in %s is damaged, and its sources have changed since; refresh the handle, or run the command again",
			cached->cache->folder);
	if (writer.is_transient)
		cached->name = NULL;
	pcat_buffer_add_bytes(&writer.bytes, writer.ends.bytes, writer.ends.length);
	trailer.record_count = writer.ends.length / sizeof(struct record_end);
	trailer.checksum =
		trailer_checksum(cached->name, writer.bytes.length, trailer.record_count);
	pcat_buffer_add_bytes(&writer.bytes, &trailer, sizeof(trailer));
	if (writer.bytes.failed || writer.ends.failed)
		return -ENOMEM;
	file = (struct pcat_bytes){ writer.bytes.bytes, writer.bytes.length };
	if (pcat_arena_own(cached->arena, free, pcat_buffer_take(&writer.bytes)))
		return -ENOMEM;
	if (cached->name)
		pcat_cache_save(cached->cache, cached->name, file);
	cached->bytes = (struct pcat_bytes){ file.start, file.length - sizeof(trailer) };
	cached->record_count = trailer.record_count;
	return 0;
}

bool pcat_cached_lasts(struct pcat_cached *cached)
{
	return cached->bytes.start || load(cached) ||
	       (cached->name && pcat_cache_can_save(cached->cache));
}

static bool find_record(const struct pcat_cached *cached, size_t number,
			struct pcat_bytes *record)
{
	size_t size =
		cached->bytes.length - cached->record_count * sizeof(struct record_end);
	const char *ends = cached->bytes.start + size;
	struct record_end end;
	uint64_t start;

	if (number >= cached->record_count)
		return false;
	start = number ? end_at(ends, number - 1).offset : 0;
	end = end_at(ends, number);
	if (start > end.offset || end.offset > size)
		return false;
	*record = (struct pcat_bytes){ cached->bytes.start + start, end.offset - start };
	return XXH3_64bits_withSeed(record->start, record->length, number) ==
	       end.checksum;
}

static bool find_records(const struct pcat_cached *cached, size_t first,
			 struct pcat_bytes *records, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (!find_record(cached, first + i, &records[i]))
			return false;
	}
	return true;
}

static int read_records(struct pcat_cached *cached, size_t first,
			struct pcat_bytes *records, size_t count)
{
	if (!(cached->bytes.start || load(cached)) ||
	    !find_records(cached, first, records, count)) {
		int err = build(cached);

		if (err)
			return err;
		if (!find_records(cached, first, records, count))
			return pcat_fail(cached->diag, -EBADMSG,
					 "the index has no record %zu",
					 first + count - 1);
	}
	cached->has_been_read = true;
	return 0;
}

int pcat_cached_read(struct pcat_cached *cached, size_t number, struct pcat_arena *arena,
		     struct pcat_unpacker *record)
{
	struct pcat_bytes bytes;
	int err = read_records(cached, number, &bytes, 1);

	if (!err)
		*record = pcat_unpacker_for(arena, bytes);
	return err;
}

int pcat_cached_read_all(struct pcat_cached *cached, struct pcat_bytes *records,
			 size_t count)
{
	return read_records(cached, 0, records, count);
}
