#include "cli/commands/probe.h"

#include <string.h>

#include "cli/records/records.h"
#include "cli/session.h"
#include "cli/text/output.h"
#include "cli/text/progress.h"
#include "cli/text/table.h"

enum {
	NAME,
	PMU,
	SOURCE,
	OPENS,
	REASON
};

static const struct column columns[] = {
	[NAME] = { .heading = "EVENT" },
	[PMU] = { .heading = "PMU" },
	[SOURCE] = { .heading = "SOURCE" },
	[OPENS] = { .heading = "OPENS" },
	[REASON] = { .heading = "REASON", .wraps = true, .is_optional = true },
};

static void print_table(const json_t *records)
{
	struct table *table = table_new(columns, COUNT_OF(columns));
	const json_t *record;
	size_t position;

	json_array_foreach(records, position, record) {
		const char *reason = json_string_value(json_object_get(record, "reason"));

		table_add_row(table);
		table_set(table, NAME, "%s",
			  json_string_value(json_object_get(record, "name")));
		table_set(table, PMU, "%s",
			  json_string_value(json_object_get(record, "pmu")));
		table_set(table, SOURCE, "%s",
			  json_string_value(json_object_get(record, "source")));
		table_set(table, OPENS, "%s", reason ? "no" : "yes");
		table_set(table, REASON, "%s", reason ? reason : "");
	}
	table_finish(table, stdout);
}

static int probe_all(struct pmucat *cat, const struct pmucat_events *events,
		     bool with_tracepoints, json_t *records)
{
	struct progress progress = start_progress("events");
	size_t count = pmucat_events_get_count(events);
	int status = STATUS_NO;

	for (size_t i = 0; i < count && status != STATUS_TROUBLE; i++) {
		const struct pmucat_event *event = pmucat_events_get(events, i);
		json_t *record;
		int err;

		if (!with_tracepoints &&
		    !strcmp(pmucat_event_get_source(event), "tracepoint"))
			continue;
		record = event_record(event);
		err = pmucat_probe(cat, pmucat_event_get_spec(event));
		put_bool(record, "opens", !err);
		put_string_if_set(record, "reason", err ? pmucat_get_error(cat) : NULL);
		append(records, record);
		if (!err)
			status = STATUS_YES;
		else if (!pmucat_get_error_code(cat))
			status = STATUS_TROUBLE;
		show_progress(&progress, "probing", i + 1, count);
	}
	end_progress(&progress);
	return status;
}

int print_probed_events(struct pmucat *cat, const struct pmucat_events *events,
			bool with_tracepoints, bool json)
{
	json_t *records = new_array();
	int status = probe_all(cat, events, with_tracepoints, records);
	size_t left_out = pmucat_events_get_count(events) - json_array_size(records);

	if (status == STATUS_TROUBLE)
		report_failure(cat);
	else if (json)
		write_records(stdout, records);
	else
		print_table(records);
	if (left_out && status != STATUS_TROUBLE)
		complain(
			"hint: %zu tracepoints are left out, since the kernel pauses after each; give a pattern or --source tracepoint",
			left_out);
	json_decref(records);
	return status;
}
