/* The CPUs of the facts, grouped by what they say at one level, unknown included. */
#pragma once

#include "sysfs/facts.h"

struct pcat_place {
	int64_t id; /* or PCAT_UNKNOWN */
	struct pcat_set cpus;
};

struct pcat_places {
	struct pcat_place *items; /* in order of their ids */
	size_t count;
	size_t capacity;
};

int pcat_group_by_place(struct pcat_arena *arena, const struct pcat_facts *facts,
			enum pcat_level level, struct pcat_places *places);
int pcat_group_by_midr(struct pcat_arena *arena, const struct pcat_facts *facts,
		       struct pcat_places *places);
/* The position of the place with that id, which must be there. */
size_t pcat_find_place(const struct pcat_places *places, int64_t id);
