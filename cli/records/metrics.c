#include "cli/records/metrics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/records/plan.h"

static json_t *strings_of(const struct pmucat_metric *metric,
			  const char *(*get)(const struct pmucat_metric *, size_t))
{
	json_t *strings = new_array();

	for (size_t i = 0; get(metric, i); i++)
		append(strings, new_string(get(metric, i)));
	return strings;
}

static json_t *new_real_or_null(double number)
{
	return must(isnan(number) ? json_null() : json_real(number));
}

json_t *metric_record(const struct pmucat_metric *metric)
{
	json_t *record = new_object();

	put_string(record, "name", pmucat_metric_get_name(metric));
	put_string(record, "pmu", pmucat_metric_get_pmu(metric));
	put_string(record, "source", pmucat_metric_get_source(metric));
	put(record, "groups", strings_of(metric, pmucat_metric_get_group));
	put_string(record, "formula", pmucat_metric_get_formula(metric));
	if (pmucat_metric_get_scale(metric) != 1)
		put(record, "scale", new_real_or_null(pmucat_metric_get_scale(metric)));
	put_string(record, "unit", pmucat_metric_get_unit(metric));
	put_string(record, "description", pmucat_metric_get_description(metric));
	put_string_if_set(record, "long_description",
			  pmucat_metric_get_long_description(metric));
	put_string_if_set(record, "threshold", pmucat_metric_get_threshold(metric));
	put_string_if_set(record, "parent", pmucat_metric_get_parent(metric));
	put_integer_if_set(record, "level", pmucat_metric_get_level(metric));
	put_string_if_set(record, "unavailable", pmucat_metric_get_problem(metric));
	if (pmucat_metric_get_warning(metric, 0))
		put(record, "warnings", strings_of(metric, pmucat_metric_get_warning));
	return record;
}

static void add_warning(json_t *record, const char *warning)
{
	if (!json_object_get(record, "warnings"))
		put(record, "warnings", new_array());
	append_once(json_object_get(record, "warnings"), warning);
}

json_t *value_record(const struct pmucat_value *value)
{
	const struct pmucat_metric *metric = pmucat_value_get_metric(value);
	enum pmucat_threshold threshold = pmucat_value_get_threshold(value);
	double number = pmucat_value_get_number(value);
	json_t *record = new_object();
	int64_t part_number;
	const char *part = pmucat_value_get_part(value, &part_number);

	if (!isnan(pmucat_value_get_time(value)))
		put(record, "time", new_real_or_null(pmucat_value_get_time(value)));
	put_string(record, "metric", pmucat_metric_get_name(metric));
	put_string(record, "pmu", pmucat_value_get_pmu(value));
	if (part)
		put_integer_or_null(record, part, part_number);
	put_string_if_set(record, "place", pmucat_value_get_place(value));
	put(record, "value", new_real_or_null(number));
	put_string(record, "unit", pmucat_metric_get_unit(metric));
	put_string(record, "status", pmucat_value_get_status(value));
	put_string_if_set(record, "reason", pmucat_value_get_reason(value));
	if (!isnan(number) && pmucat_value_get_coverage(value) < 1)
		put(record, "coverage",
		    new_real_or_null(pmucat_value_get_coverage(value)));
	if (threshold != PMUCAT_THRESHOLD_UNKNOWN)
		put_bool(record, "passes_threshold",
			 threshold == PMUCAT_THRESHOLD_PASSED);
	if (*pmucat_value_get_warning(value))
		add_warning(record, pmucat_value_get_warning(value));
	return record;
}

bool has_refusal(const json_t *records)
{
	for (size_t i = 0; i < json_array_size(records); i++) {
		if (json_object_get(json_array_get(records, i), "error"))
			return true;
	}
	return false;
}

static void put_refusal(json_t *record, const struct pmucat_metric *metric)
{
	char *message = format_text("%s: %s", pmucat_metric_get_name(metric),
				    pmucat_metric_get_problem(metric));

	put_error(record, pmucat_metric_get_error_code(metric), message);
	free(message);
}

static void add_metric_name(json_t *record, const char *name)
{
	json_t *names = json_object_get(record, "metrics");
	const char *last =
		json_string_value(json_array_get(names, json_array_size(names) - 1));

	if (!names) {
		names = new_array();
		put(record, "metrics", names);
	}
	if (!last || strcmp(last, name))
		append(names, new_string(name));
}

static json_t *metric_refusal_record(const struct pmucat_metric *metric)
{
	json_t *record = new_object();

	put_string(record, "spec", pmucat_metric_get_name(metric));
	put_refusal(record, metric);
	add_metric_name(record, pmucat_metric_get_name(metric));
	return record;
}

/* The names as one spec, with the reason that the handle has just refused them. */
static void add_refusal(struct pmucat *cat, const char *const *names, json_t *records)
{
	char *joined = NULL;

	for (; *names; names++)
		extend_list(&joined, ",", *names);
	append(records, refusal_record(cat, joined ? joined : ""));
	free(joined);
}

typedef int record_maker(struct pmucat *cat, const struct metric_request *request,
			 const struct pmucat_metrics *metrics, json_t *records);

static int make_records(struct pmucat *cat, const struct metric_request *request,
			record_maker *make, json_t **records)
{
	struct pmucat_metrics *metrics = NULL;
	int err = pmucat_select_metrics(cat, request->names, &request->options, &metrics);

	*records = new_array();
	if (!err)
		err = make(cat, request, metrics, *records);
	if (err && pmucat_get_error_code(cat)) {
		add_refusal(cat, request->names, *records);
		err = 0;
	}
	for (size_t i = 0;
	     metrics && json_array_size(*records) && pmucat_metrics_get_hint(metrics, i);
	     i++)
		add_warning(json_array_get(*records, 0),
			    pmucat_metrics_get_hint(metrics, i));
	if (err)
		json_array_clear(*records);
	pmucat_metrics_free(metrics);
	return err;
}

static json_t *constants_of(const struct pmucat_metric *metric)
{
	json_t *constants = new_object();
	const char *name;
	double value;

	for (size_t i = 0; (name = pmucat_metric_get_constant(metric, i, &value)); i++)
		put(constants, name, new_real_or_null(value));
	return constants;
}

static int add_explanations(struct pmucat *cat, const struct metric_request *request,
			    const struct pmucat_metrics *metrics, json_t *records)
{
	(void)cat;
	(void)request;
	for (size_t i = 0; i < pmucat_metrics_get_count(metrics); i++) {
		const struct pmucat_metric *metric = pmucat_metrics_get(metrics, i);
		json_t *record = metric_record(metric);

		put_string_if_set(record, "table", pmucat_metric_get_table(metric));
		put(record, "constants", constants_of(metric));
		put(record, "events", strings_of(metric, pmucat_metric_get_event));
		if (pmucat_metric_get_error_code(metric))
			put_refusal(record, metric);
		append(records, record);
	}
	return 0;
}

int metric_explanation_records(struct pmucat *cat, const struct metric_request *request,
			       json_t **records)
{
	return make_records(cat, request, add_explanations, records);
}

static void add_metric_warnings(json_t *record, const struct pmucat_metric *metric)
{
	for (size_t i = 0; pmucat_metric_get_warning(metric, i); i++) {
		char *warning = format_text("%s: %s", pmucat_metric_get_name(metric),
					    pmucat_metric_get_warning(metric, i));

		add_warning(record, warning);
		free(warning);
	}
}

static void credit_events(const struct pmucat_metric *metric, const json_t *by_spec,
			  json_t *records)
{
	bool is_refused = false;
	const char *spec;

	for (size_t i = 0; (spec = pmucat_metric_get_event(metric, i)); i++) {
		json_t *record = json_object_get(by_spec, spec);

		add_metric_name(record, pmucat_metric_get_name(metric));
		is_refused |= json_object_get(record, "error") != NULL;
		if (!i)
			add_metric_warnings(record, metric);
	}
	if (pmucat_metric_get_error_code(metric) && !is_refused)
		append(records, metric_refusal_record(metric));
}

static bool warns_of(const struct pmucat_configs *configs, const char *warning)
{
	for (size_t i = 0; pmucat_configs_get_warning(configs, i); i++) {
		if (!strcmp(pmucat_configs_get_warning(configs, i), warning))
			return true;
	}
	return false;
}

/* An event alone draws warnings that do not hold for it as a part of a metric. */
static int drop_needless_warnings(struct pmucat *cat,
				  const struct metric_request *request,
				  const struct pmucat_metrics *metrics, json_t *records)
{
	struct pmucat_configs *configs;
	size_t position;
	json_t *record;
	int err = pmucat_encode_metrics(cat, metrics, &request->placement, &configs);

	if (err)
		return pmucat_get_error_code(cat) ? 0 : err;
	json_array_foreach(records, position, record) {
		json_t *warnings = json_object_get(record, "warnings");

		for (size_t i = json_array_size(warnings); i--;) {
			if (!warns_of(configs,
				      json_string_value(json_array_get(warnings, i))))
				json_array_remove(warnings, i);
		}
		if (!json_array_size(warnings))
			json_object_del(record, "warnings");
	}
	pmucat_configs_free(configs);
	return 0;
}

static int add_encodings(struct pmucat *cat, const struct metric_request *request,
			 const struct pmucat_metrics *metrics, json_t *records)
{
	json_t *by_spec = new_object();
	const char *spec;
	int err = 0;

	for (size_t i = 0; !err && (spec = pmucat_metrics_get_event(metrics, i)); i++) {
		json_t *record;

		err = encode_to_record(cat, spec, &request->placement, request->format,
				       &record);
		if (pmucat_get_error_code(cat))
			err = 0;
		append(records, record);
		if (json_object_set_nocheck(by_spec, spec, record))
			must(NULL);
	}
	if (!err)
		err = drop_needless_warnings(cat, request, metrics, records);
	for (size_t i = 0; !err && i < pmucat_metrics_get_count(metrics); i++)
		credit_events(pmucat_metrics_get(metrics, i), by_spec, records);
	json_decref(by_spec);
	return err;
}

int metric_encoding_records(struct pmucat *cat, const struct metric_request *request,
			    json_t **records)
{
	return make_records(cat, request, add_encodings, records);
}

static int add_groups(struct pmucat *cat, const struct metric_request *request,
		      const struct pmucat_metrics *metrics, json_t *records)
{
	size_t count = pmucat_metrics_get_count(metrics);
	struct pmucat_plan *plan;
	int err;

	for (size_t i = 0; i < count; i++) {
		if (pmucat_metric_get_error_code(pmucat_metrics_get(metrics, i)))
			append(records,
			       metric_refusal_record(pmucat_metrics_get(metrics, i)));
	}
	if (json_array_size(records))
		return 0;
	err = pmucat_plan_metrics(cat, metrics, &request->placement, &plan);
	if (err)
		return err;
	add_group_records(records, plan);
	for (size_t i = 0; json_array_size(records) && i < count; i++)
		add_metric_warnings(json_array_get(records, 0),
				    pmucat_metrics_get(metrics, i));
	pmucat_plan_free(plan);
	return 0;
}

int metric_plan_records(struct pmucat *cat, const struct metric_request *request,
			json_t **records)
{
	return make_records(cat, request, add_groups, records);
}
