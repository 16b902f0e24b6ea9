#include "catalog/encode/numbered.h"

#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>

#include "catalog/sources/generic.h"

int pcat_find_generic(struct pcat_arena *arena, const struct pcat_machine *machine,
		      uint32_t type, uint64_t config, struct pcat_entry *entry)
{
	const struct pcat_request request = { .machine = machine, .arena = arena };
	int generic_type = type == PERF_TYPE_SOFTWARE ? PCAT_OWN_TYPE : (int)type;
	char terms[sizeof("config=0x") + 2 * sizeof(config)];
	struct pcat_entries entries = { 0 };
	int err = pcat_read_generic(&request, &entries);

	*entry = (struct pcat_entry){ 0 };
	snprintf(terms, sizeof(terms), "config=0x%" PRIx64, config);
	pcat_for_each(candidate, &entries) {
		if (!entry->definition && candidate->generic_type == generic_type &&
		    !strcmp(candidate->definition->terms, terms))
			*entry = *candidate;
	}
	return err;
}

/* The kernel's own events keep their names, and with them their scales and units. */
static int define(struct pcat_resolver *resolver, uint32_t type, uint64_t config,
		  struct pcat_entry *entry)
{
	bool is_generic = type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE;
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_definition *definition =
		pcat_new(resolver->arena, struct pcat_definition);
	struct pcat_entry named = { 0 };

	if (!definition ||
	    ((is_generic || type == PERF_TYPE_SOFTWARE) &&
	     pcat_find_generic(&scratch, resolver->machine, type, config, &named)))
		return -ENOMEM;
	*entry = (struct pcat_entry){
		.definition = definition,
		.source = named.definition ? PCAT_SOURCE_GENERIC : PCAT_SOURCE_SPEC,
		.generic_type = is_generic ? (int)type : PCAT_OWN_TYPE,
	};
	if (named.definition) {
		*definition = *named.definition;
		return pcat_definition_adopt(resolver->arena, definition);
	}
	*definition = (struct pcat_definition){
		.name = "",
		.target = "",
		.terms = pcat_format(resolver->arena, "config=0x%" PRIx64, config),
	};
	return definition->terms ? 0 : -ENOMEM;
}

static int refuse_type(struct pcat_resolver *resolver, uint64_t type, bool needs_core)
{
	if (needs_core && pcat_set_is_empty(&resolver->machine->cores)) {
		resolver->met_missing_core_pmu = true;
		return pcat_refuse(
			resolver->diag, PCAT_UNAVAILABLE,
			"this type of event needs a core PMU, and this machine has none");
	}
	return pcat_refuse(
		resolver->diag, PCAT_UNKNOWN_PMU,
		"no %sPMU of this machine has type %" PRIu64
		"; `pmucat pmus` shows the types, which can change at each boot",
		needs_core ? "core " : "", type);
}

int pcat_draft_numbered(struct pcat_resolver *resolver, uint64_t type, uint64_t config,
			const struct pcat_set *allowed, struct pcat_drafts *drafts)
{
	const struct pcat_machine *machine = resolver->machine;
	bool is_generic = type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE;
	uint64_t pmu_type = is_generic ? config >> PCAT_PMU_TYPE_SHIFT : type;
	struct pcat_set pmus = { 0 };
	struct pcat_entry entry;
	bool is_on_all_cores;

	if (type > UINT32_MAX)
		return pcat_refuse(resolver->diag, PCAT_VALUE_RANGE,
				   "type %" PRIu64
				   " is too large; the maximum is %" PRIu32,
				   type, UINT32_MAX);
	resolver->view->was_asked_by_type |= pmu_type != 0;
	pcat_for_each(pmu, &machine->pmus) {
		if (pmu_type && pmu->type == (int64_t)pmu_type &&
		    (!is_generic || pmu->kind == PCAT_PMU_CORE) &&
		    pcat_set_add(resolver->arena, &pmus, pmu->position))
			return -ENOMEM;
	}
	is_on_all_cores =
		!pmu_type || (type == PERF_TYPE_RAW && pcat_set_is_empty(&pmus));
	if (is_on_all_cores && pcat_set_copy(resolver->arena, &pmus, &machine->cores))
		return -ENOMEM;
	if (pcat_set_is_empty(&pmus))
		return refuse_type(resolver, pmu_type, is_generic || is_on_all_cores);
	if (allowed)
		pcat_set_keep(&pmus, allowed);
	if (pcat_set_is_empty(&pmus))
		return pcat_refuse(resolver->diag, PCAT_UNAVAILABLE,
				   "an event of type %" PRIu64 " is on another PMU",
				   type);
	if (define(resolver, (uint32_t)type, is_generic ? (uint32_t)config : config,
		   &entry))
		return -ENOMEM;
	pcat_set_for_each(pmu, &pmus) {
		if (pcat_add_draft(resolver, &entry, pmu, drafts))
			return -ENOMEM;
	}
	/* With several, each has its own type, as for rNNN. */
	if (drafts->count == 1) {
		drafts->items[0].settings.type = (uint32_t)type;
		drafts->items[0].settings.words[0] |= config;
	}
	return 0;
}
