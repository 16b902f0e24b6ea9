#include "catalog/plan/demands.h"

#include <string.h>

#include "base/terms.h"
#include "catalog/index/merge.h"

static int count_in_tables(const struct pcat_view *view, const struct pcat_pmu *pmu)
{
	pcat_for_each(binding, &view->bindings) {
		if (binding->target.general_counters > 0 &&
		    pcat_set_has(&binding->pmus, pmu->position))
			return binding->target.general_counters;
	}
	return 0;
}

int pcat_find_supply(const struct pcat_view *view, const struct pcat_pmu *pmu,
		     struct pcat_supply *supply)
{
	static const uint64_t words[PCAT_WORD_COUNT] = { PERF_COUNT_HW_CPU_CYCLES };
	static const struct pcat_attr_parts cycles = { PERF_TYPE_HARDWARE, words, 0 };
	int watchdog = view->facts.nmi_watchdog;
	const char *refusal;
	unsigned int flags;

	*supply = (struct pcat_supply){
		.counters =
			pcat_counters_of(&view->machine, pmu, count_in_tables(view, pmu)),
	};
	flags = supply->counters.design->flags;
	if (!(flags & PCAT_HAS_WATCHDOG))
		return 0;
	if (watchdog > 0)
		supply->watchdog = PCAT_WATCHDOG_ON;
	else if (watchdog == PCAT_UNKNOWN && (flags & PCAT_WATCHDOG_IS_USUAL))
		supply->watchdog = PCAT_WATCHDOG_LIKELY;
	return pcat_demand_of(&supply->counters, &cycles, 0, &supply->watchdog_demand,
			      &refusal);
}

/* Terms that do not parse leave the code at 0; such an event never gets this far. */
static int code_of_terms(const char *text, struct pcat_event_code *code)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_terms terms = { 0 };

	*code = (struct pcat_event_code){ 0 };
	if (pcat_terms_parse(&scratch, text, &terms) == -ENOMEM)
		return -ENOMEM;
	pcat_for_each(term, &terms) {
		if (!strcmp(term->name, "event"))
			code->event |= term->value;
		else if (!strcmp(term->name, "umask"))
			code->umask |= term->value;
	}
	return 0;
}

static uint64_t read_field(const struct pcat_pmu *pmu, const struct pmucat_config *config,
			   const char *name)
{
	const struct pcat_field *field = pcat_layout_find_field(pmu->layout, name);

	return field ? pcat_field_unpack(field, config->settings.words[field->word]) : 0;
}

static bool is_same_code(struct pcat_event_code left, struct pcat_event_code right)
{
	return left.event == right.event && left.umask == right.umask;
}

static int load_constraints(struct pcat_constraints *constraints)
{
	struct pcat_entries entries = { 0 };
	int err = pcat_merge(constraints->view, constraints->arena, PCAT_STEP_PMUS, NULL,
			     &entries);

	for (size_t i = 0; !err && i < entries.count; i++) {
		const struct pcat_definition *definition = entries.items[i].definition;
		struct pcat_constraint constraint = { .pmus = entries.items[i].pmus,
						      .counters = definition->counters };

		if (!definition->counters || definition->problem)
			continue;
		err = code_of_terms(definition->terms, &constraint.code);
		if (!err)
			err = pcat_append(constraints->arena, &constraints->list,
					  constraint);
	}
	constraints->is_loaded = true;
	return err;
}

/* Sets *text to what a table says of the config's counters, or to NULL. */
static int find_listed(struct pcat_constraints *constraints,
		       const struct pcat_supply *supply,
		       const struct pmucat_config *config, const char **text)
{
	const struct pcat_entry *entry = &config->event->entry;
	struct pcat_event_code code = { read_field(supply->counters.pmu, config, "event"),
					read_field(supply->counters.pmu, config,
						   "umask") };
	struct pcat_event_code defined = code;
	int err = config->has_own_terms
			  ? code_of_terms(entry->definition->terms, &defined)
			  : 0;

	*text = is_same_code(code, defined) ? entry->definition->counters : NULL;
	if (err || *text || supply->counters.basis != PCAT_FROM_TABLE ||
	    (entry->source == PCAT_SOURCE_SYSFS && !config->has_own_terms))
		return err;
	if (!constraints->is_loaded)
		err = load_constraints(constraints);
	pcat_for_each(constraint, &constraints->list) {
		if (!*text && is_same_code(constraint->code, code) &&
		    pcat_set_has(constraint->pmus, supply->counters.pmu->position))
			*text = constraint->counters;
	}
	return err;
}

/* "fixed" gives none, since the code tells which counter that is. */
static int parse_listed(struct pcat_arena *arena, const char *text, uint64_t *listed)
{
	struct pcat_set counters = { 0 };
	int err = text ? pcat_set_parse(arena, &counters, text) : 0;

	*listed = 0;
	if (err)
		return err == -ENOMEM ? err : 0;
	pcat_set_for_each(counter, &counters) {
		if (counter < PCAT_FIRST_FIXED)
			*listed |= UINT64_C(1) << counter;
	}
	return 0;
}

/* A number that is equal for events that count in the same modes. */
static uint64_t mode_of(const struct pcat_modifiers *modifiers)
{
	uint64_t mode = modifiers->levels ? modifiers->levels
					  : PCAT_USER | PCAT_KERNEL | PCAT_HYPERVISOR;

	mode = mode << 1 | (modifiers->guest && !modifiers->host);
	return mode << 1 | (modifiers->host && !modifiers->guest);
}

int pcat_find_demand(struct pcat_constraints *constraints,
		     const struct pcat_supply *supply, const struct pmucat_config *config,
		     struct pcat_demand *demand)
{
	const struct pcat_pmu_counters *counters = &supply->counters;
	const struct pcat_settings *settings = &config->settings;
	const struct pcat_attr_parts attr = { settings->type, settings->words,
					      settings->modifiers.precise };
	unsigned int flags = counters->design->flags;
	const char *text = NULL;
	const char *refusal; /* which the encoder has told already */
	uint64_t listed;
	int err = 0;

	*demand = (struct pcat_demand){ 0 };
	if (!counters->general || config->pmu_position != counters->pmu->position)
		return 0;
	if (!config->is_generic && !(flags & PCAT_RULES_ARE_WHOLE))
		err = find_listed(constraints, supply, config, &text);
	if (!err)
		err = parse_listed(constraints->arena, text, &listed);
	if (!err)
		err = pcat_demand_of(counters, &attr, listed, demand, &refusal);
	if (err)
		return err;
	if (pcat_is_topdown(demand) ||
	    ((flags & PCAT_HAS_SLOTS) && demand->counters == PCAT_SLOTS_COUNTER))
		demand->values[PCAT_SLOTS_MODE] =
			(struct pcat_register_value){ 1, mode_of(&settings->modifiers) };
	return 0;
}
