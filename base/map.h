/* A hash table from strings to pointers, in an arena. */
#pragma once

#include <stdint.h>

#include "base/arena.h"

struct pcat_map_slot {
	const char *key; /* NULL in an unused slot */
	void *value;
	uint64_t hash;
};

/* All zeroes is an empty map. */
struct pcat_map {
	struct pcat_map_slot *slots;
	size_t capacity;
	size_t used;
};

void *pcat_map_get(const struct pcat_map *map, const char *key);
/* Adds or replaces. The key is borrowed, and must live as long as the map. */
int pcat_map_put(struct pcat_arena *arena, struct pcat_map *map, const char *key,
		 void *value);
