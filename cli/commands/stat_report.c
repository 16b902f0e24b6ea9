#include "cli/commands/stat_report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/records/json.h"
#include "cli/text/output.h"
#include "cli/text/table.h"

static const struct {
	const char *key;
	const char *heading;
} breakdowns[] = {
	[PMUCAT_PER_CPU] = { "cpu", "CPU" },
	[PMUCAT_PER_SOCKET] = { "socket", "SOCKET" },
	[PMUCAT_PER_GPU_CORE] = { "core", "CORE" },
};

static const struct {
	const char *key;
	const char *text;
} statuses[] = {
	[PMUCAT_COUNTED] = { "counted", "" },
	[PMUCAT_NOT_COUNTED] = { "not-counted", "not counted" },
	[PMUCAT_NOT_SUPPORTED] = { "not-supported", "not supported" },
};

/* A total, or one of its parts if there is a breakdown that applies to it. */
struct row {
	const struct pmucat_count *count;
	bool is_part;
};

struct rows {
	struct row *items;
	size_t count;
};

static struct rows list_rows(const struct report *report,
			     const struct pmucat_counters *counters)
{
	struct rows rows = { 0 };

	for (size_t i = 0; i < pmucat_counters_get_count(counters); i++) {
		const struct pmucat_count *total = pmucat_counters_get(counters, i);
		size_t parts = 0;

		while (report->has_breakdown &&
		       pmucat_count_get_part(total, report->breakdown, parts))
			parts++;
		rows.items = must(reallocarray(rows.items, rows.count + parts + 1,
					       sizeof(*rows.items)));
		if (!parts)
			rows.items[rows.count++] = (struct row){ total, false };
		for (size_t part = 0; part < parts; part++)
			rows.items[rows.count++] = (struct row){
				pmucat_count_get_part(total, report->breakdown, part),
				true
			};
	}
	return rows;
}

/* Jansson's integers are signed, so the upper half of the range is written as reals. */
static json_t *new_count(uint64_t number)
{
	return must(number <= INT64_MAX ? json_integer((json_int_t)number)
					: json_real((double)number));
}

static void put_numbers(json_t *record, const struct pmucat_count *count)
{
	uint64_t estimate = 0;
	int err = pmucat_count_get_estimate(count, &estimate);
	bool is_whole = !err && pmucat_count_get_scale(count) == 1;
	/* This is NULL for what is not finite. */
	json_t *value =
		is_whole ? new_count(estimate) : json_real(pmucat_count_get_value(count));

	put(record, "value", value ? value : json_null());
	put_string(record, "unit", pmucat_count_get_unit(count));
	put(record, "raw",
	    err == -ENODATA ? json_null() : new_count(pmucat_count_get_raw(count)));
	put(record, "estimate", err ? json_null() : new_count(estimate));
	put(record, "scale", must(json_real(pmucat_count_get_scale(count))));
	put(record, "enabled", new_count(pmucat_count_get_enabled(count)));
	put(record, "running", new_count(pmucat_count_get_running(count)));
	put_bool_if_set(record, "overflow", err == -EOVERFLOW);
}

static json_t *count_record(const struct report *report, struct row row, double seconds)
{
	json_t *record = new_object();

	if (report->has_intervals)
		put(record, "time", must(json_real(seconds)));
	put_string(record, "event", pmucat_count_get_name(row.count));
	if (row.is_part)
		put_integer_or_null(record, breakdowns[report->breakdown].key,
				    pmucat_count_get_part_number(row.count));
	put_string(record, "status", statuses[pmucat_count_get_status(row.count)].key);
	put_numbers(record, row.count);
	put_bool_if_set(record, "user_only", pmucat_count_is_user_only(row.count));
	put_string_if_set(record, "reason", pmucat_count_get_problem(row.count));
	return record;
}

/* The results usually go to stderr, where a warning of its own would spoil the JSON. */
static void put_new_warnings(struct report *report,
			     const struct pmucat_counters *counters, json_t *record)
{
	json_t *warnings = new_array();

	while (pmucat_counters_get_warning(counters, report->warnings))
		append(warnings, new_string(pmucat_counters_get_warning(
					 counters, report->warnings++)));
	if (json_array_size(warnings))
		put(record, "warnings", warnings);
	else
		json_decref(warnings);
}

static void write_rows(struct report *report, const struct pmucat_counters *counters,
		       struct rows rows, double seconds)
{
	struct record_writer writer = { .file = report->file };

	for (size_t i = 0; i < rows.count; i++) {
		json_t *record = count_record(report, rows.items[i], seconds);

		put_new_warnings(report, counters, record);
		if (report->has_intervals) {
			write_json(report->file, record);
			fputc('\n', report->file);
			json_decref(record);
		} else {
			write_record(&writer, record);
		}
	}
	if (!report->has_intervals)
		end_records(&writer);
}

static char *format_human(double value)
{
	static const char prefixes[] = "KMGTPEZY";
	size_t prefix = 0;

	/* What would round to 1000.00 takes the next prefix. */
	for (value /= 1000; value >= 999.995 && prefixes[prefix + 1]; prefix++)
		value /= 1000;
	return format_text("%.2f %c", value, prefixes[prefix]);
}

static char *format_value(const struct report *report, const struct pmucat_count *count)
{
	double value = pmucat_count_get_value(count);
	uint64_t estimate = 0;
	int err = pmucat_count_get_estimate(count, &estimate);

	if (err == -ENODATA)
		return format_text("%s", statuses[pmucat_count_get_status(count)].text);
	if (report->is_human && value >= 1000)
		return format_human(value);
	if (err || (value > 0 && value < 0.1))
		return format_text("%.3g", value);
	if (pmucat_count_get_scale(count) == 1)
		return format_text("%" PRIu64, estimate);
	return format_text("%.2f", value);
}

enum {
	TIME,
	PART,
	VALUE,
	UNIT,
	EVENT,
	NOTE
};

static void set_note(struct table *table, const struct pmucat_count *count)
{
	uint64_t enabled = pmucat_count_get_enabled(count);
	uint64_t running = pmucat_count_get_running(count);
	uint64_t estimate;
	int err = pmucat_count_get_estimate(count, &estimate);
	double percent = enabled ? 100.0 * (double)running / (double)enabled : 100;

	if (err == -EOVERFLOW)
		table_set(table, NOTE, "passes 64 bits; counted %.2f%% of the time",
			  percent);
	else if (!err && percent < 99.995)
		table_set(table, NOTE, "counted %.2f%% of the time", percent);
}

static void add_row(const struct report *report, struct table *table, struct row row)
{
	int64_t part = pmucat_count_get_part_number(row.count);
	char *value = format_value(report, row.count);

	if (row.is_part && part >= 0)
		table_set(table, PART, "%" PRId64, part);
	else if (row.is_part)
		table_set(table, PART, "all");
	table_set(table, VALUE, "%s", value);
	table_set(table, UNIT, "%s", pmucat_count_get_unit(row.count));
	table_set(table, EVENT, "%s%s", pmucat_count_get_name(row.count),
		  pmucat_count_is_user_only(row.count) ? ":u" : "");
	set_note(table, row.count);
	free(value);
}

static void print_rows(const struct report *report, struct rows rows, double seconds)
{
	const struct column columns[] = {
		[TIME] = { .heading = "TIME", .is_number = true, .is_optional = true },
		[PART] = { .heading = breakdowns[report->breakdown].heading,
			   .is_number = true,
			   .is_optional = true },
		[VALUE] = { .heading = "VALUE", .is_number = true },
		[UNIT] = { .heading = "UNIT", .is_optional = true },
		[EVENT] = { .heading = "EVENT" },
		[NOTE] = { .heading = "NOTE", .is_optional = true },
	};
	struct table *table = table_new(columns, COUNT_OF(columns));

	for (size_t i = 0; i < rows.count; i++) {
		table_add_row(table);
		if (report->has_intervals)
			table_set(table, TIME, "%.3f", seconds);
		add_row(report, table, rows.items[i]);
	}
	table_finish(table, report->file);
}

/* Returns whether it is news. */
static bool note_problem(struct report *report, const char *problem)
{
	for (size_t i = 0; i < report->problem_count; i++)
		if (!strcmp(report->problems[i], problem))
			return false;
	report->problems = must(reallocarray(report->problems, report->problem_count + 1,
					     sizeof(*report->problems)));
	report->problems[report->problem_count++] = problem;
	return true;
}

static void print_problem(FILE *file, struct rows rows, const char *problem)
{
	const char *previous = NULL;

	for (size_t i = 0; i < rows.count; i++) {
		const char *name = pmucat_count_get_name(rows.items[i].count);

		if (strcmp(pmucat_count_get_problem(rows.items[i].count), problem) ||
		    (previous && !strcmp(previous, name)))
			continue;
		fputs(previous ? ", " : "\n", file);
		print_safely(file, name);
		previous = name;
	}
	fputs(":\n  ", file);
	print_safely(file, problem);
	fputc('\n', file);
}

/* Each reason once, when it first arises, after the events that it holds for. */
static void print_new_problems(struct report *report, struct rows rows)
{
	for (size_t i = 0; i < rows.count; i++) {
		const char *problem = pmucat_count_get_problem(rows.items[i].count);

		if (*problem && note_problem(report, problem))
			print_problem(report->file, rows, problem);
	}
}

static void print_new_warnings(struct report *report,
			       const struct pmucat_counters *counters)
{
	while (pmucat_counters_get_warning(counters, report->warnings)) {
		fputs("warning: ", report->file);
		print_safely(report->file,
			     pmucat_counters_get_warning(counters, report->warnings++));
		fputc('\n', report->file);
	}
}

void print_report(struct report *report, const struct pmucat_counters *counters,
		  double seconds)
{
	struct rows rows = list_rows(report, counters);

	if (report->is_json) {
		write_rows(report, counters, rows, seconds);
	} else {
		if (report->rounds)
			fputc('\n', report->file);
		print_rows(report, rows, seconds);
		if (!report->has_intervals)
			fprintf(report->file, "\n%.6f seconds elapsed\n", seconds);
		print_new_problems(report, rows);
		print_new_warnings(report, counters);
	}
	report->rounds++;
	fflush(report->file);
	free(rows.items);
}
