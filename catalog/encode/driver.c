#include "catalog/encode/driver.h"

#include "catalog/hardware/breakpoints.h"
#include "catalog/hardware/constraints.h"
#include "catalog/hardware/generic_events.h"

static bool excludes_any_mode(const struct pcat_modifiers *modifiers)
{
	const unsigned int all_levels = PCAT_USER | PCAT_KERNEL | PCAT_HYPERVISOR;

	return (modifiers->levels && modifiers->levels != all_levels) ||
	       modifiers->guest != modifiers->host || modifiers->exclude_idle;
}

/* Why the driver refuses the modes that the draft leaves out, or NULL. */
static const char *refusal_of_modes(const struct pcat_machine *machine,
				    const struct pcat_draft *draft)
{
	const struct pcat_modifiers *modifiers = &draft->settings.modifiers;
	unsigned int flags;

	if (!excludes_any_mode(modifiers))
		return NULL;
	flags = pcat_design_of(machine, draft->pmu)->flags;
	if (flags & PCAT_ONLY_COUNTS)
		return "this PMU counts in all modes at once, so it takes none of u, k, h, G, H and I";
	if ((flags & PCAT_REFUSES_EXCLUDE_IDLE) && modifiers->exclude_idle)
		return "this PMU cannot leave out idle time, so it does not take I";
	return NULL;
}

static int find_demand(const struct pcat_machine *machine, const struct pcat_draft *draft,
		       struct pcat_demand *demand, const char **refusal)
{
	const struct pcat_settings *settings = &draft->settings;
	const struct pcat_attr_parts attr = { settings->type, settings->words,
					      settings->modifiers.precise };
	struct pcat_pmu_counters counters = pcat_counters_of(machine, draft->pmu, 0);

	return pcat_demand_of(&counters, &attr, 0, demand, refusal);
}

int pcat_find_driver_refusal(const struct pcat_machine *machine,
			     const struct pcat_draft *draft, const char **reason)
{
	const struct pcat_settings *settings = &draft->settings;
	struct pcat_demand demand;

	*reason = NULL;
	if (draft->refusal || settings->tool_event)
		return 0;
	if (settings->breakpoint_type)
		*reason = pcat_refusal_of_breakpoint(machine, settings->breakpoint_type,
						     settings->words[1],
						     settings->words[2]);
	else
		*reason = refusal_of_modes(machine, draft);
	/* Of other PMUs' encodings, only those with a filter are known to be refused. */
	if (*reason || (draft->pmu->kind != PCAT_PMU_CORE && !settings->words[1]))
		return 0;
	return find_demand(machine, draft, &demand, reason);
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

/* This is no refusal, since lists that are written for `perf stat` have such periods. */
static int warn_of_period(struct pcat_arena *arena, const struct pcat_machine *machine,
			  const struct pcat_draft *draft, const char *spec,
			  struct pcat_strings *warnings)
{
	struct pcat_demand demand;
	const char *refusal;

	if (!draft->settings.period || draft->settings.tool_event)
		return 0;
	if (find_demand(machine, draft, &demand, &refusal))
		return -ENOMEM;
	if (!pcat_is_topdown(&demand) &&
	    !(pcat_design_of(machine, draft->pmu)->flags & PCAT_ONLY_COUNTS))
		return 0;
	return pcat_strings_add(
		arena, warnings,
		"%s cannot sample on %s, so it opens only without its period or freq; counting leaves those out",
		spec, pcat_pmu_label(draft->pmu));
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
		return warn_of_period(arena, machine, draft, spec, warnings);
	return pcat_strings_add(
		arena, warnings,
		"%s is unverified on %s: pmucat does not know which generic events this CPU has; `pmucat check --probe` on it tells",
		spec, label);
}
