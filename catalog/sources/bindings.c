#include "catalog/sources/bindings.h"

#include <string.h>

#include "catalog/hardware/cpu_match.h"
#include "sysfs/machine/families.h"
#include "sysfs/machine/topology.h"

struct binder {
	struct pcat_arena *arena;
	struct pcat_db *db;
	const struct pcat_db_selectors *selectors;
	const struct pcat_machine *machine;
	struct pcat_bindings *bindings;
	/* While a PMU with mixed cores chooses: the kind in hand, keyed by its MIDR. */
	const struct pcat_part *kind_of_core;
};

/* Sets *first to the table's first binding, after adding them if they are not there. */
static int find_bindings(struct binder *binder, const struct pcat_db_table *table,
			 size_t *first)
{
	struct pcat_bindings *bindings = binder->bindings;
	struct pcat_db_targets targets;
	int err;

	for (*first = 0; *first < bindings->count; ++*first) {
		if (bindings->items[*first].table.id == table->id)
			return 0;
	}
	err = pcat_db_read_targets(binder->db, binder->arena, table->id, &targets);
	for (size_t i = 0; !err && i < targets.count; i++) {
		struct pcat_binding binding = { .table = *table,
						.target = targets.items[i] };

		err = pcat_append(binder->arena, bindings, binding);
	}
	return err;
}

/* chooser is the core PMU or the device that the selector matched, if there is one. */
static bool is_for(const struct pcat_db_selector *selector,
		   const struct pcat_pmu *chooser, const char *target,
		   const struct pcat_pmu *pmu)
{
	bool by_device = selector->method == PCAT_SELECT_BY_IDENTIFIER;

	if (pmu != chooser && (by_device || pmu->kind == PCAT_PMU_CORE))
		return false;
	if (*target)
		return pcat_pmu_is_unit(pmu, target);
	return pmu == chooser &&
	       (!selector->core_pmu || !strcmp(selector->core_pmu, pmu->name));
}

static int take_table(struct binder *binder, const struct pcat_db_selector *selector,
		      const struct pcat_pmu *chooser)
{
	struct pcat_bindings *bindings = binder->bindings;
	size_t at;
	int err = find_bindings(binder, &selector->table, &at);

	for (; !err && at < bindings->count; at++) {
		struct pcat_binding *binding = &bindings->items[at];

		if (binding->table.id != selector->table.id)
			break;
		pcat_for_each(pmu, &binder->machine->pmus) {
			if (is_for(selector, chooser, binding->target.name, pmu) &&
			    pcat_set_add(binder->arena, &binding->pmus, pmu->position))
				return -ENOMEM;
		}
		if (binder->kind_of_core &&
		    pcat_set_add_all(binder->arena, &binding->cores,
				     &binder->kind_of_core->cpus))
			return -ENOMEM;
	}
	return err;
}

static int matches_cpu(const struct binder *binder,
		       const struct pcat_db_selector *selector,
		       const struct pcat_pmu *core)
{
	const char *cpu_id = binder->machine->facts->cpu_id;

	if (selector->method == PCAT_SELECT_BY_MIDR)
		return pcat_midr_matches(
			selector->pattern,
			binder->kind_of_core ? (uint32_t)binder->kind_of_core->key
					     : pcat_machine_midr(binder->machine, core));
	if (selector->method == PCAT_SELECT_BY_CPU_ID && cpu_id)
		return pcat_cpu_id_matches(selector->pattern, cpu_id);
	return selector->method == PCAT_SELECT_ALWAYS;
}

/* Without a core PMU the tables are still taken, so that their names are known. */
static int choose_by_cpu(struct binder *binder, const struct pcat_pmu *core)
{
	int64_t settled_import = 0;

	pcat_for_each(selector, binder->selectors) {
		int result;

		if (selector->first_match && selector->table.import_id == settled_import)
			continue;
		result = matches_cpu(binder, selector, core);
		if (result > 0) {
			if (selector->first_match)
				settled_import = selector->table.import_id;
			result = take_table(binder, selector, core);
		}
		if (result < 0)
			return result;
	}
	return 0;
}

static int choose_for_core(struct binder *binder, const struct pcat_pmu *core)
{
	struct pcat_parts kinds;
	int err;

	if (!pcat_pmu_has_mixed_cores(binder->machine, core))
		return choose_by_cpu(binder, core);
	err = pcat_group_by_midr(binder->arena, binder->machine->facts, &kinds);
	for (size_t i = 0; !err && i < kinds.count; i++) {
		binder->kind_of_core = &kinds.items[i];
		if (kinds.items[i].key != PCAT_UNKNOWN &&
		    pcat_set_intersects(&kinds.items[i].cpus, &core->cpus))
			err = choose_by_cpu(binder, core);
	}
	binder->kind_of_core = NULL;
	return err;
}

static int choose_by_identifier(struct binder *binder,
				const struct pcat_db_selector *selector)
{
	const char *tried = "";
	int matches = 0;

	pcat_for_each(pmu, &binder->machine->pmus) {
		int err;

		if (!pmu->identifier)
			continue;
		if (strcmp(tried, pmu->identifier))
			matches =
				pcat_pattern_matches(selector->pattern, pmu->identifier);
		tried = pmu->identifier;
		err = matches > 0 ? take_table(binder, selector, pmu) : matches;
		if (err)
			return err;
	}
	return 0;
}

int pcat_bind_tables(struct pcat_arena *arena, struct pcat_db *db,
		     const struct pcat_db_selectors *selectors,
		     const struct pcat_machine *machine, struct pcat_bindings *bindings)
{
	struct binder binder = { arena, db, selectors, machine, bindings, NULL };
	int err = 0;

	*bindings = (struct pcat_bindings){ 0 };
	if (pcat_set_is_empty(&machine->cores))
		err = choose_by_cpu(&binder, NULL);
	pcat_set_for_each(core, &machine->cores) {
		if (!err)
			err = choose_for_core(&binder, &machine->pmus.items[core]);
	}
	pcat_for_each(selector, selectors) {
		if (!err && selector->method == PCAT_SELECT_BY_IDENTIFIER)
			err = choose_by_identifier(&binder, selector);
	}
	return err;
}
