/* Metrics for each interval and place of a recording. */
#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "catalog/metric/recording/matching.h"

struct site {
	struct pcat_metric_place place;
	struct pcat_evaluator *evaluator; /* NULL until it is needed */
};

struct job {
	struct pcat_arena *scratch;
	struct pcat_recording recording;
	const struct pmucat_metrics *metrics;
	struct pmucat_values *values;
	struct pcat_matcher *matcher;
	struct pcat_metric_reading *readings;
	struct site *sites; /* by the recording's places */
	PCAT_VECTOR(struct site) root_complexes;
};

static int find_part(struct job *job, const struct pcat_recorded_place *recorded,
		     struct pcat_metric_place *place)
{
	const struct pcat_view *view = job->metrics->view;
	struct pcat_parts parts;

	if (pcat_list_parts(job->scratch, &view->machine, recorded->level, &parts))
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

static int find_cpus(struct job *job, const struct pcat_recorded_place *recorded,
		     struct pcat_metric_place *place)
{
	const struct pcat_view *view = job->metrics->view;
	struct pcat_set *cpus;

	if (recorded->level != PCAT_LEVEL_CPU)
		return find_part(job, recorded, place);
	if (!pcat_set_has(&view->machine.online, (int)recorded->number))
		return 0;
	place->cpus = cpus = pcat_new(job->scratch, struct pcat_set);
	return cpus ? pcat_set_add(job->scratch, cpus, (int)recorded->number) : -ENOMEM;
}

static int describe_place(struct job *job, const struct pcat_recorded_place *recorded,
			  struct pcat_metric_place *place)
{
	const struct pcat_view *view = job->metrics->view;
	int err = 0;

	*place = (struct pcat_metric_place){ .level = recorded->level,
					     .number = recorded->number };
	if (!*recorded->label)
		return 0;
	place->label = pcat_copy(&job->values->arena, recorded->label);
	if (recorded->number >= 0) {
		place->key = pcat_level_names[recorded->level];
		err = find_cpus(job, recorded, place);
	}
	place->has_unknown_cpus = !place->cpus;
	if (err || !place->label)
		return err ? err : -ENOMEM;
	if (place->cpus || !place->key || pcat_set_is_empty(&view->machine.online))
		return 0;
	return pcat_fail(
		view->diag, -EINVAL,
		"%s has counts of %s, which %s lacks; name the machine that they are from with -m or --sysroot",
		job->recording.path, recorded->label, view->summary.name);
}

static int add_root_complex(struct job *job, const struct pcat_pmu *pmu)
{
	struct site site = { .place.pmu = pmu };

	pcat_for_each(known, &job->root_complexes) {
		if (known->place.pmu == pmu)
			return 0;
	}
	return pcat_append(job->scratch, &job->root_complexes, site);
}

/* A root complex that the file has lines of its own for gets values of its own. */
static int find_root_complexes(struct job *job)
{
	const struct pcat_machine *machine = &job->metrics->view->machine;

	pcat_for_each(event, &job->recording.events) {
		const char *name = (*event)->spec ? (*event)->spec : (*event)->name;
		const char *head =
			pcat_copy_bytes(job->scratch, name, strcspn(name, "/"));
		const struct pcat_pmu *pmu;

		if (!head)
			return -ENOMEM;
		pmu = pcat_machine_find_pmu(machine,
					    (*event)->pmu ? (*event)->pmu : head);
		if (pmu && pmu->root_complex != PCAT_UNKNOWN &&
		    add_root_complex(job, pmu))
			return -ENOMEM;
	}
	return 0;
}

static int evaluate_at(struct job *job, struct site *site, size_t interval,
		       const struct pcat_recorded_count *counts, size_t count)
{
	const struct pcat_recorded_interval *times =
		&job->recording.intervals.items[interval];
	struct pcat_measurement measurement = { .inputs = job->readings,
						.time = times->time };
	struct pmucat_values *values = job->values;
	int err = pcat_check_work(job->metrics->view, values->arena.size);

	if (!err &&
	    values->list.count + job->metrics->list.count > PCAT_MAX_METRIC_VALUES)
		err = pcat_fail(
			job->recording.diag, -E2BIG,
			"%s gives more than the limit of %d values; ask for fewer metrics, or split the file",
			job->recording.path, PCAT_MAX_METRIC_VALUES);
	memcpy(measurement.seconds, times->seconds, sizeof(measurement.seconds));
	if (!err && !site->evaluator)
		err = pcat_evaluator_new(&values->arena, job->metrics, &site->place,
					 &site->evaluator);
	if (!err)
		err = pcat_match_counts(job->matcher, counts, count, &site->place, values,
					job->readings);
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

static int evaluate_counts(struct job *job, const struct pcat_recorded_count *counts,
			   size_t count)
{
	struct site *site = &job->sites[counts->place->position];
	size_t first = job->values->list.count;
	size_t end;
	int err = site->evaluator ? 0 : describe_place(job, counts->place, &site->place);

	if (!err)
		err = evaluate_at(job, site, counts->interval, counts, count);
	if (err || site->place.label || !job->root_complexes.count)
		return err;
	end = job->values->list.count;
	for (size_t i = 0; !err && i < job->root_complexes.count; i++)
		err = evaluate_at(job, &job->root_complexes.items[i], counts->interval,
				  counts, count);
	if (!err)
		drop_missing_totals(job->values, first, end);
	return err;
}

/* A metric that applies to none of the file's places must not vanish. */
static int add_absent_metrics(struct job *job)
{
	static const struct pcat_metric_place nowhere;
	const struct pmucat_metrics *metrics = job->metrics;
	struct pcat_map seen = { 0 };

	pcat_for_each(value, &job->values->list) {
		if (pcat_map_put(job->scratch, &seen, value->metric->name, job))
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
		    pcat_append(&job->values->arena, &job->values->list, value))
			return -ENOMEM;
	}
	return 0;
}

static int evaluate_recording(struct job *job)
{
	const struct pcat_recorded_count *counts = job->recording.counts.items;
	size_t count = job->recording.counts.count;
	struct site whole = { 0 };
	int err = 0;

	for (size_t i = 0; !err && !count && i < job->recording.intervals.count; i++)
		err = evaluate_at(job, &whole, i, NULL, 0);
	for (size_t start = 0, end = 0; !err && start < count; start = end) {
		while (end < count && counts[end].interval == counts[start].interval &&
		       counts[end].place == counts[start].place)
			end++;
		err = evaluate_counts(job, &counts[start], end - start);
	}
	if (!err && job->recording.is_user_only)
		err = pcat_strings_add(&job->values->arena, &job->values->warnings,
				       "some of the file's counts leave out kernel mode");
	return err ? err : add_absent_metrics(job);
}

static int evaluate_file(struct job *job, const char *path)
{
	size_t input_count = job->metrics->program.inputs.count;
	int err = pcat_read_recording(&job->recording, path);

	if (!err)
		err = pcat_matcher_new(job->scratch, &job->recording, job->metrics,
				       &job->matcher);
	if (err)
		return err;
	job->readings = pcat_alloc(job->scratch, input_count, sizeof(*job->readings));
	job->sites = pcat_alloc(job->scratch, job->recording.places.count,
				sizeof(*job->sites));
	if (!job->readings || !job->sites || find_root_complexes(job))
		return -ENOMEM;
	for (size_t i = 0; i < input_count; i++)
		job->readings[i].count = NAN;
	return evaluate_recording(job);
}

int pmucat_evaluate_file(struct pmucat *cat, const struct pmucat_metrics *metrics,
			 const char *path, struct pmucat_values **values)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct job job = { .scratch = &scratch,
			   .recording = { .diag = &cat->diag, .arena = &scratch },
			   .metrics = metrics,
			   .values = pcat_values_new(metrics) };
	int err = job.values ? pcat_need_own_metrics(cat, metrics) : -ENOMEM;

	if (!err)
		err = evaluate_file(&job, path);
	if (err)
		pmucat_values_free(job.values);
	else
		*values = job.values;
	return pcat_done(&cat->diag, err);
}
