/* A growing string. Running out of memory is remembered, so check once, at the end. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

/* All zeroes is an empty buffer. */
struct pcat_buffer {
	char *bytes; /* ends in NUL, once anything was added */
	size_t length;
	size_t capacity;
	bool failed;
};

/* Borrowed bytes, which may hold NULs. */
struct pcat_bytes {
	const char *start;
	size_t length;
};

#define PCAT_SCOPED_BUFFER PCAT_CLEANUP(pcat_buffer_release)

void pcat_buffer_release(struct pcat_buffer *buffer);
bool pcat_buffer_grow(struct pcat_buffer *buffer, size_t extra);

/* Makes room for extra more bytes and a NUL. */
static inline bool pcat_buffer_reserve(struct pcat_buffer *buffer, size_t extra)
{
	if (buffer->failed)
		return false;
	return extra < buffer->capacity - buffer->length ||
	       pcat_buffer_grow(buffer, extra);
}

void pcat_buffer_add_bytes(struct pcat_buffer *buffer, const void *bytes, size_t length);
void pcat_buffer_add(struct pcat_buffer *buffer, const char *text);
void pcat_buffer_printf(struct pcat_buffer *buffer, const char *format, ...)
	PCAT_PRINTF(2, 3);
/* Adds the separator, unless the buffer is empty. */
void pcat_buffer_separate(struct pcat_buffer *buffer, const char *separator);
void pcat_buffer_clear(struct pcat_buffer *buffer);

/* These return NULL if any addition failed. */
const char *pcat_buffer_text(const struct pcat_buffer *buffer);
char *pcat_buffer_copy(const struct pcat_buffer *buffer, struct pcat_arena *arena);
/* Hands the string to the caller, who frees it. */
char *pcat_buffer_take(struct pcat_buffer *buffer);
