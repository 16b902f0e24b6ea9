/* What callers can ask of a list of metrics. */
#include "catalog/metric/metrics.h"

#include <stdlib.h>

#include "catalog/metric/bundles.h"
#include "catalog/plan/plan.h"

void pmucat_metrics_free(struct pmucat_metrics *metrics)
{
	if (!metrics || atomic_fetch_sub(&metrics->references, 1) > 1)
		return;
	pcat_arena_release(&metrics->arena);
	free(metrics);
}

void pcat_metrics_release(struct pmucat_metrics **metrics)
{
	pmucat_metrics_free(*metrics);
	*metrics = NULL;
}

static void drop_reference(void *metrics)
{
	pmucat_metrics_free(metrics);
}

int pcat_metrics_lend(const struct pmucat_metrics *metrics, struct pcat_arena *arena)
{
	struct pmucat_metrics *shared = (struct pmucat_metrics *)metrics;

	atomic_fetch_add(&shared->references, 1);
	return pcat_arena_own(arena, drop_reference, shared);
}

int pcat_need_own_metrics(struct pmucat *cat, const struct pmucat_metrics *metrics)
{
	if (metrics->view == cat->view)
		return 0;
	return pcat_fail(
		&cat->diag, -ESTALE,
		"the metrics are another handle's, or older than the last refresh; select them again");
}

int pcat_need_usable_metrics(struct pcat_diag *diag, const struct pmucat_metrics *metrics)
{
	pcat_for_each(metric, &metrics->list) {
		if (metric->problem)
			return pcat_refuse(diag, metric->refusal, "%s: %s", metric->name,
					   metric->problem);
	}
	return 0;
}

static int need_events(struct pmucat *cat, const struct pmucat_metrics *metrics)
{
	int err = pcat_need_own_metrics(cat, metrics);

	if (!err)
		err = pcat_need_usable_metrics(&cat->diag, metrics);
	if (err || metrics->events.count)
		return err;
	return pcat_refuse(&cat->diag, PCAT_UNAVAILABLE,
			   "these metrics need no event on this machine");
}

static const struct pcat_encode_options for_metrics = { .user_specs = 0 };

static int encode_metrics(struct pmucat *cat, const struct pmucat_metrics *metrics,
			  const struct pmucat_placement *placement,
			  struct pmucat_configs **configs)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	const char **specs =
		pcat_alloc(&scratch, metrics->events.count + 1, sizeof(*specs));
	int err = specs ? need_events(cat, metrics) : -ENOMEM;

	if (err)
		return err;
	for (size_t i = 0; i < metrics->events.count; i++)
		specs[i] = metrics->events.items[i]->name;
	return pcat_encode_with(cat, specs, placement, for_metrics, configs);
}

int pmucat_encode_metrics(struct pmucat *cat, const struct pmucat_metrics *metrics,
			  const struct pmucat_placement *placement,
			  struct pmucat_configs **configs)
{
	return pcat_done(&cat->diag, encode_metrics(cat, metrics, placement, configs));
}

int pmucat_plan_metrics(struct pmucat *cat, const struct pmucat_metrics *metrics,
			const struct pmucat_placement *placement,
			struct pmucat_plan **plan)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	PCAT_SCOPED_CONFIGS struct pmucat_configs *configs = NULL;
	struct pcat_bundled_events bundled;
	int err = need_events(cat, metrics);

	if (!err)
		err = pcat_bundle_events(cat, &scratch, metrics, &bundled);
	if (!err)
		err = pcat_encode_with(cat, bundled.specs.items, placement, for_metrics,
				       &configs);
	if (!err)
		err = pcat_plan_configs(cat, configs, 0, plan);
	return pcat_done(&cat->diag, err);
}

size_t pmucat_metrics_get_count(const struct pmucat_metrics *metrics)
{
	return metrics->list.count;
}

const struct pmucat_metric *pmucat_metrics_get(const struct pmucat_metrics *metrics,
					       size_t position)
{
	return position < metrics->list.count ? &metrics->list.items[position] : NULL;
}

const char *pmucat_metrics_get_event(const struct pmucat_metrics *metrics,
				     size_t position)
{
	return position < metrics->events.count ? metrics->events.items[position]->name
						: NULL;
}

const char *pmucat_metrics_get_hint(const struct pmucat_metrics *metrics, size_t position)
{
	return pcat_strings_get(&metrics->hints, position);
}

static const char *or_empty(const char *text)
{
	return text ? text : "";
}

const char *pmucat_metric_get_name(const struct pmucat_metric *metric)
{
	return metric->name;
}

const char *pmucat_metric_get_pmu(const struct pmucat_metric *metric)
{
	return metric->pmu;
}

const char *pmucat_metric_get_source(const struct pmucat_metric *metric)
{
	return pcat_source_name(metric->entry->source);
}

const char *pmucat_metric_get_table(const struct pmucat_metric *metric)
{
	return or_empty(metric->entry->origin);
}

const char *pmucat_metric_get_formula(const struct pmucat_metric *metric)
{
	return or_empty(metric->formula);
}

const char *pmucat_metric_get_unit(const struct pmucat_metric *metric)
{
	return or_empty(metric->entry->definition.unit);
}

const char *pmucat_metric_get_description(const struct pmucat_metric *metric)
{
	return or_empty(metric->entry->definition.description);
}

const char *pmucat_metric_get_long_description(const struct pmucat_metric *metric)
{
	return or_empty(metric->entry->definition.long_description);
}

const char *pmucat_metric_get_threshold(const struct pmucat_metric *metric)
{
	return or_empty(metric->entry->definition.threshold);
}

const char *pmucat_metric_get_parent(const struct pmucat_metric *metric)
{
	return or_empty(metric->entry->definition.parent);
}

const char *pmucat_metric_get_problem(const struct pmucat_metric *metric)
{
	return or_empty(metric->problem ? metric->problem : metric->driver_refusal);
}

const char *pmucat_metric_get_error_code(const struct pmucat_metric *metric)
{
	return pcat_refusal_name(metric->refusal);
}

const char *pmucat_metric_get_group(const struct pmucat_metric *metric, size_t position)
{
	return pcat_strings_get(&metric->groups, position);
}

double pmucat_metric_get_scale(const struct pmucat_metric *metric)
{
	double scale = metric->entry->definition.scale;

	return scale != 0 ? scale : 1;
}

unsigned int pmucat_metric_get_level(const struct pmucat_metric *metric)
{
	return (unsigned int)metric->entry->definition.level;
}

const char *pmucat_metric_get_warning(const struct pmucat_metric *metric, size_t position)
{
	return pcat_strings_get(&metric->warnings, position);
}

const char *pmucat_metric_get_event(const struct pmucat_metric *metric, size_t position)
{
	if (position >= metric->events.count)
		return NULL;
	return pmucat_metrics_get_event(metric->list, metric->events.items[position]);
}

const char *pmucat_metric_get_constant(const struct pmucat_metric *metric,
				       size_t position, double *value)
{
	if (position >= metric->constants.count)
		return NULL;
	*value = metric->constants.items[position]->value;
	return metric->constants.items[position]->name;
}
