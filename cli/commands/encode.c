#include <stdlib.h>
#include <string.h>

#include "cli/records/records.h"
#include "cli/session.h"
#include "cli/text/sheet.h"
#include "cli/text/table.h"

enum {
	SPEC,
	PMU,
	TYPE,
	CONFIG,
	CPUS,
	DOMAIN,
	MORE
};

static const struct column columns[] = {
	[SPEC] = { .heading = "EVENT" },
	[PMU] = { .heading = "PMU" },
	[TYPE] = { .heading = "TYPE", .is_number = true },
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

static void add_opens(struct table *table, const json_t *record)
{
	size_t position;
	json_t *open;

	json_array_foreach(json_object_get(record, "opens"), position, open) {
		const json_t *type = json_object_get(open, "type");
		const char *event = text_at(open, "event");
		char *rest = describe_rest(open);

		table_add_row(table);
		table_set(table, SPEC, "%s", *event ? event : text_at(record, "spec"));
		table_set(table, PMU, "%s", text_at(open, "pmu"));
		if (json_is_integer(type))
			table_set(table, TYPE, "%" JSON_INTEGER_FORMAT,
				  json_integer_value(type));
		table_set(table, CONFIG, "%s", text_at(open, "config"));
		table_set(table, CPUS, "%s", text_at(open, "cpus"));
		table_set(table, DOMAIN, "%s", text_at(open, "domain"));
		table_set(table, MORE, "%s", rest);
		free(rest);
	}
}

static void print_records(const struct encoder *encoder)
{
	struct table *table = table_new(columns, COUNT_OF(columns));
	size_t position;
	json_t *record;

	json_array_foreach(encoder->records, position, record) {
		const char *text =
			encoder->format ? text_at(record, encoder->format->name) : "";

		if (!encoder->format)
			add_opens(table, record);
		else if (*text)
			printf("%s%s", text, strchr(text, '\n') ? "" : "\n");
	}
	table_finish(table, stdout);
	json_array_foreach(encoder->records, position, record)
		print_messages(record);
}

static int encode_all(const struct invocation *call, struct encoder *encoder,
		      const char **specs)
{
	int status = open_handle(call, 0, &encoder->cat);

	if (!status)
		note_modelled_types(call, encoder->cat);
	for (; status != STATUS_TROUBLE && *specs; specs++) {
		int outcome = encode(encoder, *specs);

		status = outcome > status ? outcome : status;
	}
	/* Before printing, so that a slow reader of the output keeps nothing locked. */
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
	if (!call->argument_count && !has_option(call, "file"))
		return usage_error(call, "name an event, or a file of them with -f");
	encoder.records = new_array();
	status = gather_specs(call, call->arguments, &specs);
	if (!status)
		status = encode_all(call, &encoder, specs.specs);
	if (status != STATUS_TROUBLE && call->json)
		write_records(stdout, encoder.records);
	else if (status != STATUS_TROUBLE)
		print_records(&encoder);
	json_decref(encoder.records);
	release_specs(&specs);
	return status;
}

static const struct command_option options[] = {
	{ "file", 'f', "FILE", "read one spec a line; - is standard input" },
	PLACEMENT_OPTIONS,
	{ "format", 0, "perf|c", "print a string for perf stat -e, or C initialisers" },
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
