#include "catalog/metric/instances.h"

#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "catalog/metric/flaws.h"
#include "sysfs/constants.h"

struct maker {
	struct pcat_compiler *compiler;
	const struct pmucat_metrics *list;
	const struct pcat_machine *machine;
	struct pcat_instances *instances;
};

/* The label that all its events share, or "". */
static const char *common_pmu(const struct pcat_calculation *calculation)
{
	const char *label = NULL;

	pcat_for_each(input, &calculation->inputs) {
		if ((*input)->kind != PCAT_INPUT_EVENT || !(*input)->configs)
			continue;
		pcat_for_each(config, &(*input)->configs->list) {
			if (label && strcmp(label, config->event->pmu))
				return "";
			label = config->event->pmu;
		}
	}
	return label ? label : "";
}

static int make_metric(const struct maker *maker, const struct pcat_scope *scope,
		       struct pmucat_metric *metric)
{
	const char *name = scope->entry->definition.name;
	const struct pcat_input *fault;
	int err;

	if (scope->parameter >= 0)
		name = pcat_format(maker->compiler->maker.arena, "%s_%d", name,
				   scope->parameter);
	*metric = (struct pmucat_metric){ .list = maker->list,
					  .entry = scope->entry,
					  .name = name,
					  .core = scope->core,
					  .parameter = scope->parameter };
	err = name ? pcat_compile_metric(maker->compiler, scope, &metric->formula,
					 &metric->value)
		   : -ENOMEM;
	if (err)
		return err;
	metric->pmu = scope->core ? scope->core->name : common_pmu(&metric->value);
	fault = pcat_first_fault(&metric->value);
	if (fault) {
		metric->problem = fault->problem;
		metric->refusal = fault->refusal;
	}
	pcat_for_each(input, &metric->value.inputs) {
		if (!metric->driver_refusal)
			metric->driver_refusal = (*input)->driver_refusal;
	}
	return 0;
}

static int keep(const struct maker *maker, const struct pmucat_metric *metric)
{
	return pcat_append(maker->compiler->scratch, maker->instances, *metric);
}

static bool needs_parameter(const struct pmucat_metric *metric)
{
	pcat_for_each(input, &metric->value.inputs) {
		if ((*input)->kind == PCAT_INPUT_EVENT && strchr((*input)->name, '?'))
			return true;
	}
	return false;
}

/* A formula with '?' gives a metric for each chip, or for each core of a chip. */
static int keep_all(const struct maker *maker, struct pmucat_metric *metric)
{
	struct pcat_scope scope = { metric->entry, metric->core, 0 };
	const struct pcat_input *count;
	int err;

	if (!needs_parameter(metric))
		return keep(maker, metric);
	err = pcat_input_for_constant(&maker->compiler->maker,
				      metric->entry->definition.per_core
					      ? PCAT_CORES_PER_CHIP
					      : PCAT_CHIP_COUNT,
				      NULL, &count);
	if (err)
		return err;
	if (!(count->value >= 1 && count->value <= PCAT_MAX_METRIC_PARAMETER)) {
		metric->problem = count->absence;
		metric->refusal = PCAT_MISSING_PARAMETER;
		return keep(maker, metric);
	}
	for (; !err && scope.parameter < (int)count->value; scope.parameter++) {
		err = make_metric(maker, &scope, metric);
		if (!err)
			err = keep(maker, metric);
	}
	return err;
}

static int add_for_cores(const struct maker *maker, const struct pcat_metric_entry *entry,
			 const struct pcat_set *cores, bool only_usable)
{
	pcat_set_for_each(core, cores) {
		struct pcat_scope scope = { entry, &maker->machine->pmus.items[core],
					    -1 };
		struct pmucat_metric metric;
		int err = make_metric(maker, &scope, &metric);

		if (!err && !(only_usable && metric.problem))
			err = keep_all(maker, &metric);
		if (err)
			return err;
	}
	return 0;
}

static bool has_only_core_events(const struct pmucat_metric *metric)
{
	bool has_any = false;

	pcat_for_each(input, &metric->value.inputs) {
		if ((*input)->kind == PCAT_INPUT_EVENT && !(*input)->is_of_any_core)
			return false;
		has_any |= (*input)->kind == PCAT_INPUT_EVENT;
	}
	return has_any;
}

/* On a hybrid, a formula of core events alone has a value for each kind of core. */
static int add_for_machine(const struct maker *maker,
			   const struct pcat_metric_entry *entry)
{
	const struct pcat_scope scope = { entry, NULL, -1 };
	struct pmucat_metric metric;
	int err = make_metric(maker, &scope, &metric);

	if (!err && pcat_set_count(&entry->cores) > 1 &&
	    (metric.problem || has_only_core_events(&metric)))
		err = add_for_cores(maker, entry, &entry->cores, true);
	return err || maker->instances->count ? err : keep_all(maker, &metric);
}

int pcat_instantiate(struct pcat_compiler *compiler, const struct pmucat_metrics *list,
		     const struct pcat_namesakes *namesakes,
		     struct pcat_instances *instances)
{
	const struct maker maker = { compiler, list, &list->view->machine, instances };
	struct pcat_set left;
	int err = pcat_set_copy(compiler->scratch, &left, &maker.machine->cores);

	*instances = (struct pcat_instances){ 0 };
	/* On each core PMU, the first entry that is for it wins. */
	for (size_t i = 0; !err && i < namesakes->entries.count; i++) {
		const struct pcat_metric_entry *entry = namesakes->entries.items[i];
		struct pcat_set won;

		if (!instances->count && pcat_set_equal(&entry->cores, &left))
			return add_for_machine(&maker, entry);
		if (pcat_set_copy(compiler->scratch, &won, &entry->cores))
			return -ENOMEM;
		pcat_set_keep(&won, &left);
		pcat_set_remove_all(&left, &won);
		err = add_for_cores(&maker, entry, &won, false);
	}
	return err || instances->count
		       ? err
		       : add_for_machine(&maker, namesakes->entries.items[0]);
}

int pcat_split_groups(struct pcat_arena *arena, const char *groups,
		      struct pcat_strings *names)
{
	char *rest = groups ? pcat_copy(arena, groups) : NULL;

	if (groups && !rest)
		return -ENOMEM;
	while (rest) {
		const char *name = pcat_trim(strsep(&rest, ";"));

		if (*name && pcat_append(arena, names, name))
			return -ENOMEM;
	}
	return 0;
}

static int note_input(struct pcat_arena *arena, struct pmucat_metric *metric,
		      const struct pcat_input *input)
{
	if (input->kind == PCAT_INPUT_EVENT || input->kind == PCAT_INPUT_FAULT ||
	    input->kind == PCAT_INPUT_SECONDS)
		return 0;
	if (isnan(input->value) && !input->problem &&
	    pcat_append(arena, &metric->warnings, input->absence))
		return -ENOMEM;
	return pcat_append(arena, &metric->constants, input);
}

int pcat_complete_metric(struct pcat_compiler *compiler, struct pmucat_metric *metric)
{
	const struct pcat_scope scope = { metric->entry, metric->core,
					  metric->parameter };
	const struct pcat_metric_definition *definition = &metric->entry->definition;
	struct pcat_arena *arena = compiler->maker.arena;
	const struct pcat_input *fault;
	int err = pcat_split_groups(arena, definition->groups, &metric->groups);

	pcat_find_flaw(metric);
	if (!err && pcat_is_flawed_on(metric, NULL))
		err = pcat_append(arena, &metric->warnings, metric->flaw);
	for (size_t i = 0; !err && i < metric->value.inputs.count; i++)
		err = note_input(arena, metric, metric->value.inputs.items[i]);
	if (err || metric->problem || !definition->threshold || !*definition->threshold)
		return err;
	err = pcat_compile_threshold(compiler, &scope, &metric->threshold);
	fault = err ? NULL : pcat_first_fault(&metric->threshold);
	if (fault && metric->entry->source == PCAT_SOURCE_USER)
		err = pcat_strings_add(arena, &metric->warnings,
				       "its threshold cannot be used: %s",
				       fault->problem);
	return err;
}
