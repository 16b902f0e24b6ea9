/* stat's records as CSV, in the form of RFC 4180 but with plain line ends. */
#include <string.h>

#include "cli/commands/stat_report.h"

/* Keys of the JSON records. The breakdown's own key comes before "pmu". */
static const char *const columns[] = {
	"time",	     "event",	  "metric",  "pmu",	 "status",
	"value",     "unit",	  "raw",     "estimate", "scale",
	"enabled",   "running",	  "elapsed", "coverage", "user_only",
	"host_only", "simulated", "reason",  "warnings",
};

static void print_quoted(FILE *file, const char *text)
{
	for (; *text; text++) {
		if (*text == '"')
			fputc('"', file);
		fputc((unsigned char)*text < ' ' ? ' ' : *text, file);
	}
}

/* A spreadsheet would run text that starts like a formula, even within quotes. */
static void print_text(FILE *file, const char *text)
{
	const char *start = text;

	while (*start && (unsigned char)*start <= ' ')
		start++;
	if (*start && strchr("=+-@", *start))
		fputc('\'', file);
	print_quoted(file, text);
}

static void print_cell(FILE *file, const json_t *value)
{
	if (json_is_number(value) || json_is_boolean(value)) {
		write_json(file, value);
		return;
	}
	if (!json_string_length(value) && !json_array_size(value))
		return;
	fputc('"', file);
	if (json_is_string(value))
		print_text(file, json_string_value(value));
	for (size_t i = 0; i < json_array_size(value); i++) {
		fputs(i ? " | " : "", file);
		print_text(file, json_string_value(json_array_get(value, i)));
	}
	fputc('"', file);
}

static void print_column(FILE *file, const json_t *record, const char *key)
{
	if (record)
		print_cell(file, json_object_get(record, key));
	else
		fputs(key, file);
}

/* Without a record, it prints the heading. */
static void print_line(const struct report *report, FILE *file, const json_t *record)
{
	const struct breakdown *breakdown = report->breakdown;

	for (size_t i = report->has_intervals ? 0 : 1; i < COUNT_OF(columns); i++) {
		if (!strcmp(columns[i], "pmu") && breakdown &&
		    breakdown->kind != PMUCAT_PER_PMU) {
			print_column(file, record, breakdown->key);
			fputc(',', file);
		}
		print_column(file, record, columns[i]);
		fputc(i + 1 < COUNT_OF(columns) ? ',' : '\n', file);
	}
}

void print_csv_round(const struct report *report, const struct round *round,
		     const json_t *records)
{
	if (!report->rounds)
		print_line(report, round->file, NULL);
	for (size_t i = 0; i < json_array_size(records); i++)
		print_line(report, round->file, json_array_get(records, i));
}
