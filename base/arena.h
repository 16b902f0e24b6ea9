/*
 * Memory that is released all at once, and vectors that live in it. Functions that
 * allocate return NULL or -ENOMEM when memory runs out.
 */
#pragma once

#include <errno.h>
#include <stdarg.h>
#include <stddef.h>

#include "base/macros.h"

/* All zeroes is an empty arena. */
struct pcat_arena {
	struct pcat_arena_block *blocks;
	struct pcat_arena_cleanup *cleanups;
	char *next;
	size_t left;
	size_t block_size;
	size_t size; /* of all its blocks */
};

#define PCAT_SCOPED_ARENA PCAT_CLEANUP(pcat_arena_release)

void pcat_arena_release(struct pcat_arena *arena);
/* Calls release(data) when the arena is released, or at once if this fails. */
int pcat_arena_own(struct pcat_arena *arena, void (*release)(void *), void *data);

/* Zeroed memory for count objects; not NULL for a count of zero. */
void *pcat_alloc(struct pcat_arena *arena, size_t count, size_t size);
#define pcat_new(arena, type) ((type *)pcat_alloc((arena), 1, sizeof(type)))

/* Copies exactly length bytes and adds a NUL. */
char *pcat_copy_bytes(struct pcat_arena *arena, const void *bytes, size_t length);
char *pcat_copy(struct pcat_arena *arena, const char *text);
/* Replaces *text, which may be NULL, by a copy in the arena. */
int pcat_adopt(struct pcat_arena *arena, const char **text);
char *pcat_format(struct pcat_arena *arena, const char *format, ...) PCAT_PRINTF(2, 3);
char *pcat_vformat(struct pcat_arena *arena, const char *format, va_list args)
	PCAT_PRINTF(2, 0);

/* All zeroes is an empty vector. Growing one moves its items. */
#define PCAT_VECTOR(type)                                      \
	struct {                                               \
		type *items; /* NOLINT(*-macro-parentheses) */ \
		size_t count;                                  \
		size_t capacity;                               \
	}

int pcat_vector_grow(struct pcat_arena *arena, void *items_at, size_t *capacity,
		     size_t item_size);

/* Appends a value; returns 0 or -ENOMEM. */
#define pcat_append(arena, vector, value)                                                \
	((vector)->count == (vector)->capacity &&                                        \
			 pcat_vector_grow((arena), &(vector)->items,                     \
					  &(vector)->capacity, sizeof(*(vector)->items)) \
		 ? -ENOMEM                                                               \
		 : ((vector)->items[(vector)->count++] = (value), 0))

/* Gives an empty vector that much room; returns 0 or -ENOMEM. */
#define pcat_reserve(arena, vector, room)                                          \
	(((vector)->items = pcat_alloc((arena), (room), sizeof(*(vector)->items))) \
		 ? ((vector)->capacity = (room), 0)                                \
		 : -ENOMEM)

/* Declares item as a pointer to each element in turn. */
#define pcat_for_each(item, vector) /* NOLINTNEXTLINE(*-macro-parentheses) */ \
	for (__typeof__(*(vector)->items) *item = (vector)->items;            \
	     (item) && (item) < (vector)->items + (vector)->count; (item)++)

void pcat_sort_items(void *items, size_t count, size_t size,
		     int (*compare)(const void *, const void *));
#define pcat_sort(vector, compare)                                                  \
	pcat_sort_items((vector)->items, (vector)->count, sizeof(*(vector)->items), \
			(compare))

struct pcat_strings {
	const char **items;
	size_t count;
	size_t capacity;
	struct pcat_string_index *index; /* pcat_strings_add()'s, once the list is long */
};

/* Appends a formatted string, unless the list has it already. */
int pcat_strings_add(struct pcat_arena *arena, struct pcat_strings *list,
		     const char *format, ...) PCAT_PRINTF(3, 4);
/* Compares two pointers to strings, for pcat_sort(). */
int pcat_compare_strings(const void *left, const void *right);
/* NULL past the end. */
const char *pcat_strings_get(const struct pcat_strings *list, size_t position);
