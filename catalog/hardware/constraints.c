#include "catalog/hardware/constraints.h"

#include "base/text.h"
#include "catalog/hardware/generic_events.h"

#define USED_WORDS 3

/* An event in the PMU's own encoding. */
struct event {
	uint64_t words[USED_WORDS];
	unsigned int precise;
};

static bool shows_smt(const struct pcat_facts *facts, const struct pcat_pmu *pmu)
{
	pcat_for_each(cpu, &facts->cpus) {
		int32_t core = cpu->place[PCAT_LEVEL_CORE];
		int32_t number = cpu->place[PCAT_LEVEL_CPU];

		if (core != PCAT_UNKNOWN && core != number &&
		    pcat_set_has(&pmu->cpus, number))
			return true;
	}
	return false;
}

struct pcat_pmu_counters pcat_counters_of(const struct pcat_machine *machine,
					  const struct pcat_pmu *pmu, int in_tables)
{
	const struct pcat_design *design = pcat_design_of(machine, pmu);
	struct pcat_pmu_counters counters = {
		.machine = machine,
		.pmu = pmu,
		.design = design,
		.general = design->general,
		.basis = design->flags & PCAT_COUNT_IS_ASSUMED ? PCAT_ASSUMED
							       : PCAT_BUILT_IN,
	};

	if (in_tables && design->general) {
		counters.general =
			in_tables < PCAT_FIRST_FIXED ? in_tables : PCAT_FIRST_FIXED;
		counters.basis = PCAT_FROM_TABLE;
	}
	/* They double only if the firmware turns SMT off, which sysfs hides. */
	if ((design->flags & PCAT_DOUBLES_WITHOUT_SMT) && !shows_smt(machine->facts, pmu))
		counters.basis = PCAT_ASSUMED;
	if (pmu->stated_counters) {
		counters.general = pmu->stated_counters;
		counters.basis = PCAT_FROM_MACHINE;
	}
	/* There the cycle counter runs on while a thread idles, unlike the event. */
	if (design->flags & PCAT_IS_ARM_PMUV3)
		counters.avoids_cycle_counter =
			shows_smt(machine->facts, pmu) ||
			pcat_core_model_of(machine, pmu)->microarch == PCAT_OLYMPUS;
	return counters;
}

bool pcat_is_generic_type(const struct pcat_pmu *pmu, uint32_t type)
{
	return pmu->kind == PCAT_PMU_CORE && type != pmu->type &&
	       (type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE);
}

static bool is_rule(const struct pcat_counter_rule *rule)
{
	return rule && (rule->counters || rule->refusal);
}

static bool fits(const struct pcat_counter_rule *rule, const struct event *event)
{
	uint64_t code = event->words[0] & rule->mask;

	return code >= rule->first && code <= rule->last &&
	       event->precise >= rule->precise;
}

static const struct pcat_counter_rule *find_rule(const struct pcat_counter_rule *rule,
						 const struct event *event)
{
	for (; is_rule(rule); rule++) {
		if (fits(rule, event))
			return rule;
	}
	return NULL;
}

/* 0 if it has none, or is no Arm core's event. */
static uint64_t threshold_of(const struct pcat_pmu_counters *counters,
			     const struct event *event)
{
	const struct pcat_field *field;

	if (!(counters->design->flags & PCAT_IS_ARM_PMUV3))
		return 0;
	field = pcat_layout_find_field(counters->pmu->layout, "threshold");
	if (!field || field->word >= USED_WORDS)
		return 0;
	return pcat_field_unpack(field, event->words[field->word]);
}

/* Arm's cycle counter has no threshold. */
static bool may_use_fixed(const struct pcat_pmu_counters *counters,
			  const struct event *event)
{
	return !counters->avoids_cycle_counter && !threshold_of(counters, event);
}

/* Returns why the event has no counter, or NULL. */
static const char *choose_counters(const struct pcat_pmu_counters *counters,
				   const struct event *event, uint64_t listed,
				   struct pcat_demand *demand)
{
	const struct pcat_design *design = counters->design;
	const struct pcat_counter_rule *rule = find_rule(design->precise, event);

	if (!rule && may_use_fixed(counters, event))
		rule = find_rule(design->fixed, event);
	if (!rule)
		rule = find_rule(design->rules, event);
	if (rule && !rule->counters)
		return rule->refusal;
	if (rule)
		demand->counters = rule->counters;
	else if (listed && !(design->flags & PCAT_RULES_ARE_WHOLE))
		demand->counters = listed;
	if (rule && rule->takes_two && counters->general > 1)
		demand->width = 2;
	for (rule = design->limits; is_rule(rule); rule++) {
		if (fits(rule, event))
			demand->counters &= rule->counters;
		if (!demand->counters)
			return rule->refusal;
	}
	return NULL;
}

/* Returns why the driver refuses the event's value for a register, or NULL. */
static const char *choose_registers(const struct pcat_design *design,
				    const struct event *event, struct pcat_demand *demand)
{
	for (const struct pcat_register_rule *rule = design->registers;
	     rule && rule->first_try; rule++) {
		uint64_t config1 = event->words[1];

		if (demand->values[rule->kind].tag ||
		    (event->words[0] & rule->mask) != rule->code ||
		    (rule->when && !(config1 & rule->when)))
			continue;
		if (rule->valid && (config1 & ~rule->valid))
			return "config1 has bits that this event's register lacks on this CPU";
		demand->values[rule->kind] = (struct pcat_register_value){
			.tag = (event->words[2] & rule->config2_bits) << 8 |
			       rule->first_try,
			.bits = config1 & rule->bits,
		};
	}
	return NULL;
}

/* A file of caps/ that is absent or damaged sets no bound. */
static bool exceeds_cap(const struct pcat_pmu *pmu, const char *name, uint64_t value)
{
	const struct pcat_files *caps = &pmu->layout->folders->files[PCAT_FOLDER_CAPS];
	const char *text = value ? pcat_files_get(caps, name) : NULL;
	uint64_t most;

	return text && !pcat_parse_number(text, &most) && value > most;
}

static const char *find_conflict(const struct pcat_pmu_counters *counters,
				 const struct event *event)
{
	if ((counters->design->flags & PCAT_HAS_PEBS) &&
	    exceeds_cap(counters->pmu, "max_precise", event->precise))
		return "it has more p modifiers than the PMU's caps/max_precise allows";
	if (exceeds_cap(counters->pmu, "threshold_max", threshold_of(counters, event)))
		return "its threshold is above the PMU's caps/threshold_max";
	for (const struct pcat_conflict *conflict = counters->design->conflicts;
	     conflict && conflict->refusal; conflict++) {
		uint64_t word = event->words[conflict->word];

		if ((event->words[0] & conflict->mask) == conflict->code &&
		    (word & conflict->first) && (word & conflict->second))
			return conflict->refusal;
	}
	return NULL;
}

int pcat_demand_of(const struct pcat_pmu_counters *counters,
		   const struct pcat_attr_parts *attr, uint64_t listed,
		   struct pcat_demand *demand, const char **refusal)
{
	uint64_t present = PCAT_FIRST_COUNTERS(counters->general) | ~PCAT_GENERAL;
	struct event event = { { attr->words[0], attr->words[1], attr->words[2] },
			       attr->precise };

	*refusal = NULL;
	*demand = (struct pcat_demand){ .counters = PCAT_GENERAL, .width = 1 };
	if (pcat_is_generic_type(counters->pmu, attr->type)) {
		struct pcat_generic_mapping mapping;

		if (pcat_find_generic_code(counters->machine, counters->pmu, attr->type,
					   event.words[0], &mapping))
			return -ENOMEM;
		if (mapping.support == PCAT_GENERIC_REFUSED)
			*refusal = PCAT_NO_SUCH_GENERIC;
		event.words[0] = mapping.config;
		event.words[1] |= mapping.config1;
	}
	if (!*refusal)
		*refusal = find_conflict(counters, &event);
	if (!*refusal)
		*refusal = choose_counters(counters, &event, listed, demand);
	if (!*refusal)
		*refusal = choose_registers(counters->design, &event, demand);
	if (!*refusal && counters->basis == PCAT_FROM_MACHINE &&
	    !(demand->counters & present))
		*refusal = "it needs a counter beyond those that the machine file states";
	if (*refusal)
		*demand = (struct pcat_demand){ .counters = PCAT_GENERAL, .width = 1 };
	/* If a rule names only counters beyond the count, they are there after all. */
	if (demand->counters & present)
		demand->counters &= present;
	if (!counters->general)
		*demand = (struct pcat_demand){ 0 };
	return 0;
}
