#include "cli/update/report.h"

#include <stdlib.h>
#include <string.h>

#include "cli/records/imports.h"
#include "cli/text/import_table.h"
#include "cli/text/output.h"
#include "cli/text/table.h"

static const char *const status_names[] = {
	[JOB_FAILED] = "failed",   [JOB_ADDED] = "added",
	[JOB_UPDATED] = "updated", [JOB_UNCHANGED] = "unchanged",
	[JOB_SKIPPED] = "skipped",
};

enum {
	SOURCE,
	RESULT,
	EVENTS,
	METRICS,
	COMMIT,
	DATE,
	ORIGIN
};

static const struct column columns[] = {
	[SOURCE] = { .heading = "SOURCE" },
	[RESULT] = { .heading = "RESULT" },
	[EVENTS] = { .heading = "EVENTS", .is_number = true, .is_optional = true },
	[METRICS] = { .heading = "METRICS", .is_number = true, .is_optional = true },
	[COMMIT] = { .heading = "COMMIT", .is_optional = true },
	[DATE] = { .heading = "DATE", .is_optional = true },
	[ORIGIN] = { .heading = "FROM", .wraps = true, .is_optional = true },
};

static void set_count(struct table *table, size_t column, size_t now, size_t before)
{
	if (now != before)
		table_set(table, column, "%zu (%+zd)", now, (ssize_t)(now - before));
	else if (now)
		table_set(table, column, "%zu", now);
}

/* The row shows what the catalog now has, which after a failure is the earlier import. */
static void add_row(struct table *table, const struct job *job)
{
	const struct pmucat_import *import = job_import(job);
	const struct pmucat_import *earlier = job->earlier ? job->earlier : import;

	table_add_row(table);
	table_set(table, SOURCE, "%s", job->name);
	table_set(table, RESULT, "%s", status_names[job->status]);
	if (!import)
		return;
	set_count(table, EVENTS, pmucat_import_get_event_count(import),
		  pmucat_import_get_event_count(earlier));
	set_count(table, METRICS, pmucat_import_get_metric_count(import),
		  pmucat_import_get_metric_count(earlier));
	table_set(table, COMMIT, "%.*s", SHORT_COMMIT, pmucat_import_get_commit(import));
	table_set(table, DATE, "%s", pmucat_import_get_date(import));
	table_set(table, ORIGIN, "%s", pmucat_import_get_path(import));
}

static json_t *summary_of(const struct pmucat_import *import)
{
	json_t *record = import_record(import);

	json_object_del(record, "tables");
	return record;
}

static json_t *job_record(const struct job *job)
{
	json_t *record = new_object();

	put_string(record, "name", job->name);
	put_string(record, "status", status_names[job->status]);
	put_string_if_set(record, "reason", job->reason);
	if (job_import(job))
		put(record, "import", summary_of(job_import(job)));
	if (job->imported && job->earlier)
		put(record, "replaced", summary_of(job->earlier));
	return record;
}

void print_jobs(const struct job *jobs, size_t count, bool as_json)
{
	struct record_writer writer = { .file = stdout };
	struct table *table;

	if (as_json) {
		for (size_t i = 0; i < count; i++)
			write_record(&writer, job_record(&jobs[i]));
		end_records(&writer);
		return;
	}
	table = table_new(columns, COUNT_OF(columns));
	for (size_t i = 0; i < count; i++)
		add_row(table, &jobs[i]);
	table_finish(table, stdout);
}

static bool is_from_table(const struct pmucat_event *event)
{
	static const char *const sources[] = { "intel", "arm", "linux", "perf-list" };

	for (size_t i = 0; i < COUNT_OF(sources); i++) {
		if (!strcmp(pmucat_event_get_source(event), sources[i]))
			return true;
	}
	return false;
}

int print_coverage(struct pmucat *cat, FILE *file)
{
	const struct pmucat_machine *machine = pmucat_get_machine(cat);
	const char *cpu = pmucat_machine_get_cpu_id(machine);
	const struct pmucat_event *event;
	struct pmucat_events *events;
	size_t from_tables = 0;
	char *line;
	int err = pmucat_list_events(cat, NULL, &events);

	if (err)
		return err;
	for (size_t i = 0; (event = pmucat_events_get(events, i)); i++)
		from_tables += is_from_table(event);
	line = format_text("%s (%s) now has %zu events, %zu of them from tables.\n",
			   pmucat_machine_get_name(machine), *cpu ? cpu : "CPU unknown",
			   pmucat_events_get_count(events), from_tables);
	print_safely(file, line);
	if (pmucat_get_table_hint(cat))
		fputs("No imported table covers its CPU; a newer one may.\n", file);
	else if (!from_tables)
		fputs("No table is known to have events for its PMUs; `pmucat doctor` says more.\n",
		      file);
	free(line);
	pmucat_events_free(events);
	return 0;
}
