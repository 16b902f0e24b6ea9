#include "cli/metric_options.h"
#include "cli/text/metrics.h"
#include "cli/text/output.h"

static int report(const struct invocation *call, const struct pmucat_values *values)
{
	struct record_writer writer = { .file = stdout };
	int status = STATUS_YES;

	for (size_t i = 0; i < pmucat_values_get_count(values); i++) {
		const struct pmucat_value *value = pmucat_values_get(values, i);

		if (*pmucat_value_get_reason(value))
			status = STATUS_NO;
		if (call->json)
			write_record(&writer, value_record(value));
	}
	if (call->json) {
		end_records(&writer);
	} else {
		print_values(stdout, values);
		print_value_warnings(values);
	}
	for (size_t i = 0; pmucat_values_get_warning(values, i); i++)
		complain("warning: %s", pmucat_values_get_warning(values, i));
	return status;
}

static int run(const struct invocation *call)
{
	SCOPED_METRIC_REQUEST struct metric_request request = metric_request_of(call);
	SCOPED_HANDLE struct pmucat *cat = NULL;
	struct pmucat_metrics *metrics = NULL;
	struct pmucat_values *values = NULL;
	int status;

	if (!*request.names)
		return usage_error(call, "name the metrics with -M, such as -M cpu.ipc");
	if (!call->argument_count)
		return usage_error(call, "name a file of counts; - is standard input");
	status = open_handle(call, 0, &cat);
	if (status)
		return status;
	if (pmucat_select_metrics(cat, request.names, &request.options, &metrics) ||
	    pmucat_evaluate_file(cat, metrics, call->arguments[0], &values)) {
		status = report_failure(cat);
	} else {
		status = report(call, values);
		print_metric_hints(metrics);
	}
	pmucat_values_free(values);
	pmucat_metrics_free(metrics);
	return status;
}

static const struct command_option options[] = {
	METRICS_OPTION,
	SET_OPTION,
	{ 0 },
};

const struct command eval_command = {
	.name = "eval",
	.arguments = "-M NAMES FILE",
	.summary = "Compute metrics from counts that were recorded elsewhere",
	.details =
		"The file is from `perf stat -x,`, `perf stat -j` or `pmucat stat --json`; - is\n"
		"standard input. Name the machine that it is from with -m or --sysroot.\n"
		"The status is 1 if a metric has no value.\n",
	.options = options,
	.most_arguments = 1,
	.run = run,
};
