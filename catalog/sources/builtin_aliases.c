#include "catalog/sources/builtin_aliases.h"

#define ALIAS(alias, spec)                                                    \
	{                                                                     \
		.definition = { .name = (alias), .target = "", .terms = "" }, \
		.entry = { .source = PCAT_SOURCE_BUILTIN,                     \
			   .generic_type = PCAT_OWN_TYPE },                   \
		.targets = { (const char *[]){ spec }, 1, 1 },                \
	}

/* "instructions" and "branches" are generic names as they stand. */
const struct pcat_user_name pcat_builtin_aliases[] = {
	ALIAS("ref_cycles", "ref-cycles"),
	ALIAS("branch_mispredicts", "branch-misses"),
	ALIAS("bus_cycles", "bus-cycles"),
	ALIAS("cache_refs", "cache-references"),
	ALIAS("cache_misses", "cache-misses"),
	ALIAS("l3_load", "LLC-loads"),
	ALIAS("l3_store", "LLC-stores"),
	ALIAS("page_fault", "page-faults"),
	ALIAS("migration", "cpu-migrations"),
};

const size_t pcat_builtin_alias_count = PCAT_COUNT(pcat_builtin_aliases);
