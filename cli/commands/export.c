#include "cli/commands/export.h"

#include "cli/records/records.h"

struct pmucat_export_options export_options_of(const struct invocation *call)
{
	return (struct pmucat_export_options){
		.size = sizeof(struct pmucat_export_options),
		.name = option_value(call, "name"),
		.origin = option_value(call, "origin"),
	};
}

void report_export(const struct invocation *call, const struct pmucat *cat,
		   const char *key, const char *value)
{
	struct record_writer writer = { .file = stdout };
	json_t *record;

	if (!call->json)
		return;
	record = machine_record(pmucat_get_machine(cat));
	put_string_if_set(record, "name", option_value(call, "name"));
	put_string_if_set(record, "origin", option_value(call, "origin"));
	put_string(record, key, value);
	write_record(&writer, record);
	end_records(&writer);
}
