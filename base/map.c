#include "base/map.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t hash_of(const char *key)
{
	return XXH3_64bits(key, strlen(key));
}

static struct pcat_map_slot *find_slot(const struct pcat_map *map, const char *key,
				       uint64_t hash)
{
	for (size_t at = hash;; at++) {
		struct pcat_map_slot *slot = &map->slots[at & (map->capacity - 1)];

		if (!slot->key || (slot->hash == hash && !strcmp(slot->key, key)))
			return slot;
	}
}

void *pcat_map_get(const struct pcat_map *map, const char *key)
{
	return map->capacity ? find_slot(map, key, hash_of(key))->value : NULL;
}

static int grow(struct pcat_arena *arena, struct pcat_map *map)
{
	struct pcat_map larger = { .capacity = map->capacity ? map->capacity * 4 : 16,
				   .used = map->used };

	larger.slots = pcat_alloc(arena, larger.capacity, sizeof(*larger.slots));
	if (!larger.slots)
		return -ENOMEM;
	for (size_t i = 0; i < map->capacity; i++) {
		const struct pcat_map_slot *slot = &map->slots[i];

		if (slot->key)
			*find_slot(&larger, slot->key, slot->hash) = *slot;
	}
	*map = larger;
	return 0;
}

int pcat_map_put(struct pcat_arena *arena, struct pcat_map *map, const char *key,
		 void *value)
{
	uint64_t hash = hash_of(key);
	struct pcat_map_slot *slot;

	if (map->used * 4 >= map->capacity * 3 && grow(arena, map))
		return -ENOMEM;
	slot = find_slot(map, key, hash);
	if (!slot->key)
		map->used++;
	*slot = (struct pcat_map_slot){ key, value, hash };
	return 0;
}
