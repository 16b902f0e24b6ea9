/* The fewest groups for some demands. */
#pragma once

#include "base/arena.h"
#include "catalog/plan/schedule.h"

struct pcat_packing {
	size_t *group_of; /* for each demand */
	size_t group_count;
	size_t lower_bound; /* equal to the count, if that is proven to be the least */
};

/*
 * Every group starts as a copy of base, which must have room for each demand alone.
 * The search takes one from *steps for each placement that it tries, and ends at 0.
 */
int pcat_pack(struct pcat_arena *arena, const struct pcat_schedule *base,
	      const struct pcat_demand *demands, size_t count, size_t *steps,
	      struct pcat_packing *packing);
