#include <stdlib.h>
#include <string.h>

#include "cli/metric_options.h"
#include "cli/records/records.h"
#include "cli/session.h"
#include "cli/text/folds.h"
#include "cli/text/sheet.h"
#include "cli/text/table.h"

enum {
	SPEC,
	PMU,
	COUNT,
	TYPE,
	CONFIG,
	CPUS,
	DOMAIN,
	MORE
};

static const struct column columns[] = {
	[SPEC] = { .heading = "EVENT", .wraps = true },
	[PMU] = { .heading = "PMU" },
	[COUNT] = { .heading = "COUNT", .is_number = true, .is_optional = true },
	[TYPE] = { .heading = "TYPE", .is_number = true, .wraps = true },
	[CONFIG] = { .heading = "CONFIG" },
	[CPUS] = { .heading = "CPUS", .wraps = true },
	[DOMAIN] = { .heading = "DOMAIN" },
	[MORE] = { .heading = "MORE", .wraps = true, .is_optional = true },
};

struct encoder {
	struct pmucat *cat;
	struct pmucat_placement placement;
	const struct text_format *format; /* may be NULL */
	json_t *records;
	struct folds folds;
};

/* Adds a record for the spec, and returns a status. */
static int encode(struct encoder *encoder, const char *spec)
{
	json_t *record;
	int err = encode_to_record(encoder->cat, spec, &encoder->placement,
				   encoder->format, &record);

	append(encoder->records, record);
	if (err && !pmucat_get_error_code(encoder->cat))
		return report_failure(encoder->cat);
	return err ? STATUS_NO : STATUS_YES;
}

/* Whatever has no column of its own, as key=value. */
static char *describe_rest(json_t *open)
{
	static const char *const shown[] = { "event",  "source", "pmu",	  "type",
					     "config", "cpus",	 "domain" };
	char *text = NULL;
	size_t length = 0;
	FILE *stream = must(open_memstream(&text, &length));
	const char *key;
	json_t *value;

	json_object_foreach(open, key, value) {
		size_t i = 0;

		while (i < COUNT_OF(shown) && strcmp(shown[i], key))
			i++;
		if (i < COUNT_OF(shown))
			continue;
		fprintf(stream, "%s%s=", ftell(stream) ? " " : "", key);
		if (json_is_string(value))
			fputs(json_string_value(value), stream);
		else
			write_json(stream, value);
	}
	fclose(stream);
	return must(text);
}

/* Gives each open its event's name, since a row knows only its first open. */
static void fold_opens(struct folds *folds, size_t number, const json_t *record)
{
	size_t position;
	json_t *open;

	json_array_foreach(json_object_get(record, "opens"), position, open) {
		const json_t *type = json_object_get(open, "type");
		char *rest = describe_rest(open);
		char *details;

		if (!*text_at(open, "event"))
			put_string(open, "event", text_at(record, "spec"));
		details =
			format_text("%zu %s %s %s %s %s", number, text_at(open, "event"),
				    text_at(open, "config"), text_at(open, "cpus"),
				    text_at(open, "domain"), rest);
		fold_item(folds, open, text_at(open, "pmu"),
			  json_is_integer(type) ? json_integer_value(type) : -1, details);
		free(details);
		free(rest);
	}
}

static void add_row(struct table *table, const struct fold *row)
{
	json_t *open = (json_t *)row->first;
	char *types = describe_types(row);
	char *rest = describe_rest(open);

	table_add_row(table);
	table_set(table, SPEC, "%s", text_at(open, "event"));
	table_set(table, PMU, "%s", row->pmu);
	if (row->count > 1)
		table_set(table, COUNT, "%zu", row->count);
	table_set(table, TYPE, "%s", types);
	table_set(table, CONFIG, "%s", text_at(open, "config"));
	table_set(table, CPUS, "%s", text_at(open, "cpus"));
	table_set(table, DOMAIN, "%s", text_at(open, "domain"));
	table_set(table, MORE, "%s", rest);
	free(types);
	free(rest);
}

static void print_records(struct encoder *encoder)
{
	struct table *table = table_new(columns, COUNT_OF(columns));
	size_t position;
	json_t *record;

	json_array_foreach(encoder->records, position, record) {
		const char *text =
			encoder->format ? text_at(record, encoder->format->name) : "";

		if (!encoder->format)
			fold_opens(&encoder->folds, position, record);
		else if (*text)
			printf("%s%s", text, strchr(text, '\n') ? "" : "\n");
	}
	for (size_t i = 0; i < encoder->folds.count; i++)
		add_row(table, &encoder->folds.rows[i]);
	table_finish(table, stdout);
	json_array_foreach(encoder->records, position, record)
		print_messages(record);
}

/* Listing the PMUs would be a good part of a run that has nothing to fold. */
static bool has_several_opens(const json_t *records)
{
	size_t position;
	json_t *record;

	json_array_foreach(records, position, record) {
		if (json_array_size(json_object_get(record, "opens")) > 1)
			return true;
	}
	return false;
}

static int encode_all(const struct invocation *call, struct encoder *encoder,
		      const char **specs)
{
	int status = open_handle(call, 0, &encoder->cat);

	if (!status)
		note_modelled_types(call, encoder->cat);
	if (!status && has_option(call, "metric"))
		status = answer_for_metrics(call, encoder->cat, metric_encoding_records,
					    encoder->records);
	for (; status != STATUS_TROUBLE && *specs; specs++) {
		int outcome = encode(encoder, *specs);

		status = outcome > status ? outcome : status;
	}
	if (!call->json && !encoder->format && !has_option(call, "unfold") &&
	    has_several_opens(encoder->records))
		fold_families(&encoder->folds, encoder->cat);
	close_handle(&encoder->cat);
	return status;
}

static int run(const struct invocation *call)
{
	const char *format_name = option_value(call, "format");
	struct encoder encoder = { .placement = placement_of(call),
				   .format = find_format(format_name) };
	struct spec_list specs;
	int status;

	if (format_name && !encoder.format)
		return usage_error(call, "unknown format '%s'; there are perf and c",
				   format_name);
	if (check_metric_options(call))
		return STATUS_TROUBLE;
	if (!call->argument_count && !has_option(call, "file") &&
	    !has_option(call, "metric"))
		return usage_error(
			call,
			"name an event, or a file of them with -f, or metrics with -M");
	encoder.records = new_array();
	status = gather_specs(call, call->arguments, &specs);
	if (!status)
		status = encode_all(call, &encoder, specs.specs);
	if (status != STATUS_TROUBLE && call->json)
		write_records(stdout, encoder.records);
	else if (status != STATUS_TROUBLE)
		print_records(&encoder);
	release_folds(&encoder.folds);
	json_decref(encoder.records);
	release_specs(&specs);
	return status;
}

static const struct command_option options[] = {
	{ "file", 'f', "FILE", "read one spec a line; - is standard input" },
	METRICS_OPTION,
	SET_OPTION,
	PLACEMENT_OPTIONS,
	{ "format", 0, "perf|c", "print a string for perf stat -e, or C initialisers" },
	UNFOLD_OPTION,
	{ 0 },
};

const struct command encode_command = {
	.name = "encode",
	.arguments = "SPEC...",
	.summary = "Turn event names into perf_event_attr values and CPUs",
	.details =
		"Specs look like these:\n"
		"  cycles:u    MEM_LOAD_RETIRED.L3_MISS    cpu/event=0xd1,umask=0x20/k    r20d1\n"
		"  imc/cas_count_read/    sched:sched_switch    mem:0x1000:w    {cycles,branches}\n",
	.options = options,
	.most_arguments = ANY_NUMBER,
	.run = run,
};
