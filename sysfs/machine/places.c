#include "sysfs/machine/places.h"

#include <stdlib.h>

struct member {
	int64_t id;
	int cpu;
};

/* For both members and places, which start with the id. */
static int compare_ids(const void *left, const void *right)
{
	int64_t first = *(const int64_t *)left;
	int64_t second = *(const int64_t *)right;

	return (first > second) - (first < second);
}

/* PCAT_LEVEL_COUNT stands for the MIDR. */
static int group(struct pcat_arena *arena, const struct pcat_facts *facts,
		 enum pcat_level level, struct pcat_places *places)
{
	struct member *members = pcat_alloc(arena, facts->cpus.count, sizeof(*members));

	*places = (struct pcat_places){ 0 };
	if (!members)
		return -ENOMEM;
	for (size_t i = 0; i < facts->cpus.count; i++) {
		const struct pcat_cpu *cpu = &facts->cpus.items[i];

		members[i].cpu = cpu->place[PCAT_LEVEL_CPU];
		if (level < PCAT_LEVEL_COUNT)
			members[i].id = cpu->place[level];
		else
			members[i].id = cpu->midr ? (int64_t)cpu->midr : PCAT_UNKNOWN;
	}
	pcat_sort_items(members, facts->cpus.count, sizeof(*members), compare_ids);
	for (size_t i = 0; i < facts->cpus.count;) {
		struct pcat_place place = { .id = members[i].id };

		for (; i < facts->cpus.count && members[i].id == place.id; i++) {
			if (pcat_set_add(arena, &place.cpus, members[i].cpu))
				return -ENOMEM;
		}
		if (pcat_append(arena, places, place))
			return -ENOMEM;
	}
	return 0;
}

int pcat_group_by_place(struct pcat_arena *arena, const struct pcat_facts *facts,
			enum pcat_level level, struct pcat_places *places)
{
	return group(arena, facts, level, places);
}

int pcat_group_by_midr(struct pcat_arena *arena, const struct pcat_facts *facts,
		       struct pcat_places *places)
{
	return group(arena, facts, PCAT_LEVEL_COUNT, places);
}

size_t pcat_find_place(const struct pcat_places *places, int64_t id)
{
	const struct pcat_place *place =
		bsearch(&id, places->items, places->count, sizeof(*place), compare_ids);

	return place - places->items;
}
