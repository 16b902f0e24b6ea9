/* Lists of values, and evaluation on the caller's own numbers. */
#include <math.h>
#include <stdlib.h>

#include "base/options.h"
#include "catalog/metric/evaluate.h"

struct pmucat_values *pcat_values_new(const struct pmucat_metrics *metrics)
{
	struct pmucat_values *values = calloc(1, sizeof(*values));

	if (values && !pcat_metrics_lend(metrics, &values->arena))
		return values;
	pmucat_values_free(values);
	return NULL;
}

void pmucat_values_free(struct pmucat_values *values)
{
	if (values)
		pcat_arena_release(&values->arena);
	free(values);
}

static int read_place(struct pcat_diag *diag, struct pcat_arena *arena,
		      const struct pcat_machine *machine,
		      const struct pmucat_sample *sample, struct pcat_metric_place *place)
{
	struct pcat_set *cpus;
	int err;

	place->pmu = sample->pmu ? pcat_machine_find_pmu(machine, sample->pmu) : NULL;
	if (sample->pmu && !place->pmu)
		return pcat_refuse(diag, PCAT_UNKNOWN_PMU, "there is no PMU '%s'",
				   sample->pmu);
	if (!sample->cpus)
		return 0;
	place->counts_idle = true;
	place->cpus = cpus = pcat_new(arena, struct pcat_set);
	err = cpus ? pcat_set_parse(arena, cpus, sample->cpus) : -ENOMEM;
	if (err == -ENOMEM)
		return err;
	if (err || pcat_set_is_empty(cpus) || !pcat_set_is_within(cpus, &machine->online))
		return pcat_refuse(diag, PCAT_NO_CPU,
				   "'%s' is no list of this machine's online CPUs",
				   sample->cpus);
	return 0;
}

static double known_seconds(const double *seconds)
{
	return seconds && *seconds >= 0 ? *seconds : NAN;
}

/* A caller who subtracts one extrapolated total from another can come out below 0. */
static struct pcat_metric_reading reading_of(double count)
{
	struct pcat_metric_reading reading = { .count = count, .coverage = 1 };

	if (count < 0) {
		reading.count = NAN;
		reading.problem = "one of its counts is negative";
	}
	return reading;
}

static int evaluate_sample(struct pcat_diag *diag, const struct pmucat_metrics *metrics,
			   const struct pmucat_sample *given,
			   struct pmucat_values *values)
{
	struct pcat_metric_place place = { 0 };
	struct pcat_evaluator *evaluator;
	struct pcat_metric_reading *readings;
	struct pmucat_sample sample;
	int err = pcat_copy_options(diag, &sample, sizeof(sample), given);

	if (err)
		return err;
	if (sample.count != metrics->events.count || (sample.count && !sample.counts))
		return pcat_fail(
			diag, -EINVAL,
			"the metrics have %zu events, but the sample has %zu counts",
			metrics->events.count, sample.counts ? sample.count : 0);
	readings = pcat_alloc(&values->arena, sample.count, sizeof(*readings));
	if (!readings)
		return -ENOMEM;
	for (size_t i = 0; i < sample.count; i++)
		readings[i] = reading_of(sample.counts[i]);
	err = read_place(diag, &values->arena, &metrics->view->machine, &sample, &place);
	if (!err)
		err = pcat_evaluator_new(&values->arena, metrics, &place, &evaluator);
	if (err)
		return err;
	return pcat_evaluate(
		evaluator,
		&(struct pcat_measurement){
			.readings = readings,
			.seconds = { [PCAT_DURATION_TIME] =
					     sample.seconds > 0 ? sample.seconds : NAN,
				     [PCAT_USER_TIME] =
					     known_seconds(sample.user_seconds),
				     [PCAT_SYSTEM_TIME] =
					     known_seconds(sample.system_seconds) },
			.time = NAN },
		values);
}

int pmucat_evaluate(struct pmucat *cat, const struct pmucat_metrics *metrics,
		    const struct pmucat_sample *sample, struct pmucat_values **values)
{
	PCAT_CLEANUP(pcat_diag_clear) struct pcat_diag unheard = { 0 };
	struct pcat_diag *diag = cat ? &cat->diag : &unheard;
	struct pmucat_values *made = pcat_values_new(metrics);
	int err = made ? evaluate_sample(diag, metrics, sample, made) : -ENOMEM;

	if (err)
		pmucat_values_free(made);
	else
		*values = made;
	return pcat_done(diag, err);
}

size_t pmucat_values_get_count(const struct pmucat_values *values)
{
	return values->list.count;
}

const struct pmucat_value *pmucat_values_get(const struct pmucat_values *values,
					     size_t position)
{
	return position < values->list.count ? &values->list.items[position] : NULL;
}

const char *pmucat_values_get_warning(const struct pmucat_values *values, size_t position)
{
	return pcat_strings_get(&values->warnings, position);
}

const struct pmucat_metric *pmucat_value_get_metric(const struct pmucat_value *value)
{
	return value->metric;
}

double pmucat_value_get_number(const struct pmucat_value *value)
{
	return value->number;
}

const char *pmucat_value_get_status(const struct pmucat_value *value)
{
	return value->status;
}

const char *pmucat_value_get_reason(const struct pmucat_value *value)
{
	return value->reason ? value->reason : "";
}

const char *pmucat_value_get_warning(const struct pmucat_value *value)
{
	return value->warning ? value->warning : "";
}

double pmucat_value_get_coverage(const struct pmucat_value *value)
{
	return value->coverage;
}

enum pmucat_threshold pmucat_value_get_threshold(const struct pmucat_value *value)
{
	return value->threshold;
}

double pmucat_value_get_time(const struct pmucat_value *value)
{
	return value->time;
}

const char *pmucat_value_get_pmu(const struct pmucat_value *value)
{
	return value->place->pmu ? value->place->pmu->name : value->metric->pmu;
}

const char *pmucat_value_get_place(const struct pmucat_value *value)
{
	return value->place->label ? value->place->label : "";
}

const char *pmucat_value_get_part(const struct pmucat_value *value, int64_t *number)
{
	if (value->place->key)
		*number = value->place->number;
	return value->place->key;
}
