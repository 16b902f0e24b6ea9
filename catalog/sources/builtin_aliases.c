#include "catalog/sources/builtin_aliases.h"

#include "base/text.h"

#define ALIAS(alias, spec)                                                           \
	{                                                                            \
		{ .name = (alias), .target = "", .terms = "" },                      \
		{                                                                    \
			.items = (const char *[]){ spec }, .count = 1, .capacity = 1 \
		}                                                                    \
	}

/* "instructions" and "branches" are generic names as they stand. */
static const struct {
	struct pcat_definition definition;
	struct pcat_strings targets;
} aliases[] = {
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

int pcat_read_builtin_aliases(const struct pcat_request *request,
			      struct pcat_entries *entries)
{
	for (size_t i = 0; i < PCAT_COUNT(aliases); i++) {
		struct pcat_entry entry = { .definition = &aliases[i].definition,
					    .source = PCAT_SOURCE_BUILTIN,
					    .generic_type = PCAT_OWN_TYPE,
					    .targets = &aliases[i].targets };

		if (request->name &&
		    !pcat_equal_loosely(entry.definition->name, request->name))
			continue;
		if (pcat_append(request->arena, entries, entry))
			return -ENOMEM;
	}
	return 0;
}
