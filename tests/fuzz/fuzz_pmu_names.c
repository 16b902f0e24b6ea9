/*
 * PMU names, one on each line. Each must be selected by its name and lie in its family.
 */
#include <string.h>

#include "base/text.h"
#include "sysfs/machine/families.h"
#include "tests/fuzz/harness.h"

static void add_pmu(struct pcat_arena *arena, struct pcat_facts *facts, const char *name)
{
	static const struct pcat_folders no_folders;
	struct pcat_pmu_facts pmu = { .name = name, .files[PCAT_FILE_TYPE] = "10" };

	pcat_for_each(other, &facts->pmus) {
		if (!strcmp(other->name, name))
			return;
	}
	pmu.files[strlen(name) % 4 ? PCAT_FILE_CPUMASK : PCAT_FILE_CPUS] = "0";
	if (facts->pmus.count % 2)
		pmu.files[PCAT_FILE_ALIAS] = facts->pmus.items[0].name;
	require(!pcat_facts_add_pmu(arena, facts, &pmu, &no_folders));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	char *rest = input_text(&arena, data, size);
	struct pcat_machine machine;
	struct pcat_facts facts;

	pcat_facts_init(&facts);
	while (rest) {
		const char *name = strsep(&rest, "\n");

		if (*name && pcat_is_printable(name, strlen(name)))
			add_pmu(&arena, &facts, name);
	}
	require(!pcat_facts_finish(&arena, &facts));
	require(!pcat_machine_build(&arena, &facts, &machine));
	pcat_for_each(pmu, &machine.pmus) {
		struct pcat_set selected;

		require(!pcat_select_pmus(&arena, &machine, pmu->name, &selected));
		require(pcat_set_count(&selected) == 1 &&
			pcat_set_has(&selected, pmu->position));
		require(*pmu->family->name &&
			pcat_set_has(&pmu->family->pmus, pmu->position));
		require(!pcat_select_pmus(&arena, &machine, pmu->family->name,
					  &selected));
	}
	return 0;
}
