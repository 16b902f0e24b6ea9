#include "cli/records/inspection.h"
#include "cli/session.h"
#include "cli/text/sheet.h"

/* Returns how many of the list are for that encoding. */
static size_t print_matches(const json_t *matches, size_t encoding, const char *label,
			    const char *aside)
{
	size_t count = 0;
	size_t position;
	json_t *match;

	json_array_foreach(matches, position, match) {
		const char *added = text_at(match, "added_terms");
		bool is_deprecated = json_is_true(json_object_get(match, "deprecated"));

		if ((size_t)json_integer_value(json_object_get(match, "encoding")) !=
		    encoding)
			continue;
		print_labelled(count++ ? "" : label, "%s (%s%s)%s%s%s",
			       text_at(match, "name"), text_at(match, "source"),
			       is_deprecated ? ", deprecated" : "",
			       *added ? " with " : "", added, aside);
	}
	return count;
}

static void print_record(const json_t *record, bool is_first)
{
	size_t position;
	json_t *encoding;

	json_array_foreach(json_object_get(record, "encodings"), position, encoding) {
		bool has_stray_bits =
			json_object_size(json_object_get(encoding, "stray_bits"));

		if (position || !is_first)
			putchar('\n');
		print_title(text_at(encoding, "spec"));
		print_encoding_pmu(encoding);
		if (!print_matches(json_object_get(record, "matches"), position,
				   "Matches", ""))
			print_labelled("Matches", "none");
		print_matches(json_object_get(record, "near_matches"), position, "Near",
			      has_stray_bits ? ", but for the bits in no field" : "");
		print_encoding_bits(encoding);
	}
	print_remarks(record);
}

static bool has_name(const json_t *record)
{
	return json_array_size(json_object_get(record, "matches")) ||
	       json_array_size(json_object_get(record, "near_matches"));
}

/* The handle holds no lock, so each record can go out as it is made. */
static int decode_all(const struct invocation *call, const struct spec_list *specs)
{
	SCOPED_HANDLE struct pmucat *cat = NULL;
	struct record_writer writer = { .file = stdout };
	int status = open_handle(call, 0, &cat);

	if (status)
		return status;
	for (size_t i = 0; status != STATUS_TROUBLE && i < specs->count; i++) {
		json_t *record;

		if (decoding_record(cat, specs->specs[i], &record) &&
		    !pmucat_get_error_code(cat))
			status = report_failure(cat);
		else if (!has_name(record))
			status = STATUS_NO;
		if (call->json)
			write_record(&writer, json_incref(record));
		else if (status != STATUS_TROUBLE)
			print_record(record, !i);
		json_decref(record);
	}
	if (call->json)
		end_records(&writer);
	return status;
}

static int run(const struct invocation *call)
{
	struct spec_list specs;
	int status;

	if (!call->argument_count && !has_option(call, "file"))
		return usage_error(call,
				   "give a value or terms, or a file of them with -f");
	status = gather_specs(call, call->arguments, &specs);
	if (!status)
		status = decode_all(call, &specs);
	release_specs(&specs);
	return status;
}

static const struct command_option options[] = {
	{ "file", 'f', "FILE", "read one spec a line; - is standard input" },
	{ 0 },
};

const struct command decode_command = {
	.name = "decode",
	.arguments = "SPEC...",
	.summary = "Turn raw values back into terms and names",
	.details = "It takes what encode takes, and values or terms without a PMU:\n"
		   "  0x20d1    r20d1    event=0xd1,umask=0x20    type=3,config=0x10000\n"
		   "  cpu/config=0x12a,config1=0x3fbfc00001/\n",
	.options = options,
	.most_arguments = ANY_NUMBER,
	.run = run,
};
