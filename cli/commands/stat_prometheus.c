/* stat's records in Prometheus's text format. Names from users are only label values. */
#include <stdlib.h>
#include <string.h>

#include "cli/commands/stat_report.h"

enum family {
	EVENTS,
	GAUGES,
	METRICS,
};

static const struct {
	const char *name;
	const char *type;
	const char *help;
} families[] = {
	[EVENTS] = { "pmucat_event_total", "counter",
		     "What an event has counted since the start, in its unit." },
	[GAUGES] = { "pmucat_event_reading", "gauge",
		     "The last reading of an event that is a gauge, in its unit." },
	[METRICS] = { "pmucat_metric", "gauge",
		      "A metric's value over the last interval, in its unit." },
};

/* Keys of the JSON records. */
static const char *const labels[] = {
	"event", "metric", "unit",	"cpu",	     "socket",	  "node",
	"core",	 "pmu",	   "user_only", "host_only", "simulated",
};

static void print_escaped(FILE *file, const char *text)
{
	for (; *text; text++) {
		if (strchr("\\\"\n", *text))
			fputc('\\', file);
		fputc(*text == '\n' ? 'n' : *text, file);
	}
}

/* Such as event="cycles",socket="0"; free() it. */
static char *format_labels(const json_t *record)
{
	char *text = NULL;
	size_t length = 0;
	FILE *file = must(open_memstream(&text, &length));

	for (size_t i = 0; i < COUNT_OF(labels); i++) {
		const json_t *value = json_object_get(record, labels[i]);

		if (!json_string_length(value) && !json_is_integer(value) &&
		    !json_is_true(value))
			continue;
		fprintf(file, "%s%s=\"", ftell(file) ? "," : "", labels[i]);
		if (json_is_string(value))
			print_escaped(file, json_string_value(value));
		else
			write_json(file, value);
		fputc('"', file);
	}
	return must(fclose(file) ? NULL : text);
}

static enum family family_of(const struct round *round, size_t position)
{
	if (position >= round->row_count)
		return METRICS;
	return pmucat_count_is_snapshot(round->rows[position].count) ? GAUGES : EVENTS;
}

/* A scraper rejects a series that comes twice, so a repeated name gets its position. */
static void print_family(const struct report *report, const struct round *round,
			 const json_t *records, enum family family)
{
	const char *name = families[family].name;
	json_t *seen = new_object();
	bool has_heading = false;

	for (size_t i = 0; i < json_array_size(records); i++) {
		const json_t *record = json_array_get(records, i);
		const json_t *value = json_object_get(record, "value");
		const json_t *position = json_object_get(record, "position");
		char *series;

		if (family_of(round, i) != family)
			continue;
		series = format_labels(record);
		if (json_is_number(value)) {
			if (!has_heading)
				fprintf(round->file, "# HELP %s %s\n# TYPE %s %s\n", name,
					families[family].help, name,
					families[family].type);
			has_heading = true;
			fprintf(round->file, "%s{%s", name, series);
			if (json_object_get(seen, series))
				fprintf(round->file, ",position=\"%lld\"",
					position ? json_integer_value(position)
						 : (long long)i);
			fprintf(round->file, "} %.17g\n",
				family == EVENTS ? report->sums[i]
						 : json_number_value(value));
		}
		put_bool(seen, series, true);
		free(series);
	}
	json_decref(seen);
}

static void print_comment(FILE *file, const char *subject, const char *text)
{
	fputs("# pmucat: ", file);
	print_escaped(file, subject);
	fputs(": ", file);
	print_escaped(file, text);
	fputc('\n', file);
}

/* Says why series are absent, once for each name. */
static void print_comments(const struct round *round, const json_t *records)
{
	const char *previous = "";

	for (size_t i = 0; i < json_array_size(records); i++) {
		const json_t *record = json_array_get(records, i);
		const char *name =
			text_at(record, i < round->row_count ? "event" : "metric");

		if (!*text_at(record, "reason") || !strcmp(name, previous))
			continue;
		print_comment(round->file, name, text_at(record, "reason"));
		previous = name;
	}
	for (size_t i = 0; pmucat_counters_get_warning(round->counters, i); i++) {
		json_t *warning =
			new_string(pmucat_counters_get_warning(round->counters, i));

		print_comment(round->file, "warning", json_string_value(warning));
		json_decref(warning);
	}
}

void print_prometheus_round(struct report *report, const struct round *round,
			    const json_t *records)
{
	if (!report->sums)
		report->sums = must(calloc(round->row_count + 1, sizeof(*report->sums)));
	/* An estimate of the whole run could fall, but a sum of intervals cannot. */
	for (size_t i = 0; i < round->row_count; i++)
		report->sums[i] += json_number_value(
			json_object_get(json_array_get(records, i), "value"));
	print_comments(round, records);
	for (size_t family = 0; family < COUNT_OF(families); family++)
		print_family(report, round, records, family);
}
