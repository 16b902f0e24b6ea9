#include "catalog/plan/demands.h"

#include <string.h>

#include "base/terms.h"
#include "catalog/index/merge.h"

/* The kernel picks a generic event's offcore value; this keeps ours apart from others. */
#define GENERIC_VALUE (UINT64_C(1) << 63)

static int count_in_tables(const struct pcat_view *view, const struct pcat_pmu *pmu)
{
	pcat_for_each(binding, &view->bindings) {
		if (binding->target.general_counters > 0 &&
		    pcat_set_has(&binding->pmus, pmu->position))
			return binding->target.general_counters;
	}
	return 0;
}

static bool shows_smt(const struct pcat_facts *facts)
{
	pcat_for_each(cpu, &facts->cpus) {
		int32_t core = cpu->place[PCAT_LEVEL_CORE];

		if (core != PCAT_UNKNOWN && core != cpu->place[PCAT_LEVEL_CPU])
			return true;
	}
	return false;
}

static const struct pcat_counter_rule *find_rule(const struct pcat_counter_rule *rule,
						 uint64_t code)
{
	for (; rule && rule->counters; rule++) {
		if ((code & rule->mask) >= rule->first &&
		    (code & rule->mask) <= rule->last)
			return rule;
	}
	return NULL;
}

/* listed is what a table allows, or 0. */
static struct pcat_demand demand_of_code(const struct pcat_supply *supply, uint64_t code,
					 uint64_t listed)
{
	const struct pcat_model *model = supply->model;
	const struct pcat_counter_rule *fixed = find_rule(model->design->fixed, code);
	const struct pcat_counter_rule *rule = find_rule(model->rules, code);
	uint64_t present = PCAT_FIRST_COUNTERS(supply->general) | ~PCAT_GENERAL;
	struct pcat_demand demand = { .counters = PCAT_GENERAL, .width = 1 };

	if (!fixed)
		fixed = find_rule(model->fixed, code);
	if (fixed)
		demand.counters = fixed->counters;
	else if (listed)
		demand.counters = listed;
	else if (rule)
		demand.counters = rule->counters;
	if (rule && rule->takes_two && supply->general > 1)
		demand.width = 2;
	/* If a table names only counters beyond the count, they are there after all. */
	if (demand.counters & present)
		demand.counters &= present;
	return demand;
}

int pcat_find_supply(const struct pcat_view *view, const struct pcat_pmu *pmu,
		     struct pcat_supply *supply)
{
	const struct pcat_model *model;
	int listed = count_in_tables(view, pmu);
	int watchdog = view->facts.nmi_watchdog;
	int err = pcat_find_model(&view->machine, pmu, &model);

	if (err)
		return err;
	*supply = (struct pcat_supply){
		.pmu = pmu,
		.model = model,
		.general = model->general,
		.basis =
			model->flags & PCAT_MODEL_IS_GUESS ? PCAT_ASSUMED : PCAT_BUILT_IN,
	};
	if (listed && model->general) {
		supply->general = listed < PCAT_FIRST_FIXED ? listed : PCAT_FIRST_FIXED;
		supply->basis = PCAT_FROM_TABLE;
	}
	/* Only the firmware's switch doubles them, and sysfs does not tell which it was.
	 */
	if ((model->flags & PCAT_MODEL_DOUBLES_WITHOUT_SMT) && !shows_smt(&view->facts))
		supply->basis = PCAT_ASSUMED;
	if (pmu->stated_counters) {
		supply->general = pmu->stated_counters;
		supply->basis = PCAT_FROM_MACHINE;
	}
	if (pmu->kind != PCAT_PMU_CORE || !model->design->has_watchdog)
		return 0;
	if (watchdog > 0)
		supply->watchdog = PCAT_WATCHDOG_ON;
	else if (watchdog == PCAT_UNKNOWN && model->design->watchdog_is_usual)
		supply->watchdog = PCAT_WATCHDOG_LIKELY;
	supply->watchdog_demand = demand_of_code(
		supply, model->design->hardware_codes[PERF_COUNT_HW_CPU_CYCLES], 0);
	return 0;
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
	struct pcat_event_code code = { read_field(supply->pmu, config, "event"),
					read_field(supply->pmu, config, "umask") };
	struct pcat_event_code defined = code;
	int err = config->has_own_terms
			  ? code_of_terms(entry->definition->terms, &defined)
			  : 0;

	*text = is_same_code(code, defined) ? entry->definition->counters : NULL;
	/* Reading every table is slow, and needless where the model has the rules. */
	if (err || *text || supply->basis != PCAT_FROM_TABLE || supply->model->rules ||
	    (entry->source == PCAT_SOURCE_SYSFS && !config->has_own_terms))
		return err;
	if (!constraints->is_loaded)
		err = load_constraints(constraints);
	pcat_for_each(constraint, &constraints->list) {
		if (!*text && is_same_code(constraint->code, code) &&
		    pcat_set_has(constraint->pmus, supply->pmu->position))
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

static struct pcat_demand demand_of_generic(const struct pcat_supply *supply,
					    const struct pcat_settings *settings)
{
	const struct pcat_design *design = supply->model->design;
	uint32_t id = (uint32_t)settings->words[0];
	uint8_t cache = (uint8_t)id;
	bool is_cache =
		settings->type == PERF_TYPE_HW_CACHE && cache < PCAT_GENERIC_CACHES;
	uint64_t code = is_cache ? design->cache_codes[cache] : 0;
	struct pcat_demand demand;

	if (settings->type == PERF_TYPE_HARDWARE && id < PCAT_GENERIC_HARDWARE_EVENTS)
		code = design->hardware_codes[id];
	demand = demand_of_code(supply, code, 0);
	if (is_cache && (design->offcore_caches >> cache & 1))
		demand.values[PCAT_OFFCORE] = GENERIC_VALUE | id;
	return demand;
}

/* A number, never 0, that is equal for events that count in the same modes. */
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
	const struct pcat_design *design = supply->model->design;
	const uint64_t *words = config->settings.words;
	const char *text;
	uint64_t listed;
	int err;

	*demand = (struct pcat_demand){ 0 };
	if (!supply->general || config->pmu_position != supply->pmu->position)
		return 0;
	if (config->is_generic) {
		*demand = demand_of_generic(supply, &config->settings);
		return 0;
	}
	err = find_listed(constraints, supply, config, &text);
	if (!err)
		err = parse_listed(constraints->arena, text, &listed);
	if (err)
		return err;
	*demand = demand_of_code(supply, words[0], listed);
	for (const struct pcat_register_rule *rule = design->registers;
	     rule && rule->bits; rule++) {
		if ((words[0] & rule->mask) == rule->code)
			demand->values[rule->kind] = words[1] & rule->bits;
	}
	if (pcat_is_topdown(demand) ||
	    (design->slots_code && (uint16_t)words[0] == design->slots_code))
		demand->values[PCAT_SLOTS_MODE] = mode_of(&config->settings.modifiers);
	return 0;
}
