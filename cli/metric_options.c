#include "cli/metric_options.h"

#include <stdlib.h>

#include "cli/text/output.h"

struct metric_request metric_request_of(const struct invocation *call)
{
	return (struct metric_request){
		.names = option_values(call, "metric"),
		.options = { .size = sizeof(struct pmucat_metric_options),
			     .constants = option_values(call, "set") },
		.placement = placement_of(call),
		.format = find_format(option_value(call, "format")),
	};
}

void release_metric_request(struct metric_request *request)
{
	free((void *)request->names);
	free((void *)request->options.constants);
}

int check_metric_options(const struct invocation *call)
{
	if (!has_option(call, "metric"))
		return has_option(call, "set")
			       ? usage_error(call, "--set needs metrics, from -M")
			       : STATUS_YES;
	if (call->argument_count || has_option(call, "file"))
		return usage_error(
			call,
			"name events or metrics, not both; -M takes a list with commas");
	return STATUS_YES;
}

int answer_for_metrics(const struct invocation *call, struct pmucat *cat,
		       metric_record_maker *make_records, json_t *records)
{
	SCOPED_METRIC_REQUEST struct metric_request request = metric_request_of(call);
	json_t *made;
	int err = make_records(cat, &request, &made);

	if (json_array_extend(records, made))
		must(NULL);
	json_decref(made);
	if (err)
		return report_failure(cat);
	return has_refusal(records) ? STATUS_NO : STATUS_YES;
}

void print_metric_hints(const struct pmucat_metrics *metrics)
{
	for (size_t i = 0; pmucat_metrics_get_hint(metrics, i); i++)
		complain("hint: %s", pmucat_metrics_get_hint(metrics, i));
}
