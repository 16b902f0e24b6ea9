#include "cli/commands/stat_report.h"

#include <errno.h>
#include <stdlib.h>

#include "cli/records/metrics.h"

const struct breakdown breakdowns[] = {
	{ "per-cpu", "cpu", "CPU", PMUCAT_PER_CPU, true },
	{ "per-socket", "socket", "SOCKET", PMUCAT_PER_SOCKET, true },
	{ "per-node", "node", "NODE", PMUCAT_PER_NODE, true },
	{ "per-pmu", "pmu", "PMU", PMUCAT_PER_PMU, false },
	{ "per-core", "core", "CORE", PMUCAT_PER_GPU_CORE, false },
	{ 0 },
};

static const char *const statuses[] = {
	[PMUCAT_COUNTED] = "counted",
	[PMUCAT_NOT_COUNTED] = "not-counted",
	[PMUCAT_NOT_SUPPORTED] = "not-supported",
};

static void list_rows(const struct breakdown *breakdown, struct round *round)
{
	for (size_t i = 0; i < pmucat_counters_get_count(round->counters); i++) {
		const struct pmucat_count *total =
			pmucat_counters_get(round->counters, i);
		size_t parts = 0;

		while (breakdown && pmucat_count_get_part(total, breakdown->kind, parts))
			parts++;
		round->rows = must(reallocarray(round->rows, round->row_count + parts + 1,
						sizeof(*round->rows)));
		if (!parts)
			round->rows[round->row_count++] = (struct row){ total, false };
		for (size_t part = 0; part < parts; part++)
			round->rows[round->row_count++] = (struct row){
				pmucat_count_get_part(total, breakdown->kind, part), true
			};
	}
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

static void put_part(json_t *record, const struct breakdown *breakdown,
		     const struct pmucat_count *part)
{
	if (breakdown->kind == PMUCAT_PER_PMU)
		put_string(record, breakdown->key, pmucat_count_get_part_pmu(part));
	else
		put_integer_or_null(record, breakdown->key,
				    pmucat_count_get_part_number(part));
}

/* eval needs these for the constants of a formula. */
static void put_target(json_t *record, const struct pmucat_counter_options *options)
{
	static const char *const targets[] = {
		[PMUCAT_TARGET_THREAD] = "thread",   [PMUCAT_TARGET_PROCESS] = "process",
		[PMUCAT_TARGET_COMMAND] = "command", [PMUCAT_TARGET_CPUS] = "cpus",
		[PMUCAT_TARGET_CGROUP] = "cgroup",
	};

	put_string(record, "target", targets[options->target]);
	put_string_if_set(record, "cpus", options->cpus);
	put_string_if_set(record, "scope", options->scope);
}

static json_t *count_record(const struct report *report, const struct round *round,
			    struct row row)
{
	json_t *record = new_object();
	uint64_t elapsed = 0;

	if (report->has_intervals)
		put(record, "time", must(json_real(round->seconds)));
	put_string(record, "event", pmucat_count_get_name(row.count));
	if (report->breakdown && row.is_part)
		put_part(record, report->breakdown, row.count);
	put_string(record, "status", statuses[pmucat_count_get_status(row.count)]);
	put_numbers(record, row.count);
	if (!pmucat_counters_get_elapsed(round->counters, &elapsed))
		put(record, "elapsed", new_count(elapsed));
	put_string(record, "spec", pmucat_count_get_spec(row.count));
	put(record, "position", new_count(pmucat_count_get_spec_position(row.count)));
	put_target(record, report->options);
	put_bool_if_set(record, "user_only", pmucat_count_is_user_only(row.count));
	put_bool_if_set(record, "host_only", pmucat_count_is_host_only(row.count));
	put_bool_if_set(record, "simulated",
			pmucat_counters_are_simulated(round->counters));
	put_string_if_set(record, "reason", pmucat_count_get_problem(row.count));
	return record;
}

static json_t *counted_value_record(const struct report *report,
				    const struct round *round,
				    const struct pmucat_value *value)
{
	json_t *record = new_object();

	if (report->has_intervals)
		put(record, "time", must(json_real(round->seconds)));
	if (json_object_update_new(record, value_record(value)))
		must(NULL);
	put_bool_if_set(record, "simulated",
			pmucat_counters_are_simulated(round->counters));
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

static void print_json_round(const struct report *report, FILE *file,
			     const json_t *records)
{
	if (!report->has_intervals)
		write_records(file, records);
	for (size_t i = 0; report->has_intervals && i < json_array_size(records); i++) {
		write_json(file, json_array_get(records, i));
		fputc('\n', file);
	}
}

static void print_records(struct report *report, const struct round *round)
{
	json_t *records = new_array();

	for (size_t i = 0; i < round->row_count; i++)
		append(records, count_record(report, round, round->rows[i]));
	for (size_t i = 0; round->values && pmucat_values_get(round->values, i); i++)
		append(records,
		       counted_value_record(report, round,
					    pmucat_values_get(round->values, i)));
	if (report->format != REPORT_PROMETHEUS)
		put_new_warnings(report, round->counters, json_array_get(records, 0));
	if (report->format == REPORT_JSON) {
		print_json_round(report, round->file, records);
	} else if (report->format == REPORT_CSV) {
		print_csv_round(report, round, records);
	} else {
		print_prometheus_round(report, round, records);
		/* Nobody reads the comments in a collector's file. */
		if (round->file != stderr)
			print_new_remarks(report, round, stderr);
	}
	json_decref(records);
}

void print_report(struct report *report, const struct pmucat_counters *counters,
		  double seconds, FILE *file)
{
	struct round round = { .counters = counters, .seconds = seconds, .file = file };

	list_rows(report->breakdown, &round);
	if (report->has_metrics &&
	    (report->breakdown ? pmucat_counters_evaluate_parts(
					 counters, report->breakdown->kind, &round.values)
			       : pmucat_counters_evaluate(counters, &round.values)))
		must(NULL);
	if (report->format == REPORT_TEXT)
		print_text_round(report, &round);
	else
		print_records(report, &round);
	report->rounds++;
	pmucat_values_free(round.values);
	free(round.rows);
}

void release_report(struct report *report)
{
	json_decref(report->problems);
	free(report->sums);
}
