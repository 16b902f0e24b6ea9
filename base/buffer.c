#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void pcat_buffer_release(struct pcat_buffer *buffer)
{
	free(buffer->bytes);
	*buffer = (struct pcat_buffer){ 0 };
}

bool pcat_buffer_grow(struct pcat_buffer *buffer, size_t extra)
{
	size_t needed = buffer->length + extra + 1;
	size_t capacity = buffer->capacity ? buffer->capacity * 2 : 128;
	char *bytes;

	if (capacity < needed)
		capacity = needed;
	bytes = realloc(buffer->bytes, capacity);
	if (!bytes) {
		buffer->failed = true;
		return false;
	}
	bytes[buffer->length] = '\0';
	buffer->bytes = bytes;
	buffer->capacity = capacity;
	return true;
}

void pcat_buffer_add_bytes(struct pcat_buffer *buffer, const void *bytes, size_t length)
{
	if (!pcat_buffer_reserve(buffer, length) || !length)
		return;
	memcpy(buffer->bytes + buffer->length, bytes, length);
	buffer->length += length;
	buffer->bytes[buffer->length] = '\0';
}

void pcat_buffer_add(struct pcat_buffer *buffer, const char *text)
{
	pcat_buffer_add_bytes(buffer, text, strlen(text));
}

void pcat_buffer_printf(struct pcat_buffer *buffer, const char *format, ...)
{
	size_t wanted = 64;

	while (pcat_buffer_reserve(buffer, wanted)) {
		size_t room = buffer->capacity - buffer->length;
		va_list args;
		int length;

		va_start(args, format);
		length = vsnprintf(buffer->bytes + buffer->length, room, format, args);
		va_end(args);
		if (length < 0) {
			buffer->failed = true;
			return;
		}
		if ((size_t)length < room) {
			buffer->length += length;
			return;
		}
		wanted = length;
	}
}

void pcat_buffer_separate(struct pcat_buffer *buffer, const char *separator)
{
	if (buffer->length)
		pcat_buffer_add(buffer, separator);
}

void pcat_buffer_clear(struct pcat_buffer *buffer)
{
	buffer->length = 0;
	if (buffer->bytes)
		buffer->bytes[0] = '\0';
}

const char *pcat_buffer_text(const struct pcat_buffer *buffer)
{
	if (buffer->failed)
		return NULL;
	return buffer->bytes ? buffer->bytes : "";
}

char *pcat_buffer_copy(const struct pcat_buffer *buffer, struct pcat_arena *arena)
{
	return buffer->failed ? NULL
			      : pcat_copy_bytes(arena, buffer->bytes, buffer->length);
}

char *pcat_buffer_take(struct pcat_buffer *buffer)
{
	char *text;

	if (!pcat_buffer_reserve(buffer, 0))
		return NULL;
	text = buffer->bytes;
	*buffer = (struct pcat_buffer){ 0 };
	return text;
}
