/*
 * Values as bytes, for the catalog and the cache. A number is LEB128. A string is its
 * length plus one, its bytes and a NUL, or just 0 for NULL. A list is a count and items.
 */
#pragma once

#include "base/set.h"

void pcat_put_number(struct pcat_buffer *bytes, uint64_t number);
/* text may be NULL. */
void pcat_put_string(struct pcat_buffer *bytes, const char *text);
void pcat_put_set(struct pcat_buffer *bytes, const struct pcat_set *set);

/* After a failure every read gives zeroes, so check err only at the end. */
struct pcat_unpacker {
	struct pcat_arena *arena; /* holds lists and sets; strings stay in the bytes */
	const char *at;
	const char *end;
	int err; /* -EBADMSG or -ENOMEM */
};

struct pcat_unpacker pcat_unpacker_for(struct pcat_arena *arena, struct pcat_bytes bytes);
/* Keeps the first failure. */
void pcat_unpacker_note(struct pcat_unpacker *unpacker, int err);
bool pcat_unpacker_has_more(const struct pcat_unpacker *unpacker);
/* Returns the first failure. Bytes that are left over are one too. */
int pcat_unpacker_finish(struct pcat_unpacker *unpacker);

uint64_t pcat_get_long_number(struct pcat_unpacker *unpacker, uint64_t max);

/* Most numbers take one byte, and opening a large machine reads some 100,000. */
static inline uint64_t pcat_get_number(struct pcat_unpacker *unpacker, uint64_t max)
{
	if (unpacker->at < unpacker->end && (unsigned char)*unpacker->at < 0x80 &&
	    (unsigned char)*unpacker->at <= max)
		return (unsigned char)*unpacker->at++;
	return pcat_get_long_number(unpacker, max);
}

static inline const char *pcat_get_optional_string(struct pcat_unpacker *unpacker)
{
	size_t size = pcat_get_number(unpacker, INT32_MAX);
	const char *text = unpacker->at;

	if (!size)
		return NULL;
	if (size > (size_t)(unpacker->end - text) || text[size - 1]) {
		pcat_unpacker_note(unpacker, -EBADMSG);
		return NULL;
	}
	unpacker->at += size;
	return text;
}

/* Never NULL. */
const char *pcat_get_string(struct pcat_unpacker *unpacker);
void pcat_get_set(struct pcat_unpacker *unpacker, struct pcat_set *set);

void *pcat_get_room(struct pcat_unpacker *unpacker, size_t item_size, size_t *count,
		    size_t *capacity);

/* Reads a list's count, and gives the vector that many zeroed items. */
#define pcat_get_list(unpacker, vector)                                        \
	((vector)->items = pcat_get_room((unpacker), sizeof(*(vector)->items), \
					 &(vector)->count, &(vector)->capacity))
