#include "db/journal.h"

#include <endian.h>
#include <stdint.h>
#include <string.h>

#define CHECKSUM_STRIDE 200
#define SMALLEST_SECTOR 32
#define SMALLEST_PAGE 512
#define LARGEST_PAGE 65536

/* Starts each run of records, at a multiple of the sector size. It is big-endian. */
struct header {
	char magic[8];
	uint32_t record_count;
	uint32_t checksum_seed;
	/* These three count only in the first header. */
	uint32_t old_page_count;
	uint32_t sector_size;
	uint32_t page_size;
};

static bool read_header(struct pcat_bytes journal, uint64_t offset, struct header *header)
{
	if (offset + sizeof(*header) > journal.length)
		return false;
	memcpy(header, journal.start + offset, sizeof(*header));
	header->record_count = be32toh(header->record_count);
	header->checksum_seed = be32toh(header->checksum_seed);
	header->old_page_count = be32toh(header->old_page_count);
	header->sector_size = be32toh(header->sector_size);
	header->page_size = be32toh(header->page_size);
	return !memcmp(header->magic, "\xd9\xd5\x05\xf9\x20\xa1\x63\xd7", 8);
}

static uint32_t word_at(const char *bytes)
{
	uint32_t word;

	memcpy(&word, bytes, sizeof(word));
	return be32toh(word);
}

/* A record is a page's number, its old bytes and a checksum. */
static bool restore_page(struct pcat_buffer *database, const char *record,
			 size_t page_size, uint32_t checksum)
{
	const char *page = record + sizeof(uint32_t);
	uint64_t number = word_at(record);

	for (size_t back = CHECKSUM_STRIDE; back < page_size; back += CHECKSUM_STRIDE)
		checksum += (unsigned char)page[page_size - back];
	if (!number || checksum != word_at(page + page_size))
		return false;
	if (number * page_size <= database->length)
		memcpy(database->bytes + (number - 1) * page_size, page, page_size);
	return true;
}

static void restore_pages(struct pcat_buffer *database, struct pcat_bytes journal,
			  const struct header *first)
{
	const size_t record_size = first->page_size + 2 * sizeof(uint32_t);
	const uint64_t sector = first->sector_size;
	struct header header;
	uint64_t offset = 0;

	while (read_header(journal, offset, &header)) {
		offset += sector;
		for (uint32_t i = 0; i < header.record_count; i++) {
			if (offset + record_size > journal.length ||
			    !restore_page(database, journal.start + offset,
					  first->page_size, header.checksum_seed))
				return;
			offset += record_size;
		}
		offset = (offset + sector - 1) / sector * sector;
	}
}

int pcat_apply_journal(struct pcat_buffer *database, struct pcat_bytes journal)
{
	struct header first;
	uint64_t old_length;

	/* The database is not touched until the first header is whole. */
	if (!read_header(journal, 0, &first) || first.sector_size < SMALLEST_SECTOR ||
	    first.page_size < SMALLEST_PAGE || first.page_size > LARGEST_PAGE)
		return 0;
	/* A catalog only grows, unless someone vacuums it. */
	old_length = (uint64_t)first.old_page_count * first.page_size;
	if (old_length > database->length + journal.length)
		return -EBADMSG;
	if (old_length > database->length) {
		if (!pcat_buffer_reserve(database, old_length - database->length))
			return -ENOMEM;
		memset(database->bytes + database->length, 0,
		       old_length - database->length);
	}
	database->length = old_length;
	restore_pages(database, journal, &first);
	return 0;
}
