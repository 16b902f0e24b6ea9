#include <stdlib.h>

#include "cli/metric_options.h"
#include "cli/records/plan.h"
#include "cli/session.h"
#include "cli/text/folds.h"
#include "cli/text/output.h"
#include "cli/text/table.h"

enum {
	GROUP,
	PMU,
	COUNT,
	CPUS,
	COUNTERS,
	EVENT
};

static const struct column columns[] = {
	[GROUP] = { .heading = "GROUP", .is_number = true },
	[PMU] = { .heading = "PMU" },
	[COUNT] = { .heading = "COUNT", .is_number = true, .is_optional = true },
	[CPUS] = { .heading = "CPUS", .wraps = true },
	[COUNTERS] = { .heading = "COUNTERS", .is_optional = true },
	[EVENT] = { .heading = "EVENT", .wraps = true },
};

static json_int_t integer_at(const json_t *record, const char *key)
{
	return json_integer_value(json_object_get(record, key));
}

/* Groups fold if they have the same events, CPUs and counters. */
static void fold_group(struct folds *folds, const json_t *group)
{
	char *events = must(json_dumps(json_object_get(group, "events"), JSON_COMPACT));
	char *details =
		format_text("%s %s %" JSON_INTEGER_FORMAT, events, text_at(group, "cpus"),
			    integer_at(group, "counters"));

	fold_item(folds, group, text_at(group, "pmu"), -1, details);
	free(details);
	free(events);
}

/* A row for several groups takes a number for each. */
static void add_group(struct table *table, size_t number, const struct fold *row)
{
	const json_t *group = row->first;
	bool has_added_leader = json_is_true(json_object_get(group, "added_leader"));
	size_t position;
	json_t *event;

	table_add_row(table);
	table_set(table, GROUP, "%zu", number);
	table_set(table, PMU, "%s", row->pmu);
	if (row->count > 1) {
		table_set(table, GROUP, "%zu..%zu", number, number + row->count - 1);
		table_set(table, COUNT, "%zu", row->count);
	}
	table_set(table, CPUS, "%s", text_at(group, "cpus"));
	if (integer_at(group, "counters"))
		table_set(table, COUNTERS, "%" JSON_INTEGER_FORMAT " (%s)",
			  integer_at(group, "counters"),
			  text_at(group, "counters_source"));
	json_array_foreach(json_object_get(group, "events"), position, event) {
		if (position)
			table_add_row(table);
		table_set(table, EVENT, "%s%s", json_string_value(event),
			  !position && has_added_leader ? " (added as leader)" : "");
	}
}

static void print_plan(const json_t *groups, struct folds *folds)
{
	const json_t *warnings = json_object_get(json_array_get(groups, 0), "warnings");
	struct table *table = table_new(columns, COUNT_OF(columns));
	size_t count = json_array_size(groups);
	json_int_t descriptors = 0;
	bool knows_cpus = true;
	size_t position;
	json_t *item;

	json_array_foreach(groups, position, item) {
		fold_group(folds, item);
		descriptors += integer_at(item, "descriptors");
		knows_cpus &= *text_at(item, "cpus") != '\0';
	}
	for (size_t i = 0, number = 1; i < folds->count; number += folds->rows[i++].count)
		add_group(table, number, &folds->rows[i]);
	table_finish(table, stdout);
	printf("\n%zu group%s", count, count == 1 ? "" : "s");
	if (knows_cpus)
		printf(", %" JSON_INTEGER_FORMAT " descriptor%s", descriptors,
		       descriptors == 1 ? "" : "s");
	putchar('\n');
	json_array_foreach(warnings, position, item)
		complain("warning: %s", json_string_value(item));
}

static void print_refusals(const json_t *records)
{
	size_t position;
	json_t *record;

	json_array_foreach(records, position, record)
		complain("%s", text_at(json_object_get(record, "error"), "message"));
}

static int plan(const struct invocation *call, const char *const *specs, json_t **groups,
		struct folds *folds)
{
	SCOPED_HANDLE struct pmucat *cat = NULL;
	SCOPED_METRIC_REQUEST struct metric_request request = metric_request_of(call);
	int status = open_handle(call, 0, &cat);

	if (status)
		return status;
	if (*request.names ? metric_plan_records(cat, &request, groups)
			   : plan_records(cat, specs, &request.placement, groups))
		return report_failure(cat);
	if (!call->json && !has_option(call, "unfold"))
		fold_families(folds, cat);
	return json_object_get(json_array_get(*groups, 0), "error") ? STATUS_NO
								    : STATUS_YES;
}

static int run(const struct invocation *call)
{
	struct spec_list specs;
	struct folds folds = { 0 };
	json_t *groups = NULL;
	int status;

	if (check_metric_options(call))
		return STATUS_TROUBLE;
	if (!call->argument_count && !has_option(call, "file") &&
	    !has_option(call, "metric"))
		return usage_error(
			call,
			"name the events, or a file of them with -f, or metrics with -M");
	status = gather_specs(call, call->arguments, &specs);
	if (!status)
		status = plan(call, specs.specs, &groups, &folds);
	if (status != STATUS_TROUBLE && call->json)
		write_records(stdout, groups);
	else if (status == STATUS_NO)
		print_refusals(groups);
	else if (!status)
		print_plan(groups, &folds);
	release_folds(&folds);
	json_decref(groups);
	release_specs(&specs);
	return status;
}

static const struct command_option options[] = {
	{ "file", 'f', "FILE", "read one spec a line; - is standard input" },
	METRICS_OPTION,
	SET_OPTION,
	PLACEMENT_OPTIONS,
	UNFOLD_OPTION,
	{ 0 },
};

const struct command plan_command = {
	.name = "plan",
	.arguments = "SPEC...",
	.summary = "Split events into the fewest groups that fit the counters",
	.details =
		"Nothing is opened, so this works for any machine. Each group's leader comes first.\n"
		"Events in braces, as in '{cycles,instructions}', stay one group of their own.\n",
	.options = options,
	.most_arguments = ANY_NUMBER,
	.run = run,
};
