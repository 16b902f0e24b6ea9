/* Metrics for each interval and place of a recording. */
#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "catalog/encode/placement.h"
#include "catalog/metric/recording/matching.h"

struct site {
	struct pcat_metric_place place;
	struct pcat_evaluator *evaluator; /* NULL until it is needed */
};

struct file_evaluation {
	struct pcat_arena *scratch;
	struct pcat_recording recording;
	const struct pmucat_metrics *metrics;
	struct pmucat_values *values;
	struct pcat_matcher *matcher;
	struct pcat_metric_reading *readings;
	struct pcat_set counted; /* empty unless only some CPUs were counted */
	struct site *sites;	 /* by the recording's places */
	PCAT_VECTOR(struct site) root_complexes;
};

static int refuse_machine(const struct file_evaluation *run, const char *place)
{
	const struct pcat_view *view = run->metrics->view;

	return pcat_fail(
		view->diag, -EINVAL,
		"%s has counts of %s, which %s lacks; name the machine that they are from with -m or --sysroot",
		run->recording.path, place, view->summary.name);
}

static int find_counted_cpus(struct file_evaluation *run)
{
	const struct pmucat_placement placement = { sizeof(placement),
						    run->recording.cpus,
						    run->recording.scope };
	struct pcat_view *view = run->metrics->view;
	struct pcat_resolver resolver = pcat_resolver_for(view, run->scratch);
	struct pcat_placement place;
	int err;

	if ((!placement.cpus && !placement.scope) ||
	    pcat_set_is_empty(&view->machine.online))
		return 0;
	err = pcat_placement_parse(&resolver, &placement, &place);
	if (!err)
		err = pcat_placement_wanted(&resolver, &place, &run->counted);
	if (!err && pcat_set_is_empty(&run->counted))
		return refuse_machine(run,
				      placement.scope ? placement.scope : placement.cpus);
	return err;
}

/* An uncore box may have been opened on a CPU that is not among the counted ones. */
static int keep_counted_cpus(const struct file_evaluation *run,
			     struct pcat_metric_place *place)
{
	struct pcat_set *cpus;

	if (pcat_set_is_empty(&run->counted) ||
	    (place->cpus && !pcat_set_intersects(place->cpus, &run->counted)))
		return 0;
	cpus = pcat_new(run->scratch, struct pcat_set);
	if (!cpus || pcat_set_copy(run->scratch, cpus, &run->counted))
		return -ENOMEM;
	if (place->cpus)
		pcat_set_keep(cpus, place->cpus);
	place->cpus = cpus;
	return 0;
}

/* perf does not name its target, but it has rows for CPUs only if it counts CPUs. */
static void describe_target(const struct pcat_recording *recording,
			    const struct pcat_recorded_place *recorded,
			    struct pcat_metric_place *place)
{
	place->has_unknown_target = !recording->target && !*recorded->label;
	place->is_of_tasks = recording->target ? !pcat_equal(recording->target, "cpus")
					       : recorded->is_of_tasks;
	place->counts_idle = !place->has_unknown_target && !place->is_of_tasks &&
			     !recording->is_simulated;
}

static int find_part(struct file_evaluation *run,
		     const struct pcat_recorded_place *recorded,
		     struct pcat_metric_place *place)
{
	const struct pcat_view *view = run->metrics->view;
	struct pcat_parts parts;

	if (pcat_list_parts(run->scratch, &view->machine, recorded->level, &parts))
		return -ENOMEM;
	pcat_for_each(part, &parts) {
		if ((recorded->is_package_id ? part->key : part->number) ==
		    recorded->number) {
			place->cpus = &part->cpus;
			place->number = part->number;
		}
	}
	return 0;
}

static int find_cpus(struct file_evaluation *run,
		     const struct pcat_recorded_place *recorded,
		     struct pcat_metric_place *place)
{
	const struct pcat_view *view = run->metrics->view;
	struct pcat_set *cpus;

	if (recorded->level != PCAT_LEVEL_CPU)
		return find_part(run, recorded, place);
	if (!pcat_set_has(&view->machine.online, (int)recorded->number))
		return 0;
	place->cpus = cpus = pcat_new(run->scratch, struct pcat_set);
	return cpus ? pcat_set_add(run->scratch, cpus, (int)recorded->number) : -ENOMEM;
}

static int describe_place(struct file_evaluation *run,
			  const struct pcat_recorded_place *recorded,
			  struct pcat_metric_place *place)
{
	const struct pcat_view *view = run->metrics->view;
	int err = 0;

	*place = (struct pcat_metric_place){ .level = recorded->level,
					     .number = recorded->number };
	describe_target(&run->recording, recorded, place);
	if (!*recorded->label)
		return keep_counted_cpus(run, place);
	place->label = pcat_copy(&run->values->arena, recorded->label);
	if (recorded->number >= 0) {
		place->key = pcat_level_names[recorded->level];
		err = find_cpus(run, recorded, place);
	}
	place->has_unknown_cpus = !place->cpus;
	if (err || !place->label)
		return err ? err : -ENOMEM;
	if (place->cpus)
		return keep_counted_cpus(run, place);
	if (!place->key || pcat_set_is_empty(&view->machine.online))
		return 0;
	return refuse_machine(run, recorded->label);
}

static int add_root_complex(struct file_evaluation *run, const struct pcat_pmu *pmu)
{
	struct site site = { .place.pmu = pmu };

	pcat_for_each(known, &run->root_complexes) {
		if (known->place.pmu == pmu)
			return 0;
	}
	if (keep_counted_cpus(run, &site.place))
		return -ENOMEM;
	return pcat_append(run->scratch, &run->root_complexes, site);
}

/* A root complex that the file has lines of its own for gets values of its own. */
static int find_root_complexes(struct file_evaluation *run)
{
	const struct pcat_machine *machine = &run->metrics->view->machine;

	pcat_for_each(event, &run->recording.events) {
		const char *name = (*event)->spec ? (*event)->spec : (*event)->name;
		const char *head =
			pcat_copy_bytes(run->scratch, name, strcspn(name, "/"));
		const struct pcat_pmu *pmu;

		if (!head)
			return -ENOMEM;
		pmu = pcat_machine_find_pmu(machine,
					    (*event)->pmu ? (*event)->pmu : head);
		if (pmu && pmu->root_complex != PCAT_UNKNOWN &&
		    add_root_complex(run, pmu))
			return -ENOMEM;
	}
	return 0;
}

static int evaluate_at(struct file_evaluation *run, struct site *site, size_t interval,
		       const struct pcat_recorded_count *counts, size_t count)
{
	const struct pcat_recorded_interval *times =
		&run->recording.intervals.items[interval];
	struct pcat_measurement measurement = {
		.inputs = run->readings,
		.seconds = { [PCAT_DURATION_TIME] = times->seconds,
			     [PCAT_USER_TIME] = NAN,
			     [PCAT_SYSTEM_TIME] = NAN },
		.time = times->time,
	};
	struct pmucat_values *values = run->values;
	int err = pcat_check_work(run->metrics->view, values->arena.size);

	if (!err &&
	    values->list.count + run->metrics->list.count > PCAT_MAX_METRIC_VALUES)
		err = pcat_fail(
			run->recording.diag, -E2BIG,
			"%s gives more than the limit of %d values; ask for fewer metrics, or split the file",
			run->recording.path, PCAT_MAX_METRIC_VALUES);
	for (size_t i = 0; i < count; i++) {
		if (counts[i].clock && isnan(measurement.seconds[counts[i].clock]))
			measurement.seconds[counts[i].clock] = counts[i].value;
	}
	if (!err && !site->evaluator)
		err = pcat_evaluator_new(&values->arena, run->metrics, &site->place,
					 &site->evaluator);
	if (!err)
		err = pcat_match_counts(run->matcher, counts, count, &site->place, values,
					run->readings);
	return err ? err : pcat_evaluate(site->evaluator, &measurement, values);
}

/* A file of some root complexes lacks the total on purpose. */
static void drop_missing_totals(struct pmucat_values *values, size_t first, size_t end)
{
	struct pmucat_value *items = values->list.items;
	size_t kept = first;

	for (size_t i = first; i < values->list.count; i++) {
		bool has_parts = false;

		for (size_t part = end; i < end && part < values->list.count; part++)
			has_parts |= items[part].metric == items[i].metric &&
				     !items[part].reason;
		if (!has_parts || !items[i].reason)
			items[kept++] = items[i];
	}
	values->list.count = kept;
}

static int evaluate_counts(struct file_evaluation *run,
			   const struct pcat_recorded_count *counts, size_t count)
{
	struct site *site = &run->sites[counts->place->position];
	size_t first = run->values->list.count;
	size_t end;
	int err = site->evaluator ? 0 : describe_place(run, counts->place, &site->place);

	if (!err)
		err = evaluate_at(run, site, counts->interval, counts, count);
	if (err || site->place.label || !run->root_complexes.count)
		return err;
	end = run->values->list.count;
	for (size_t i = 0; !err && i < run->root_complexes.count; i++)
		err = evaluate_at(run, &run->root_complexes.items[i], counts->interval,
				  counts, count);
	if (!err)
		drop_missing_totals(run->values, first, end);
	return err;
}

/*
 * A file of parts has some events only for the whole, such as a socket's box among nodes.
 * A metric is then left out on the side that has no lines for it.
 */
static int drop_values_of_other_side(struct file_evaluation *run)
{
	const struct pmucat_metric *metrics = run->metrics->list.items;
	struct pmucat_values *values = run->values;
	struct pcat_set in_parts = { 0 };
	struct pcat_set in_whole = { 0 };
	size_t kept = 0;

	pcat_for_each(value, &values->list) {
		struct pcat_set *own = value->place->label ? &in_parts : &in_whole;

		if (!value->lacks_reading &&
		    pcat_set_add(run->scratch, own, (int)(value->metric - metrics)))
			return -ENOMEM;
	}
	pcat_for_each(value, &values->list) {
		const struct pcat_set *own = value->place->label ? &in_parts : &in_whole;
		const struct pcat_set *other =
			value->place->label ? &in_whole : &in_parts;
		int metric = (int)(value->metric - metrics);

		if (pcat_set_has(own, metric) || !pcat_set_has(other, metric))
			values->list.items[kept++] = *value;
	}
	values->list.count = kept;
	return 0;
}

/* A metric that applies to none of the file's places must not vanish. */
static int add_absent_metrics(struct file_evaluation *run)
{
	static const struct pcat_metric_place nowhere;
	const struct pmucat_metrics *metrics = run->metrics;
	struct pcat_map seen = { 0 };

	pcat_for_each(value, &run->values->list) {
		if (pcat_map_put(run->scratch, &seen, value->metric->name, run))
			return -ENOMEM;
	}
	pcat_for_each(metric, &metrics->list) {
		struct pmucat_value value = {
			.metric = metric,
			.place = &nowhere,
			.status = "missing-count",
			.reason = "the file has no place where its events count",
			.number = NAN,
			.time = NAN
		};

		if (!pcat_map_get(&seen, metric->name) &&
		    pcat_append(&run->values->arena, &run->values->list, value))
			return -ENOMEM;
	}
	return 0;
}

static int evaluate_recording(struct file_evaluation *run)
{
	const struct pcat_recorded_count *counts = run->recording.counts.items;
	size_t count = run->recording.counts.count;
	struct site whole = { 0 };
	int err = 0;

	for (size_t i = 0; !err && !count && i < run->recording.intervals.count; i++)
		err = evaluate_at(run, &whole, i, NULL, 0);
	for (size_t start = 0, end = 0; !err && start < count; start = end) {
		while (end < count && counts[end].interval == counts[start].interval &&
		       counts[end].place == counts[start].place)
			end++;
		err = evaluate_counts(run, &counts[start], end - start);
	}
	if (!err)
		err = drop_values_of_other_side(run);
	if (!err && run->recording.is_user_only)
		err = pcat_strings_add(&run->values->arena, &run->values->warnings,
				       "some of the file's counts leave out kernel mode");
	return err ? err : add_absent_metrics(run);
}

static int evaluate_file(struct file_evaluation *run, const char *path)
{
	size_t input_count = run->metrics->program.inputs.count;
	int err = pcat_read_recording(&run->recording, path);

	if (!err)
		err = find_counted_cpus(run);
	if (!err)
		err = pcat_matcher_new(run->scratch, &run->recording, run->metrics,
				       &run->matcher);
	if (err)
		return err;
	run->readings = pcat_alloc(run->scratch, input_count, sizeof(*run->readings));
	run->sites = pcat_alloc(run->scratch, run->recording.places.count,
				sizeof(*run->sites));
	if (!run->readings || !run->sites || find_root_complexes(run))
		return -ENOMEM;
	for (size_t i = 0; i < input_count; i++)
		run->readings[i].count = NAN;
	return evaluate_recording(run);
}

int pmucat_evaluate_file(struct pmucat *cat, const struct pmucat_metrics *metrics,
			 const char *path, struct pmucat_values **values)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct file_evaluation run = { .scratch = &scratch,
				       .recording = { .diag = &cat->diag,
						      .arena = &scratch },
				       .metrics = metrics,
				       .values = pcat_values_new(metrics) };
	int err = run.values ? pcat_need_own_metrics(cat, metrics) : -ENOMEM;

	if (!err)
		err = evaluate_file(&run, path);
	if (err)
		pmucat_values_free(run.values);
	else
		*values = run.values;
	return pcat_done(&cat->diag, err);
}
