#include "cli/text/metrics.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/text/output.h"
#include "cli/text/sheet.h"
#include "cli/text/table.h"

void print_metrics(const struct pmucat_metrics *metrics, size_t count)
{
	enum {
		NAME,
		PMU,
		SOURCE,
		UNIT,
		DESCRIPTION
	};
	static const struct column columns[] = {
		[NAME] = { .heading = "METRIC", .wraps = true },
		[PMU] = { .heading = "PMU" },
		[SOURCE] = { .heading = "SOURCE", .is_dispensable = true },
		[UNIT] = { .heading = "UNIT", .is_optional = true, .wraps = true },
		[DESCRIPTION] = { .heading = "DESCRIPTION", .is_cut = true },
	};
	struct table *table = table_new(columns, COUNT_OF(columns));

	for (size_t i = 0; i < count && pmucat_metrics_get(metrics, i); i++) {
		const struct pmucat_metric *metric = pmucat_metrics_get(metrics, i);
		const char *problem = pmucat_metric_get_problem(metric);

		table_add_row(table);
		table_set(table, NAME, "%s", pmucat_metric_get_name(metric));
		table_set(table, PMU, "%s", pmucat_metric_get_pmu(metric));
		table_set(table, SOURCE, "%s", pmucat_metric_get_source(metric));
		table_set(table, UNIT, "%s", pmucat_metric_get_unit(metric));
		table_set(table, DESCRIPTION, "%s%s", *problem ? "unavailable: " : "",
			  *problem ? problem : pmucat_metric_get_description(metric));
	}
	table_finish(table, stdout);
}

static void print_list(const char *label, const json_t *strings)
{
	for (size_t i = 0; i < json_array_size(strings); i++)
		print_labelled(i ? "" : label, "%s",
			       json_string_value(json_array_get(strings, i)));
}

static void print_groups(const json_t *groups)
{
	char *text = NULL;

	for (size_t i = 0; i < json_array_size(groups); i++)
		extend_list(&text, ", ", json_string_value(json_array_get(groups, i)));
	print_labelled("Groups", "%s", text ? text : "");
	free(text);
}

static void print_constants(json_t *constants)
{
	const char *label = "Constants";
	const char *name;
	json_t *value;

	json_object_foreach(constants, name, value) {
		if (json_is_null(value))
			print_labelled(label, "%s is unknown", name);
		else
			print_labelled(label, "%s = %.10g", name,
				       json_number_value(value));
		label = "";
	}
}

void print_metric_explanation(const json_t *record)
{
	const char *description = text_at(record, "description");
	const char *details = text_at(record, "long_description");
	const json_t *level = json_object_get(record, "level");
	const json_t *scale = json_object_get(record, "scale");
	const char *parent = text_at(record, "parent");
	const char *table = text_at(record, "table");

	print_title(text_at(record, "name"));
	/* Long descriptions often start with the short one. */
	if (!strncmp(details, description, strlen(description)))
		description = "";
	print_labelled("Measures", "%s", description);
	print_labelled(*description ? "" : "Measures", "%s", details);
	print_labelled("Formula", "%s", text_at(record, "formula"));
	if (scale)
		print_labelled("Scale", "times %.10g", json_number_value(scale));
	print_labelled("Unit", "%s", text_at(record, "unit"));
	print_labelled("Threshold", "%s", text_at(record, "threshold"));
	if (level)
		print_labelled("Top-down", "level %" JSON_INTEGER_FORMAT "%s%s",
			       json_integer_value(level), *parent ? ", under " : "",
			       parent);
	print_groups(json_object_get(record, "groups"));
	print_labelled("PMU", "%s", text_at(record, "pmu"));
	print_labelled("Source", *table ? "%s (%s)" : "%s%s", text_at(record, "source"),
		       table);
	print_constants(json_object_get(record, "constants"));
	print_list("Events", json_object_get(record, "events"));
	if (!json_object_get(record, "error"))
		print_labelled("Status", "%s", text_at(record, "unavailable"));
}

enum {
	TIME,
	PLACE,
	VALUE,
	UNIT,
	METRIC,
	PMU,
	NOTE
};

/* Large values are whole, and others have about four digits. */
char *format_metric_number(double number)
{
	double size = number < 0 ? -number : number;

	if (isnan(number))
		return format_text("no value");
	return format_text(size >= 1000 && size < 1e18 ? "%.0f" : "%.4g", number);
}

static void set_note(struct table *table, const struct pmucat_value *value)
{
	bool passes = pmucat_value_get_threshold(value) == PMUCAT_THRESHOLD_PASSED;
	double coverage = pmucat_value_get_coverage(value);

	if (*pmucat_value_get_reason(value))
		table_set(table, NOTE, "%s", pmucat_value_get_reason(value));
	else if (coverage < 1)
		table_set(table, NOTE, "%sfrom %.3g%% of the time",
			  passes ? "past its threshold; " : "", 100 * coverage);
	else if (passes)
		table_set(table, NOTE, "past its threshold");
}

void print_values(FILE *file, const struct pmucat_values *values)
{
	static const struct column columns[] = {
		[TIME] = { .heading = "TIME", .is_number = true, .is_optional = true },
		[PLACE] = { .heading = "PLACE", .is_optional = true },
		[VALUE] = { .heading = "VALUE", .is_number = true },
		[UNIT] = { .heading = "UNIT", .is_optional = true },
		[METRIC] = { .heading = "METRIC" },
		[PMU] = { .heading = "PMU", .is_optional = true },
		[NOTE] = { .heading = "NOTE", .wraps = true, .is_optional = true },
	};
	struct table *table = table_new(columns, COUNT_OF(columns));

	for (size_t i = 0; i < pmucat_values_get_count(values); i++) {
		const struct pmucat_value *value = pmucat_values_get(values, i);
		const struct pmucat_metric *metric = pmucat_value_get_metric(value);
		int64_t number;
		const char *part = pmucat_value_get_part(value, &number);
		char *text = format_metric_number(pmucat_value_get_number(value));

		table_add_row(table);
		if (!isnan(pmucat_value_get_time(value)))
			table_set(table, TIME, "%.3f", pmucat_value_get_time(value));
		if (part && number >= 0)
			table_set(table, PLACE, "%s %" PRId64, part, number);
		else
			table_set(table, PLACE, "%s", pmucat_value_get_place(value));
		table_set(table, VALUE, "%s", text);
		free(text);
		table_set(table, UNIT, "%s", pmucat_metric_get_unit(metric));
		table_set(table, METRIC, "%s", pmucat_metric_get_name(metric));
		table_set(table, PMU, "%s", pmucat_value_get_pmu(value));
		set_note(table, value);
	}
	table_finish(table, file);
}

void print_value_warnings(const struct pmucat_values *values)
{
	json_t *said = new_object();

	for (size_t i = 0; i < pmucat_values_get_count(values); i++) {
		const struct pmucat_value *value = pmucat_values_get(values, i);
		const char *name = pmucat_metric_get_name(pmucat_value_get_metric(value));

		if (!*pmucat_value_get_warning(value) || json_object_get(said, name))
			continue;
		put_bool(said, name, true);
		complain("warning: %s: %s", name, pmucat_value_get_warning(value));
	}
	json_decref(said);
}
