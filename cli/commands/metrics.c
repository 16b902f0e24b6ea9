#include "cli/text/metrics.h"
#include "cli/metric_options.h"
#include "cli/text/output.h"

static void write_metrics(const struct pmucat_metrics *metrics)
{
	struct record_writer writer = { .file = stdout };

	for (size_t i = 0; i < pmucat_metrics_get_count(metrics); i++)
		write_record(&writer, metric_record(pmucat_metrics_get(metrics, i)));
	end_records(&writer);
}

static int run(const struct invocation *call)
{
	SCOPED_METRIC_REQUEST struct metric_request request = metric_request_of(call);
	SCOPED_HANDLE struct pmucat *cat = NULL;
	const struct pmucat_filter filter = {
		.size = sizeof(filter),
		.pattern = call->arguments[0],
		.pmu = option_value(call, "pmu"),
		.source = option_value(call, "source"),
		.flags = has_option(call, "all") ? PMUCAT_LIST_ALL : 0,
	};
	struct pmucat_metrics *metrics;
	int status = open_handle(call, 0, &cat);

	if (status)
		return status;
	if (pmucat_list_metrics(cat, &filter, &request.options, &metrics))
		return report_failure(cat);
	if (call->json)
		write_metrics(metrics);
	else
		print_metrics(metrics, pmucat_metrics_get_count(metrics));
	if (!pmucat_metrics_get_count(metrics)) {
		complain("no metric matches%s",
			 has_option(call, "all") ? ""
						 : "; --all adds the unavailable ones");
		status = STATUS_NO;
	}
	if (status || !filter.pattern)
		print_metric_hints(metrics);
	pmucat_metrics_free(metrics);
	return status;
}

static const struct command_option options[] = {
	{ "pmu", 0, "WORD", "only those with an event on this PMU, family or glob" },
	{ "source", 0, "NAME", "only from user, intel, arm, linux or builtin" },
	{ "all", 0, NULL, "add the unavailable metrics, with the reason" },
	SET_OPTION,
	{ 0 },
};

const struct command metrics_command = {
	.name = "metrics",
	.arguments = "[PATTERN]",
	.summary = "List the metrics that can be used, such as cpu.ipc",
	.details =
		"A pattern is a part of a name, a glob for all of it, or a group. Case is ignored.\n",
	.options = options,
	.most_arguments = 1,
	.run = run,
};
