/* stat's results as tables for people. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/stat_topdown.h"
#include "cli/text/metrics.h"
#include "cli/text/output.h"
#include "cli/text/table.h"

enum {
	TIME,
	PART,
	VALUE,
	UNIT,
	NAME,
	NOTE,
	COLUMN_COUNT,
};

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
		return format_text("not %s",
				   pmucat_count_get_status(count) == PMUCAT_NOT_COUNTED
					   ? "counted"
					   : "supported");
	if (report->is_human && value >= 1000)
		return format_human(value);
	if (err || (value > 0 && value < 0.1))
		return format_text("%.3g", value);
	if (pmucat_count_get_scale(count) == 1)
		return format_text("%" PRIu64, estimate);
	return format_text("%.2f", value);
}

/* The table borrows the columns, which this fills. */
static struct table *new_table(const struct report *report, const char *name_heading,
			       struct column *columns)
{
	const struct breakdown *breakdown = report->breakdown;
	const struct column wanted[COLUMN_COUNT] = {
		[TIME] = { .heading = "TIME", .is_number = true, .is_optional = true },
		[PART] = { .heading = breakdown ? breakdown->heading : "",
			   .is_number = breakdown && breakdown->kind != PMUCAT_PER_PMU,
			   .is_optional = true },
		[VALUE] = { .heading = "VALUE", .is_number = true },
		[UNIT] = { .heading = "UNIT", .is_optional = true },
		[NAME] = { .heading = name_heading },
		[NOTE] = { .heading = "NOTE", .is_optional = true },
	};

	memcpy(columns, wanted, sizeof(wanted));
	return table_new(columns, COLUMN_COUNT);
}

static void start_row(const struct report *report, const struct round *round,
		      struct table *table)
{
	table_add_row(table);
	if (report->has_intervals)
		table_set(table, TIME, "%.3f", round->seconds);
}

void set_part_number(struct table *table, size_t column, int64_t number)
{
	if (number >= 0)
		table_set(table, column, "%" PRId64, number);
	else
		table_set(table, column, "all");
}

/* The remark may be NULL. coverage is the fraction of the time with a counter. */
static const char *format_note(const struct round *round, const char *remark,
			       double coverage, char *note)
{
	char share[48];
	const char *parts[3] = { "", "", "" };
	size_t count = 0;

	snprintf(share, sizeof(share), "counted %.2f%% of the time", 100 * coverage);
	if (pmucat_counters_are_simulated(round->counters))
		parts[count++] = "simulated";
	if (remark)
		parts[count++] = remark;
	if (coverage < 0.99995)
		parts[count++] = share;
	snprintf(note, NOTE_SIZE, "%s%s%s%s%s", parts[0], count > 1 ? "; " : "", parts[1],
		 count > 2 ? "; " : "", parts[2]);
	return note;
}

const char *note_of_value(const struct round *round, const struct pmucat_value *value,
			  char *note)
{
	bool passes = pmucat_value_get_threshold(value) == PMUCAT_THRESHOLD_PASSED;

	return format_note(
		round, passes ? "past its threshold" : NULL,
		*pmucat_value_get_reason(value) ? 1 : pmucat_value_get_coverage(value),
		note);
}

static void add_count(const struct report *report, const struct round *round,
		      struct table *table, struct row row)
{
	const struct pmucat_count *count = row.count;
	bool is_user_only = pmucat_count_is_user_only(count);
	bool is_host_only = pmucat_count_is_host_only(count);
	char *value = format_value(report, count);
	char note[NOTE_SIZE];
	uint64_t estimate;
	int err = pmucat_count_get_estimate(count, &estimate);

	start_row(report, round, table);
	if (*pmucat_count_get_part_pmu(count))
		table_set(table, PART, "%s", pmucat_count_get_part_pmu(count));
	else if (row.is_part)
		set_part_number(table, PART, pmucat_count_get_part_number(count));
	table_set(table, VALUE, "%s", value);
	table_set(table, UNIT, "%s", pmucat_count_get_unit(count));
	table_set(table, NAME, "%s%s%s%s", pmucat_count_get_name(count),
		  is_user_only || is_host_only ? ":" : "", is_user_only ? "u" : "",
		  is_host_only ? "H" : "");
	format_note(round, err == -EOVERFLOW ? "passes 64 bits" : NULL,
		    err == -ENODATA ? 1
				    : (double)pmucat_count_get_running(count) /
					      (double)pmucat_count_get_enabled(count),
		    note);
	table_set(table, NOTE, "%s", note);
	free(value);
}

static const char *name_of(const struct pmucat_value *value)
{
	return pmucat_metric_get_name(pmucat_value_get_metric(value));
}

bool has_values_for_several_pmus(const struct round *round)
{
	const struct pmucat_value *value;
	json_t *pmus = new_object(); /* the last one of each metric */
	bool has_several = false;

	for (size_t i = 0; !has_several && (value = pmucat_values_get(round->values, i));
	     i++) {
		has_several = json_object_get(pmus, name_of(value)) &&
			      strcmp(text_at(pmus, name_of(value)),
				     pmucat_value_get_pmu(value));
		put_string(pmus, name_of(value), pmucat_value_get_pmu(value));
	}
	json_decref(pmus);
	return has_several;
}

static void add_value(const struct report *report, const struct round *round,
		      struct table *table, const struct pmucat_value *value,
		      bool names_pmu)
{
	bool is_per_pmu = report->breakdown && report->breakdown->kind == PMUCAT_PER_PMU;
	const char *pmu = pmucat_value_get_pmu(value);
	double number = pmucat_value_get_number(value);
	char *text = report->is_human && number >= 1000 ? format_human(number)
							: format_metric_number(number);
	char note[NOTE_SIZE];
	int64_t part;

	start_row(report, round, table);
	if (is_per_pmu)
		table_set(table, PART, "%s", pmu);
	else if (pmucat_value_get_part(value, &part))
		set_part_number(table, PART, part);
	table_set(table, VALUE, "%s", text);
	table_set(table, UNIT, "%s",
		  pmucat_metric_get_unit(pmucat_value_get_metric(value)));
	table_set(table, NAME, names_pmu && *pmu && !is_per_pmu ? "%s [%s]" : "%s",
		  name_of(value), pmu);
	table_set(table, NOTE, "%s", note_of_value(round, value, note));
	free(text);
}

/* Returns whether it is news. */
static bool note_problem(struct report *report, const char *problem)
{
	if (!report->problems)
		report->problems = new_object();
	if (!*problem || json_object_get(report->problems, problem))
		return false;
	json_object_set_new_nocheck(report->problems, problem, json_true());
	return true;
}

/* The reason comes after all the events that it holds for. */
static void print_problem(FILE *file, const struct round *round, const char *problem)
{
	const char *previous = NULL;

	for (size_t i = 0; i < round->row_count; i++) {
		const char *name = pmucat_count_get_name(round->rows[i].count);

		if (strcmp(pmucat_count_get_problem(round->rows[i].count), problem) ||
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

static void print_warning(FILE *file, const char *warning)
{
	fputs("warning: ", file);
	print_safely(file, warning);
	fputc('\n', file);
}

static void print_remarks_of_value(struct report *report,
				   const struct pmucat_value *value, FILE *file)
{
	const char *warning = pmucat_value_get_warning(value);
	const char *reason = pmucat_value_get_reason(value);
	char *text = *reason ? format_text("%s has no value: %s", name_of(value), reason)
			     : format_text("%s: %s", name_of(value), warning);

	if ((*reason || *warning) && note_problem(report, text))
		print_warning(file, text);
	free(text);
}

void print_new_remarks(struct report *report, const struct round *round, FILE *file)
{
	for (size_t i = 0; i < round->row_count; i++) {
		const char *problem = pmucat_count_get_problem(round->rows[i].count);

		if (note_problem(report, problem))
			print_problem(file, round, problem);
	}
	for (size_t i = 0; round->values && pmucat_values_get(round->values, i); i++)
		print_remarks_of_value(report, pmucat_values_get(round->values, i), file);
	while (pmucat_counters_get_warning(round->counters, report->warnings))
		print_warning(file, pmucat_counters_get_warning(round->counters,
								report->warnings++));
}

static void print_counts(const struct report *report, const struct round *round)
{
	struct column columns[COLUMN_COUNT];
	struct table *table = new_table(report, "EVENT", columns);

	for (size_t i = 0; i < round->row_count; i++)
		add_count(report, round, table, round->rows[i]);
	table_finish(table, round->file);
}

static void print_metric_values(const struct report *report, const struct round *round)
{
	struct column columns[COLUMN_COUNT];
	struct table *table = new_table(report, "METRIC", columns);
	bool names_pmus = has_values_for_several_pmus(round);
	const struct pmucat_value *value;
	bool has_rows = false;

	for (size_t i = 0; (value = pmucat_values_get(round->values, i)); i++) {
		if (is_in_topdown_tree(report, value))
			continue;
		add_value(report, round, table, value, names_pmus);
		has_rows = true;
	}
	if (has_rows)
		fputc('\n', round->file);
	table_finish(table, round->file);
}

void print_text_round(struct report *report, const struct round *round)
{
	if (report->rounds)
		fputc('\n', round->file);
	if (!report->has_only_topdown)
		print_counts(report, round);
	if (round->values)
		print_metric_values(report, round);
	if (report->topdown_level && !report->has_only_topdown)
		fputc('\n', round->file);
	if (report->topdown_level)
		print_topdown_trees(report, round);
	if (!report->has_intervals)
		fprintf(round->file, "\n%.6f %sseconds elapsed\n", round->seconds,
			pmucat_counters_are_simulated(round->counters) ? "simulated "
								       : "");
	print_new_remarks(report, round, round->file);
}
