#include "catalog/encode/driver.h"

#include "catalog/hardware/constraints.h"
#include "catalog/hardware/generic_events.h"

int pcat_find_driver_refusal(const struct pcat_machine *machine,
			     const struct pcat_draft *draft, const char **reason)
{
	const struct pcat_settings *settings = &draft->settings;
	const struct pcat_attr_parts attr = { settings->type, settings->words,
					      settings->modifiers.precise };
	struct pcat_pmu_counters counters;
	struct pcat_demand demand;

	*reason = NULL;
	/* Of other PMUs' events, only those with a filter are known to be refused. */
	if (draft->refusal || (draft->pmu->kind != PCAT_PMU_CORE && !settings->words[1]))
		return 0;
	counters = pcat_counters_of(machine, draft->pmu, 0);
	return pcat_demand_of(&counters, &attr, 0, &demand, reason);
}

int pcat_driver_refuses_any(const struct pcat_machine *machine,
			    const struct pcat_drafts *drafts)
{
	pcat_for_each(draft, drafts) {
		const char *reason;

		if (pcat_find_driver_refusal(machine, draft, &reason))
			return -ENOMEM;
		if (reason)
			return 1;
	}
	return 0;
}

static bool is_unverified(const struct pcat_machine *machine,
			  const struct pcat_draft *draft)
{
	const struct pcat_settings *settings = &draft->settings;

	return pcat_is_generic_type(draft->pmu, settings->type) &&
	       pcat_map_generic(machine, draft->pmu, settings->type, settings->words[0])
			       .support == PCAT_GENERIC_UNVERIFIED;
}

int pcat_warn_of_driver(struct pcat_arena *arena, const struct pcat_machine *machine,
			const struct pcat_draft *draft, const char *spec,
			struct pcat_strings *warnings, const char **refusal)
{
	const char *label = pcat_pmu_label(draft->pmu);
	const char *reason;

	*refusal = NULL;
	if (pcat_find_driver_refusal(machine, draft, &reason))
		return -ENOMEM;
	if (reason) {
		*refusal = pcat_format(arena, "the kernel will refuse %s on %s: %s", spec,
				       label, reason);
		return *refusal ? pcat_strings_add(arena, warnings, "%s", *refusal)
				: -ENOMEM;
	}
	if (!is_unverified(machine, draft))
		return 0;
	return pcat_strings_add(
		arena, warnings,
		"%s is unverified on %s: pmucat does not know which generic events this CPU has; `pmucat check --probe` on it tells",
		spec, label);
}
