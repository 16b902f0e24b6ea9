#include <stdlib.h>
#include <string.h>

#include "cli/metric_options.h"
#include "cli/records/inspection.h"
#include "cli/session.h"
#include "cli/text/folds.h"
#include "cli/text/metrics.h"
#include "cli/text/sheet.h"

static bool is_true_at(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

static void print_measure(const json_t *event)
{
	const json_t *scale = json_object_get(event, "scale");
	const char *unit = text_at(event, "unit");

	if (scale || *unit)
		print_labelled("Scale", "one count is %.10g%s%s",
			       scale ? json_number_value(scale) : 1, *unit ? " " : "",
			       unit);
	if (is_true_at(event, "per_pkg"))
		print_labelled("Reading",
			       "counts for a whole package, so add it up once for each");
	if (is_true_at(event, "snapshot"))
		print_labelled("Reading", "a gauge, so never subtract two readings");
}

static void print_event(const json_t *event)
{
	const char *description = text_at(event, "description");
	const char *details = text_at(event, "long_description");
	const json_t *period = json_object_get(event, "period");

	/* Long descriptions often start with the short one. */
	if (strncmp(details, description, strlen(description)))
		print_labelled("Counts", "%s", description);
	else
		description = "";
	print_labelled(*description ? "" : "Counts", "%s", details);
	if (is_true_at(event, "deprecated"))
		print_labelled("Status", "deprecated");
	print_labelled("Topic", "%s", text_at(event, "topic"));
	print_measure(event);
	print_labelled("Counters", "%s", text_at(event, "counters"));
	print_labelled("Precise", "%s", text_at(event, "precise"));
	if (period)
		print_labelled("Period", "%" JSON_INTEGER_FORMAT " is suggested",
			       json_integer_value(period));
	print_labelled("Errata", "%s", text_at(event, "errata"));
}

static void print_source(const char *label, const json_t *source, const char *name)
{
	const char *table = text_at(source, "table");
	const char *detail = text_at(source, "detail");
	bool is_renamed = strcasecmp(text_at(source, "name"), name) != 0;
	char *where = *table ? format_text("%s (%s)", text_at(source, "source"), table)
			     : format_text("%s", text_at(source, "source"));

	print_labelled(label, "%s: %s, %s%s%s", text_at(source, "status"), where,
		       is_renamed ? text_at(source, "name") : "",
		       is_renamed ? " is " : "", text_at(source, "terms"));
	if (*detail)
		print_labelled("", "  %s", detail);
	free(where);
}

static void print_boxes(const json_t *encoding)
{
	const json_t *boxes = json_object_get(encoding, "instances");

	for (size_t i = 0; json_array_size(boxes) > 1 && i < json_array_size(boxes); i++)
		print_labelled(i ? "" : "Boxes", "%s",
			       json_string_value(json_array_get(boxes, i)));
}

static void print_encoding(const json_t *encoding, bool unfolds)
{
	const json_t *event = json_object_get(encoding, "event");
	const char *name = text_at(event, "name");
	size_t position;
	json_t *source;

	print_title(text_at(encoding, "spec"));
	if (strcmp(name, text_at(encoding, "spec")))
		print_labelled("Event", "%s", name);
	print_event(event);
	print_encoding_pmu(encoding);
	if (unfolds)
		print_boxes(encoding);
	if (*text_at(encoding, "cpus"))
		print_labelled("CPUs", "%s; one descriptor counts one %s",
			       text_at(encoding, "cpus"), text_at(encoding, "domain"));
	json_array_foreach(json_object_get(encoding, "sources"), position, source)
		print_source(position ? "" : "Sources", source, name);
	print_undrawn_fields(encoding);
	print_encoding_bits(encoding);
}

static void print_record(const json_t *record, bool is_first, bool unfolds)
{
	size_t position;
	json_t *encoding;

	if (json_object_get(record, "formula")) {
		if (!is_first)
			putchar('\n');
		print_metric_explanation(record);
	}
	json_array_foreach(json_object_get(record, "encodings"), position, encoding) {
		if (position || !is_first)
			putchar('\n');
		print_encoding(encoding, unfolds);
	}
	if (*text_at(record, "perf")) {
		putchar('\n');
		print_for_pasting("perf -e", text_at(record, "perf"));
	}
	print_remarks(record);
}

static int explain_all(const struct invocation *call, json_t *records)
{
	SCOPED_HANDLE struct pmucat *cat = NULL;
	const struct pmucat_placement placement = placement_of(call);
	int status = open_handle(call, 0, &cat);

	if (!status && !has_option(call, "metric"))
		note_modelled_types(call, cat);
	if (!status && has_option(call, "metric"))
		return answer_for_metrics(call, cat, metric_explanation_records, records);
	for (size_t i = 0; status != STATUS_TROUBLE && i < call->argument_count; i++) {
		json_t *record;

		if (explanation_record(cat, call->arguments[i], &placement, &record))
			status = pmucat_get_error_code(cat) ? STATUS_NO
							    : report_failure(cat);
		append(records, record);
	}
	return status;
}

static int run(const struct invocation *call)
{
	json_t *records;
	int status;

	if (check_metric_options(call))
		return STATUS_TROUBLE;
	if (!call->argument_count && !has_option(call, "metric"))
		return usage_error(call, "name an event to explain, or metrics with -M");
	records = new_array();
	status = explain_all(call, records);
	if (status != STATUS_TROUBLE && call->json)
		write_records(stdout, records);
	for (size_t i = 0;
	     status != STATUS_TROUBLE && !call->json && i < json_array_size(records); i++)
		print_record(json_array_get(records, i), !i, has_option(call, "unfold"));
	json_decref(records);
	return status;
}

static const struct command_option options[] = {
	METRICS_OPTION, SET_OPTION, PLACEMENT_OPTIONS, UNFOLD_OPTION, { 0 },
};

const struct command explain_command = {
	.name = "explain",
	.arguments = "SPEC...",
	.summary = "Show an event's bits, its CPUs and every source that has its name",
	.options = options,
	.most_arguments = ANY_NUMBER,
	.run = run,
};
