#include "base/arena.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/map.h"

/* One block an object lets a sanitizer see overruns and a test fail each allocation. */
#ifdef PCAT_SEPARATE_ALLOCATIONS
#define FIRST_BLOCK_SIZE 0
#else
#define FIRST_BLOCK_SIZE 2048
#endif
#define LARGEST_BLOCK_SIZE 65536
#define ALIGNMENT 8
#define LONGEST_UNINDEXED_LIST 16

struct pcat_arena_block {
	struct pcat_arena_block *next;
	alignas(ALIGNMENT) char bytes[];
};

struct pcat_arena_cleanup {
	struct pcat_arena_cleanup *next;
	void (*release)(void *);
	void *data;
};

void pcat_arena_release(struct pcat_arena *arena)
{
	struct pcat_arena_block *block = arena->blocks;

	for (struct pcat_arena_cleanup *at = arena->cleanups; at; at = at->next)
		at->release(at->data);
	*arena = (struct pcat_arena){ 0 };
	while (block) {
		struct pcat_arena_block *next = block->next;

		free(block);
		block = next;
	}
}

int pcat_arena_own(struct pcat_arena *arena, void (*release)(void *), void *data)
{
	struct pcat_arena_cleanup *cleanup = pcat_new(arena, struct pcat_arena_cleanup);

	if (!cleanup) {
		release(data);
		return -ENOMEM;
	}
	*cleanup = (struct pcat_arena_cleanup){ arena->cleanups, release, data };
	arena->cleanups = cleanup;
	return 0;
}

static char *add_block(struct pcat_arena *arena, size_t size)
{
	struct pcat_arena_block *block = malloc(sizeof(*block) + size);

	if (!block)
		return NULL;
	block->next = arena->blocks;
	arena->blocks = block;
	arena->size += size;
	return block->bytes;
}

static void *take(struct pcat_arena *arena, size_t size)
{
	size_t padded = (size + ALIGNMENT) & ~(size_t)(ALIGNMENT - 1);
	char *bytes;

	if (size > SIZE_MAX / 2)
		return NULL;
	if (padded > arena->left) {
		if (!arena->block_size)
			arena->block_size = FIRST_BLOCK_SIZE;
		if (padded > arena->block_size / 2)
			return add_block(arena, size);
		bytes = add_block(arena, arena->block_size);
		if (!bytes)
			return NULL;

		arena->next = bytes;
		arena->left = arena->block_size;
		if (arena->block_size < LARGEST_BLOCK_SIZE)
			arena->block_size *= 2;
	}
	bytes = arena->next;
	arena->next += padded;
	arena->left -= padded;
	return bytes;
}

void *pcat_alloc(struct pcat_arena *arena, size_t count, size_t size)
{
	size_t total;
	void *bytes;

	if (__builtin_mul_overflow(count, size, &total))
		return NULL;
	bytes = take(arena, total);
	return bytes ? memset(bytes, 0, total) : NULL;
}

char *pcat_copy_bytes(struct pcat_arena *arena, const void *bytes, size_t length)
{
	char *copy = take(arena, length + 1);

	if (!copy)
		return NULL;
	if (length)
		memcpy(copy, bytes, length);
	copy[length] = '\0';
	return copy;
}

char *pcat_copy(struct pcat_arena *arena, const char *text)
{
	return pcat_copy_bytes(arena, text, strlen(text));
}

int pcat_adopt(struct pcat_arena *arena, const char **text)
{
	if (!*text)
		return 0;
	*text = pcat_copy(arena, *text);
	return *text ? 0 : -ENOMEM;
}

char *pcat_vformat(struct pcat_arena *arena, const char *format, va_list args)
{
	char small[256];
	va_list again;
	char *text;
	int length;

	va_copy(again, args);
	length = vsnprintf(small, sizeof(small), format, again);
	va_end(again);
	if (length < 0)
		return NULL;
	if ((size_t)length < sizeof(small))
		return pcat_copy_bytes(arena, small, length);
	text = take(arena, (size_t)length + 1);
	if (text && vsnprintf(text, (size_t)length + 1, format, args) < 0)
		return NULL;
	return text;
}

char *pcat_format(struct pcat_arena *arena, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = pcat_vformat(arena, format, args);
	va_end(args);
	return text;
}

int pcat_vector_grow(struct pcat_arena *arena, void *items_at, size_t *capacity,
		     size_t item_size)
{
	size_t larger = *capacity ? *capacity * 2 : 4;
	void *grown = take(arena, larger * item_size);
	void *items;

	if (!grown)
		return -ENOMEM;
	memcpy(&items, items_at, sizeof(items));
	if (*capacity)
		memcpy(grown, items, *capacity * item_size);
	memcpy(items_at, &grown, sizeof(grown));
	*capacity = larger;
	return 0;
}

void pcat_sort_items(void *items, size_t count, size_t size,
		     int (*compare)(const void *, const void *))
{
	const char *bytes = items;

	/* Most lists come in order, and qsort() would still copy each item many times. */
	for (size_t i = 1; i < count; i++) {
		if (compare(bytes + (i - 1) * size, bytes + i * size) > 0) {
			qsort(items, count, size, compare);
			return;
		}
	}
}

struct pcat_string_index {
	struct pcat_map map;
	size_t count;	  /* of the list's first items, which the map has */
	const char *last; /* of those; the list has another there if it was cut short */
};

static int update_index(struct pcat_arena *arena, struct pcat_strings *list)
{
	struct pcat_string_index *index = list->index;

	if (!index || index->count > list->count ||
	    (index->count && index->last != list->items[index->count - 1]))
		index = list->index = pcat_new(arena, struct pcat_string_index);
	if (!index)
		return -ENOMEM;
	while (index->count < list->count) {
		if (pcat_map_put(arena, &index->map, list->items[index->count], index))
			return -ENOMEM;
		index->last = list->items[index->count++];
	}
	return 0;
}

static bool has_string(const struct pcat_strings *list, const char *text)
{
	if (list->count > LONGEST_UNINDEXED_LIST)
		return pcat_map_get(&list->index->map, text);
	pcat_for_each(item, list) {
		if (!strcmp(*item, text))
			return true;
	}
	return false;
}

static int add_string(struct pcat_arena *arena, struct pcat_strings *list,
		      const char *text)
{
	if (list->count > LONGEST_UNINDEXED_LIST && update_index(arena, list))
		return -ENOMEM;
	if (has_string(list, text))
		return 0;
	return pcat_adopt(arena, &text) ? -ENOMEM : pcat_append(arena, list, text);
}

/* A repeat leaves nothing in the arena, which may be a handle's and live long. */
int pcat_strings_add(struct pcat_arena *arena, struct pcat_strings *list,
		     const char *format, ...)
{
	va_list args;
	char *text;
	int err;

	va_start(args, format);
	err = vasprintf(&text, format, args) < 0 ? -ENOMEM : 0;
	va_end(args);
	if (err)
		return err;
	err = add_string(arena, list, text);
	free(text);
	return err;
}

int pcat_compare_strings(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char *pcat_strings_get(const struct pcat_strings *list, size_t position)
{
	return position < list->count ? list->items[position] : NULL;
}
