/* Counters that were opened from the names of metrics, and the values that they give. */
#include <math.h>

#include "base/text.h"
#include "catalog/encode/tool_events.h"
#include "catalog/metric/constants.h"
#include "catalog/metric/evaluate.h"
#include "catalog/spec/spec.h"
#include "counter/opener.h"

struct pcat_counted_metrics {
	const struct pmucat_metrics *list;
	struct pcat_bundled_events bundled;
	/* By bundled position: the offset from first_position, or PCAT_NOWHERE. */
	struct pcat_positions offsets;
	size_t clock_offsets[PCAT_CLOCK_COUNT];
	size_t event_count;
	size_t first_position; /* the first spec position after the user's */
};

/* Values that lack a count for this reason are left out. */
static const char elsewhere[] = "one of its events is not counted in this part";

static int add_all(struct pcat_arena *arena, struct pcat_strings *list,
		   const char *const *texts)
{
	for (; texts && *texts; texts++)
		if (pcat_append(arena, list, *texts))
			return -ENOMEM;
	return 0;
}

static bool counts_whole_cores(const struct pcat_opener *opener)
{
	return opener->options.target == PMUCAT_TARGET_CPUS &&
	       pcat_are_whole_cores(opener->machine, &opener->counters->cpus);
}

/* Simulated CPUs are always busy. */
static bool counts_idle_time(const struct pcat_opener *opener)
{
	return opener->options.target == PMUCAT_TARGET_CPUS &&
	       !opener->system->simulation;
}

/* The caller's constants come last, so that they win. */
static int select_metrics(struct pcat_opener *opener, struct pmucat_metrics **metrics)
{
	struct pmucat_metric_options options = { .size = sizeof(options) };
	struct pcat_arena *scratch = &opener->scratch;
	struct pcat_strings constants = { 0 };

	if ((!pcat_counts_on_cpus(opener) &&
	     pcat_append(scratch, &constants, "target_cpu=0")) ||
	    (!counts_whole_cores(opener) &&
	     pcat_append(scratch, &constants, PCAT_CORE_WIDE "=0")) ||
	    pcat_strings_add(scratch, &constants, PCAT_COUNTS_IDLE "=%d",
			     counts_idle_time(opener)) ||
	    add_all(scratch, &constants, opener->options.constants) ||
	    pcat_append(scratch, &constants, NULL))
		return -ENOMEM;
	options.constants = constants.items;
	return pcat_select_metrics(opener->cat->view, opener->options.metrics, &options,
				   metrics);
}

/*
 * On a hybrid machine, the chosen CPUs may all be of the other kind. If there are none at
 * all, the spec stays, so that it is refused as any event is.
 */
static int find_if_placed(struct pcat_opener *opener, const char *spec, bool *is_placed)
{
	const struct pmucat_placement placement = pcat_placement_of(opener);
	PCAT_SCOPED_CONFIGS struct pmucat_configs *configs = NULL;
	int err = placement.cpus || placement.scope
			  ? pmucat_encode(opener->cat, spec, &placement, &configs)
			  : 0;

	*is_placed = !err || opener->diag->refusal != PCAT_NO_CPU ||
		     pcat_set_is_empty(&opener->counters->cpus);
	return err == -ENOMEM ? err : 0;
}

static int add_bundled_spec(struct pcat_opener *opener,
			    struct pcat_counted_metrics *counted, const char *spec,
			    struct pcat_strings *specs)
{
	struct pcat_spec parsed;
	bool is_placed = false;
	int err = pcat_spec_parse(opener->diag, &opener->scratch, spec, &parsed);

	if (!err)
		err = find_if_placed(opener, spec, &is_placed);
	for (size_t i = 0; !err && i < parsed.count; i++)
		err = pcat_append(&opener->counters->arena, &counted->offsets,
				  is_placed ? counted->event_count++ : PCAT_NOWHERE);
	return err || !is_placed ? err : pcat_append(&opener->scratch, specs, spec);
}

static int add_clock_specs(struct pcat_opener *opener,
			   struct pcat_counted_metrics *counted,
			   struct pcat_strings *specs)
{
	/* Counters need an event, even for a metric that is a constant. */
	bool is_needed[PCAT_CLOCK_COUNT] = { [PCAT_DURATION_TIME] =
						     !counted->event_count };

	pcat_for_each(metric, &counted->list->list)
		pcat_for_each(input, &metric->value.inputs)
			if (!metric->problem && (*input)->kind == PCAT_INPUT_SECONDS)
				is_needed[(*input)->clock] = true;
	for (size_t clock = 0; clock < PCAT_CLOCK_COUNT; clock++) {
		counted->clock_offsets[clock] =
			is_needed[clock] ? counted->event_count++ : PCAT_NOWHERE;
		if (is_needed[clock] &&
		    pcat_append(&opener->scratch, specs, pcat_tool_event_name(clock)))
			return -ENOMEM;
	}
	return 0;
}

/* A flaw is left to the values, since it holds only for some places. */
static int take_warnings(struct pmucat_counters *counters,
			 const struct pmucat_metrics *metrics)
{
	pcat_for_each(metric, &metrics->list)
		pcat_for_each(warning, &metric->warnings)
			if (!pcat_equal(*warning, metric->flaw) &&
			    pcat_strings_add(&counters->arena, &counters->warnings,
					     "%s: %s", metric->name, *warning))
				return -ENOMEM;
	return 0;
}

static bool has_usable_metric(const struct pmucat_metrics *metrics)
{
	pcat_for_each(metric, &metrics->list)
		if (!metric->problem)
			return true;
	return false;
}

int pcat_add_metric_specs(struct pcat_opener *opener, const char *const **specs)
{
	PCAT_SCOPED_METRICS struct pmucat_metrics *metrics = NULL;
	struct pcat_arena *arena = &opener->counters->arena;
	struct pcat_counted_metrics *counted =
		pcat_new(arena, struct pcat_counted_metrics);
	struct pcat_strings all = { 0 };
	int err = counted ? select_metrics(opener, &metrics) : -ENOMEM;

	if (!err && !*specs && !has_usable_metric(metrics))
		err = pcat_need_usable_metrics(opener->diag, metrics);
	if (!err)
		err = pcat_metrics_lend(metrics, arena);
	if (!err)
		err = pcat_bundle_events(opener->cat, arena, metrics, &counted->bundled);
	if (err)
		return err;
	counted->list = metrics;
	opener->counters->metrics = counted;
	err = add_all(&opener->scratch, &all, *specs);
	for (size_t i = 0; !err && i < counted->bundled.specs.count; i++)
		err = add_bundled_spec(opener, counted, counted->bundled.specs.items[i],
				       &all);
	if (!err)
		err = add_clock_specs(opener, counted, &all);
	if (!err)
		err = pcat_append(&opener->scratch, &all, NULL);
	*specs = all.items;
	return err ? err : take_warnings(opener->counters, metrics);
}

void pcat_find_metric_totals(struct pmucat_counters *counters)
{
	const struct pmucat_count *last =
		counters->totals.items[counters->totals.count - 1];

	counters->metrics->first_position =
		last->info->spec_position + 1 - counters->metrics->event_count;
}

bool pcat_is_for_metric(const struct pmucat_counters *counters, size_t spec_position)
{
	return counters->metrics && spec_position >= counters->metrics->first_position;
}

/* The values for one breakdown, while they are being worked out. */
struct evaluation {
	const struct pmucat_counters *counters;
	const struct pcat_counted_metrics *counted;
	const enum pmucat_breakdown *breakdown; /* NULL for the totals */
	struct pmucat_values *values;
	struct pcat_metric_reading *by_offset;
	struct pcat_metric_reading *by_position;
};

static const struct pmucat_count *find_part(const struct evaluation *evaluation,
					    const struct pmucat_count *total, int number)
{
	if (!evaluation->breakdown || !total->slots.count)
		return total;
	pcat_for_each(part, &total->parts[*evaluation->breakdown])
		if (part->part_number == number)
			return part;
	return NULL;
}

static int add_to_reading(struct pcat_arena *arena, const struct pmucat_count *count,
			  struct pcat_metric_reading *reading)
{
	double value = pmucat_count_get_value(count) / count->info->scale;
	double enabled = (double)pmucat_count_get_enabled(count);
	double running = (double)pmucat_count_get_running(count);
	const char *problem = pmucat_count_get_problem(count);
	uint64_t estimate;

	/* A sum that lacks one of its PMUs would give a plausible wrong value. */
	if (!*problem && count->info->problem && !count->pmu)
		problem = count->info->problem;
	if (!pmucat_count_get_estimate(count, &estimate))
		value = (double)estimate;
	if (reading->problem == elsewhere)
		*reading = (struct pcat_metric_reading){ .coverage = 1 };
	if (*problem) {
		reading->count = NAN;
		reading->problem =
			pcat_format(arena, "%s: %s", count->info->name, problem);
		return reading->problem ? 0 : -ENOMEM;
	}
	reading->count += value;
	reading->is_confined |= count->info->is_confined;
	reading->is_user_only |= count->info->is_user_only;
	if (running / enabled < reading->coverage)
		reading->coverage = running / enabled;
	return 0;
}

/* duration_time is the same in every part. */
static int take_readings(const struct evaluation *evaluation, int number)
{
	const struct pcat_counted_metrics *counted = evaluation->counted;
	const struct pcat_metric_reading absent = { .count = NAN, .problem = elsewhere };

	for (size_t i = 0; i < counted->event_count; i++)
		evaluation->by_offset[i] = absent;
	pcat_for_each(entry, &evaluation->counters->totals) {
		const struct pmucat_count *total = *entry;
		size_t offset = total->info->spec_position - counted->first_position;
		const struct pmucat_count *part = find_part(evaluation, total, number);

		if (offset >= counted->event_count)
			continue;
		if (offset == counted->clock_offsets[PCAT_DURATION_TIME])
			part = total;
		if (part && add_to_reading(&evaluation->values->arena, part,
					   &evaluation->by_offset[offset]))
			return -ENOMEM;
	}
	for (size_t position = 0; position < counted->offsets.count; position++) {
		size_t offset = counted->offsets.items[position];

		evaluation->by_position[position] =
			offset == PCAT_NOWHERE ? absent : evaluation->by_offset[offset];
	}
	return 0;
}

static int evaluate_place(const struct evaluation *evaluation,
			  struct pcat_metric_place place, int number)
{
	const struct pcat_counted_metrics *counted = evaluation->counted;
	struct pmucat_values *values = evaluation->values;
	struct pcat_measurement measurement = {
		.readings = evaluation->by_position,
		.bundled = &counted->bundled,
		.time = NAN,
	};
	struct pcat_evaluator *evaluator;
	int err = take_readings(evaluation, number);

	for (size_t clock = 0; clock < PCAT_CLOCK_COUNT; clock++) {
		size_t offset = counted->clock_offsets[clock];

		measurement.seconds[clock] = NAN;
		if (offset == PCAT_NOWHERE)
			continue;
		measurement.seconds[clock] = evaluation->by_offset[offset].count / 1e9;
		measurement.clock_problems[clock] = evaluation->by_offset[offset].problem;
	}
	place.offline = &evaluation->counters->offline;
	if (!err)
		err = pcat_evaluator_new(&values->arena, counted->list, &place,
					 &evaluator);
	return err ? err : pcat_evaluate(evaluator, &measurement, values);
}

/* NULL stands for the whole machine. */
static const struct pcat_set *counted_cpus(const struct evaluation *evaluation)
{
	const struct pcat_set *cpus = &evaluation->counters->cpus;

	return pcat_set_equal(cpus, &evaluation->counted->list->view->machine.online)
		       ? NULL
		       : cpus;
}

/* The CPUs of a socket or a node. The number -1 has them all. */
static int find_part_cpus(struct pcat_arena *arena, const struct pcat_machine *machine,
			  enum pcat_level level, int number, struct pcat_set *cpus)
{
	struct pcat_parts parts;

	if (pcat_list_parts(arena, machine, level, &parts))
		return -ENOMEM;
	pcat_for_each(part, &parts)
		if (part->number == number)
			*cpus = part->cpus;
	return number < 0 ? pcat_set_copy(arena, cpus, &machine->online) : 0;
}

static int evaluate_part(const struct evaluation *evaluation, int number)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	const struct pcat_machine *machine = &evaluation->counted->list->view->machine;
	enum pmucat_breakdown breakdown = *evaluation->breakdown;
	enum pcat_level level = breakdown == PMUCAT_PER_CPU    ? PCAT_LEVEL_CPU
				: breakdown == PMUCAT_PER_NODE ? PCAT_LEVEL_NODE
							       : PCAT_LEVEL_SOCKET;
	struct pcat_metric_place place = { .cpus = counted_cpus(evaluation) };
	struct pcat_set cpus = { 0 };

	if (breakdown == PMUCAT_PER_PMU) {
		place.pmu = &machine->pmus.items[number];
		return evaluate_place(evaluation, place, number);
	}
	place.key = pcat_level_names[level];
	place.number = number;
	if (level == PCAT_LEVEL_CPU
		    ? pcat_set_add(&scratch, &cpus, number)
		    : find_part_cpus(&scratch, machine, level, number, &cpus))
		return -ENOMEM;
	/* An uncore box may be opened on a CPU that is not among the counted ones. */
	if (pcat_set_intersects(&cpus, &evaluation->counters->cpus))
		pcat_set_keep(&cpus, &evaluation->counters->cpus);
	place.cpus = &cpus;
	return evaluate_place(evaluation, place, number);
}

static bool has_value_of(const struct pmucat_values *values, size_t count,
			 const struct pmucat_metric *metric)
{
	for (size_t i = 0; i < count; i++)
		if (values->list.items[i].metric == metric)
			return true;
	return false;
}

static int evaluate_parts(const struct evaluation *evaluation)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pmucat_values *values = evaluation->values;
	struct pcat_set numbers = { 0 }; /* each plus one, since -1 is a part too */
	size_t kept = 0;

	pcat_for_each(total, &evaluation->counters->totals) {
		if (!pcat_is_for_metric(evaluation->counters,
					(*total)->info->spec_position))
			continue;
		pcat_for_each(part, &(*total)->parts[*evaluation->breakdown])
			if (pcat_set_add(&scratch, &numbers, part->part_number + 1))
				return -ENOMEM;
	}
	pcat_set_for_each(number, &numbers) {
		int err = evaluate_part(evaluation, number - 1);

		if (err)
			return err;
	}
	pcat_for_each(value, &values->list)
		if (value->reason != elsewhere && !value->metric->problem)
			values->list.items[kept++] = *value;
	values->list.count = kept;
	return 0;
}

/* Adds the total's value for each metric that has none yet. */
static int evaluate_totals(struct evaluation *evaluation)
{
	const struct pcat_metric_place place = { .cpus = counted_cpus(evaluation) };
	struct pmucat_values *values = evaluation->values;
	size_t of_parts = values->list.count;
	size_t kept = of_parts;
	int err;

	evaluation->breakdown = NULL;
	err = evaluate_place(evaluation, place, -1);
	for (size_t i = of_parts; i < values->list.count; i++)
		if (!has_value_of(values, of_parts, values->list.items[i].metric))
			values->list.items[kept++] = values->list.items[i];
	values->list.count = kept;
	return err;
}

static int evaluate(const struct pmucat_counters *counters,
		    const enum pmucat_breakdown *breakdown, struct pmucat_values **values)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	const struct pcat_counted_metrics *counted = counters->metrics;
	struct evaluation evaluation = { counters, counted, breakdown, NULL, NULL, NULL };
	int err = -ENOMEM;

	if (!counted || (breakdown && (size_t)*breakdown >= PCAT_BREAKDOWN_COUNT))
		return -EINVAL;
	evaluation.values = pcat_values_new(counted->list);
	evaluation.by_offset =
		pcat_alloc(&scratch, counted->event_count, sizeof(*evaluation.by_offset));
	evaluation.by_position = pcat_alloc(&scratch, counted->offsets.count,
					    sizeof(*evaluation.by_position));
	if (evaluation.values && evaluation.by_offset && evaluation.by_position)
		err = breakdown && *breakdown != PMUCAT_PER_GPU_CORE
			      ? evaluate_parts(&evaluation)
			      : 0;
	if (!err)
		err = evaluate_totals(&evaluation);
	if (err)
		pmucat_values_free(evaluation.values);
	else
		*values = evaluation.values;
	return err;
}

int pmucat_counters_evaluate(const struct pmucat_counters *counters,
			     struct pmucat_values **values)
{
	return evaluate(counters, NULL, values);
}

int pmucat_counters_evaluate_parts(const struct pmucat_counters *counters,
				   enum pmucat_breakdown breakdown,
				   struct pmucat_values **values)
{
	return evaluate(counters, &breakdown, values);
}
