#include "catalog/encode/lost_bits.h"

#include "catalog/hardware/vendor_tables.h"

int pcat_warn_of_lost_bits(struct pcat_arena *arena, const struct pcat_machine *machine,
			   const struct pcat_draft *draft, struct pcat_strings *warnings)
{
	const struct pcat_entry *entry = &draft->entry;
	const char *member;

	if (entry->source != PCAT_SOURCE_LINUX && entry->source != PCAT_SOURCE_PERF_LIST)
		return 0;
	member = pcat_find_lost_bits(machine, draft->pmu, entry->definition->name,
				     draft->settings.words[0]);
	if (!member)
		return 0;
	return pcat_strings_add(
		arena, warnings,
		"%s counts something else, as Linux's copy of Intel's table has lost its %s; `pmucat update intel` gets the right encoding",
		entry->definition->name, member);
}
