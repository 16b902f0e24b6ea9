#include "tests/support/metrics.h"

#include <math.h>

struct pmucat *open_with_metrics(const char *machine, const char *metrics)
{
	static const char *const files[] = { "metrics.yaml", NULL };

	write_file(files[0], text_of("metrics:\n%s", metrics ? metrics : ""));
	return must_open((struct pmucat_options){
		.machine = machine, .alias_files = files, .flags = PMUCAT_NO_CATALOG });
}

struct pmucat_metrics *select_metrics(struct pmucat *cat, const char *names,
				      const char *constant)
{
	const struct pmucat_metric_options options = {
		sizeof(options), (const char *[]){ constant, NULL }
	};
	struct pmucat_metrics *metrics = NULL;

	if (pmucat_select_metrics(cat, (const char *[]){ names, NULL }, &options,
				  &metrics))
		fail_msg("%s", pmucat_get_error(cat));
	return metrics;
}

const char *metric_events(struct pmucat *cat, const char *names)
{
	struct pmucat_metrics *metrics = select_metrics(cat, names, NULL);
	const char *text = "";

	for (size_t i = 0; i < pmucat_metrics_get_count(metrics); i++) {
		const struct pmucat_metric *metric = pmucat_metrics_get(metrics, i);
		const char *code = pmucat_metric_get_error_code(metric);

		text = text_of("%s%s%s@%s:", text, i ? "; " : "",
			       pmucat_metric_get_name(metric),
			       pmucat_metric_get_pmu(metric));
		if (code)
			text = text_of("%s %s: %s", text, code,
				       pmucat_metric_get_problem(metric));
		for (size_t event = 0; !code && pmucat_metric_get_event(metric, event);
		     event++)
			text = text_of("%s %s", text,
				       pmucat_metric_get_event(metric, event));
	}
	pmucat_metrics_free(metrics);
	return text;
}

const char *values_as_text(struct pmucat_values *values, bool with_pmus)
{
	const char *text = "";

	for (size_t i = 0; i < pmucat_values_get_count(values); i++) {
		const struct pmucat_value *value = pmucat_values_get(values, i);
		const char *place = pmucat_value_get_place(value);
		double time = pmucat_value_get_time(value);

		text = text_of("%s%s%s%s%s%s%s%s=", text, i ? "; " : "",
			       isnan(time) ? "" : text_of("%g ", time), place,
			       *place ? " " : "",
			       pmucat_metric_get_name(pmucat_value_get_metric(value)),
			       with_pmus ? "@" : "",
			       with_pmus ? pmucat_value_get_pmu(value) : "");
		if (isnan(pmucat_value_get_number(value)))
			text = text_of("%s%s: %s", text, pmucat_value_get_status(value),
				       pmucat_value_get_reason(value));
		else
			text = text_of("%s%.10g", text, pmucat_value_get_number(value));
	}
	pmucat_values_free(values);
	return text;
}

const char *values_of_file(struct pmucat *cat, const char *names, const char *contents)
{
	struct pmucat_metrics *metrics = select_metrics(cat, names, NULL);
	struct pmucat_values *values = NULL;
	int err;

	write_file("counts", contents);
	err = pmucat_evaluate_file(cat, metrics, "counts", &values);
	pmucat_metrics_free(metrics);
	return err ? text_of("%s", pmucat_get_error(cat)) : values_as_text(values, false);
}
